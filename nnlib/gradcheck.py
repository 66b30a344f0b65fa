"""Gradients found by nudging, to check the ones found by backpropagation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnlib.nudging import slope_to_one_side

Arrays = Mapping[str, ArrayLike] | Sequence[ArrayLike]
TOLERANCE = 1e-4  # how far an entry may be off, as a share of its own size
SHARP = 1e-3  # a nudge confirms an entry only if its own error is below this share


def numeric_gradient(f: Callable[[Any], Any], x: ArrayLike, nudge: float = 1e-6) -> np.ndarray:
    """Find the gradient of ``f`` at ``x`` by nudging each entry up and down.

    Parameters
    ----------
    f : function
        Takes an array shaped like ``x`` and returns one number.
    x : array of any shape, or a number
        It is left unchanged.
    nudge : float
        How far to move each entry. Entries larger than 1 move in proportion to their size.

    Returns
    -------
    array shaped like ``x``
    """
    x = np.array(x, dtype=float)  # a copy in floats, since an integer cannot be nudged
    gradient = np.zeros_like(x)
    for place in np.ndindex(x.shape):
        up, down = x.copy(), x.copy()
        step = nudge * np.maximum(1, abs(x[place]))
        up[place] += step
        down[place] -= step
        gradient[place] = (_one_number(f(up)) - _one_number(f(down))) / (up[place] - down[place])
    return gradient


@dataclass(repr=False)
class GradientReport:
    """What `check_gradients` found. Print it, or test it: it is true if all gradients are right.

    Attributes
    ----------
    verdicts : dict
        For each parameter: "right", "sign", "factor", "transposed", "shape", "not finite",
        "unused", "wrong" or "cannot tell".
    messages : dict
        For each parameter, the same in a sentence.
    """

    verdicts: dict[str, str]
    messages: dict[str, str]

    def __bool__(self) -> bool:
        return all(verdict == "right" for verdict in self.verdicts.values())

    def __repr__(self) -> str:
        return "\n".join(f"{name}: {message}" for name, message in self.messages.items())


def check_gradients(
    loss: Callable[[Any], Any], parameters: Arrays, gradients: Arrays
) -> GradientReport:
    """Compare your gradients with nudges, and say which is off and how.

    Each entry must be right to about 1 part in 1,000 of its own size. On a corner, such as a
    ReLU's, any slope between those of the two sides is right. If rounding in the loss hides an
    entry's slope, the verdict is "cannot tell". An entry of 0 passes if nudges find no slope, and
    would have found one of a millionth.

    Parameters
    ----------
    loss : function
        ``loss(parameters)`` returns one number. It is called with nudged copies, from 2 to
        about 200 times for each entry, so use a small network and a few rows.
    parameters : dict or list of arrays
        They are left unchanged.
    gradients : dict or list of arrays
        Your gradient for each parameter, under the same name or in the same order.

    Examples
    --------
    >>> w = np.array([3.0, 1.0])
    >>> check_gradients(lambda p: np.sum(p["w"] ** 2), {"w": w}, {"w": 2 * w})
    w: right.
    """
    values = {name: array.astype(float) for name, array in _by_name(parameters).items()}
    claims = _by_name(gradients)
    if not values or values.keys() != claims.keys():
        raise ValueError(
            f"The parameters are {list(values)} but the gradients are {list(claims)}. "
            "Give one gradient for each parameter, under the same name or in the same order."
        )

    def loss_with(name: str, value: np.ndarray) -> float:
        nudged = {key: array.copy() for key, array in (values | {name: value}).items()}
        return _one_number(loss(nudged if isinstance(parameters, Mapping) else [*nudged.values()]))

    first, second = (loss_with(*next(iter(values.items()))) for _ in range(2))
    if not np.isfinite(first) or first != second:
        raise ValueError(
            "The loss must be finite, and the same each time it is given the same parameters. "
            "Check it on fixed rows, with no random draws inside it."
        )
    with np.errstate(all="ignore"):  # a nudge may step outside the range of a log or a root
        measured = {
            name: _measure(partial(loss_with, name), value, claims[name])
            for name, value in values.items()
        }
        steepest = max(slopes.steepest.max(initial=0) for slopes in measured.values())
        report = GradientReport({}, {})
        for name, slopes in measured.items():
            report.verdicts[name], report.messages[name] = _judge(claims[name], slopes, steepest)
    return report


class _Slopes(NamedTuple):
    """What nudges found for each entry of one parameter. The two sides differ on a corner."""

    left: np.ndarray
    left_error: np.ndarray
    right: np.ndarray
    right_error: np.ndarray
    steepest: np.ndarray  # over the largest nudges: it is above 0 even at the bottom of a valley

    def allow(self, claim: np.ndarray, slack: float = 0) -> np.ndarray:
        """Which entries of the claim could be right?"""
        low = np.fmin(self.left - self.left_error, self.right - self.right_error)
        high = np.fmax(self.left + self.left_error, self.right + self.right_error)
        margin = TOLERANCE * abs(claim) + slack
        return ~((claim < low - margin) | (claim > high + margin))

    def confirm(self, claim: np.ndarray, steepest: float) -> np.ndarray:
        """Which entries of the claim were measured sharply enough to call them right?"""
        # A sum that should be 0 often leaves a trace of rounding, such as 1e-17.
        is_zero = abs(claim) <= 1e-12 * min(1, steepest)
        limit = np.where(is_zero, 1e-6, SHARP * abs(claim))
        margin = np.where(is_zero, abs(claim), TOLERANCE * abs(claim))
        sides = [(self.left, self.left_error), (self.right, self.right_error)]
        on_a_side = [(abs(claim - at) <= error + margin) & (error <= limit) for at, error in sides]
        corner = abs(self.left - self.right) * SHARP > self.left_error + self.right_error
        return on_a_side[0] | on_a_side[1] | (corner & self.allow(claim))


def _measure(f: Callable[[Any], float], x: np.ndarray, claim: np.ndarray) -> _Slopes:
    def along(place: tuple[int, ...], entry: float) -> float:
        nudged = x.copy()
        nudged[place] = entry
        try:
            return f(nudged)
        except (ValueError, ArithmeticError):  # as math.log does, where np.log gives NaN
            return np.nan

    claim = claim.astype(float) if claim.shape == x.shape else np.zeros(x.shape)
    found = np.zeros((len(_Slopes._fields), *x.shape))
    for place in np.ndindex(x.shape):
        found[(slice(None), *place)] = _measure_entry(
            partial(along, place), x.item(place), claim.item(place)
        )
    return _Slopes(*found)


def _measure_entry(f: Callable[[float], float], x: float, claim: float) -> tuple[float, ...]:
    usual = float(numeric_gradient(lambda entry: f(float(entry)), x))
    if abs(usual - claim) < 1e-6 * abs(claim):  # so close a match is no accident
        return usual, 0, usual, 0, abs(usual)
    left, right = (slope_to_one_side(f, x, direction) for direction in (-1, 1))
    left, right = (left if len(left.rough) else right), (right if len(right.rough) else left)
    found = []
    for side in (left, right):
        # If larger nudges side with the claim, a part of the loss may be too coarse for small ones.
        near = abs(side.rough - claim) < 0.3 * min(abs(side.value - claim), abs(claim))
        disputed = abs(side.value - claim) > side.error and np.any(near[1:] & near[:-1])
        found += [side.value, np.inf if disputed else side.error]
    return *found, max(left.steepest, right.steepest)


def _judge(claim: np.ndarray, slopes: _Slopes, steepest: float) -> tuple[str, str]:
    """Return a verdict on one gradient, and a sentence that explains it."""
    numeric = np.where(slopes.left_error < slopes.right_error, slopes.left, slopes.right)
    # Her own arithmetic rounds too, and far more in float32.
    slack = 1000 * float(np.finfo(claim.dtype).eps) * float(abs(claim).max(initial=0))
    claim = claim.astype(float)

    def matches(candidate: np.ndarray) -> bool:
        return candidate.shape == numeric.shape and bool(slopes.allow(candidate, slack).all())

    def describe(entries: np.ndarray) -> tuple[str, tuple[int, ...]]:
        place = tuple(int(index) for index in np.argwhere(entries)[0])
        return f"At {list(place)} it is {claim[place]:.4g}", place

    if not np.isfinite(claim).all():
        return "not finite", "holds NaN or infinity. Look for a division by 0 or a log of 0."
    if matches(claim):
        unsure = ~slopes.confirm(claim, steepest)
        if not unsure.any():
            return "right", "right."
        return "cannot tell", (
            f"cannot tell. No entry is clearly wrong, but rounding hides {unsure.sum()} of the "
            f"{unsure.size} slopes. {describe(unsure)[0]}. Use float64 and not float32, leave any "
            "large constant out of the loss, or check with smaller inputs and weights."
        )
    if matches(claim.T):
        return "transposed", "transposed. The numbers are right, with rows and columns swapped."
    if claim.shape != numeric.shape:
        return "shape", f"wrong shape. It is {claim.shape}, and its parameter is {numeric.shape}."
    if not slopes.steepest.any():
        return "unused", "nudging it does not move the loss. Does the loss use its argument?"
    if matches(-claim):
        return "sign", "wrong sign. Look for a subtraction the wrong way round."
    factor = np.sum(claim * numeric) / np.sum(numeric**2)
    if factor != 0 and np.isfinite(factor) and matches(claim / factor):
        return "factor", (
            f"{factor:.4g} times the right gradient. Look for a lost or extra constant, "
            "or a sum in place of a mean."
        )
    words, place = describe(~slopes.allow(claim, slack))
    return "wrong", f"wrong. {words}, and a nudge gives {numeric[place]:.4g}."


def _by_name(arrays: Arrays) -> dict[str, np.ndarray]:
    if isinstance(arrays, Mapping):
        return {name: _floats(array) for name, array in arrays.items()}
    if isinstance(arrays, list | tuple):
        return _by_name({f"parameter {number}": array for number, array in enumerate(arrays)})
    raise TypeError("Give the parameters, and the gradients, as a dict or a list of arrays.")


def _floats(array: ArrayLike) -> np.ndarray:
    array = np.asarray(array)
    return array if array.dtype.kind == "f" else array.astype(float)


def _one_number(value: Any) -> float:
    if np.size(value) != 1:
        raise ValueError(
            f"The function must return one number, not shape {np.shape(value)}. "
            "Take its sum or mean."
        )
    return float(np.asarray(value).item())
