// The network as a diagram: a picture of each unit's output, the wires, and buttons to reshape it.
// A selection is { layer, unit }, counted from 0, and has `from` too if it is a wire into that unit.
import { clamp, colour, element, setText } from "../kit/dom.js";
import { INPUTS } from "./data.js";
import { paintUnit } from "./shading.js";
import { CLASS_RGB } from "../kit/plot.js";

export const LETTERS = "ABCDEFGH";
const TOP = 68; // room for each layer's buttons
const PITCH = 53; // from one input's square to the next
const CAPTION = 18;
const WIDTHS = 12; // wires are drawn in this many widths, one path for each

export class Diagram {
  constructor(ui, parent, change) {
    Object.assign(this, { ui, change, selected: { layer: 0, unit: 0 } });
    const { most } = ui.content;
    this.count = element("span");
    this.fewer = this.button("−", "Remove the last hidden layer", () =>
      change({ hidden: ui.values.hidden.slice(0, -1) }),
    );
    this.more = this.button("+", "Add a hidden layer", () => {
      const { hidden } = ui.values;
      if (hidden.length < most.layers) change({ hidden: [...hidden, hidden.at(-1) ?? 4] });
    });
    this.shows = element(
      "select",
      { onchange: () => ui.redraw() },
      element("option", {}, "weights"),
      element("option", {}, "gradients"),
    );
    const layers = element("div", { class: "pg-stepper" }, this.fewer, this.more, this.count);
    parent.append(element("div", { class: "pg-bar" }, layers, element("label", {}, "wires: ", this.shows)));

    const height = () => TOP + PITCH * Math.max(ui.content.inputs.length, ...ui.values.hidden);
    this.drawing = ui.drawing({ parent, height, alt: "The wires of the network. A thicker wire has a larger number." });
    this.tiles = this.drawing.frame.appendChild(
      element("div", { class: "pg-tiles", onkeydown: (event) => this.walk(event) }),
    );
    this.key = parent.appendChild(element("div", { class: "pg-note" }));
    this.drawing.svg.addEventListener("click", (event) => this.select(this.wireNear(event) ?? this.selected));
    this.drawing.svg.addEventListener(
      "pointermove",
      (event) => (this.drawing.svg.style.cursor = this.wireNear(event) ? "pointer" : ""),
    );
    ui.onReset(() => {
      this.selected = { layer: 0, unit: 0 };
      this.shows.value = "weights";
    });
  }

  button(text, label, onclick, more = {}) {
    return element("button", { type: "button", "aria-label": label, title: label, onclick, ...more }, text);
  }

  select(selection) {
    this.selected = selection;
    this.ui.redraw();
  }

  // The units are one tab stop. Arrow keys move among them.
  walk(event) {
    const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
    if (!step || !event.target.dataset.unit) return;
    event.preventDefault();
    const layer = clamp(this.selected.layer + step[0], 0, this.units.length - 1);
    const unit = clamp(this.selected.unit + step[1], 0, this.units[layer].length - 1);
    this.select({ layer, unit });
    this.units[layer][unit].node.focus();
  }

  // Places the buttons. That is needed only when the network's shape or the width changes.
  build({ rows, net, values }) {
    const { width, height } = this.drawing;
    const { inputs: names, most } = this.ui.content;
    // A small network gets larger squares.
    const unitPitch = Math.min(90, (height - TOP) / Math.max(...net.layers.map(({ units }) => units)));
    const unitSize = Math.floor(clamp((0.54 * width) / (net.layers.length + 1), 25, unitPitch - CAPTION));
    const [left, right] = [22, Math.max(unitSize / 2, 20) + 3];
    const columnAt = (column) => left + ((width - left - right) * column) / net.layers.length;
    const put = (node, x, y) => {
      Object.assign(node.style, { left: `${x}px`, top: `${y}px` });
      return this.tiles.appendChild(node);
    };
    const tile = (column, row, caption, label, onclick, more) => {
      const [count, pitch, size] = column
        ? [net.layers[column - 1].units, unitPitch, unitSize]
        : [names.length, PITCH, Math.min(unitSize, PITCH - CAPTION)];
      const canvas = element("canvas", { width: 1, height: 1 });
      const node = this.button(canvas, label, onclick, {
        class: "pg-tile",
        style: `width:${size}px;height:${size}px`,
        ...more,
      });
      node.append(element("span", {}, caption));
      const [x, y] = [columnAt(column), (TOP + height - CAPTION) / 2 + (row - (count - 1) / 2) * pitch];
      return { canvas, x, y, size, node: put(node, x, y) };
    };
    const focused = this.tiles.contains(document.activeElement) && document.activeElement.ariaLabel;
    this.tiles.replaceChildren();

    put(element("span", { class: "pg-column" }, "inputs"), columnAt(0), TOP - 14);
    const inputs = names.map((name, row) => {
      const used = values.inputs.includes(name);
      const toggled = names.filter((other) => values.inputs.includes(other) !== (other === name));
      const more = { "aria-pressed": used, "aria-disabled": !toggled.length };
      const input = tile(
        0,
        row,
        INPUTS[name].label,
        `Input ${INPUTS[name].label}`,
        () => toggled.length && this.change({ inputs: toggled }),
        more,
      );
      paintUnit(input.canvas, rows.grid(24, [name]), 24);
      return input;
    });
    this.units = net.layers.map(({ units }, layer) => {
      const last = layer === values.hidden.length;
      if (last) put(element("span", { class: "pg-column" }, "output"), columnAt(layer + 1), TOP - 14);
      for (const [sign, by, verb] of last
        ? []
        : [
            ["+", 1, "Add a unit to"],
            ["−", -1, "Remove a unit from"],
          ]) {
        const allowed = units + by >= 1 && units + by <= most.units;
        const resize = () => allowed && this.change({ hidden: values.hidden.with(layer, units + by) });
        put(
          this.button(sign, `${verb} layer ${layer + 1}`, resize, { class: "pg-resize", "aria-disabled": !allowed }),
          columnAt(layer + 1),
          by > 0 ? 15 : 43,
        );
      }
      return Array.from({ length: units }, (_, unit) => {
        const label = `${last ? "Output" : `Layer ${layer + 1},`} unit ${LETTERS[unit]}`;
        return tile(layer + 1, unit, LETTERS[unit], label, () => this.select({ layer, unit }), {
          "data-unit": `${layer},${unit}`,
        });
      });
    });
    const columns = [values.inputs.map((name) => inputs[names.indexOf(name)]), ...this.units];
    this.wires = this.units.flatMap((targets, layer) =>
      columns[layer].flatMap((source, from) =>
        targets.map((target, unit) => {
          const [x1, y1, x2, y2] = [source.x + source.size / 2, source.y, target.x - target.size / 2, target.y];
          const third = (x2 - x1) / 3;
          return {
            layer,
            unit,
            from,
            x1,
            y1,
            x2,
            y2,
            d: `M${x1},${y1}C${x1 + third},${y1} ${x2 - third},${y2} ${x2},${y2}`,
          };
        }),
      ),
    );
    if (focused) [...this.tiles.children].find((node) => node.ariaLabel === focused)?.focus({ preventScroll: true });
  }

