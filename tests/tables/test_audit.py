"""What study makes of a table before it trains: columns, leaks, subjects and folds."""

import numpy as np
import pandas as pd
import pytest

from nnlib import datasets
from nnlib.tables import Question
from nnlib.tables.audit.audit import audit
from nnlib.tables.audit.inputs import with_text_names
from nnlib.tables.evaluation.folds import make_folds

N = 200


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture
def table(rng):
    table = pd.DataFrame(rng.normal(size=(N, 2)), columns=["a", "b"])
    return table.assign(y=50 + 10 * table["a"] + rng.normal(0, 5, N))


@pytest.fixture
def classes(table):
    return table.assign(y=np.where(table["y"] > 50, "high", "low"))


def look(table, target="y", group=None, time=None, task=None, keep=()):
    return audit(table, target, group, time, task, list(keep))


def fate(table, **column):
    (name,) = column
    return " ".join(look(table.assign(**column)).columns[name])


def test_spellings_are_one_category_but_genotypes_are_not(table):
    said = fate(table, sex=np.resize(["Male", "Male", "male", "male ", "Female"], N))
    assert "2 categories" in said and "'Male' and 'male' and 'male ' read as one" in said
    assert "2 categories" in fate(table, town=np.resize(["Le Mans", "Ｌｅ\xa0Mans", "Pau"], N))
    assert "3 categories" in fate(table, gene=np.resize(["AA", "Aa", "aa"], N))


def test_a_notes_column_goes_and_the_rows_stay(table):
    found = look(table.assign(notes=["wet", "late", "wet"] * 3 + [None] * (N - 9)))
    assert "mostly empty" in found.columns["notes"][1] and len(found.y) == N


def test_rows_without_a_target_are_listed(table):
    table.loc[[3, 8], "y"] = [np.nan, np.inf]
    assert look(table).rows_left_out == {"'y' is missing": ["3", "8"]}


def test_a_stray_entry_in_a_dataframe_is_named(table):
    table["a"] = table["a"].astype(object)
    table.loc[7, "a"] = "<0.5"
    with pytest.raises(ValueError, match="'a'.*'<0.5' in row 7"):
        look(table)


@pytest.mark.parametrize(
    "column",
    [
        {"n": range(N)},
        {"Unnamed: 0": range(N)},
        {"q": range(5000, 5000 + N)},
        {"SampleID": np.arange(N) ** 2},
        {"tag": [f"S{i}" for i in range(N)]},
        {"sample": np.arange(N) % 70},
    ],
    ids=lambda column: next(iter(column)),
)
def test_row_numbers_and_ids_are_left_out(classes, column):
    said = fate(classes.sort_values("y"), **column)
    assert said.startswith("left out") and "ID" in said


@pytest.mark.parametrize(
    "restate",
    [
        lambda y: y,
        lambda y: y * 1.8 + 32,
        np.log,
        lambda y: 1 / y,
        lambda y: y**3,
        np.round,
        lambda y: y > 55,
        lambda y: pd.cut(y, 4, labels=list("CADB")),
        lambda y: y.where(y.index % 3 > 0),
    ],
)
@pytest.mark.parametrize("in_order", [False, True])
def test_a_restated_amount_is_a_leak(table, restate, in_order):
    table = table.sort_values("y") if in_order else table
    assert "left out a leak" in fate(table, other=restate(table["y"]))


def test_a_restated_class_is_a_leak(table, classes, rng):
    high = classes["y"] == "high"
    typo = high ^ (classes.index == 5)
    for other in [high, high * 7, typo, classes["y"].str[0], table["y"], table["b"].where(high)]:
        assert "left out a leak" in fate(classes, other=other)
    assert look(classes.assign(other=high), keep=["other"]).columns["other"][0] == "category"


def test_strong_and_ordinary_columns_raise_no_alarm(table, classes, rng):
    high = classes["y"] == "high"
    assert fate(table, gauge=table["y"] + rng.normal(0, 0.3, N)).startswith("number")
    assert fate(classes, size=20 * high + rng.normal(size=N)).startswith("number")
    assert fate(classes, test=high ^ (rng.random(N) < 0.05)).startswith("category")
    assert fate(table, county=rng.choice([f"C{i}" for i in range(40)], N)).startswith("category")
    for name, values in {
        "year": range(1800, 2000),
        "patient_age": rng.integers(20, 60, N),
        "fish": rng.poisson(4, N),
    }.items():
        assert fate(table, **{name: values}).startswith("number")
    treated = rng.random(N) < 0.5
    assert fate(table.assign(y=table["b"] + 12 * treated), treated=treated).startswith("category")
    growing = table.assign(y=np.cumsum(rng.uniform(0, 2, N)) ** 1.5)
    assert fate(growing, price=np.cumsum(rng.uniform(0, 2, N))).startswith("number")


@pytest.mark.parametrize(
    ("load", "target"),
    [
        (datasets.concrete, "strength"),
        (datasets.breast_cancer, "malignant"),
        (datasets.penguins, "species"),
    ],
)
def test_nothing_is_left_out_of_clean_real_tables(load, target):
    assert len(look(load(), target).inputs) == load().shape[1] - 1


@pytest.mark.parametrize("name", ["subject", "PatientID", "Versuchstier"])
@pytest.mark.parametrize("as_text", [False, True])
@pytest.mark.parametrize("order", [np.repeat, np.tile])
def test_a_subject_column_gets_a_question(rng, name, as_text, order):
    who = order(np.arange(40), 5)
    table = pd.DataFrame(
        rng.normal(size=(40, 3))[who] + rng.normal(0, 0.1, (N, 3)), columns=list("abc")
    )
    table = table.assign(
        y=rng.integers(0, 2, 40)[who], **{name: [f"S{i}" for i in who] if as_text else who}
    )
    with pytest.raises(Question, match=f"group='{name}'"):
        look(table)
    assert look(table, group=name).columns[name][0] == "group"
    assert name in look(table, keep=[name]).values


