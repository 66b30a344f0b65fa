"""Measure one slope by nudging, and say how far the measurement can be trusted.

No one size of nudge suits every function. A small one is lost in rounding, and a large one runs
into a bend. So we try every size, from the smallest up, for as long as they agree.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

GROWTH = 3.7  # each nudge is this many times the last; a round number would hide rounding
PRECISION = float(np.finfo(float).eps)


class Slope(NamedTuple):
    """The slope to one side of a point. ``rough`` holds what larger nudges gave."""

    value: float
    error: float
    rough: np.ndarray
    steepest: float  # the slope here or over the largest nudge, whichever is steeper


def slope_to_one_side(f: Callable[[float], float], x: float, direction: int) -> Slope:
    """Measure the slope of ``f`` to the right of ``x`` (direction 1) or to its left (-1).

    The error is infinite if ``f`` has no values on that side.
    """
    here = f(x)
    smallest, largest = 2 * PRECISION * max(abs(x) or 1e-10, 1e-100), 0.1 * max(abs(x), 1)
    sizes = smallest * GROWTH ** np.arange(np.log(largest / smallest) / np.log(GROWTH))
    nudges = (x + direction * sizes) - x  # the nudges that are left after rounding
    rises = np.array([f(x + nudge) - here for nudge in nudges])
    usable = np.logical_and.accumulate(np.isfinite(rises))
    nudges, rises = nudges[usable], rises[usable]
    if len(nudges) < 3:
        return Slope(0.0, np.inf, np.zeros(0), 0.0)

    # A bend adds an error in proportion to the nudge, so two nudges together can cancel it.
    plain = rises / nudges
    slopes = plain[:-1] - np.diff(plain) / np.diff(nudges) * nudges[:-1]
    noise = _smallest_change(lambda nudge: f(x + nudge) - here, nudges, rises, here)
    errors = 8 * (noise + PRECISION * abs(rises[1:])) / abs(nudges[:-1])
    agreed = np.maximum.accumulate(slopes - errors) <= np.minimum.accumulate(slopes + errors)
    best = max(int(agreed.sum()) - 2, 0)  # the last to agree may already feel the bend
    return Slope(
        slopes[best], 2 * errors[best], slopes[best + 1 :], max(abs(slopes[best]), abs(plain[-1]))
    )


def _smallest_change(
    rise: Callable[[float], float], nudges: np.ndarray, rises: np.ndarray, here: float
) -> float:
    """The size of the steps in which rounding makes the function move."""
    least = PRECISION * abs(here)
    if not rises.any():  # either it is level, or its steps are larger than any nudge has shown
        nudges = nudges[-1] * 1000.0 ** np.arange(5)
        rises = np.nan_to_num([rise(nudge) for nudge in nudges], posinf=0, neginf=0)
    if not rises.any():
        return least
    first = np.flatnonzero(rises)[0]
    still, moved, change = nudges[first - 1] if first else 0.0, nudges[first], abs(rises[first])
    # Close in on the place where it starts to move. Rounding makes a jump there. A ReLU does not.
    for _ in range(60):
        if change <= 4 * least:
            break
        middle = (still + moved) / 2
        if found := abs(rise(middle)):
            moved, change = middle, min(change, found)
        else:
            still = middle
    return max(least, change)
