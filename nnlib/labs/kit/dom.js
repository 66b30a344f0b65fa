// Small helpers for elements, colours and numbers.

// Children that are strings become text, never markup.
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  // Without this, JupyterLab takes the arrow keys and letters for its own shortcuts.
  if (node.tabIndex >= 0) node.dataset.lmSuppressShortcuts = "true";
  node.append(...children);
  return node;
}

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

// A name from kit.css, such as "prediction", which follows the light or dark theme.
export const colour = (name) => `var(--nn-${name})`;

// A fixed number of decimals, with a true minus sign and no "−0.00".
export function format(value, decimals = 2) {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : "too large";
  if (Math.abs(value) >= 1e7) return value.toExponential(1).replace("-", "−");
  const text = value.toFixed(decimals);
  return (Number(text) === 0 ? text.replace("-", "") : text).replace("-", "−");
}

// The number that format() shows. Compare this with a goal, or the lab may ask her to get 14.0 below 14
// when she has 13.98, or praise a score that looks no better than the last.
export const asShown = (value, decimals = 2) => Number(value.toFixed(decimals));

// A share as a percentage. One that is neither 0 nor 1 is never rounded to "0%" or "100%".
export function percent(share, decimals = 1) {
  const [shown, least] = [asShown(100 * share, decimals), 10 ** -decimals];
  if (shown === 0 && share > 0) return `under ${format(least, decimals)}%`;
  if (shown === 100 && share < 1) return `over ${format(100 - least, decimals)}%`;
  return `${format(shown, decimals)}%`;
}

// Such as 7.1 × 10⁻¹⁶, with at most so many digits.
export function scientific(value, digits = 2) {
  const [front, power] = value.toExponential(digits - 1).split("e").map(Number);
  const raised = String(power).replace(/./g, (c) => (c === "-" ? "⁻" : "⁰¹²³⁴⁵⁶⁷⁸⁹"[c]));
  return `${front === 1 ? "" : `${front}\u200a×\u200a`.replace("-", "−")}10${raised}`;
}

// As few digits as the number needs.
export const brief = (value) => String(Number(value.toPrecision(6))).replace("-", "−");

export const clamp = (value, low, high) => Math.min(high, Math.max(low, value));

export const linspace = (low, high, count) =>
  Array.from({ length: count }, (_, i) => low + ((high - low) * i) / (count - 1));

export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
