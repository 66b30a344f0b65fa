// The chapter as a notebook, with her code and her answers in it.
import { element } from "../../../nnlib/labs/kit/dom.js";

function answered(cell) {
  const answer = document.querySelector(`#cell-${CSS.escape(cell.id)} .nn-mount`)?.model?.get("answer");
  // A JSON string is also a Python string.
  return answer ? `ask(${JSON.stringify(cell.number)}, answer=${JSON.stringify(String(answer))})` : undefined;
}

function hers(cell) {
  if (cell.kind === "question") return answered(cell);
  if (cell.edit === undefined || cell.kind !== "exercise") return cell.edit;
  return `${cell.edit.trimEnd()}\n\n\n${cell.check}`;
}

export async function download(address, cells, earlierCode) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`error ${response.status}`);
  const notebook = await response.json();
  for (const cell of cells) {
    const source = hers(cell);
    if (source === undefined) continue;
    const target = notebook.cells.find(({ id }) => id === cell.id);
    if (!target) throw new Error("the book has changed; reload this page");
    Object.assign(target, { source, outputs: [], execution_count: null });
  }
  earlierCode.forEach(({ code }, i) => {
    const source = `Your code from an earlier edition:\n\n${code.replace(/^/gm, "    ")}`;
    notebook.cells.push({ cell_type: "markdown", id: `earlier-${i}`, metadata: {}, source });
  });
  const name = new URL(address).pathname.split("/").pop().replace(".ipynb", "_my_answers.ipynb");
  const href = URL.createObjectURL(new Blob([JSON.stringify(notebook, null, 1)], { type: "application/x-ipynb+json" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}
