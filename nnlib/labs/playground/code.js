// Writes the network on screen as a Python program, with its data and weights.
// The reader's own words appear only inside string literals.
import { INPUTS } from "./data.js";

const ACTIVATIONS = {
  identity: ["Z", "np.ones_like(Z)"],
  tanh: ["np.tanh(Z)", "1 - np.tanh(Z) ** 2"],
  sigmoid: ["sigmoid(Z)", "sigmoid(Z) * (1 - sigmoid(Z))"],
  relu: ["np.maximum(Z, 0)", "np.where(Z > 0, 1, 0)"],
  leaky_relu: ["np.where(Z > 0, Z, 0.1 * Z)", "np.where(Z > 0, 1, 0.1)"],
};

// For each loss: the prediction from the last Z, the loss, and its gradient with respect to Z.
const LOSSES = {
  mse: ["Z", "np.mean((Z - y) ** 2)", "2 * (Zs[-1] - y) / len(y)"],
  binary_crossentropy: ["sigmoid(Z)", "np.mean(np.logaddexp(0, Z) - y * Z)", "(sigmoid(Zs[-1]) - y) / len(y)"],
  crossentropy: [
    "softmax(Z)",
    "np.mean(np.logaddexp.reduce(Z, axis=1) - Z[np.arange(len(y)), y])",
    "(softmax(Zs[-1]) - np.eye(3)[y]) / len(y)",
  ],
};

// What each optimizer remembers for parameter array k, and the direction that it steps against.
const OPTIMIZERS = {
  sgd: [[], [], "gradient"],
  momentum: [["velocity"], ["velocity[k] = 0.9 * velocity[k] + gradient"], "velocity[k]"],
  rmsprop: [
    ["square"],
    ["square[k] = 0.99 * square[k] + 0.01 * gradient**2"],
    "gradient / (np.sqrt(square[k]) + 1e-8)",
  ],
  adam: [
    ["mean", "square", "steps"],
    [
      "steps[k] += 1",
      "mean[k] = 0.9 * mean[k] + 0.1 * gradient",
      "square[k] = 0.999 * square[k] + 0.001 * gradient**2",
      "size = np.sqrt(square[k] / (1 - 0.999 ** steps[k])) + 1e-8",
    ],
    "mean[k] / (1 - 0.9 ** steps[k]) / size",
  ],
};

const SIGMOID = `def sigmoid(Z):
    return np.exp(-np.logaddexp(0, -Z))  # 1 / (1 + exp(-Z)), with no overflow`;

const SOFTMAX = `def softmax(Z):
    powers = np.exp(Z - Z.max(axis=1, keepdims=True))
    return powers / powers.sum(axis=1, keepdims=True)`;

const list = (values) => `[${values.join(", ")}]`;
const strings = (words) => list(words.map((word) => JSON.stringify(word)));
const indent = (lines, depth) => lines.map((line) => `${" ".repeat(depth)}${line}\n`).join("");

function matrix(rows, perLine, margin) {
  const lines = [];
  for (let i = 0; i < rows.length; i += perLine)
    lines.push(
      `${rows
        .slice(i, i + perLine)
        .map(list)
        .join(", ")},`,
    );
  return `np.array([\n${indent(lines, margin + 4)}${" ".repeat(margin)}], dtype=float)`;
}

function inputs({ rows }) {
  const scales = (name) => list(rows.scales.map((scale) => scale[name]));
  const scaling = rows.scaled
    ? `    # Scaled by the mean and standard deviation of the training rows.\n    points = (np.asarray(points) - ${scales("mean")}) / ${scales("spread")}\n`
    : "";
  return `def inputs(points):
    """Turn places on the plot, (rows, 2), into the network's inputs."""
${scaling}    x1, x2 = np.asarray(points, dtype=float).T
    return np.column_stack(${list(rows.inputs.map((name) => INPUTS[name].code))})`;
}

function predict({ rows }, body, outputs) {
  const meaning = { 0: "the predicted target", 2: "the probability of classes[1]", 3: "the probability of each class" }[
    rows.classes
  ];
  return `def predict(points):
    """Return ${meaning} at each place: (rows, ${rows.outputs})."""
${body}    return ${outputs}${rows.scaled && !rows.classes ? " * y_spread + y_mean" : ""}`;
}

