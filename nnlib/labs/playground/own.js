// The reader's own points: a pen to draw them with, and a box to paste columns into.
import { element, setText } from "../kit/dom.js";
import { extent, viewOf } from "./data.js";
import { guessRoles, makeTable, PasteError, readColumns } from "./paste.js";

const options = (pairs) => pairs.map(([value, text]) => element("option", { value }, text));
const labelled = (text, input) => element("label", { class: "nn-choice" }, element("span", {}, text), input);

// `place(point, isFirst)` draws or rubs out at a place on the plot.
export function pen(ui, parent, change, report) {
  const { most } = ui.content;
  const ink = element("select", { "aria-label": "draw", onchange: () => ui.redraw() });
  const clear = element(
    "button",
    { type: "button", onclick: () => change({ points: ui.content.blank }, true) },
    "Clear",
  );
  const node = parent.appendChild(element("div", { class: "pg-bar" }, element("label", {}, "draw ", ink), clear));
  let [previous, shown] = [null, ""];

  function place(point, isFirst) {
    const { dataset, points: table } = ui.values;
    if (dataset !== "own" || !ink.value) return;
    const view = viewOf(table);
    const distance = (other) =>
      Math.hypot(...point.map((value, axis) => (value - other[axis]) / (view[axis][1] - view[axis][0])));
    if (ink.value === "rub") {
      const keep = (_, row) => distance(table.X[row]) > 0.05;
      const y = table.y.filter(keep);
      // Later rows move up, and some change sides, so the old weights have seen validation rows.
      if (y.length < table.y.length)
        change({ points: y.length ? { ...table, view, X: table.X.filter(keep), y } : ui.content.blank }, true);
    } else if (table.y.length >= most.rows) {
      report(`The playground takes up to ${most.rows.toLocaleString("en")} points. Rub some out first.`);
    } else if (isFirst || distance(previous) > 0.035) {
      previous = point;
      const k = Number(ink.value);
      const classes = k === 2 && table.classes.length === 2 ? [...table.classes, "green"] : table.classes;
      const X = [...table.X, point.map((value, axis) => tidy(value, view[axis]))];
      change(
        { points: { ...table, view, classes, X, y: [...table.y, classes.length ? k : extent(table.y)[k]] } },
        classes !== table.classes,
      );
    }
  }

  function show({ dataset, points: { classes, kind } }) {
    node.hidden = dataset !== "own";
    const names =
      kind === "drawn"
        ? ["orange", "blue", "green"]
        : classes.length
          ? classes
          : ["the lowest target", "the highest target"];
    if (shown === JSON.stringify([kind, names])) return;
    shown = JSON.stringify([kind, names]);
    ink.replaceChildren(...options([...names.entries(), ["rub", "with the rubber"], ["", "nothing"]]));
    ink.value = kind === "drawn" ? "0" : ""; // so that a stray press adds nothing to measured data
  }
  return { place, show, isDown: () => !node.hidden && ink.value !== "" };
}

// Rounds to about a thousandth of the axis.
function tidy(value, [low, high]) {
  const step = 10 ** Math.floor(Math.log10((high - low) / 1000));
  return Number((Math.round(value / step) * step).toPrecision(15));
}

export function pasteBox(ui, parent, change) {
  const { most } = ui.content;
  const text = element("textarea", {
    rows: 4,
    wrap: "off",
    spellcheck: "false",
    placeholder: "length\twidth\tkind\n4.7\t1.4\twild\n6.1\t2.3\tfarmed",
  });
  const roles = ["across", "up", "target"].map((role) => labelled(role, element("select", { onchange: use })));
  const marks = [
    ["", "work it out"],
    [".", "point: 1.5"],
    [",", "comma: 1,5"],
  ];
  const mark = element("select", { onchange: use }, ...options(marks));
  const choices = element("div", { class: "nn-loose", hidden: "" }, ...roles, labelled("decimal mark", mark));
  const message = element("div", { role: "status", class: "pg-report" });
  const button = element("button", { type: "button", onclick: use }, "Use these columns");
  const limits = `two of numbers, and a target of numbers or up to ${most.classes} classes. Up to ${most.rows.toLocaleString("en")} rows. Nothing leaves your computer.`;
  const node = parent.appendChild(
    element(
      "div",
      { class: "pg-paste" },
      labelled(`Draw on the plot below, or paste columns here: ${limits}`, text),
      choices,
      element("div", { class: "pg-bar" }, button, message),
    ),
  );
  let headings = null;

  function use() {
    try {
      const sheet = readColumns(text.value, most);
      const names = sheet.columns.map(({ name }) => name);
      const guess = guessRoles(sheet, most);
      // Her own choice of columns stands for as long as the table has the same ones.
      if (headings !== JSON.stringify([names, guess])) {
        guess.forEach((column, i) => {
          roles[i].control.replaceChildren(...options([...names.entries()]));
          roles[i].control.value = column;
        });
      }
      headings = JSON.stringify([names, guess]);
      choices.hidden = false;
      const { table, report } = makeTable(
        sheet,
        roles.map(({ control }) => Number(control.value)),
        most,
        mark.value,
      );
      change({ points: table }, true);
      tell(report, false);
    } catch (error) {
      if (!(error instanceof PasteError)) throw error;
      tell(error.message, true);
    }
  }

  function tell(words, isFault) {
    setText(message, words);
    message.classList.toggle("pg-fault", isFault);
  }

  ui.onReset(() => tell("", false));
  return ({ dataset, points }) => {
    node.hidden = dataset !== "own";
    if (points.kind === "drawn" && !message.matches(".pg-fault")) tell("", false); // the paste was cleared
  };
}
