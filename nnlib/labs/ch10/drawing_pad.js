import { clamp, colour } from "../kit/dom.js";

const KEY_STEP = 10;

// The square to draw in, which runs from 0 to 100 both ways. Returns the function that paints it.
export function drawingPad(ui) {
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
