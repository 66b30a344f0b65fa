"""Draw a line of array code with each array's shape beneath it."""

from nnlib.shapes.drawing import Picture, ShapeError, draw

__all__ = ["Picture", "ShapeError", "draw"]
