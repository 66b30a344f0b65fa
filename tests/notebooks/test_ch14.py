"""Chapter 14's claims. tests/test_autodiff.py holds its program equal to nnlib's."""

import ast
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.optimize import curve_fit

from nnlib import autodiff


def test_the_four_gradients_are_chapter_6s(chapter):
    book = chapter(14)
    X, y = book.X, book.y
    start = [np.array(v) for v in ([[0.73, 0.2]], [[4.0, 2.0]], [[0.4], [0.1]], [[4.0]])]
    for mine, by_hand in zip(book.four, chapter(6).backpropagate(X, y, *start), strict=True):
        assert_allclose(mine, by_hand, atol=1e-12)


def test_the_pytorch_block_gives_the_same_four(chapter, cells):
    pytest.importorskip("torch")
    (code,) = re.findall(
        r"```python\n(import torch.*?)```", "".join(c.source for c in cells(14)), re.S
    )
    names = {"X": chapter(14).X, "y": chapter(14).y}
    exec(code, names)
    for name, mine in zip(["W1", "b1", "W2", "b2"], chapter(14).four, strict=True):
        assert_allclose(names[name].grad.numpy(), mine, atol=1e-12)


def test_the_program_takes_under_100_lines(cells):
    parts = [part for c in cells(14) if c.cell_type == "code" for part in ast.parse(c.source).body]
    program = [
        part
        for part in parts
        if hasattr(autodiff, getattr(part, "name", "")) or ast.unparse(part).startswith("Node.")
    ]
    assert 60 < sum(part.end_lineno - part.lineno + 1 for part in program) < 100


def test_the_bell_is_the_one_of_least_squares(chapter):
    book = chapter(14)

    def bell(day, base, height, centre, width):
        return base + height * np.exp(-(((day - centre) / width) ** 2))

    best, _ = curve_fit(bell, book.days.ravel(), book.temperatures.ravel(), [5, 15, 150, 60])
    assert_allclose(book.fitted, bell(book.days, *best), atol=0.05)


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_the_flower_trains_from_other_starts(chapter, seed):
    book, rng = chapter(14), np.random.default_rng(seed)
    W1, W2 = book.Node(rng.normal(0, 0.7, (2, 4))), book.Node(rng.normal(0, 0.5, (4, 1)))

    def logits():
        return book.tanh(book.points @ W1) @ W2

    def loss():
        return book.mean(book.log(1 + book.exp(logits())) - book.classes * logits())

    book.descend(loss, [W1, W2], 1.0, 600)
    assert np.mean((logits().value > 0) == book.classes) > 0.8


@pytest.mark.parametrize("function", [np.mean, np.sum, np.exp])
def test_numpys_functions_refuse_her_nodes(chapter, function):
    with pytest.raises(TypeError):
        function(chapter(14).Node([1, 2, 3]))
