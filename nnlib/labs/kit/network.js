// The mathematics of nnlib's Network, for the labs. Tests hold the two equal.
//
//   const net = new Network([2, 4, 1], { activation: "tanh", loss: "binary_crossentropy", optimizer: "adam", seed: 0 });
//   const X = flat([[0, 1], [1, 1]]), y = [1, 0];       // a matrix is one flat array, row after row
//   net.step(X, y, { learningRate: 0.05 });             // one step on all rows, or on `rows: [3, 7]`
//   net.epoch(X, y, { learningRate: 0.05, batchSize: 16, l2: 0.001 });
//   net.predict(X); net.test(X, y); net.gradients(X, y);
//   net.layers[0].weights[input * units + unit]         // also bias, weightGradient, biasGradient, a
//
//   const adam = new OPTIMIZERS.adam();                 // optimizers work on any flat vector
//   adam.step(parameters, gradient, learningRate);

// Seeded random numbers. They are not NumPy's: to match a chapter, send its weights and call load.
export function generator(seed) {
  let state = seed >>> 0;
  const uniform = (low = 0, high = 1) => {
    // A counter, scrambled by multiplying and shifting.
    state = (state + 0x9e3779b9) >>> 0;
    let bits = Math.imul(state ^ (state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return low + ((high - low) * ((bits ^ (bits >>> 16)) >>> 0)) / 2 ** 32;
  };
  const normal = (mean = 0, spread = 1) =>
    mean + spread * Math.sqrt(-2 * Math.log(1 - uniform())) * Math.cos(2 * Math.PI * uniform());
  const permutation = (count) => {
    const order = Array.from({ length: count }, (_, i) => i);
    for (let i = count - 1; i > 0; i--) {
      const j = Math.floor(uniform(0, i + 1));
      [order[i], order[j]] = [order[j], order[i]];
    }
    return order;
  };
  return { uniform, normal, permutation };
}

export const flat = (rows) => Float64Array.from(rows.flat());

export const nested = (values, width) =>
  Array.from({ length: values.length / width }, (_, i) => Array.from(values.slice(i * width, (i + 1) * width)));

// Each slope takes z, the activation's input.
export const identity = (z) => z;
export const identitySlope = () => 1;
export const sigmoid = (z) => 1 / (1 + Math.exp(-z));
export const sigmoidSlope = (z) => sigmoid(z) * (1 - sigmoid(z));
export const relu = (z) => Math.max(z, 0);
export const reluSlope = (z) => (z > 0 ? 1 : 0);
export const leakyRelu = (z, alpha = 0.1) => (z > 0 ? z : alpha * z);
export const leakyReluSlope = (z, alpha = 0.1) => (z > 0 ? 1 : alpha);
export const tanh = (z) => 1 - 2 / (Math.exp(2 * z) + 1); // quicker than Math.tanh
export const tanhSlope = (z) => 1 - tanh(z) ** 2;

export const ACTIVATIONS = {
  identity: [identity, identitySlope],
  sigmoid: [sigmoid, sigmoidSlope],
  relu: [relu, reluSlope],
  leaky_relu: [leakyRelu, leakyReluSlope],
  tanh: [tanh, tanhSlope],
};

// One row of scores, turned into probabilities.
export function softmax(scores) {
  const largest = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - largest));
  const total = powers.reduce((sum, power) => sum + power, 0);
  return powers.map((power) => power / total);
}

// Each loss returns its mean, and writes its gradient into `gradient` if given one.
export function mse(actual, predicted, gradient) {
  let total = 0;
  for (let i = 0; i < predicted.length; i++) {
    const error = predicted[i] - actual[i];
    total += error * error;
    if (gradient) gradient[i] = (2 * error) / predicted.length;
  }
  return total / predicted.length;
}

export function binaryCrossentropy(actual, logits, gradient) {
  let total = 0;
  for (let i = 0; i < logits.length; i++) {
    const z = logits[i];
    total += Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z))) - actual[i] * z;
    if (gradient) gradient[i] = (sigmoid(z) - actual[i]) / logits.length;
  }
  return total / logits.length;
}

// `actual` holds one class number for each row of the flat `logits`.
export function crossentropy(actual, logits, gradient) {
  const classes = logits.length / actual.length;
  let total = 0;
  for (let row = 0, at = 0; row < actual.length; row++, at += classes) {
    let largest = -Infinity;
    let sum = 0;
    for (let k = 0; k < classes; k++) largest = Math.max(largest, logits[at + k]);
    for (let k = 0; k < classes; k++) sum += Math.exp(logits[at + k] - largest);
    total += Math.log(sum) - (logits[at + actual[row]] - largest);
    for (let k = 0; gradient && k < classes; k++) {
      gradient[at + k] = (Math.exp(logits[at + k] - largest) / sum - (k === actual[row] ? 1 : 0)) / actual.length;
    }
  }
  return total / actual.length;
}

