"""The tuned loop takes the same steps as the plain one in Network."""

import copy
from itertools import pairwise

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib import Dense, Network
from nnlib.activations import ACTIVATIONS
from nnlib.estimators import loop as tuned
from nnlib.estimators.averaging import mean_output, side_by_side
from nnlib.estimators.stepping import Stepper
from nnlib.losses import LOSSES
from nnlib.optimizers import OPTIMIZERS

pytestmark = pytest.mark.filterwarnings("error")


def build(seed, widths, activation, loss, optimizer, dtype=np.float64):
    net = Network(seed, dtype)
    for inputs, units in pairwise(widths[:-1]):
        net.add_layer(Dense(inputs, units, activation))
    net.add_layer(Dense(*widths[-2:]))
    for layer in net.layers:
        layer.bias[:] = net.rng.normal(size=layer.units)
    net.compile(loss, optimizer)
    return net


def compare(widths, activation, loss, optimizer, count=2, batch_size=8, dtype=np.float64):
    rng, tolerance = np.random.default_rng(0), 1e-9 if dtype is np.float64 else 1e-4
    X = rng.normal(size=(21, widths[0])).astype(dtype)
    y = (
        rng.integers(widths[-1], size=21)
        if loss == "crossentropy"
        else rng.random((21, widths[-1]))
    )
    plain = [build(seed, widths, activation, loss, optimizer, dtype) for seed in range(count)]
    copies, wider = copy.deepcopy(plain), tuned.with_ones(X, dtype)
    loop = tuned.Loop(copies, optimizer, dtype)
    loop.penalise(0.01)
    for rate in [0.02, 0.01, 0.005]:
        order = np.array([net.rng.permutation(21) for net in copies])
        losses = [net.train(X, y, 1, batch_size, rate, l2=0.01)["loss"] for net in plain]
        assert_allclose(loop.epoch(wider, y, order, batch_size, rate), np.mean(losses), tolerance)
    loop.write_into(copies)
    outputs = loop.outputs(wider, np.tile(np.arange(21), (count, 1)))
    for ours, theirs, output in zip(copies, plain, outputs, strict=True):
        assert_allclose(output, theirs.forward(X), atol=tolerance)
        for (array, _), (expected, _) in zip(ours.pairs(), theirs.pairs(), strict=True):
            assert_allclose(array, expected, atol=tolerance, strict=True)


@pytest.mark.parametrize("optimizer", OPTIMIZERS)
@pytest.mark.parametrize("loss", LOSSES)
@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("count", [1, 2])  # one network multiplies with dot, several with matmul
def test_every_activation_loss_and_optimizer(count, activation, loss, optimizer):
    compare([4, 6, 5, 3], activation, loss, optimizer, count)


@pytest.mark.parametrize("widths", [[3, 1], [1, 1, 1], [2, 5, 1], [3, 4, 1, 4, 2]])
@pytest.mark.parametrize(("count", "batch_size"), [(1, 1), (3, 7), (2, 50)])
def test_every_shape_in_small_chunks(monkeypatch, widths, count, batch_size):
    monkeypatch.setattr(tuned, "ENTRIES_AT_ONCE", 50)
    compare(widths, "relu", "mse", "adam", count, batch_size)


@pytest.mark.parametrize("loss", LOSSES)
def test_float32(loss):
    compare([4, 6, 3], "relu", loss, "adam", dtype=np.float32)


def test_a_weight_that_fades_reaches_zero_without_becoming_a_slow_tiny_number():
    stepper = Stepper("adam", np.float32([1]), np.float32([0]))
    stepper.decay, seen = np.float32([0.01]), []
    for _ in range(2500):
        stepper.gradient[:] = 0
        stepper.step(0.01)
        seen += [abs(stepper.parameters[0]), abs(stepper.total[0])]
    assert seen[-2:] == [0, 0]
    assert min(filter(None, seen)) >= np.finfo(np.float32).smallest_normal


@pytest.mark.parametrize("widths", [[3, 2], [3, 4, 2], [3, 4, 5, 2]])
def test_one_wide_network_gives_the_mean_of_several(widths):
    nets = [build(seed, widths, "sigmoid", "mse", "sgd") for seed in range(3)]
    X = np.random.default_rng(0).normal(size=(9, 3))
    mean = np.mean([net.predict(X) for net in nets], axis=0)
    assert_allclose(mean_output(nets, X), mean)
    assert_allclose(side_by_side(nets, "sgd").predict(X), mean)
