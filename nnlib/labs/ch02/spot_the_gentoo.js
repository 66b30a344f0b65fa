import { asShown, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { ACTIVATIONS, mse } from "../kit/network.js";

export default lab((ui) => {
  const { x, y, line, activation, goal, praise } = ui.content;
  const [f] = ACTIVATIONS[activation];
  const straight = (input) => line[0] * input + line[1];
  const toBeat = asShown(mse(y, x.map(straight)), 3);

  const plot = ui.plot({
    x: [-3.2, 3.4],
    y: [-0.6, 1.6],
    xLabel: "x: flipper length minus 20 (cm)",
    yLabel: "Gentoo? (1 yes, 0 no)",
    alt: "Short-flippered birds lie at 0 and long-flippered birds at 1. Your unit's curve runs between them.",
  });
  const showScore = ui.readout("your mean squared error", "error");
  ui.readout("the best line's", "baseline")(format(toBeat, 3));
  const showImpossible = ui.readout("your impossible answers");
  ui.controls(["w", "b"]);

  function verdict(yours, outputs) {
    if (outputs.every((a) => a === 0)) return "The unit gives 0 for every bird, so a small move changes nothing.";
    if (yours < goal) return praise;
    if (yours < toBeat) return `You have beaten every straight line. Can you get below ${goal}?`;
    if (yours === toBeat) return "You are level with the best line.";
    return `The line is still ahead, at ${format(toBeat, 3)}.`;
  }

  return ({ w, b }) => {
    const unit = (input) => f(w * input + b);
    const [left, right] = plot.axes.x;
    const [bottom, top] = plot.axes.y;
    plot.rect(left, bottom, right, 0, { colour: "error", opacity: 0.08 });
    plot.rect(left, 1, right, top, { colour: "error", opacity: 0.08 });
    plot.text(left, top, "impossible: above 1", { anchor: "start", dx: 6, dy: 16 });
    plot.text(right, bottom, "impossible: below 0", { anchor: "end", dx: -6, dy: -8 });
    // One mark for each bird, so that birds with the same flipper add up to a stronger dot.
    x.forEach((input, i) => plot.dots([input], [y[i]], { radius: 4, opacity: 0.25, label: i ? "" : "birds" }));
    plot.curve(straight, { colour: "baseline", dash: true, label: "best line" });
    plot.curve(unit, { colour: "prediction", width: 3, label: "your unit" });
    plot.handle(w === 0 ? NaN : -b / w, f(0), (to) => ui.set({ b: -w * to }), { along: "x", label: "z = 0" });

    const outputs = x.map(unit);
    const yours = asShown(mse(y, outputs), 3);
    showScore(format(yours, 3));
    showImpossible(String(outputs.filter((a) => a < 0 || a > 1).length));
    ui.say(`Your mean squared error is ${format(yours, 3)}. ${verdict(yours, outputs)}`);
  };
});
