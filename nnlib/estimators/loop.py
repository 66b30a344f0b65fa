"""The tuned training loop. It takes the same steps as `Network.train`, in less time.

Read `nnlib/network.py` first. A small network spends its time calling NumPy and asking for
memory, and very little on multiplying. So this loop makes few calls, on arrays that it reuses:

- Several networks of one shape train side by side. Every array has a first axis with one entry
  for each network, and one `matmul` serves them all.
- A bias is the weight of one more input, which is always 1.
- All parameters lie in one vector, so one optimizer step moves every layer.
- A batch is stored with a *column* for each sample. A layer's outputs and its row of ones then
  lie end to end, and softmax adds long rows instead of many short ones.
- Nothing needs the gradient of the first layer's input, so it is not worked out.
"""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise

import numpy as np
from numpy.typing import DTypeLike

from nnlib.activations import ACTIVATIONS, sigmoid
from nnlib.estimators.stepping import Stepper, aligned_zeros
from nnlib.losses import LOSSES
from nnlib.network import Network

ENTRIES_AT_ONCE = 100_000  # rows are taken in chunks that keep an array to about this size

Call = Callable[[], object]


def with_ones(X: np.ndarray, dtype: DTypeLike) -> np.ndarray:
    """Turn (rows, inputs) into the (rows, inputs + 1) that `Loop` takes."""
    wider = np.ones((len(X), X.shape[1] + 1), dtype)
    wider[:, :-1] = X
    return wider


