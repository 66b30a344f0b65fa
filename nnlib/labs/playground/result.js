// What the network has learnt: its prediction over the plane, its scores and both loss curves.
import { clamp, element, format, percent, setText } from "../kit/dom.js";
import { height, outline, signedShade } from "./shading.js";
import { rounded } from "./words.js";
import { CLASS_RGB } from "../kit/plot.js";
import { axisText } from "../kit/ticks.js";

// `pen.place(point, isFirst)` hears of each place that is pressed or dragged over.
export function planeView(ui, parent, pen) {
  const plot = ui.plot({
    parent,
    square: true,
    alt: "The points, over the network's prediction at every place in the plane.",
  });
  const note = parent.appendChild(element("div", { class: "pg-note" }));
  const view = { probe: null };
  let across = null; // the probe's place, as shares of each axis, so that it outlives a change of data
  const place = () => [plot.axes.x, plot.axes.y].map(([low, high], axis) => low + across[axis] * (high - low));
  plot.onDrag((x, y, isFirst) => {
    across = [
      [x, plot.axes.x],
      [y, plot.axes.y],
    ].map(([value, [low, high]]) => (value - low) / (high - low));
    pen.place(place(), isFirst);
    ui.redraw();
  });
  const move = (...steps) => {
    across = (across ?? [0.5, 0.5]).map((share, axis) => clamp(share + steps[axis] / 24, 0, 1));
    ui.redraw();
  };
  plot.onKeys("Arrow keys move the cross. With your own points, Space draws.", move, () => {
    move(0, 0);
    pen.place(place(), true);
  });
  ui.onReset(() => (across = null));

  // `predictions` is a flat (cells × cells, outputs), and must be the last thing that the network predicted.
  view.draw = ({ rows, net }, predictions, cells) => {
    const [x, y] = rows.view;
    const [xLabel, yLabel] = rows.table.columns.map((name, axis) =>
      rows.table.kind === "measured" ? `x${"₁₂"[axis]}: ${name}` : name,
    );
    Object.assign(plot.axes, { x, y, xLabel, yLabel });
    plot.holdFingers(pen.isDown());
    if (rows.classes) drawClasses(plot, rows, predictions, net.layers.at(-1).a, cells);
    else drawHeights(plot, rows, predictions, cells);
    view.probe = across && place();
    if (!view.probe) return setText(note, "Hollow points are held out. Press a spot to probe it.");
    plot.shape("path", { d: `M${plot.at(...view.probe)}m-9,0h18m-9,-9v18`, class: "pg-cross" });
    setText(
      note,
      `At (${view.probe.map((value, axis) => axisText(value, rows.view[axis])).join(", ")}): ${inWords(rows, net.predict(rows.inputsAt([view.probe])))}.`,
    );
  };
  return view;
}

function inWords(rows, prediction) {
  if (!rows.classes) return `${rows.table.columns[2]} ${rounded(rows.unscale(prediction[0]))}`;
  const chances = rows.outputs > 1 ? [...prediction] : [1 - prediction[0], prediction[0]];
  const best = Math.max(...chances);
  return `${rows.table.classes[chances.indexOf(best)]}, with probability ${percent(best)}`;
}

// For each class, how far its score is ahead of the best of the others, in every cell.
function leads(scores, outputs, even) {
  if (outputs === 1) return [scores.map((score) => 2 * (even - score)), scores.map((score) => 2 * (score - even))];
  const lead = (k, at) => scores[at + k] - Math.max(scores[at + ((k + 1) % 3)], scores[at + ((k + 2) % 3)]);
  return [0, 1, 2].map((k) => new Float64Array(scores.length / 3).map((_, cell) => lead(k, 3 * cell)));
}

