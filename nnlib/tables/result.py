"""The result of a study: what was found, and the models, ready to predict, show and save."""

import logging
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from nnlib.estimators import estimator_from_archive
from nnlib.storage import Archive, FilePath, write_archive
from nnlib.tables.audit.inputs import Input, match
from nnlib.tables.audit.target import Target
from nnlib.tables.evaluation.findings import Findings
from nnlib.tables.evaluation.models import MODELS, Models
from nnlib.tables.evaluation.preparation import prepare, steps_for
from nnlib.tables.report.html import as_fragment, as_page

log = logging.getLogger("nnlib.tables")

# How the parts of a study go into a file: as they are, or as a table in JSON.
PLAIN = (
    "best",
    "verdict",
    "measure",
    "split",
    "rows_used",
    "rows_left_out",
    "notes",
    "cautions",
    "methods",
)
TABLES = ("scores", "columns", "importance")


class Study(Findings):
    """What `study` returns. As the last line of a notebook cell, it shows its report.

    Attributes
    ----------
    verdict : str
        One sentence.
    best : {"constant", "linear", "network"}
        The model that the verdict recommends, and that `predict` uses.
    scores : DataFrame
        A row for each model. ``score`` is R² or accuracy, and ``low`` to ``high`` is its 95%
        interval. Classes also get ``balanced_accuracy``, and amounts ``mean_absolute_error``.
    cautions, notes : list of str
        What could make the scores mislead, and what was skipped or assumed in reading.
    columns : DataFrame
        How each column was read, or why it was left out.
    rows_left_out : dict
        For each reason, the labels of the rows.
    held_out : DataFrame
        By position in the table: each row's fold, its actual value, and each model's prediction
        while it was held out. Class k is ``target.classes[k]``.
    importance : DataFrame
        How far the score falls when each column is shuffled.
    methods : str
        A paragraph with the settings and versions.
    """

    def predict(self, table: pd.DataFrame, model: str | None = None) -> pd.Series:
        """Predict the target for each row of a new table, whose columns are matched by name.

        New categories, missing entries and values outside the training range are logged, and
        listed in the answer's ``attrs["notes"]``.

        Parameters
        ----------
        model : {"constant", "linear", "network"}, optional
            By default, the one that the verdict recommends.
        """
        outputs, notes = self._outputs(table, model)
        classes = pd.Series(self.target.classes).to_numpy()
        values = classes[outputs.argmax(axis=1)] if len(classes) else outputs[:, 0]
        predictions = pd.Series(values, index=table.index, name=self.target.name)
        predictions.attrs["notes"] = notes
        return predictions

    def predict_proba(self, table: pd.DataFrame, model: str | None = None) -> pd.DataFrame:
        """Like `predict`, but return a column of probabilities for each class."""
        if not self.target.classes:
            raise ValueError("A regression has no classes to give probabilities to. Use predict.")
        outputs, notes = self._outputs(table, model)
        probabilities = pd.DataFrame(outputs, index=table.index, columns=self.target.classes)
        probabilities.attrs["notes"] = notes
        return probabilities

    def to_html(self) -> str:
        """Return the report as a whole web page, with its plots inside."""
        return as_page(self)

    def save_report(self, path: FilePath) -> None:
        """Write the report to one HTML file, which opens in any browser with no network."""
        if Path(path).suffix.lower() not in (".html", ".htm"):  # so it never replaces the data
            raise ValueError(f"Give the report a name that ends in .html, not {str(path)!r}.")
        page = self.to_html()
        Path(path).write_text(page, encoding="utf-8")

    def save(self, path: FilePath) -> None:
        """Write the study, with its preparation and models, to a file for `nnlib.load`."""
        if Path(path).suffix.lower() in (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".html"):
            raise ValueError(
                f"A saved study is not a table or a page, so {str(path)!r} is the wrong name. "
                "Use one such as 'study.nnlib'. For the report, call save_report."
            )
        assert self.models.network is not None
        network = self.models.network.to_archive()
        header: dict[str, Any] = {name: getattr(self, name) for name in PLAIN}
        header |= {name: getattr(self, name).to_dict("split") for name in TABLES}
        header |= {
            "target": asdict(self.target),
            "inputs": [asdict(column) for column in self.inputs],
            "preparation": [asdict(steps) for steps in self.models.preparation.values()],
            "network": {"kind": network.kind, "header": network.header},
        }
        held_out = {
            str(name): values.to_numpy() for name, values in self.held_out.reset_index().items()
        }
        folders = {"network": network.arrays, "baselines": self.models.arrays, "held_out": held_out}
        arrays = {
            f"{folder}/{name}": array
            for folder, part in folders.items()
            for name, array in part.items()
        }
        write_archive(path, "study", header, arrays)

    def __repr__(self) -> str:
        return "\n".join([f"Study of {self.target.name!r}. {self.verdict}", *self.cautions])

    def _repr_html_(self) -> str:
        return as_fragment(self)

    def _outputs(self, table: pd.DataFrame, model: str | None) -> tuple[np.ndarray, list[str]]:
        if model not in (None, *MODELS):
            raise ValueError(f"model must be one of {MODELS}, not {model!r}.")
        values, notes = match(table, self.inputs)
        if not len(values):
            raise ValueError("The table has no rows to predict for.")
        if model is None and self.best == "constant":
            notes.append("Nothing was learnt in this study, so every row gets the same answer.")
        for note in notes:
            log.warning(note)
        X = np.hstack(prepare(self.models.preparation, values))
        return self.models.outputs(model or self.best, X), notes


def study_from_archive(archive: Archive) -> Study:
    """Rebuild what `Study.save` wrote."""
    _, header, arrays = archive

    def folder(name: str) -> dict[str, np.ndarray]:
        return {key.split("/")[1]: a for key, a in arrays.items() if key.startswith(f"{name}/")}

    target, inputs = Target(**header["target"]), [Input(**column) for column in header["inputs"]]
    pairs = zip(inputs, header["preparation"], strict=True)
    preparation = {column.name: steps_for(column)(**steps) for column, steps in pairs}
    network = estimator_from_archive(Archive(**header["network"], arrays=folder("network")))
    models = Models(preparation, len(target.classes), folder("baselines"), network)
    # Predict for one empty row, so that parts which do not fit together fail now and not later.
    X = np.hstack(prepare(preparation, pd.DataFrame(None, index=[0], columns=list(preparation))))
    if not all(np.isfinite(models.outputs(model, X)).all() for model in MODELS):
        raise ValueError("a model gives no number")
    return Study(
        **{name: header[name] for name in PLAIN},
        **{name: pd.DataFrame(**header[name]) for name in TABLES},
        target=target,
        held_out=pd.DataFrame(folder("held_out")).set_index("row"),
        inputs=inputs,
        models=models,
    )
