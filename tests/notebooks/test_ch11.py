"""Chapter 11: its claims over several seeds, and each clinic case as shown, before and after."""

import re
from types import SimpleNamespace

import numpy as np
import pytest

import nnlib
from nnlib import labs
from nnlib.activations import relu
from nnlib.estimators import recipe
from nnlib.exercises import check

several_seeds = pytest.mark.parametrize("seed", [0, 1])


@pytest.fixture
def ch(chapter):
    return chapter(11)


@pytest.fixture
def clinic(cells):
    """clinic(3, seed) runs case 3 as the book shows it, then with the cure that the book shows.

    Only the chapter's first code cell is run before it. ``edit`` is a further change to both.
    """
    book = cells(11)
    preamble = next(cell.source for cell in book if cell.cell_type == "code")

    def run(source):
        names = {}
        exec(f"{preamble}\n{source}", names)
        return SimpleNamespace(**names)

    def before_and_after(number, seed, edit=("", "")):
        (at,) = [i for i, cell in enumerate(book) if f"### Case {number}." in cell.source]
        program, notes = book[at + 1].source, book[at + 2].source
        assert f"<summary>Where to look in case {number}</summary>" in notes
        cure = re.search(r"```diff\n(.*?)```", notes, re.S)[1].splitlines()
        old, new = ("\n".join(line[1:] for line in cure if line[0] == sign) for sign in "-+")
        assert program.count(old) == 1 and program.startswith("seed = 0\n") and edit[0] in program
        program = program.replace("seed = 0", f"seed = {seed}")
        return [run(source.replace(*edit)) for source in (program, program.replace(old, new))]

    return before_and_after


@several_seeds
def test_case_1_inputs_and_targets_shuffled_apart(clinic, seed):
    sick, cured = clinic(1, seed)
    assert sick.log[-1] < sick.log[0] and sick.validation_error > np.mean(sick.y[800:] ** 2)
    assert cured.validation_error < np.mean(cured.y[800:] ** 2) / 4
    sick.net.train(sick.X[:10], sick.y[:10], 300, 10, 0.01)
    assert sick.net.test(sick.X[:10], sick.y[:10]) < 0.01


@several_seeds
def test_case_2_softmax_over_the_batch(clinic, seed):
    sick, cured = clinic(2, seed)
    assert sick.log[-1] < sick.log[0] == pytest.approx(np.log(1026), abs=0.25)
    assert sick.P.size == 1026 and np.mean(sick.P.argmax(axis=1) == sick.y) > 0.75
    assert cured.log[-1] < cured.log[0] == pytest.approx(np.log(3), abs=0.25)
    np.testing.assert_allclose(cured.P.sum(axis=1), 1)


@several_seeds
def test_case_3_zero_start_weights(clinic, seed):
    sick, cured = clinic(3, seed)
    assert sick.log[-1] < sick.log[0] and sick.accuracy == np.mean(sick.y == 0)
    assert not sick.W1.any() and not sick.W2.any()
    assert cured.accuracy > 0.95
    sick, cured = clinic(3, seed, edit=("[:400]", "[:10]"))
    assert sick.log[-1] > 0.3 and cured.log[-1] < 0.05


@several_seeds
def test_case_4_batches_counted_by_layers(clinic, seed):
    sick, cured = clinic(4, seed)
    assert sick.rows[-1] == 47 and sick.training_error < 70 and sick.validation_error > 140
    assert cured.rows[-1] == 1599
    assert [cured.training_error, cured.validation_error] == pytest.approx([100, 100], abs=10)


@several_seeds
def test_case_5_only_the_last_batch_is_logged(clinic, seed):
    sick, cured = clinic(5, seed)
    assert min(sick.log) < 5 and np.ptp(sick.log[-10:]) > 100
    assert cured.log[-10:] == pytest.approx([100] * 10, abs=5) and np.ptp(cured.log[-10:]) < 2
    slower, _ = clinic(5, seed, edit=("0.005", "0.0005"))
    assert np.ptp(slower.log[-10:]) > 100


@several_seeds
def test_case_6_backward_through_updated_weights(clinic, ch, seed):
    sick, cured = clinic(6, seed)
    assert sick.log[-1] < sick.log[0] == pytest.approx(sick.library[0])
    assert np.abs(np.subtract(sick.log, sick.library)).max() > 0.001
    np.testing.assert_allclose(cured.log, cured.library)

    def first_layer_is_right(case):
        W1, W2 = (layer.weights for layer in ch.build([8, 4, 1], seed=seed).layers)
        return bool(
            nnlib.check_gradients(
                lambda p: np.mean((relu(case.X @ p[0]) @ W2 - case.y) ** 2),
                [W1],
                [case.X.T @ case.dZ1],
            )
        )

    one_step = clinic(6, seed, edit=("range(5)", "range(1)"))
    assert [first_layer_is_right(case) for case in one_step] == [False, True]


@several_seeds
def test_case_7_scaling_afresh_and_before_the_split(clinic, seed):
    sick, cured = clinic(7, seed)
    assert sick.actual - sick.predicted > 2 * np.sqrt(sick.validation_error)
    assert abs(cured.actual - cured.predicted) < 5

    def leaks(case):
        case.X[800:] += 100
        return not np.allclose(case.scale(case.X)[:800], case.X_train)

    assert leaks(sick) and not leaks(cured)


