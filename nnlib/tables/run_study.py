"""study: the steps from a table to a result, in order."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from tqdm import tqdm

from nnlib.tables.audit.audit import Audit, audit
from nnlib.tables.audit.inputs import with_text_names
from nnlib.tables.audit.subjects import shared_measurements
from nnlib.tables.evaluation.folds import Folds, make_folds
from nnlib.tables.evaluation.importance import importance
from nnlib.tables.evaluation.models import MODELS, Models, train_models
from nnlib.tables.evaluation.preparation import prepare, prepared_width
from nnlib.tables.evaluation.scores import Scorer, score_table
from nnlib.tables.evaluation.verdict import judge
from nnlib.tables.names import as_list, find_column
from nnlib.tables.reading.cells import MAX_CELLS, check_size
from nnlib.tables.report.methods_paragraph import write_methods
from nnlib.tables.result import Study

MAX_COLUMNS = 5000
PROGRESS = "Training |{bar:20}| {n_fmt}/{total_fmt} rounds"


def study(
    table: pd.DataFrame,
    target: str,
    group: str | None = None,
    time: str | None = None,
    *,
    task: str | None = None,
    keep: Sequence[str] = (),
    random_state: int = 0,
    verbose: int = 1,
) -> Study:
    """Find out how well a column can be predicted from the others, and by which model.

    Audits the table, then tests a constant, a linear model and a network on the same held-out
    rows. In a notebook the result shows as a report.

    Parameters
    ----------
    table : DataFrame
        At least 20 rows, and at most 5,000 columns.
    target : str
        The column to predict.
    group : str, optional
        A column that names the subject, site or batch. A group is never split between training
        and testing, so the scores are for new groups.
    time : str, optional
        A column of dates or numbers. Each model is then tested only on later rows.
    task : {"regression", "classification"}, optional
        By default, labels and a few small whole numbers are classes.
    keep : list of str
        Columns to use even if they look like an ID, a subject or a leak, or hold a wild value.
    random_state : int
        The same number gives the same result.
    verbose : int
        1 shows a progress bar. 0 is silent.

    Raises
    ------
    Question
        If a column seems to name subjects, and neither ``group`` nor ``keep`` says so, or if a
        value such as -999 lies far from all the others.
    """
    table = with_text_names(table)
    names = list(table.columns)
    check_size(len(names), MAX_COLUMNS, "columns")
    check_size(table.size, MAX_CELLS, "cells")
    target = find_column(target, names, "target")
    group = None if group is None else find_column(group, names, "group")
    time = None if time is None else find_column(time, names, "time")
    if target in (group, time) or (group and group == time):
        raise ValueError("target, group and time must be different columns.")
    keep = [find_column(name, names, "keep") for name in as_list(keep)]
    if not isinstance(random_state, int | np.integer) or not 0 <= random_state < 2**32:
        raise ValueError(f"random_state must be a whole number such as 0, not {random_state!r}.")

    found = audit(table, target, group, time, task, keep)
    check_size(
        len(found.y) * prepared_width(found.inputs),
        MAX_CELLS,
        "cells, once each category has a column",
    )
    folds = make_folds(found, random_state)
    # The last round trains on every row. Its models are the ones that predict.
    rounds = [train for train, _ in folds.splits] + [np.arange(len(found.y))]
    class_count = len(found.target.classes)
    *trained, final = [
        train_models(
            found.values.iloc[rows], found.y[rows], found.inputs, class_count, random_state
        )
        for rows in tqdm(rounds, bar_format=PROGRESS, disable=not verbose)
    ]
    return _conclude(found, folds, trained, final, int(random_state))


def _conclude(found: Audit, folds: Folds, trained: list[Models], final: Models, seed: int) -> Study:
    """Score each fold's models on its held-out rows, and gather the result."""
    is_classes = bool(found.target.classes)
    parts: dict[str, list[np.ndarray]] = {model: [] for model in MODELS}
    for models, (_, test) in zip(trained, folds.splits, strict=True):
        X = np.hstack(prepare(models.preparation, found.values.iloc[test]))
        for model in MODELS:
            parts[model].append(models.outputs(model, X))
    outputs = {model: np.vstack(answers) for model, answers in parts.items()}
    tested = np.concatenate([test for _, test in folds.splits])
    if np.ptp(found.y[tested]) == 0:
        raise ValueError(
            f"The target {found.target.name!r} is the same in all the later rows, so no model "
            "can be tested on them. Add rows, or leave out time=."
        )

    scorer = Scorer(found.y[tested], folds.units[tested], seed)
    scores = score_table(scorer, outputs, is_classes)
    best, measure, verdict = judge(scorer, outputs, is_classes)
    shown = "network" if best == "constant" else best
    fold = np.repeat(np.arange(len(trained)) + 1, [len(test) for _, test in folds.splits])
    held_out = {"row": found.positions[tested], "fold": fold, "actual": found.y[tested]}
    held_out |= {m: a.argmax(axis=1) if is_classes else a[:, 0] for m, a in outputs.items()}
    assert final.network is not None  # all the rows together hold at least two classes
    return Study(
        target=found.target,
        best=best,
        verdict=verdict,
        measure=measure,
        scores=scores,
        split=folds.description,
        columns=pd.DataFrame.from_dict(
            found.columns, orient="index", columns=["read_as", "detail"]
        ),
        rows_used=len(found.y),
        rows_left_out=found.rows_left_out,
        notes=found.notes,
        cautions=found.cautions
        + _cautions(found, folds, scores)
        + _one_row_decides(found, held_out),
        held_out=pd.DataFrame(held_out).set_index("row").sort_index(),
        importance=importance(found, trained, folds.splits, shown, measure, seed),
        methods=write_methods(found, folds, final.network.settings_, measure, seed),
        inputs=found.inputs,
        models=final,
    )


def _one_row_decides(found: Audit, held_out: dict[str, np.ndarray]) -> list[str]:
    """Return a caution if a single row makes most of the linear model's squared error."""
    errors = (held_out["linear"] - held_out["actual"]) ** 2
    if found.target.classes or len(errors) < 30 or 2 * errors.max() <= errors.sum():
        return []
    return [
        f"Row {held_out['row'][errors.argmax()]} (counted from 0) makes over half of the linear "
        "model's squared error, so the scores rest on it. Check that row. If a column has a "
        "long tail, use its logarithm."
    ]


def _cautions(found: Audit, folds: Folds, scores: pd.DataFrame) -> list[str]:
    """Return what the folds and the scores themselves give reason to doubt."""
    cautions = []
    numbers = found.values[[column.name for column in found.inputs if column.kind == "number"]]
    if found.times is None and (shared := shared_measurements(numbers, folds.units)):
        cautions.append(shared)
    if found.target.classes:
        rare = [found.target.classes[k] for k in np.flatnonzero(np.bincount(found.y) < 5)]
        if rare:
            cautions.append(f"The classes {rare} have under 5 rows each: too few to learn or test.")
    elif scores.loc["linear", "score"] > 0.9995:
        cautions.append(
            "The linear model is all but exact. Check for a leak: the target may have been "
            "worked out from several columns, as a total is from its parts."
        )
    if (count := len(np.unique(folds.units))) < 10:
        cautions.append(f"There are only {count} separate groups, so the intervals are rough.")
    return cautions