function drawClasses(plot, rows, predictions, logits, cells) {
  const ahead = leads(predictions, rows.outputs, 0.5);
  let cell = -1;
  plot.field(() => {
    cell += 1;
    let best = ahead.length - 1;
    while (best > 0 && !(ahead[best][cell] > 0)) best -= 1;
    const rgb = CLASS_RGB[best];
    return [rgb[0], rgb[1], rgb[2], 88 * ahead[best][cell]]; // spreading rgb is slow, 9,000 times over
  }, cells);
  // Logits change more evenly from cell to cell than probabilities, so their outline is smoother.
  plot.segments(
    leads(logits, rows.outputs, 0)
      .slice(1)
      .flatMap((values) => outline(values, cells, rows.view)),
    { width: 1.5 },
  );
  plot.classes(rows.training.points, rows.training.y, { names: rows.table.classes, radius: 2.6 });
  plot.classes(rows.validation.points, rows.validation.y, { hollow: true, radius: 2.6, width: 1.1 });
}

function drawHeights(plot, rows, predictions, cells) {
  let cell = 0;
  plot.field(() => signedShade(height(predictions[cell++], rows.yRange), 150), cells);
  for (const { points, y } of [rows.training, rows.validation]) {
    const levels = y.map((value) => Math.round(4 * height(value, rows.yRange)));
    for (let level = -4; level <= 4; level++) {
      const own = points.filter((_, row) => levels[row] === level);
      const colour = level ? `class-${Number(level > 0)}` : "data";
      const look = { colour, radius: 1.6 + 0.55 * Math.abs(level), hollow: y === rows.validation.y, width: 1.1 };
      plot.dots(
        own.map((point) => point[0]),
        own.map((point) => point[1]),
        look,
      );
    }
  }
  rows.yRange.forEach((end, k) =>
    plot.note({ label: `${rows.table.columns[2]} ${rounded(rows.unscale(end))}`, colour: `class-${k}` }, "circle"),
  );
}

export function lossView(ui, parent) {
  const cell = (tag, ...children) => element(tag, tag === "th" ? { scope: "col" } : {}, ...children);
  const heads = [cell("th", "rows"), cell("th", "loss"), cell("th")];
  const lines = ["training", "validation"].map((side) => {
    const name = element("th", { scope: "row" }, element("i", { class: `pg-key-${side}` }), side);
    const cells = [cell("td"), cell("td"), cell("td")];
    return { side, cells, node: element("tr", { "data-side": side }, name, ...cells) };
  });
  parent.append(
    element("table", { class: "pg-scores" }, element("tr", {}, cell("td"), ...heads), ...lines.map(({ node }) => node)),
  );
  const plot = ui.plot({
    parent,
    height: 140,
    xLabel: "epoch",
    yLabel: "loss",
    alt: "The training and validation loss at each epoch.",
  });

  return (trainer) => {
    const { rows, records, epoch } = trainer;
    const scores = trainer.scores();
    setText(heads[1], rows.scaled && !rows.classes ? "scaled loss" : "loss");
    setText(heads[2], rows.classes ? "accuracy" : "R²");
    for (const { side, cells } of lines) {
      const { loss, accuracy, r2 } = scores[side] ?? {};
      const quality = accuracy >= 0 ? percent(accuracy) : Number.isFinite(r2) ? format(r2, 3) : "–";
      [String(rows[side].y.length), scores[side] ? format(loss, 4) : "–", quality].forEach((text, i) =>
        setText(cells[i], text),
      );
    }
    const shown = records.length ? records : [[0, scores.training?.loss, scores.validation?.loss]];
    const top = 1.1 * Math.max(0.01, ...shown.flatMap((record) => record.slice(1)).filter(Number.isFinite));
    const ceiling = Number(top.toPrecision(1));
    Object.assign(plot.axes, {
      x: [0, Math.max(20, epoch)],
      y: [0, Math.max(top, ceiling)],
      yTicks: [0, [ceiling, rounded(ceiling)]],
    });
    ["training", "validation"].forEach((colour, i) => {
      const [xs, ys] = [shown.map((record) => record[0]), shown.map((record) => record[i + 1] ?? NaN)];
      plot.line(xs, ys, { colour, dash: i === 1, width: 1.8 });
      plot.dots(xs.slice(-1), ys.slice(-1), { colour });
    });
  };
}