  wireNear(event) {
    const [x, y] = this.drawing.locate(event);
    let [nearest, least] = [null, 10];
    for (const { x1, y1, x2, y2, layer, unit, from } of this.wires) {
      // A share t of the way across, the curve has climbed 3t² − 2t³ of the way.
      const t = (x - x1) / (x2 - x1);
      const steepness = (6 * t * (1 - t) * (y2 - y1)) / (x2 - x1);
      const distance = Math.abs(y1 + (3 - 2 * t) * t * t * (y2 - y1) - y) / Math.hypot(1, steepness);
      if (0 <= t && t <= 1 && distance < least) [nearest, least] = [{ layer, unit, from }, distance];
    }
    return nearest;
  }

  // Call it straight after predicting the grid, while each layer still holds its outputs.
  drawUnits(trainer, predictions, cells, closeUp) {
    const { rows, net, values } = trainer;
    const shape = JSON.stringify([
      values.inputs,
      values.hidden,
      rows.outputs,
      rows.view,
      rows.scales,
      this.drawing.width,
      this.drawing.height,
    ]);
    if (shape !== this.shape) this.build(trainer);
    this.shape = shape;
    const layer = Math.min(this.selected.layer, net.layers.length - 1);
    const { units, inputs } = net.layers[layer];
    const from = this.selected.from < inputs ? this.selected.from : undefined;
    this.selected = { layer, unit: Math.min(this.selected.unit, units - 1), from };

    this.units.forEach((tiles, number) =>
      tiles.forEach(({ canvas, node }, unit) => {
        const last = number === values.hidden.length;
        const look = { units: tiles.length, unit, centre: last && rows.classes === 2 ? 0.5 : 0 };
        if (last && rows.outputs > 1) look.rgb = CLASS_RGB[unit];
        const outputs = last ? predictions : net.layers[number].a;
        paintUnit(canvas, outputs, cells, { ...look, stride: 2 });
        const chosen = number === layer && unit === this.selected.unit;
        if (chosen) paintUnit(closeUp, outputs, cells, look);
        if (node.ariaCurrent !== String(chosen))
          Object.assign(node, { ariaCurrent: chosen, tabIndex: chosen ? 0 : -1 });
      }),
    );
    const { length } = values.hidden;
    setText(this.count, `${length || "no"} hidden layer${length === 1 ? "" : "s"}`);
    this.fewer.ariaDisabled = length === 0;
    this.more.ariaDisabled = length === this.ui.content.most.layers;
  }

  drawWires({ net }) {
    const gradients = this.shows.value === "gradients";
    const numbers = this.wires.map(
      ({ layer, unit, from }) =>
        net.layers[layer][gradients ? "weightGradient" : "weights"][from * net.layers[layer].units + unit],
    );
    const widest = Math.max(gradients ? 1e-12 : 2.5, ...numbers.map(Math.abs));
    const paths = {};
    numbers.forEach((number, i) => {
      const key = [
        Math.round((WIDTHS * Math.abs(number)) / widest),
        gradients ? "gradient" : `class-${Number(number > 0)}`,
      ];
      paths[key] = (paths[key] ?? "") + this.wires[i].d;
    });
    const chosen = this.wires.find((wire) =>
      ["layer", "unit", "from"].every((name) => wire[name] === this.selected[name]),
    );
    for (const [key, d] of Object.entries(paths)) {
      const [level, name] = key.split(",");
      const share = level / WIDTHS;
      this.drawing.shape("path", {
        d,
        fill: "none",
        stroke: colour(name),
        "stroke-width": 0.8 + 4.2 * share,
        "stroke-opacity": 0.3 + 0.65 * Math.sqrt(share),
      });
    }
    if (chosen) this.drawing.shape("path", { d: chosen.d, class: "pg-chosen" });
    const wires = gradients
      ? `The thickest wire's gradient has size ${widest.toPrecision(2)}.`
      : "Thicker wires have larger weights.";
    setText(
      this.key,
      `Each square is a unit's output over the whole plot: blue is positive, orange negative. ${wires}`,
    );
  }
}
