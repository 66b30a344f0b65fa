// Where an axis has its ticks, and what is written at them.
import { scientific } from "./dom.js";

export const DIGIT_WIDTH = 7; // pixels, at the size of a tick's text

function places([low, high], wanted, log) {
  const [from, to] = log ? [Math.log10(low), Math.log10(high)] : [low, high];
  const rough = (to - from) / wanted;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(log ? 1 : 0, power * [1, 2, 5, 10].find((k) => k * power >= rough));
  const first = Math.ceil(from / step - 1e-9);
  const length = Math.floor(to / step + 1e-9) - first + 1;
  return Array.from({ length }, (_, i) => (first + i) * step).map((t) => (log ? 10 ** t : t));
}

// `value` with the digits that tell it from its neighbours on an axis, however far from 0 that lies.
export function axisText(value, [low, high]) {
  const finest = Math.floor(Math.log10(high - low)) - 3;
  if (Math.abs(value) < 10 ** finest / 2) return "0";
  const digits = Math.min(15, Math.max(1, Math.floor(Math.log10(Math.abs(value))) - finest + 1));
  const plain = value.toLocaleString("en", { maximumSignificantDigits: digits, useGrouping: false }).replace("-", "−");
  // One form for the whole axis: powers of ten, where they save a row of zeros.
  const size = Math.max(Math.abs(low), Math.abs(high));
  return high - low >= 1e7 || size < 1e-3 ? scientific(value, digits) : plain;
}

const logText = (value) => (value < 1e-3 || value >= 1e4 ? scientific(value, 3) : String(Number(value.toPrecision(4))));

// Pairs [value, text]. `given` may list numbers or such pairs; otherwise there are about `wanted`.
export function ticks(range, log, given, wanted) {
  const text = (value) => (log ? logText(value) : axisText(value, range));
  return (given ?? places(range, wanted, log)).map((tick) => (Array.isArray(tick) ? tick : [tick, text(tick)]));
}

export const widestText = (pairs) => DIGIT_WIDTH * Math.max(0, ...pairs.map(([, text]) => text.length));

// Ticks for a level axis of `width` pixels: fewer where their texts would touch.
export function levelTicks(range, log, given, width) {
  const pairs = ticks(range, log, given, Math.max(4, width / 60));
  if (given || log || pairs.length < 2) return pairs;
  const gap = (width * (pairs[1][0] - pairs[0][0])) / (range[1] - range[0]);
  const every = Math.ceil((widestText(pairs) + 10) / gap);
  return pairs.filter((_, i) => i % every === 0);
}
