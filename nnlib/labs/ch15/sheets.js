// Pictures, and the layers of nnlib/convolution.py going forward. A picture is square, and is
// { side, channels, values }, with its values row by row and the channels of a pixel together.
import { colour } from "../kit/dom.js";
import { ACTIVATIONS, softmax } from "../kit/network.js";

export const SHEET = 14;
const [DIGIT, MARGIN] = [8, 3];

// 64 counts from 0 to 16, put on a blank sheet.
export function onSheet(counts, right, down) {
  const values = new Array(SHEET * SHEET).fill(0);
  counts.forEach((count, k) => {
    values[(Math.floor(k / DIGIT) + MARGIN + down) * SHEET + (k % DIGIT) + MARGIN + right] = count / 16;
  });
  return { side: SHEET, channels: 1, values };
}

export function patch({ side, channels, values }, i, j, size) {
  const start = (row) => ((i + row) * side + j) * channels;
  return Array.from({ length: size }, (_, row) => values.slice(start(row), start(row) + size * channels)).flat();
}

function weightedSums(inputs, { weights, bias, activation }) {
  const sums = [...bias];
  inputs.forEach((input, k) => input && weights[k].forEach((weight, unit) => (sums[unit] += input * weight)));
  return sums.map((z) => ACTIVATIONS[activation][0](z));
}

function atEveryPlace(side, answer) {
  const answers = Array.from({ length: side * side }, (_, k) => answer(Math.floor(k / side), k % side));
  return { side, channels: answers[0].length, values: answers.flat() };
}

function largest(block, channels) {
  const best = block.slice(0, channels);
  block.forEach((value, k) => (best[k % channels] = Math.max(best[k % channels], value)));
  return best;
}

export const LAYERS = {
  Convolution: (X, layer) => atEveryPlace(X.side - layer.size + 1, (i, j) => weightedSums(patch(X, i, j, layer.size), layer)),
  Pool: (X, { size }) => atEveryPlace(X.side / size, (i, j) => largest(patch(X, i * size, j * size, size), X.channels)),
  Flatten: (X) => X,
  Dense: (X, layer) => ({ values: weightedSums(X.values, layer) }),
};

export const predict = (layers, picture) => softmax(layers.reduce((X, layer) => LAYERS[layer.kind](X, layer), picture).values);

// Paints a grid of numbers in a square. With `signed`, they are blue above 0 and vermilion below.
// Returns a function that draws a box round some of its cells.
export function paintGrid(drawing, { side, values }, { x = 1, y = 1, width = drawing.width - 2, most = 1, signed } = {}) {
  const cell = width / side;
  drawing.shape("rect", { x, y, width, height: width, fill: colour("raised"), stroke: colour("edge") });
  values.forEach((value, k) => {
    if (!value) return;
    const box = { x: x + (k % side) * cell, y: y + Math.floor(k / side) * cell, width: cell, height: cell };
    const fill = colour(!signed ? "ink" : value > 0 ? "prediction" : "error");
    drawing.shape("rect", { ...box, fill, "fill-opacity": Math.abs(value) / most, "shape-rendering": "crispEdges" });
  });
  return (i, j, size) => {
    const box = { x: x + j * cell, y: y + i * cell, width: size * cell, height: size * cell, fill: "none" };
    drawing.shape("rect", { ...box, stroke: colour("paper"), "stroke-width": 4.5 });
    drawing.shape("rect", { ...box, stroke: colour("unit-1"), "stroke-width": 2.5 });
  };
}
