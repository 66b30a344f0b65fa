import { format, linspace } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

export default lab((ui) => {
  const plot = ui.plot({
    x: [-3.3, 3.3],
    y: [-1, 10],
    xLabel: "x",
    yLabel: "x²",
    alt: "Points on a bowl-shaped curve, joined by straight strokes.",
  });
  const showGap = ui.readout("distance from one x to the next");
  ui.controls(["points"]);

  return ({ points }) => {
    const xs = linspace(-3, 3, points);
    const ys = xs.map((x) => x ** 2);
    plot.curve((x) => x ** 2, { colour: "data", width: 7, opacity: 0.25, label: "the true curve" });
    plot.line(xs, ys, { colour: "prediction", label: "what is drawn" });
    plot.dots(xs, ys, { colour: "prediction", radius: 3.5 });
    showGap(format(xs[1] - xs[0]));
    const strokes = points === 2 ? "1 straight stroke" : `${points - 1} straight strokes`;
    ui.say(`np.linspace(-3, 3, ${points}) gives ${points} points, joined by ${strokes}.`);
  };
});
