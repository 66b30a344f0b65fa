import { asShown, colour, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { FIT_AXES, drawFit, errors, loss } from "./line_descent.js";

export default lab((ui) => {
  const rows = ui.content;
  const lowest = loss(rows, ...rows.best);
  const fit = ui.plot({
    ...FIT_AXES,
    title: "The line and its errors",
    height: 280,
    alt: "Five points and a line. A square stands on the gap between each point and the line.",
  });
  const bars = ui.plot({
    x: [-5, 3],
    y: [0, 60],
    xLabel: FIT_AXES.xLabel,
    yLabel: "squared error",
    title: "The area of each square",
    height: () => (ui.stage.clientWidth < 520 ? 170 : 280),
    alt: "One bar for the area of each square, and a level line at their mean.",
  });
  const showLoss = ui.readout("loss", "error");
  ui.readout("the best line's", "baseline")(format(lowest));
  ui.controls(["w", "b"]);

  return ({ w, b }) => {
    const error = errors(rows, w, b);
    const mean = loss(rows, w, b);
    bars.axes.y = [0, Math.max(60, 1.15 * Math.max(...error.map((e) => e ** 2)))];
    rows.x.forEach((x, i) => {
      // The two axes have different scales, so the square is measured in pixels.
      const [point, line] = [fit.py(rows.y[i]), fit.py(w * x + b)];
      const side = Math.abs(point - line);
      const look = { fill: colour("error"), "fill-opacity": 0.18, stroke: colour("error") };
      const left = fit.px(x) + side > fit.px(FIT_AXES.x[1]) ? fit.px(x) - side : fit.px(x);
      fit.shape("rect", { x: left, y: Math.min(point, line), width: side, height: side, ...look });
      bars.rect(x - 0.35, 0, x + 0.35, error[i] ** 2, { colour: "error", outline: true });
    });
    drawFit(fit, rows, w, b);
    bars.curve(() => mean, { colour: "error", label: "their mean: the loss" });
    error.forEach((e, i) => {
      // A label that the mean's line would strike through is lifted above that line.
      const gap = bars.py(e ** 2) - bars.py(mean);
      bars.text(rows.x[i], gap > 0 && gap < 18 ? mean : e ** 2, format(e ** 2, 1), { dy: -5 });
    });
    showLoss(format(mean));

    const worst = error.reduce((a, e, i) => (Math.abs(e) > Math.abs(error[a]) ? i : a), 0);
    const share = (100 * error[worst] ** 2) / (mean * error.length);
    const goal = Math.ceil(lowest);
    const verdict = asShown(mean) < goal ? "Well done: no line does much better than yours." : `Can you get below ${goal}?`;
    ui.say(`The loss is ${format(mean)}. The largest square, at x = ${format(rows.x[worst], 1)}, makes up ${format(share, 0)}% of it. ${verdict}`);
  };
});
