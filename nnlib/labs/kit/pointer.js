// What a mouse, a pen or a finger does to a drawing or a slider. A swipe up or down scrolls the page, unless
// it starts on a handle or the drawing is one to draw on.
const REACH = { touch: 22, pen: 16, mouse: 14 }; // how near to a handle is near enough, in pixels
const SLACK = 6; // how far a finger moves before we can tell a drag from a tap

const isSideways = (dx, dy) => Math.abs(dx) >= Math.max(SLACK, Math.abs(dy));

// Calls the listener when a range input moves. A browser moves it as soon as a finger lands, even
// for a swipe, so that move is held back until the finger lifts or goes sideways.
export function onSlide(input, listener) {
  let finger = null;
  const accept = () => {
    if (finger && input.value !== finger.value) listener();
    finger = null;
  };
  input.addEventListener("input", () => finger || listener());
  input.addEventListener("pointerdown", ({ pointerType, x, y }) => {
    finger = pointerType === "touch" ? { x, y, value: input.value } : null;
  });
  input.addEventListener("pointermove", ({ x, y }) => finger && isSideways(x - finger.x, y - finger.y) && accept());
  input.addEventListener("pointerup", accept);
  input.addEventListener("pointercancel", () => {
    if (finger) input.value = finger.value;
    finger = null;
  });
}

export class Pointer {
  constructor(drawing) {
    this.drawing = drawing;
    this.handles = []; // each { at: [x, y] in pixels, move, cursor }
    this.surface = null; // the listener for a drag that starts away from every handle
    this.drag = null;
    const { svg } = drawing;
    svg.addEventListener("pointerdown", (event) => this.press(event));
    svg.addEventListener("pointermove", (event) => this.move(event));
    svg.addEventListener("pointerup", (event) => this.release(event));
    svg.addEventListener("pointercancel", () => (this.drag = null));
    // The touch-action style would do this, but browsers ignore it on the parts of an SVG.
    svg.addEventListener("touchstart", (event) => this.drag?.handle && event.preventDefault(), { passive: false });
  }

  // The nearest handle in reach. Of two in one place, the one on top.
  handleAt(event) {
    const [x, y] = this.drawing.pixels(event);
    const distance = ({ at }) => Math.hypot(at[0] - x, at[1] - y);
    const near = this.handles.filter((handle) => distance(handle) <= (REACH[event.pointerType] ?? REACH.mouse));
    return near.reverse().sort((a, b) => distance(a) - distance(b))[0];
  }

  press(event) {
    const handle = this.handleAt(event);
    if (event.button || !event.isPrimary || !(handle || this.surface)) return;
    const { svg } = this.drawing;
    svg.setPointerCapture(event.pointerId);
    const mayScroll = event.pointerType !== "mouse" && !handle && !svg.matches(".nn-canvas");
    this.drag = { id: event.pointerId, handle, from: this.drawing.pixels(event), mayScroll };
    if (!handle && !mayScroll) this.tell(this.drag.from, true);
  }

  move(event) {
    const { drag, drawing } = this;
    if (drag?.id !== event.pointerId) {
      if (this.handles.length) drawing.svg.style.cursor = this.handleAt(event)?.cursor ?? "";
      return;
    }
    const [x, y] = drawing.pixels(event);
    const [dx, dy] = [x - drag.from[0], y - drag.from[1]];
    if (drag.handle) return drag.handle.move(...drawing.fromPixels(drag.handle.at[0] + dx, drag.handle.at[1] + dy));
    if (drag.mayScroll) {
      if (!isSideways(dx, dy)) return;
      drag.mayScroll = false;
      this.tell(drag.from, true);
    }
    this.tell([x, y], false);
  }

  // A swipe that scrolled has been cancelled by now, so a finger that has not dragged has tapped.
  release(event) {
    if (this.drag?.id !== event.pointerId) return;
    if (this.drag.mayScroll) this.tell(this.drag.from, true);
    this.drag = null;
  }

  tell(pixels, isFirst) {
    this.surface(...this.drawing.fromPixels(...pixels), isFirst);
  }
}
