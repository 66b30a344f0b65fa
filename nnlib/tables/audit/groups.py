"""Rows that belong together: finding copies, joining ties, and dealing groups into folds."""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

FOLDS = 5
PLACED_WITH_CARE = 2000  # the largest groups; any others are small, and are dealt in turn


def keys_of(values: pd.Series | pd.DataFrame) -> np.ndarray:
    """Number the rows from 0 so that equal rows get equal numbers. A lone gap equals nothing."""
    if isinstance(values, pd.DataFrame):
        values = pd.util.hash_pandas_object(values, index=False)
    codes = pd.factorize(values, sort=True)[0]
    return np.where(codes < 0, codes.max() + np.cumsum(codes < 0), codes)


def without_crowds(keys: np.ndarray, most: int) -> np.ndarray:
    """Set apart the rows of any key that has over `most`: so common an entry names no subject."""
    is_crowd = np.bincount(keys)[keys] > most
    return np.where(is_crowd, keys.max() + np.cumsum(is_crowd), keys)


def join(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the rows so that two which share a key, even through a third, share a number."""
    size = first.max() + second.max() + 2
    links = coo_array((np.ones(len(first)), (first, first.max() + 1 + second)), (size, size))
    return connected_components(links, directed=False)[1][first]


def find_copies(values: pd.DataFrame, y: np.ndarray, across_groups: bool) -> np.ndarray:
    """Number the rows so that copies share a number.

    With a few coarse columns, such as sex and treatment, different subjects have equal rows by
    chance. Those are not copies, and holding them out together would hide a whole category.
    """
    has_fine_column = (values.select_dtypes("number").nunique() >= 20).any()
    with_target = pd.concat([values, pd.Series(y)], axis="columns", ignore_index=True)
    for table in [with_target] if across_groups else [values, with_target]:
        keys = keys_of(table)
        sizes = np.bincount(keys)
        seen = (sizes * (sizes - 1)).sum() / len(keys) ** 2
        shares = (table[name].value_counts(normalize=True, dropna=False) for name in table)
        if has_fine_column or (
            len(sizes) >= 20 and seen > 3 * np.prod([(share**2).sum() for share in shares])
        ):
            return keys
    return np.arange(len(values))


def deal(units: np.ndarray, classes: np.ndarray | None, count: int, seed: int) -> np.ndarray:
    """Give each row a fold below `count`: whole units, even sizes, and classes in proportion."""
    _, starts, units = np.unique(units, return_index=True, return_inverse=True)
    classes = np.zeros_like(units) if classes is None else classes
    shares = coo_array((1 / np.bincount(classes)[classes], (units, classes))).tocsr()
    sizes, weights = np.bincount(units), shares.max(axis=1).toarray().ravel()
    # The units that hold most of some class go first, while the rest can still even things out.
    luck = np.random.default_rng(seed).permutation(len(sizes))
    order = np.lexsort((luck, classes[starts], -weights))
    fold = np.empty_like(order)
    fold[order] = np.arange(len(order)) % count
    if sizes.max() > 1:
        first = order[:PLACED_WITH_CARE]
        held, rows = np.zeros((count, shares.shape[1])), np.zeros(count)  # each fold's, so far
        for unit, share in zip(first, shares[first].toarray(), strict=True):
            k = fold[unit] = np.lexsort((rows, (held @ share).round(12)))[0]
            held[k] += share
            rows[k] += sizes[unit]
    return fold[units]
