// How the playground's points become a network's rows. data.py does the same in Python,
// and describes a table.
import { mean } from "../kit/dom.js";

const GOLDEN = 0.6180339887498949;

export const INPUTS = {
  x1: { label: "x₁", code: "x1", of: (x1) => x1 },
  x2: { label: "x₂", code: "x2", of: (x1, x2) => x2 },
  "x1^2": { label: "x₁²", code: "x1**2", of: (x1) => x1 * x1 },
  "x2^2": { label: "x₂²", code: "x2**2", of: (x1, x2) => x2 * x2 },
  "x1*x2": { label: "x₁x₂", code: "x1 * x2", of: (x1, x2) => x1 * x2 },
  "sin(x1)": { label: "sin x₁", code: "np.sin(x1)", of: (x1) => Math.sin(x1) },
  "sin(x2)": { label: "sin x₂", code: "np.sin(x2)", of: (x1, x2) => Math.sin(x2) },
};

// Random number `i` of those that Python shares with us.
export const draw = (normals, seed, i) => normals[(seed + i * (seed + 1)) % normals.length];

export const extent = (values) => [Math.min(...values), Math.max(...values)];

function scaling(values) {
  const [low, high] = extent(values);
  const centre = mean(values);
  return { mean: centre, spread: low < high ? Math.sqrt(mean(values.map((v) => (v - centre) ** 2))) : 1 };
}

// The stretch of each axis that is on show.
export function viewOf(table) {
  if (table.view) return table.view;
  return [0, 1].map((axis) => {
    if (table.kind !== "measured") return [-6, 6];
    const [low, high] = extent(table.X.map((point) => point[axis]));
    const margin = 0.08 * (high - low || Math.abs(high) || 1);
    return [low - margin, high + margin];
  });
}

export class Rows {
  constructor(table, { inputs, noise, held_out: heldOut, shuffle }, normals) {
    const classes = table.classes.length;
    Object.assign(this, { table, inputs, classes, view: viewOf(table), points: table.X, grids: {} });
    this.outputs = classes > 2 ? classes : 1;
    this.loss = { 0: "mse", 2: "binary_crossentropy" }[classes] ?? "crossentropy";
    if (table.kind === "generated") {
      const nudged = (value, i) => Number((value + 3 * noise * draw(normals, shuffle, i)).toFixed(4));
      this.points = table.X.map((point, row) => point.map((value, axis) => nudged(value, 2 * row + axis)));
    }
    this.held = table.y.map((_, row) => ((row + 1 + 1000 * shuffle) * GOLDEN) % 1 < heldOut);
    const side = (values, held) => values.filter((_, row) => this.held[row] === held);

    this.scaled = table.kind === "measured" && this.held.includes(false);
    const learn = (values, wanted) => (wanted ? scaling(side(values, false)) : { mean: 0, spread: 1 });
    this.scales = [0, 1].map((axis) =>
      learn(
        this.points.map((point) => point[axis]),
        this.scaled,
      ),
    );
    this.yScale = learn(table.y, this.scaled && !classes);
    const y = table.y.map((value) => (value - this.yScale.mean) / this.yScale.spread);
    this.yRange = extent(y);
    [this.training, this.validation] = [false, true].map((held) => {
      const points = side(this.points, held);
      return { points, X: this.inputsAt(points), y: side(y, held) };
    });
  }

  // From places on the plot to a flat (rows, inputs).
  inputsAt(points, names = this.inputs) {
    const [across, up] = this.scales;
    const X = new Float64Array(points.length * names.length);
    names.forEach((name, column) => {
      const { of } = INPUTS[name];
      points.forEach((point, row) => {
        X[row * names.length + column] = of((point[0] - across.mean) / across.spread, (point[1] - up.mean) / up.spread);
      });
    });
    return X;
  }

  // The inputs at the centres of cells × cells squares that cover the plot, from the top left.
  grid(cells, names = this.inputs) {
    const [xs, ys] = this.view.map(([low, high]) =>
      Array.from({ length: cells }, (_, i) => low + ((high - low) * (i + 0.5)) / cells),
    );
    const centre = (_, i) => [xs[i % cells], ys[cells - 1 - Math.floor(i / cells)]];
    return (this.grids[[cells, names]] ??= this.inputsAt(Array.from({ length: cells * cells }, centre), names));
  }

  // A scaled target, back in its own units.
  unscale(y) {
    return y * this.yScale.spread + this.yScale.mean;
  }
}
