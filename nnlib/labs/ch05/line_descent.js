// The line ŷ = wx + b on a few rows: its loss, its gradient, and descent. As in chapter 5.
import { mean } from "../kit/dom.js";

export const errors = ({ x, y }, w, b) => x.map((value, i) => w * value + b - y[i]);

export const loss = (rows, w, b) => mean(errors(rows, w, b).map((error) => error ** 2));

export function gradient(rows, w, b) {
  const error = errors(rows, w, b);
  return [2 * mean(error.map((e, i) => e * rows.x[i])), 2 * mean(error)];
}

// Every [w, b] on the way, the start included. Each parameter has its own rate; 0 holds it still.
export function descend(rows, start, rates, steps) {
  const path = [start];
  while (path.length <= steps) {
    const slopes = gradient(rows, ...path.at(-1));
    path.push(path.at(-1).map((value, k) => value - rates[k] * slopes[k]));
  }
  return path;
}

// The line and the rows, on a plot of target against input.
export function drawFit(plot, rows, w, b) {
  plot.curve((x) => w * x + b, { colour: "prediction", width: 3 });
  plot.segments(rows.x.map((x, i) => [x, rows.y[i], x, w * x + b]), { colour: "error" });
  plot.dots(rows.x, rows.y, { radius: 4.5 });
}

export const FIT_AXES = { x: [-5, 5], y: [-8, 16], xLabel: "input x, in tens", yLabel: "target y" };
