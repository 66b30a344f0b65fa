// The Run or Check button, Stop, and the place where output and verdicts appear, always as text.
import { element, setText } from "../../../nnlib/labs/kit/dom.js";

const PATIENCE = 5000; // milliseconds before the page mentions Stop
const STILL_RUNNING = "Still running. Training can take a minute or more. If a loop never ends, press Stop.";

export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

export function runner({ python, label, request, onStart, onResult }) {
  let running = false;
  const go = button(label, run);
  const stop = button("Stop", () => python.stop());
  const status = element("span", { class: "live-status", role: "status" });
  const meter = element("progress", { max: 100, "aria-label": "Downloading Python" });
  const printed = element("pre", { class: "live-printed", tabindex: 0 });
  const message = element("div", { class: "live-message", role: "status" });
  const edits = element("p", { class: "live-note" });
  const bar = element("div", { class: "live-bar" }, go, stop, meter, status);
  const output = element("div", { class: "live-output" }, printed, message, edits);
  go.className = "live-main";
  stop.hidden = meter.hidden = true;

  function clear() {
    for (const part of [printed, message, edits, status]) part.replaceChildren();
    delete output.dataset.status;
  }

  // The first paragraph of a verdict is prose. What follows it is inputs and results.
  function show({ status: kind, message: text, edits: cells = [] }) {
    const [words, ...rest] = text.split("\n\n");
    const prose = kind !== "error" || rest.length > 0;
    if (text) message.append(element(prose ? "p" : "pre", {}, ...(prose ? withCode(words) : [words])));
    if (rest.length) message.append(element("pre", { tabindex: 0 }, rest.join("\n\n")));
    if (cells.length) {
      const links = cells.map((id, i) => element("a", { href: `#cell-${id}` }, cells.length > 1 ? `cell ${i + 1}` : "that cell"));
      const words = `This used your changes to ${cells.length > 1 ? "earlier cells" : "an earlier cell"}. See`;
      edits.append(words, ...links.flatMap((link, i) => [i ? ", " : " ", link]), ".");
    }
    setText(status, kind === "ran" ? (printed.textContent ? "Done." : "Done. It prints nothing.") : "");
    output.dataset.status = kind;
  }

  async function run() {
    if (running) return;
    const asked = request();
    let timer;
    function hear(kind, value) {
      if (kind === "print") return printed.append(value);
      meter.hidden = kind !== "progress" || value === 100;
      clearTimeout(timer);
      if (kind === "waiting") setText(status, "Waiting for another cell to finish…");
      else if (kind === "progress") {
        meter.value = value;
        setText(status, value < 100 ? "Downloading Python. This happens only once…" : "Starting Python…");
      } else {
        const own = value === asked.cells.at(-1).id;
        setText(status, own ? "Running…" : "Running the earlier cells that this one needs…");
        if (own) timer = setTimeout(setText, PATIENCE, status, STILL_RUNNING);
      }
    }
    // The old output's room is held, so that the text below does not jump up and down.
    output.style.minHeight = `${output.offsetHeight + (onStart?.() ?? 0)}px`;
    clear();
    busy(true);
    const result = await python.run(asked, hear);
    clearTimeout(timer);
    busy(false);
    output.style.minHeight = "";
    show(result);
    onResult?.(result, asked);
  }

  function busy(now) {
    if (document.activeElement === stop) go.focus();
    go.ariaDisabled = running = now;
    stop.hidden = !now;
    meter.hidden = true;
  }

  return {
    bar,
    output,
    run,
    // Takes away a result that no longer belongs to the code.
    forget: () => running || clear(),
    say: (text) => running || setText(status, text),
  };
}

export const withCode = (text) => text.split("`").map((part, i) => (i % 2 ? element("code", {}, part) : part));
