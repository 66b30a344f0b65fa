"""A layer or an optimizer that is written as chapter 10 writes one trains inside nnlib.Network."""

from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnlib
from nnlib import Dense, Network, numeric_gradient
from nnlib.optimizers import Momentum

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(21, 4)), RNG.integers(0, 3, 21)
SHAPES = [(4, 6, "relu"), (6, 5, "tanh"), (5, 3)]


def stack(layers, loss="crossentropy", optimizer="adam", home=nnlib):
    net = home.Network(random_state=5)
    for layer in layers:
        net.add_layer(layer)
    net.compile(loss, optimizer)
    return net


def trained(kinds, optimizer="adam", home=nnlib):
    layers = [kind(*shape) for kind, shape in zip(kinds, SHAPES, strict=True)]
    net = stack(layers, optimizer=optimizer, home=home)
    net.train(X, Y, 3, 8, 0.01)
    return net.predict(X)


def test_the_chapters_layer_and_the_librarys_trade_places_anywhere(chapter):
    book = chapter(10)

    class HerBackward(Dense):
        backward = book.Dense.backward

    expected = trained([book.Dense] * 3, home=book)
    for kinds, home in product(product([book.Dense, Dense, HerBackward], repeat=3), [nnlib, book]):
        assert_allclose(trained(kinds, home=home), expected, atol=1e-12)


@pytest.mark.parametrize("name", ["sgd", "momentum", "adam"])
def test_the_chapters_optimizer_fits_as_a_class_or_as_an_object(chapter, name):
    hers, expected = chapter(10).OPTIMIZERS[name], trained([Dense] * 3, name)
    assert_allclose(trained([Dense] * 3, hers), expected, atol=1e-12)
    assert_allclose(trained([Dense] * 3, hers()), expected, atol=1e-12)


def test_an_optimizers_own_settings_reach_every_array():
    assert_allclose(trained([Dense] * 3, Momentum(0)), trained([Dense] * 3, "sgd"))


@pytest.mark.parametrize("dtype", [np.float64, np.float32])
def test_an_array_that_she_holds_is_the_one_that_is_updated(dtype):
    first, last = Dense(4, 2, "tanh"), Dense(2, 3)
    first.weights = given = np.full((4, 2), 0.5, dtype)
    drawn, bias = last.weights, last.bias
    stack([first, last]).train(X, Y, 2)
    assert first.weights is given and last.weights is drawn and last.bias is bias
    assert (given != 0.5).all() and drawn.all() and bias.all()


class Reshape:
    """A layer with no parameters."""

    def __init__(self, *shape):
        self.shape = shape

    def forward(self, X):
        self.before = X.shape
        return X.reshape(len(X), *self.shape)

    def backward(self, dA):
        return dA.reshape(self.before)


class MixChannels:
    """A layer on pictures, whose weights have three axes."""

    def __init__(self):
        self.weights, self.bias = np.zeros((2, 1, 3)), np.zeros(3)

    def forward(self, X):
        self.X = X
        return np.einsum("nhwc,wcu->nhwu", X, self.weights) + self.bias

    def backward(self, dA):
        self.weight_gradient = np.einsum("nhwc,nhwu->wcu", self.X, dA)
        self.bias_gradient = dA.sum(axis=(0, 1, 2))
        return np.einsum("nhwu,wcu->nhwc", dA, self.weights)


class LookUp:
    """A layer that takes whole numbers, has no bias, and passes nothing back."""

    def __init__(self):
        self.weights = np.zeros((3, 2))

    def forward(self, X):
        self.X = X
        return self.weights[X]

    def backward(self, dA):
        self.weight_gradient = np.zeros_like(self.weights)
        np.add.at(self.weight_gradient, self.X, dA)


@pytest.mark.parametrize(
    ("layers", "inputs"),
    [
        (lambda: [MixChannels(), Reshape(12), Dense(12, 3)], X.reshape(21, 2, 2, 1)),
        (lambda: [Dense(4, 4), Reshape(2, 2, 1), MixChannels(), Reshape(12), Dense(12, 3)], X),
        (lambda: [LookUp(), Dense(2, 3), Reshape(3)], Y.tolist()),
    ],
)
def test_layers_of_other_shapes_get_right_gradients_and_learn(layers, inputs):
    net = stack(layers())
    before, first = net.gradients(inputs, Y), net.layers[0]
    start = first.weights

    def loss_with(weights):
        first.weights = weights
        return net.test(inputs, Y)

    assert start.all()
    assert_allclose(first.weight_gradient, numeric_gradient(loss_with, start), atol=1e-7)
    net.train(inputs, Y, 30, 8, 0.05, l2=1e-4)
    assert net.test(inputs, Y) < 0.9 * before


def test_a_backward_that_stores_no_gradient_is_named():
    class Forgetful(Dense):
        def backward(self, dA):
            return dA @ self.weights.T

    with pytest.raises(ValueError, match="must store weight_gradient"):
        stack([Forgetful(4, 3)]).train(X, Y)


def test_pictures_that_reach_a_dense_layer_are_named():
    net = Network()
    net.add_layer(Dense(4, 1))
    net.compile()
    with pytest.raises(ValueError, match=r"needs \(rows, 4\)"):
        net.predict(X.reshape(21, 2, 2))
    with pytest.raises(ValueError, match="Reshape it"):
        net.train(X.reshape(21, 1, 4), np.zeros((21, 1, 1)))
