// A first guess at which pasted line is the header, and which lines are not data. She can correct both.
import { mean } from "../kit/dom.js";
import { COMMENT, filled, isMissing, isNumber, markShown, toNumber, unitOf } from "./paste_cells.js";

const TOTAL = /^((grand|sub)[- ]?)?(totaa?l[es]?|sum(a|me)?|mean|average|gesamt|итого|[合总小][计計]):?$/i;
const FIRM = 500; // the odds against a match by luck that count as evidence
const sum = (values) => values.reduce((total, value) => total + value, 0);
const variance = (values, centre = mean(values)) => sum(values.map((v) => (v - centre) ** 2)) / (values.length - 1);
const STATISTICS = {
  sum,
  mean,
  variance,
  sd: (values) => Math.sqrt(variance(values)),
  error: (values) => Math.sqrt(variance(values) / values.length),
  median: (values, sorted = values.toSorted((a, b) => a - b)) =>
    (sorted.at(values.length / 2) + sorted.at((values.length - 1) / 2)) / 2,
  min: (values) => Math.min(...values),
  max: (values) => Math.max(...values),
  count: (values) => values.length,
};

const valuesIn = ({ cells }, numeric) => cells.filter((cell, i) => numeric[i] && !isMissing(cell));

// Returns the header's record, or undefined if the data starts at once.
export function findHeader(records, numeric) {
  const units = numeric.map((_, i) => records.slice(-3).map(({ cells }) => unitOf(cells[i] ?? "")));
  // "24 h" over plain numbers is a name, and "<39" is a flawed number.
  const isValue = (cell, i) =>
    isNumber(cell.replace(/^[<>≤≥~]/, "")) && (!unitOf(cell) || units[i].includes(unitOf(cell)));
  const isData = ({ cells }) =>
    cells.length >= numeric.length &&
    cells.slice(numeric.length).every((cell) => !cell) &&
    cells.some((cell, i) => numeric[i] && isValue(cell, i)) &&
    cells.every((cell, i) => !numeric[i] || isMissing(cell) || isValue(cell, i));
  const first = Math.max(records.findIndex(isData), 0);
  // A line with too many cells is a title, unless no other line will do.
  const named = ({ cells }) =>
    COMMENT.test(cells[0]) ? 0 : filled(cells.slice(numeric.length)) ? numeric.length - 0.5 : filled(cells);
  const above = records.slice(0, first).filter((record) => named(record) >= Math.max(numeric.length - 1, 2));
  const most = Math.max(...above.map(named));
  if (most < filled(records[first].cells) && isScale(records.slice(first, first + 30), numeric)) return records[first];
  // Of two full rows with an empty line between them, the upper describes the export.
  const full = above.filter((record) => named(record) === most);
  const fullest = full.filter((record) => !record.cells[0].startsWith("#") || record === full.at(-1));
  return (
    fullest.find(({ line }, i) => fullest.at(-1).line - line === fullest.length - 1 - i) ??
    commentedNames(records[first - 1], numeric)
  );
}

// NumPy writes its header as a comment.
function commentedNames(record, numeric) {
  const names = record && COMMENT.test(record.cells[0]) && withoutHash(record.cells);
  return names?.length === numeric.length ? record : undefined;
}

export const withoutHash = ([first, ...rest]) =>
  COMMENT.test(first) ? [first.replace(COMMENT, ""), ...rest].filter(Boolean) : [first, ...rest];

// Whether the first row holds years, or evenly spaced numbers far from the rest, and the others do not.
function isScale(records, numeric) {
  const [own, ...below] = records.map((record) => valuesIn(record, numeric).map((cell) => toNumber(cell, ".")));
  const steps = (values) => values.slice(1).map((value, i) => value - values[i]);
  const areYears = (values) => values.length > 1 && values.every((v) => Number.isInteger(v) && v >= 1800 && v <= 2200);
  const isEven = (values) => values.length > 2 && steps(values).every((step, _, [one]) => step && step === one);
  const isApart = own.length > 5 || Math.min(...own) > 10 * Math.max(...below.flat());
  return [areYears, (values) => isApart && isEven(values)].some(
    (test) => test(own) && 2 * below.filter(test).length < below.length,
  );
}

