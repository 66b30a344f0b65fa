// The box that takes pasted columns. It shows what was read, and takes her corrections.
import { element, setText } from "../kit/dom.js";
import { guessRoles, makeTable, PasteError, readColumns } from "./paste.js";
import { quote } from "./words.js";

const MARKS = [
  ["", "work it out"],
  [".", "point: 1.5"],
  [",", "comma: 1,5"],
];
const options = (pairs) => pairs.map(([value, text]) => element("option", { value }, text));
const labelled = (text, input) => element("label", { class: "nn-choice" }, element("span", {}, text), input);
// A correction holds for as long as its line stands unchanged in the same place.
const keyOf = ({ line, cells }) => JSON.stringify([line, cells]);

export function pasteBox(ui, parent, change) {
  const { most } = ui.content;
  const text = element("textarea", {
    rows: 4,
    wrap: "off",
    spellcheck: "false",
    placeholder: "length\twidth\tkind\n4.7\t1.4\twild\n6.1\t2.3\tfarmed",
    oninput: () => {
      mark.value = ""; // an answer about one text says nothing of the next
      headerLine = text.value.startsWith(top) ? headerLine : undefined;
      use();
    },
  });
  const roles = ["across", "up", "target"].map((role) => labelled(role, element("select", { onchange: use })));
  const mark = element("select", { onchange: use }, ...options(MARKS));
  const header = element("select", {
    onchange: () => {
      headerLine = Number(header.value);
      top = text.value.split("\n", headerLine || 1).join("\n");
      use();
    },
  });
  const preview = element("div", { class: "pg-preview", role: "group", "aria-label": "What was read" });
  const choices = element(
    "div",
    { class: "nn-loose" },
    ...roles,
    labelled("header", header),
    labelled("decimal mark", mark),
  );
  const reading = element("div", { class: "pg-reading", hidden: "" }, choices, preview);
  const message = element("div", { role: "status", class: "pg-report" });
  const button = element("button", { type: "button", onclick: use }, "Use these columns");
  const limits = `two of numbers, and a target of numbers or up to ${most.classes} classes. Up to ${most.rows.toLocaleString("en")} rows. Nothing leaves your computer.`;
  const node = parent.appendChild(
    element(
      "div",
      { class: "pg-paste" },
      labelled(`Draw on the plot below, or paste columns here: ${limits}`, text),
      reading,
      element("div", { class: "pg-bar" }, button, message),
    ),
  );
  const ticks = new Map();
  let [headings, headerLine, top] = [null, undefined, ""];
  const chosen = () => roles.map(({ control }) => Number(control.value));

  function use() {
    let sheet, made;
    try {
      sheet = readColumns(text.value, most, { headerLine, isTicked: (record) => ticks.get(keyOf(record)) });
      offerChoices(sheet);
      made = makeTable(sheet, chosen(), most, mark.value);
      if (JSON.stringify(made.table) !== JSON.stringify(ui.values.points)) change({ points: made.table }, true);
      tell(made.report, false);
    } catch (error) {
      if (!(error instanceof PasteError)) throw error;
      tell(error.message + (ui.values.points.y.length ? " Until then, the earlier points stay in use." : ""), true);
    }
    reading.hidden = !sheet;
    if (sheet) showRows(sheet, made);
  }

  function offerChoices(sheet) {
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
    const near = sheet.records.filter(({ line }, i) => i < 10 || line < (sheet.rows[2]?.line ?? 0));
    const lines = near.map(({ line, cells }) => [line, `line ${line}: ${quote(cells.join(" "))}`]);
    header.replaceChildren(...options([[0, "none"], ...lines]));
    header.value = sheet.header?.line ?? 0;
  }

  // Lines in use show the numbers that the network will get. The others show her own text.
  function showRows(sheet, made) {
    const [columns, focused] = [chosen(), preview.querySelector(":focus")?.ariaLabel];
    const rowAt = new Map(made?.lines.map((line, row) => [line, row]));
    const asRead = ({ X, y, classes }, row) => [...X[row], classes[y[row]] ?? y[row]].map(String);
    const lineOf = (record) => {
      const row = rowAt.get(record.line);
      const cells = row === undefined ? columns.map((i) => record.cells[i] ?? "") : asRead(made.table, row);
      const reason = record.reason ?? (made && row === undefined ? "a value is missing" : "");
      const tick = element("input", { type: "checkbox", "aria-label": `use line ${record.line}` });
      tick.checked = !record.reason;
      tick.onchange = () => {
        ticks.set(keyOf(record), tick.checked);
        use();
      };
      const name = element("th", { scope: "row" }, element("label", {}, tick, String(record.line)));
      return element(
        "tr",
        { class: reason ? "pg-unused" : "" },
        name,
        ...[...cells, reason].map((cell) => element("td", {}, cell)),
      );
    };
    const names = ["line", ...columns.map((i) => sheet.columns[i].name), "left out"];
    const head = element("thead", {}, element("tr", {}, ...names.map((name) => element("th", { scope: "col" }, name))));
    const body = element("tbody", {}, ...sheet.records.filter((record) => record !== sheet.header).map(lineOf));
    preview.replaceChildren(element("table", {}, head, body));
    if (focused) preview.querySelector(`[aria-label="${focused}"]`)?.focus({ preventScroll: true });
  }

  function tell(words, isFault) {
    setText(message, words);
    message.classList.toggle("pg-fault", isFault);
  }

  function clear() {
    tell("", false);
    reading.hidden = true;
  }

  ui.onReset(clear);
  return ({ dataset, points }) => {
    node.hidden = dataset !== "own";
    if (points.kind === "drawn" && !message.matches(".pg-fault")) clear(); // the paste was cleared
  };
}
