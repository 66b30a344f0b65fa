// Starts Python on a page: the chapter's cells, the playground's code, and her progress.
import { element, setText } from "../../../nnlib/labs/kit/dom.js";
import { bringToLife } from "./cell.js";
import { download } from "./download.js";
import { progress } from "./progress.js";
import { AS_A_FILE, Python } from "./python.js";
import { button, runner, withCode } from "./runner.js";
import { CANNOT_KEEP, canKeep, codeFor } from "./work.js";

const NOT_BUILT =
  "Code cannot run on this copy of the book, because Python for the pages could not be fetched when it was built. " +
  "Build it again with a network, or use the notebook.";

const warning = (text) => element("p", { class: "live-note live-warning" }, ...withCode(text));

// Returns a function that gives the editor's library, or nothing if it cannot be loaded just now.
function editorLoader(src) {
  let loading;
  return () =>
    (loading ??= new Promise((done) => {
      const onerror = () => done((loading = undefined));
      document.head.append(element("script", { src, onload: () => done(globalThis.BookEditor), onerror }));
    }));
}

function whereItRuns(library) {
  const needs = library === "Jupyter" ? "This cell runs" : `This cell needs ${library}, so it runs`;
  return element("p", { class: "live-note live-away" }, `${needs} in the notebook only. Here its result stays as it is.`);
}

function startChapter({ name, page: path, cells }, page, root) {
  const boxOf = (cell) => document.getElementById(`cell-${cell.id}`);
  const editable = cells.filter((cell) => ["live", "exercise"].includes(cell.kind) && boxOf(cell));
  const { found, left } = codeFor(name, editable);
  const top = element("div", { class: "live-top" });
  const launch = document.querySelector(".book-launch");
  launch.after(top);

  const said = element("p", { class: "live-note live-warning", role: "status" });
  const save = button("Download with my answers", async () => {
    setText(said, "");
    if (location.protocol === "file:") return setText(said, "For this, too, the pages must be served.");
    await download(new URL(`_sources/${path}.ipynb`, root), cells, left).catch((error) =>
      setText(said, `The notebook could not be downloaded (${error.message}). Try again.`),
    );
  });
  save.className = "live-download";
  if (cells.some(({ kind }) => ["live", "exercise", "question"].includes(kind))) launch.querySelector("a").after(" ", save);
  top.append(said);
  if (!canKeep()) top.append(warning(CANNOT_KEEP));
  if (left.length) {
    const listings = left.map(({ code }) => element("pre", { class: "live-printed", tabindex: 0 }, code));
    top.append(element("details", {}, element("summary", {}, "Your code from an earlier edition"), ...listings));
  }

  if (!page.python) {
    top.append(warning(NOT_BUILT));
    for (const cell of editable) if (cell.kind === "exercise") boxOf(cell).append(warning(NOT_BUILT));
    return;
  }
  if (location.protocol === "file:" && editable.length) top.append(warning(AS_A_FILE));
  const upTo = (cell) => structuredClone(cells.slice(0, cells.indexOf(cell) + 1));
  for (const cell of editable) bringToLife(cell, boxOf(cell), found.get(cell.id), { ...page, upTo });
  for (const cell of cells.filter(({ kind }) => kind === "away")) {
    boxOf(cell)?.querySelector(".cell_input")?.append(whereItRuns(cell.lacks));
  }
}

// The playground shows its network as a program. Here that program gains an editor and Run.
function startPlayground(mount, page) {
  const watch = new MutationObserver(attach);
  watch.observe(mount, { childList: true, subtree: true });
  function attach() {
    const box = mount.querySelector(".pg-code");
    if (!box) return;
    watch.disconnect();
    const text = box.querySelector("textarea");
    let ran;
    const request = () => ({ cells: [{ id: "playground", source: (ran = text.value), away: [] }] });
    const { bar, output, forget } = runner({ python: page.python, label: "Run", request });
    text.readOnly = false;
    text.after(bar, output);
    // The output goes when she edits the program, or when the playground writes another.
    const forgetIfChanged = () => text.value === ran || forget();
    text.addEventListener("input", forgetIfChanged);
    new MutationObserver(forgetIfChanged).observe(mount, { attributeFilter: ["aria-pressed"], subtree: true });
  }
  attach();
}

export function start({ address, style, python, chapters }) {
  document.head.append(element("style", {}, style));
  const root = new URL("../..", address);
  const page = {
    python: python && new Python(python, address),
    editor: python && editorLoader(new URL(python.editor, address)),
    onWork: progress(chapters, root),
  };
  addEventListener("nn-answer", ({ target }) => {
    page.onWork();
    const box = target.closest(".cell");
    if (!canKeep() && !box.querySelector(".live-warning")) box.append(warning(CANNOT_KEEP));
  });
  const chapter = document.getElementById("live-chapter");
  if (chapter) startChapter(JSON.parse(chapter.textContent), page, root);
  if (page.python) {
    for (const mount of document.querySelectorAll(".nn-mount[data-module=playground]")) startPlayground(mount, page);
  }
}
