"""Put every column on one footing: far values pulled in, mean 0 and standard deviation 1."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

WHISKER = 1.5  # a value is far if it lies this many box lengths outside its column's box


@dataclass
class Scaling:
    """What is done to each column before a network sees it.

    Attributes
    ----------
    mean, spread : arrays of shape (columns,)
        A column that never varied has a spread of 0, and scales to 0 whatever it holds later.
    quartiles : array of shape (2, columns), or None
        The ends of each column's box. With None, far values stay where they are.
    """

    mean: np.ndarray
    spread: np.ndarray
    quartiles: np.ndarray | None = None

    @classmethod
    def learn(cls, rows: np.ndarray, robust: bool = False) -> Self:
        """Measure an array of shape (rows, columns). ``robust`` guards against far values."""
        quartiles = measure_quartiles(rows) if robust else None
        rows = pull_in(rows, quartiles)
        # Measuring from the first row keeps small differences between large numbers exact.
        offsets = rows - rows[0]
        reach = np.maximum(offsets.max(axis=0), -offsets.min(axis=0))
        varies = reach > 1e-15 * np.abs(rows[0])  # anything less is rounding, as in 0.1 + 0.2
        offsets /= np.where(varies, reach, np.inf)  # now no square can overflow or vanish
        # Long sums drift in float32, so add up in float64.
        middle = offsets.mean(axis=0, dtype=float).astype(rows.dtype)
        offsets -= middle
        variance = np.square(offsets, out=offsets).mean(axis=0, dtype=float).astype(rows.dtype)
        spread = reach * np.sqrt(variance)
        if robust:
            # By its own small spread, a rare "yes" would count as a huge value.
            is_yes_or_no = ((rows == rows.min(axis=0)) | (rows == rows.max(axis=0))).all(axis=0)
            spread = np.where(varies & is_yes_or_no, reach / 2, spread)
        return cls(rows[0] + reach * middle, spread, quartiles)

    def apply(self, rows: np.ndarray, dtype: DTypeLike) -> np.ndarray:
        """Return a scaled copy of an array of shape (rows, columns)."""
        scaled = pull_in(rows, self.quartiles) - self.mean
        scaled /= np.where(self.spread > 0, self.spread, np.inf)
        return scaled.astype(dtype, copy=False)

    def undo(self, scaled: np.ndarray) -> np.ndarray:
        """Return scaled targets, (rows, columns), to their own units. None was pulled in."""
        return scaled * self.spread + self.mean


def measure_quartiles(rows: np.ndarray) -> np.ndarray:
    """Return the lower and upper quartile of each column's *distinct* values: (2, columns).

    Counting each value once gives a box to a column that is nearly all 0, and leaves both values
    of a yes-or-no column alone, however rare one of them is.
    """
    boxes = [np.quantile(np.unique(column), [0.25, 0.75]) for column in rows.T]
    return np.array(boxes, rows.dtype).T


def pull_in(rows: np.ndarray, quartiles: np.ndarray | None) -> np.ndarray:
    """Leave ordinary values as they are. Beyond the whiskers, shorten distances as a log does."""
    if quartiles is None:
        return rows
    box = quartiles[1] - quartiles[0]
    near = np.clip(rows, quartiles[0] - WHISKER * box, quartiles[1] + WHISKER * box)
    row, column = np.nonzero((near != rows) & (box > 0))
    # Past a million boxes all values are alike, and dividing by a short box cannot overflow.
    most = 1e6 * box[column].astype(float)
    beyond = np.clip(rows[row, column] - near[row, column], -most, most)
    near[row, column] += box[column] * np.arcsinh(beyond / box[column])
    return near


def cap_lone_targets(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return y, (rows, targets), with no row so far out that it outweighs all the others.

    A squared error lets one wild target steer a whole fit. So a row may hold at most a quarter of
    its column's sum of squares, unless a line through the scaled X explains its value.
    """
    capped = y.copy()
    deviations = max(5, math.sqrt(len(y) / 4))
    for column, values in enumerate(y.T):
        near = values
        for _ in range(30):  # capping one row shrinks the spread, which lowers the cap
            measured = Scaling.learn(near[:, None])
            low, high = measured.mean + np.array([-1, 1]) * deviations * measured.spread
            near = np.clip(values, low, high)
            if not (is_far := near != values).any():
                break
        if is_far.any() and np.ptp(values[~is_far]) > 0:  # else the far rows are all there is
            line = X @ np.linalg.lstsq(X, values - values.mean())[0] + values.mean()
            capped[:, column] = np.clip(values, np.minimum(low, line), np.maximum(high, line))
    return capped
