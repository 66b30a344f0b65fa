import numpy as np
import pytest
from scipy.stats import sem
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.metrics import r2_score, recall_score, roc_auc_score
from sklearn.preprocessing import scale
from sklearn.tree import DecisionTreeRegressor

from nnlib import labs


@pytest.fixture
def c(chapter):
    return chapter(13)


def test_the_line_and_the_neuron_are_scikit_learns(c):
    line = LinearRegression().fit(c.X, c.y)
    np.testing.assert_allclose(c.fit_line(c.X, c.y)(c.X), line.predict(c.X), atol=1e-8)
    assert c.r_squared(c.y, c.y_hat) == pytest.approx(r2_score(c.y, c.y_hat))
    neuron = LogisticRegression(C=1e9, tol=1e-8).fit(scale(c.X), c.wage < 4)
    theirs = neuron.predict_proba(scale(c.X))[:, 1]
    np.testing.assert_allclose(c.fit_neuron(c.X, c.wage < 4)(c.X), theirs, atol=1e-3)


@pytest.mark.parametrize("depth", [1, 2, 4])
def test_the_tree_is_scikit_learns(c, depth):
    theirs = DecisionTreeRegressor(max_depth=depth, random_state=0).fit(c.X_train, c.y_train)
    ours = c.fit_tree(c.X_train, c.y_train, depth)
    np.testing.assert_allclose(ours(c.X_train), theirs.predict(c.X_train))


def test_the_sums_in_the_prose(c):
    schooling, wages = np.array([10, 12, 14, 16]), np.array([4, 6, 10, 12])
    assert [round(c.error_left(wages, schooling <= cut)) for cut in (10, 12, 14)] == [19, 4, 19]
    assert c.best_question(schooling[:, None], wages) == (0, 12)
    means = [np.delete([2, 4, 6, 8], k).mean() for k in range(4)]
    assert np.std(means) * np.sqrt(3) == pytest.approx(sem([2, 4, 6, 8]))
    assert c.auc(np.arange(5) < 2, np.array([0.6, 0.3, 0.4, 0.2, 0.1])) == pytest.approx(5 / 6)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_shuffled_rows_choose_the_wrong_model(c, seed):
    rng = np.random.default_rng(seed)
    shuffled, men = rng.permutation(len(c.y)) % 2, (rng.permutation(545) % 2)[c.man]

    def lead(fit, half, last_year, rows):
        ours = c.held_out(lambda X, y: fit(X, y, seed), c.y, half, last_year)
        line = c.held_out(c.fit_line, c.y, half, last_year)
        return r2_score(c.y[rows], ours[rows]) - r2_score(c.y[rows], line[rows])

    for fit in (c.fit_network, c.fit_forest):
        assert lead(fit, shuffled, 1987, c.year > 0) > 0
        assert lead(fit, men, 1984, c.later) < 0


def test_the_effects_are_the_reports(c):
    effects = c.result.effects
    np.testing.assert_allclose(effects.loc[c.names, "effect"], c.weights[:-1], atol=1e-6)
    reach = (effects.loc["union", "high"] - effects.loc["union", "low"]) / 2
    assert 1.96 * c.standard_error(c.man) == pytest.approx(reach, rel=0.01)


def test_each_man_against_himself_is_a_line_with_a_bias_for_each_man(c):
    changing = [c.names.index(name) for name in c.names if name not in ("year", "schooling")]
    design = np.column_stack([c.X[:, changing], np.eye(545)[c.man]])
    weights = np.linalg.solve(design.T @ design, design.T @ c.y)
    assert c.own_weight == pytest.approx(weights[changing.index(c.UNION)])


def test_the_scores_for_classes_are_scikit_learns(c):
    for p in (c.p, c.p.round(1)):  # rounding makes ties
        assert c.auc(c.is_low, p) == pytest.approx(roc_auc_score(c.is_low, p))
        theirs = [recall_score(c.is_low, p >= 0.2, pos_label=label) for label in (True, False)]
        assert c.rates(c.is_low, p, 0.2) == pytest.approx(theirs)
    happened, _ = calibration_curve(c.is_low, c.p, n_bins=5, strategy="quantile")
    piles = np.array_split(np.argsort(c.p), 5)
    np.testing.assert_allclose([c.is_low[rows].mean() for rows in piles], happened, atol=0.004)


