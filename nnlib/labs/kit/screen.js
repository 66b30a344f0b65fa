// Fits a lab to the screen: its controls stay in view on a small one, and it can fill a large one.
import { element } from "./dom.js";

const NARROWEST = 880; // a lab that fills the screen is magnified until it is laid out this wide
const SHRINK = 0.95;

// While the figures and controls are taller than the screen, the controls stick to its edge.
export function dockWhenTall(ui) {
  const check = () => {
    const room = document.documentElement.clientHeight / (Number(ui.root.style.zoom) || 1);
    const bar = 56; // a page's own bar covers the top of the screen
    ui.root.classList.toggle("nn-tall", ui.body.offsetHeight > room - bar);
  };
  const observer = new ResizeObserver(check);
  observer.observe(ui.body);
  addEventListener("resize", check);
  ui.cleanups.push(() => {
    observer.disconnect();
    removeEventListener("resize", check);
  });
}

export function fullScreenButton(ui) {
  const isFull = () => document.fullscreenElement === ui.root;
  const overflows = () => ui.root.scrollHeight > ui.root.clientHeight;
  const onclick = () => {
    if (isFull()) return document.exitFullscreen();
    // The lab leaves its place on the page, which must not close up behind it.
    ui.root.parentElement.style.minHeight = `${ui.root.offsetHeight}px`;
    ui.root.requestFullscreen();
  };
  const label = "Fill the screen";
  const button = element("button", { type: "button", class: "nn-fill", title: label, "aria-label": label, onclick });
  button.ariaPressed = "false";
  button.hidden = !document.fullscreenEnabled; // an iPhone allows it for videos alone

  function layOut(zoom, beside) {
    ui.root.style.zoom = zoom;
    ui.root.classList.toggle("nn-beside", beside);
    ui.fit();
    ui.paint();
  }

  // The largest size at which all of the lab shows, with its controls below or else beside it.
  function magnify(largest) {
    const choices = ui.body.lastChild === ui.dock && ui.panel.hasChildNodes() ? [false, true] : [false];
    for (let zoom = largest; zoom > 1; zoom *= SHRINK) {
      for (const beside of choices) {
        layOut(zoom, beside);
        if (!overflows()) return;
      }
    }
    layOut(1, choices.at(-1) && innerWidth > innerHeight);
  }

  // A longer sentence or a larger figure makes it smaller again. It never grows back by itself,
  // which would make the picture jump.
  const observer = new ResizeObserver(() =>
    requestAnimationFrame(() => isFull() && overflows() && magnify(SHRINK * Number(ui.root.style.zoom))),
  );
  const resize = () => isFull() && magnify(innerWidth / NARROWEST);
  function changed() {
    if (button.ariaPressed === String(isFull())) return;
    button.ariaPressed = String(isFull());
    if (isFull()) {
      resize();
      [ui.body, ui.sentence].forEach((part) => observer.observe(part));
    } else {
      observer.disconnect();
      layOut("", false);
      ui.root.parentElement?.style.removeProperty("min-height");
    }
  }
  document.addEventListener("fullscreenchange", changed);
  addEventListener("resize", resize);
  ui.cleanups.push(() => {
    observer.disconnect();
    document.removeEventListener("fullscreenchange", changed);
    removeEventListener("resize", resize);
  });
  return button;
}
