// The playground's settings as they stand in the page's address: ?dataset=spiral&hidden=8,8.
// Points and weights stay out: a link is easily passed on, and they may be private.
import { quote } from "./words.js";

const ADDED_BY_OTHERS = /^(utm_.*|fbclid|gclid)$/; // by mail and social sites
const number = (text) => (/^\d*\.?\d+(e-?\d+)?$/.test(text) ? Number(text) : NaN);
const within = (value, low, high) => low <= value && value <= high;
const list = (text) => (text ? text.split(",") : []);

// For each setting: how to read it, what makes it right, and that rule in words.
function rules({ controls, content: { most, inputs } }) {
  const whole = (low, high) => (value) => Number.isInteger(value) && within(value, low, high);
  const seed = [number, whole(0, most.seed), `a whole number from 0 to ${most.seed}`];
  const found = {};
  for (const [name, { options, low, high }] of Object.entries(controls)) {
    const words = options?.map(([word]) => word);
    if (words) found[name] = [String, (word) => words.includes(word), `one of ${words.join(", ")}`];
    else if (name === "batch_size") found[name] = [number, whole(low, high), `a whole number from ${low} to ${high}`];
    else found[name] = [number, (value) => within(value, low, high), `a number from ${low} to ${high}`];
  }
  const hidden = [
    (text) => list(text).map(number),
    (layers) => layers.length <= most.layers && layers.every(whole(1, most.units)),
    `up to ${most.layers} layers of 1 to ${most.units} units, such as 4,2`,
  ];
  const known = (names) => names.length > 0 && names.length === inputs.filter((name) => names.includes(name)).length;
  return { ...found, hidden, inputs: [list, known, `some of ${inputs.join(", ")}`], seed, shuffle: seed };
}

// Returns every setting, and a sentence for each part of `query` that could not be used.
export function readAddress(query, spec) {
  const known = rules(spec);
  const values = Object.fromEntries(Object.keys(known).map((name) => [name, spec.start[name]]));
  const problems = [];
  for (const [name, text] of new URLSearchParams(query)) {
    if (ADDED_BY_OTHERS.test(name)) continue;
    if (!Object.hasOwn(known, name)) {
      problems.push(`There is no setting ${quote(name)}.`);
      continue;
    }
    const [read, isRight, rule] = known[name];
    if (isRight(read(text))) values[name] = read(text);
    else problems.push(`${name} must be ${rule}, not ${quote(text)}.`);
  }
  return { values, problems };
}

export function writeAddress(values, spec) {
  const changed = Object.keys(rules(spec)).filter((name) => String(values[name]) !== String(spec.start[name]));
  return changed.map((name) => `${name}=${encodeURIComponent(values[name]).replaceAll("%2C", ",")}`).join("&");
}
