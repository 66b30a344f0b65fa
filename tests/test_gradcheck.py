import math

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib import Dense, Network, check_gradients, numeric_gradient

pytestmark = pytest.mark.filterwarnings("error")
rng = np.random.default_rng(0)
X, Y = rng.normal(size=(5, 3)), rng.normal(size=(5, 3))
P = {"W": rng.normal(size=(3, 3)), "b": rng.normal(size=(1, 3))}
ERRORS = 2 * (X @ P["W"] + P["b"] - Y) / Y.size
RIGHT = {"W": X.T @ ERRORS, "b": ERRORS.sum(axis=0, keepdims=True)}


def loss(p):
    return np.mean((X @ p["W"] + p["b"] - Y) ** 2)


@pytest.mark.parametrize("dtype", [int, np.float32, float])
def test_numeric_gradient_of_any_kind_of_number_leaves_it_unchanged(dtype):
    x = np.array([3, 1], dtype)
    assert_allclose(numeric_gradient(lambda v: np.sum(v**2), x), [6, 2])
    assert x.tolist() == [3, 1]


@pytest.mark.parametrize("x", [3, -1e12])
def test_numeric_gradient_of_one_number_of_any_size(x):
    assert_allclose(numeric_gradient(lambda v: v**2, x), 2 * x)


def test_numeric_gradient_needs_one_number_back():
    with pytest.raises(ValueError, match="one number"):
        numeric_gradient(lambda v: v, [1, 2])


def test_right_gradients_pass_as_a_dict_or_a_list():
    assert repr(check_gradients(loss, P, RIGHT)) == "W: right.\nb: right."
    assert check_gradients(lambda p: loss({"W": p[0], "b": p[1]}), [*P.values()], [*RIGHT.values()])


@pytest.mark.parametrize(
    ("name", "gradient", "verdict", "words"),
    [
        ("W", -RIGHT["W"], "sign", "sign"),
        ("W", RIGHT["W"] / 2, "factor", "0.5 times"),
        ("W", RIGHT["W"] * 1.01, "factor", "1.01 times"),
        ("b", RIGHT["b"] * -5, "factor", "-5 times"),
        ("W", RIGHT["W"].T, "transposed", "transposed"),
        ("b", RIGHT["b"].T, "transposed", "transposed"),
        ("b", ERRORS, "shape", "(5, 3)"),
        ("b", RIGHT["b"] * np.nan, "not finite", "NaN"),
        ("b", RIGHT["b"] + [0, 1, 0], "wrong", "[0, 1]"),
        ("b", RIGHT["b"] * 0, "wrong", "it is"),
    ],
)
def test_each_mistake_is_named_on_its_own_parameter(name, gradient, verdict, words):
    report = check_gradients(loss, P, RIGHT | {name: gradient})
    assert not report
    assert report.verdicts == {"W": "right", "b": "right", name: verdict}
    assert words in report.messages[name]


@pytest.mark.parametrize("size", [1e-12, 1e12])
def test_the_verdict_does_not_depend_on_the_size_of_the_loss(size):
    gradients = {"W": RIGHT["W"] * size, "b": RIGHT["b"] * size * 2}
    report = check_gradients(lambda p: loss(p) * size, P, gradients)
    assert report.verdicts == {"W": "right", "b": "factor"}


@pytest.mark.parametrize(("slope", "is_right"), [(0, True), (1, True), (2, False)])
def test_either_side_of_a_relus_corner_is_right(slope, is_right):
    report = check_gradients(lambda p: np.maximum(p[0], 0).sum(), [[0, 1]], [[slope, 1]])
    assert bool(report) == is_right


def test_a_loss_that_ignores_its_argument_is_noticed():
    assert set(check_gradients(lambda p: loss(P), P, RIGHT).verdicts.values()) == {"unused"}


def test_a_random_loss_or_a_missing_gradient_is_refused():
    with pytest.raises(ValueError, match="same each time"):
        check_gradients(lambda p: rng.random(), P, RIGHT)
    with pytest.raises(ValueError, match="one gradient for each"):
        check_gradients(loss, P, {"W": RIGHT["W"]})


def verdict(f, x, claim):
    return check_gradients(lambda p: f(p[0]), [x], [claim]).verdicts["parameter 0"]


@pytest.mark.parametrize(
    ("f", "x", "gradient"),
    [
        (lambda w: w @ [5.8e7, -920], [1, 1], [5.8e7, -920]),
        (lambda w: 1e10 + np.sum(w**2), [30, -20], [60, -40]),
        (lambda w: np.log(w).sum(), [1, 1e-9], [1, 1e9]),  # the usual nudge would go below 0
        (lambda w: math.sqrt(w[0] * w[1]), [1, 1e-8], [5e-5, 5e3]),
        (lambda w: np.sin(1e7 * w).sum(), [0, 0], [1e7, 1e7]),
        (lambda w: w.max(), [1, 1 + 1e-8], [0, 1]),  # a corner is nearer than the usual nudge
    ],
)
def test_each_entry_is_judged_at_its_own_scale(f, x, gradient):
    assert verdict(f, x, gradient) == "right"
    for slip in [-1, 0, 1.02]:
        assert verdict(f, x, np.multiply(gradient, [1, slip])) not in ["right", "cannot tell"]


@pytest.mark.parametrize("claim", [[6, 2], [-6, -2], [0, 0]])
def test_slopes_lost_in_rounding_are_not_judged(claim):
    assert verdict(lambda w: 1e20 + np.sum(w**2), [3, 1], claim) == "cannot tell"


def test_a_gradient_of_zero_may_hold_a_trace_of_rounding():
    best = np.linalg.lstsq(X, Y)[0]
    assert verdict(lambda W: np.sum((X @ W - Y) ** 2), best, 2 * X.T @ (X @ best - Y)) == "right"
    assert verdict(lambda w: 1 + np.maximum(w, 0).sum(), [-0.01, 2], [0, 1]) == "right"


def test_a_float32_networks_own_gradients_are_not_called_wrong():
    net, rows = Network(0, np.float32), X.astype(np.float32)
    net.add_layer(layer := Dense(3, 3, "tanh"))

    def coarse(p):
        layer.weights[:] = p["W"]
        return np.mean((net.forward(rows) - Y) ** 2)

    coarse(P)
    net.backward(2 * (net.forward(rows) - Y) / Y.size)
    report = check_gradients(coarse, {"W": P["W"]}, {"W": layer.weight_gradient})
    assert report or (report.verdicts["W"] == "cannot tell" and "float32" in report.messages["W"])
    report = check_gradients(coarse, {"W": P["W"]}, {"W": -layer.weight_gradient})
    assert report.verdicts["W"] == "sign"


def test_no_verdict_is_false_on_random_functions_of_wild_scales():
    curves = [(np.sin, np.cos), (np.exp, np.exp), (abs, np.sign), (np.square, lambda z: 2 * z)]
    rng, confirmed = np.random.default_rng(0), 0
    for curve, slope in curves * 15:
        width, height = 10 ** rng.uniform(-4, 4, size=(2, 2))
        x, lift = width * rng.normal(size=2), rng.choice([0, 1, 1e8])

        def f(w, curve=curve, width=width, height=height, lift=lift):
            return lift + height @ curve(w / width)

        gradient = height * slope(x / width) / width
        found = verdict(f, x, gradient)
        assert found in ["right", "cannot tell"]
        assert verdict(f, x, gradient * [1, rng.choice([-1, 2, 1.02])]) != "right"
        confirmed += found == "right"
    assert confirmed >= 45
