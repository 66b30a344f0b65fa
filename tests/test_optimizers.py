import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib.optimizers import OPTIMIZERS


@pytest.mark.parametrize(
    ("name", "distance"),
    [("sgd", 0.4), ("momentum", 0.58), ("rmsprop", 1 + 1 / np.sqrt(1.99)), ("adam", 0.2)],
)
def test_two_steps_worked_by_hand(name, distance):
    optimizer, parameters, gradient = OPTIMIZERS[name](), np.zeros(3), np.array([2.0, -2.0, 0.0])
    for _ in range(2):
        optimizer.step(parameters, gradient, 0.1)
    assert_allclose(parameters, [-distance, distance, 0], rtol=1e-6)
    assert gradient.tolist() == [2, -2, 0]