@several_seeds
def test_case_8_zeros_that_mean_missing(clinic, seed):
    sick, cured = clinic(8, seed)
    assert sick.log[-1] < sick.log[0] and sick.small > 0.15 and sick.big < -0.45
    assert abs(cured.small - cured.big) < 0.05 and abs(cured.big) < 0.15


def errors(ch, net):
    return [net.test(ch.days[rows], ch.targets[rows]) * ch.spread**2 for rows in (ch.few, ch.held)]


def trained(ch, units, seed, l2=0):
    net = ch.build([1, units, units, 1], "tanh", seed=seed)
    net.train(ch.days[ch.few], ch.targets[ch.few], 1000, 25, 0.01, l2=l2)
    return net


@several_seeds
def test_underfitting_overfitting_and_both_cures(ch, seed):
    tiny, small, large = (errors(ch, trained(ch, units, seed)) for units in (1, 2, 16))
    assert tiny[0] > small[0] > large[0] and large[0] < ch.floor / 2
    assert small[1] < 0.6 * min(tiny[1], large[1])
    stopped = ch.stop_early(ch.build([1, 16, 16, 1], "tanh", seed=seed), patience=100)
    for cured in (stopped, trained(ch, 16, seed, l2=0.01)):
        assert errors(ch, cured)[1] < 1.25 * ch.floor
    assert min(errors(ch, trained(ch, 16, seed, l2=0.1))) > 2 * ch.floor


def test_the_penalty_written_out_is_the_librarys(ch):
    assert errors(ch, ch.calm) == pytest.approx(errors(ch, trained(ch, 16, 0, l2=0.01)), abs=0.05)


def test_the_labs_show_the_chapters_networks(ch):
    by_rows, by_penalty = labs.Capacity().content()["runs"], labs.HoldItBack().content()["runs"]
    for run, net in [
        (by_rows[0][4], ch.large),
        (by_penalty[0][-1], ch.large),
        (by_penalty[3][-1], ch.calm),
    ]:
        assert [run["training"], run["validation"]] == pytest.approx(errors(ch, net), abs=0.1)
    assert np.argmin([run["validation"] for run in by_rows[0]]) == 1  # two units
    assert all(run["training"] < by_rows[0][1]["training"] for run in by_rows[0][2:])
    assert max(run["validation"] for run in by_rows[-1][1:]) < 1.25 * ch.floor


@several_seeds
def test_large_steps_kill_units(ch, seed):
    dead = []
    for rate in [0.01, 0.1, 1.0]:
        net = ch.build([8, 32, 32, 1], seed=seed)
        net.train(ch.mixes, ch.strengths, 5, 32, rate)
        net.forward(ch.mixes)
        dead.append(np.sum(net.layers[1].Z.max(axis=0) <= 0))
    assert dead[0] <= 5 and dead[1] >= 16 and dead[2] >= 28


@several_seeds
def test_a_healthy_network_passes_the_routine(ch, seed):
    net = ch.build([8, 32, 32, 1], seed=seed)
    assert 0.8 < net.test(ch.mixes, ch.strengths) < 3.5
    net.train(ch.mixes[:10], ch.strengths[:10], 300, 10, 0.01)
    assert net.test(ch.mixes[:10], ch.strengths[:10]) < 0.001
    line, net = ch.build([8, 1], seed=seed), ch.build([8, 32, 32, 1], seed=seed)
    for model in (line, net):
        model.train(ch.mixes, ch.strengths, 40, 32, 0.01)
    new = ch.new_mixes, ch.new_strengths
    assert 2 * net.test(*new) < line.test(*new) < np.mean(ch.new_strengths**2)


def test_the_noise_floor_is_the_unbiased_variance(ch):
    variances = [ch.temperature[ch.day == date].var(ddof=1) for date in range(1, 366)]
    assert ch.floor == pytest.approx(np.mean(variances))


def test_the_mean_forecast_beats_the_average_member_and_still_overfits(ch):
    assert 1.5 * ch.floor < ch.together < 0.9 * ch.errors.mean()


def test_the_defaults_are_as_the_chapter_tells_them(ch):
    assert ch.model.settings_["networks"] == 5
    strong, weaker, weakest = recipe.STRENGTHS
    assert weaker == pytest.approx(strong / 10) and weakest < weaker
    plain = nnlib.Neural(epochs=2, verbose=0).fit(ch.mixes, ch.strengths)
    assert plain.settings_["networks"] == 1 and len(plain.history_["loss"]) == 2


@pytest.mark.parametrize(
    ("number", "old", "new", "named"),
    [
        ("11.4", "axis=0", "axis=1", "wrong axis"),
        ("11.4", "Z.max", "Z.min", "off for some rows"),
        ("11.5", "2 * l2", "l2", "penalty has lost its factor 2"),
        ("11.5", " / len(X)", "", "a sum where a mean"),
        ("11.5", "l2 * W", "l2 * W.sum()", "gets its own"),
        ("11.6", "return best", "return epoch", "where training stopped"),
        ("11.6", ">= patience", "> patience", "one epoch too long"),
    ],
)
def test_a_slip_in_the_shown_solution_is_named(solution, number, old, new, named):
    assert named in check(number, solution(number, edit=(old, new))).message