def test_the_scores_for_classes_are_the_reports(c):
    p = c.screen.held_out_probabilities("linear")[True]
    is_low, p = c.wage[p.index] < 4, p.to_numpy()
    assert c.auc(is_low, p) == pytest.approx(c.screen.scores.loc["linear", "auc"])
    theirs = c.screen.at_threshold(0.2, model="linear")["value"]
    assert c.rates(is_low, p, 0.2) == pytest.approx(theirs[["sensitivity", "specificity"]].tolist())
    assert is_low.mean() > c.is_low.mean()


def test_the_trees_only_promise_more_low_pay(c):
    scores = c.screen.scores.drop("constant")
    assert scores["balanced_accuracy"].idxmax() == "trees"
    assert np.ptp(scores["auc"]) < 0.025
    line, trees = (c.screen.held_out_probabilities(model)[True] for model in ("linear", "trees"))
    is_low = c.wage[line.index] < 4
    assert trees.mean() > max(line.mean(), is_low.mean()) + 0.03
    lowered = np.mean(c.rates(is_low, line.to_numpy(), 0.3))
    assert lowered >= scores.loc["trees", "balanced_accuracy"]


def test_the_report_says_what_the_chapter_reads_in_it(c):
    result, scores = c.result, c.result.scores["score"]
    assert (result.best, result.trees_win, result.logged) == ("linear", False, ["wage"])
    assert scores["constant"] < 0
    assert scores["linear"] - scores[["network", "trees"]].min() < 0.06
    for model in ("network", "trees"):
        curve = result.effect_curve("hours")[model]
        assert 38 <= curve.loc[30:].idxmax() <= 45
        assert curve.iloc[-1] < 0.9 * curve.max()


def test_the_labs_show_the_chapters_models(c):
    cut, moved = labs.CutInTime().content()["cuts"][1984], labs.MoveOneInput().content()
    for name, fit in [("line", c.fit_line), ("network", c.fit_network), ("forest", c.fit_forest)]:
        y_hat = c.held_out(fit, c.y, c.half, 1984)
        assert cut[name]["score"] == pytest.approx(r2_score(c.y[c.later], y_hat[c.later]), abs=1e-4)
        assert cut[name]["wages"][-1] == pytest.approx(np.exp(y_hat[7::8].mean()), abs=1e-3)
        predict = fit(c.X, c.y)
        for column in ("schooling", "experience"):
            ours = c.wage_if(predict, c.names.index(column), 10)
            assert moved[column]["curves"][name][10] == pytest.approx(ours, abs=1e-3)
    predicted, actual = labs.WidenTheBand().content()["first"].T
    np.testing.assert_allclose(np.log(actual / predicted), c.errors[c.first], atol=1e-3)


def test_the_labs_show_what_the_chapter_says():
    content = labs.CutInTime().content()
    tested, actual = content["cuts"][1983], content["actual"]
    assert max(tested, key=lambda model: tested[model]["score"]) == "line"
    forest = tested["forest"]["wages"]
    assert abs(forest[-1] - forest[3]) < (actual[-1] - actual[3]) / 4
    assert content["cuts"][1981]["line"]["wages"][-1] > 1.25 * actual[-1]

    schooling = labs.MoveOneInput().content()["schooling"]
    curves = schooling["curves"]
    assert schooling["counts"][17:].sum() == np.ptp(curves["forest"][16:]) == 0
    apart = np.ptp(list(curves.values()), axis=0)
    assert apart[schooling["counts"].argmax()] < apart[24] / 10

    predicted, actual = labs.WidenTheBand().content()["first"].T
    assert np.mean(abs(actual / predicted - 1) <= 0.1) == pytest.approx(1 / 5, abs=0.03)
