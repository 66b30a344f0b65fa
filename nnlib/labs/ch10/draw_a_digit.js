import { pixels } from "./digit_pixels.js";
import { clamp, colour, percent } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { Network } from "../kit/network.js";

const KEY_STEP = 10;
const DIGITS = [...Array(10).keys()];

// The square to draw in, which runs from 0 to 100 both ways. Returns the function that paints it.
function drawingPad(ui) {
  const pad = ui.drawing({ title: "Your drawing", alt: "A square to draw a digit in.", height: (width) => width });
  pad.node.classList.add("nn-pad");
  let pen = null; // the keyboard's

  function begin(point) {
    const { strokes } = ui.values;
    const isExample = JSON.stringify(strokes) === JSON.stringify(ui.spec.start.strokes);
    ui.set({ strokes: [...(isExample ? [] : strokes), [point]] });
  }
  function extend(point) {
    const { strokes } = ui.values;
    const last = strokes.at(-1) ?? [];
    const moved = !last.length || Math.hypot(point[0] - last.at(-1)[0], point[1] - last.at(-1)[1]) >= 1;
    if (moved) ui.set({ strokes: [...strokes.slice(0, -1), [...last, point]] });
  }
  function keep(strokes) {
    if (pen) pen.down = false;
    ui.set({ strokes });
    ui.redraw();
  }
  pad.holdFingers();
  pad.onDrag((x, y, isFirst) => {
    pen = null;
    const point = [x, y].map((value) => Number(clamp((100 * value) / pad.width, 0, 100).toFixed(1)));
    (isFirst ? begin : extend)(point);
  });
  const keyboardPen = () => (pen ??= { at: [30, 10], down: false });
  pad.onKeys(
    "Arrow keys move the pen. Space lowers or lifts it.",
    (dx, dy) => {
      const [x, y] = keyboardPen().at;
      pen.at = [x + KEY_STEP * dx, y - KEY_STEP * dy].map((value) => clamp(value, 0, 100));
      if (pen.down) extend(pen.at);
      ui.redraw();
    },
    () => {
      keyboardPen().down = !pen.down;
      if (pen.down) begin(pen.at);
      ui.redraw();
    },
  );
  pad.frame.addEventListener("focus", () => {
    if (pad.frame.matches(":focus-visible")) keyboardPen();
    ui.redraw();
  });
  ui.button("Clear", () => keep([]), { parent: pad.node }).classList.add("nn-main");
  ui.button("Undo", () => keep(ui.values.strokes.slice(0, -1)), { parent: pad.node });
  ui.onReset(() => (pen = null));

  return (strokes) => {
    const scale = pad.width / 100;
    const side = pad.width - 2;
    pad.shape("rect", { x: 1, y: 1, width: side, height: side, rx: 6, fill: colour("raised"), stroke: colour("muted") });
    const trace = (stroke) => `M${stroke.map(([x, y]) => `${x * scale},${y * scale}`).join("L")}h0`;
    const d = strokes.filter((stroke) => stroke.length).map(trace).join("");
    pad.shape("path", { d, fill: "none", stroke: colour("ink"), "stroke-width": 5 * scale });
    if (!pen) return "";
    const [cx, cy] = pen.at.map((value) => value * scale);
    const blue = colour("prediction");
    pad.shape("circle", { cx, cy, r: 8, fill: pen.down ? blue : "none", stroke: blue, "stroke-width": 2 });
    return ` The pen is ${pen.down ? "down" : "up"}, ${pen.at[0]} across and ${pen.at[1]} from the top.`;
  };
}

export default lab((ui) => {
  const { sizes, activation, output, layers } = ui.content;
  const network = new Network(sizes, { activation, output, loss: "crossentropy" }).load(layers);
  const paintPad = drawingPad(ui);
  const seen = ui.drawing({ title: "Its 64 pixels", alt: "The drawing as 8 by 8 pixels.", height: (width) => width });
  seen.node.classList.add("nn-pixels");
  const bars = ui.plot({
    title: "What the network answers",
    x: [-0.6, 9.6],
    y: [0, 1.1],
    xTicks: DIGITS,
    yTicks: [0, 0.5, 1],
    height: 200,
    xLabel: "digit",
    yLabel: "probability",
    alt: "A bar for the probability of each digit.",
  });
  const showDigit = ui.readout("reads it as", "prediction");
  const showChance = ui.readout("probability", "prediction");

  return ({ strokes }) => {
    const aboutPen = paintPad(strokes);
    const counts = pixels(strokes);
    const side = (seen.width - 2) / 8;
    counts.forEach((count, i) => {
      const box = { x: 1 + (i % 8) * side, y: 1 + Math.floor(i / 8) * side, width: side, height: side };
      seen.shape("rect", { ...box, fill: colour("ink"), "fill-opacity": count / 16, stroke: colour("edge") });
    });
    if (!counts.some(Boolean)) {
      showDigit("–");
      showChance("–");
      return ui.say(`The square is empty. Draw a digit.${aboutPen}`);
    }
    const p = network.predict(counts.map((count) => count / 16));
    const [first, second] = [...DIGITS].sort((a, b) => p[b] - p[a]);
    for (const digit of DIGITS) {
      bars.rect(digit - 0.38, 0, digit + 0.38, p[digit], { colour: "prediction", opacity: digit === first ? 1 : 0.45 });
    }
    bars.text(first, p[first], String(first), { dy: -4, bold: true, size: 14 });
    showDigit(String(first));
    showChance(percent(p[first], 0));
    const doubt = p[second] < 0.01 ? "" : ` Its second choice is ${second}, with ${percent(p[second], 0)}.`;
    ui.say(`The network reads this as ${first}, with probability ${percent(p[first], 0)}.${doubt}${aboutPen}`);
  };
});
