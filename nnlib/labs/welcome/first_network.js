import { asShown, clamp, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { Network } from "../kit/network.js";

const LEARNING_RATE = 0.25;
const MOST_STEPS = 100; // if this many steps move no slider, the learning has stopped

export default lab((ui) => {
  const { x, y, steepness, good } = ui.content;
  const net = new Network([1, 2, 1], { activation: "sigmoid" });
  const [hidden, output] = net.layers;
  // A unit is half-way up at its "place", and its "height" is its output weight.
  const load = ({ place_a, place_b, height_a, height_b }) =>
    net.load([
      { weights: [steepness, steepness], bias: [-steepness * place_a, -steepness * place_b] },
      { weights: [height_a, height_b], bias: [0] },
    ]);

  const plot = ui.plot({
    x: [-5, 5],
    y: [-1, 5],
    xLabel: "input",
    yLabel: "output",
    height: 220,
    alt: "Dots in the shape of a hill, and the network's curve, joined to each dot by its error.",
  });
  ui.controls(["place_a", "height_a"], { title: "Unit A", colour: "unit-0" });
  ui.controls(["place_b", "height_b"], { title: "Unit B", colour: "unit-1" });

  function step(before) {
    load(before).gradients(x, y);
    const after = {};
    ["a", "b"].forEach((unit, j) => {
      const [place, height] = [`place_${unit}`, `height_${unit}`];
      after[place] = before[place] + LEARNING_RATE * steepness * hidden.biasGradient[j];
      after[height] = before[height] - LEARNING_RATE * output.weightGradient[j];
    });
    for (const [name, { low, high }] of Object.entries(ui.spec.controls)) after[name] = clamp(after[name], low, high);
    return after;
  }

  // A step may be finer than a slider can show, so the exact values are kept beside the sliders'.
  let [exact, reached, stoppedAt] = [null, null, null];
  const sliders = () => JSON.stringify(ui.values);
  function learn() {
    const before = sliders();
    if (before !== reached) exact = ui.values;
    for (let steps = 0; steps < MOST_STEPS && sliders() === before; steps++) ui.set((exact = step(exact)));
    reached = sliders();
    if (reached === before) stoppedAt = reached;
    return reached !== before;
  }
  ui.player(learn, { label: "Let it learn", pause: 30 });

  return (values) => {
    const predicted = load(values).predict(x);
    const errors = x.map((across, i) => [across, y[i], across, predicted[i]]);
    plot.segments(errors, { colour: "error", width: 1, opacity: 0.6, label: "errors" });
    plot.dots(x, y, { radius: 3.5, label: "made-up data" });
    plot.curve((at) => net.predict([at])[0], { colour: "prediction", width: 3, label: "network" });
    const score = asShown(net.test(x, y));
    let verdict = `Below ${good} is a close fit.`;
    if (sliders() === stoppedAt) {
      verdict = "The network is stuck: no small move makes the errors smaller. Real networks get stuck too. Move a unit to another place, and let it learn again.";
    }
    if (score < good) verdict = "That is a close fit.";
    ui.say(`The errors score ${format(score)}. ${verdict}`);
  };
});
