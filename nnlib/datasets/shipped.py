"""Real measurements, read from the small files in ``files/``."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    import pandas as pd

FILES = Path(__file__).parent / "files"


def path(name: str) -> Path:
    """Return where a shipped file lies, such as ``path("concrete.csv")``."""
    names = sorted(file.name for file in FILES.iterdir())
    if name not in names:
        raise FileNotFoundError(f"nnlib ships no file {name!r}. Choose from {', '.join(names)}.")
    return FILES / name


def seattle() -> tuple[np.ndarray, np.ndarray]:
    """Return the highest temperature of each day in Seattle, 2012 to 2015 (NOAA).

    Returns
    -------
    X : array of shape (1461, 1)
        The day of the year, from 1 to 366.
    y : array of shape (1461, 1)
        Degrees Celsius.
    """
    table = np.loadtxt(path("seattle.csv"), delimiter=",", skiprows=1, usecols=(1, 2))
    return table[:, :1].copy(), table[:, 1:].copy()


def digits() -> tuple[np.ndarray, np.ndarray]:
    """Return 1,797 handwritten digits of 8 by 8 pixels (Alpaydin and Kaynak).

    Returns
    -------
    X : array of shape (1797, 64)
        Ink from 0 to 16, row by row: ``X[0].reshape(8, 8)`` is the first picture.
    y : array of shape (1797,), integers
    """
    table = np.loadtxt(path("digits.csv"), delimiter=",", skiprows=1)
    return table[:, :64].copy(), table[:, 64].astype(int)


def concrete_arrays() -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of `concrete` as arrays, which need no pandas.

    Returns
    -------
    X : array of shape (1030, 8)
        Cement, slag, fly ash, water, superplasticizer, coarse and fine aggregate, and age.
    y : array of shape (1030, 1)
        Strength in MPa.
    """
    table = np.loadtxt(path("concrete.csv"), delimiter=",", skiprows=1)
    return table[:, :8].copy(), table[:, 8:].copy()


def breast_cancer_arrays() -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of `breast_cancer` as arrays, which need no pandas.

    Returns
    -------
    X : array of shape (569, 30)
    y : array of shape (569,), integers
        1 for a malignant tumour and 0 for a benign one.
    """
    table = np.loadtxt(path("breast_cancer.csv"), delimiter=",", skiprows=1)
    return table[:, :30].copy(), table[:, 30].astype(int)


def penguins_arrays() -> tuple[np.ndarray, np.ndarray]:
    """Return the 342 `penguins` that were measured as arrays, which need no pandas.

    Returns
    -------
    X : array of shape (342, 4)
        Bill length, bill depth and flipper length in mm, and body mass in g.
    y : array of shape (342,), integers
        0 for Adelie, 1 for Chinstrap and 2 for Gentoo.
    """
    file = path("penguins.csv")
    X = np.genfromtxt(file, delimiter=",", skip_header=1, usecols=(2, 3, 4, 5))
    names = np.loadtxt(file, delimiter=",", skiprows=1, usecols=0, dtype="U9")
    measured = ~np.isnan(X).any(axis=1)
    return X[measured], np.unique(names[measured], return_inverse=True)[1]


def alice() -> str:
    """Return *Alice's Adventures in Wonderland* (Carroll) as one line of 138,954 symbols.

    They are the small letters, the space, the apostrophe, the comma and the full stop.
    """
    return " ".join(path("alice.txt").read_text(encoding="utf-8").splitlines())


def wages_arrays() -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the rows of `wages` as arrays, which need no pandas.

    Returns
    -------
    X : array of shape (4360, 8)
        Year, schooling, experience, hours, union, married, manufacturing and rural.
    wage : array of shape (4360,)
        US dollars an hour.
    man : array of shape (4360,), integers
        Whose row it is, from 0 to 544.
    ethnicity : array of shape (4360,), text
        "Black", "Hispanic" or "other".
    """
    text = np.loadtxt(path("wages.csv"), delimiter=",", skiprows=1, dtype="U8")
    return text[:, 1:9].astype(float), text[:, 10].astype(float), text[:, 0].astype(int), text[:, 9]


def concrete() -> pd.DataFrame:
    """Return 1,030 crushing tests of concrete (Yeh).

    Seven ingredients are in kg per cubic metre, ``age`` is in days and ``strength`` is in MPa.
    """
    return _table("concrete.csv")


def breast_cancer() -> pd.DataFrame:
    """Return 30 measurements of cell nuclei from 569 tumours (Wolberg, Street and Mangasarian).

    The last column, ``malignant``, is 1 for a malignant tumour and 0 for a benign one.
    """
    return _table("breast_cancer.csv")


def penguins() -> pd.DataFrame:
    """Return 344 penguins of three species (Gorman and Palmer Station LTER).

    The rows are sorted by species. Two birds have no measurements, and eleven have no sex.
    """
    return _table("penguins.csv")


def penguins_raw() -> pd.DataFrame:
    """Return the 344 penguins as they were recorded: 17 columns, with codes, dates and notes."""
    return _table("penguins_raw.csv")


def wages() -> pd.DataFrame:
    """Return the pay of 545 young men in the US, in each year from 1980 to 1987 (BLS).

    ``wage`` is in dollars an hour, ``schooling`` and ``experience`` are in years, and ``hours`` is
    for an average week. ``union`` is 1 if a union's agreement set the wage.
    """
    return _table("wages.csv")


def _table(name: str) -> pd.DataFrame:
    # Imported here because the book's pages run this module, and they have no pandas.
    import pandas as pd

    return pd.read_csv(path(name))
