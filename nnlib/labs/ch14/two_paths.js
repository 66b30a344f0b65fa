import { brief, format } from "../kit/dom.js";
import { lab } from "../kit/kit.js";

const HALF_FENCE = 10;
const area = (w) => w * (HALF_FENCE - w);

export default lab((ui) => {
  const field = ui.plot({
    x: [0, 10],
    y: [0, 10],
    square: true,
    xLabel: "width, metres",
    yLabel: "length, metres",
    alt: "The field, with a strip gained along its side and a strip lost along its top.",
  });
  const curve = ui.plot({
    x: [0, 10],
    y: [0, 32],
    xLabel: "width w, metres",
    yLabel: "area, square metres",
    alt: "The area against the width, with a straight line that has the computed slope.",
  });
  const showSlope = ui.readout("computed slope", "gradient");
  const showMeasured = ui.readout("change in area ÷ nudge", "error");
  ui.controls(["w", "nudge", "meeting"]);

  return ({ w, nudge, meeting }) => {
    const length = HALF_FENCE - w;
    field.rect(0, 0, w, length, { colour: "data", outline: true });
    field.rect(w, 0, w + nudge, length - nudge, { colour: "prediction", opacity: 0.7, label: "gained" });
    field.rect(0, length - nudge, w, length, { colour: "error", opacity: 0.7, label: "lost" });
    field.text(w + nudge, length / 2, `+${brief(length)}`, { dx: 4, anchor: "start", colour: "prediction", bold: true });
    field.text(w / 2, length, brief(-w), { dy: -5, colour: "error", bold: true });

    const slope = meeting === "add" ? length - w : -w;
    curve.curve(area, { colour: "data", label: "area" });
    curve.curve((x) => area(w) + slope * (x - w), { colour: "gradient", label: "computed slope" });
    curve.handle(w, area(w), (x) => ui.set({ w: x }), { along: "x" });
    showSlope(format(slope));
    showMeasured(format((area(w + nudge) - area(w)) / nudge));

    const routes = `One route brings ${brief(length)}, the length. The other brings ${brief(-w)}, minus the width.`;
    ui.say(
      meeting === "add"
        ? `${routes} They add up to ${brief(slope)}. The smaller the nudge, the nearer it comes to that.`
        : `${routes} Keeping the last loses the ${brief(length)}, and the line cuts across the curve.`,
    );
  };
});
