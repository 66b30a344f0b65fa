"""The lab of chapter 12, Your own table."""

from typing import Any

import numpy as np

from nnlib.labs.base import Lab
from nnlib.labs.controls import shared, slider, toggle

PEOPLE, MOST_ROWS, FOLDS, TOSSES = 20, 5, 5, 12


def _readings(rng: np.random.Generator) -> np.ndarray:
    """Two readings for each row of each person, shape (people, rows, 2).

    People stand on a loose grid and their rows in a loose ring, so that no mark hides another.
    """
    grid = np.array([(1.3 + 2.45 * (i % 4), 8.7 - 1.9 * (i // 4)) for i in range(PEOPLE)])
    centres = grid + rng.uniform(-1, 1, (PEOPLE, 2)) * [0.5, 0.25]
    turns = np.arange(MOST_ROWS) / MOST_ROWS + rng.random((PEOPLE, 1))
    ring = np.stack([np.cos(2 * np.pi * turns), np.sin(2 * np.pi * turns)], axis=2)
    return (centres[:, None] + ring * rng.uniform(0.27, 0.42, (PEOPLE, MOST_ROWS, 1))).round(3)


class DealTheFolds(Lab):
    """Cross-validate a model that copies the nearest training row, on a target of pure chance."""

    module = "deal_the_folds"
    title = "Deal the folds"
    hint = (
        "A tile is a row, and its letter is the person. Bright tiles belong to the people being "
        "tested. Beside each fold is its score when its turn comes to be held out."
    )

    fold = slider(0, 0, FOLDS - 1, 1, "fold held out")
    rows = slider(MOST_ROWS, 1, MOST_ROWS, 1, "rows per person")
    together = toggle(False, "keep each person in one fold")
    toss = shared(0)

    def content(self) -> dict[str, Any]:
        rng = np.random.default_rng(0)
        return {
            "readings": _readings(rng),
            "by_row": [rng.permutation(PEOPLE * (k + 1)) % FOLDS for k in range(MOST_ROWS)],
            "by_person": rng.permutation(PEOPLE) % FOLDS,
            "coins": rng.integers(0, 2, (TOSSES, PEOPLE)),
        }
