"""study from end to end: verdicts, predictions, the report and the saved file."""

import io
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.text import Text
from sklearn.metrics import balanced_accuracy_score, r2_score

import nnlib
from nnlib import datasets, read_table, study
from nnlib.storage import read_archive, write_archive
from nnlib.tables import run_study
from nnlib.tables.evaluation.scores import Scorer
from nnlib.tables.evaluation.verdict import judge
from nnlib.tables.report import figures

MARKUP = "<b>$x$</b>"
pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def table():
    rng = np.random.default_rng(0)
    table = pd.DataFrame({MARKUP: rng.uniform(-2, 2, 150), "温度": rng.normal(size=150)})
    table["soil"] = rng.choice(["clay", "sand", "<script>"], 150)
    table["day"] = pd.Timestamp(2022, 1, 1) + pd.to_timedelta(rng.integers(0, 700, 150), unit="D")
    table["y $a_$"] = 3 * table[MARKUP] ** 2 + (table["soil"] == "clay") + rng.normal(0, 0.3, 150)
    table.loc[::10, "温度"] = np.nan
    return table


@pytest.fixture(scope="module")
def curved(table):
    return study(table, "y $a_$", verbose=0)


@pytest.fixture(scope="module")
def penguins():
    return study(read_table(datasets.path("penguins_raw.csv")), "Species", verbose=0)


def test_the_network_wins_on_a_curve(curved):
    assert curved.best == "network" and curved.verdict.startswith("Use the network")
    assert list(curved.scores.index) == ["constant", "linear", "network"]
    assert curved.scores.loc["network", "low"] > curved.scores.loc["linear", "high"]
    assert curved.importance.index[0] == MARKUP
    assert abs(curved.importance.loc["温度", "fall"]) < 0.05


def test_the_line_is_enough_for_raw_penguins(penguins):
    assert penguins.best == "linear" and penguins.rows_used == 344
    assert penguins.scores.loc["linear", "score"] > 0.97
    left_out = penguins.columns.query("read_as == 'left out'").index
    assert list(left_out) == ["Sample Number", "Region", "Stage", "Individual ID", "Comments"]


def test_scores_equal_scikit_learns(curved, penguins):
    for model in curved.scores.index:
        expected = r2_score(curved.held_out["actual"], curved.held_out[model])
        assert curved.scores.loc[model, "score"] == pytest.approx(expected)
        expected = balanced_accuracy_score(penguins.held_out["actual"], penguins.held_out[model])
        assert penguins.scores.loc[model, "balanced_accuracy"] == pytest.approx(expected)


