"""The forward and the backward pass of the tuned loop, as two lists of NumPy calls.

Which arrays each call reads and writes is worked out once, and not at every step. Nothing needs
the gradient of the first layer's input, so no call works it out.
"""

from functools import partial

import numpy as np

from nnlib.activations import ACTIVATIONS, sigmoid
from nnlib.estimators.stepping import Call, aligned_zeros


class Pass:
    """Fills in the gradients dW of the weights W, for batches of one size.

    Attributes
    ----------
    outputs : array of shape (networks, units, size)
        The last layer's outputs. With a *column* for each sample, softmax works on a few long
        rows instead of many short ones. For crossentropy, each column's largest is moved to 0.
    sums : array of shape (networks, 1, size)
        For crossentropy, what softmax divided each column by. The loss reuses it.
    """

    def __init__(
        self, W: list[np.ndarray], dW: list[np.ndarray], activation: str, loss: str, size: int
    ) -> None:
        (count, _, units), zeros = W[-1].shape, partial(aligned_zeros, dtype=W[-1].dtype)
        A = [zeros((count, size, w.shape[1])) for w in W]  # each layer's input, with its ones
        self.inputs, self.outputs = A[0], zeros((count, units, size))
        self.sums, self.error = zeros((count, 1, size)), zeros(self.outputs.shape)
        # The loss is a mean, over the rows and for all but crossentropy over the outputs too.
        terms = size if loss == "crossentropy" else size * units
        scale = np.array((2 if loss == "mse" else 1) / terms, self.error.dtype)
        self.prediction, predict = self.predict(loss)
        self.forward = [product(W[-1].mT, A[-1].mT, self.outputs), *predict]
        self.backward: list[Call] = [partial(np.multiply, self.error, scale, self.error)]
        dZ = self.error.mT
        for k in range(len(W) - 1, 0, -1):
            A[k][..., -1], dA = 1, zeros(A[k].shape)
            activate, times_slope = in_place(activation, A[k], dA)
            self.forward[:0] = [product(A[k - 1], W[k - 1], A[k][..., :-1]), *activate]
            self.backward += [product(A[k].mT, dZ, dW[k]), product(dZ, W[k].mT, dA), *times_slope]
            dZ = dA[..., :-1]
        self.backward.append(product(A[0].mT, dZ, dW[0]))

    def predict(self, loss: str) -> tuple[np.ndarray, list[Call]]:
        """Return the array that will hold the predictions, and the calls that put them there."""
        Z, P, sums = self.outputs, self.error, self.sums
        if loss == "mse":
            return Z, []
        if loss == "binary_crossentropy":
            return P, [lambda: np.copyto(P, sigmoid(Z))]
        # Softmax. To copy one row into many is quicker than to let arithmetic broadcast it.
        rows, ones = np.empty_like(Z), np.ones_like(Z, shape=(len(Z), 1, Z.shape[1]))
        return P, [
            partial(np.maximum.reduce, Z, 1, None, sums, True),
            copy(sums, rows),
            partial(np.subtract, Z, rows, Z),
            partial(np.exp, Z, P),
            product(ones, P, sums),
            copy(sums, rows),
            partial(np.divide, P, rows, P),
        ]

    def run(self, X: np.ndarray, rows: np.ndarray, targets: np.ndarray) -> None:
        """Take these rows of X, (networks, size), and targets that are shaped like the outputs."""
        X.take(rows, 0, self.inputs, "clip")  # "clip" spares a copy
        for call in self.forward:
            call()
        # The gradient of all three losses is the prediction minus the target.
        np.subtract(self.prediction, targets, self.error)
        for call in self.backward:
            call()


def product(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> Call:
    """Return the quickest call that writes ``a @ b`` into ``out``."""
    if len(out) == 1 and all(array.flags.forc for array in (a, b)) and out.flags.c_contiguous:
        return partial(a[0].dot, b[0], out[0])  # dot takes one network, in arrays with no gaps
    # With one term there is nothing to add up.
    return partial(np.multiply if a.shape[2] == 1 else np.matmul, a, b, out)


def copy(source: np.ndarray, out: np.ndarray) -> Call:
    """Return the call that does ``out[...] = source``."""
    return partial(out.__setitem__, ..., source)


def in_place(activation: str, A: np.ndarray, dA: np.ndarray) -> tuple[list[Call], list[Call]]:
    """Return the calls that turn Z into A where it lies, and those that turn dA into dZ."""
    slopes, zeros = aligned_zeros(A.shape, A.dtype), aligned_zeros(A.shape, A.dtype)
    times_slope = partial(np.multiply, dA, slopes, dA)
    if activation == "relu":  # it leaves the column of ones as it is
        on = np.empty(A.shape, bool)
        find_slopes: list[Call] = [partial(np.greater, A, zeros, on), copy(on, slopes)]
        return [partial(np.maximum, A, zeros, out=A)], [*find_slopes, times_slope]
    activate, slope_at = ACTIVATIONS[activation]

    def forward() -> None:
        slopes[...] = slope_at(A)
        A[..., :-1] = activate(A)[..., :-1]

    return [forward], [times_slope]
