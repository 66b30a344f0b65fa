// The frame that every lab is built in: its title, figures, numbers, controls and reset button.
//
//   export default lab((ui) => {
//     const plot = ui.plot({ x: [0, 1], y: [0, 1], xLabel: "x", yLabel: "y", alt: "A line." });
//     ui.controls(["w"]);
//     return ({ w }) => {            // called whenever a value or the width changes
//       plot.curve((x) => w * x);
//       ui.say(`The slope is ${w}.`);
//     };
//   });
import { builders } from "./controls.js";
import { clamp, colour, element, setText } from "./dom.js";
import { Drawing } from "./drawing.js";
import { Plot } from "./plot.js";
import { dockWhenTall, fullScreenButton } from "./screen.js";

class Frame {
  constructor(model) {
    this.model = model;
    this.spec = model.get("spec");
    this.content = this.spec.content;
    this.figures = [];
    this.inputs = [];
    this.beforeResets = [];
    this.resets = [];
    this.cleanups = [];

    const part = (name, ...children) => element("div", { class: `nn-${name}` }, ...children);
    this.stage = part("stage");
    this.numbers = part("numbers");
    this.panel = part("panel");
    this.buttons = part("buttons");
    this.dock = part("dock", this.numbers, this.panel, this.buttons);
    this.body = part("body", this.stage, this.dock);
    this.sentence = element("div", { class: "nn-sentence", "aria-hidden": "true" });
    this.announcer = element("div", { class: "nn-unseen", role: "status" });
    const reset = element("button", { type: "button", onclick: () => this.reset() }, "Reset");
    const { name, title, hint } = this.spec;
    this.root = element(
      "div",
      { class: "nn-lab tex2jax_ignore mathjax_ignore", "data-lab": name, role: "group", "aria-label": title },
      part("head", part("title", title), fullScreenButton(this), reset),
      part("hint", hint),
      ...[this.body, this.sentence, this.announcer],
    );
    dockWhenTall(this);
    // The book's theme turns the page on an arrow key; inside a lab those keys are ours.
    this.root.addEventListener("keydown", (event) => {
      if (event.key.startsWith("Arrow")) event.stopPropagation();
    });
  }

  get values() {
    const names = Object.keys(this.spec.start);
    return Object.fromEntries(names.map((name) => [name, this.model.get(name)]));
  }

  // Changes values here and in Python. A number is held to the range and steps of its slider.
  set(values) {
    for (const [name, value] of Object.entries(values)) {
      const { low, high, step } = this.spec.controls[name] ?? {};
      const snapped = step ? low + Math.round((value - low) / step) * step : value;
      this.model.set(name, low === undefined ? value : clamp(Number(snapped.toFixed(10)), low, high));
    }
    this.model.save_changes();
  }

  // The stop of a ladder that is nearest to `value`.
  nearestStop(name, value) {
    const { stops } = this.spec.controls[name];
    return stops.reduce((best, stop) => (Math.abs(stop - value) < Math.abs(best - value) ? stop : best));
  }

  reset() {
    this.beforeResets.forEach((listener) => listener());
    for (const [name, value] of Object.entries(structuredClone(this.spec.start))) {
      this.model.set(name, value);
    }
    this.model.save_changes();
    this.resets.forEach((listener) => listener());
    this.redraw();
  }

  beforeReset(listener) {
    this.beforeResets.push(listener);
  }

  onReset(listener) {
    this.resets.push(listener);
  }

  // Figures stand side by side where there is room. The option `wide` gives one a row to itself.
  add(figure, { wide, parent = this.stage } = {}) {
    figure.node.classList.toggle("nn-wide", Boolean(wide));
    parent.append(figure.node);
    this.figures.push(figure);
    return figure;
  }

  plot(options) {
    return this.add(new Plot(options), options);
  }

  drawing(options) {
    return this.add(new Drawing(options), options);
  }

