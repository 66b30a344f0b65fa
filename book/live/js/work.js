// The reader's work, in her browser's localStorage. Each cell has a record of its own, so two tabs
// cannot overwrite each other's cells.
//
//   nnlib:code:CHAPTER:ID:MARK = { version: 1, mark, original, code, solved }
//   nnlib:answer:QUESTION      = { version: 1, question, answer, right }, written by question.js
//
// `original` is the book's code when she changed it, and `solved` is her code that last passed.

const VERSION = 1;
const PREFIX = "nnlib:";
export const CANNOT_KEEP =
  "This browser cannot keep your work, because its storage is blocked or full. Before you leave, download the chapter with your answers.";

// Even a look at localStorage throws where it is blocked.
function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

const keysUnder = (prefix) => attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(prefix)), []);

export function read(key) {
  const record = attempt(() => JSON.parse(localStorage.getItem(key)));
  return record?.version === VERSION ? record : undefined;
}

// Returns whether it could be done. With no record, the key is removed.
export function write(key, record) {
  return attempt(() => {
    if (record) localStorage.setItem(key, JSON.stringify({ ...record, version: VERSION }));
    else localStorage.removeItem(key);
    return true;
  }, false);
}

export const canKeep = () => write(`${PREFIX}trial`, { room: " ".repeat(1000) }) && write(`${PREFIX}trial`);
export const clearAll = () => keysUnder(PREFIX).forEach((key) => write(key));
export const hasWork = () => keysUnder(PREFIX).length > 0;
export const answerTo = (question) => read(`${PREFIX}answer:${question}`);

// Pairs a chapter's cells with her records: by mark, which survives a rewritten notebook, or else by
// id, which survives a rewritten cell. `found` maps an id to { key, record }; `left` fit no cell.
export function codeFor(chapter, cells) {
  const prefix = `${PREFIX}code:${chapter}:`;
  const left = new Map(keysUnder(prefix).map((key) => [key, read(key)]));
  for (const [key, record] of left) if (typeof record?.code !== "string") left.delete(key);
  const found = new Map();
  const sameId = (cell, key) => key.split(":")[3] === cell.id;
  const sameMark = (cell, key) => left.get(key).mark === cell.mark;
  for (const tests of [[sameId, sameMark], [sameMark], [sameId]]) {
    for (const cell of cells.filter(({ id }) => !found.has(id))) {
      const key = [...left.keys()].find((key) => tests.every((test) => test(cell, key)));
      if (!key) continue;
      found.set(cell.id, { key, record: left.get(key) });
      left.delete(key);
    }
  }
  for (const { id, mark } of cells) if (!found.has(id)) found.set(id, { key: `${prefix}${id}:${mark}` });
  return { found, left: [...left.values()] };
}

export function solvedCount({ name, tasks }) {
  const { found } = codeFor(name, tasks.filter(({ kind }) => kind === "exercise"));
  return tasks.filter(({ id, kind, mark }) => {
    if (kind === "question") return answerTo(mark)?.right;
    const { record } = found.get(id);
    return record?.solved && record.mark === mark;
  }).length;
}
