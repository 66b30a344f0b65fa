import io
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pytest

from nnlib import plots


def test_panels_label_the_outer_edge_and_leave_settings_alone():
    before = dict(mpl.rcParams)
    axes = plots.panels(5, "across", "up")
    assert [ax.get_xlabel() for ax in axes] == ["", "", "across", "across", "across"]
    assert [ax.get_ylabel() for ax in axes] == ["up", "", "", "up", ""]
    assert len(axes[0].figure.axes) == 5 and dict(mpl.rcParams) == before


def test_the_learning_curve_counts_epochs_from_one():
    (line,) = plots.learning_curve({"loss": [3, 2], "validation_loss": []}).lines
    assert line.get_xydata().tolist() == [[1, 3], [2, 2]]


def test_confusion_has_actual_classes_in_rows_and_shows_labels_as_typed():
    odd = r"$\nonsense$"
    ax = plots.confusion([odd, odd, "b"], [odd, "b", "b"])
    assert ax.images[0].get_array().tolist() == [[1, 1], [0, 1]]
    ax.figure.canvas.draw()  # would fail if the label were read as a formula


@pytest.mark.parametrize(
    "predict",
    [lambda X: X[:, 0] > 0, lambda X: 0.5 + X[:, :1] / 4, lambda X: X[:, [0]] * [-1, 1]],
)
def test_the_boundary_shades_each_side(predict):
    ax = plots.boundary(predict, np.array([[-1, -1], [1, 1]]), [0, 1])
    left, right, _ = ax.collections[-1].get_paths()
    assert left.contains_point((-0.5, 0)) and right.contains_point((0.5, 0))
    assert not left.contains_point((0.5, 0))


@pytest.mark.parametrize(
    ("actual", "predicted", "names", "counts"),
    [
        (["a", "c"], ["c", "c"], np.array(["a", "b", "c"]), [[0, 0, 1], [0, 0, 0], [0, 0, 1]]),
        ([0, 2], [2.0, 2.0], ["x", "y", "z"], [[0, 0, 1], [0, 0, 0], [0, 0, 1]]),
        ([1, 2], [2, 2], np.array([1, 2, 3]), [[0, 1, 0], [0, 1, 0], [0, 0, 0]]),
        (["low", "high"], ["low", "low"], ["low", "high"], [[1, 0], [1, 0]]),
        (["B", "M"], ["B", "B"], ["benign", "malignant"], [[1, 0], [1, 0]]),
        ([True, True], [True, True], ["no", "yes"], [[0, 0], [0, 2]]),
    ],
)
def test_confusion_puts_each_count_under_its_own_name(actual, predicted, names, counts):
    ax = plots.confusion(actual, predicted, names)
    assert ax.images[0].get_array().tolist() == counts
    assert [label.get_text() for label in ax.get_xticklabels()] == [str(name) for name in names]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (([0, 1, 2], [0, 1, 2], ["a", "b"]), "one name for each"),
        (([0, 1], [[0.2, 0.8], [0.6, 0.4]]), "not probabilities"),
        (([0, 1], ["0", "1"]), "both as numbers"),
    ],
)
def test_confusion_refuses_classes_that_do_not_fit(arguments, words):
    with pytest.raises(ValueError, match=words):
        plots.confusion(*arguments)


def drawn_text(ax):
    """The pieces of text in the picture. A formula is drawn letter by letter, so is not one."""
    with mpl.rc_context({"svg.fonttype": "none"}), io.StringIO() as file:
        ax.figure.savefig(file, format="svg")
        return [text.strip() for text in ElementTree.fromstring(file.getvalue()).itertext()]


@pytest.mark.parametrize("name", ["$5 to $10", "cost ($) per ($)", "US$ in HK$", "$a_b_c$", "_b"])
def test_her_names_are_drawn_as_typed(name):
    ax = plots.points([[0, 0], [1, 1]], [0, 1], plots.figure(name, "$x_1$"), np.array([name, "b"]))
    ax.legend()
    text = drawn_text(ax)
    assert text.count(name) == 2 and "$x_1$" not in text