function softmaxRows(logits, classes) {
  const probabilities = new Float64Array(logits.length);
  for (let at = 0; at < logits.length; at += classes) {
    let largest = -Infinity;
    let sum = 0;
    for (let k = at; k < at + classes; k++) largest = Math.max(largest, logits[k]);
    for (let k = at; k < at + classes; k++) sum += probabilities[k] = Math.exp(logits[k] - largest);
    for (let k = at; k < at + classes; k++) probabilities[k] /= sum;
  }
  return probabilities;
}

// For each name: the loss, and what turns the last layer's output into a prediction.
export const LOSSES = {
  mse: [mse, (outputs) => outputs.slice()],
  binary_crossentropy: [binaryCrossentropy, (logits) => logits.map(sigmoid)],
  crossentropy: [crossentropy, softmaxRows],
};

// Processors are slow with numbers that have faded to almost nothing.
const fade = (total, beta, value) => (Math.abs(total) < 1e-100 ? 0 : beta * total) + value;

class SGD {
  step(parameters, gradient, learningRate) {
    for (let i = 0; i < parameters.length; i++) parameters[i] -= learningRate * gradient[i];
  }
}

class Momentum {
  constructor(beta = 0.9) {
    this.beta = beta;
  }

  step(parameters, gradient, learningRate) {
    const velocity = (this.velocity ??= new Float64Array(parameters.length));
    for (let i = 0; i < parameters.length; i++) {
      velocity[i] = fade(velocity[i], this.beta, gradient[i]);
      parameters[i] -= learningRate * velocity[i];
    }
  }
}

class RMSProp {
  constructor(beta = 0.99, epsilon = 1e-8) {
    Object.assign(this, { beta, epsilon });
  }

  step(parameters, gradient, learningRate) {
    const squares = (this.squares ??= new Float64Array(parameters.length));
    for (let i = 0; i < parameters.length; i++) {
      squares[i] = fade(squares[i], this.beta, (1 - this.beta) * gradient[i] * gradient[i]);
      parameters[i] -= (learningRate * gradient[i]) / (Math.sqrt(squares[i]) + this.epsilon);
    }
  }
}

class Adam {
  constructor(beta1 = 0.9, beta2 = 0.999, epsilon = 1e-8) {
    Object.assign(this, { beta1, beta2, epsilon, steps: 0 });
  }

  step(parameters, gradient, learningRate) {
    const { beta1, beta2, epsilon } = this;
    const means = (this.means ??= new Float64Array(parameters.length));
    const squares = (this.squares ??= new Float64Array(parameters.length));
    this.steps += 1;
    // Both means start at 0, so early on they are too small by these shares.
    const [share1, share2] = [1 - beta1 ** this.steps, 1 - beta2 ** this.steps];
    for (let i = 0; i < parameters.length; i++) {
      means[i] = fade(means[i], beta1, (1 - beta1) * gradient[i]);
      squares[i] = fade(squares[i], beta2, (1 - beta2) * gradient[i] * gradient[i]);
      parameters[i] -= (learningRate * means[i]) / share1 / (Math.sqrt(squares[i] / share2) + epsilon);
    }
  }
}

export const OPTIMIZERS = { sgd: SGD, momentum: Momentum, rmsprop: RMSProp, adam: Adam };

// Its weights, bias and their gradients are windows onto the Network's two vectors.
class Dense {
  constructor(inputs, units, activation) {
    Object.assign(this, { inputs, units, activation, room: new Float64Array(0) });
  }

  // Leaves the weighted sums in `z` and the outputs in `a`, until the next call writes over them.
  forward(X) {
    const { inputs, units, weights, bias } = this;
    const rows = X.length / inputs;
    if (this.z?.length !== rows * units) this.makeRoom(rows);
    const { z, a } = this;
    const [activate] = ACTIVATIONS[this.activation];
    for (let row = 0; row < rows; row++) {
      for (let j = 0; j < units; j++) {
        let sum = bias[j];
        for (let i = 0; i < inputs; i++) sum += X[row * inputs + i] * weights[i * units + j];
        z[row * units + j] = sum;
        a[row * units + j] = activate(sum);
      }
    }
    this.X = X;
    return a;
  }

  // Reads `dA`, the gradient of this layer's output. Writes that of its input into `dX`, if given.
  backward(dX) {
    const { inputs, units, weights, weightGradient, biasGradient, X, z, dA } = this;
    const [, slope] = ACTIVATIONS[this.activation];
    dX?.fill(0);
    for (let row = 0; row < z.length / units; row++) {
      for (let j = 0; j < units; j++) {
        const dz = dA[row * units + j] * slope(z[row * units + j]);
        biasGradient[j] += dz;
        for (let i = 0; i < inputs; i++) {
          weightGradient[i * units + j] += X[row * inputs + i] * dz;
          if (dX) dX[row * inputs + i] += weights[i * units + j] * dz;
        }
      }
    }
  }

