"""The exercises of chapter 1, Linear and nonlinear."""

import numpy as np

from nnlib.exercises.edges import Inputs, fractions, larger, negatives, zeros
from nnlib.exercises.kinds import Choice, Code, Number


def _rows_and_a_line(rng: np.random.Generator) -> Inputs:
    x, y = rng.integers(0, 7, size=(2, rng.integers(2, 5))).astype(float)
    w, b = rng.choice([-2, -1, 1, 2, 3], size=2).tolist()
    return {"x": x, "y": y, "w": w, "b": b}


def _rows_and_a_weight(rng: np.random.Generator) -> Inputs:
    return {name: value for name, value in _rows_and_a_line(rng).items() if name != "b"}


def _three_layers(rng: np.random.Generator) -> Inputs:
    values = rng.choice([-3, -2, 2, 3, 4, 5], size=6).tolist()
    return dict(zip(["w1", "b1", "w2", "b2", "w3", "b3"], values, strict=True))


EXERCISES = {
    "1.1": Number(
        "A model predicts 10, 15 and 20. The targets are 12, 15 and 15. "
        "What is its mean squared error? Give two decimals.",
        right=((10 - 12) ** 2 + (15 - 15) ** 2 + (20 - 15) ** 2) / 3,
        why="The errors are −2, 0 and 5. Their squares add up to 29, and 29 ÷ 3 is 9.67.",
        wrong={
            29: "That is the sum of the squares. Divide by the number of rows.",
            1: "You averaged the errors, so the −2 cancels part of the 5. Square them first.",
            7 / 3: "That is the mean size of the errors. Square each one first.",
            7: "The square of −2 is +4. A square is never negative.",
            14.5: "The row with no error counts too. Divide by 3.",
        },
        otherwise="Find the three errors, square each, and take the mean of the squares.",
        decimals=2,
    ),
    "1.2": Choice(
        "Layer 1 computes a = 3x + 2. Layer 2 computes ŷ = 2a − 1. What do they compute together?",
        options={
            "ŷ = 5x + 1": "That adds the two lines. Here one feeds the other, so weights multiply.",
            "ŷ = 6x + 3": "2 × (3x + 2) − 1 = 6x + 4 − 1. The stack is one straight line.",
            "ŷ = 6x + 1": "The first bias goes through layer 2 as well, so it is doubled.",
            "ŷ = 6x² + x − 2": "That multiplies two lines. In a stack, x is never multiplied by x.",
        },
        right="ŷ = 6x + 3",
    ),
    "1.3": Choice(
        "You measure a crop's yield at many doses of fertiliser. The best line through your rows "
        "is level, and scores no better than the baseline. What can you conclude?",
        options={
            "The dose has no effect on the yield.": (
                "It might have a large one. A yield that rises and then falls gives a level line."
            ),
            "A stack of several lines would do better.": (
                "A stack of lines is one line, and you already have the best one."
            ),
            "More rows would make the line fit.": (
                "More rows pin the line down more firmly. They cannot make it bend."
            ),
            "No straight line helps, but a curve still might.": (
                "The score rules out lines and nothing else. Plot the errors and look for a shape."
            ),
        },
        right="No straight line helps, but a curve still might.",
    ),
    "1.4": Code(
        inputs=_rows_and_a_line,
        edges=fractions("x", "y", "w", "b") | negatives("x", "y") | zeros("w", "b") | larger(),
        solution=lambda x, y, w, b: np.mean((w * x + b - y) ** 2),
        mistakes={
            "That is the sum of the squared errors. Take their mean.": (
                lambda x, y, w, b: np.sum((w * x + b - y) ** 2)
            ),
            "The errors are not squared, so those above and below the line cancel.": (
                lambda x, y, w, b: np.mean(w * x + b - y)
            ),
            "You squared after taking the mean. Square each error first.": (
                lambda x, y, w, b: np.mean(w * x + b - y) ** 2
            ),
            "Only y is squared. Put brackets round the whole error.": (
                lambda x, y, w, b: np.mean(w * x + b - y**2)
            ),
            "The bias has the wrong sign. y - w * x + b needs brackets: y - (w * x + b).": (
                lambda x, y, w, b: np.mean((y - w * x + b) ** 2)
            ),
            "Those are the squared errors, one a row. Return their mean.": (
                lambda x, y, w, b: (w * x + b - y) ** 2
            ),
        },
    ),
    "1.5": Code(
        inputs=_rows_and_a_weight,
        edges=fractions("x", "y", "w") | negatives("x", "y") | zeros("w") | larger(),
        solution=lambda x, y, w: np.mean(y - w * x),
        mistakes={
            "The sign is flipped. A line that is too high needs a negative bias.": (
                lambda x, y, w: np.mean(w * x - y)
            ),
            "That is the sum of the gaps. The bias is added to every row, so take their mean.": (
                lambda x, y, w: np.sum(y - w * x)
            ),
            "That is one gap for each row. A line has one bias, so take their mean.": (
                lambda x, y, w: y - w * x
            ),
            "That is right only when w is 0. Allow for what w * x already predicts.": (
                lambda x, y, w: np.mean(y)
            ),
        },
    ),
    "1.6": Code(
        inputs=_three_layers,
        edges=fractions("w1", "b1", "w2", "b2", "w3", "b3") | zeros("w1", "w2", "w3"),
        solution=lambda w1, b1, w2, b2, w3, b3: (w3 * w2 * w1, w3 * (w2 * b1 + b2) + b3),
        mistakes={
            "The biases are only added. Each is also multiplied by every later weight.": (
                lambda w1, b1, w2, b2, w3, b3: (w3 * w2 * w1, b1 + b2 + b3)
            ),
            "b1 passes through both later layers, so it is multiplied by w2 and by w3.": (
                lambda w1, b1, w2, b2, w3, b3: (w3 * w2 * w1, w2 * b1 + w3 * b2 + b3)
            ),
            "The layers are in reverse order. The input meets layer 1 first.": (
                lambda w1, b1, w2, b2, w3, b3: (w3 * w2 * w1, w1 * (w2 * b3 + b2) + b1)
            ),
            "The two results are swapped. Return the weight first.": (
                lambda w1, b1, w2, b2, w3, b3: (w3 * (w2 * b1 + b2) + b3, w3 * w2 * w1)
            ),
        },
    ),
}
