"""Draw a line of array code with each array's shape beneath it, using tensor-sensor.

tensor-sensor draws the boxes. The running of the line is done here, because tensor-sensor
runs each part several times and cannot read a minus sign, a comparison or a slice.
"""

import inspect
import io
import warnings
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

import numpy as np
from IPython import get_ipython
from IPython.display import display
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nnlib import style
from nnlib.shapes.tracing import Trace, trace_all

with warnings.catch_warnings():
    warnings.filterwarnings("ignore", ".*invalid escape sequence")  # in tensor-sensor's source
    from tsensor.viz import PyVizView

FONT_SIZE = 13
UNITS_PER_INCH = 190  # at this scale, one of tensor-sensor's character cells holds one letter
SHARPNESS = 2  # image pixels for each screen pixel


@dataclass(frozen=True, repr=False)
class Picture:
    """What `draw` returns. A notebook shows the image, and ``print`` gives the shapes as text.

    Attributes
    ----------
    text : str
        Each line, with the shape written after each array.
    png : bytes
        The image.
    width : int
        Its width on the screen, in pixels.
    """

    text: str
    png: bytes
    width: int

    def __repr__(self) -> str:
        return self.text

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return self.png, {"width": self.width}


class ShapeError(ValueError):
    """The shapes in a line do not fit. ``picture`` marks the place."""

    picture: Picture


def draw(*lines: str) -> Picture:
    """Draw lines of code, with a box under each array that shows its shape.

    Each line runs once, on copies of your variables. Nothing is assigned, and your random
    generators are put back as they were. Only a function that changes things other than
    its arguments leaves a trace.

    Parameters
    ----------
    *lines : str
        Expressions, or assignments to one name, of at most 100 characters each.
        A line may use what an earlier one assigned.

    Raises
    ------
    ShapeError
        If shapes do not fit. The message says why, and a notebook also shows where.
    ValueError
        If a line is of a kind that cannot be drawn. Any other error in a line is raised as it is.

    Examples
    --------
    >>> X, W = np.ones((5, 3)), np.ones((3, 2))
    >>> draw("Z = X @ W")
    Z (5, 2) = X (5, 3) @ W (3, 2)
    """
    if not lines:
        raise ValueError('Give a line of code in quotes, as in draw("Z = X @ W").')
    caller: Any = inspect.currentframe()
    traces = trace_all(lines, caller.f_back.f_globals | dict(caller.f_back.f_locals))
    picture = _picture(traces)
    if misfit := traces[-1].misfit:
        if get_ipython():
            display(picture)
        error = ShapeError(misfit)
        error.picture = picture
        raise error
    return picture


class _View(PyVizView):
    @staticmethod
    def nabbrev(n: int) -> str:
        return str(n)  # tensor-sensor would write 2000 as "2k", and 0 as "0m"


def _picture(traces: list[Trace]) -> Picture:
    # Both fonts ship with matplotlib, so it has no missing font to complain of.
    view = _View("", "DejaVu Sans Mono", FONT_SIZE, "DejaVu Sans", 11, 1.65, UNITS_PER_INCH)
    view.dtype_color_info.dtype_colors = {"float": "#cfe2f3", "other": "#e4e8ec"}
    view.set_locations(view.matrix_size_scaler * view.wchar + 2 * view.hchar)
    layouts = [_letter_places(trace, view) for trace in traces]
    width = max(places[-1] for places in layouts) + 2 * view.wchar
    height = view.maxy + view.hchar

    # A Figure made without pyplot is not added to the reader's open figures.
    figure = Figure(figsize=(width / UNITS_PER_INCH, len(traces) * height / UNITS_PER_INCH))
    for index, (trace, places) in enumerate(zip(traces, layouts, strict=True)):
        ax = figure.add_axes((0, 1 - (index + 1) / len(traces), 1, 1 / len(traces)))
        ax.set(xlim=(0, width), ylim=(0, height))
        ax.set_axis_off()
        _draw_line(ax, view, trace, places)
    image = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the text keeps such a name whole
        figure.savefig(image, format="png", dpi=100 * SHARPNESS, facecolor="white")
    text = "\n".join(trace.in_words() for trace in traces)
    return Picture(text, image.getvalue(), round(100 * width / UNITS_PER_INCH))


def _letter_places(trace: Trace, view: _View) -> np.ndarray:
    """The left edge of each letter. A short name gets room on both sides for its box."""
    gaps = np.full(len(trace.line), view.wchar)
    for array in trace.arrays:
        spare = max(0, 5 - (array.stop - array.start)) * view.wchar / 2
        gaps[array.start] += spare
        gaps[array.stop : array.stop + 1] += spare
    return np.cumsum(np.append(gaps, 2 * view.wchar))


def _draw_line(ax: Axes, view: _View, trace: Trace, places: np.ndarray) -> None:
    for index, letter in enumerate(trace.line):
        blamed = index in trace.blamed
        look = {"color": style.ERROR, "weight": "bold"} if blamed else {"color": "black"}
        font = {"family": view.fontname, "size": FONT_SIZE, **look}
        ax.text(places[index], view.texty, letter, fontdict=font, parse_math=False)
    for array in trace.arrays:
        left, right = places[array.start], places[array.stop - 1] + view.wchar
        ax.plot([left, right], [view.liney] * 2, color=style.DATA, linewidth=0.6)
        view.draw(ax, SimpleNamespace(value=array, leftx=left, rightx=right))
