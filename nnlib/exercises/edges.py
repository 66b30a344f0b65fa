"""Edge cases: the inputs on which a nearly right answer goes wrong.

An edge case is a function of a generator and of one ordinary draw of the inputs. It returns the
inputs to replace. The ones here suit many exercises, and a chapter's file adds its own.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

Inputs = dict[str, Any]
Edge = Callable[[np.random.Generator, Inputs], Inputs]


def fractions(*names: str) -> dict[str, Edge]:
    """Shrink each number in these inputs to a fraction. Signs and zeros stay as they are."""

    def shrunk(rng: np.random.Generator, value: Any) -> np.ndarray:
        return np.round(value * rng.uniform(0.1, 0.95, np.shape(value)), 3)

    return {"numbers that are not whole": _changing(names, shrunk)}


def zeros(*names: str) -> dict[str, Edge]:
    """Set about half of the numbers in one of these inputs to 0. Each input has its own case."""

    def blanked(rng: np.random.Generator, value: Any) -> np.ndarray:
        chance = rng.random(np.shape(value))
        return np.where(chance <= max(0.5, chance.min()), 0, value)

    return {f"a zero in {name}": _changing((name,), blanked) for name in names}


def negatives(*names: str) -> dict[str, Edge]:
    """Turn the sign of about half of the numbers in these inputs."""

    def turned(rng: np.random.Generator, value: Any) -> np.ndarray:
        return value * rng.choice([-1, 1], np.shape(value)) + 0  # adding 0 makes -0.0 plain 0.0

    return {"negative numbers": _changing(names, turned)}


def larger(fixed: int = 1) -> dict[str, Edge]:
    """Lengthen every axis of every array, so that shapes which fitted together still do.

    An axis of length 1 stays, and so does one of length ``fixed``, if the exercise promises it.
    """

    def lengthened(array: np.ndarray) -> np.ndarray:
        return np.pad(array, [(0, 0 if n in (1, fixed) else n + 1) for n in array.shape], "wrap")

    def edge(rng: np.random.Generator, given: Inputs) -> Inputs:
        return {name: lengthened(x) for name, x in given.items() if isinstance(x, np.ndarray)}

    return {"larger arrays": edge}


def _changing(names: tuple[str, ...], change: Callable[..., np.ndarray]) -> Edge:
    def changed(rng: np.random.Generator, value: Any) -> Any:
        result = change(rng, np.asarray(value))
        return result if isinstance(value, np.ndarray) else result.tolist()  # a list stays a list

    return lambda rng, given: {name: changed(rng, given[name]) for name in names}
