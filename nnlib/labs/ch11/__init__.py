"""The labs of chapter 11, When training goes wrong."""

from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from nnlib import datasets
from nnlib.labs.base import Lab
from nnlib.labs.controls import choice, ladder, slider, toggle
from nnlib.layers import Dense
from nnlib.network import Network

UNITS = (1, 2, 4, 8, 16, 32)
ROWS = (25, 75, 200)
PENALTIES = (0.0, 0.001, 0.003, 0.01, 0.03, 0.1)
EPOCHS = (1, 2, 5, 10, 20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1000)
DAYS = np.arange(0, 367, 4.0)[:, None]  # where each trained network's curve is drawn
WIDTH, DEEPEST = 16, 12


def _shuffled_days() -> tuple[np.ndarray, np.ndarray]:
    """Seattle in the chapter's order. The first rows train, and those past the most validate."""
    day, warmth = datasets.seattle()
    order = np.random.default_rng(3).permutation(len(day))
    return day[order], warmth[order]


@cache
def _train(rows: int, units: int, l2: float, stops: tuple[int, ...]) -> list[dict[str, Any]]:
    """Train the chapter's network, and note its curve and errors at each number of epochs."""
    day, warmth = _shuffled_days()
    x, grid = ((days - day[:rows].mean()) / day[:rows].std() for days in (day, DAYS))
    mean, spread = warmth[:rows].mean(), warmth[:rows].std()
    y = (warmth - mean) / spread
    network = Network(random_state=0)
    for layer in [Dense(1, units, "tanh"), Dense(units, units, "tanh"), Dense(units, 1)]:
        network.add_layer(layer)
    network.compile("mse", "adam")
    notes = []
    for done, stop in pairwise((0, *stops)):
        network.train(x[:rows], y[:rows], stop - done, rows, learning_rate=0.01, l2=l2)
        notes.append(
            {
                "curve": (network.predict(grid).ravel() * spread + mean).round(1),
                "training": round(network.test(x[:rows], y[:rows]) * spread**2, 2),
                "validation": round(network.test(x[ROWS[-1] :], y[ROWS[-1] :]) * spread**2, 2),
                "weights": round(sum(np.sum(layer.weights**2) for layer in network.layers)),
            }
        )
    return notes


def _days() -> dict[str, Any]:
    day, warmth = (column.ravel() for column in _shuffled_days())
    return {"day": day.astype(int), "warmth": warmth, "held": ROWS[-1], "grid": DAYS.ravel()}


class Capacity(Lab):
    """Networks of several sizes, each trained for 1,000 epochs on a few of Seattle's days."""

    module = "capacity"
    title = "Capacity against validation error"
    hint = "Each setting is a network with two hidden layers, trained for 1,000 epochs."

    units = ladder(1, UNITS, "units in each hidden layer")
    rows = ladder(25, ROWS, "training rows")
    reveal = toggle(False, "show the validation rows")

    def content(self) -> dict[str, Any]:
        runs = [[_train(rows, units, 0.0, EPOCHS[-1:])[0] for units in UNITS] for rows in ROWS]
        return {**_days(), "runs": runs}


class HoldItBack(Lab):
    """One large network on 25 days, stopped early or given an L2 penalty."""

    module = "hold_it_back"
    title = "Two ways to hold a network back"
    hint = "Always 16 units a layer and 25 training rows. Train on, then raise the penalty."

    epochs = ladder(10, EPOCHS, "epochs trained")
    l2 = ladder(0.0, PENALTIES, "penalty λ")
    reveal = toggle(False, "show the validation rows")

    def content(self) -> dict[str, Any]:
        runs = [_train(ROWS[0], 16, l2, EPOCHS) for l2 in PENALTIES]
        return {**_days(), "rows": ROWS[0], "runs": runs}


class GradientByLayer(Lab):
    """The size of each layer's output and gradient in a deep network, before any training."""

    module = "gradient_by_layer"
    title = "Gradient size by layer"
    hint = "An untrained network with 16 units a layer. Each grid line is 100 times the one below."

    scale = ladder(0.5, [0.25, 0.35, 0.5, 0.7, 1.0, 1.4, 2.0], "start weights × usual size")
    depth = slider(10, 2, DEEPEST, 1, "hidden layers")
    activation = choice(
        "relu", {"relu": "ReLU", "tanh": "tanh", "sigmoid": "sigmoid"}, "activation"
    )

    def content(self) -> dict[str, Any]:
        rng = np.random.default_rng(0)
        return {
            "X": rng.normal(size=(32, WIDTH)).round(2),
            "y": rng.normal(size=32).round(2),
            "hidden": rng.normal(size=(DEEPEST, WIDTH * WIDTH)).round(2),
            "last": rng.normal(size=WIDTH).round(2),
        }
