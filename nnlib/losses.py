"""Losses, each beside its gradient.

A loss is a mean over the batch, so its gradient holds the one division by the batch's size.
The classification losses take *logits*: the last layer's output before sigmoid or softmax.
Every gradient has the shape of the loss's second argument.
"""

import numpy as np
from numpy.typing import ArrayLike

from nnlib.activations import identity, sigmoid, softmax
from nnlib.checks import class_numbers, same_shape, yes_or_no


def mse(actual: ArrayLike, predicted: ArrayLike) -> float:
    """Return the mean squared error of two arrays of shape (rows,) or (rows, targets)."""
    y, y_hat = same_shape(actual, predicted)
    return float(np.mean((y_hat - y) ** 2))


def mse_gradient(actual: ArrayLike, predicted: ArrayLike) -> np.ndarray:
    """Return the gradient of `mse` with respect to ``predicted``."""
    y, y_hat = same_shape(actual, predicted)
    return 2 * (y_hat - y) / y.size


def binary_crossentropy(actual: ArrayLike, logits: ArrayLike) -> float:
    """Return the mean of ``-log(probability given to the right answer)``, for yes or no.

    Both arrays are (rows,) or (rows, outputs). ``actual`` is 1 for yes and 0 for no, and
    ``sigmoid(logits)`` is the probability of yes.
    """
    y, logits = yes_or_no(actual, logits)
    # -y log(p) - (1 - y) log(1 - p), rearranged so that it never takes the log of 0.
    return float(np.mean(np.logaddexp(0, logits) - y * logits))


def binary_crossentropy_gradient(actual: ArrayLike, logits: ArrayLike) -> np.ndarray:
    """Return the gradient of `binary_crossentropy` with respect to ``logits``."""
    y, logits = yes_or_no(actual, logits)
    return (sigmoid(logits) - y) / y.size


def one_hot(y: np.ndarray, classes: int) -> np.ndarray:
    """Turn class numbers, (rows,), into (rows, classes): 1 at the right class and 0 elsewhere."""
    return np.eye(classes, dtype=np.int8)[y]  # whole numbers, so that float32 stays float32


def crossentropy(actual: ArrayLike, logits: ArrayLike) -> float:
    """Return the mean of ``-log(probability given to the right class)``.

    ``actual`` holds class numbers, counted from 0, in shape (rows,). ``logits`` is
    (rows, classes), and ``softmax(logits)`` is the probability of each class.
    """
    y, logits = class_numbers(actual, logits)
    logits = logits - logits.max(axis=-1, keepdims=True)
    right = (logits * one_hot(y, logits.shape[-1])).sum(axis=-1)
    return float(np.mean(np.log(np.exp(logits).sum(axis=-1)) - right))


def crossentropy_gradient(actual: ArrayLike, logits: ArrayLike) -> np.ndarray:
    """Return the gradient of `crossentropy` with respect to ``logits``."""
    y, logits = class_numbers(actual, logits)
    return (softmax(logits) - one_hot(y, logits.shape[-1])) / y.size


# For each name: the loss, its gradient, and what turns the last layer's output into a prediction.
LOSSES = {
    "mse": (mse, mse_gradient, identity),
    "binary_crossentropy": (binary_crossentropy, binary_crossentropy_gradient, sigmoid),
    "crossentropy": (crossentropy, crossentropy_gradient, softmax),
}
