"""The labs of chapter 9, Curved boundaries."""

import functools
from typing import Any

import numpy as np

from nnlib import datasets
from nnlib.labs.base import Lab
from nnlib.labs.controls import ladder, slider, toggle
from nnlib.layers import Dense
from nnlib.network import Network

STEPS = (0, 1, 3, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 750, 1000, 2000, 5000, 10_000)


class XorByHand(Lab):
    """Two tanh units move the four rows of XOR to where one line can part them."""

    module = "xor_by_hand"
    title = "XOR by hand"
    hint = (
        "Each hidden unit draws a line among the inputs. A ring marks a row that is called wrongly."
    )

    a_x1 = slider(3.0, -6, 6, 0.1, "weight on x₁")
    a_x2 = slider(3.0, -6, 6, 0.1, "weight on x₂")
    a_bias = slider(-1.5, -9, 9, 0.1, "bias")
    b_x1 = slider(3.0, -6, 6, 0.1, "weight on x₁")
    b_x2 = slider(3.0, -6, 6, 0.1, "weight on x₂")
    b_bias = slider(-7.0, -9, 9, 0.1, "bias")
    out_a = slider(3.0, -6, 6, 0.1, "weight on A")
    out_b = slider(-3.0, -6, 6, 0.1, "weight on B")
    out_bias = slider(-3.0, -9, 9, 0.1, "bias")

    def content(self) -> dict[str, Any]:
        X, y = datasets.xor_rows()
        return {"rows": X, "labels": y}


class HiddenLines(Lab):
    """The line of each hidden unit of the 2-4-1 network, beside the boundary that they make."""

    module = "hidden_lines"
    title = "Four lines make a flower"
    hint = "Replay the training. Then untick a unit, which sets its output weight to zero."

    step = ladder(10_000, STEPS, "training step")
    use_a = toggle(True, "unit A")
    use_b = toggle(True, "unit B")
    use_c = toggle(True, "unit C")
    use_d = toggle(True, "unit D")

    def content(self) -> dict[str, Any]:
        return {**_flower(), "steps": STEPS, "networks": _snapshots(4, STEPS)}


class HiddenView(Lab):
    """The flower, carried from the plane of the inputs into the cube of three hidden outputs."""

    module = "hidden_view"
    title = "The plane as the hidden layer sees it"
    hint = "Slide from the inputs to the hidden layer. Then turn the picture, or drag it sideways."

    bend = slider(0.0, 0, 1, 0.02, "inputs → hidden")
    turn = slider(0, -180, 180, 5, "turn, degrees")

    def content(self) -> dict[str, Any]:
        return {**_flower(), "network": _snapshots(3, (5000,))[0]}


def _flower() -> dict[str, np.ndarray]:
    X, y = datasets.flower()
    return {"rows": X.round(4), "labels": y}


@functools.cache
def _snapshots(hidden: int, steps: tuple[int, ...]) -> list[list[dict[str, np.ndarray]]]:
    """Train the chapter's network on the flower, and copy its layers after each of ``steps``."""
    X, y = datasets.flower()
    network = Network(random_state=0)
    network.add_layer(Dense(2, hidden, activation="tanh"))
    network.add_layer(Dense(hidden, 1))
    network.compile(loss="binary_crossentropy", optimizer="sgd")
    copies = []
    for more in np.diff([0, *steps]):
        if more:
            network.train(X, y, epochs=int(more), batch_size=len(X), learning_rate=1.0)
        copies.append(
            [{"weights": one.weights.round(5), "bias": one.bias.round(5)} for one in network.layers]
        )
    return copies
