import { clamp, format, mean } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

// Drawing the error of every row would hide the dots, so only so many of the first year's are drawn.
const STROKES = 30;
const height = (width) => clamp(0.66 * width, 200, 270);

export default lab((ui) => {
  const { day, temperature, spans } = ui.content;
  const fit = ui.plot({
    y: [-5, 42],
    height,
    title: "The line: ŷ = wx + b",
    xLabel: "day of the year, x",
    yLabel: "daily maximum (°C)",
    alt: "Seattle's temperatures and your line, with some of the errors drawn as upright strokes.",
  });
  const misses = ui.plot({
    y: [-24, 42],
    height,
    title: "Its errors: ŷ − y",
    xLabel: "day of the year, x",
    yLabel: "error (°C)",
    alt: "The error of every row. A good fit leaves a level band around zero.",
  });
  const showScore = ui.readout("your mean squared error", "error");
  const showBest = ui.readout("the best line's", "baseline");
  ui.controls(["w", "b"]);
  ui.controls(["days", "show_best"]);

  return ({ w, b, days, show_best: withBest }) => {
    const { last, line } = spans[days];
    const xs = day.filter((x) => x <= last);
    const ys = temperature.filter((_, i) => day[i] <= last);
    const errorsOf = (f) => xs.map((x, i) => f(x) - ys[i]);
    const score = (f) => mean(errorsOf(f).map((error) => error ** 2));
    const yours = (x) => w * x + b;
    const best = (x) => line[0] * x + line[1];

    fit.axes.x = misses.axes.x = [0, last];
    const drawn = (_, i) => i < last && i % Math.round(last / STROKES) === 0;
    const strokes = xs.map((x, i) => [x, ys[i], x, yours(x)]).filter(drawn);
    fit.dots(xs, ys, { radius: 1.6, opacity: 0.5, label: "one day" });
    fit.segments(strokes, { colour: "error", width: 1, opacity: 0.8, label: "some errors" });
    if (withBest) fit.curve(best, { colour: "baseline", dash: true, label: "best line" });
    fit.curve(yours, { colour: "prediction", width: 3, label: "your line" });
    misses.dots(xs, errorsOf(yours), { colour: "error", radius: 1.6, opacity: 0.5 });
    misses.curve(() => 0, { colour: "prediction", width: 1.5 });
    misses.text(last / 2, 42, "line too warm", { colour: "muted", dy: 13 });
    misses.text(last / 2, -24, "line too cold", { colour: "muted", dy: -6 });

    const [got, goal] = [score(yours), score(best)];
    showScore(format(got, 1));
    showBest(withBest ? format(goal, 1) : "?");
    const lean = mean(errorsOf(yours));
    let advice = "It is at about the right height. Change the tilt, then set the height again.";
    if (Math.abs(lean) > 0.7) {
      advice = `On average the line is ${format(Math.abs(lean), 1)} °C too ${lean > 0 ? "warm" : "cold"}.`;
    }
    if (got < goal + 0.5) advice = "No straight line does much better. Is there a pattern in the errors?";
    ui.say(`Your mean squared error is ${format(got, 1)}. ${advice}`);
  };
});
