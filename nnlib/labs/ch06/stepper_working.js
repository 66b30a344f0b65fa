// The stepper's card: one step's formula, its arrays with their shapes, and its arithmetic.
import { element } from "../kit/dom.js";
import { entryText, shapeOf, term, transpose } from "../kit/matrices.js";
import { PARAMETERS, nudgedSlope } from "./two_passes.js";

const div = (name, ...children) => element("div", { class: `nn-stepper-${name}` }, ...children);

// Text in which each ∂L/∂w is set as a fraction.
export function formula(text) {
  const piece = (part, k) => {
    if (k % 2 === 0) return part;
    const [top, bottom] = part.split("/").map((half) => element("span", {}, half));
    return element("span", { class: "nn-stepper-fraction" }, top, element("span", { class: "nn-unseen" }, "/"), bottom);
  };
  return div("formula", ...text.split(/(∂L\/∂\S+)/).map(piece));
}

// With one row the book uses small letters, plain numbers, and flat arrays of two.
export const nameOf = (name, oneRow) => (oneRow ? name.toLowerCase() : name);

export function shapeText(name, array, oneRow) {
  if (name === "loss" || (oneRow && array.flat().length === 1)) return "number";
  return oneRow ? `(${array.flat().length},)` : shapeOf(array);
}

function matrix(token, arrays, { oneRow, row }, isResult) {
  const [name, turned] = token.split(".");
  const stored = oneRow ? [arrays[name].flat()] : arrays[name];
  const array = turned ? transpose(stored) : stored;
  const hasRows = !oneRow && stored.length === arrays.X.length;
  const cell = (value, i, j) =>
    element("span", hasRows && (turned ? j : i) === row ? { class: "nn-stepper-row" } : {}, entryText(value));
  const grid = div("grid", ...array.flatMap((values, i) => values.map((value, j) => cell(value, i, j))));
  grid.style.gridTemplateColumns = `repeat(${array[0].length}, auto)`;
  grid.classList.toggle("nn-stepper-result", isResult);
  grid.classList.toggle("nn-stepper-slopes", name.startsWith("d"));
  const label = nameOf(name === "on" ? "relu_slope(Z1)" : token, oneRow);
  return div("array", element("b", {}, label), grid, element("span", {}, shapeText(name, array, oneRow)));
}

export function calculation(name, layout, arrays, view) {
  const piece = (token) =>
    token.split(".")[0] in arrays ? matrix(token, arrays, view, false) : div("sign", token.replace(/[×/]/g, " $& ").trim());
  const result = div("equals", div("sign", "="), matrix(name, arrays, view, true));
  return div("arrays", ...layout.split(" ").map(piece), result);
}

// How entry [i, j] of each array is worked out.
function workings({ X, y, W1, b1, W2, b2, Z1, A1, y_hat, error, on, dy_hat, dA1, dZ1 }) {
  const overRows = (f) => X.map((_, row) => f(row)).join(" + ");
  const shared = X.length > 1 ? ` / ${X.length}` : "";
  const squares = overRows((r) => `${term(error[r][0])}²`);
  return {
    Z1: (i, j) => `${term(X[i][0])} × ${term(W1[0][j])} + ${term(b1[0][j])}`,
    A1: (i, j) => `relu(${entryText(Z1[i][j])})`,
    y_hat: (i) => `${A1[i].map((a, k) => `${term(a)} × ${term(W2[k][0])}`).join(" + ")} + ${term(b2[0][0])}`,
    loss: () => (shared ? `(${squares})${shared}` : squares),
    dy_hat: (i) => `2 × (${entryText(y_hat[i][0])} − ${term(y[i][0])})${shared}`,
    dW2: (i) => overRows((r) => `${term(A1[r][i])} × ${term(dy_hat[r][0])}`),
    db2: () => overRows((r) => term(dy_hat[r][0])),
    dA1: (i, j) => `${term(W2[j][0])} × ${term(dy_hat[i][0])}`,
    dZ1: (i, j) => `${term(dA1[i][j])} × ${on[i][j]}`,
    dW1: (i, j) => overRows((r) => `${term(X[r][0])} × ${term(dZ1[r][j])}`),
    db1: (i, j) => overRows((r) => term(dZ1[r][j])),
  };
}

// A line for each entry that the diagram lights. A slope is also measured, by a nudge.
export function arithmetic(name, arrays, { oneRow, row }) {
  const perRow = !oneRow && arrays[name].length === arrays.X.length;
  const entries = arrays[name].flatMap((values, i) => (perRow && i !== row ? [] : values.map((value, j) => [value, i, j])));
  const lines = entries.map(([value, i, j], k) => {
    const owner = [perRow && `row ${row}`, entries.length > 1 && `unit ${"AB"[k]}`].filter(Boolean).join(", ");
    const line = div("sum", owner && `${owner}: `, `${workings(arrays)[name](i, j)} = `, element("b", {}, entryText(value)));
    if (name.startsWith("d")) line.append(" ", element("i", {}, `a nudge gives ${entryText(nudgedSlope(arrays, name.slice(1), i, j))}`));
    return line;
  });
  return div("sums", ...lines);
}

export function updateArithmetic(arrays, next, rate, oneRow) {
  const lines = PARAMETERS.flatMap((name) =>
    arrays[name].flat().map((value, k, all) => {
      const owner = `${nameOf(name, oneRow)}${all.length > 1 ? `, unit ${"AB"[k]}` : ""}`;
      const working = `${owner}: ${entryText(value)} − ${rate} × ${term(arrays[`d${name}`].flat()[k])} = `;
      return div("sum", working, element("b", {}, entryText(next[name].flat()[k])));
    }),
  );
  return div("sums", ...lines);
}
