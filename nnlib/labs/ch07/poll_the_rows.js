import { format, mean } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

const AWAY = [0.6, -0.8]; // the direction, in [w, b], in which the line leaves its best place

// Minus the gradient of the mean squared error on these rows, as [w, b].
function wayDown({ x, y }, [w, b], rows) {
  const error = (row) => w * x[row] + b - y[row];
  return [-2 * mean(rows.map((row) => error(row) * x[row])), -2 * mean(rows.map(error))];
}

export default lab((ui) => {
  const { x, y, best, batches } = ui.content;
  const data = ui.plot({
    x: [-2, 2],
    y: [-3, 3],
    height: 280,
    xLabel: "day (scaled)",
    yLabel: "daily maximum (scaled)",
    alt: "Seattle's days and a line, with the rows of one batch marked.",
  });
  const ways = ui.plot({
    x: [-5, 5],
    y: [-5, 5],
    height: 280,
    xLabel: "way down for the weight",
    yLabel: "way down for the bias",
    alt: "An arrow for the way down on all the rows, among a thin stroke for each batch.",
  });
  const showLength = ui.readout("length of the true arrow", "gradient");
  const showMiss = ui.readout("typical miss of a batch", "error");
  ui.controls(["batch_size", "shown", "distance"]);

  return ({ batch_size: size, shown, distance }) => {
    const line = best.map((value, i) => value + distance * AWAY[i]);
    const truth = wayDown(ui.content, line, [...x.keys()]);
    const polls = batches.map((rows) => wayDown(ui.content, line, rows.slice(0, size)));
    const marked = batches[shown - 1].slice(0, size);

    data.dots(x, y, { radius: 1.5, opacity: 0.4, label: "row" });
    data.curve((day) => line[0] * day + line[1], { colour: "prediction", width: 3, label: "line" });
    const places = [x, y].map((column) => marked.map((row) => column[row]));
    data.dots(...places, { colour: "ink", radius: 4, marker: "triangle", label: "marked batch" });

    ways.segments(polls.map((way) => [0, 0, ...way]), { colour: "baseline", width: 1, label: "a batch" });
    ways.segments([[0, 0, ...polls[shown - 1]]], { colour: "ink", width: 2.5, label: "marked batch" });
    if (distance > 0) ways.arrow(0, 0, ...truth, { colour: "gradient", width: 3.5, label: "all rows" });

    const miss = Math.sqrt(mean(polls.map(([w, b]) => (w - truth[0]) ** 2 + (b - truth[1]) ** 2)));
    const downhill = polls.filter(([w, b]) => w * truth[0] + b * truth[1] > 0).length;
    showLength(format(Math.hypot(...truth), 1));
    showMiss(format(miss, 1));
    ui.say(
      distance > 0
        ? `Of these ${polls.length} batches, ${downhill} point downhill.`
        : "This is the best line, so no way leads down. Each batch still asks for a step.",
    );
  };
});
