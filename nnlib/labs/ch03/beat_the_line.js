import { asShown, format } from "../kit/dom.js";
import { LETTERS, predict } from "../kit/hinges.js";
import { lab } from "../kit/kit.js";
import { mse } from "../kit/network.js";

export default lab((ui) => {
  const { day, temperature, line, goal } = ui.content;
  const score = (f) => asShown(mse(temperature, day.map((x) => f(x))), 1);
  const straight = (x) => line[0] * x + line[1];
  const toBeat = score(straight);

  const plot = ui.plot({
    x: [0, 366],
    y: [-5, 38],
    xLabel: "day of the year",
    yLabel: "daily maximum (°C)",
    alt: "Seattle's temperatures rise to a summer peak and fall again. Your curve has three bends.",
  });
  const showScore = ui.readout("your mean squared error", "error");
  ui.readout("the best line's", "baseline")(format(toBeat, 1));
  LETTERS.forEach((letter, i) => {
    const title = `Unit ${letter.toUpperCase()}`;
    ui.controls([`day_${letter}`, `w2_${letter}`], { title, colour: `unit-${i}` });
  });
  ui.controls(["b2"], { title: "Output", colour: "prediction" });

  return (values) => {
    const units = LETTERS.map((u) => ({ w1: 1, b1: -values[`day_${u}`], w2: values[`w2_${u}`] }));
    const curve = (x) => predict(x, units, values.b2);
    plot.dots(day, temperature, { radius: 1.6, opacity: 0.5, label: "one day" });
    plot.curve(straight, { colour: "baseline", dash: true, label: "best line" });
    plot.curve(curve, { colour: "prediction", width: 3, label: "your three units" });
    units.forEach(({ b1 }, i) => {
      const colour = `unit-${i}`;
      plot.handle(-b1, curve(-b1), (x) => ui.set({ [`day_${LETTERS[i]}`]: x }), { colour, along: "x" });
      plot.text(-b1, curve(-b1), LETTERS[i].toUpperCase(), { colour, bold: true, size: 14, dy: -13 });
    });
    const yours = score(curve);
    showScore(format(yours, 1));
    let verdict = `The line is still ahead, at ${format(toBeat, 1)}.`;
    if (yours === toBeat) verdict = "You are level with the best line.";
    if (yours < toBeat) verdict = `You have beaten every straight line. Can you get below ${goal}?`;
    if (yours < goal) verdict = "That is close to the best that three units can do. What is left is mostly weather.";
    ui.say(`Your mean squared error is ${format(yours, 1)}. ${verdict}`);
  };
});