  makeRoom(rows) {
    const size = rows * this.units;
    if (this.room.length < 3 * size) this.room = new Float64Array(3 * size);
    [this.z, this.a, this.dA] = [0, 1, 2].map((k) => this.room.subarray(k * size, (k + 1) * size));
  }
}

export class Network {
  // `sizes` counts the inputs, then each layer's units. The last layer's activation is `output`.
  constructor(sizes, { activation = "relu", output = "identity", loss = "mse", optimizer = "sgd", seed = 0 } = {}) {
    this.random = generator(seed);
    this.layers = sizes
      .slice(1)
      .map((units, i) => new Dense(sizes[i], units, i < sizes.length - 2 ? activation : output));
    // All weights, then all biases, lie in one vector for the optimizer to step.
    const count = this.layers.reduce((sum, { inputs, units }) => sum + (inputs + 1) * units, 0);
    this.parameters = new Float64Array(count);
    this.gradient = new Float64Array(count);
    let end = 0;
    const next = (size) => {
      end += size;
      return [this.parameters.subarray(end - size, end), this.gradient.subarray(end - size, end)];
    };
    for (const layer of this.layers) [layer.weights, layer.weightGradient] = next(layer.inputs * layer.units);
    this.weightCount = end;
    for (const layer of this.layers) [layer.bias, layer.biasGradient] = next(layer.units);
    for (const { weights, inputs, activation: name } of this.layers) {
      const gain = name.endsWith("relu") ? 2 : 1;
      weights.set(weights.map(() => this.random.normal(0, Math.sqrt(gain / inputs))));
    }
    this.compile(loss, optimizer);
  }

  compile(loss, optimizer) {
    this.loss = loss;
    this.optimizer = new OPTIMIZERS[optimizer]();
  }

  // Weights as Python holds them: for each layer, { weights: (inputs, units), bias: (1, units) }.
  save() {
    return this.layers.map(({ weights, bias, units }) => ({
      weights: nested(weights, units),
      bias: nested(bias, units),
    }));
  }

  load(layers) {
    this.layers.forEach((layer, i) => {
      layer.weights.set(layers[i].weights.flat());
      layer.bias.set(layers[i].bias.flat());
    });
    return this;
  }

  // Logits under a classification loss. The next call writes over them.
  forward(X) {
    return this.layers.reduce((values, layer) => layer.forward(values), X);
  }

  // A new flat array, (rows, outputs): probabilities under a classification loss.
  predict(X) {
    return LOSSES[this.loss][1](this.forward(X), this.layers.at(-1).units);
  }

  test(X, y) {
    return LOSSES[this.loss][0](y, this.forward(X));
  }

  // Fills in every layer's gradients, and returns the loss. That leaves the penalties out.
  gradients(X, y, { l1 = 0, l2 = 0 } = {}) {
    const { layers, parameters, gradient } = this;
    const outputs = this.forward(X);
    const loss = LOSSES[this.loss][0](y, outputs, layers.at(-1).dA);
    gradient.fill(0);
    for (let i = layers.length - 1; i >= 0; i--) layers[i].backward(layers[i - 1]?.dA);
    for (let i = 0; (l1 || l2) && i < this.weightCount; i++) {
      gradient[i] += l1 * Math.sign(parameters[i]) + 2 * l2 * parameters[i];
    }
    return loss;
  }

  // One step on the numbered `rows`, or on all. Returns their loss before the step.
  step(X, y, { learningRate, rows, l1, l2 }) {
    const count = X.length / this.layers[0].inputs;
    const batch = [X, y].map((values) => (rows ? take(values, values.length / count, rows) : values));
    const loss = this.gradients(...batch, { l1, l2 });
    this.optimizer.step(this.parameters, this.gradient, learningRate);
    return loss;
  }

  // Uses each row once, in a random order or the one given. Returns the mean loss of the batches.
  epoch(X, y, { batchSize, order = this.random.permutation(X.length / this.layers[0].inputs), ...options }) {
    let total = 0;
    for (let start = 0; start < order.length; start += batchSize) {
      const rows = order.slice(start, start + batchSize);
      total += rows.length * this.step(X, y, { ...options, rows });
    }
    return total / order.length;
  }
}

// The numbered rows of a flat matrix that is `width` wide.
export function take(values, width, rows) {
  const taken = new Float64Array(rows.length * width);
  for (let row = 0; row < rows.length; row++) {
    for (let i = 0; i < width; i++) taken[row * width + i] = values[rows[row] * width + i];
  }
  return taken;
}
