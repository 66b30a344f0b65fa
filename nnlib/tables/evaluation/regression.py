"""A linear model with no penalty, and intervals for its weights that respect groups of rows."""

import warnings
from enum import StrEnum

import numpy as np
from scipy import linalg, stats
from sklearn.linear_model import LinearRegression, LogisticRegression, PoissonRegressor

TINY_PENALTY = 1e-4  # only so that a weight which would grow without end stays finite
ROUNDING = 1e-6
ENDLESS = 10  # a logit or logarithm this uncertain, for one standard deviation, says nothing


class Family(StrEnum):
    """What the weighted sum stands for."""

    AMOUNT = "amount"
    LOG = "log"  # the target's logarithm
    COUNT = "count"  # the logarithm of the target's mean (Poisson regression), which allows zeros
    LOGIT = "logit"


def weights_with_intervals(
    X: np.ndarray, y: np.ndarray, units: np.ndarray, family: Family
) -> np.ndarray:
    """Return (columns, 3): each weight and its 95% interval, or NaN where the rows cannot tell.

    The interval is the wider of two: the textbook one, and one from how far the weight moves when
    each unit is left out in turn (the jackknife, known as CR3, or as HC3 for single rows).
    """
    spread = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0), np.inf)
    design = np.column_stack([np.ones(len(y)), (X - X.mean(axis=0)) / spread])
    # Fit on columns at right angles to each other, so that inputs which overlap do no harm.
    basis, sizes, turns = np.linalg.svd(design / np.sqrt(len(y)), full_matrices=False)
    kept = sizes > ROUNDING * sizes[0]
    basis, to_weights = basis[:, kept] * np.sqrt(len(y)), turns[kept].T / sizes[kept]
    is_known = (turns[kept] ** 2).sum(axis=0) > 1 - ROUNDING
    spare = len(y) - kept.sum()
    if spare < 1:
        return np.full((X.shape[1], 3), np.nan)

    fitted, variances, misses = _fit(basis, y, family)
    weighted = basis * np.sqrt(variances)[:, None]
    penalty = TINY_PENALTY * (family in (Family.COUNT, Family.LOGIT)) * np.eye(len(fitted))
    root = linalg.inv(linalg.cholesky(weighted.T @ weighted + penalty))
    to_moves, misses = to_weights @ root, misses / np.sqrt(variances)
    textbook = np.linalg.norm(to_moves, axis=1)
    if penalty.any():
        is_known &= textbook < ENDLESS
    if family is not Family.LOGIT:
        textbook *= np.sqrt((misses**2).sum() / spare)
    errors = np.maximum(textbook, _jackknife(weighted @ root, misses, units, to_moves))
    reach = stats.t.ppf(0.975, max(min(len(np.unique(units)) - 1, spare), 1)) * errors
    weights = np.where(is_known, to_weights @ fitted, np.nan)
    return np.column_stack([weights, weights - reach, weights + reach])[1:] / spread[:, None]


def _fit(X: np.ndarray, y: np.ndarray, family: Family) -> tuple[np.ndarray, ...]:
    """Return the weights, each row's variance up to a common factor, and each row's miss."""
    if family in (Family.AMOUNT, Family.LOG):
        y = np.log(y) if family is Family.LOG else y
        line = LinearRegression(fit_intercept=False).fit(X, y)
        return line.coef_, np.ones(len(y)), y - line.predict(X)
    settings = {"fit_intercept": False, "solver": "newton-cholesky", "tol": 1e-10, "max_iter": 200}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # weights that do not settle are found by ENDLESS
        if family is Family.LOGIT:
            model = LogisticRegression(C=1 / TINY_PENALTY, **settings).fit(X, y)
            means = model.predict_proba(X)[:, 1]
            variances = means * (1 - means)
        else:
            y = y / y.mean()
            model = PoissonRegressor(alpha=TINY_PENALTY / len(y), **settings).fit(X, y)
            means = variances = model.predict(X)
    return model.coef_.ravel(), np.maximum(variances, 1e-12), y - means


def _jackknife(
    Q: np.ndarray, misses: np.ndarray, units: np.ndarray, to_moves: np.ndarray
) -> np.ndarray:
    """Return each weight's standard error, or NaN if it rests on one unit alone.

    Q's columns are at right angles and of length 1. Leaving out the rows g then moves the fit by
    (I - QgᵀQg)⁻¹ Qgᵀ misses, so nothing has to be trained again.
    """
    _, numbers, sizes = np.unique(units, return_inverse=True, return_counts=True)
    order = np.argsort(numbers, kind="stable")
    total, lost = np.zeros(len(to_moves)), np.zeros(len(to_moves))
    for size in np.unique(sizes):  # all the units of one size at once
        rows = order[sizes[numbers[order]] == size].reshape(-1, size)
        left, pulls, right = np.linalg.svd(Q[rows], full_matrices=False)
        is_alone = pulls**2 > 1 - ROUNDING
        gains = pulls / np.where(is_alone, np.inf, 1 - pulls**2)
        moves = np.einsum("gk,gkc->gc", gains * np.einsum("grk,gr->gk", left, misses[rows]), right)
        total += ((moves @ to_moves.T) ** 2).sum(axis=0)
        lost += ((right[is_alone] @ to_moves.T) ** 2).sum(axis=0)
    errors = np.sqrt(total * (len(sizes) - 1) / len(sizes))
    return np.where(lost > ROUNDING * (to_moves**2).sum(axis=1), np.nan, errors)
