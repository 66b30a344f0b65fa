import { pixels } from "../ch10/digit_pixels.js";
import { drawingPad } from "../ch10/drawing_pad.js";
import { element, percent } from "../kit/dom.js";
import { lab } from "../kit/kit.js";
import { onSheet, paintGrid, predict } from "./sheets.js";

const DIGITS = [...Array(10).keys()];
const NAMES = ["dense", "convolutional"];

export default lab((ui) => {
  const paintPad = drawingPad(ui);
  const sheet = ui.drawing({ title: "On the sheet", alt: "The drawing as pixels, on a larger sheet.", height: (width) => width });
  sheet.node.classList.add("nn-sheet");
  const axes = { x: [-0.6, 9.6], y: [0, 1.25], xTicks: DIGITS, yTicks: [0, 1], xLabel: "digit", yLabel: "probability" };
  const pair = ui.stage.appendChild(element("div", { class: "nn-answers" }));
  const plots = NAMES.map((name) =>
    ui.plot({ ...axes, parent: pair, height: 130, title: `The ${name} network`, alt: `The ${name} network's probability for each digit.` }),
  );
  ui.controls(["right", "down"]);

  return ({ strokes, right, down }) => {
    const aboutPen = paintPad(strokes);
    const picture = onSheet(pixels(strokes), right, down);
    paintGrid(sheet, picture);
    if (!picture.values.some(Boolean)) return ui.say(`The square is empty. Draw a digit.${aboutPen}`);
    const readings = ui.content.networks.map((layers, k) => {
      const p = predict(layers, picture);
      const best = p.indexOf(Math.max(...p));
      for (const digit of DIGITS) {
        plots[k].rect(digit - 0.38, 0, digit + 0.38, p[digit], { colour: "prediction", opacity: digit === best ? 1 : 0.45 });
      }
      plots[k].text(best, p[best], String(best), { dy: -4, bold: true, size: 14 });
      return `The ${NAMES[k]} network reads ${best}, with probability ${percent(p[best], 0)}.`;
    });
    ui.say(`${readings.join(" ")}${aboutPen}`);
  };
});