class Loop:
    """Trains copies of compiled networks of one shape, whose last layer has no activation.

    Attributes
    ----------
    parameters : array of shape (count,)
    weights : list of arrays of shape (networks, units, inputs + 1)
        For each layer, a view of its stretch of ``parameters``. The last column is the bias.
    """

    def __init__(self, networks: list[Network], optimizer: str, dtype: DTypeLike) -> None:
        layers = networks[0].layers
        self.loss, self.activation = str(networks[0].loss), layers[0].activation
        self.count, self.dtype = len(networks), np.dtype(dtype)
        self.shapes = [(self.count, layer.units, layer.inputs + 1) for layer in layers]
        self.parameters, self.gradient = (
            aligned_zeros((sum(map(math.prod, self.shapes)),), dtype) for _ in range(2)
        )
        self.weights = self.views(self.parameters)
        for number, network in enumerate(networks):
            for weights, layer in zip(self.weights, network.layers, strict=True):
                weights[number] = np.vstack([layer.weights, layer.bias]).T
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
            of_one_layer[..., :-1] = 2 * l2
        self.stepper.decay = decay if l2 else None

    def epoch(
        self, X: np.ndarray, y: np.ndarray, order: np.ndarray, batch_size: int, rate: float
    ) -> float:
        """Train each network on its row numbers in ``order``, (networks, rows). Return the loss.

        X comes from `with_ones`. y is (rows, outputs), or class numbers for "crossentropy".
        """
        rows, units, total = order.shape[1], self.shapes[-1][1], 0.0
        batches = max(1, ENTRIES_AT_ONCE // (self.count * batch_size * units))
        whole = rows - rows % batch_size  # the rows after these make one shorter batch
        for start, end in pairwise(sorted({*range(0, whole, batches * batch_size), whole, rows})):
            size = min(batch_size, end - start)
            chunk = order[:, start:end].reshape(self.count, -1, size).swapaxes(0, 1)
            actual = y.take(chunk, axis=0)  # (batches, networks, size, ...)
            if self.loss == "crossentropy":
                targets = (actual[:, :, None] == np.arange(units)[:, None]).astype(self.dtype)
            else:
                targets = np.ascontiguousarray(actual.swapaxes(2, 3), self.dtype)
            if size not in self.passes:
                self.passes[size] = Pass(self, size)
            outputs = np.empty_like(targets)
            run, step = self.passes[size].run, self.stepper.step
            for batch in zip(chunk, targets, outputs, strict=True):
                run(X, *batch)
                step(rate)
            total += LOSSES[self.loss][0](actual, outputs.swapaxes(2, 3)) * (end - start)
        return total / rows

    def outputs(self, X: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """Give each network its own row numbers, (networks, rows). Return (networks, rows, out)."""
        activate, parts = ACTIVATIONS[self.activation][0], []
        at_once = max(1, ENTRIES_AT_ONCE // (self.count * max(max(s[1:]) for s in self.shapes)))
        for start in range(0, rows.shape[1], at_once):
            Z = self.weights[0] @ X.take(rows[:, start : start + at_once], axis=0).mT
            for weights in self.weights[1:]:
                Z = weights[..., :-1] @ activate(Z) + weights[..., -1:]
            parts.append(Z.mT)
        return np.concatenate(parts, axis=1)

    def write_into(self, networks: list[Network]) -> None:
        """Copy the present weights back into the networks."""
        for number, network in enumerate(networks):
            for weights, layer in zip(self.weights, network.layers, strict=True):
                both = weights[number].T.astype(network.dtype, order="C")
                layer.weights, layer.bias = both[:-1], both[-1:]


class Pass:
    """The forward and the backward pass for batches of one size, as two lists of NumPy calls.

    Which arrays each call reads and writes is worked out once, here, and not at every step.
    """

    def __init__(self, loop: Loop, size: int) -> None:
        W, dW = loop.weights, loop.views(loop.gradient)
        A = [aligned_zeros((loop.count, w.shape[1] + 1, size), loop.dtype) for w in W[:-1]]
        dA = [aligned_zeros(a.shape, loop.dtype) for a in A]
        self.inputs = aligned_zeros((loop.count, size, W[0].shape[2]), loop.dtype)
        self.first, self.first_gradient, self.last = W[0], dW[0], W[-1]
        self.loss, self.error = loop.loss, np.empty((loop.count, W[-1].shape[1], size), loop.dtype)
        # The loss is a mean, over the rows and for all but crossentropy over the outputs too.
        terms = size if self.loss == "crossentropy" else self.error[0].size
        self.scale = np.array((2 if self.loss == "mse" else 1) / terms, loop.dtype)
        Z, dZ = [a[:, :-1] for a in A], [*(d[:, :-1] for d in dA), self.error]
        self.sums, self.hidden, self.first_error = Z, A, dZ[0]
        self.forward: list[Call] = []
        self.backward: list[Call] = []
        for k, a in enumerate(A):
            a[:, -1] = 1
            activate, times_slope = in_place(loop.activation, a, dA[k])
            if k > 0:
                self.forward.append(partial(np.matmul, W[k], A[k - 1], Z[k]))
            self.forward += activate
            self.backward[:0] = [
                partial(np.matmul, dZ[k + 1], a.mT, dW[k + 1]),
                partial(outer_or_matmul(W[k + 1]), W[k + 1].mT, dZ[k + 1], dA[k]),
                *times_slope,
            ]

    def run(
        self, X: np.ndarray, rows: np.ndarray, targets: np.ndarray, outputs: np.ndarray
    ) -> None:
        """Take these rows of X, (networks, size). Fill in the outputs and the loop's gradient."""
        X, error = X.take(rows, 0, self.inputs, "clip"), self.error  # "clip" spares a copy
        if not self.hidden:
            np.matmul(self.first, X.mT, outputs)
        else:
            np.matmul(self.first, X.mT, self.sums[0])
            for call in self.forward:
                call()
            np.matmul(self.last, self.hidden[-1], outputs)
        # The gradient of all three losses is the prediction minus the target.
        if self.loss == "crossentropy":
            np.subtract(outputs, np.maximum.reduce(outputs, 1, keepdims=True), error)
            np.exp(error, error)
            error /= np.add.reduce(error, 1, keepdims=True)
            error -= targets
        else:
            np.subtract(outputs if self.loss == "mse" else sigmoid(outputs), targets, error)
        error *= self.scale
        for call in self.backward:
            call()
        np.matmul(self.first_error, X, self.first_gradient)


def outer_or_matmul(weights: np.ndarray) -> Callable[..., object]:
    """With one unit there is nothing to add up, and `multiply` does the product sooner."""
    return np.multiply if weights.shape[1] == 1 else np.matmul


def in_place(activation: str, A: np.ndarray, dA: np.ndarray) -> tuple[list[Call], list[Call]]:
    """Return the calls that turn Z into A where it lies, and those that turn dA into dZ."""
    spare, zeros = aligned_zeros(A.shape, A.dtype), aligned_zeros(A.shape, A.dtype)
    if activation == "relu":  # it leaves the row of ones as it is
        on = np.empty(A.shape, bool)
        slope = [partial(np.greater, A, zeros, on), partial(np.copyto, spare, on)]
        return [partial(np.maximum, A, zeros, out=A)], [*slope, partial(np.multiply, dA, spare, dA)]
    activate, slope_at = ACTIVATIONS[activation]

    def forward() -> None:
        spare[:, :-1] = slope_at(A[:, :-1])
        A[:, :-1] = activate(A[:, :-1])

    return [forward], [partial(np.multiply, dA, spare, dA)]
