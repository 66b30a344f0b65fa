// Reads columns that were copied from a spreadsheet or a text file.
// Whatever cannot be read throws a PasteError, whose message names the cause and the cure.
import { quote } from "./words.js";

export class PasteError extends Error {}

const MOST_CHARACTERS = 1_000_000;
const MOST_COLUMNS = 100;
const MISSING = /^(|na|n\/a|#n\/a|nan|null|[-–—?.])$/i;
const SUMMARY = /^(grand )?(totals?|sum|mean|average):?$/i;
const UNIT = /^[$€£]\s?|\s?[%€]$|\s[a-zµ°][a-z/²³]{0,5}$/i; // dropped if a whole column has the same one
// A number with each decimal mark. The other mark, a space or an apostrophe may group its thousands.
const NUMBER = {
  ".": /^[-+]?(([1-9]\d{0,2}([,\s'’]\d{3})+|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i,
  ",": /^[-+]?(([1-9]\d{0,2}([.\s'’]\d{3})+|\d+)(,\d+)?|,\d+)(e[-+]?\d+)?$/i,
};

const filled = (cells) => cells.filter(Boolean).length;
const fold = (label) => label.normalize("NFKC").toLowerCase();

function toNumber(text, mark) {
  const plain = text.replaceAll("−", "-");
  if (!NUMBER[mark].test(plain)) return NaN;
  return Number(plain.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "").replace(",", "."));
}

const isNumber = (text) => [".", ","].some((mark) => !Number.isNaN(toNumber(text.replace(UNIT, ""), mark)));

// The lines that hold anything, each as { line, cells }. Quotation marks protect a separator.
function split(text, separator) {
  const gap = separator === " " ? " +" : `[${separator}]`;
  const cell = new RegExp(
    ` *(?:"((?:[^"]|"")*)"(?= *(?:${gap}|\n))|([^${separator}\n]*))( *\n|${separator === " " ? gap : ` *${gap}`})`,
    "y",
  );
  const records = [];
  let [cells, line] = [[], 1];
  for (let match; (match = cell.exec(text));) {
    cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim());
    const breaks = match[0].split("\n").length - 1;
    if (match[3].endsWith("\n")) {
      if (filled(cells)) records.push({ line, cells });
      cells = [];
    }
    line += breaks;
  }
  return records;
}

// The separator is the one that leaves the largest share of numbers in the first lines.
function chooseSeparator(text) {
  const sample = `${text.split("\n", 40).join("\n")}\n`;
  const merit = (separator) => {
    const lines = split(sample, separator).filter(({ cells }) => cells.length > 1);
    const cells = lines.flatMap((record) => record.cells.filter(Boolean));
    // Commas and spaces also stand inside numbers and names, so the others win a close contest.
    return (
      ((", ".includes(separator) ? 1 : 2) * lines.length * (0.01 + cells.filter(isNumber).length)) / (cells.length || 1)
    );
  };
  const separators = ["\t", ";", "|", ",", " "];
  const merits = separators.map(merit);
  return separators[merits.indexOf(Math.max(...merits))];
}

function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best))[0];
}

function mostlyNumbers(cells) {
  const present = cells.filter((cell) => !MISSING.test(cell));
  return 2 * present.filter(isNumber).length > present.length;
}

// Returns { columns: [{ name, cells, numeric }], lines, separator, notes }.
export function readColumns(pasted, most) {
  const tooMany = `The playground takes up to ${most.rows.toLocaleString("en")} rows`;
  if (pasted.length > MOST_CHARACTERS)
    throw new PasteError(
      `That is over a million characters. ${tooMany}; paste only the columns and rows that you need.`,
    );
  const text = `${pasted.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")}\n`;
  const separator = chooseSeparator(text);
  const records = split(text, separator).filter(
    ({ cells }) => !/^(# |sep=)/.test(cells.join(" ")) || separator === "\t",
  );
  if (!records.length)
    throw new PasteError("There is nothing here yet. Copy three columns and paste them into the box.");
  const width = commonest(records.map(({ cells }) => cells.length));
  if (width < 3)
    throw new PasteError(
      `This has ${width} column${width > 1 ? "s" : ""}. Three are needed: two of numbers, to place each point, and its class or target.`,
    );
  if (width > MOST_COLUMNS)
    throw new PasteError(`This has ${width} columns, and the limit is ${MOST_COLUMNS}. Copy only those that you need.`);

  const notes = [];
  const numeric = Array.from({ length: width }, (_, i) =>
    mostlyNumbers(records.slice(-50).map(({ cells }) => cells[i] ?? "")),
  );
  // Above the first line with a number where numbers belong stand the header and any titles.
  const isData = ({ cells }) => {
    const entries = cells.filter((cell, i) => numeric[i] && !MISSING.test(cell));
    return filled(cells) > 1 && entries.length > 0 && 2 * entries.filter(isNumber).length >= entries.length;
  };
  const first = records.findIndex(isData);
  if (filled(numeric) < 2 || first < 0)
    throw new PasteError(
      "Two columns of numbers are needed to place the points, and this has fewer. Check that the numbers hold no units or other text.",
    );
  const above = records.splice(0, first);
  const words = ({ cells }) => (cells.length < width - 1 ? 0 : cells.filter((cell) => !MISSING.test(cell)).length);
  const mostWords = above.reduce((best, record) => Math.max(best, words(record)), 2);
  const header = above.find((record) => words(record) === mostWords);
  const skipped = above.filter((record) => record !== header).map(({ line }) => line);
  if (records.at(-1).cells.some((cell) => SUMMARY.test(cell))) skipped.push(records.pop().line);
  if (skipped.length) notes.push(`Not data, so skipped: line ${skipped.slice(0, 5).join(", ")}.`);
  if (records.length > most.rows)
    throw new PasteError(
      `This has ${records.length.toLocaleString("en")} rows. ${tooMany}; paste a random sample of them.`,
    );

  // With spaces between the columns, a name of two words leaves no way to match names to columns.
  const names = header && !filled(header.cells.slice(width)) ? header.cells : [];
  if (names.length === width - 1) names.unshift("row"); // R gives its row names no heading
  for (const { line, cells } of records) {
    const tooShort = cells.length < width && filled(cells) > 1;
    if (tooShort || filled(cells.slice(width)))
      throw new PasteError(
        `Line ${line} has ${cells.length} entries where the others have ${width}. Look there for a stray or missing separator.`,
      );
  }
  const columns = numeric.map((_, i) => {
    const cells = records.map((record) => record.cells[i] ?? "");
    return { name: names[i] || `column ${i + 1}`, cells, numeric: mostlyNumbers(cells) };
  });
  return { columns, separator, notes, lines: records.map(({ line }) => line) };
}

// A first guess at the columns for across, up and the target. It passes over a column of row numbers.
export function guessRoles({ columns }, most) {
  const counts = ({ cells }) => cells.length > 3 && cells.every((cell, row) => Number(cell) === Number(cells[0]) + row);
  const all = columns.map((_, i) => i).filter((i) => filled(columns[i].cells));
  const useful = all.length > 3 && counts(columns[all[0]]) ? all.slice(1) : all;
  const numbers = useful.filter((i) => columns[i].numeric);
  const holdsClasses = ({ cells, numeric }) => {
    const present = cells.filter((cell) => !MISSING.test(cell));
    const { size } = new Set(present.map(fold));
    return !numeric && size > 1 && size <= most.classes && 2 * present.length > cells.length;
  };
  const labels = useful.findLast((i) => holdsClasses(columns[i]));
  const target =
    labels ?? (numbers.length > 2 ? numbers.at(-1) : (useful.findLast((i) => !columns[i].numeric) ?? useful.at(-1)));
  const [across, up] = [...numbers, ...columns.keys()].filter((i, at, list) => i !== target && list.indexOf(i) === at);
  return [across, up, target];
}

// The mark that a column's own numbers prove, else the one that the whole table does.
function decimalMark(column, { columns, separator }) {
  for (const cells of [column.cells, columns.flatMap((other) => (other.numeric ? other.cells : []))]) {
    const proofs = (mark, other) => cells.filter((cell) => NUMBER[mark].test(cell) && !NUMBER[other].test(cell)).length;
    const lead = proofs(".", ",") - proofs(",", ".");
    if (lead) return lead > 0 ? "." : ",";
  }
  const unclear = column.cells.find((cell) => cell.includes(",") || (separator === ";" && cell.includes(".")));
  if (unclear && isNumber(unclear))
    throw new PasteError(
      `In ${quote(column.name)}, ${quote(unclear)} could be a decimal or a number of thousands. Choose the decimal mark.`,
    );
  return ".";
}

function numbersOf(column, rows, sheet, chosenMark) {
  const units = new Set(rows.map((row) => column.cells[row].match(UNIT)?.[0].trim()));
  const cells = column.cells.map((cell) => (units.size === 1 ? cell.replace(UNIT, "") : cell));
  const mark = chosenMark || decimalMark({ ...column, cells }, sheet);
  return rows.map((row) => {
    const value = toNumber(cells[row], mark);
    if (Math.abs(value) < 1e100) return value;
    const fault = Number.isNaN(value) ? `is not a number like 1${mark}5` : "is too large";
    throw new PasteError(
      `On line ${sheet.lines[row]}, ${quote(column.cells[row])} in ${quote(column.name)} ${fault}. Correct it, or choose another column.`,
    );
  });
}

// Makes a table of the columns numbered in `roles`. Returns it with a report of how it was read.
export function makeTable(sheet, roles, most, mark = "") {
  if (new Set(roles).size < 3) throw new PasteError("Choose three different columns.");
  const [across, up, target] = roles.map((i) => sheet.columns[i]);
  const isWhole = (row) => [across, up, target].every(({ cells }) => !MISSING.test(cells[row]));
  const rows = [...sheet.lines.keys()].filter(isWhole);
  const gaps = sheet.lines.filter((_, row) => !isWhole(row));
  if (rows.length < 4)
    throw new PasteError(`Only ${rows.length} of the rows have all three values. At least 4 are needed.`);
  const [x1, x2] = [across, up].map((column) => numbersOf(column, rows, sheet, mark));

  let y = target.numeric ? numbersOf(target, rows, sheet, mark) : rows.map((row) => fold(target.cells[row]));
  const values = [...new Set(y)].sort((a, b) => (a < b ? -1 : 1));
  if (values.length === 1)
    throw new PasteError(
      `Every row of ${quote(target.name)} is the same, so there is nothing to learn. Choose another target.`,
    );
  if (values.length > most.classes && !target.numeric) {
    const examples = values.slice(0, 4).map(quote).join(", ");
    throw new PasteError(
      `${quote(target.name)} has ${values.length} classes, such as ${examples}. The playground shows up to ${most.classes}: keep fewer, or choose another target.`,
    );
  }
  const classes = values.length > most.classes ? [] : values.map((value) => target.cells[rows[y.indexOf(value)]]);
  if (classes.length) y = y.map((value) => values.indexOf(value));

  const report = [
    `Read ${rows.length} rows.`,
    `${quote(target.name)} is ${classes.length ? `a class: ${classes.map(quote).join(", ")}` : "a number to predict"}.`,
    ...sheet.notes,
  ];
  if (!target.numeric && new Set(rows.map((row) => target.cells[row])).size > classes.length)
    report.push("Labels that differ only in capitals are one class.");
  if (gaps.length)
    report.push(
      `Left out for a missing value: ${gaps.length} (line ${gaps.slice(0, 5).join(", ")}${gaps.length > 5 ? " and more" : ""}).`,
    );
  const table = {
    columns: [across.name, up.name, target.name],
    classes,
    X: x1.map((value, row) => [value, x2[row]]),
    y,
    kind: "measured",
  };
  return { table, report: report.join(" ") };
}
