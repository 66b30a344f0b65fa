"""Everything that a study found. The report reads this, and `Study` adds what you can do."""

from dataclasses import dataclass

import pandas as pd

from nnlib.tables.audit.inputs import Input
from nnlib.tables.audit.target import Target
from nnlib.tables.evaluation.models import Models


@dataclass(repr=False, eq=False)
class Findings:
    """The parts of a study. `Study` describes each."""

    target: Target
    best: str
    verdict: str
    measure: str
    scores: pd.DataFrame
    split: str
    columns: pd.DataFrame
    rows_used: int
    rows_left_out: dict[str, list[str]]
    notes: list[str]
    cautions: list[str]
    held_out: pd.DataFrame
    importance: pd.DataFrame
    methods: str
    inputs: list[Input]
    models: Models

    @property
    def task(self) -> str:
        """Either "regression" or "classification"."""
        return self.target.task
