// Native inputs for the values that Python declares in controls.py.
// Each builder returns the element, and a function that shows a value in it.
import { brief, colour, element, format, setText } from "./dom.js";
import { onSlide } from "./pointer.js";

function slider(control, change) {
  const { stops, label } = control;
  const [min, max, step] = stops
    ? [0, stops.length - 1, 1]
    : [control.low, control.high, control.step];
  const decimals = (String(step).split(".")[1] ?? "").length;
  const input = element("input", { type: "range", min, max, step, "aria-label": label });
  onSlide(input, () => change(stops ? stops[input.value] : input.valueAsNumber));
  const shown = element("span", { class: "nn-value", "aria-hidden": "true" });
  const node = element("label", { class: "nn-slider" }, element("span", {}, label), shown, input);
  if (control.colour) node.style.setProperty("--nn-accent", colour(control.colour));

  function show(value) {
    const gaps = stops?.map((stop) => Math.abs(stop - value));
    input.value = stops ? gaps.indexOf(Math.min(...gaps)) : value;
    // Python may set a value between two steps; it is shown as it is.
    const onStep = !stops && Math.abs(Number(value.toFixed(decimals)) - value) < 1e-9;
    setText(shown, onStep ? format(value, decimals) : brief(value));
    input.setAttribute("aria-valuetext", shown.textContent);
  }
  return { node, input, show };
}

function choice({ label, options }, change) {
  const items = options.map(([value, text]) => element("option", { value }, text));
  const input = element("select", { onchange: () => change(input.value) }, ...items);
  const node = element("label", { class: "nn-choice" }, element("span", {}, label), input);
  return { node, input, show: (value) => (input.value = value) };
}

function toggle({ label }, change) {
  const input = element("input", { type: "checkbox", onchange: () => change(input.checked) });
  const node = element("label", { class: "nn-toggle" }, input, label);
  return { node, input, show: (value) => (input.checked = value) };
}

export const builders = { slider, choice, toggle };
