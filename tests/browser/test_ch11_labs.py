"""Chapter 11's labs show nnlib's numbers, and what the chapter says that they show."""

import unicodedata

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import Dense, Network, labs


def numbers(page):
    texts = page.locator(".nn-numbers b").all_inner_texts()
    plain = [unicodedata.normalize("NFKC", text.replace("\u200a×\u200a10", "e")) for text in texts]
    return [float(text.replace(",", "").replace("−", "-")) for text in plain]


def errors(ch, net):
    return [net.test(ch.days[rows], ch.targets[rows]) * ch.spread**2 for rows in (ch.few, ch.held)]


def test_capacity_shows_the_chapters_large_network(open_lab, chapter):
    ch = chapter(11)
    page = open_lab(labs.Capacity(units=16))
    count = sum(layer.weights.size + layer.bias.size for layer in ch.large.layers)
    assert numbers(page) == pytest.approx([*errors(ch, ch.large), count], abs=0.15)
    expect(page.get_by_role("status")).to_contain_text("lowest at 2 units")


def test_holding_back_shows_the_chapters_penalised_network(open_lab, chapter):
    ch = chapter(11)
    training, validation, weights = numbers(open_lab(labs.HoldItBack(epochs=1000, l2=0.01)))
    assert [training, validation] == pytest.approx(errors(ch, ch.calm), abs=0.15)
    assert weights == pytest.approx(sum(np.sum(a.weights**2) for a in ch.calm.layers), abs=0.6)


def sizes(scale, depth, activation):
    """Each hidden layer's spread of outputs and size of gradient, by nnlib."""
    content = labs.GradientByLayer().content()
    net = Network()
    for draws in [*content["hidden"][:depth], content["last"]]:
        layer = Dense(16, len(draws) // 16, activation if len(draws) > 16 else "identity")
        usual = np.sqrt((2 if layer.activation == "relu" else 1) / 16)
        layer.weights = draws.reshape(16, -1) * usual * scale
        net.add_layer(layer)
    net.compile("mse")
    net.gradients(content["X"], content["y"])
    squares = [
        [after.X.var(axis=0).mean(), np.mean(layer.weight_gradient**2)]
        for layer, after in zip(net.layers, net.layers[1:], strict=False)
    ]
    return np.sqrt(squares)


@pytest.mark.parametrize("activation", ["relu", "tanh", "sigmoid"])
def test_the_sizes_by_layer_are_the_librarys(run_js, activation):
    values = {"scale": 0.7, "depth": 5, "activation": activation}
    layers = run_js(
        "gradient_by_layer",
        "(module, arg) => module.sizesByLayer(...arg)",
        [labs.GradientByLayer().content(), values],
    )
    np.testing.assert_allclose([[a["signal"], a["gradient"]] for a in layers], sizes(**values))


@pytest.mark.parametrize(
    ("scale", "activation", "said"),
    [
        (0.5, "relu", "tiny in every layer"),
        (1.0, "relu", "a gradient that it can use"),
        (2.0, "relu", "explode"),
        (1.0, "sigmoid", "vanishes"),
    ],
)
def test_the_lab_names_what_happens_to_the_gradient(open_lab, scale, activation, said):
    page = open_lab(labs.GradientByLayer(scale=scale, activation=activation))
    assert numbers(page) == pytest.approx(sizes(scale, 10, activation)[[0, -1], 1], rel=0.05)
    expect(page.get_by_role("status")).to_contain_text(said)


@pytest.mark.parametrize(("scale", "activation"), [(0.25, "sigmoid"), (2.0, "relu")])
def test_the_smallest_and_largest_gradients_are_readable_and_on_the_plot(
    open_lab, scale, activation
):
    page = open_lab(labs.GradientByLayer(scale=scale, depth=12, activation=activation))
    assert numbers(page) == pytest.approx(sizes(scale, 12, activation)[[0, -1], 1], rel=0.05, abs=0)
    assert "00000" not in page.locator(".nn-sentence").text_content()
    inside = """(windows) => windows.map((window) => {
      const [marks, box] = [window.firstChild.getBBox(), window.viewBox.baseVal];
      return marks.y >= box.y - 4 && marks.y + marks.height <= box.y + box.height + 4;
    })"""
    assert page.locator(".nn-frame svg svg").evaluate_all(inside) == [True, True]


def test_doubling_the_weights_multiplies_the_gradients_by_hundreds():
    assert np.all(sizes(1.0, 10, "relu")[:, 1] > 200 * sizes(0.5, 10, "relu")[:, 1])
