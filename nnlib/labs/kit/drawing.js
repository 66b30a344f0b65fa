// An SVG that is described afresh on every repaint. Elements are reused in order and only changed
// attributes are written, so a repaint is cheap and keyboard focus stays where it was.
import { colour, element, setText } from "./dom.js";

const svgElement = (tag) => document.createElementNS("http://www.w3.org/2000/svg", tag);

export class Layer {
  constructor(tag = "g") {
    this.node = svgElement(tag);
    this.used = 0;
  }

  shape(tag, attributes, text) {
    let node = this.node.children[this.used++];
    if (node?.tagName !== tag) {
      const fresh = svgElement(tag);
      if (node) node.replaceWith(fresh);
      else this.node.append(fresh);
      node = fresh;
    }
    setAttributes(node, attributes);
    if (text !== undefined) setText(node, text);
    return node;
  }

  finish() {
    while (this.node.children.length > this.used) this.node.lastChild.remove();
    this.used = 0;
  }
}

const written = new WeakMap();

export function setAttributes(node, attributes) {
  const before = written.get(node) ?? {};
  for (const name in before) if (attributes[name] === undefined) node.removeAttribute(name);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== before[name]) node.setAttribute(name, value);
  }
  written.set(node, attributes);
}

// Coordinates are pixels. `height` is a number, or a function of the width.
export class Drawing {
  constructor({ alt, title, height = 240 }) {
    this.wantedHeight = height;
    this.svg = svgElement("svg");
    this.svg.setAttribute("role", "img");
    this.svg.setAttribute("aria-label", alt);
    this.layer = new Layer();
    this.svg.append(this.layer.node);
    this.frame = element("div", { class: "nn-frame" }, this.svg);
    this.caption = element("div", { class: "nn-caption" }, title ?? "");
    this.node = element("div", { class: "nn-figure" }, this.caption, this.frame);
    this.width = 320; // until the page has laid it out
  }

  begin() {
    const wanted = this.wantedHeight;
    this.height = Math.round(typeof wanted === "function" ? wanted(this.width) : wanted);
    setAttributes(this.svg, { viewBox: `0 0 ${this.width} ${this.height}` });
  }

  finish() {
    this.layer.finish();
  }

  shape(tag, attributes, text) {
    return this.layer.shape(tag, attributes, text);
  }

  label(x, y, text, { colour: name = "ink", anchor = "middle", size, bold } = {}) {
    const font = { "font-size": size, "font-weight": bold ? 600 : undefined };
    return this.shape("text", { x, y, fill: colour(name), "text-anchor": anchor, ...font }, text);
  }

  // Where a pointer event fell, in the drawing's own coordinates.
  locate(event) {
    const box = this.svg.getBoundingClientRect();
    const scale = this.width / box.width;
    return [(event.clientX - box.left) * scale, (event.clientY - box.top) * scale];
  }

  // Calls listener(x, y, isFirst) while a mouse button, pen or finger is down.
  onDrag(listener) {
    const { svg } = this;
    svg.classList.add("nn-draggable");
    svg.addEventListener("pointerdown", (event) => {
      svg.setPointerCapture(event.pointerId);
      listener(...this.locate(event), true);
    });
    svg.addEventListener("pointermove", (event) => {
      if (svg.hasPointerCapture(event.pointerId)) listener(...this.locate(event), false);
    });
  }

  // The keyboard's way to drag: arrow(dx, dy), with dy = 1 for up, and press() for Space or Enter.
  onKeys(instructions, arrow, press) {
    const moves = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
    Object.assign(this.frame, { tabIndex: 0, role: "application", ariaLabel: instructions });
    this.frame.dataset.lmSuppressShortcuts = "true";
    this.frame.after(element("div", { class: "nn-keys" }, instructions));
    this.frame.addEventListener("keydown", (event) => {
      if (moves[event.key]) arrow(...moves[event.key], event);
      else if (press && [" ", "Enter"].includes(event.key)) press(event);
      else return;
      event.preventDefault();
      event.stopPropagation(); // the book's theme turns the page on an arrow key
    });
  }
}