// Returns a Map from each record that is not data to the reason, and the records that are in doubt.
export function findOthers(records, header, numeric) {
  const [reasons, doubts] = [new Map(), []];
  const first = records.findIndex(
    (record) => record.cells.length >= numeric.length && valuesIn(record, numeric).some(isNumber),
  );
  for (const [i, record] of records.entries()) {
    const { cells, line } = record;
    if (record === header) reasons.set(record, "header");
    else if (header ? line < header.line : i < first) reasons.set(record, "above the table");
    else if (String(cells) === String(header?.cells)) reasons.set(record, "the header again");
    else if (isRemark(record, numeric)) reasons.set(record, "no numbers");
  }
  const rows = records.filter((record) => !reasons.has(record));
  const mark = markShown(rows.slice(0, 50).flatMap((record) => valuesIn(record, numeric))) || ".";
  const numbers = rows.map(({ cells }) => numeric.map((is, i) => (is ? toNumber(cells[i] ?? "", mark) : NaN)));
  const labels = rows.map(({ cells }) => cells.find((cell) => !isMissing(cell) && !isNumber(cell)) ?? "");
  const bodyOf = (from, to) => numbers.slice(from, to).filter((_, k) => !reasons.has(rows[from + k]));
  const leave = (i) => reasons.set(rows[i], "worked out from other rows");
  let [since, suspect] = [0, {}];
  for (const [i, label] of labels.entries()) {
    const isNew = !label || labels.indexOf(label) === labels.lastIndexOf(label) || /^sub-?total/i.test(label);
    const group = label.includes(" ") ? labels.indexOf(label.replace(/ \S+$/, "")) : -1; // as "North Total"
    const [isNamed, inTail] = [TOTAL.test(label), i >= Math.max(rows.length - 10, 2)];
    if (!isNew || !(isNamed || inTail || (group >= 0 && group < i))) continue;
    const follows = inTail && reasons.has(rows[i - 1]);
    const end = suspect.row === i - 1 ? i - 1 : i;
    const bodies = i ? [bodyOf(group >= 0 ? group : since, end), bodyOf(0, end)] : [bodyOf(1)];
    const [{ odds, name }] = bodies
      .map((body) => statistic(numbers[i], body, isNamed || follows))
      .sort((a, b) => b.odds - a.odds);
    const isFirm = odds > FIRM;
    const standsOut = label ? i > 7 || new Set(labels).size < labels.length : rows[i].cells.includes("");
    if (isFirm && end < i && suspect.name !== name)
      [i - 1, i].forEach(leave); // as Min, then Max
    else if (
      (isFirm && ((name === "sum" && standsOut) || group >= 0)) ||
      (odds && follows) ||
      (isNamed && /sum|mean/.test(name))
    )
      leave(i);
    else if (isNamed || (i === rows.length - 1 && (isFirm || name === "sum"))) doubts.push(rows[i]);
    if (reasons.has(rows[i])) since = i + 1;
    else if (isFirm) suspect = { row: i, name };
  }
  return { reasons, doubts };
}

// Units, questions and remarks have no number where the rows have them. A footnote may have a year.
function isRemark(record, numeric) {
  const [values, { cells }] = [valuesIn(record, numeric), record];
  if (cells.length < numeric.length && (filled(cells) === 1 || /^([*#†%]|\p{L}+: )/u.test(cells[0]))) return true;
  return !values.some((cell) => /^\W*\d/.test(cell)) && (values.length > 0 || filled(cells) === 1);
}

// The statistic of `body` that `row` holds, and the odds against luck doing that.
function statistic(row, body, isExpected) {
  const pairs = row
    .map((value, i) => [value, body.map((other) => other[i]).filter(Number.isFinite)])
    .filter(([value, column]) => Number.isFinite(value) && column.some(Boolean));
  for (const [name, of] of Object.entries(STATISTICS)) {
    const odds = pairs.flatMap(([value, column]) => {
      const step = 0.1 ** value.toFixed(9).replace(/0+$/, "").split(".").at(-1).length; // how it is rounded
      if (!(Math.abs(of(column) - value) <= 0.51 * step)) return [];
      const isCommon = column.filter((other) => other === value).length > 1;
      const spread = name === "sum" ? Math.abs(value) : isCommon ? 0 : STATISTICS.sd(column) || 0;
      return [Math.max(spread / step, 1)];
    });
    if (odds.length > (isExpected ? 0.5 : 0.99) * pairs.length) return { name, odds: odds.reduce((a, b) => a * b) };
  }
  return { name: "", odds: 0 };
}
