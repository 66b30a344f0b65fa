// One live cell or code exercise: its editor, its buttons, and the keeping of her code.
import { element, setText } from "../../../nnlib/labs/kit/dom.js";
import { button, runner } from "./runner.js";
import { CANNOT_KEEP, read, write } from "./work.js";

const KEYS = "Shift+Enter runs it. Tab indents. To leave the editor, press Esc and then Tab.";
const REWRITTEN = "The book has changed this code since you edited it. Your version is shown.";
const NO_EDITOR = "The editor could not be loaded. Check your connection, and press Edit to try again.";

// `cell.edit` holds her code while it differs from the book's. `page` is what all cells share.
export function bringToLife(cell, box, { key, record }, page) {
  const exercise = cell.kind === "exercise";
  const input = box.querySelector(".cell_input");
  const listing = input.querySelector("[class*=highlight-]");
  const stored = box.querySelector(".cell_output") ?? element("div");
  let solved = record?.mark === cell.mark ? record.solved : null;
  let [editor, undone, following] = [null, null, false];
  if (record && record.code !== cell.source) cell.edit = record.code;
  const code = () => cell.edit ?? cell.source;

  const { bar, output, run, forget, say } = runner({
    python: page.python,
    label: exercise ? "Check" : "Run",
    request: () => ({ cells: page.upTo(cell), check: cell.check }),
    onStart() {
      const room = stored.offsetHeight;
      stored.hidden = true;
      return room;
    },
    onResult({ status }, { cells }) {
      const ran = cells.at(-1).edit ?? cell.source;
      if (ran !== code()) say("You have changed the code since this run.");
      if (status !== "right") return;
      solved = ran;
      keep();
    },
  });
  const edit = button("Edit", async () => (await openEditor())?.focus());
  const back = button("", putBack);
  const hint = element("p", { class: "live-note live-keys", id: `keys-${cell.id}` }, KEYS);
  const note = element("p", { class: "live-note live-warning", role: "status" });
  bar.querySelector("progress").before(edit, back);
  input.append(bar, note);
  bar.append(hint);
  box.append(output);
  box.classList.add("live-cell");
  if (cell.edit !== undefined && record.original !== cell.source) setText(note, REWRITTEN);

  function keep() {
    const worth = cell.edit !== undefined || solved;
    const kept = write(key, worth && { mark: cell.mark, original: cell.source, code: code(), solved });
    setText(note, kept ? "" : CANNOT_KEEP);
    page.onWork();
  }

  function refresh() {
    const edited = cell.edit !== undefined;
    back.hidden = !edited && !undone;
    setText(back, undone ? "Undo" : exercise ? "Start again" : "Put back");
    stored.hidden = exercise || edited || Boolean(output.dataset.status);
  }

  function onChange(text) {
    if (text === cell.source) delete cell.edit;
    else cell.edit = text;
    undone = null;
    // An error or a hint is still of use while she mends the code. Praise and results are not.
    if (cell.edit === undefined || ["right", "ran"].includes(output.dataset.status)) forget();
    say(cell.edit === undefined ? "" : `Changed. Press ${exercise ? "Check" : "Run"}.`);
    if (!following) keep();
    refresh();
  }

  // Without this, a tab that was left open could overwrite what she has since written in another.
  async function followOtherTab(event) {
    if (event.key !== key) return;
    if (!(await openEditor())) return;
    const latest = read(key);
    solved = latest?.solved ?? null;
    following = true;
    editor.setText(latest?.code ?? cell.source);
    following = false;
  }

  async function putBack() {
    if (!(await openEditor())) return;
    const [before, wanted] = [{ text: code(), solved }, undone];
    solved = wanted?.solved ?? null;
    editor.setText(wanted?.text ?? cell.source);
    undone = wanted ? null : before;
    refresh();
  }

  async function openEditor() {
    const library = await page.editor();
    if (!library) return void setText(note, NO_EDITOR);
    if (editor) return editor;
    const parent = element("div", { class: "live-editor highlight" });
    listing.replaceWith(parent);
    const label = exercise ? `Your code for exercise ${cell.number}` : "The code of this cell";
    editor = library.create({ parent, text: code(), label, hint: hint.id, onChange, onRun: run });
    edit.hidden = true;
    if (note.textContent === NO_EDITOR) setText(note, "");
    return editor;
  }

  addEventListener("storage", followOtherTab);
  refresh();
  if (solved === code()) say("✓ You have solved this.");
  else if (cell.edit !== undefined && !exercise) say("You have changed this cell. Press Run.");
  if (exercise || cell.edit !== undefined) openEditor();
}
