import { mean } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { flat, nested, Network } from "../kit/network.js";

const size = (values) => Math.sqrt(mean(values.map((value) => value * value)));
const short = (value) => value.toLocaleString("en-GB", { maximumSignificantDigits: 2 });

// For each hidden layer: how much its outputs differ from row to row, and its weight gradient's size.
export function sizesByLayer({ X, y, hidden, last }, { scale, depth, activation }) {
  const width = last.length;
  const network = new Network([...Array(depth + 1).fill(width), 1], { activation });
  network.layers.forEach((layer, i) => {
    const usual = Math.sqrt((layer.activation === "relu" ? 2 : 1) / width);
    layer.weights.set((i < depth ? hidden[i] : last).map((draw) => draw * usual * scale));
  });
  network.gradients(flat(X), y);
  return network.layers.slice(0, depth).map(({ a, weightGradient }) => {
    const rows = nested(a, width);
    const centres = last.map((_, unit) => mean(rows.map((row) => row[unit])));
    return { signal: size(a.map((value, i) => value - centres[i % width])), gradient: size(weightGradient) };
  });
}

function verdict(first, last) {
  if (Math.max(first, last) > 10) return "The gradients explode: an ordinary step would wreck the weights.";
  if (last > 100 * first) return "The gradient vanishes on its way back: the first layers will hardly learn.";
  if (Math.max(first, last) < 0.003) return "The gradients are tiny in every layer: plain descent will hardly move.";
  return "Every layer gets a gradient that it can use.";
}

export default lab((ui) => {
  const deepest = ui.spec.controls.depth.high;
  const axes = {
    x: [0.4, deepest + 0.6],
    y: [1e-10, 1e8],
    yLog: true,
    yTicks: [1e-10, 1e-8, 1e-6, 1e-4, 0.01, 1, 100, 1e4, 1e6, 1e8],
    xTicks: Array.from({ length: deepest }, (_, i) => i + 1),
    xLabel: "hidden layer",
    height: 270,
  };
  const forward = ui.plot({ ...axes, title: "Forward →", yLabel: "spread of the outputs", alt: "How much each layer's outputs differ from row to row." });
  const backward = ui.plot({ ...axes, title: "← Backward", yLabel: "size of the weight gradient", alt: "The size of each layer's weight gradient." });
  const showFirst = ui.readout("gradient, first layer", "gradient");
  const showLast = ui.readout("gradient, last hidden layer", "gradient");
  ui.controls(["scale", "depth", "activation"]);

  return (values) => {
    const layers = sizesByLayer(ui.content, values);
    const places = layers.map((_, i) => i + 1);
    for (const [plot, key, colour] of [[forward, "signal", "prediction"], [backward, "gradient", "gradient"]]) {
      const sizes = layers.map((layer) => layer[key]);
      plot.segments([[axes.x[0], 1, axes.x[1], 1]], { colour: "baseline", dash: true, width: 1.5, label: "size 1" });
      plot.line(places, sizes, { colour });
      plot.dots(places, sizes, { colour, radius: 4 });
    }
    const [first, last] = [layers[0].gradient, layers.at(-1).gradient];
    showFirst(short(first));
    showLast(short(last));
    ui.say(`The gradient's size is ${short(first)} in layer 1 and ${short(last)} in layer ${values.depth}. ${verdict(first, last)}`);
  };
});
