"""Turn the inputs into a matrix of numbers, with what was learnt from training rows alone."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder

from nnlib.tables.audit.inputs import MOST_CATEGORIES, Input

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
        imputer = SimpleImputer(strategy="median", keep_empty_features=True)
        median = imputer.fit(values.to_numpy()[:, None]).statistics_[0]
        return cls(float(median), bool(values.isna().any()), column.cycles)

    def __post_init__(self) -> None:
        # Fitted on what was learnt, the transformers come out the same when a file is loaded.
        seen = [[self.median], [np.nan if self.has_gaps else self.median]]
        imputer = SimpleImputer(strategy="median", add_indicator=True)
        self._steps = make_pipeline(imputer, FunctionTransformer(self._with_cycles)).fit(seen)

    def apply(self, values: pd.Series) -> np.ndarray:
        """Return (rows, 1 or more) numbers."""
        return self._steps.transform(values.to_numpy(dtype=float)[:, None])

    def _with_cycles(self, filled: np.ndarray) -> np.ndarray:
        # As a point on a circle, 31 December lies next to 1 January.
        angles = 2 * np.pi * (filled[:, :1] / [DAYS_IN[cycle] for cycle in self.cycles] % 1)
        return np.hstack([filled, np.sin(angles), np.cos(angles)])


@dataclass
class CategorySteps:
    """Give each category a column of 0s and 1s. "Missing" is a category of its own."""

    categories: list[str]
    shares: list[float]

    @classmethod
    def learn(cls, values: pd.Series, column: Input) -> Self:
        """Learn from the training rows."""
        shares = values.fillna("").value_counts(normalize=True).head(MOST_CATEGORIES).sort_index()
        return cls(shares.index.tolist(), shares.tolist())

    def __post_init__(self) -> None:
        encoder = OneHotEncoder(
            categories=[self.categories], handle_unknown="ignore", sparse_output=False
        )
        self._encoder = encoder.fit(np.array(self.categories, dtype=object)[:, None])

    def apply(self, values: pd.Series) -> np.ndarray:
        """Return (rows, categories) numbers."""
        columns = self._encoder.transform(values.fillna("").to_numpy(dtype=object)[:, None])
        # A row of 0s is something that no model has seen. The average row is a safer stand-in.
        columns[~columns.any(axis=1)] = self.shares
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


def prepared_width(inputs: list[Input]) -> int:
    """Return about how many columns X will have."""
    return sum(min(len(c.categories), MOST_CATEGORIES) or 1 + 2 * len(c.cycles) for c in inputs)
