"""The tuned training loop. It takes the same steps as `Network.train`, in less time.

Read `nnlib/network.py` first. A small network spends its time calling NumPy and asking for
memory, and very little on multiplying. So this loop makes few calls, on arrays that it reuses:

- Several networks of one shape train side by side. Every array has a first axis with one entry
  for each network, and one `matmul` serves them all.
- A bias is the weight of one more input, which is always 1.
- All parameters lie in one vector, so one optimizer step moves every layer.
- `passing.py` and `stepping.py` list the NumPy calls of a step once, before the first step.
"""

import math
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from nnlib.activations import ACTIVATIONS
from nnlib.estimators.passing import Pass
from nnlib.estimators.stepping import Stepper, aligned_zeros
from nnlib.losses import LOSSES
from nnlib.network import Network

ENTRIES_AT_ONCE = 100_000  # rows are taken in chunks that keep an array to about this size


def with_ones(X: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """Turn (rows, inputs) into the (rows, inputs + 1) that `Loop` takes."""
    wider = np.empty((len(X), X.shape[1] + 1), dtype)
    wider[:, :-1], wider[:, -1] = X, 1
    return wider


class Loop:
    """Trains copies of compiled networks of one shape, whose last layer has no activation.

    Attributes
    ----------
    parameters : array of shape (count,)
    weights : list of arrays of shape (networks, inputs + 1, units)
        For each layer, a view of its stretch of ``parameters``. The last row is the bias.
    """

    def __init__(self, networks: list[Network], optimizer: str, dtype: DTypeLike) -> None:
        layers = networks[0].layers
        self.loss, self.activation = str(networks[0].loss), layers[0].activation
        self.count, self.dtype = len(networks), np.dtype(dtype)
        self.shapes = [(self.count, layer.inputs + 1, layer.units) for layer in layers]
        self.parameters, self.gradient = (
            aligned_zeros((sum(map(math.prod, self.shapes)),), dtype) for _ in range(2)
        )
        self.weights = self.views(self.parameters)
        for number, network in enumerate(networks):
            for weights, layer in zip(self.weights, network.layers, strict=True):
                weights[number] = np.vstack([layer.weights, layer.bias])
        self.stepper = Stepper(optimizer, self.parameters, self.gradient)
        self.passes: dict[int, Pass] = {}  # one for each size of batch

    def views(self, vector: np.ndarray) -> list[np.ndarray]:
        """Cut a vector that is as long as ``parameters`` into a view for each layer."""
        ends = np.cumsum([0, *map(math.prod, self.shapes)])
        stretches = [vector[start:end] for start, end in pairwise(ends)]
        return [part.reshape(shape) for part, shape in zip(stretches, self.shapes, strict=True)]

    def penalise(self, l2: float) -> None:
        """Add ``l2 * sum(W ** 2)`` to the loss. The biases are left alone."""
        decay = aligned_zeros(self.parameters.shape, self.dtype)
        for of_one_layer in self.views(decay):
            of_one_layer[:, :-1] = 2 * l2
        self.stepper.decay = decay if l2 else None

    def epoch(
        self, X: np.ndarray, y: np.ndarray, order: np.ndarray, batch_size: int, rate: float
    ) -> float:
        """Train each network on its row numbers in ``order``, (networks, rows). Return the loss.

        X comes from `with_ones`. y is (rows, outputs), or class numbers for "crossentropy".
        """
        rows, units, total = order.shape[1], self.shapes[-1][2], 0.0
        batches = max(1, ENTRIES_AT_ONCE // (self.count * batch_size * units))
        whole = rows - rows % batch_size  # the rows after these make one shorter batch
        for start, end in pairwise(sorted({*range(0, whole, batches * batch_size), whole, rows})):
            size = min(batch_size, end - start)
            chunk = order[:, start:end].reshape(self.count, -1, size).swapaxes(0, 1)
            total += self.train_on(X, y.take(chunk, axis=0), chunk, rate) * (end - start)
        return total / rows

    def train_on(self, X: np.ndarray, y: np.ndarray, rows: np.ndarray, rate: float) -> float:
        """Take a step for each of ``rows``, (batches, networks, size), whose answers are y."""
        size, units = rows.shape[2], self.shapes[-1][2]
        if self.loss == "crossentropy":
            targets = (y[:, :, None] == np.arange(units)[:, None]).astype(self.dtype)
        else:
            targets = np.ascontiguousarray(y.mT, self.dtype)
        if size not in self.passes:
            gradients = self.views(self.gradient)
            self.passes[size] = Pass(self.weights, gradients, self.activation, self.loss, size)
        one, step = self.passes[size], self.stepper.step
        outputs, sums = np.empty_like(targets), np.empty_like(targets[:, :, :1])
        for batch in range(len(rows)):
            one.run(X, rows[batch], targets[batch])
            outputs[batch], sums[batch] = one.outputs, one.sums
            step(rate)
        if self.loss == "crossentropy":  # -log(exp(right output) / sum), for each sample
            return float(np.log(sums).sum() - np.vdot(outputs, targets)) / rows.size
        return LOSSES[self.loss][0](y, outputs.mT)

    def outputs(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Give each network its own row numbers, (networks, rows). Return (networks, rows, out)."""
        activate, parts = ACTIVATIONS[self.activation][0], []
        at_once = max(1, ENTRIES_AT_ONCE // (self.count * max(max(s[1:]) for s in self.shapes)))
        for start in range(0, rows.shape[1], at_once):
            Z = X.take(rows[:, start : start + at_once], axis=0) @ self.weights[0]
            for weights in self.weights[1:]:
                Z = activate(Z) @ weights[:, :-1] + weights[:, -1:]
            parts.append(Z)
        return np.concatenate(parts, axis=1)

    def write_into(self, networks: list[Network]) -> None:
        """Copy the present weights back into the networks."""
        for number, network in enumerate(networks):
            for weights, layer in zip(self.weights, network.layers, strict=True):
                both = weights[number].astype(network.dtype)
                layer.weights, layer.bias = both[:-1], both[-1:]
