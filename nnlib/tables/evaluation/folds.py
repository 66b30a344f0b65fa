"""Cut the rows into folds, so that no model is tested on what it could have seen."""

import warnings
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from sklearn.model_selection import GroupKFold, StratifiedGroupKFold, StratifiedKFold

from nnlib.tables.audit.audit import Audit

FOLDS = 5
FEWEST_TRAINING_ROWS = 5
Split = tuple[np.ndarray, np.ndarray]  # the positions of the training rows and the held-out rows


@dataclass
class Folds:
    """The splits, the units that count as separate evidence, and both in words."""

    splits: list[Split]
    units: np.ndarray  # (rows,): rows with one number are resampled together for the uncertainty
    description: str


def make_folds(found: Audit, seed: int) -> Folds:
    """Choose the kind of cross-validation that the table calls for."""
    rows = len(found.y)
    ties = {what: keys for what, keys in found.together.items() if len(np.unique(keys)) < rows}
    units = _join(list(ties.values()), rows)
    kept = f", keeping rows with {' or '.join(ties)} on one side" if ties else ""
    if found.times is not None:
        splits = _forward_in_time(found.times, units)
        # Neighbours in time are alike, so a stretch of time counts as one piece of evidence.
        units = units if units.max() < rows / 2 else _stretches(found.times, 6 * (FOLDS + 1))
        how = f"{len(splits)} folds in time order, each trained only on earlier rows"
        return Folds(splits, units, how + kept)

    count = min(FOLDS, units.max() + 1)
    if count < 3:
        raise ValueError(
            f"Keeping rows with {' or '.join(ties)} together leaves only {count} separate "
            "group(s), and a fair test needs at least 3. Choose a finer group, or add data."
        )
    splits = _at_random(found.y if found.target.classes else None, units, count, seed)
    balanced = " with the classes in proportion" if found.target.classes else ""
    return Folds(splits, units, f"{len(splits)} random folds{balanced}{kept}")


def _join(keys: list[np.ndarray], rows: int) -> np.ndarray:
    """Number the rows so that two which share any key, even through a third, share a number."""
    everyone = np.arange(rows)
    firsts = [pd.Series(everyone).groupby(key).transform("min").to_numpy() for key in keys]
    starts, ends = np.tile(everyone, len(keys) + 1), np.concatenate([everyone, *firsts])
    links = coo_array((np.ones(len(starts)), (starts, ends)), shape=(rows, rows))
    return connected_components(links, directed=False)[1]


def _at_random(classes: np.ndarray | None, units: np.ndarray, count: int, seed: int) -> list[Split]:
    if classes is None:
        return list(GroupKFold(count, shuffle=True, random_state=seed).split(units, groups=units))
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")  # the report names it
        count = min(count, np.bincount(classes).max())
        if 5000 >= units.max() + 1 < len(units):
            splitter = StratifiedGroupKFold(count, shuffle=True, random_state=seed)
            return [split for split in splitter.split(units, classes, units) if len(split[1])]
        # Many small groups: deal them out by their first row's class, which is far quicker.
        first = classes[np.unique(units, return_index=True)[1]]
        dealt = StratifiedKFold(count, shuffle=True, random_state=seed).split(first, first)
        held_out = [np.isin(units, test) for _, test in dealt]
    return [(np.flatnonzero(~test), np.flatnonzero(test)) for test in held_out]


def _stretches(times: np.ndarray, count: int) -> np.ndarray:
    """Number the rows by stretch of time. Rows of one moment get one number."""
    earlier = np.searchsorted(np.sort(times), times)
    return np.unique(earlier * count // len(times), return_inverse=True)[1]


def _forward_in_time(times: np.ndarray, units: np.ndarray) -> list[Split]:
    stretch, splits = _stretches(times, FOLDS + 1), []
    for number in range(1, stretch.max() + 1):
        past, test = stretch < number, stretch == number
        if 2 * (past & np.isin(units, units[test])).sum() > past.sum():
            # The same groups run through all of time, so they take turns at being held out.
            test &= np.isin(units, np.unique(units[test])[number % 2 :: 2])
        train = past & ~np.isin(units, units[test])
        if train.sum() >= FEWEST_TRAINING_ROWS and test.any():
            splits.append((np.flatnonzero(train), np.flatnonzero(test)))
    if sum(len(test) for _, test in splits) < FEWEST_TRAINING_ROWS:
        raise ValueError(
            "time: too few rows come after others to train on the past and test on the future. "
            "Use a finer time column or more groups, or leave out time=."
        )
    return splits
