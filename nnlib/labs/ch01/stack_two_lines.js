import { brief, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

const formula = (w, input, b) =>
  `${brief(Number(w.toFixed(6)))}${input} ${b < -1e-9 ? "−" : "+"} ${brief(Math.abs(b.toFixed(6)))}`;

// Evenly spaced inputs, followed through both layers.
const INPUTS = [-4, -2, 0, 2, 4];

export default lab((ui) => {
  const plot = (xLabel, yLabel, x, alt) =>
    ui.plot({ x, y: [-12, 12], xLabel, yLabel, alt, height: 200 });
  const first = plot("input x", "a", [-5, 5], "The first layer: a straight line from x to a.");
  const second = plot("a", "prediction ŷ", [-12, 12], "The second layer: a straight line from a to ŷ.");
  const both = plot("input x", "prediction ŷ", [-5, 5], "Both layers together: still a straight line.");
  both.node.classList.add("nn-wide");
  const showWeight = ui.readout("weight w₂ × w₁ =", "prediction");
  const showBias = ui.readout("bias w₂ × b₁ + b₂ =", "prediction");
  ui.controls(["w1", "b1"], { title: "Layer 1", colour: "unit-0" });
  ui.controls(["w2", "b2"], { title: "Layer 2", colour: "muted" });

  return ({ w1, b1, w2, b2 }) => {
    const layer1 = (x) => w1 * x + b1;
    const layer2 = (a) => w2 * a + b2;
    const stack = (x) => layer2(layer1(x));
    const [w, b] = [w2 * w1, w2 * b1 + b2];
    const draw = (figure, title, f, inputs, colour) => {
      figure.caption.textContent = title;
      figure.curve(f, { colour, width: 3 });
      figure.dots(inputs, inputs.map(f), { colour: "ink", radius: 3.5 });
    };
    draw(first, `Layer 1: a = ${formula(w1, "x", b1)}`, layer1, INPUTS, "unit-0");
    draw(second, `Layer 2: ŷ = ${formula(w2, "a", b2)}`, layer2, INPUTS.map(layer1), "muted");
    draw(both, "Both together, from x to ŷ", stack, INPUTS, "prediction");
    showWeight(format(w));
    showBias(format(b));
    ui.say(`The two layers together are the single line ŷ = ${formula(w, "x", b)}.`);
  };
});
