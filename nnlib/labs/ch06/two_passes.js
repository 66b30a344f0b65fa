// Chapter 6's forward and backward passes, with every array kept under its name in the book.
import { mapEntries, product, sum, transpose, weightedSums } from "../kit/matrices.js";
import { relu, reluSlope } from "../kit/network.js";

export const PARAMETERS = ["W1", "b1", "W2", "b2"];

// `given` holds X, y and the parameters. A nudge { name, i, j, by } moves one entry of any array.
export function forward(given, nudge) {
  const arrays = { ...given };
  const keep = (name, array) => {
    const moved = (value, i, j) => (i === nudge.i && j === nudge.j ? value + nudge.by : value);
    arrays[name] = name === nudge?.name ? mapEntries(array, moved) : array;
  };
  for (const name of PARAMETERS) keep(name, given[name]);
  keep("Z1", weightedSums(arrays.X, arrays.W1, arrays.b1));
  keep("A1", mapEntries(arrays.Z1, relu));
  keep("y_hat", weightedSums(arrays.A1, arrays.W2, arrays.b2));
  arrays.error = mapEntries(arrays.y_hat, (value, i) => value - arrays.y[i][0]);
  arrays.loss = [[sum(arrays.error.map(([error]) => error ** 2)) / arrays.y.length]];
  return arrays;
}

export function bothPasses(given) {
  const arrays = forward(given);
  const { X, Z1, A1, W2, error } = arrays;
  const sumRows = (A) => [transpose(A).map(sum)];
  const dy_hat = mapEntries(error, (value) => (2 * value) / X.length);
  const dA1 = product(dy_hat, transpose(W2));
  const on = mapEntries(Z1, reluSlope);
  const dZ1 = mapEntries(dA1, (value, i, j) => value * on[i][j]);
  const [dW2, dW1] = [product(transpose(A1), dy_hat), product(transpose(X), dZ1)];
  return { ...arrays, on, dy_hat, dW2, db2: sumRows(dy_hat), dA1, dZ1, dW1, db1: sumRows(dZ1) };
}

// The slope of the loss for one entry, found without the backward pass.
export function nudgedSlope(given, name, i, j) {
  const loss = (by) => forward(given, { name, i, j, by }).loss[0][0];
  return (loss(1e-6) - loss(-1e-6)) / 2e-6;
}

export function updated(arrays, rate) {
  const step = (name) => mapEntries(arrays[name], (value, i, j) => value - rate * arrays[`d${name}`][i][j]);
  return Object.fromEntries(PARAMETERS.map((name) => [name, step(name)]));
}
