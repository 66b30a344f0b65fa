"""Score held-out predictions, and say how much each score owes to the luck of the sample."""

import numpy as np
import pandas as pd
from scipy import stats

RESAMPLES = 1000
MOST_UNITS = 2000  # more are pooled at random, which leaves the uncertainty as it is


class Scorer:
    """Scores on the rows as they are, and on many redraws of them (a bootstrap).

    Each method returns (1 + RESAMPLES,) scores; the first is the real one. All models are scored
    on the same redraws, so the difference between two has an uncertainty of its own.
    """

    def __init__(self, y: np.ndarray, units: np.ndarray, seed: int) -> None:
        rng = np.random.default_rng(seed)
        units = np.unique(units, return_inverse=True)[1]
        self.y, self.count = y, min(units.max() + 1, MOST_UNITS)
        self.units = rng.permutation(units.max() + 1)[units] % self.count
        draws = rng.multinomial(self.count, np.full(self.count, 1 / self.count), RESAMPLES)
        self.draws = np.vstack([np.ones(self.count), draws])  # how often each unit is drawn

    def mean(self, values: np.ndarray) -> np.ndarray:
        """Average one number a row."""
        return self._sum(values) / self._sum(np.ones(len(values)))

    def r_squared(self, outputs: np.ndarray) -> np.ndarray:
        """Return 1 - squared error / variance, for outputs of shape (rows, 1)."""
        centred = self.y - self.y.mean()
        variance = self.mean(centred**2) - self.mean(centred) ** 2
        errors = self.mean((outputs[:, 0] - self.y) ** 2)
        return 1 - errors / np.where(variance > 1e-12 * variance[0], variance, np.nan)

    def accuracy(self, outputs: np.ndarray) -> np.ndarray:
        """Return the share of rows named rightly, for outputs of shape (rows, classes)."""
        return self.mean(outputs.argmax(axis=1) == self.y)

    def balanced_accuracy(self, outputs: np.ndarray) -> np.ndarray:
        """Return the accuracy within each class, averaged over the classes."""
        right, classes = outputs.argmax(axis=1) == self.y, np.unique(self.y)
        hits = np.array([self._sum(right & (self.y == k)) for k in classes])
        sizes = np.array([self._sum(self.y == k) for k in classes])
        return np.nanmean(hits / np.where(sizes > 0, sizes, np.nan), axis=0)

    def probability_score(self, outputs: np.ndarray) -> np.ndarray:
        """Return 1 - the squared error of the probabilities (the Brier score)."""
        chosen = outputs[np.arange(len(self.y)), self.y]
        return self.mean(2 * chosen - (outputs**2).sum(axis=1))

    def interval(self, scores: np.ndarray, level: float = 0.95) -> tuple[float, float]:
        """Return the range in which the score would lie, given endless rows like these."""
        reach = stats.t.ppf((1 + level) / 2, max(self.count - 1, 1)) * np.nanstd(scores[1:], ddof=1)
        return float(scores[0] - reach), float(scores[0] + reach)

    def _sum(self, values: np.ndarray) -> np.ndarray:
        return self.draws @ np.bincount(self.units, values, self.count)


def score_table(scorer: Scorer, outputs: dict[str, np.ndarray], is_classes: bool) -> pd.DataFrame:
    """Return one row for each model: its score and interval, and a second measure."""
    rows = {}
    for model, answers in outputs.items():
        if is_classes:
            row = _entries(scorer, scorer.accuracy(answers), "score", "", floor=0)
            row |= _entries(
                scorer, scorer.balanced_accuracy(answers), "balanced_accuracy", "balanced_", floor=0
            )
        else:
            row = _entries(scorer, scorer.r_squared(answers), "score", "", floor=-np.inf)
            row["mean_absolute_error"] = float(np.abs(answers[:, 0] - scorer.y).mean())
        rows[model] = row
    return pd.DataFrame.from_dict(rows, orient="index")


def _entries(
    scorer: Scorer, scores: np.ndarray, name: str, prefix: str, floor: float
) -> dict[str, float]:
    low, high = scorer.interval(scores)
    if floor == 0 and scores[0] == 1:
        low = 0.025 ** (1 / scorer.count)  # no redraw has an error, yet the next row might
    return {name: float(scores[0]), f"{prefix}low": max(low, floor), f"{prefix}high": min(high, 1)}
