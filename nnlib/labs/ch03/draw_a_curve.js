import { clamp, format, linspace } from "../kit/dom.js";
import { joinTheDots, predict } from "../kit/hinges.js";
import { lab } from "../kit/kit.js";

const TOP = 6;

export default lab((ui) => {
  const { x: xs, shapes } = ui.content;
  const last = xs.length - 1;
  const place = (x) => ((x - xs[0]) / (xs[last] - xs[0])) * last;
  const heights = ({ drawn, shape }) => (drawn.length === xs.length ? drawn : shapes[shape]);

  const plot = ui.plot({
    x: [xs[0], xs[last]],
    y: [-TOP, TOP],
    xLabel: "input x",
    yLabel: "height",
    alt: "A curve to copy, and a chain of straight pieces that touches it at every hinge.",
  });
  const showGap = ui.readout("largest gap", "error");
  const showCount = ui.readout("parameters");
  ui.controls(["units", "shape"])
    .querySelector("select")
    .addEventListener("change", () => ui.set({ drawn: [] }));

  // A quick stroke jumps over points, so those between are filled in.
  let pen = null;
  function strokeTo(index, y) {
    const drawn = [...heights(ui.values)];
    const steps = Math.abs(index - pen.index);
    for (let k = steps ? 1 : 0; k <= steps; k++) {
      const height = steps ? pen.y + ((y - pen.y) * k) / steps : y;
      drawn[pen.index + k * Math.sign(index - pen.index)] = Number(height.toFixed(3));
    }
    pen = { index, y };
    ui.set({ drawn });
    ui.redraw();
  }
  plot.onDrag((x, y, isFirst) => {
    if (isFirst) pen = { index: Math.round(place(x)), y };
    strokeTo(Math.round(place(x)), y);
  });
  plot.onKeys("Draw with the arrow keys.", (dx, dy) => {
    pen ??= { index: 0, y: heights(ui.values)[0] };
    strokeTo(clamp(pen.index + 2 * dx, 0, last), clamp(pen.y + 0.4 * dy, -TOP, TOP));
  });
  ui.onReset(() => (pen = null));

  return (values) => {
    const ys = heights(values);
    const heightAt = (x) => {
      const i = Math.min(Math.floor(place(x)), last - 1);
      return ys[i] + (ys[i + 1] - ys[i]) * (place(x) - i);
    };
    const knots = linspace(xs[0], xs[last], values.units + 1);
    const units = joinTheDots(knots, knots.map(heightAt));
    const sum = (x) => predict(x, units, ys[0]);
    const hinges = knots.slice(0, -1);
    plot.line(xs, ys, { colour: "data", width: 7, opacity: 0.4, label: "the curve" });
    plot.line(knots, knots.map(sum), { colour: "prediction", width: 2.5, label: "sum of the units" });
    plot.dots(hinges, hinges.map(sum), { colour: "unit-0", label: "hinge" });
    if (pen) plot.dots([xs[pen.index]], [pen.y], { colour: "ink", radius: 6, hollow: true });

    const gap = format(Math.max(...xs.map((x, i) => Math.abs(sum(x) - ys[i]))));
    showGap(gap);
    showCount(String(3 * values.units + 1));
    const count = values.units === 1 ? "1 unit" : `${values.units} units`;
    ui.say(`With ${count}, the largest gap between the sum and the curve is ${gap}.`);
  };
});
