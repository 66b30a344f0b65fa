import { clamp, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { softmax } from "../kit/network.js";
import { layer, likeliest, named, visible } from "./letters.js";

export default lab((ui) => {
  const { alphabet, model } = ui.content;
  const [x, y] = [0, 1].map((axis) => {
    const values = model.embeddings.map((point) => point[axis]);
    return [Math.min(0, ...values) - 0.4, Math.max(0, ...values) + 0.4];
  });
  const map = ui.plot({ x, y, wide: true, height: (width) => clamp(0.6 * width, 300, 400), xLabel: "first number", yLabel: "second number", alt: "Each letter, at the point of its embedding." });
  const showBars = likeliest(ui, { title: "What it expects after the ring", height: 120 });
  const moveTo = (across, up) => ui.set({ point: [clamp(across, ...x), clamp(up, ...y)] });
  map.onDrag(moveTo);
  map.onKeys("Arrow keys move the ring.", (dx, dy) => moveTo(ui.values.point[0] + 0.2 * dx, ui.values.point[1] + 0.2 * dy));

  return ({ point }) => {
    model.embeddings.forEach(([across, up], k) => {
      const colour = "aeiou".includes(alphabet[k]) ? "unit-1" : "ink";
      map.text(across, up, visible(alphabet[k]), { dy: 5, size: 14, bold: true, colour });
    });
    map.handle(...point, moveTo, { colour: "prediction" });
    const gaps = model.embeddings.map(([across, up]) => Math.hypot(across - point[0], up - point[1]));
    const nearest = [...gaps.keys()].sort((a, b) => gaps[a] - gaps[b]).slice(0, 3).map((k) => named(alphabet[k])).join(", then ");
    const first = showBars([...softmax(layer(point, model.W, model.b))]);
    ui.say(`The ring is at [${point.map((value) => format(value, 1)).join(", ")}], nearest to ${nearest}. Its first choice is ${first}.`);
  };
});
