import { brief, clamp, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

// The V has no derivative at its corner.
const FUNCTIONS = {
  square: { f: (x) => x ** 2, derivative: (x) => 2 * x, range: [-6, 38] },
  line: { f: (x) => 2 * x + 1, derivative: () => 2, range: [-10, 15] },
  corner: { f: Math.abs, derivative: (x) => (x === 0 ? NaN : Math.sign(x)), range: [-2, 7] },
};

const height = (width) => clamp(0.68 * width, 200, 280);

export default lab((ui) => {
  const whole = ui.plot({
    x: [-5, 6.5],
    height,
    title: "The whole curve",
    xLabel: "x",
    yLabel: "f(x)",
    alt: "A curve, and a straight line through two points on it that lie one nudge apart.",
  });
  const close = ui.plot({
    height,
    title: "The nudge, magnified",
    xLabel: "change in x",
    yLabel: "change in f(x)",
    alt: "The same two points from close up. The smaller the nudge, the straighter the curve looks.",
  });
  const showRise = ui.readout("rise");
  const showSlope = ui.readout("rise ÷ h =", "gradient");
  const showDerivative = ui.readout("answer for a tiny h:");
  ui.controls(["h", "x", "function", "show_answer"]);

  return ({ h, x, function: name, show_answer: withAnswer }) => {
    const { f, derivative, range } = FUNCTIONS[name];
    const rise = f(x + h) - f(x);
    const [slope, exact] = [rise / h, derivative(x)];
    const reach = [-0.5, 1.5].flatMap((end) => [end * slope, end * (exact || 0)]);
    whole.axes.y = range;
    close.axes.x = [-0.5 * h, 1.5 * h];
    close.axes.y = [h * (Math.min(...reach) - 1), h * (Math.max(...reach) + 1)];
    close.axes.xTicks = [0, h];

    // Both figures show the same marks. The close one counts from the point itself.
    for (const [plot, x0, y0] of [[whole, x, f(x)], [close, 0, 0]]) {
      const key = (label) => (plot === whole ? label : undefined);
      const curve = (t) => f(x + t - x0) - f(x) + y0;
      plot.curve(curve, { colour: "data", width: 6, opacity: 0.45, label: key("f") });
      plot.curve((t) => y0 + slope * (t - x0), { colour: "gradient", label: key("nudge") });
      if (withAnswer) {
        plot.curve((t) => y0 + exact * (t - x0), { width: 1.5, dash: true, label: key("derivative") });
      }
      plot.line([x0, x0 + h, x0 + h], [y0, y0, y0 + rise], { colour: "gradient", width: 1 });
      plot.dots([x0 + h], [y0 + rise], { colour: "gradient", radius: 3.5 });
      plot.dots([x0], [y0], { colour: "ink", radius: 3.5 });
    }
    // A small nudge puts the two points too close for two handles.
    const stretch = (to) => ui.set({ h: ui.nearestStop("h", to - x) });
    if (h >= 0.5) whole.handle(x + h, f(x + h), stretch, { colour: "gradient", along: "x" });
    whole.handle(x, f(x), (to) => ui.set({ x: to }), { along: "x" });
    close.text(h / 2, 0, "h", { colour: "gradient", bold: true, dy: rise < 0 ? -6 : 15 });
    close.text(h, rise / 2, "rise", { colour: "gradient", bold: true, anchor: "start", dx: 6, dy: 4 });

    showRise(format(rise, 4));
    showSlope(format(slope));
    const answer = Number.isNaN(exact) ? "none" : format(exact);
    showDerivative(withAnswer ? answer : "?");
    const found = `At x = ${brief(x)}, a nudge of ${brief(h)} measures a slope of ${format(slope)}.`;
    const gap = Math.abs(slope - exact);
    if (!withAnswer) ui.say(found);
    else if (Number.isNaN(exact)) ui.say(`${found} Just to the left it is −1, so the corner has no one slope.`);
    else if (gap < 1e-9) ui.say(`${found} That is the derivative exactly: f is straight here.`);
    else ui.say(`${found} That is ${format(gap)} away from the derivative.`);
  };
});
