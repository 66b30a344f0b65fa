"""The data of the three projects, whole. `nnlib.exercises.training_rows` omits the test rows."""

import numpy as np

from nnlib.datasets.shipped import path


def abalone() -> tuple[np.ndarray, np.ndarray]:
    """Return 4,177 abalone from Tasmania (Nash, Sellers, Talbot, Cawthorn and Ford).

    Returns
    -------
    X : array of shape (4177, 7)
        Length, diameter and height in mm. Weight in g of the whole, meat, gut and shell.
    y : array of shape (4177, 1)
        The number of rings in the shell.
    """
    X, y = _inputs_and_target("abalone.csv")
    return X, y.reshape(-1, 1)


def steel() -> tuple[np.ndarray, np.ndarray]:
    """Return 1,941 faults on steel plates, sorted by class (Buscema, Terzi and Tastle).

    Returns
    -------
    X : array of shape (1941, 9)
        The fault's area, width and length; its lowest, highest and mean brightness; its position;
        the plate's thickness; and 1 for steel of type A400 or 0 for A300.
    y : array of shape (1941,), integers
        From 0 to 6: pastry, Z scratch, K scratch, stain, dirt, bump and other.
    """
    X, y = _inputs_and_target("steel.csv")
    return X, y.astype(int)


def bikes() -> tuple[np.ndarray, np.ndarray]:
    """Return the trips on Washington's shared bicycles in every third hour of two years (Fanaee-T).

    Returns
    -------
    X : array of shape (5801, 8)
        The day, from 0 for 1 January 2011; the hour; 1 for a working day; 1 for rain or snow;
        warmth and humidity, from 0 to 100; and the trips of casual riders and of members.
    y : array of shape (5801,)
        All trips in that hour, which is the sum of the last two columns.
    """
    return _inputs_and_target("bikes.csv")


def _inputs_and_target(name: str) -> tuple[np.ndarray, np.ndarray]:
    table = np.loadtxt(path(name), delimiter=",", skiprows=1)
    return table[:, :-1].copy(), table[:, -1].copy()
