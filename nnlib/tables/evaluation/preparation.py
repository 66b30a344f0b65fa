"""Turn the inputs into a matrix of numbers, with what was learnt from training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from nnlib.tables.audit.inputs import Input, most_categories

DAYS_IN = {"year": 365.2425, "week": 7.0, "day": 1.0}


@dataclass
class NumberSteps:
    """Fill a gap with the median, and flag it. A date also gets its place in each cycle."""

    median: float
    has_gaps: bool
    cycles: list[str]

    @classmethod
    def learn(cls, values: pd.Series, column: Input) -> Self:
        """Learn from the training rows."""
        median = float(values.median()) if values.count() else 0.0
        return cls(median, bool(values.isna().any()), column.cycles)

    def apply(self, values: pd.Series) -> np.ndarray:
        """Return (rows, 1 or more) numbers."""
        numbers = values.to_numpy(dtype=float)[:, None]
        filled = np.where(np.isnan(numbers), self.median, numbers)
        # As a point on a circle, 31 December lies next to 1 January.
        angles = 2 * np.pi * (filled / [DAYS_IN[cycle] for cycle in self.cycles] % 1)
        flags = [np.isnan(numbers)] if self.has_gaps else []
        return np.hstack([filled, *flags, np.sin(angles), np.cos(angles)])


@dataclass
class CategorySteps:
    """Give each category a column of 0s and 1s. "Missing" is a category of its own."""

    categories: list[str]
    shares: list[float]

    @classmethod
    def learn(cls, values: pd.Series, column: Input) -> Self:
        """Learn from the training rows."""
        shares = values.fillna("").value_counts(normalize=True)
        shares = shares.head(most_categories(len(values))).sort_index()
        return cls(shares.index.tolist(), shares.tolist())

    def apply(self, values: pd.Series) -> np.ndarray:
        """Return (rows, categories) numbers."""
        places = pd.Index(self.categories).get_indexer(values.fillna(""))
        columns = (places[:, None] == np.arange(len(self.categories))).astype(float)
        # A row of 0s is something that no model has seen. The average row is a safer stand-in.
        columns[places < 0] = self.shares
        return columns


Preparation = dict[str, NumberSteps | CategorySteps]


def steps_for(column: Input) -> type[NumberSteps] | type[CategorySteps]:
    """Return the kind of steps that prepare this column."""
    return CategorySteps if column.kind == "category" else NumberSteps


def learn_preparation(values: pd.DataFrame, inputs: list[Input]) -> Preparation:
    """Learn each input's steps from the training rows."""
    return {column.name: steps_for(column).learn(values[column.name], column) for column in inputs}


def prepare(preparation: Preparation, values: pd.DataFrame) -> list[np.ndarray]:
    """Return one block of numbers for each input. Side by side, they are a model's X."""
    return [steps.apply(values[name]) for name, steps in preparation.items()]


def prepared_width(inputs: list[Input], rows: int) -> int:
    """Return about how many columns X will have."""
    most = most_categories(rows)
    return sum(min(len(c.categories), most) or 1 + 2 * len(c.cycles) for c in inputs)
