// A sum of ReLU units with one input, as chapter 3 writes it. A unit is { w1, b1, w2 }.

export const LETTERS = ["a", "b", "c"];

export const ramp = ({ w1, b1 }, x) => Math.max(0, w1 * x + b1);

export const predict = (x, units, b2) =>
  units.reduce((sum, unit) => sum + unit.w2 * ramp(unit, x), b2);

export const hingeAt = ({ w1, b1 }) => (w1 === 0 ? NaN : -b1 / w1);

// The units whose sum joins the dots (xs, ys), starting from the height ys[0].
export function joinTheDots(xs, ys) {
  const slopes = xs.slice(1).map((x, i) => (ys[i + 1] - ys[i]) / (x - xs[i]));
  return slopes.map((slope, i) => ({ w1: 1, b1: -xs[i], w2: slope - (slopes[i - 1] ?? 0) }));
}
