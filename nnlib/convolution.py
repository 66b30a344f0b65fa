"""Layers for pictures: chapter 15's code, plus checks on input.

Pictures travel as arrays of shape (pictures, height, width, channels).

>>> layer = Convolution(channels=1, filters=8)
>>> Pool(2).forward(layer.forward(np.zeros((5, 14, 14, 1)))).shape
(5, 6, 6, 8)
"""

from typing import Any

import numpy as np

from nnlib import activations
from nnlib.checks import check_choice, check_count


def patches(X: np.ndarray, size: int) -> np.ndarray:
    """Each square patch of the pictures, laid flat: (pictures, down, across, numbers in it)."""
    n, height, width, channels = X.shape
    down, across = height - size + 1, width - size + 1
    P = np.zeros((n, down, across, size * size * channels))
    for i in range(down):
        for j in range(across):
            P[:, i, j] = X[:, i : i + size, j : j + size].reshape(n, -1)
    return P


def put_back(dP: np.ndarray, size: int, shape: tuple[int, ...]) -> np.ndarray:
    """The gradient for pictures of this shape, given the gradient for their patches."""
    n, down, across, _ = dP.shape
    dX = np.zeros(shape)
    for i in range(down):
        for j in range(across):
            # Patches overlap, so a pixel collects a share from each one that it is in.
            dX[:, i : i + size, j : j + size] += dP[:, i, j].reshape(n, size, size, -1)
    return dX


def as_rows(A: np.ndarray) -> np.ndarray:
    """One row for each place in each picture."""
    return A.reshape(-1, A.shape[-1])


class Convolution:
    """A layer that slides ``filters`` filters of ``size`` by ``size`` over each picture.

    Attributes
    ----------
    weights : array of shape (size * size * channels, filters)
        A column is one filter, laid flat.
    bias : array of shape (1, filters)
    """

    def __init__(
        self, channels: int, filters: int, size: int = 3, activation: str = "relu"
    ) -> None:
        for name, count in [("channels", channels), ("filters", filters), ("size", size)]:
            check_count(name, count)
        check_choice("activation", activation, activations.ACTIVATIONS)
        self.size, self.activation = size, activation
        self.activate, self.slope = activations.ACTIVATIONS[activation]
        self.weights = np.zeros((size * size * channels, filters))
        self.bias = np.zeros((1, filters))
        self.weight_gradient: Any = None  # until the first backward
        self.bias_gradient: Any = None

    def forward(self, X: np.ndarray) -> np.ndarray:
        """Turn (pictures, height, width, channels) into (pictures, down, across, filters)."""
        _check_pictures(X, self.size)
        if X.shape[3] * self.size**2 != len(self.weights):
            raise ValueError(
                f"These pictures have {X.shape[3]} channels, but the Convolution was made for "
                f"{len(self.weights) // self.size**2}. Give it one for each filter before it."
            )
        self.shape = X.shape
        self.P = patches(X, self.size)
        self.Z = self.P @ self.weights + self.bias
        return self.activate(self.Z)

    def backward(self, dA: np.ndarray) -> np.ndarray:
        """Store the gradients of the weights and the bias, and return that of the pictures."""
        dZ = dA * self.slope(self.Z)
        self.weight_gradient = as_rows(self.P).T @ as_rows(dZ)
        self.bias_gradient = as_rows(dZ).sum(axis=0, keepdims=True)
        return put_back(dZ @ self.weights.T, self.size, self.shape)


class NoParameters:
    """A network asks every layer for its parameters. These arrays have no entries."""

    activation = "identity"
    weights = bias = weight_gradient = bias_gradient = np.zeros((1, 0))


class Pool(NoParameters):
    """A layer that keeps the largest number in each block of ``size`` by ``size``."""

    def __init__(self, size: int) -> None:
        check_count("size", size)
        self.size = size

    def forward(self, X: np.ndarray) -> np.ndarray:
        """Divide the height and the width of (pictures, height, width, channels) by ``size``."""
        _check_pictures(X, self.size)
        if X.shape[1] % self.size or X.shape[2] % self.size:
            raise ValueError(
                f"Blocks of {self.size} do not fill a map of {X.shape[1]} by {X.shape[2]}. "
                "Choose a size that divides both, or pad the pictures."
            )
        n, height, width, channels = self.shape = X.shape
        size = self.size
        self.blocks = X.reshape(n, height // size, size, width // size, size, channels)
        self.largest = self.blocks.max(axis=(2, 4), keepdims=True)
        return self.largest.reshape(n, height // size, width // size, channels)

    def backward(self, dA: np.ndarray) -> np.ndarray:
        """Send each block's gradient to its winner. Winners that tie share it equally."""
        winners = self.blocks == self.largest
        share = dA.reshape(self.largest.shape) / winners.sum(axis=(2, 4), keepdims=True)
        return (winners * share).reshape(self.shape)


class Flatten(NoParameters):
    """A layer that lays each picture out as one row, ready for a `Dense` layer."""

    def forward(self, X: np.ndarray) -> np.ndarray:
        self.shape = X.shape
        return X.reshape(len(X), -1)

    def backward(self, dA: np.ndarray) -> np.ndarray:
        return dA.reshape(self.shape)


def _check_pictures(X: np.ndarray, size: int) -> None:
    if X.ndim != 4:
        raise ValueError(
            f"Pictures need the shape (pictures, height, width, channels), not {X.shape}. "
            "For grey pictures of 8 by 8, use X.reshape(-1, 8, 8, 1)."
        )
    if min(X.shape[1:3]) < size:
        raise ValueError(
            f"A square of {size} does not fit in {X.shape[1]} by {X.shape[2]}. "
            "Choose a smaller size, or pad the pictures."
        )
