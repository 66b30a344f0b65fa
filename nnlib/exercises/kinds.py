"""The three kinds of exercise."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nnlib.exercises.edges import Edge, Inputs


@dataclass(frozen=True)
class Choice:
    """Pick one answer. ``options`` maps each answer, in the order shown, to its explanation."""

    question: str
    options: dict[str, str]
    right: str


@dataclass(frozen=True)
class Number:
    """Type a number. ``wrong`` explains the likely slips, and ``otherwise`` any other answer.

    The answer must be exact, unless the question asks for a number of ``decimals``.
    """

    question: str
    right: float
    why: str
    wrong: dict[float, str]
    otherwise: str
    decimals: int | None = None


@dataclass(frozen=True)
class Code:
    """Write a function that behaves as ``solution`` does.

    ``inputs`` draws small random arguments, by name and in order. ``mistakes`` maps
    what to tell the reader to a function that makes that mistake. ``edges`` maps the name of
    each edge case, such as "a tie", to a function that makes it: see `nnlib.exercises.edges`.
    """

    inputs: Callable[[np.random.Generator], Inputs]
    solution: Callable[..., Any]
    mistakes: dict[str, Callable[..., Any]] = field(default_factory=dict)
    tolerance: float = 1e-5
    edges: dict[str, Edge] = field(default_factory=dict)
