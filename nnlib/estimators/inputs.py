"""Turn what the caller gave into arrays, or say which column and row is in the way."""

from datetime import date, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, column_or_1d, validate_data

# Beyond these, a squared error (float64) or a difference (float32) could overflow.
LARGEST = {"float64": 1e150, "float32": 1e37}


def read_features(model: BaseEstimator, X: Any, reset: bool) -> np.ndarray:
    """Return X as floats, (rows, columns). ``reset`` makes the model learn the column names."""
    names = None if reset else getattr(model, "feature_names_in_", None)
    if isinstance(X, pd.DataFrame) and (reset or names is not None):
        X = X.rename(columns=str)  # scikit-learn would overlook names such as 2023 and 2024
        if names is not None and sorted(X.columns) == sorted(names):
            X = X[names]
    X = _numbers_only("X", X)
    array = validate_data(
        model, X, reset=reset, dtype=[np.float64, np.float32], ensure_all_finite=False
    )
    _check_finite("X", array, X)
    return array


def read_targets(y: Any) -> np.ndarray:
    """Return a regression's y as floats, (rows,) or (rows, targets)."""
    _check_given(y)
    y = _numbers_only("y", y)
    array = check_array(y, ensure_2d=False, dtype=float, ensure_all_finite=False, input_name="y")
    _check_finite("y", array.reshape(len(array), -1), y)
    return array


def read_labels(y: Any) -> np.ndarray:
    """Return a classification's y as an array of labels, (rows,)."""
    _check_given(y)
    entries = pd.Series(column_or_1d(np.asarray(_unmasked(y), dtype=object), warn=True))
    missing = entries.isna() | entries.isin([np.inf, -np.inf])
    if missing.any():
        raise ValueError(
            f"y has no label (NaN, None or infinity) in row {missing.argmax()}, counting from 0. "
            "Give that row its label, or drop it."
        )
    kind = pd.api.types.infer_dtype(entries)
    if kind in ("mixed", "mixed-integer", "bytes"):
        raise ValueError("y must hold text alone or numbers alone. Convert every label with str.")
    labels = np.asarray(y).ravel()
    if kind == "interval":  # from pandas.cut
        return labels
    if labels.dtype == object and kind != "string":
        labels = np.array(labels.tolist())
    if labels.dtype.kind in "fcO":
        check_classification_targets(labels)
    return labels


def _check_given(y: Any) -> None:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None.")


def _unmasked(values: Any) -> Any:
    """Show a masked entry as missing, since NumPy would drop the mask and use what it hid."""
    if np.ma.is_masked(values):
        return np.where(values.mask, np.nan, values.data.astype(object))
    return values


def _numbers_only(name: str, values: Any) -> Any:
    """Refuse text and dates by their place. Leave every other fault to scikit-learn's checks."""
    values = _unmasked(values)
    if isinstance(values, pd.DataFrame | pd.Series):
        table = pd.DataFrame(values)
    elif isinstance(values, list | tuple | np.ndarray):
        array = np.asarray(values)
        if array.dtype.kind in "biufc" or array.ndim not in (1, 2):
            return values
        table = pd.DataFrame(array)
    else:
        return values
    for column, entries in table.items():
        if pd.api.types.is_numeric_dtype(entries):
            continue
        for row, entry in enumerate(entries):
            if cure := _cure_for(entry):
                raise ValueError(
                    f"{name} holds {str(entry)!r}, which is not a number, in column {column!r}, "
                    f"row {row}, counting from 0. {cure}"
                )
    return values


def _cure_for(entry: Any) -> str | None:
    """Say what to do about an entry that is not a number."""
    if entry is pd.NA or entry is pd.NaT:
        return "Fill it in, or drop that row."
    if isinstance(entry, date | time | timedelta):
        return "Turn dates and times into numbers, such as days since the start."
    if isinstance(entry, str | bytes) and not _is_number(entry):
        return "Correct it. Turn categories into columns with pandas.get_dummies."
    return None


def _is_number(text: str | bytes) -> bool:
    try:
        float(text)
    except ValueError:
        return False
    return True


def _check_finite(name: str, array: np.ndarray, original: Any) -> None:
    limit = LARGEST[array.dtype.name]
    if -limit <= array.min() and array.max() <= limit:  # both are false for NaN
        return
    row, column = np.argwhere(~(np.abs(array) <= limit))[0].tolist()
    value = array[row, column]
    label = original.columns[column] if isinstance(original, pd.DataFrame) else column
    place = f"in column {label!r}, row {row}, counting from 0"
    if np.isfinite(value):
        raise ValueError(f"{name} holds {value:g} {place}. Use units that keep it under {limit:g}.")
    raise ValueError(
        f"{name} holds {'NaN (a missing value)' if np.isnan(value) else 'infinity'} {place}. "
        "Fill it in, or drop that row."
    )
