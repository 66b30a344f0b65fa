"""The labs of chapter 13, A result you can publish."""

from typing import Any

import numpy as np

from nnlib.labs.base import Lab
from nnlib.labs.ch13.models import FITS, effect_curves, held_out, survey
from nnlib.labs.controls import choice, slider

YEARS = range(1980, 1988)
CUTS = range(1981, 1987)
COLUMNS = {"experience": 2, "schooling": 1}
MOST_YEARS = 24


class CutInTime(Lab):
    """Three models learn from the years up to a cut, and predict the years after it."""

    module = "cut_in_time"
    title = "Slide the cut in time"
    hint = "The models learn from the shaded years. Each is tested on other men, in later years."

    last_year = slider(1986, CUTS[0], CUTS[-1], 1, "last training year")

    def content(self) -> dict[str, Any]:
        X, y, _ = survey()

        def typical(logs: np.ndarray) -> np.ndarray:
            return np.exp([logs[X[:, 0] == year].mean() for year in YEARS]).round(4)

        def tested(model: str, cut: int) -> dict[str, Any]:
            y_hat, later = held_out(model, cut), X[:, 0] > cut
            score = 1 - np.mean((y_hat - y)[later] ** 2) / y[later].var()
            return {"wages": typical(y_hat), "score": round(score, 5)}

        cuts = {cut: {model: tested(model, cut) for model in FITS} for cut in CUTS}
        return {"years": list(YEARS), "actual": typical(y), "cuts": cuts}


class MoveOneInput(Lab):
    """Each model's effect curve, inside the range of the data and beyond it."""

    module = "move_one_input"
    title = "Move one input"
    hint = "Every row gets the value that you choose. All its other inputs stay as they are."

    value = slider(6, 0, MOST_YEARS, 1, "set it to (years)")
    moved = choice("experience", list(COLUMNS), "the input")

    def content(self) -> dict[str, Any]:
        X = survey()[0].astype(int)
        curves = {m: effect_curves(m, tuple(COLUMNS.values()), MOST_YEARS).round(4) for m in FITS}
        return {
            name: {
                "curves": {model: curves[model][place] for model in FITS},
                "counts": np.bincount(X[:, column], minlength=MOST_YEARS + 1),
            }
            for place, (name, column) in enumerate(COLUMNS.items())
        }


class WidenTheBand(Lab):
    """A band around the line's held-out predictions, and the share of wages that it holds."""

    module = "widen_the_band"
    title = "Widen the band"
    hint = "Each dot is one man in one later year. Leave 5% below the band, and 5% above it."

    down = slider(0.9, 0.2, 1, 0.01, "lower edge (×)")
    up = slider(1.1, 1, 3, 0.01, "upper edge (×)")
    men = choice("first", {"first": "first half", "second": "second half"}, "the men")

    def content(self) -> dict[str, Any]:
        X, y, half = survey()
        pairs = np.exp(np.column_stack([held_out("line", 1984), y])).round(4)
        later = X[:, 0] > 1984
        return {"first": pairs[later & (half == 0)], "second": pairs[later & (half == 1)]}
