"""Rows that depend on each other: what study asks about, and what it lets pass."""

import numpy as np
import pandas as pd
import pytest

from nnlib import datasets
from nnlib.tables import Question
from nnlib.tables.audit.audit import audit
from nnlib.tables.audit.probe import MODELS, Probe
from nnlib.tables.evaluation.folds import make_folds

N = 200


def people(rng, count=40, order=np.tile):
    """Readings that give each person away, and a label that is a coin's toss."""
    who = order(np.arange(count), N // count)
    readings = rng.normal(size=(count, 4))[who] + rng.normal(0, 0.1, (N, 4))
    coins = rng.permutation(count) % 2
    return pd.DataFrame(readings, columns=list("abcd")).assign(who=who, y=coins[who])


def teachers(rng):
    """Each teacher has a level of her own, an age that stands for her, and a few courses."""
    who = rng.integers(0, 60, 300)
    table = pd.DataFrame({"who": who + 1, "age": rng.integers(30, 70, 60)[who]})
    return table.assign(
        size=rng.normal(size=300), y=rng.normal(size=60)[who] + rng.normal(size=300)
    )


def panel(rng, count=10):
    who, year = np.repeat(np.arange(count), 20), np.tile(np.arange(1935, 1955), count)
    value = rng.normal(size=count)[who] + rng.normal(0, 0.3, len(who))
    y = value + rng.normal(size=count)[who] + (year - 1935) / 20 + rng.normal(0, 0.3, len(who))
    return pd.DataFrame({"who": [f"F{i}" for i in who], "year": year, "value": value, "y": y})


def walks(rng, labels=(0, 1)):
    table = pd.DataFrame(rng.normal(size=(400, 6)).cumsum(axis=0)).add_prefix("x")
    seconds = rng.uniform(0.5, 1.5, 400).cumsum()
    return table.assign(when=seconds, y=np.resize(labels, 10).repeat(40))


def economy(rng):
    table = pd.DataFrame(rng.normal(size=(240, 4)).cumsum(axis=0), columns=list("abcy"))
    return table.assign(when=pd.date_range("1990", periods=240, freq="MS"))


def sorted_kinds(rng, count=4):
    kind = np.arange(N) * count // N
    table = pd.DataFrame(2 * rng.normal(size=(count, 4))[kind] + rng.normal(size=(N, 4)))
    return table.add_prefix("x").assign(row=np.arange(N), y=[f"k{i}" for i in kind])


def ordinary(rng):
    table = pd.DataFrame({"age": rng.integers(18, 80, N), "school": rng.integers(6, 19, N)})
    job = rng.integers(0, 12, N)
    y = np.sin(table["age"] / 10) + table["school"] / 4 + rng.normal(size=12)[job]
    return table.assign(job=[f"j{i}" for i in job], y=y + rng.normal(0, 0.5, N))


def outcome(table, target="y", **arguments):
    try:
        found = audit(table, target, **arguments)
    except Question as question:
        return str(question)
    return repr((found.columns, found.cautions, found.ties, found.units.tolist()))


@pytest.fixture(params=range(2))
def rng(request):
    return np.random.default_rng(request.param)


def test_the_quick_model_gives_the_errors_of_training_without_each_unit():
    rng = np.random.default_rng(0)
    values, units = pd.DataFrame(rng.normal(size=(40, 2))), rng.integers(0, 6, 40)
    probe = Probe(values, values[0].to_numpy() ** 2 + values[1].to_numpy(), is_classes=False)
    retrained = np.zeros((len(MODELS), 40, 1))
    for errors, kernel in zip(retrained, np.linalg.inv(probe.inverses), strict=True):
        for test in (units == unit for unit in range(6)):
            weights = np.linalg.solve(kernel[~test][:, ~test], probe.Y[~test])
            errors[test] = probe.Y[test] - kernel[test][:, ~test] @ weights
    best = retrained[(retrained**2).sum(axis=(1, 2)).argmin()]
    np.testing.assert_allclose(probe.errors(units), best, atol=1e-8)


@pytest.mark.parametrize("order", [np.repeat, np.tile])
@pytest.mark.parametrize(
    ("count", "label"),
    [(40, int), (40, "S{}".format), (100, lambda i: 1000 + i * i), (8, "k{}".format)],
)
def test_subjects_get_a_question_however_they_are_labelled(rng, order, count, label):
    table = people(rng, count, order)
    with pytest.raises(Question, match="group='who'"):
        audit(table.assign(who=table["who"].map(label)), "y")


def test_subjects_numbered_class_by_class_or_kept_in_the_index_get_a_question(rng):
    table = people(rng).sort_values(["y", "who"])
    for changed in [table.assign(who=101 + pd.factorize(table["who"])[0]), table.set_index("who")]:
        with pytest.raises(Question, match="group='who'"):
            audit(changed, "y")


def test_the_question_names_the_teacher_and_not_her_age(rng):
    table = teachers(rng)
    with pytest.raises(Question, match=r"(?s)group='who'.*categories=\['who'\].*keep=\['who'\]"):
        audit(table, "y")
    known = audit(table, "y", categories=["who"])
    assert known.columns["who"][0] == "category" and "group='who'" in known.cautions[0]
    assert audit(table, "y", keep=["who"]).columns["who"][0] == "number"


def test_each_answer_settles_a_panel(rng):
    table = panel(rng)
    with pytest.raises(Question, match=r"(?s)group='who'.*keep=\['who'\].*time='year'"):
        audit(table, "y")
    assert audit(table, "y", group="who").units.max() == 9
    assert "who" in audit(table, "y", keep=["who"]).values
    assert "same 10 entries of 'who'" in audit(table, "y", time="year").cautions[0]


def test_time_does_not_settle_a_label_that_never_changes(rng):
    with pytest.raises(Question, match="group='who'"):
        audit(people(rng).assign(visit=np.arange(N) // 40), "y", time="visit")


def test_subjects_are_found_in_a_long_table():
    rng = np.random.default_rng(0)
    who = rng.integers(0, 5000, 20_000)
    table = pd.DataFrame({"who": who, "x": rng.normal(size=len(who))})
    with pytest.raises(Question, match="group='who'"):
        audit(table.assign(y=table["x"] + rng.normal(size=5000)[who]), "y")


def test_subjects_that_no_column_names_are_kept_together(rng):
    table = people(rng)
    who = table.pop("who").to_numpy()
    tubes = [f"P{i}_v{row // 40}" for row, i in enumerate(who)]
    for clue in [tubes, rng.normal(170, 10, 40)[who]]:
        found = audit(table.assign(clue=clue), "y")
        splits = make_folds(found, 0).splits
        assert not any(set(who[train]) & set(who[test]) for train, test in splits)
        assert "held out together" in found.cautions[-1]


@pytest.mark.parametrize("labels", [(0, 1), list("abcdefghij")])
def test_random_walks_under_a_label_in_runs_get_a_question(rng, labels):
    table = walks(rng, labels)
    with pytest.raises(Question, match="For the future, pass time="):
        audit(table, "y")
    with pytest.raises(Question, match="time=True"):
        audit(table.drop(columns="when"), "y")


def test_each_answer_settles_a_series(rng):
    table = economy(rng)
    with pytest.raises(Question, match="(?s)time='when'.*time=False"):
        audit(table.sample(frac=1, random_state=0), "y")
    assert make_folds(audit(table, "y", time=False), 0).description == "5 random folds"
    for time in ["when", True]:
        splits = make_folds(audit(table, "y", time=time), 0).splits
        assert len(splits) == 5 and all(train.max() < test.min() for train, test in splits)


def test_a_season_that_can_be_filled_in_but_not_forecast_gets_a_question(rng):
    days = pd.date_range("1978", periods=365)
    y = 2 * np.sin(np.arange(365) * np.pi / 330) ** 2 + (days.day_of_week > 4)
    with pytest.raises(Question, match="time='day'"):
        audit(pd.DataFrame({"day": days, "y": y + rng.normal(0, 0.3, 365)}), "y")


def test_ordinary_and_merely_sorted_tables_get_no_question(rng):
    table = ordinary(rng)
    days = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(rng.integers(0, 900, N), unit="D")
    tables = [table.assign(day=days), *(table.sort_values(name) for name in table)]
    for table in [*tables, sorted_kinds(rng), sorted_kinds(rng, 20)]:
        assert len(audit(table, "y").y) == N
    assert "y" in audit(sorted_kinds(rng), "x0").values


def test_a_curve_in_whole_numbers_among_many_columns_is_no_subject():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(600, 19))).assign(hour=rng.integers(0, 24, 600))
    found = audit(table.assign(y=np.sin(table["hour"] / 2) + rng.normal(0, 0.3, 600)), "y")
    assert found.columns["hour"][0] == "number"


@pytest.mark.parametrize("target", ["Species", "Body Mass (g)", "Sex"])
def test_the_raw_penguins_get_no_question(target):
    assert "Culmen Length (mm)" in audit(datasets.penguins_raw(), target).values


@pytest.mark.parametrize("make", [people, teachers, panel, walks, economy, sorted_kinds, ordinary])
@pytest.mark.parametrize(
    "words", ["患者 编号 剂量 年 序号 温度 值 甲", "id dose min year subject x row no"]
)
def test_names_change_nothing(make, words):
    rng = np.random.default_rng(0)
    table = make(rng)
    names = dict(zip(table, rng.permutation(words.split()).tolist(), strict=False))
    plain = {name: f"c{place}" for place, name in enumerate(table)}
    expected = outcome(table.rename(columns=plain), plain["y"])
    for name in table:
        expected = expected.replace(f"'{plain[name]}'", f"'{names[name]}'")
    assert outcome(table.rename(columns=names), names["y"]) == expected
