"""Seeded random formulas get the gradients that a nudge and PyTorch give."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib import autodiff, numeric_gradient
from nnlib.autodiff import Node, gradients

# Any two of these broadcast together, and a product with a (3, 3) keeps them so.
SHAPES = [(), (3,), (1, 3), (3, 1), (3, 3), (2, 1, 3), (2, 3, 3)]
CONSTANT = np.array([[0.5, -1.0, 2.0]])
STEPS = [
    lambda lib, a, b: a + b,
    lambda lib, a, b: a - b,
    lambda lib, a, b: a * b,
    lambda lib, a, b: a * a,
    lambda lib, a, b: a / (1 + b**2),
    lambda lib, a, b: 2 / (3 + lib.tanh(a)) - b,
    lambda lib, a, b: 1 - (1 + a**2) ** 0.5 * -b,
    lambda lib, a, b: lib.exp(lib.tanh(a)) * lib.array(CONSTANT),
    lambda lib, a, b: lib.array(CONSTANT) - lib.log(2 + a**2),
    lambda lib, a, b: lib.relu(a + 0.3) + b,
    lambda lib, a, b: lib.mean(a) * b,
    lambda lib, a, b: lib.total(a + lib.array(CONSTANT), axis=-1) * b,
    lambda lib, a, b: lib.tanh((a + lib.array(CONSTANT)) @ (b * lib.array(CONSTANT.T @ CONSTANT))),
    lambda lib, a, b: lib.array(CONSTANT) @ (a + lib.array(np.eye(3))),
]


def formula(lib, leaves, seed):
    """Each step draws from all earlier results, so values are used several times."""
    rng, made = np.random.default_rng(seed), list(leaves)
    for _ in range(8):
        a, b = rng.integers(len(made), size=2)
        made.append(STEPS[rng.integers(len(STEPS))](lib, made[a], made[b]))
    return sum(lib.mean(lib.tanh(result)) for result in made)


def ours(home, seed):
    rng = np.random.default_rng(seed)
    arrays = [rng.normal(size=SHAPES[k]) for k in rng.integers(len(SHAPES), size=3)]
    lib, leaves = SimpleNamespace(**vars(home), array=np.asarray), [home.Node(a) for a in arrays]
    return lib, arrays, home.gradients(formula(lib, leaves, seed), leaves)


@pytest.mark.parametrize("seed", range(25))
def test_a_random_formula_agrees_with_nudges(seed):
    lib, arrays, found = ours(autodiff, seed)
    for k, array in enumerate(arrays):

        def loss(value, k=k):
            leaves = [Node(value if j == k else other) for j, other in enumerate(arrays)]
            return formula(lib, leaves, seed).value

        assert np.shape(found[k]) == array.shape
        assert_allclose(found[k], numeric_gradient(loss, array), atol=1e-6, rtol=1e-5)


def test_random_formulas_agree_with_pytorch_in_the_library_and_the_chapter(chapter):
    torch = pytest.importorskip("torch")
    lib = SimpleNamespace(
        **{name: getattr(torch, name) for name in ["exp", "log", "tanh", "relu", "mean"]},
        array=torch.tensor,
        total=lambda a, axis: a.sum(axis, keepdim=True),
    )
    for seed in range(150):
        _, arrays, found = ours(autodiff, seed)
        leaves = [torch.tensor(array, requires_grad=True) for array in arrays]
        theirs = torch.autograd.grad(formula(lib, leaves, seed), leaves)
        for mine, hers, their in zip(found, ours(chapter(14), seed)[2], theirs, strict=True):
            assert_allclose(mine, their.numpy(), atol=1e-10)
            assert_allclose(hers, mine, atol=1e-12)


def test_a_long_chain_with_a_value_used_twice_at_every_step():
    x = result = Node(1.0)
    for _ in range(3000):
        result = (result + result) / 2
    assert gradients(result, [x]) == gradients(result, [x]) == [1]


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda w: gradients(w * np.ones(3), [w]), "Take its mean"),
        (lambda w: gradients(Node(2) * w.value, [w]), "not its .value"),
        (lambda w: gradients(w * 2, w), "in a list"),
        (lambda w: gradients(w * 2, [w.value]), "must be nodes"),
        (lambda w: np.mean(w), "do not record"),
        (lambda w: w**w, "plain number"),
        (lambda w: Node([1, 2]) @ Node([1, 2]), "reshape"),
    ],
)
def test_a_slip_is_named(slip, message):
    with pytest.raises((TypeError, ValueError), match=message):
        slip(Node(3))
