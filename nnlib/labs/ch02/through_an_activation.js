import { drawLimits, VIEWS } from "./activation_views.js";
import { format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { ACTIVATIONS } from "../kit/network.js";

export default lab((ui) => {
  const line = ui.plot({
    x: [-10, 10],
    y: [-12, 12],
    title: "First the line: z = wx + b",
    xLabel: "input x",
    yLabel: "weighted sum z",
    alt: "A straight line, with a dot where it crosses zero.",
  });
  const unit = ui.plot({
    x: [-10, 10],
    title: "Then the activation: a = f(z)",
    xLabel: "input x",
    yLabel: "unit's output a",
    alt: "The line after the activation has bent it. The dot is at the same x as before.",
  });
  const showCrossing = ui.readout("z is zero at x =");
  const showLeft = ui.readout("output at the left edge", "unit-0");
  const showRight = ui.readout("at the right edge", "unit-0");
  ui.controls(["w", "b", "activation"]);

  return ({ w, b, activation }) => {
    const [f] = ACTIVATIONS[activation];
    const output = (x) => f(w * x + b);
    const crossing = w === 0 ? NaN : -b / w;
    unit.axes.y = VIEWS[activation].heights;
    line.curve((x) => w * x + b, { colour: "data", width: 3, label: "z" });
    const slide = (x) => ui.set({ b: -w * x });
    line.handle(crossing, 0, slide, { along: "x", label: "z = 0" });
    drawLimits(unit, activation);
    unit.curve(f, { colour: "unit-0", width: 1.5, dash: true, label: "with w = 1, b = 0" });
    unit.curve(output, { colour: "unit-0", width: 3, label: "your unit" });
    unit.handle(crossing, f(0), slide, { along: "x" });
    showCrossing(w === 0 ? "no one place" : format(crossing));
    showLeft(format(output(-10)));
    showRight(format(output(10)));
    const landmark = VIEWS[activation].limits.length ? "middle of the S" : "bend";
    ui.say(
      w === 0
        ? `With w = 0 the unit ignores x. Its output is ${format(output(0))} everywhere.`
        : `The ${landmark} is at x = ${format(crossing)}. From left to right the output ` +
            (w > 0 ? "never falls." : "never rises."),
    );
  };
});
