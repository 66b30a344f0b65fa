import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_breast_cancer, load_digits
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from nnlib import datasets

CLASSES = [datasets.circle, datasets.xor, datasets.blobs, datasets.spiral]
AMOUNTS = [datasets.plane, datasets.bumps]


def test_seattle_has_four_years_and_a_summer():
    X, y = datasets.seattle()
    assert X.shape == y.shape == (1461, 1)
    assert (X.min(), X.max(), y[0, 0]) == (1, 366, 12.8)
    assert y[(X > 180) & (X < 240)].mean() > y[X < 60].mean() + 15


def test_concrete_has_427_mixes():
    table = datasets.concrete()
    assert table.shape == (1030, 9)
    assert list(table.columns[-2:]) == ["age", "strength"]
    assert len(table.iloc[:, :7].drop_duplicates()) == 427


def test_tumours_equal_the_source_with_malignant_as_one():
    table, source = datasets.breast_cancer(), load_breast_cancer()
    np.testing.assert_allclose(table.iloc[:, :30], source.data)
    assert (table["malignant"] == (source.target_names[source.target] == "malignant")).all()


def test_digits_equal_the_source():
    for ours, theirs in zip(datasets.digits(), load_digits(return_X_y=True), strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_penguins():
    assert datasets.penguins()["species"].value_counts().tolist() == [152, 124, 68]
    assert datasets.penguins_raw().shape == (344, 17)
    assert len(datasets.penguins_raw().dropna()) == 34


def test_the_arrays_hold_the_rows_of_the_tables():
    np.testing.assert_allclose(np.hstack(datasets.concrete_arrays()), datasets.concrete())
    tumours = np.column_stack(datasets.breast_cancer_arrays())
    np.testing.assert_allclose(tumours, datasets.breast_cancer())
    X, y = datasets.penguins_arrays()
    birds = datasets.penguins().dropna(subset="body_mass_g")
    np.testing.assert_allclose(X, birds.iloc[:, 2:6])
    assert np.array(["Adelie", "Chinstrap", "Gentoo"])[y].tolist() == birds["species"].tolist()


def test_each_man_has_a_wage_in_each_year():
    X, wage, man, ethnicity = datasets.wages_arrays()
    table = datasets.wages()
    np.testing.assert_allclose(np.column_stack([man, X, wage]), table.drop(columns="ethnicity"))
    assert ethnicity.tolist() == table["ethnicity"].tolist()
    assert man.tolist() == np.repeat(range(545), 8).tolist()
    assert X[:, 0].tolist() == [*range(1980, 1988)] * 545
    assert np.log(wage).mean() == pytest.approx(1.649, abs=0.001)  # as in the source


def test_the_small_sets():
    X, y = datasets.five_rows()
    assert np.hstack([X, y]).tolist() == [[10, 9], [20, 13], [-20, 5], [-40, -2], [-3, -1]]
    X, y = datasets.xor_rows()
    assert y.tolist() == (X[:, 0] != X[:, 1]).tolist()


def test_noisy_linear_follows_its_rule():
    X, y = datasets.noisy_linear()
    line = LinearRegression().fit(X, y)
    np.testing.assert_allclose(line.coef_, [[0.8, 0.4, -0.2, 10, 20]], atol=0.2)
    assert np.mean((line.predict(X) - y) ** 2) == pytest.approx(100, abs=1.5)


def test_the_flower_defeats_a_line_and_equals_its_file():
    X, y = datasets.flower()
    assert LogisticRegression().fit(X, y).score(X, y) == 0.47
    in_file = np.loadtxt(datasets.path("flower.txt"))
    np.testing.assert_allclose(in_file, np.column_stack([X, y]), atol=1e-6)
    assert len(datasets.flower(7)[0]) == 7


@pytest.mark.parametrize("make", CLASSES + AMOUNTS)
def test_playground_sets_fit_the_frame_and_repeat(make):
    X, y = make(101, 0, 3)
    assert X.shape == (101, 2) and y.shape == ((101,) if make in CLASSES else (101, 1))
    assert np.abs(X).max() <= 6 and np.abs(y).max() <= 1
    assert np.array_equal(X, make(101, 0, 3)[0])
    assert not np.array_equal(X, make(101, 0, 4)[0])


@pytest.mark.parametrize("make", CLASSES)
def test_noise_blurs_the_classes(make):
    def score(noise):
        return KNeighborsClassifier(1).fit(*make(400, noise, 0)).score(*make(400, noise, 1))

    assert score(0) > 0.98 > score(0.5)


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="points"):
        datasets.circle(0)
    with pytest.raises(ValueError, match="noise"):
        datasets.circle(10, -1)
    with pytest.raises(FileNotFoundError, match="concrete.csv"):
        datasets.path("../shipped.py")


def test_every_file_is_credited():
    credits = datasets.path("CREDITS.md")
    names = [file.name for file in credits.parent.iterdir() if file != credits]
    assert [name for name in names if name not in credits.read_text("utf-8")] == []


def test_arrays_do_not_load_pandas():
    code = "import sys, nnlib.datasets as d; d.seattle(); sys.exit('pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