def test_the_task_is_chosen_and_can_be_overruled(table, classes, rng):
    grades = table.assign(y=rng.integers(1, 6, N))
    tasks = [look(t).target.task for t in (table, classes, grades)]
    assert tasks == ["regression", "classification", "classification"]
    assert look(grades, task="regression").target.task == "regression"
    with pytest.raises(ValueError, match="holds labels"):
        look(classes, task="regression")
    with pytest.raises(ValueError, match="too many to be classes"):
        look(table, task="classification")


def test_a_count_is_an_amount(table, rng):
    assert look(table.assign(y=rng.poisson(1.5, N))).target.task == "regression"
    assert look(table.assign(y=rng.integers(0, 10, N))).target.task == "classification"


@pytest.mark.parametrize("name", ["b", "y"])
@pytest.mark.parametrize("value", [-999, 5000])
def test_a_wild_value_gets_a_question(table, name, value):
    table.loc[4, name] = value
    with pytest.raises(Question, match=f"Is {value} in row 4 of '{name}'"):
        look(table)
    assert len(look(table, keep=[name]).y) == N


def test_a_long_tail_is_not_wild(table, rng):
    assert fate(table, income=rng.lognormal(0, 3, N)).startswith("number")


def test_text_that_is_numbers_dates_or_truths_is_given_its_type(table):
    days = pd.date_range("2024-01-01", periods=N).strftime("%d/%m/%Y")
    assert fate(table, day=days).startswith("date 2024-01-01")
    assert fate(table, c=table["b"].abs().astype(str)).startswith("number")
    assert "2 categories" in fate(table, ok=np.resize([True, False, None], N))
    assert look(table.assign(y=table["y"].astype(str))).target.name == "y"


def test_ids_with_gaps_in_a_sorted_table_are_left_out(table, classes, rng):
    ids = 5000 + np.cumsum(rng.integers(1, 9, N))
    for unsorted in (table, classes):
        assert "left out a row number" in fate(unsorted.sort_values("y"), k=ids)


def measured_again(rng, count):
    who = np.arange(N) % count
    readings = rng.normal(size=(count, 4))[who] + rng.normal(0, 0.1, (N, 4))
    return pd.DataFrame(readings, columns=list("abcd")).assign(y=who % 2), who


@pytest.mark.parametrize(
    ("count", "label"), [(40, lambda i: 1000 + i * i), (8, "k{}".format), (8, int)]
)
def test_few_or_oddly_numbered_subjects_get_a_question(rng, count, label):
    table, who = measured_again(rng, count)
    with pytest.raises(Question, match="group='k'"):
        look(table.assign(k=[label(i) for i in who]))


def test_a_measurement_that_others_follow_is_no_subject(table, rng):
    height = np.sort(rng.integers(150, 190, N))
    table = table.assign(a=height + rng.normal(size=N), b=2 * height + rng.normal(size=N))
    assert fate(table, height=height).startswith("number")


def test_a_few_giants_do_not_make_the_rest_look_alike(table, rng):
    size = rng.lognormal(0, 2, N)
    counts = {name: rng.poisson(5 * size) for name in ["a", "b", "y", "votes"]}
    assert look(table.assign(**counts)).columns["votes"][0] == "number"


def test_subjects_in_the_index_are_seen(rng):
    table, who = measured_again(rng, 40)
    with pytest.raises(Question, match="group='mouse'"):
        look(with_text_names(table.set_index(pd.Index(who, name="mouse"))))


def test_a_subject_inside_an_id_stays_on_one_side(rng):
    table, who = measured_again(rng, 40)
    found = look(table.assign(tube=[f"P{i}_v{row // 40}" for row, i in enumerate(who)]))
    assert not any(set(who[train]) & set(who[test]) for train, test in make_folds(found, 0).splits)


def test_folds_keep_classes_in_proportion(table):
    found = look(table.assign(y=np.arange(N) < 10))
    assert [found.y[test].sum() for _, test in make_folds(found, 0).splits] == [2] * 5


@pytest.mark.parametrize("kind", ["table", "classes"])
def test_copies_stay_on_one_side_even_across_groups(request, kind):
    half = request.getfixturevalue(kind)[:100]
    doubled = pd.concat([half, half], ignore_index=True).assign(g=np.arange(N) // 2)
    for found in [look(doubled.drop(columns="g")), look(doubled, group="g")]:
        splits = make_folds(found, 0).splits
        assert sorted(np.concatenate([test for _, test in splits])) == list(range(N))
        assert not any(set(train % 100) & set(test % 100) for train, test in splits)
    assert not any(set(train // 2) & set(test // 2) for train, test in splits)


def test_rows_that_are_equal_by_chance_are_not_copies(table, rng):
    coarse = table.assign(a=rng.choice(list("xyz"), N), b=rng.integers(0, 2, N))
    assert make_folds(look(coarse), 0).description == "5 random folds"


@pytest.mark.parametrize("group", [None, "site"])
def test_no_fold_trains_on_the_future(table, rng, group):
    days = pd.Timestamp(2024, 1, 1) + pd.to_timedelta(rng.integers(0, 30, N), unit="D")
    table = table.assign(day=days, site=rng.integers(0, 8, N))
    splits = make_folds(look(table, time="day", group=group), 0).splits
    assert len(splits) == 5
    for train, test in splits:
        assert days[train].max() < days[test].min()
        assert not group or not set(table["site"][train]) & set(table["site"][test])
