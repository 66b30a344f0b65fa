import { brief, clamp, element, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { LAYERS, onSheet, paintGrid, patch, SHEET } from "./sheets.js";

const PLACES = SHEET - 2;
const LARGEST = 9;
const PRESETS = {
  "Left edge": [[-1, 0, 1], [-1, 0, 1], [-1, 0, 1]],
  Slant: [[-1, -1, 2], [-1, 2, -1], [2, -1, -1]],
  Blur: [[1, 1, 1], [1, 1, 1], [1, 1, 1]],
};

// Nine boxes to type in. Returns the function that shows the weights in them.
function weightBoxes(ui) {
  const boxes = Array.from({ length: 9 }, (_, k) => {
    const [i, j] = [Math.floor(k / 3), k % 3];
    const name = `weight in row ${i}, column ${j}`;
    const box = element("input", { type: "number", min: -LARGEST, max: LARGEST, step: "any", "aria-label": name });
    box.addEventListener("input", () => {
      if (Number.isNaN(box.valueAsNumber)) return; // she is still typing
      const weights = structuredClone(ui.values.weights);
      weights[i][j] = clamp(box.valueAsNumber, -LARGEST, LARGEST);
      ui.set({ weights });
    });
    box.addEventListener("blur", () => ui.redraw());
    return box;
  });
  const caption = element("div", { class: "nn-caption" }, "The filter");
  ui.stage.append(element("div", { class: "nn-filter" }, caption, element("div", {}, ...boxes)));
  return (weights) => boxes.forEach((box, k) => box.matches(":focus") || (box.value = weights[k]));
}

export default lab((ui) => {
  const moveTo = (i, j) => ui.set({ place: [i, j].map((value) => clamp(value, 0, PLACES - 1)) });
  function square(title, alt, side) {
    const drawing = ui.drawing({ title, alt, height: (width) => width });
    const offset = (side - PLACES) / 2;
    drawing.node.classList.add("nn-sheet");
    drawing.onDrag((x, y) => moveTo(...[y, x].map((value) => Math.floor((value * side) / drawing.width) - offset)));
    return drawing;
  }
  const sheet = square("The picture", "A digit, with a box round one patch.", SHEET);
  const map = square("The map", "The filter's answer at every place.", PLACES);
  sheet.onKeys("Arrow keys slide the filter.", (dx, dy) => moveTo(ui.values.place[0] - dy, ui.values.place[1] + dx));
  const showWeights = weightBoxes(ui);
  const showHere = ui.readout("answer here", "unit-1");
  const showLargest = ui.readout("largest answer", "prediction");
  ui.controls(["digit", "right", "down"]);
  for (const [name, weights] of Object.entries(PRESETS)) ui.button(name, () => ui.set({ weights }));

  return ({ weights: rows, place: [i, j], digit, right, down }) => {
    const weights = rows.flat();
    const picture = onSheet(ui.content.pictures[digit], right, down);
    const layer = { size: 3, weights: weights.map((weight) => [weight]), bias: [0], activation: "identity" };
    const answers = LAYERS.Convolution(picture, layer);
    showWeights(weights);
    paintGrid(sheet, picture)(i, j, 3);
    paintGrid(map, answers, { signed: true, most: Math.max(...answers.values.map(Math.abs)) })(i, j, 1);

    const here = answers.values[i * PLACES + j];
    showHere(format(here));
    showLargest(format(Math.max(...answers.values)));
    const terms = patch(picture, i, j, 3).flatMap((ink, k) => (ink && weights[k] ? [`(${brief(weights[k])} × ${brief(ink)})`] : []));
    const sum = terms.length ? `${terms.join(" + ")} = ${brief(Number(here.toFixed(8)))}` : "every product is 0";
    ui.say(`In row ${i}, column ${j}, weight times ink: ${sum}.`);
  };
});
