import { format, percent } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { flat, Network, sigmoid, tanh } from "../kit/network.js";
import { probabilityShade } from "../kit/plot.js";
import { accuracy, wrongCalls, zeroLine } from "../kit/sorting.js";

const LETTERS = ["A", "B", "C", "D"];
const TOGGLES = ["use_a", "use_b", "use_c", "use_d"];
const TICKS = [-4, -2, 0, 2, 4];
const AXES = { x: [-4.8, 4.8], y: [-4.8, 4.8], xTicks: TICKS, yTicks: TICKS, square: true, xLabel: "x₁", yLabel: "x₂" };

// The unit's letter, and an arrow from its line toward the side where its output is positive.
function signpost(plot, [first, second], bias, letter, look) {
  const size = Math.hypot(first, second);
  const [across, up, offset] = [first / size, second / size, -bias / size];
  const along = Math.sqrt(Math.max(0, 3.7 ** 2 - offset ** 2));
  const [x, y] = [across * offset - up * along, up * offset + across * along];
  plot.arrow(x, y, x + 0.6 * across, y + 0.6 * up, look);
  plot.text(x + 0.95 * across, y + 0.95 * up, letter, { ...look, bold: true, size: 14, dy: 5 });
}

// The forward pass for one point. For thousands of single points this is quicker than the Network's.
function logit({ weights, bias, units }, output, x, y) {
  let sum = output.bias[0];
  for (let i = 0; i < units; i++) sum += output.weights[i] * tanh(weights[i] * x + weights[units + i] * y + bias[i]);
  return sum;
}

export default lab((ui) => {
  const { rows, labels, steps, networks } = ui.content;
  const X = flat(rows);
  const net = new Network([2, 4, 1], { activation: "tanh", loss: "binary_crossentropy" });
  const lines = ui.plot({
    ...AXES,
    title: "Each hidden unit's line",
    alt: "Four straight lines cross the flower. An arrow on each points to the side where its unit is positive.",
  });
  const boundary = ui.plot({
    ...AXES,
    title: "The network's answer",
    alt: "The flower on a plane shaded by the network's probability. After training, the shading follows the petals.",
  });
  const showAccuracy = ui.readout("accuracy", "prediction");
  const showLoss = ui.readout("loss", "error");
  const showWeights = LETTERS.map((letter, i) => ui.readout(`w₂ of ${letter}`, `unit-${i}`));
  ui.controls(["step"]);
  ui.controls(TOGGLES);

  const place = (step) => steps.findLastIndex((stop) => stop <= step);
  const replay = () => {
    const next = (place(ui.values.step) + 1) % steps.length;
    ui.set({ step: steps[next] });
    return next < steps.length - 1;
  };
  ui.player(replay, { label: "Replay", pause: 450 });

  return (values) => {
    const at = place(values.step);
    const [hidden, output] = net.load(networks[at]).layers;
    lines.classes(rows, labels, { radius: 2.2, opacity: 0.35 });
    LETTERS.forEach((letter, i) => {
      const used = values[TOGGLES[i]];
      if (!used) output.weights[i] = 0;
      const weights = [hidden.weights[i], hidden.weights[LETTERS.length + i]];
      const look = { colour: `unit-${i}`, width: used ? 2.5 : 1, dash: !used };
      zeroLine(lines, weights, hidden.bias[i], { ...look, label: letter });
      if (used) signpost(lines, weights, hidden.bias[i], letter, look);
      showWeights[i](format(output.weights[i], 1));
    });
    boundary.field((x, y) => probabilityShade(sigmoid(logit(hidden, output, x, y))), 80);
    boundary.classes(rows, labels, { radius: 2.2, names: ["class 0", "class 1"] });

    const score = percent(accuracy(wrongCalls(net.forward(X), labels)));
    showAccuracy(score);
    showLoss(format(net.test(X, labels)));
    const silent = LETTERS.filter((_, i) => !values[TOGGLES[i]]);
    const without = silent.length ? `, and without ${silent.join(" and ")}` : "";
    ui.say(`At step ${steps[at].toLocaleString("en")}${without}, the network gets ${score} of the points right.`);
  };
});
