"""A quick model, used only to measure what the choice of folds does to a score.

It is kernel ridge regression, which can act as a line, as a flexible network, or as a mix. One
matrix inverse gives its exact held-out errors for every way of dealing the rows.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics.pairwise import euclidean_distances

MOST_ROWS = 600
MODELS = [(0, 0.05), (0, 2), (1, 0.01), (1, 0.1), (1, 1)]  # (how flexible, penalty)


def as_matrix(values: pd.DataFrame) -> np.ndarray:
    """Return ranks for numbers, so that no giant row decides, and 0s and 1s for categories."""
    ranks = values.select_dtypes("number").rank()
    blocks = [((ranks - ranks.mean()) / ranks.std()).fillna(0).to_numpy(float)]
    blocks += [pd.get_dummies(c).to_numpy(float) for _, c in values.items() if c.dtype.kind == "O"]
    return np.hstack([block - block.mean(axis=0) for block in blocks])


class Probe:
    """Held-out errors, one array of shape (rows, outputs) for each of several models."""

    def __init__(self, values: pd.DataFrame, y: np.ndarray, is_classes: bool) -> None:
        X, Y = as_matrix(values), as_matrix(pd.DataFrame(y, dtype=object if is_classes else float))
        X = np.column_stack([X / (np.sqrt(X.var(axis=0).sum()) or 1), np.ones(len(X))])
        line, bends = X @ X.T, np.exp(-euclidean_distances(X) / 1.5)
        self.Y = Y
        self.inverses = np.linalg.inv([line + a * bends + b * np.eye(len(X)) for a, b in MODELS])
        self.weights = self.inverses @ Y

    def errors(self, units: np.ndarray | None = None) -> np.ndarray:
        """Hold out one unit, or one row, at a time. Return the errors of the best model."""
        units = np.arange(len(self.Y)) if units is None else units
        errors, sizes = np.zeros_like(self.weights), np.bincount(units)[units]
        order = np.argsort(units, kind="stable")
        for size in np.unique(sizes):  # units of one size are solved for together
            rows = order[sizes[order] == size].reshape(-1, size)
            blocks = self.inverses[:, rows[:, :, None], rows[:, None, :]]
            errors[:, rows] = np.linalg.solve(blocks, self.weights[:, rows])
        return smallest(*errors, self.Y)

    def forecast_errors(self, stretches: np.ndarray) -> np.ndarray:
        """Predict each stretch from the earlier ones. The first counts as having no error."""
        errors = np.zeros_like(self.weights)
        for k in range(1, stretches.max() + 1):  # a later round overwrites all but stretch k
            rows = np.flatnonzero(stretches >= k)
            blocks = self.inverses[:, rows[:, None], rows]
            errors[:, rows] = np.linalg.solve(blocks, self.weights[:, rows])
        return smallest(*errors, self.Y * (stretches > 0)[:, None])


def smallest(*errors: np.ndarray) -> np.ndarray:
    """Return the array with the least sum of squares."""
    return min(errors, key=lambda error: (error**2).sum())


@dataclass
class Fall:
    """R² on random folds, and with the rows that belong together held out together."""

    before: float
    after: float
    is_flattered: bool

    def __str__(self) -> str:
        return f"a quick model's R² falls from {self.before:z.2f} to {self.after:z.2f}"


def measure_fall(Y: np.ndarray, usual: np.ndarray, apart: np.ndarray, sure: float = 2.5) -> Fall:
    """Compare two sets of errors. A fall counts if it is large, and over `sure` standard errors."""
    total, errors, later = ((e**2).sum(axis=1) for e in (Y, usual, apart))
    if len(Y) < 10 or not total.any():
        return Fall(0, 0, False)
    before, after = 1 - errors.sum() / total.sum(), 1 - later.sum() / total.sum()
    # Near 1, less than 0.1 adds half to the error. Near 0, less takes a third of the score.
    least = np.clip(min((1 - before) / 2, before / 3), 0.02, 0.1)
    luck = sure * (later - errors).std() / np.sqrt(len(Y)) / total.mean()
    return Fall(before, after, bool(before - after > max(least, luck)))
