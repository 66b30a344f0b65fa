"""The labs of chapter 3, Summing ReLU units."""

from typing import Any

import numpy as np

from nnlib import datasets
from nnlib.labs.base import Lab
from nnlib.labs.controls import choice, shared, slider


class OneHinge(Lab):
    """One ReLU unit and the output that it feeds: ``w2 * relu(w1 * x + b1) + b2``."""

    module = "one_hinge"
    title = "One hinge, four numbers"
    hint = "The first two sliders shape the unit. The last two scale and lift what comes out of it."

    w1 = slider(1.0, -2, 2, 0.1, "weight w₁")
    b1 = slider(-2.0, -8, 8, 0.1, "bias b₁")
    w2 = slider(1.0, -3, 3, 0.1, "weight w₂")
    b2 = slider(0.0, -10, 10, 0.1, "bias b₂")


class ThreeUnits(Lab):
    """Three ReLU units, each drawn beside their sum."""

    module = "three_units"
    title = "Each unit beside the sum"
    hint = "Take units out of the sum and put them back. Then make one weight w₂ negative."

    units = slider(3, 1, 3, 1, "units in the sum")
    w1_a = slider(0.2, -1, 1, 0.01, "weight w₁")
    b1_a = slider(1.99, -4, 4, 0.01, "bias b₁")
    w2_a = slider(1.0, -2, 2, 0.1, "weight w₂")
    w1_b = slider(0.3, -1, 1, 0.01, "weight w₁")
    b1_b = slider(-2.0, -4, 4, 0.01, "bias b₁")
    w2_b = slider(1.0, -2, 2, 0.1, "weight w₂")
    w1_c = slider(0.6, -1, 1, 0.01, "weight w₁")
    b1_c = slider(-2.0, -4, 4, 0.01, "bias b₁")
    w2_c = slider(1.0, -2, 2, 0.1, "weight w₂")


class BeatTheLine(Lab):
    """Fit Seattle's temperatures by hand with three ReLU units."""

    module = "beat_the_line"
    title = "Beat the line"
    hint = "Each unit bends the blue curve at one day. Lay the curve along the grey dots."

    day_a = slider(40, 0, 366, 1, "hinge, day")
    w2_a = slider(0.02, -0.4, 0.4, 0.005, "weight w₂")
    day_b = slider(170, 0, 366, 1, "hinge, day")
    w2_b = slider(-0.02, -0.4, 0.4, 0.005, "weight w₂")
    day_c = slider(300, 0, 366, 1, "hinge, day")
    w2_c = slider(-0.02, -0.4, 0.4, 0.005, "weight w₂")
    b2 = slider(8.0, 0, 30, 0.1, "bias b₂, °C")

    def content(self) -> dict[str, Any]:
        day, temperature = (column.ravel() for column in datasets.seattle())
        line = np.polyfit(day, temperature, 1).round(8)
        return {"day": day.astype(int), "temperature": temperature, "line": line, "goal": 14}


class DrawACurve(Lab):
    """From 1 to 50 ReLU units follow a curve. ``drawn`` holds its heights once you draw."""

    module = "draw_a_curve"
    title = "Any curve from hinges"
    hint = "Draw across the figure with a mouse or a finger, then add units until they follow you."

    units = slider(4, 1, 50, 1, "units")
    shape = choice("waves", ["waves", "heartbeat", "cliff"], "start from")
    drawn = shared([])

    def content(self) -> dict[str, Any]:
        x = np.linspace(-10, 10, 101)
        shapes = {
            "waves": 3 * np.sin(x / 2) + np.cos(1.3 * x),
            "heartbeat": 5 * np.exp(-(x**2))
            - 3 * np.exp(-((x - 2) ** 2))
            + np.exp(-((x - 6) ** 2)),
            "cliff": 3 * np.tanh(2 * (x - 1)),
        }
        return {"x": x.round(1), "shapes": {name: y.round(3) for name, y in shapes.items()}}