function numbers({ rows, net }) {
  const { table, points, held, yScale, scaled, classes } = rows;
  const layers = net.save();
  const target =
    classes > 2
      ? "table[:, 2].astype(int)"
      : scaled && !classes
        ? "(table[:, 2:3] - y_mean) / y_spread"
        : "table[:, 2:3]";
  const lines = [
    `columns = ${strings(table.columns)}`,
    classes ? `classes = ${strings(table.classes)}` : scaled && `y_mean, y_spread = ${yScale.mean}, ${yScale.spread}`,
    "# Each row holds those three columns, then 1 if it is held out for validation.",
    `table = ${matrix(
      points.map((point, row) => [...point, table.y[row], Number(held[row])]),
      3,
      0,
    )}`,
    `X, y, held = inputs(table[:, :2]), ${target}, table[:, 3] == 1`,
  ];
  return `# One array for each layer, as they stood in the playground.
weights = [\n${indent(
    layers.map((layer) => `${matrix(layer.weights, 1, 4)},`),
    4,
  )}]
biases = [\n${indent(
    layers.map((layer) => `np.array([${list(layer.bias[0])}], dtype=float),`),
    4,
  )}]

${lines.filter(Boolean).join("\n")}`;
}

const settings = ({ batch_size: batch, learning_rate: rate, l1, l2 }) =>
  `batch_size=${batch}, learning_rate=${rate}, l1=${l1}, l2=${l2}`;

function report({ rows }, loss) {
  const validation = rows.held.includes(true) ? `\nprint("validation loss:", ${loss}(X[held], y[held]))` : "";
  return `print("training loss:", ${loss}(X[~held], y[~held]))${validation}
print("first predictions:", predict(table[:3, :2]))`;
}

export function numpyCode(trainer) {
  const { rows, values } = trainer;
  const [activate, slope] = ACTIVATIONS[values.activation];
  const [prediction, loss, lossGradient] = LOSSES[rows.loss];
  const [memories, remember, direction] = OPTIMIZERS[values.optimizer];
  const parts = [
    `"""The network from the playground, in NumPy alone. Its weights and data are at the end."""\n\nimport numpy as np`,
    inputs(trainer),
    (activate + prediction).includes("sigmoid") && SIGMOID,
    prediction.includes("softmax") && SOFTMAX,
    `def activation(Z):\n    return ${activate}`,
    `def slope(Z):\n    return ${slope}`,
    `def forward(X):
    """Return what goes into each layer, and each layer's weighted sums."""
    As, Zs = [X], [X @ weights[0] + biases[0]]
    for W, b in zip(weights[1:], biases[1:]):
        As.append(activation(Zs[-1]))
        Zs.append(As[-1] @ W + b)
    return As, Zs`,
    predict(trainer, "    Z = forward(inputs(points))[1][-1]\n", prediction),
    `def loss(X, y):\n    Z = forward(X)[1][-1]\n    return ${loss}`,
    `def backward(X, y):
    """Return the loss's gradient for each layer's weights, and for each layer's bias."""
    As, Zs = forward(X)
    dZ = ${lossGradient}
    dWs, dbs = [], []
    for layer in reversed(range(len(weights))):
        dWs.insert(0, As[layer].T @ dZ)
        dbs.insert(0, dZ.sum(axis=0, keepdims=True))
        if layer > 0:
            dZ = (dZ @ weights[layer].T) * slope(Zs[layer - 1])
    return dWs, dbs`,
    `def train(X, y, epochs, ${settings(values)}):
    rng = np.random.default_rng(${values.seed})
    parameters = weights + biases
${indent(
  memories.map((name) => `${name} = [0] * len(parameters)`),
  4,
)}    for _ in range(epochs):
        order = rng.permutation(len(X))
        for start in range(0, len(X), batch_size):
            batch = order[start : start + batch_size]
            dWs, dbs = backward(X[batch], y[batch])
            dWs = [dW + l1 * np.sign(W) + 2 * l2 * W for dW, W in zip(dWs, weights)]
            for k, gradient in enumerate(dWs + dbs):
${indent(remember, 16)}                parameters[k] -= learning_rate * ${direction}`,
    `${numbers(trainer)}

# To train further, take the # off the next line.
# train(X[~held], y[~held], epochs=100)
${report(trainer, "loss")}\n`,
  ];
  return parts.filter(Boolean).join("\n\n\n");
}

export function nnlibCode(trainer) {
  const { net, rows, values } = trainer;
  const dense = ({ inputs: count, units, activation }) =>
    `net.add_layer(Dense(${count}, ${units}${activation === "identity" ? "" : `, activation="${activation}"`}))`;
  const parts = [
    `"""The network from the playground, in nnlib. Its weights and data are at the end."""

import numpy as np

from nnlib import Dense, Network

net = Network(random_state=${values.seed})
${indent(net.layers.map(dense), 0)}net.compile(loss="${rows.loss}", optimizer="${values.optimizer}")`,
    inputs(trainer),
    predict(trainer, "", "net.predict(inputs(points))"),
    `${numbers(trainer)}

for layer, W, b in zip(net.layers, weights, biases):
    layer.weights, layer.bias = W, b

# To train further, take the # off the next line.
# net.train(X[~held], y[~held], epochs=100, ${settings(values)})
${report(trainer, "net.test")}\n`,
  ];
  return parts.join("\n\n\n");
}
