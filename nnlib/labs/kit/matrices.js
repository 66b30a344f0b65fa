// Small matrices as lists of rows, for the labs that show every entry.
import { format } from "./dom.js";

export const mapEntries = (A, f) => A.map((row, i) => row.map((value, j) => f(value, i, j)));

export const transpose = (A) => A[0].map((_, j) => A.map((row) => row[j]));

export const sum = (values) => values.reduce((total, value) => total + value, 0);

export const product = (A, B) =>
  A.map((row) => B[0].map((_, j) => sum(row.map((value, k) => value * B[k][j]))));

// X @ W + b, where b is one row.
export const weightedSums = (X, W, b) => mapEntries(product(X, W), (value, i, j) => value + b[0][j]);

export const shapeOf = (A) => `(${A.length}, ${A[0].length})`;

// An entry, with no zeros at the end of its decimals.
export const entryText = (value, decimals = 4) => format(value, decimals).replace(/\.?0+$/, "");

// The same, in brackets if it is negative, to stand in a calculation.
export const term = (value) => entryText(value).replace(/^−.*/, "($&)");
