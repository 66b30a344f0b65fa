import { fitAndErrors, stopOf } from "./few_days.js";
import { lab } from "../kit/kit.js";

export default lab((ui) => {
  const { units, rows } = ui.spec.controls;
  const paint = fitAndErrors(ui, "units", { xLabel: "units in each hidden layer", xTicks: units.stops.map((n) => [n, String(n)]) });
  const showCount = ui.readout("parameters");
  ui.controls(["units", "rows", "reveal"]);

  return () => {
    const place = stopOf(ui, "rows");
    const { sentence, best, lowest } = paint(ui.content.runs[place], rows.stops[place]);
    const n = units.stops[stopOf(ui, "units")];
    showCount(String(2 * n + (n + 1) * n + n + 1));
    ui.say(`${sentence} So far the validation error is lowest at ${best} ${best === 1 ? "unit" : "units"}: ${lowest}.`);
  };
});
