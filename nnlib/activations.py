"""Activation functions, each beside its slope, which takes the activation's *input*."""

import numpy as np
from numpy.typing import ArrayLike


def as_floats(x: ArrayLike) -> np.ndarray:
    """Return ``x`` as an array of floats. An array that already holds floats is not copied."""
    x = np.asarray(x)
    return x if x.dtype.kind == "f" else x.astype(float)


def identity(x: ArrayLike) -> np.ndarray:
    """Return ``x`` unchanged: the activation of a layer that has none."""
    return as_floats(x)


def identity_slope(z: ArrayLike) -> np.ndarray:
    """Return the slope of `identity` at ``z``: 1 everywhere."""
    return np.ones_like(as_floats(z))


def sigmoid(x: ArrayLike) -> np.ndarray:
    """Squash ``x`` to between 0 and 1: ``1 / (1 + exp(-x))``."""
    x = as_floats(x)
    # exp(1000) overflows. For negative x the same fraction is exp(x) / (1 + exp(x)).
    small = np.exp(-np.abs(x))
    return np.where(x >= 0, 1, small) / (1 + small)


def sigmoid_slope(z: ArrayLike) -> np.ndarray:
    """Return the slope of `sigmoid` at ``z``: ``sigmoid(z) * (1 - sigmoid(z))``."""
    a = sigmoid(z)
    return a * (1 - a)


def relu(x: ArrayLike) -> np.ndarray:
    """Keep positive entries and replace the others by 0."""
    return np.maximum(as_floats(x), 0)


def relu_slope(z: ArrayLike) -> np.ndarray:
    """Return the slope of `relu` at ``z``: 1 where ``z > 0``, otherwise 0."""
    z = as_floats(z)
    return np.where(z > 0, 1.0, 0.0).astype(z.dtype)


def leaky_relu(x: ArrayLike, alpha: float = 0.1) -> np.ndarray:
    """Keep positive entries and multiply the others by ``alpha``."""
    z = as_floats(x)
    return np.where(z > 0, z, alpha * z)


def leaky_relu_slope(z: ArrayLike, alpha: float = 0.1) -> np.ndarray:
    """Return the slope of `leaky_relu` at ``z``: 1 where ``z > 0``, otherwise ``alpha``."""
    z = as_floats(z)
    return np.where(z > 0, 1.0, alpha).astype(z.dtype)


def tanh(x: ArrayLike) -> np.ndarray:
    """Squash ``x`` to between -1 and 1."""
    return np.tanh(as_floats(x))


def tanh_slope(z: ArrayLike) -> np.ndarray:
    """Return the slope of `tanh` at ``z``: ``1 - tanh(z) ** 2``."""
    a = tanh(z)
    return 1 - a**2


def softmax(x: ArrayLike) -> np.ndarray:
    """Turn each row of logits, (rows, classes) or (classes,), into probabilities that add to 1."""
    logits = as_floats(x)
    # Taking each row's largest logit away changes no probability, and exp cannot overflow.
    powers = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


# What a layer may use. Softmax is not here: the crossentropy loss applies it.
ACTIVATIONS = {
    "identity": (identity, identity_slope),
    "sigmoid": (sigmoid, sigmoid_slope),
    "relu": (relu, relu_slope),
    "leaky_relu": (leaky_relu, leaky_relu_slope),
    "tanh": (tanh, tanh_slope),
}
