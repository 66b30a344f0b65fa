import { lab } from "../kit/kit.js";
import { sigmoid, tanh } from "../kit/network.js";
import { probabilityShade } from "../kit/plot.js";
import { graphPaper, ring, trace, wrongCalls, zeroLine } from "../kit/sorting.js";

const PAPER = graphPaper(0, 1, 4, 24);
const NAMES = ["class 0", "class 1"];

// Rows of one class that land on one spot share a name tag.
function nameTags(plot, places, rows, labels) {
  const tags = [];
  places.forEach(([x, y], i) => {
    const near = tags.find((tag) => tag.label === labels[i] && Math.hypot(tag.x - x, tag.y - y) < 0.25);
    const name = `(${rows[i].join(", ")})`;
    if (near) near.names.push(name);
    else tags.push({ x, y, label: labels[i], names: [name] });
  });
  for (const { x, y, label, names } of tags) {
    const anchor = names.length === 1 ? "middle" : x > 0 ? "end" : "start";
    const dx = { middle: 0, end: 16, start: -16 }[anchor];
    plot.text(x, y, names.join(" "), { anchor, dx, dy: label ? 24 : -16 });
  }
}

export default lab((ui) => {
  const { rows, labels } = ui.content;
  const plane = ui.plot({
    title: "The inputs",
    x: [-0.4, 1.4],
    y: [-0.4, 1.4],
    xTicks: [0, 1],
    yTicks: [0, 1],
    square: true,
    xLabel: "x₁",
    yLabel: "x₂",
    alt: "The four rows of XOR at the corners of a square, with the line of each hidden unit.",
  });
  const view = ui.plot({
    title: "What the output neuron sees",
    x: [-1.4, 1.4],
    y: [-1.4, 1.4],
    square: true,
    xLabel: "output of unit A",
    yLabel: "output of unit B",
    alt: "The same four rows, placed by the outputs of the two hidden units, with the output neuron's straight line.",
  });
  const showRight = ui.readout("rows right", "prediction");
  ui.controls(["a_x1", "a_x2", "a_bias"], { title: "Unit A", colour: "unit-0" });
  ui.controls(["b_x1", "b_x2", "b_bias"], { title: "Unit B", colour: "unit-1" });
  ui.controls(["out_a", "out_b", "out_bias"], { title: "Output", colour: "prediction" });

  return (v) => {
    const hidden = ([x, y]) => [tanh(v.a_x1 * x + v.a_x2 * y + v.a_bias), tanh(v.b_x1 * x + v.b_x2 * y + v.b_bias)];
    const logit = ([a, b]) => v.out_a * a + v.out_b * b + v.out_bias;
    const moved = rows.map(hidden);
    const wrong = wrongCalls(moved.map(logit), labels);

    plane.field((x, y) => probabilityShade(sigmoid(logit(hidden([x, y])))));
    view.field((a, b) => probabilityShade(sigmoid(logit([a, b]))));
    for (const line of PAPER) {
      trace(plane, line, { colour: "data", width: 0.7 });
      trace(view, line.map(hidden), { colour: "data", width: 0.7 });
    }
    zeroLine(plane, [v.a_x1, v.a_x2], v.a_bias, { colour: "unit-0", width: 2.5, label: "A" });
    zeroLine(plane, [v.b_x1, v.b_x2], v.b_bias, { colour: "unit-1", width: 2.5, dash: true, label: "B" });
    zeroLine(view, [v.out_a, v.out_b], v.out_bias, { width: 2.5, label: "output" });
    for (const [plot, places] of [[plane, rows], [view, moved]]) {
      plot.classes(places, labels, { radius: 6, names: plot === plane ? NAMES : undefined });
      ring(plot, places.filter((_, i) => wrong[i]), { radius: 11, width: 1.5 });
      nameTags(plot, places, rows, labels);
    }

    const missed = rows.filter((_, i) => wrong[i]).map((row) => `(${row.join(", ")})`);
    showRight(`${rows.length - missed.length} of ${rows.length}`);
    ui.say(
      missed.length
        ? `On the wrong side: ${missed.join(" and ")}.`
        : "All four are right. The hidden units have moved the rows to where one straight line parts them.",
    );
  };
});
