"""The labs of chapter 6, Backpropagation."""

from dataclasses import asdict, dataclass
from typing import Any

from nnlib import datasets
from nnlib.labs.base import Lab
from nnlib.labs.ch04 import START
from nnlib.labs.controls import choice, shared, slider


@dataclass(frozen=True)
class Step:
    """One line of code, as the stepper shows it.

    ``name`` is the array that it makes. Each pair holds the version for one row, then the
    version for all rows. ``layout`` is the calculation: arrays by name, and signs between them.
    """

    name: str
    code: tuple[str, str]
    formula: tuple[str, str]
    layout: tuple[str, str]
    words: tuple[str, str]


STEPS = [
    Step(
        "Z1",
        ("z1 = x * w1 + b1", "Z1 = X @ W1 + b1"),
        ("z₁ = x w₁ + b₁", "Z₁ = X W₁ + b₁"),
        ("X × W1 + b1", "X @ W1 + b1"),
        (
            "Each hidden unit multiplies the input by its weight, and adds its bias.",
            "Every row meets every unit: the input times the unit's weight, plus its bias.",
        ),
    ),
    Step(
        "A1",
        ("a1 = relu(z1)", "A1 = relu(Z1)"),
        ("a₁ = relu(z₁)", "A₁ = relu(Z₁)"),
        ("relu Z1", "relu Z1"),
        (
            "ReLU keeps a positive weighted sum, and turns any other into 0.",
            "ReLU works on each entry by itself, so the shape stays as it was.",
        ),
    ),
    Step(
        "y_hat",
        ("y_hat = a1 @ w2 + b2", "y_hat = A1 @ W2 + b2"),
        ("ŷ = a₁ · w₂ + b₂", "ŷ = A₁ W₂ + b₂"),
        ("A1 @ W2 + b2", "A1 @ W2 + b2"),
        (
            "The output layer weighs what the two units give, and adds its bias.",
            "In each row, the output layer weighs what the two units give, and adds its bias.",
        ),
    ),
    Step(
        "loss",
        ("loss = (y_hat - y) ** 2", "loss = np.mean((y_hat - y) ** 2)"),
        ("L = (ŷ − y)²", "L = mean of (ŷ − y)²"),
        ("( y_hat − y )²", "mean of ( y_hat − y )²"),
        (
            "The loss is the squared error. The forward pass is over, and we turn round.",
            "Five squared errors become one loss. The forward pass is over, and we turn round.",
        ),
    ),
    Step(
        "dy_hat",
        ("dy_hat = 2 * (y_hat - y)", "dy_hat = 2 * (y_hat - y) / n"),
        ("∂L/∂ŷ = 2 (ŷ − y)", "∂L/∂ŷ = 2 (ŷ − y) / n"),
        ("2×( y_hat − y )", "2×( y_hat − y )/5"),
        (
            "The slope of a square is twice what is squared. Every other slope is built on this.",
            "Each row gets twice its error. The mean's division by n is made here, and only here.",
        ),
    ),
    Step(
        "dW2",
        ("dw2 = a1 * dy_hat", "dW2 = A1.T @ dy_hat"),
        ("∂L/∂w₂ = a₁ × ∂L/∂ŷ", "∂L/∂W₂ = A₁ᵀ ∂L/∂ŷ"),
        ("A1 × dy_hat", "A1.T @ dy_hat"),
        (
            "A weight's slope is the number that enters its wire, times the slope at the far end.",
            "All five rows use the same weight, so their five shares add up. A1.T lines them up.",
        ),
    ),
    Step(
        "db2",
        ("db2 = dy_hat", "db2 = dy_hat.sum(axis=0, keepdims=True)"),
        ("∂L/∂b₂ = ∂L/∂ŷ", "∂L/∂b₂ = sum over the rows of ∂L/∂ŷ"),
        ("dy_hat", "sum down dy_hat"),
        (
            "A nudge to the bias moves ŷ by just as much, so the two have the same slope.",
            "The bias is added to every row, so it collects every row's slope.",
        ),
    ),
    Step(
        "dA1",
        ("da1 = w2 * dy_hat", "dA1 = dy_hat @ W2.T"),
        ("∂L/∂a₁ = w₂ × ∂L/∂ŷ", "∂L/∂A₁ = ∂L/∂ŷ W₂ᵀ"),
        ("W2 × dy_hat", "dy_hat @ W2.T"),
        (
            "The slope goes back along each wire, and is multiplied by the weight on that wire.",
            "Each row's slope goes back along the wires. W2.T is those wires, read backward.",
        ),
    ),
    Step(
        "dZ1",
        ("dz1 = da1 * relu_slope(z1)", "dZ1 = dA1 * relu_slope(Z1)"),
        ("∂L/∂z₁ = ∂L/∂a₁ × relu′(z₁)", "∂L/∂Z₁ = ∂L/∂A₁ ⊙ relu′(Z₁)"),
        ("dA1 × on", "dA1 * on"),
        (
            "ReLU is a gate. A unit that was on lets the slope through. One that was off stops it.",
            "Entry by entry, the gradient passes where a unit was on, and stops where it was off.",
        ),
    ),
    Step(
        "dW1",
        ("dw1 = x * dz1", "dW1 = X.T @ dZ1"),
        ("∂L/∂w₁ = x × ∂L/∂z₁", "∂L/∂W₁ = Xᵀ ∂L/∂Z₁"),
        ("X × dZ1", "X.T @ dZ1"),
        (
            "The same rule as for w₂: what enters the wire, times the slope at the far end.",
            "The same rule as for W2: the layer's input, transposed, times the gradient after it.",
        ),
    ),
    Step(
        "db1",
        ("db1 = dz1", "db1 = dZ1.sum(axis=0, keepdims=True)"),
        ("∂L/∂b₁ = ∂L/∂z₁", "∂L/∂b₁ = sum over the rows of ∂L/∂Z₁"),
        ("dZ1", "sum down dZ1"),
        (
            "Each bias has the slope of its weighted sum. All seven slopes are now known.",
            "Each bias collects its own column. All four gradients are now known.",
        ),
    ),
]


def _network() -> dict[str, Any]:
    X, y = datasets.five_rows()
    return {"X": X, "y": y}


class PassTheNudge(Lab):
    """A nudge to unit A's first weight, followed link by link to one row's loss."""

    module = "pass_the_nudge"
    title = "Pass the nudge along"
    hint = "Each bar shows how far one quantity moves when unit A's weight w₁ is nudged."

    nudge = slider(0.02, -0.05, 0.05, 0.001, "nudge to w₁", "gradient")
    row = slider(1, 0, 4, 1, "row", "data")

    def content(self) -> dict[str, Any]:
        return {**_network(), "parameters": START}


class Stepper(Lab):
    """The forward and backward passes, one line at a time, and then the update.

    ``parameters`` holds W1, b1, W2 and b2. They change each time you go round, and
    ``round`` counts those times from 1.
    """

    module = "stepper"
    title = "Forward and back, one line at a time"
    hint = "Blue numbers travel forward. Purple ones are slopes of the loss, and travel back."

    step = slider(1, 1, len(STEPS) + 1, 1, "step")
    row = slider(1, 0, 4, 1, "row", "data")
    rows = choice("one", {"one": "one row alone", "all": "all five rows"}, "work on")
    parameters = shared(START)
    round = shared(1)

    def content(self) -> dict[str, Any]:
        return {**_network(), "steps": [asdict(step) for step in STEPS], "learning_rate": 0.001}
