"""The labs of chapter 0, Before you start."""

import math
from typing import Any

import numpy as np

from nnlib.labs.base import Lab
from nnlib.labs.controls import choice, ladder, slider, toggle

SHAPES = {str(shape): shape for shape in [(), (2,), (3,), (1, 3), (2, 1), (3, 1), (2, 3), (3, 2)]}
SHAPE_NAMES = {name: name if shape else "one number" for name, shape in SHAPES.items()}


class JoinTheDots(Lab):
    """A plotted curve is a row of points joined by straight strokes."""

    module = "join_the_dots"
    title = "A curve is joined dots"
    hint = "Drag the slider, or select it and press the arrow keys."

    points = slider(4, 2, 40, 1, "points")


class Broadcasting(Lab):
    """Add two arrays of any small shapes, and see the copies that NumPy imagines."""

    module = "broadcasting"
    title = "Stretch to fit"
    hint = "Choose two shapes. Solid boxes are the array's own numbers. Dashed boxes are copies."

    first = choice("(2, 3)", SHAPE_NAMES, "shape of the first array")
    second = choice("(3,)", SHAPE_NAMES, "shape of the second array")

    def content(self) -> dict[str, Any]:
        # Each array is sent as a table: NumPy treats a flat array as a single row.
        tables = {
            name: np.atleast_2d(np.arange(1, math.prod(shape) + 1).reshape(shape))
            for name, shape in SHAPES.items()
        }
        return {"shapes": SHAPES, "tables": tables}


class ShrinkTheNudge(Lab):
    """The slope that a nudge ``h`` measures at ``x``, beside the derivative there."""

    module = "shrink_the_nudge"
    title = "Shrink the nudge"
    hint = "The purple line joins two points that lie one nudge apart. Make h smaller."

    h = ladder(2.0, [0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0], "nudge h", colour="gradient")
    x = slider(3.0, -4, 4, 0.1, "point x")
    function = choice(
        "square", {"square": "x², a bowl", "line": "2x + 1, a line", "corner": "|x|, a V"}, "f(x)"
    )
    show_answer = toggle(False, "show the answer")
