// Turns numbers on a square grid into colours and outlines.
import { clamp } from "../kit/dom.js";
import { CLASS_RGB } from "../kit/plot.js";

// From −1, orange, through nothing to 1, blue.
export const signedShade = (value, strength) => [
  ...CLASS_RGB[value > 0 ? 1 : 0],
  strength * Math.min(1, Math.abs(value)),
];

// Paints what one unit puts out over the plot. `values` is a flat (cells × cells, units).
// The strongest colour goes to the largest size, so a unit with small outputs can still be read.
export function paintUnit(canvas, values, cells, { units = 1, unit = 0, centre = 0, rgb, stride = 1 } = {}) {
  const size = cells / stride;
  if (canvas.width !== size) canvas.width = canvas.height = size;
  let largest = 0.05;
  for (let i = unit; i < values.length; i += units) largest = Math.max(largest, Math.abs(values[i] - centre));
  const image = new ImageData(size, size);
  const { data } = image;
  for (let i = 0; i < size * size; i++) {
    const cell = stride * (Math.floor(i / size) * cells + (i % size));
    const value = (values[cell * units + unit] - centre) / largest;
    const shade = rgb ?? CLASS_RGB[value > 0 ? 1 : 0];
    for (let k = 0; k < 3; k++) data[4 * i + k] = shade[k];
    data[4 * i + 3] = 235 * Math.abs(value);
  }
  canvas.getContext("2d").putImageData(image, 0, 0);
}

// Where a target lies between the lowest (−1) and the highest (1).
export const height = (y, [low, high]) => (low < high ? clamp((2 * (y - low)) / (high - low) - 1, -1, 1) : 0);

// Short strokes [x1, y1, x2, y2] along which `values` crosses 0, in the units of `view`.
export function outline(values, cells, view) {
  const along = ([low, high], i) => low + ((high - low) * (i + 0.5)) / cells;
  const corners = [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
    [0, 0],
  ];
  const strokes = [];
  for (let row = 0; row < cells - 1; row++) {
    for (let column = 0; column < cells - 1; column++) {
      const at = row * cells + column;
      const above = values[at] > 0;
      const alike = (step) => values[at + step] > 0 === above;
      if (alike(1) && alike(cells) && alike(cells + 1)) continue; // as nearly all cells are
      let ends = [];
      for (let side = 0; side < 4; side++) {
        const [from, to] = [corners[side], corners[side + 1]];
        const a = values[(row + from[1]) * cells + column + from[0]];
        const b = values[(row + to[1]) * cells + column + to[0]];
        if (a > 0 === b > 0) continue;
        const [across, down] = [0, 1].map((axis) => from[axis] + ((to[axis] - from[axis]) * a) / (a - b));
        ends.push(along(view[0], column + across), along(view[1], cells - 1 - row - down));
        if (ends.length < 4) continue;
        strokes.push(ends);
        ends = [];
      }
    }
  }
  return strokes;
}
