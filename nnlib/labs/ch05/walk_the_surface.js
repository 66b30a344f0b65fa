import { asShown, format, linspace } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { FIT_AXES, descend, drawFit, gradient, loss } from "./line_descent.js";

// All the points with one loss. In any direction from the bottom, the loss rises as distance squared.
function contour(rows, level) {
  const [w, b] = rows.best;
  const lowest = loss(rows, w, b);
  const points = linspace(0, 2 * Math.PI, 121).map((angle) => {
    const [across, up] = [Math.cos(angle), Math.sin(angle)];
    const distance = Math.sqrt((level - lowest) / (loss(rows, w + across, b + up) - lowest));
    return [w + distance * across, b + distance * up];
  });
  return [0, 1].map((k) => points.map((point) => point[k]));
}

export default lab((ui) => {
  const rows = ui.content;
  const lowest = loss(rows, ...rows.best);
  const contours = rows.levels.map((level) => contour(rows, level));
  const { high: lastStep } = ui.spec.controls.steps;
  // Both axes span 14, so that the walk is seen to cross each contour at a right angle.
  const map = ui.plot({
    x: [-5, 9],
    y: [-1, 13],
    xLabel: "weight w",
    yLabel: "bias b",
    square: true,
    title: "The loss, seen from above",
    alt: "Oval contours of the loss round its lowest point, and the path of gradient descent.",
  });
  const side = ui.stage.appendChild(document.createElement("div"));
  side.className = "nn-figure";
  const small = { height: 165, parent: side };
  const fit = ui.plot({ ...FIT_AXES, ...small, title: "The line now", alt: "The five rows, and the line at the end of the path." });
  const curve = ui.plot({ ...small, x: [0, lastStep], y: [0, 120], xLabel: "step", yLabel: "loss", title: "The loss at each step", alt: "The loss against the number of steps taken." });
  const [showW, showB, showLoss] = [ui.readout("w", "prediction"), ui.readout("b", "prediction"), ui.readout("loss", "error")];
  const showGradient = ui.readout("gradient", "gradient");
  ui.controls(["steps", "learning_rate", "start_w", "start_b"]);
  ui.player(() => {
    const steps = (ui.values.steps % lastStep) + 1;
    ui.set({ steps });
    return steps < lastStep;
  }, { pause: 120 });
  const moveStart = (w, b) => ui.set({ start_w: w, start_b: b });
  map.onDrag(moveStart);

  return ({ start_w, start_b, learning_rate: rate, steps }) => {
    const path = descend(rows, [start_w, start_b], [rate, rate], steps);
    const [ws, bs] = [0, 1].map((k) => path.map((point) => point[k]));
    const losses = path.map((point) => loss(rows, ...point));
    const [w, b] = path.at(-1);
    const [dw, db] = gradient(rows, w, b);
    contours.forEach(([xs, ys]) => map.area(xs, ys, { colour: "error", opacity: 0.055 }));
    contours.forEach(([xs, ys], k) => {
      map.line(xs, ys, { colour: "error", width: 0.8, opacity: 0.55 });
      if (k > 0) map.text(xs[13], ys[13], String(rows.levels[k]), { colour: "error", size: 10, dy: 3 });
    });
    map.dots([rows.best[0]], [rows.best[1]], { colour: "baseline", marker: "square", radius: 4, label: "best line" });
    map.line(ws, bs, { width: 1.3, label: "path" });
    map.dots(ws, bs, { colour: "ink", radius: 2 });
    const length = Math.hypot(dw, db);
    if (length > 0.2) {
      map.arrow(w, b, w - (1.8 * dw) / length, b - (1.8 * db) / length, { colour: "gradient", width: 2.5, label: "downhill" });
    }
    map.dots([w], [b], { colour: "prediction", radius: 4 });
    map.handle(start_w, start_b, moveStart, { label: "start" });
    drawFit(fit, rows, w, b);
    curve.axes.x = [0, Math.max(20, steps)];
    curve.axes.y = [0, 1.5 * Math.max(losses[0], 20)];
    curve.curve(() => lowest, { colour: "baseline", dash: true, width: 1.5 });
    curve.line([...losses.keys()], losses, { colour: "error" });
    curve.dots([steps], [losses.at(-1)], { colour: "error" });

    showW(format(w));
    showB(format(b));
    showLoss(format(losses.at(-1)));
    showGradient(`(${format(dw)}, ${format(db)})`);
    const goal = Math.ceil(lowest);
    const arrived = losses.findIndex((value) => asShown(value) < goal);
    let verdict = `It has yet to get below ${goal}.`;
    if (arrived >= 0) verdict = `It first got below ${goal} at step ${arrived}.`;
    if (losses.at(-1) > losses.at(-2) + 1e-9) verdict = "The loss is rising: each step overshoots by more than the last.";
    ui.say(`After ${steps} step${steps === 1 ? "" : "s"} the loss has gone from ${format(losses[0])} to ${format(losses.at(-1))}. ${verdict}`);
  };
});