def test_intervals_count_groups_and_not_rows():
    y, outputs = np.arange(400) // 10 % 2, np.tile([1.0, 0.0], (400, 1))
    for units, count in [(np.arange(400), 400), (np.arange(400) // 10, 40)]:
        scorer = Scorer(y, units, seed=0)
        low, high = scorer.interval(scorer.accuracy(outputs))
        assert high - low == pytest.approx(2 * 1.96 * 0.5 / np.sqrt(count), rel=0.1)


def test_rare_classes_are_judged_by_balanced_accuracy():
    y = (np.arange(1000) < 50).astype(int)
    constant = np.tile([0.95, 0.05], (1000, 1))
    eager = np.eye(2)[(np.arange(1000) < 120).astype(int)]  # less accurate, yet finds them all
    outputs = {"constant": constant, "linear": constant, "network": eager}
    assert judge(Scorer(y, np.arange(1000), 0), outputs, True)[:2] == (
        "network",
        "balanced accuracy",
    )
    outputs["network"] = constant + np.outer(y, [-0.3, 0.3])
    assert "only the probabilities" in judge(Scorer(y, np.arange(1000), 0), outputs, True)[2]


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_a_shuffled_target_teaches_nothing(target):
    table = datasets.penguins()
    table[target] = np.random.default_rng(1).permutation(table[target].to_numpy())
    result = study(table, target, verbose=0)
    assert result.verdict.startswith("Nothing was learnt")
    assert result.predict(table).nunique() == 1


def test_random_labels_by_subject_score_as_a_coin(capsys):
    rng, who = np.random.default_rng(0), np.repeat(np.arange(40), 5)
    table = pd.DataFrame(rng.normal(size=(40, 8))[who] + rng.normal(0, 0.1, (200, 8)))
    table = table.assign(subject=who, ill=rng.permutation(40)[who] < 20)
    result = study(table, "ill", group="subject")
    assert result.best == "constant" and 0.3 < result.scores.loc["network", "score"] < 0.7
    assert "6/6" in capsys.readouterr().err
    assert result.predict(table.drop(columns="subject"), model="network").dtype == bool


def test_preparation_is_learnt_inside_each_fold_and_the_table_is_unchanged(table, monkeypatch):
    real, medians, before = run_study.train_models, [], table.copy()

    def watched(values, *rest):
        models = real(values, *rest)
        assert models.preparation["温度"].median == values["温度"].median()
        medians.append((len(values), models.preparation["温度"].median))
        return models

    monkeypatch.setattr(run_study, "train_models", watched)
    result = study(table, "y $a_$", time="day", verbose=0)
    assert [rows for rows, _ in medians] == pytest.approx([25, 50, 75, 100, 125, 150], abs=1)
    assert len({median for _, median in medians}) > 1 and "time order" in result.methods
    pd.testing.assert_frame_equal(table, before)


def test_a_row_that_decides_the_score_is_named(curved):
    rng = np.random.default_rng(0)
    table = pd.DataFrame({"a": rng.normal(size=40)})
    table["y"] = table["a"] + rng.normal(0, 0.3, 40) + 15 * (table.index == 7)
    assert "Row 7 " in study(table, "y", verbose=0).cautions[-1]
    assert not any("squared error" in caution for caution in curved.cautions)


def test_a_class_that_training_has_not_met():
    x = np.random.default_rng(0).normal(size=36)
    table = pd.DataFrame({"x": x, "t": range(36), "y": [7] * 8 + [7, 9] * 13 + [3, 9]})
    result = study(table, "y", time="t", verbose=0)
    assert set(result.predict(table, model="network")) <= {3, 7, 9}
    assert any("[3] have under 5 rows" in caution for caution in result.cautions)


@pytest.mark.parametrize(
    ("change", "arguments", "message"),
    [
        (lambda t: t, {"target": "Soill"}, "Did you mean 'soil'"),
        (lambda t: t, {"target": "soil", "group": "dya"}, "group.*Did you mean 'day'"),
        (lambda t: t, {"target": "soil", "group": "soil"}, "different columns"),
        (lambda t: t, {"target": "温度", "time": "soil"}, "no order"),
        (lambda t: t, {"target": "day"}, "holds dates"),
        (lambda t: t[:10], {"target": "soil"}, "at least 20"),
        (lambda t: t.assign(k=1), {"target": "k"}, "nothing to predict"),
        (lambda t: t[["soil"]].assign(k=1), {"target": "soil"}, "No column is left"),
        (lambda t: t.assign(k=t.index % 2), {"target": "soil", "group": "k"}, "at least 3"),
        (lambda t: t[["soil", "soil"]], {"target": "soil"}, "Two columns"),
    ],
)
def test_bad_requests_name_the_cure(table, change, arguments, message):
    with pytest.raises(ValueError, match=message):
        study(change(table), **arguments)


def test_columns_are_matched_by_name(curved, table):
    new = table[1:5].iloc[:, ::-1].assign(extra=1, soil=table["soil"].str.upper())
    new["day"] = new["day"].dt.strftime("%Y-%m-%d")
    pd.testing.assert_series_equal(curved.predict(new), curved.predict(table)[1:5])
    assert curved.predict(new).attrs["notes"] == []
    assert curved.predict(new.rename(columns={"soil": "Soil "})).equals(curved.predict(new))
    with pytest.raises(ValueError, match="needs a column 'soil'.*'soils'"):
        curved.predict(table.rename(columns={"soil": "soils"}))
    with pytest.raises(ValueError, match="'温度' held numbers.*'warm'"):
        curved.predict(new.assign(温度="warm"))


@pytest.mark.parametrize(
    ("change", "note"),
    [
        ({"soil": "peat"}, "never saw.*'peat'"),
        ({"温度": 99}, "outside the training range"),
        ({"day": None}, "missing"),
    ],
)
def test_what_is_new_gets_a_prediction_and_a_note(curved, table, caplog, change, note):
    predictions = curved.predict(table[1:2].assign(**change))
    assert np.isfinite(predictions).all()
    assert pd.Series(predictions.attrs["notes"]).str.contains(note).tolist() == [True]
    assert caplog.messages == predictions.attrs["notes"]


def test_the_report_is_one_file_in_which_names_stay_text(curved, tmp_path):
    curved.save_report(tmp_path / "report.html")
    for html in [(tmp_path / "report.html").read_text("utf-8"), curved._repr_html_()]:
        page = BeautifulSoup(html, "html.parser")
        assert page.select("b, script, link") == []
        assert all(text in page.text for text in [MARKUP, "温度", curved.verdict, curved.methods])
        assert [i["src"][:14] for i in page.select("img[alt]")] == ["data:image/png"] * 4
    assert f"NumPy {np.__version__}" in curved.methods


def test_names_are_drawn_as_typed(curved, monkeypatch):
    drawn, save = [], Figure.savefig

    def watched(figure, *arguments, **options):
        save(figure, *arguments, **options)
        drawn.extend(text for text in figure.findobj(Text) if "$" in text.get_text())

    monkeypatch.setattr(Figure, "savefig", watched)
    figures.draw_all(curved)
    assert {MARKUP, "actual y $a_$"} <= {text.get_text() for text in drawn}
    assert not any(text.get_parse_math() for text in drawn)


@pytest.mark.parametrize("installed_after_matplotlib", [False, True])
def test_chinese_is_drawn_where_there_is_a_font(installed_after_matplotlib, monkeypatch):
    if figures.font_families() == ["DejaVu Sans"]:
        pytest.skip("No Chinese font. On Debian: apt-get install fonts-noto-cjk")
    if installed_after_matplotlib:
        own = [font for font in fontManager.ttflist if "mpl-data" in font.fname]
        monkeypatch.setattr(fontManager, "ttflist", own)
    figure = Figure()
    figure.text(0, 0, "温度", family=figures.font_families())
    with warnings.catch_warnings(record=True) as missing_glyphs:
        warnings.simplefilter("always")
        figure.savefig(io.BytesIO(), format="png")
    assert missing_glyphs == []


def test_a_loaded_study_is_the_same(curved, penguins, table, tmp_path):
    for result, rows in [(curved, table), (penguins, datasets.penguins_raw())]:
        result.save(tmp_path / "study.nnlib")
        loaded = nnlib.load(tmp_path / "study.nnlib")
        for model in result.scores.index:
            assert loaded.predict(rows, model).equals(result.predict(rows, model))
    assert loaded.to_html() == result.to_html()
    np.testing.assert_allclose(loaded.predict_proba(rows).sum(axis=1), 1)


def test_a_study_saved_in_format_1_still_loads():
    loaded = nnlib.load(Path(__file__).with_name("penguins_format_1.nnlib"))
    table = datasets.penguins()
    for model in ["linear", "network"]:
        assert (loaded.predict(table, model) == table["species"]).mean() > 0.98
    assert loaded.verdict in BeautifulSoup(loaded.to_html(), "html.parser").text


def test_a_damaged_study_is_refused(curved, tmp_path):
    curved.save(tmp_path / "study.nnlib")
    kind, header, arrays = read_archive(tmp_path / "study.nnlib")
    arrays["baselines/weights"] = arrays["baselines/weights"][1:]
    write_archive(tmp_path / "study.nnlib", kind, header, arrays)
    with pytest.raises(ValueError, match="damaged"):
        nnlib.load(tmp_path / "study.nnlib")


def test_saving_never_replaces_the_data(curved, tmp_path):
    (tmp_path / "data.csv").write_text("kept")
    for save in [curved.save, curved.save_report]:
        with pytest.raises(ValueError, match="data.csv"):
            save(tmp_path / "data.csv")
    assert (tmp_path / "data.csv").read_text() == "kept"
