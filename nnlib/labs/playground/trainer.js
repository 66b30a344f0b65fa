// The playground's network: built from the lab's values, and trained a slice of time at a go.
import { mean } from "../kit/dom.js";
import { LOSSES, Network } from "../kit/network.js";
import { draw, Rows } from "./data.js";

const MOST_RECORDS = 400;
const DIVERGED = 1e6; // a training loss this many times the first one

// Values are compared as text, because Jupyter hands back equal copies of what it is sent.
const texts = new WeakMap();
const textOf = (value) => texts.get(value) ?? texts.set(value, JSON.stringify(value)).get(value);

export class Trainer {
  constructor(content) {
    this.content = content;
    this.version = 0; // goes up whenever the rows or a weight change
  }

  // Catches up with whatever the reader or Python has changed.
  follow(values) {
    const { dataset, noise, held_out: heldOut, shuffle, inputs, points, optimizer } = values;
    this.values = values;
    const rowsKey = JSON.stringify([dataset, noise, heldOut, shuffle, inputs]) + textOf(points);
    if (rowsKey !== this.rowsKey) {
      this.rows = new Rows(this.content.tables[dataset] ?? points, values, this.content.normals);
      Object.assign(this, { rowsKey, waiting: [], version: this.version + 1 });
    }
    const netKey = JSON.stringify([this.rows.loss, ...this.content.restarts.map((name) => values[name])]);
    if (netKey !== this.netKey || textOf(values.weights) !== this.weightsKey) this.build(netKey);
    if (optimizer !== this.optimizer) this.net.compile(this.rows.loss, (this.optimizer = optimizer));
  }

  // Makes the next `follow` drop any training that has not been handed over.
  forget() {
    this.netKey = null;
  }

  build(netKey) {
    const { inputs, hidden, activation, optimizer, seed, weights, history } = this.values;
    const net = new Network([inputs.length, ...hidden, this.rows.outputs], {
      activation,
      loss: this.rows.loss,
      optimizer,
      seed,
    });
    const shapes = (layers) => String(layers.map((layer) => [layer.weights.length, layer.weights[0].length]));
    const fits = shapes(weights) === shapes(net.save());
    let used = 0;
    for (const layer of net.layers) {
      const spread = Math.sqrt((layer.activation.endsWith("relu") ? 2 : 1) / layer.inputs);
      layer.weights.set(layer.weights.map(() => draw(this.content.normals, seed, used++) * spread));
    }
    if (fits) net.load(weights);
    const records =
      (fits && history.epoch?.map((epoch, i) => [epoch, history.loss[i], history.validation_loss[i]])) || [];
    Object.assign(this, { net, netKey, optimizer, records, weightsKey: textOf(weights), waiting: [] });
    Object.assign(this, {
      epoch: records.at(-1)?.[0] ?? 0,
      fresh: !fits,
      unsent: false,
      diverged: null,
      version: this.version + 1,
    });
  }

  // The weights and the losses so far, for the lab's values and so for Python.
  handOver() {
    const column = (i) => this.records.map((record) => record[i]);
    const weights = this.net.save();
    Object.assign(this, { weightsKey: textOf(weights), unsent: false });
    return { weights, history: { epoch: column(0), loss: column(1), validation_loss: column(2) } };
  }

  edit(array, index, value) {
    array[index] = value;
    this.touch();
  }

  touch() {
    Object.assign(this, { fresh: false, unsent: true, diverged: null, version: this.version + 1 });
  }

  // Trains to the end of the epoch, or until the time is up. Returns false if it cannot go on.
  advance(milliseconds = Infinity) {
    const deadline = performance.now() + milliseconds;
    const { net, values } = this;
    const { X, y } = this.rows.training;
    if (!y.length) return false;
    if (!this.records.length) this.record();
    if (!this.waiting.length) this.waiting = net.random.permutation(y.length);
    const before = net.parameters.slice();
    const ceiling = DIVERGED * Math.max(1, this.records[0][1]);
    do {
      const rows = this.waiting.splice(0, values.batch_size);
      net.step(X, y, { rows, learningRate: values.learning_rate, l1: values.l1, l2: values.l2 });
    } while (this.waiting.length && performance.now() < deadline);
    this.touch();
    if (!(this.scores().training.loss < ceiling && net.parameters.every(Number.isFinite))) {
      net.parameters.set(before);
      net.compile(net.loss, this.optimizer);
      this.touch();
      this.diverged = values.learning_rate;
      return false;
    }
    if (!this.waiting.length) {
      this.epoch += 1;
      this.record();
    }
    return true;
  }

  // The newest epoch is always there. Older ones thin out, so a long run stays cheap to draw.
  record() {
    const { training, validation } = this.scores();
    const gap = 2 ** Math.max(0, Math.ceil(Math.log2(this.epoch / MOST_RECORDS)));
    this.records = this.records.filter(([epoch]) => epoch % gap === 0);
    this.records.push([this.epoch, training.loss, validation?.loss ?? null]);
  }

  // The loss, and accuracy or R², of the training and the validation rows. Null where there are none.
  scores() {
    if (this.scored?.version !== this.version) {
      const [training, validation] = [this.rows.training, this.rows.validation].map((side) => this.score(side));
      this.scored = { version: this.version, training, validation };
    }
    return this.scored;
  }

  score({ X, y }) {
    if (!y.length) return null;
    const { classes, outputs: width } = this.rows;
    const outputs = this.net.forward(X);
    const loss = LOSSES[this.net.loss][0](y, outputs);
    if (!classes) {
      const centre = mean(y);
      return { loss, r2: 1 - loss / mean(y.map((value) => (value - centre) ** 2)) };
    }
    const largest = (logits) => logits.indexOf(Math.max(...logits));
    const guess = (row) =>
      width > 1 ? largest(outputs.subarray(row * width, (row + 1) * width)) : Number(outputs[row] > 0);
    return { loss, accuracy: mean(y.map((label, row) => Number(guess(row) === label))) };
  }

  // Fills in the gradient of the loss over all training rows.
  // Returns the number of a layer whose ReLU units are off for every row, or 0.
  findGradients() {
    const { X, y } = this.rows.training;
    this.net.gradient.fill(0);
    if (!y.length) return 0;
    this.net.gradients(X, y);
    return 1 + this.net.layers.findIndex(({ activation, a }) => activation === "relu" && !a.some((value) => value > 0));
  }
}
