"""The lab on the book's first page."""

from typing import Any

import numpy as np

from nnlib.activations import sigmoid
from nnlib.labs.base import Lab
from nnlib.labs.controls import slider


class FirstNetwork(Lab):
    """Two sigmoid units fit a hill of dots, by your hand or by gradient descent."""

    module = "first_network"
    title = "A very small neural network"
    hint = "Drag the sliders to lay the curve on the dots. Then let the network do it."

    place_a = slider(-1.0, -4, 4, 0.01, "place")
    height_a = slider(1.5, -5, 5, 0.01, "height")
    place_b = slider(3.0, -4, 4, 0.01, "place")
    height_b = slider(0.5, -5, 5, 0.01, "height")

    def content(self) -> dict[str, Any]:
        steepness = 2
        x = np.linspace(-4.8, 4.8, 40)
        hill = 4 * sigmoid(steepness * (x + 2.2)) - 3 * sigmoid(steepness * (x - 1.4))
        y = hill + np.random.default_rng(3).normal(0, 0.18, len(x))
        return {"x": x.round(2), "y": y.round(2), "steepness": steepness, "good": 0.1}
