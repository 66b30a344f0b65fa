"""Empty, labelled axes in the book's look. Your own matplotlib settings are left alone."""

import re

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.mathtext import MathTextParser

from nnlib import style

# A formula stands apart from the words around it, and has no space just inside its dollar signs.
FORMULA = re.compile(r"(?<![\w\\])\$[^\s$),/](?:[^$]*[^\s$(/])?\$(?!\w)")


def figure(xlabel: str, ylabel: str, size: tuple[float, float] = (6.4, 3.4)) -> Axes:
    """Start a figure and return its axes. ``size`` is (width, height) in inches."""
    return panels(1, xlabel, ylabel, size=size)[0]


def panels(
    count: int,
    xlabel: str,
    ylabel: str,
    columns: int | None = None,
    size: tuple[float, float] | None = None,
    share: bool = True,
) -> list[Axes]:
    """Start a figure of ``count`` panels, ``columns`` to a row, and return their axes.

    With ``share`` the panels have one scale, so that they can be compared by eye.
    """
    columns = columns or min(count, 3)
    rows = -(-count // columns)
    _, grid = plt.subplots(
        rows,
        columns,
        figsize=size or (7.2, 0.4 + 2.5 * rows),
        sharex=share,
        sharey=share,
        squeeze=False,
        layout="constrained",
    )
    axes = list(grid.flat)
    for spare in axes[count:]:
        spare.remove()
    for index, ax in enumerate(axes[:count]):
        _tidy(ax)
        if not share or index + columns >= count:
            ax.set_xlabel(xlabel, parse_math=_is_formula(xlabel))
            ax.tick_params(labelbottom=True)
        if not share or index % columns == 0:
            ax.set_ylabel(ylabel, parse_math=_is_formula(ylabel))
    return axes[:count]


def _is_formula(label: str) -> bool:
    """Is this like "weight $w_1$", and not like "cost ($) per $100", whose dollars are money?"""
    label = str(label)  # a column's name may be a number
    if "$" in FORMULA.sub("", label).replace(r"\$", ""):
        return False
    try:
        for formula in FORMULA.findall(label):
            MathTextParser("path").parse(formula)
    except ValueError:
        return False
    return True


def _tidy(ax: Axes) -> None:
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(style.DATA)
    ax.grid(color="#e8ebee", linewidth=0.8)
    ax.set_axisbelow(True)
    ax.set_prop_cycle(color=[style.PREDICTION, *style.UNITS])
