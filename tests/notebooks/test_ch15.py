"""Chapter 15's layers equal nnlib's and PyTorch's, and its claims hold for other seeds."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

import nnlib
from nnlib import convolution, labs

RNG = np.random.default_rng(0)
X, Y = RNG.normal(size=(12, 8, 10, 2)), RNG.integers(0, 3, 12)


def network(layers, home):
    net = home.Network(random_state=1)
    net.add_layer(layers.Convolution(2, 3))
    net.add_layer(layers.Pool(2))
    net.add_layer(layers.Convolution(3, 4, size=2, activation="tanh"))
    net.add_layer(layers.Flatten())
    net.add_layer(home.Dense(2 * 3 * 4, 3))
    net.compile("crossentropy", "adam")
    return net


def test_her_layers_and_the_librarys_train_alike_in_both_networks(chapter):
    expected = None
    for layers in [convolution, chapter(15)]:
        for home in [nnlib, chapter(10)]:
            net = network(layers, home)
            history = net.train(X, Y, epochs=8, batch_size=5, learning_rate=0.02)
            assert history["loss"][-1] < history["loss"][0] / 2
            expected = net.predict(X) if expected is None else expected
            assert_allclose(net.predict(X), expected, atol=1e-9)


def test_the_gradients_are_pytorchs():
    torch = pytest.importorskip("torch")
    layer, pool = convolution.Convolution(2, 5), convolution.Pool(2)
    layer.weights, layer.bias = RNG.normal(size=(18, 5)), RNG.normal(size=(1, 5))
    output = pool.forward(layer.forward(X))
    arriving = RNG.normal(size=output.shape)
    dX = layer.backward(pool.backward(arriving))

    x, w, b = (torch.tensor(a, requires_grad=True) for a in (X, layer.weights, layer.bias))
    F, filters = torch.nn.functional, w.reshape(3, 3, 2, 5).permute(3, 2, 0, 1)
    theirs = F.max_pool2d(F.conv2d(x.permute(0, 3, 1, 2), filters, b[0]).relu(), 2)
    theirs.permute(0, 2, 3, 1).backward(torch.tensor(arriving))
    assert_allclose(output, theirs.permute(0, 2, 3, 1).detach(), atol=1e-10)
    for mine, their in [(dX, x), (layer.weight_gradient, w), (layer.bias_gradient, b)]:
        assert_allclose(mine, their.grad, atol=1e-10)


def test_winners_that_tie_share_the_slope(chapter):
    for home in [convolution, chapter(15)]:
        pool = home.Pool(2)
        pool.forward(np.array([5, 5, 1, 0]).reshape(1, 2, 2, 1))
        assert pool.backward(np.full((1, 1, 1, 1), 6)).ravel().tolist() == [3, 3, 0, 0]


@pytest.mark.parametrize(
    ("layer", "shape", "message"),
    [
        (convolution.Convolution(1, 4), (5, 64), "reshape"),
        (convolution.Convolution(1, 4), (5, 8, 8, 3), "3 channels"),
        (convolution.Convolution(1, 4, size=9), (5, 8, 8, 1), "does not fit"),
        (convolution.Pool(3), (5, 8, 8, 1), "divides both"),
    ],
)
def test_pictures_that_do_not_fit_are_refused(layer, shape, message):
    with pytest.raises(ValueError, match=message):
        layer.forward(np.zeros(shape))


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_on_moved_digits_convolution_wins_with_fewer_parameters(chapter, seed):
    book = chapter(15)
    deep, dense = book.deep, book.dense
    if seed:
        rows = book.centred[book.training], book.digits[book.training]
        deep = book.trained(book.deep_layers(), *rows, seed, epochs=4)  # a third of the epochs
        dense = book.trained(book.dense_layers(), *rows, seed)
    sizes = [sum(array.size for array, _ in net.pairs()) for net in (deep, dense)]
    scores = [book.accuracy(net, book.shifted, book.test) for net in (deep, dense)]
    assert sizes[0] < sizes[1] / 2
    assert scores[0] > scores[1] + 0.5


def test_first_filters_serve_every_digit_and_second_ones_do_not(chapter):
    book = chapter(15)
    lab = labs.WhatFiltersFind(book.deep, book.centred[book.training], book.digits[book.training])
    first, second = (
        np.array([found["by_digit"] for found in layer["filters"]])
        for layer in lab.spec["content"]["layers"].values()
    )
    alive = second[second.any(axis=1)]
    assert np.all(first.min(axis=1) > 0.7 * first.max(axis=1))
    assert np.median(alive.min(axis=1) / alive.max(axis=1)) < 0.4
    assert second[8, 0] > 1.5 * second[8, 1:].max()
    assert 1 < len(second) - len(alive) < 8
