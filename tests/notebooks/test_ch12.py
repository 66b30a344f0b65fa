import numpy as np
import pytest
from sklearn.metrics import balanced_accuracy_score, r2_score

from nnlib import Classifier, Neural
from nnlib.exercises import check


def test_the_scores_by_hand_agree_with_scikit_learn_and_with_study(chapter):
    c = chapter(12)
    for model, y_hat in c.by_mix.items():
        assert c.r_squared(c.y, y_hat) == pytest.approx(r2_score(c.y, y_hat))
        # The study takes the logarithm of age, which our line did not.
        gain = c.result.scores.loc[model, "score"] - r2_score(c.y, y_hat)
        assert gain == pytest.approx(0.2 if model == "linear" else 0, abs=0.05)
    assert "age" in c.result.logged and "strength" not in c.result.logged
    assert (c.result.best, c.penguins.best) == ("network", "linear")
    assert c.low > 0.1
    top = {"cement", "blast_furnace_slag", "age"}
    assert set(sorted(c.falls, key=c.falls.get)[-3:]) == top


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_holding_out_groups_lowers_the_score(chapter, seed):
    c, rng = chapter(12), np.random.default_rng(seed)
    settings = c.quick | {"random_state": seed, "batch_size": 32, "epochs": 40}

    def score(kind, X, y, groups):
        half = rng.permutation(groups.max() + 1)[groups] % 2 == 0
        models = [(kind(**settings).fit(X[side], y[side]), ~side) for side in (half, ~half)]
        return np.mean([model.score(X[test], y[test]) for model, test in models])

    assert score(Classifier, c.readings, c.ill, np.arange(200)) > 0.85
    assert score(Classifier, c.readings, c.ill, c.person) < 0.7
    assert score(Neural, c.X, c.y, np.arange(len(c.y))) > score(Neural, c.X, c.y, c.mix) > 0.7


def test_only_dealing_out_people_keeps_each_person_in_one_fold(chapter):
    folds = {what: fold.reshape(40, 5) for what, fold in chapter(12).dealt.items()}
    assert not np.ptp(folds["people"], axis=1).any() and np.sum(folds["people"][:, 0] == 0) == 8
    assert np.mean((folds["rows"] == 0).any(axis=1)) > 0.5


def test_the_penguin_study_leaves_out_the_doubted_columns_and_leans_on_the_egg(chapter):
    c = chapter(12)
    doubted = {"Region", "Stage", "Comments", "Sample Number", "Individual ID"}
    assert set(c.penguins.columns.index[c.left_out]) == doubted
    assert c.penguins.rows_used == 344
    assert list(c.penguins.importance["fall"].nlargest(2).index) == [
        "Culmen Length (mm)",
        "Date Egg",
    ]


def test_the_concrete_report_says_what_the_chapter_reads_in_it(chapter):
    result = chapter(12).result
    scores = result.scores
    assert list(result.columns["read_as"]) == ["number"] * 8 + ["target", "group"]
    assert not result.rows_left_out
    assert (
        scores.loc["linear", "score"] < scores.loc["network", "low"] < scores.loc["linear", "high"]
    )
    assert scores.loc["linear", "low"] > scores.loc["constant", "high"] + 0.1
    assert scores.loc["network", "mean_absolute_error"] == pytest.approx(4, abs=0.5)
    strongest = result.held_out.query("actual > 70")
    assert np.mean(strongest["network"] < strongest["actual"]) > 0.7
    assert result.importance["fall"].idxmax() == "cement"
    assert "standardised" in result.methods and "ridge regression" in result.methods


def test_the_last_cell_shows_a_report_once_a_file_and_target_are_typed(
    cells, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    book, shown = cells(12), []
    typed = book[-1].source.replace('my_file = ""', 'my_file = datasets.path("penguins.csv")')
    typed = typed.replace('my_target = ""', 'my_target = "sex"')
    names = {}
    exec(next(cell.source for cell in book if cell.cell_type == "code"), names)
    exec(typed, names | {"display": shown.append})
    (report,) = shown
    assert "Use the" in (tmp_path / "my_report.html").read_text("utf-8")
    assert report.target.name == "sex" and report.scores.loc[report.best, "score"] > 0.85


def test_the_shown_balanced_accuracy_is_scikit_learns(solution):
    actual, predicted = np.random.default_rng(0).choice(3, (2, 50), p=[0.7, 0.2, 0.1])
    expected = balanced_accuracy_score(actual, predicted)
    assert solution("12.5")(actual, predicted) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("number", "edit", "named"),
    [
        ("12.4", ("nanmedian(X_train", "nanmedian(X_test"), "from the test rows"),
        ("12.4", (", axis=0", ""), "axis=0"),
        ("12.4", ("nanmedian", "median"), "still there"),
        ("12.5", ("np.mean(shares)", "np.sum(shares)"), "sum for a mean"),
        ("12.5", ("predicted[actual == k]", "actual[predicted == k]"), "actual class"),
        ("12.6", ("= np.isin", "= ~np.isin"), "wrong way round"),
        (
            "12.6",
            (
                "np.flatnonzero(~is_test), np.flatnonzero(is_test)",
                "groups[~is_test], groups[is_test]",
            ),
            "the rows' groups",
        ),
    ],
)
def test_mistakes_are_named(solution, number, edit, named):
    assert named in check(number, solution(number, edit=edit)).message
