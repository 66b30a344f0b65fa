"""What the folds and the scores themselves give reason to doubt."""

import numpy as np
import pandas as pd

from nnlib.tables.audit.audit import Audit
from nnlib.tables.evaluation.compare import HeldOut
from nnlib.tables.evaluation.verdict import ENOUGH_UNITS


def find_cautions(
    found: Audit, held: HeldOut, scores: pd.DataFrame, best: str, unit_count: int
) -> list[str]:
    """Return a sentence for each doubt."""
    cautions = _about_classes(found) if found.target.classes else _about_amounts(scores, best)
    if unit_count < ENOUGH_UNITS:
        cautions.append(f"There are only {unit_count} separate groups, so the intervals are rough.")
    return cautions + _one_row_decides(found, held)


def _about_classes(found: Audit) -> list[str]:
    rare = [found.target.classes[k] for k in np.flatnonzero(np.bincount(found.y) < 5)]
    return [f"The classes {rare} have under 5 rows each: too few to learn or test."] * bool(rare)


def _about_amounts(scores: pd.DataFrame, best: str) -> list[str]:
    if scores.loc["linear", "score"] > 0.9995:
        return [
            "The linear model is all but exact. Check for a leak: the target may have been "
            "worked out from several columns, as a total is from its parts."
        ]
    if best != "constant" and scores.loc[best, "score"] < 0:
        return [
            "The model beats the training rows' mean, but its R² is below 0. The held-out rows "
            "lie at another level, and the model follows that only in part."
        ]
    if best != "constant" and scores.get("score_in_own_units", scores["score"])[best] < 0:
        return [
            "The model does well on the log scale, but in the target's own units its R² is below "
            "0: some of its largest predictions are far off."
        ]
    return []


def _one_row_decides(found: Audit, held: HeldOut) -> list[str]:
    errors = (held.scored["linear"][:, 0] - held.scored_y) ** 2
    if found.target.classes or len(errors) < 30 or 2 * errors.max() <= errors.sum():
        return []
    return [
        "Over half of the linear model's squared error comes from "
        f"{found.place(held.rows[errors.argmax()])}, so the scores rest on it. Check that row."
    ]
