import { fitAndErrors, stopOf } from "./few_days.js";
import { lab } from "../kit/kit.js";

export default lab((ui) => {
  const paint = fitAndErrors(ui, "epochs", { xLabel: "epochs trained" });
  const showWeights = ui.readout("sum of squared weights");
  ui.controls(["epochs", "l2", "reveal"]);

  return () => {
    const { run, sentence, best, lowest } = paint(ui.content.runs[stopOf(ui, "l2")], ui.content.rows);
    showWeights(String(run.weights));
    ui.say(`${sentence} So far the validation error is lowest at epoch ${best}: ${lowest}.`);
  };
});
