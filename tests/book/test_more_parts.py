"""The appendix's parts do what it says of them."""

import contextlib
import re
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from nnlib import numeric_gradient, optimizers

PAGE = Path(__file__).parents[2] / "book" / "more_parts.md"


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    names = {}
    with contextlib.chdir(tmp_path_factory.mktemp("more_parts")):
        exec("\n".join(re.findall(r"```python\n(.*?)```", PAGE.read_text("utf-8"), re.S)), names)
    return SimpleNamespace(**names)


def test_its_rmsprop_is_the_librarys(page):
    places = []
    for optimizer in (page.RMSProp(), optimizers.RMSProp()):
        places.append(np.ones(3))
        for gradient in np.random.default_rng(0).normal(size=(5, 3)):
            optimizer.step(places[-1], gradient, 0.1)
    np.testing.assert_allclose(*places)


def test_dropout_keeps_the_average_and_its_gradient_agrees_with_nudges(page):
    dropped = page.Dropout(0.2).forward(np.ones((200, 100)))
    assert [np.mean(dropped == 0), dropped.mean()] == pytest.approx([0.2, 1], abs=0.02)
    X, arriving = np.random.default_rng(0).normal(size=(2, 4, 3))
    layer = page.Dropout(0.5)
    layer.forward(X)
    nudged = numeric_gradient(lambda X: np.sum(page.Dropout(0.5).forward(X) * arriving), X)
    np.testing.assert_allclose(layer.backward(arriving), nudged, atol=1e-6)


def test_the_network_reads_the_files_and_gives_one_answer_once_dropout_is_off(page):
    assert page.accuracy > 0.93
    np.testing.assert_array_equal(page.net.predict(page.X), page.net.predict(page.X))
