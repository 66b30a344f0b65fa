// How the playground writes numbers, and the reader's own text, into its sentences.
import { brief, format } from "../kit/dom.js";

// Four significant digits, whatever the size.
export function rounded(value) {
  const isExtreme = Math.abs(value) >= 1e7 || (value !== 0 && Math.abs(value) < 1e-4);
  return isExtreme ? value.toExponential(3).replaceAll("-", "−") : brief(Number(value.toPrecision(4)));
}

// One term of a sum, with its sign. The first has no plus.
export const term = (value, isFirst) =>
  isFirst ? format(value) : `${value < 0 ? "−" : "+"} ${format(Math.abs(value))}`;

export const quote = (text) => `“${text.length > 30 ? `${text.slice(0, 30)}…` : text}”`;
