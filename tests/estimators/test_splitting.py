"""Each network is validated in the way that it will be used."""

import numpy as np
import pandas as pd
import pytest

from nnlib import Classifier, Neural
from nnlib.estimators.splitting import split

QUIET = {"verbose": 0, "random_state": 0}
GROUPS = np.repeat(list("abcdefghij"), range(1, 11))
TIMES = np.random.default_rng(0).permutation(55) // 2


def splits(groups=None, times=None):
    return split(np.zeros(55, int), groups, times, 0.2, 5, np.random.default_rng(0))


@pytest.mark.parametrize("groups", [None, GROUPS, ["alone"] * 55])
def test_every_row_is_held_out_from_exactly_one_network(groups):
    held_out = np.concatenate([validation for _, validation in splits(groups)])
    assert sorted(held_out) == list(range(55))


@pytest.mark.parametrize("groups", [GROUPS, GROUPS > "e"])
@pytest.mark.parametrize("times", [None, TIMES])
def test_no_group_is_on_both_sides(groups, times):
    for training, validation in splits(groups, times):
        assert len(training) and not set(groups[training]) & set(groups[validation])


@pytest.mark.parametrize("times", [TIMES, pd.to_datetime(TIMES, unit="D"), np.sign(TIMES)])
def test_validation_rows_come_after_all_training_rows(times):
    for training, validation in splits(times=times):
        assert times[training].max() < times[validation].min()


def test_groups_stop_a_network_from_learning_who_is_who():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(20), 8)
    X, y = rng.normal(size=(20, 6))[groups], rng.normal(size=20)[groups]
    by_row, by_group = (Neural(l2=0.001, **QUIET).fit(X, y, groups=g) for g in (None, groups))
    assert min(by_row.history_["validation_loss"]) < 0.1 * y.var()
    assert min(by_group.history_["validation_loss"]) > 0.7 * y.var()


def test_a_class_that_appears_only_in_the_latest_rows_is_still_learnt():
    y = np.arange(100) // 45
    model = Classifier(**QUIET).fit(np.eye(3)[y], y, times=np.arange(100))
    assert model.score(np.eye(3)[y], y) == 1


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"groups": [1, 2]}, "each of 200 rows"),
        ({"groups": [1] * 199 + [None]}, "groups is missing in row 199"),
        ({"times": ["1 May"] * 200}, "to_datetime"),
        ({"times": range(200), "validation": ([[1, 2, 3]], [1])}, "Give them or validation"),
    ],
)
def test_mistakes_are_named(rows, given, words):
    with pytest.raises(ValueError, match=words):
        Neural(**QUIET).fit(*rows, **given)
