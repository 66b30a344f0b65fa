// Cuts pasted text into cells, and reads a cell as read_table would.
const NULL = /^(|na|nan|nat|<na>|null|none|missing)$/i;
// Any other mark for "missing" has signs in it, few letters and no digit, such as : or .a or n/d.
const MARK = /^(#[^\s\d]+0?[!?]?|(?=.*[^\p{L}\s])[^\p{L}\d<>≤≥~+∞]*(\p{L}[^\p{L}\d<>≤≥~+∞]*){0,3})$/u;
const UNIT = /[$€£¥₹%]|^(CHF|EUR|USD|GBP)|(?<=\d)\s[a-zµ°][a-z/²³]{0,5}$/i;
// A number with each decimal mark. The other mark, a space or an apostrophe may group its thousands.
const NUMBER = {
  ".": /^[-+]?(([1-9]\d{0,2}([,\s'’]\d{3})+|\d+)(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i,
  ",": /^[-+]?(([1-9]\d{0,2}([.\s'’]\d{3})+|\d+)(,\d+)?|,\d+)(e[-+]?\d+)?$/i,
};
export const COMMENT = /^([#%]+( (?!of )|$)|sep=)/;

export const filled = (cells) => cells.filter(Boolean).length;
export const unitOf = (text) => text.match(UNIT)?.[0].trim() ?? "";
export const isMissing = (text) => NULL.test(text) || MARK.test(text);
export const isNumber = (text) => [".", ","].some((mark) => !Number.isNaN(toNumber(text, mark)));

export function toNumber(text, mark) {
  const plain = text
    .replace(UNIT, "")
    .trim()
    .replace(/[−–]/g, "-")
    .replace(/^\((.+)\)$/, "-$1"); // as accountants write it
  if (!NUMBER[mark].test(plain)) return NaN;
  const value = Number(plain.replace(mark === "." ? /[,\s'’]/g : /[.\s'’]/g, "").replace(",", "."));
  return unitOf(text) === "%" ? value / 100 : value;
}

// The decimal mark that these cells prove, or "": 2,5 proves a comma, and 1,234 nothing.
export function markShown(cells) {
  const count = (mark) => cells.filter((cell) => !Number.isNaN(toNumber(cell, mark))).length;
  return [",", "", "."][Math.sign(count(".") - count(",")) + 1];
}

export function commonest(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].reduce((best, entry) => (entry[1] >= best[1] ? entry : best), [0, 0])[0];
}

// The lines that hold anything, each as { line, cells }. Quotation marks protect a cell that they
// wrap. One that stands alone is a ditto mark.
export function split(text, separator) {
  const [edge, pad] = separator === " " ? [" \t", "[ \t]*"] : [separator, " *"];
  const wrapped = `=?"(?![${edge}\n])((?:[^"]|"")*)"(?= *[${edge}\n])`;
  const cell = new RegExp(`${pad}(?:${wrapped}|([^${edge}\n]*))(${pad}\n|${pad}[${edge}])`, "y");
  const records = [];
  let [cells, line] = [[], 1];
  for (let match; (match = cell.exec(text));) {
    cells.push((match[1]?.replaceAll('""', '"') ?? match[2]).trim());
    if (match[3].endsWith("\n")) {
      if (filled(cells)) records.push({ line, cells });
      cells = [];
    }
    line += match[0].split("\n").length - 1;
  }
  return records;
}

// The separator is the one that gives rows of one width, with no cell that could be cut further.
export function chooseSeparator(text) {
  const lines = text.split("\n", 300).filter((line) => line.trim() && !COMMENT.test(line));
  const sample = `${lines.slice(-30).join("\n")}\n`;
  const isWhole = (cell) => isNumber(cell) || (!/[\t;|,]/.test(cell) && cell.split(" ").filter(isNumber).length < 2);
  const merit = (separator) => {
    const rows = split(sample, separator).map(({ cells }) => cells);
    const width = commonest(rows.map((cells) => cells.length));
    const whole = rows.filter((cells) => cells.length === width).flatMap((cells) => cells.filter(isWhole));
    return width > 1 ? (whole.length * Math.min(width, 3)) / width + 0.01 : 0;
  };
  const separators = ["\t", ";", "|", ",", " "];
  const merits = separators.map(merit);
  return separators[merits.indexOf(Math.max(...merits))];
}