  // The inputs for these values, in a box of their own if they are given a title.
  controls(names, { title, colour: name, parent = this.panel } = {}) {
    const nodes = names.map((key) => {
      const control = this.spec.controls[key];
      const built = builders[control.kind](control, (value) => this.set({ [key]: value }));
      built.input.dataset.value = key;
      if (title) built.input.ariaLabel = `${title}: ${control.label}`;
      this.inputs.push([key, built.show]);
      return built.node;
    });
    const box = title
      ? element("div", { class: "nn-group" }, element("div", { class: "nn-caption" }, title), ...nodes)
      : element("div", { class: "nn-loose" }, ...nodes);
    if (name) box.style.setProperty("--nn-accent", colour(name));
    parent.append(box);
    return box;
  }

  button(label, onclick, { parent = this.buttons } = {}) {
    return parent.appendChild(element("button", { type: "button", onclick }, label));
  }

  // A number on show. Returns the function that sets its text.
  readout(label, name = "ink") {
    const value = element("b", { style: `color:${colour(name)}` });
    this.numbers.append(element("div", {}, element("span", {}, label), " ", value));
    return (text) => setText(value, text);
  }

  // The result in a sentence. A screen reader hears it once the lab has come to rest.
  say(text) {
    if (text === this.sentence.textContent) return;
    setText(this.sentence, text);
    clearTimeout(this.speech);
    if (this.announcer.textContent) this.speech = setTimeout(() => setText(this.announcer, text), 400);
    else setText(this.announcer, text);
  }

  // A play button. step() runs once a frame, or every `pause` milliseconds, until it returns false.
  // For a reader who asks for reduced motion, the picture changes only once a second.
  player(step, { label = "Play", pause = 0, parent } = {}) {
    let frame = null;
    let [stepped, painted] = [0, 0];
    const calm = matchMedia("(prefers-reduced-motion: reduce)");
    const stop = () => {
      cancelAnimationFrame(frame);
      frame = null;
      this.still = false;
      setText(button, label);
      this.redraw();
    };
    const tick = (now) => {
      frame = requestAnimationFrame(tick);
      if (now - stepped < pause) return;
      stepped = now;
      this.still = calm.matches;
      if (step() === false) return stop();
      if (calm.matches && now - painted < 1000) return;
      painted = now;
      this.paint();
    };
    const start = () => {
      frame ??= requestAnimationFrame(tick);
      setText(button, "Pause");
    };
    const button = this.button(label, () => (frame === null ? start() : stop()), { parent });
    button.classList.add("nn-main");
    this.onReset(stop);
    this.cleanups.push(stop);
    return { start, stop, playing: () => frame !== null };
  }

  // Asks for one repaint before the next frame, however many values have changed.
  redraw() {
    if (!this.still) this.pending ??= requestAnimationFrame(() => this.paint());
  }

  paint() {
    cancelAnimationFrame(this.pending);
    this.pending = null;
    const { values } = this;
    for (const [name, show] of this.inputs) show(values[name]);
    for (const figure of this.figures) figure.begin();
    this.draw(values);
    for (const figure of this.figures) figure.finish();
  }

  // Figures are drawn at their true width, so that their text is as large on a phone as on a desk.
  fit() {
    for (const figure of this.figures) figure.width = figure.frame.clientWidth || figure.width;
  }
}

export function lab(setup) {
  return {
    render({ model, el }) {
      const ui = new Frame(model);
      ui.draw = setup(ui);
      el.append(ui.root);
      const redraw = () => ui.redraw();
      const events = Object.keys(ui.spec.start).map((name) => `change:${name}`);
      events.forEach((event) => model.on(event, redraw));
      const observer = new ResizeObserver(() => {
        if (ui.figures.every(({ frame, width }) => [0, width].includes(frame.clientWidth))) return;
        ui.fit();
        redraw();
      });
      ui.figures.forEach((figure) => observer.observe(figure.frame));
      ui.fit();
      ui.paint();
      return () => {
        observer.disconnect();
        events.forEach((event) => model.off(event, redraw));
        ui.cleanups.forEach((cleanup) => cleanup());
      };
    },
  };
}
