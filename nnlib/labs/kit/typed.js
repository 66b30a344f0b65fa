// Read a number as people type it, and compare it with a question's answers.

const GROUPED = /^[1-9]\d{0,2}([ ,.'’])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?$/;

// The ways to read digits with no sign. "2,410" has two: the comma marks thousands, or decimals.
// Each reading has a `step`, which is what its last digit is worth.
function decimals(text) {
  const marker = text.match(GROUPED)?.[1];
  // The book writes a decimal point, so a single point never marks thousands.
  const isGrouped = marker && !/^\d+\.\d+$/.test(text);
  return [...(isGrouped ? [text.replaceAll(marker, "")] : []), text]
    .map((digits) => digits.replace(",", ".").match(/^(?=\.?\d)\d*\.?(\d*)(?:e([-+]?\d+))?$/i))
    .filter(Boolean)
    .map(([all, places, power = 0]) => ({ value: Number(all), step: 10 ** (power - places.length) }));
}

// The ways to read "3", "3/4" or "2 1/2". A fraction is exact, so its step is 0.
function unsigned(text) {
  const [, whole = 0, top, minus, bottom] = text.match(/^(?:(\d+) (?=\d+ ?\/ ?\d+$))?([^/]+?) ?\/ ?(-?)([^/]+)$/) ?? [];
  if (top === undefined) return decimals(text);
  const divided = (a, b) => ({ value: Number(whole) + a.value / (minus ? -b.value : b.value), step: 0 });
  return decimals(top).flatMap((a) => decimals(bottom).map((b) => divided(a, b)));
}

export function readings(typed) {
  const text = typed
    .replace(/^[^=≈]*[=≈]/, "") // a name in front, as in "x = 2"
    .replace(/[¼-¾⅐-⅞]/g, " $&") // so that 2½ becomes 2 1/2, and not 21/2
    .replace(/[²³¹⁰-⁹]/g, "^") // nor 2² twenty-two
    .normalize("NFKC") // full-width digits and signs become plain ones
    .replace(/[−\p{Dash_Punctuation}]/gu, "-")
    .replace(/[⁄÷]/g, "/")
    .replaceAll("。", ".")
    .replace(/\s+/g, " ")
    .trim();
  const [, sign, digits, percent] = text.match(/^([-+]?) ?(.*?) ?(%?)\.?$/);
  const scale = percent ? 100 : 1;
  return unsigned(digits)
    .map(({ value, step }) => ({ value: (sign === "-" ? -value : value) / scale, step: step / scale }))
    .filter(({ value }) => Number.isFinite(value));
}

const equal = (a, b) => Math.abs(a - b) <= 1e-9 * Math.abs(b);
// Is this the value, rounded or cut short? A whole number says too little to count as that.
const shortened = ({ value, step }, full) => step < 1 && Math.abs(value - full) < 0.999 * step;

// The reply to what was typed: { right, reason }, with no `right` if it cannot be judged yet.
export function judge(typed, { answers, decimals: places, otherwise }) {
  const numbers = readings(typed);
  if (!numbers.length) return { reason: "Type one number, such as 12, −0.5 or 3/4." };
  const rounded = (value) => (places === null ? value : Number(value.toFixed(places)));
  const right = answers.find((answer) => answer.right);
  const isRight = (number) =>
    equal(number.value, right.value) ||
    equal(number.value, rounded(right.value)) ||
    (equal(rounded(number.value), rounded(right.value)) && shortened(number, right.value));
  if (numbers.some(isRight)) return right;

  const listed = (test) => answers.find(({ value }) => numbers.some((number) => test(number, value)));
  const match = listed((number, value) => equal(rounded(number.value), rounded(value))) ?? listed(shortened);
  if (match !== right) return match ?? { right: false, reason: otherwise };
  const wanted = places === null ? "Give the exact number" : `Round to ${places} decimal${places === 1 ? "" : "s"}`;
  return { reason: `That is close. ${wanted}.` };
}
