// The buttons that give the network as Python, and the box that shows it.
import { element, setText } from "../kit/dom.js";
import { nnlibCode, numpyCode } from "./code.js";

const WRITERS = { NumPy: numpyCode, nnlib: nnlibCode };

export function codeBox(ui, parent, pause) {
  let [chosen, shown] = [null, ""];
  const button = (label, onclick) => element("button", { type: "button", onclick }, label);
  const text = element("textarea", {
    rows: 18,
    readonly: "",
    wrap: "off",
    spellcheck: "false",
    "aria-label": "The network as Python code",
  });
  const message = element("span", { role: "status" });
  const tabs = Object.keys(WRITERS).map((name) =>
    button(`${name} code`, () => {
      chosen = chosen === name ? null : name;
      pause();
    }),
  );
  async function copy() {
    text.select();
    try {
      await navigator.clipboard.writeText(text.value);
      setText(message, "Copied.");
    } catch {
      setText(message, "The browser would not let the page copy. The code is selected, so copy it yourself.");
    }
  }
  function download() {
    const href = URL.createObjectURL(new Blob([text.value], { type: "text/x-python" }));
    element("a", { href, download: "my_network.py" }).click();
    URL.revokeObjectURL(href);
  }
  const box = element(
    "div",
    { class: "pg-code" },
    element("div", { class: "pg-bar" }, button("Copy", copy), button("Download", download), message),
    text,
  );
  parent.append(
    element(
      "div",
      { class: "pg-bar" },
      element("span", { class: "nn-caption" }, "Take this network with you"),
      ...tabs,
    ),
    box,
  );
  ui.onReset(() => (chosen = null));

  return (trainer, playing) => {
    const empty = !trainer.rows.training.y.length;
    if (playing || empty) chosen = null; // the code would no longer be the network on screen
    box.hidden = !chosen;
    Object.keys(WRITERS).forEach((name, i) =>
      Object.assign(tabs[i], { ariaPressed: name === chosen, disabled: empty }),
    );
    const code = chosen ? WRITERS[chosen](trainer) : "";
    if (code === shown) return;
    text.value = shown = code;
    setText(message, "");
  };
}
