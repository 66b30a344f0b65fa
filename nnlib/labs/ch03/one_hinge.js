import { format } from "../kit/dom.js";
import { hingeAt, predict, ramp } from "../kit/hinges.js";
import { lab } from "../kit/kit.js";

export default lab((ui) => {
  const axes = { x: [-10, 10], y: [-12, 12], xLabel: "input x" };
  const inner = ui.plot({
    ...axes,
    title: "The unit: a = relu(w₁x + b₁)",
    yLabel: "unit's output a",
    alt: "A straight line, and the ramp that is left when ReLU cuts off its negative part.",
  });
  const outer = ui.plot({
    ...axes,
    title: "The output: ŷ = w₂a + b₂",
    yLabel: "prediction ŷ",
    alt: "The same ramp, scaled and lifted.",
  });
  const showHinge = ui.readout("hinge at x =");
  const showSlope = ui.readout("slope when on, w₂ × w₁ =", "prediction");
  ui.controls(["w1", "b1"], { title: "Unit", colour: "unit-0" });
  ui.controls(["w2", "b2"], { title: "Output", colour: "prediction" });

  return (unit) => {
    const { w1, b1, w2, b2 } = unit;
    const hinge = hingeAt(unit);
    inner.curve((x) => w1 * x + b1, { colour: "data", width: 1, dash: true, label: "z, before ReLU" });
    inner.curve((x) => ramp(unit, x), { colour: "unit-0", width: 3, label: "a, after ReLU" });
    inner.handle(hinge, 0, (x) => ui.set({ b1: -w1 * x }), { colour: "unit-0", along: "x" });
    outer.curve((x) => predict(x, [unit], b2), { colour: "prediction", width: 3 });
    outer.handle(hinge, b2, (x, y) => ui.set({ b1: -w1 * x, b2: y }), { colour: "unit-0", label: "hinge" });
    showHinge(w1 ? format(hinge) : "none");
    showSlope(format(w2 * w1));
    const [off, on] = w1 > 0 ? ["Left", "right"] : ["Right", "left"];
    ui.say(
      w1
        ? `${off} of x = ${format(hinge)} the unit is off, and ŷ stays at ${format(b2, 1)}. ` +
            `To the ${on} it is on, and ŷ has a slope of ${format(w2 * w1)}.`
        : `With w₁ = 0 the unit ignores x, and ŷ is ${format(predict(0, [unit], b2))} everywhere.`,
    );
  };
});
