"""The labs of chapter 8, One neuron classifies."""

from typing import Any

import numpy as np

from nnlib import datasets
from nnlib.labs.base import Lab
from nnlib.labs.controls import choice, slider
from nnlib.layers import Dense
from nnlib.network import Network

# The chapter's split of the shuffled rows.
TRAINING, VALIDATION = slice(0, 341), slice(341, 455)


class MoveTheBoundary(Lab):
    """One sigmoid neuron sorts tumours by two scaled measurements."""

    module = "move_the_boundary"
    title = "Move the boundary"
    hint = "Use the sliders, or drag the line. A ring marks each tumour that is on the wrong side."

    w_radius = slider(0.5, -5, 5, 0.1, "weight on radius")
    w_texture = slider(1.5, -5, 5, 0.1, "weight on texture")
    b = slider(0.5, -8, 8, 0.1, "bias b")

    def content(self) -> dict[str, Any]:
        X, y = _tumours()
        return {"rows": X[TRAINING, :2].round(4), "labels": y[TRAINING], "goal": 0.9}


class TwoLosses(Lab):
    """Squared error beside cross-entropy, for one row, as its logit ``z`` moves."""

    module = "two_losses"
    title = "Two prices for one mistake"
    hint = "Slide z until the neuron is sure and wrong. The purple line shows the slope there."

    z = slider(-1.5, -7, 7, 0.1, "logit z")
    truth = choice("malignant", ["malignant", "benign"], "the tumour is")


class MoveTheThreshold(Lab):
    """Trade missed tumours against false alarms, on the validation rows."""

    module = "move_the_threshold"
    title = "Move the threshold"
    hint = "Every tumour to the right of the line is called malignant. Rings mark the wrong calls."

    threshold = slider(0.5, 0, 1, 0.01, "threshold")
    inputs = choice("two", {"two": "2 inputs", "all": "30 inputs"}, "the neuron sees")

    def content(self) -> dict[str, Any]:
        X, y = _tumours()
        p = {"two": _probabilities(X[:, :2], y), "all": _probabilities(X, y)}
        return {"p": p, "labels": y[VALIDATION]}


def _tumours() -> tuple[np.ndarray, np.ndarray]:
    """All rows, shuffled and scaled as in the chapter: (569, 30) and (569,)."""
    table = datasets.breast_cancer().to_numpy()
    table = table[np.random.default_rng(0).permutation(len(table))]
    X, y = table[:, :-1], table[:, -1].astype(int)
    return (X - X[TRAINING].mean(axis=0)) / X[TRAINING].std(axis=0), y


def _probabilities(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Train the chapter's neuron, and return its p for each validation row."""
    neuron = Network(random_state=0)
    neuron.add_layer(Dense(X.shape[1], 1), draw=False)
    neuron.compile(loss="binary_crossentropy", optimizer="sgd")
    neuron.train(X[TRAINING], y[TRAINING], epochs=300, batch_size=len(X), learning_rate=0.5)
    # Rounded down, and kept below 1 as a sigmoid is, so that no p crosses a threshold.
    return np.floor(neuron.predict(X[VALIDATION]).ravel() * 1e4).clip(max=9999) / 1e4
