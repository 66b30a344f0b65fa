// The stepper's diagram: a box for every number of one row, from the input to the loss.
import { colour } from "../kit/dom.js";
import { entryText } from "../kit/matrices.js";

const BOX = { width: 72, height: 34 };
const isUpright = (width) => width < 570;
export const diagramHeight = (width) => (isUpright(width) ? 330 : 222);

// For each step, the wires that it uses, as [from, to].
const WIRES = {
  Z1: [["X", "W1"], ["W1", "Z1"], ["b1", "Z1"]],
  A1: [["Z1", "A1"]],
  y_hat: [["A1", "W2"], ["W2", "y_hat"], ["b2", "y_hat"]],
  loss: [["y_hat", "loss"], ["y", "loss"]],
  dy_hat: [["y_hat", "loss"]],
  dW2: [["W2", "y_hat"]],
  db2: [["b2", "y_hat"]],
  dA1: [["A1", "W2"], ["W2", "y_hat"]],
  dZ1: [["Z1", "A1"]],
  dW1: [["W1", "Z1"]],
  db1: [["b1", "Z1"]],
};

// A box stands `along` the way from input to loss, and `across` it: unit A on one side, B on the other.
function boxes(row) {
  const units = [0, 1].flatMap((unit) => {
    const side = 2 * unit - 1;
    return [
      { name: "W1", symbol: "w₁", at: [0, unit], along: 1, across: side, unit },
      { name: "b1", symbol: "b₁", at: [0, unit], along: 1, across: 2.9 * side, unit },
      { name: "Z1", symbol: "z₁", at: [row, unit], along: 2, across: side, unit },
      { name: "A1", symbol: "a₁", at: [row, unit], along: 3, across: side, unit },
      { name: "W2", symbol: "w₂", at: [unit, 0], along: 4, across: side, unit },
    ];
  });
  return [
    { name: "X", symbol: "x", at: [row, 0], along: 0, across: 0 },
    ...units,
    { name: "b2", symbol: "b₂", at: [0, 0], along: 5, across: -2.9 },
    { name: "y_hat", symbol: "ŷ", at: [row, 0], along: 5, across: 0 },
    { name: "y", symbol: "y", at: [row, 0], along: 6, across: 2.9 },
    { name: "loss", symbol: "L", at: [0, 0], along: 6, across: 0 },
  ];
}

function place({ width, height }, along, across) {
  if (isUpright(width)) {
    return { x: width / 2 + across * Math.min(46, (width - BOX.width - 4) / 5.8), y: 20 + (along * (height - 40)) / 6 };
  }
  return { x: 38 + (along * (width - 76)) / 6, y: height / 2 + across * 31 };
}

function drawWire(drawing, from, to, ink) {
  const look = { fill: "none", stroke: colour(ink ?? "edge"), "stroke-width": ink ? 3 : 1.5 };
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  // The arrow's tip is where the wire meets the box that it points at.
  const back = 2 + Math.min(BOX.width / 2 / Math.abs(Math.cos(angle)), BOX.height / 2 / Math.abs(Math.sin(angle)));
  const tip = `M${to.x - back * Math.cos(angle)},${to.y - back * Math.sin(angle)}`;
  const barb = (turn) => `${tip}l${-8 * Math.cos(angle + turn)},${-8 * Math.sin(angle + turn)}`;
  drawing.shape("path", { d: `M${from.x},${from.y}L${to.x},${to.y}${ink ? barb(0.6) + barb(-0.6) : ""}`, ...look });
}

// `known` holds the arrays worked out so far, `current` names this step's, `used` those it reads.
export function drawDiagram(drawing, known, { current, used, row }) {
  const placed = boxes(row).map((box) => ({ ...box, ...place(drawing, box.along, box.across) }));
  const backward = current.startsWith("d");
  for (const [start, end] of [WIRES.Z1, WIRES.A1, WIRES.y_hat, WIRES.loss].flat()) {
    const lit = WIRES[current]?.some(([a, b]) => a === start && b === end);
    for (const from of placed.filter((box) => box.name === start)) {
      for (const to of placed.filter((box) => box.name === end && (box.unit ?? from.unit) === (from.unit ?? box.unit))) {
        if (lit && backward) drawWire(drawing, to, from, "gradient");
        else drawWire(drawing, from, to, lit ? "prediction" : undefined);
      }
    }
  }
  for (const { name, symbol, at: [i, j], x, y, unit } of placed) {
    const isParameter = /^[Wb]/.test(name);
    const [value, slope] = [name, `d${name}`].map((key) => known[key]?.[i][j]);
    const made = [name, `d${name}`].includes(current) || (current === "update" && isParameter);
    const read = used.includes(name) || used.includes(`d${name}`);
    const edge = made ? (backward ? "gradient" : "prediction") : read ? "ink" : "edge";
    const frame = { x: x - BOX.width / 2, y: y - BOX.height / 2, ...BOX, rx: isParameter ? 15 : 4 };
    const look = { fill: colour(made ? "highlight" : "raised"), stroke: colour(edge), "stroke-width": made ? 2.5 : 1.3 };
    drawing.shape("rect", { ...frame, ...look });
    const text = `${symbol}\u200a=\u200a${value === undefined ? "?" : entryText(value, 3)}`;
    const ink = value === undefined ? "muted" : isParameter || "Xy".includes(name) ? "ink" : name === "loss" ? "error" : "prediction";
    drawing.label(x, y + (slope === undefined ? 4 : -2.5), text, { colour: ink, bold: true });
    if (slope !== undefined) drawing.label(x, y + 11.5, entryText(slope, 3), { colour: "gradient", bold: true });
    if (name === "A1") {
      const side = 2 * unit - 1;
      const spot = isUpright(drawing.width) ? [x + 66 * side, y + 4] : [x, y + 4 + 29 * side];
      const state = known.A1 ? (known.on[i][j] ? ", on" : ", off") : "";
      drawing.label(...spot, `${"AB"[unit]}${state}`, { colour: `unit-${unit}`, bold: true });
    }
  }
}
