"""Automatic differentiation for arrays: chapter 14's code, plus checks on input.

Write the forward pass with nodes, and `gradients` does the backward pass.

>>> w = Node(2.0)
>>> loss = (w * 3 + 1 - 5) ** 2
>>> float(gradients(loss, [w])[0])
12.0
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from nnlib import activations

Rule = Callable[[Any], Any]


class Node:
    """An array that remembers how it was made.

    Each link is a node that went into this one, and the rule that sends a gradient back to it.
    The signs ``+ - * / ** @`` work on nodes, and on a node with a number or an array.
    """

    def __init__(self, value: ArrayLike, links: Sequence[tuple[Node, Rule]] = ()) -> None:
        self.value = np.asarray(value, dtype=float)
        self.links = links
        self.depth: int = max([source.depth + 1 for source, _ in links], default=0)

    def __repr__(self) -> str:
        return f"Node({self.value})"

    def __add__(self, other: Any) -> Node:
        return add(self, other)

    def __sub__(self, other: Any) -> Node:
        return subtract(self, other)

    def __mul__(self, other: Any) -> Node:
        return multiply(self, other)

    def __truediv__(self, other: Any) -> Node:
        return divide(self, other)

    def __matmul__(self, other: Any) -> Node:
        return matmul(self, other)

    def __pow__(self, n: float) -> Node:
        return power(self, n)

    def __neg__(self) -> Node:
        return multiply(-1, self)

    # Python calls these when the node stands on the right of the sign, as in 1 - p.
    def __radd__(self, other: Any) -> Node:
        return add(other, self)

    def __rsub__(self, other: Any) -> Node:
        return subtract(other, self)

    def __rmul__(self, other: Any) -> Node:
        return multiply(other, self)

    def __rtruediv__(self, other: Any) -> Node:
        return divide(other, self)

    def __rmatmul__(self, other: Any) -> Node:
        return matmul(other, self)

    __array_ufunc__ = None  # tells NumPy to leave X @ W to the node

    def __array__(self, *_: Any, **__: Any) -> np.ndarray:
        raise TypeError(
            "NumPy's functions do not record their work. Use those of nnlib.autodiff, such as "
            "mean(node). To read the numbers, use node.value."
        )


def as_node(a: Any) -> Node:
    return a if isinstance(a, Node) else Node(a)


def add(a: Any, b: Any) -> Node:
    a, b = as_node(a), as_node(b)
    return Node(a.value + b.value, [(a, lambda d: d), (b, lambda d: d)])


def multiply(a: Any, b: Any) -> Node:
    a, b = as_node(a), as_node(b)
    return Node(a.value * b.value, [(a, lambda d: d * b.value), (b, lambda d: d * a.value)])


def power(a: Any, n: float) -> Node:
    if not isinstance(n, Real):
        raise TypeError("The power must be one plain number. For a ** b, write exp(b * log(a)).")
    a = as_node(a)
    return Node(a.value**n, [(a, lambda d: d * n * a.value ** (n - 1))])


def subtract(a: Any, b: Any) -> Node:
    return add(a, multiply(-1, b))


def divide(a: Any, b: Any) -> Node:
    return multiply(a, power(b, -1))


def entrywise(a: Any, function: Rule, slope: Rule) -> Node:
    """Apply any function to each entry, given the function that finds its slope."""
    a = as_node(a)
    return Node(function(a.value), [(a, lambda d: d * slope(a.value))])


def exp(a: Any) -> Node:
    return entrywise(a, np.exp, np.exp)


def log(a: Any) -> Node:
    return entrywise(a, np.log, lambda value: 1 / value)


def relu(a: Any) -> Node:
    return entrywise(a, activations.relu, activations.relu_slope)


def tanh(a: Any) -> Node:
    return entrywise(a, activations.tanh, activations.tanh_slope)


def matmul(a: Any, b: Any) -> Node:
    """The matrix product of (..., rows, inner) and (..., inner, columns)."""
    a, b = as_node(a), as_node(b)
    if a.value.ndim < 2 or b.value.ndim < 2:
        raise ValueError(
            f"@ needs a matrix on each side, and these have shapes {a.value.shape} and "
            f"{b.value.shape}. Make a flat array a column with .reshape(-1, 1)."
        )
    return Node(a.value @ b.value, [(a, lambda d: d @ b.value.mT), (b, lambda d: a.value.mT @ d)])


def total(a: Any, axis: int | None = None) -> Node:
    """The sum of all entries, or the sums along one axis, which stays with a size of 1."""
    a = as_node(a)
    sums = a.value.sum(axis=axis, keepdims=axis is not None)
    return Node(sums, [(a, lambda d: d * np.ones(a.value.shape))])


def mean(a: Any) -> Node:
    return total(a) / as_node(a).value.size


def last_first(result: Node) -> list[Node]:
    """Every node that went into the result, each one before the nodes that it was made from."""
    found, seen = [result], {result}
    for node in found:  # the list grows as we go along it
        for source, _ in node.links:
            if source not in seen:
                seen.add(source)
                found.append(source)
    return sorted(found, key=lambda node: node.depth, reverse=True)


def unbroadcast(gradient: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    """Add up the gradients of all the copies that broadcasting made of an array of this shape."""
    while gradient.ndim > len(shape):  # axes that broadcasting put in front
        gradient = gradient.sum(axis=0)
    for axis in range(len(shape)):
        if shape[axis] == 1:  # an axis that it may have stretched
            gradient = gradient.sum(axis=axis, keepdims=True)
    return gradient


def gradients(loss: Node, wanted: Sequence[Node]) -> list[np.ndarray]:
    """The gradient of the loss for each of the wanted nodes, in that node's shape."""
    _check(loss, wanted)
    slopes: dict[Node, Any] = {loss: np.ones(loss.value.shape)}
    for node in last_first(loss):
        for source, send_back in node.links:
            share = unbroadcast(send_back(slopes[node]), source.value.shape)
            slopes[source] = slopes.get(source, 0) + share
    for place, node in enumerate(wanted):
        if node not in slopes:
            raise ValueError(
                f"The loss was not made from node {place} of your list, counting from 0. "
                "Use the node itself in the forward pass, and not its .value."
            )
    return [slopes[node] for node in wanted]


def _check(loss: Any, wanted: Any) -> None:
    if not isinstance(wanted, list | tuple):
        raise TypeError("Give the nodes in a list, as in gradients(loss, [W, b]).")
    if not all(isinstance(node, Node) for node in [loss, *wanted]):
        raise TypeError(
            "The loss and the parameters must be nodes. Wrap each parameter, as in W = Node(W), "
            "before the forward pass."
        )
    if loss.value.size != 1:
        raise ValueError(
            f"A loss is one number, and this one has shape {loss.value.shape}. Take its mean."
        )
