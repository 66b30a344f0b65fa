"""Chapter 13's three models and its split, for the labs. A test holds them equal to the chapter."""

from collections.abc import Callable
from functools import cache

import numpy as np

from nnlib import datasets
from nnlib.layers import Dense
from nnlib.network import Network

Predict = Callable[[np.ndarray], np.ndarray]


def fit_line(X: np.ndarray, y: np.ndarray) -> Predict:
    """The best line."""
    weights = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)[0]
    return lambda X_new: X_new @ weights[:-1] + weights[-1]


def fit_network(X: np.ndarray, y: np.ndarray) -> Predict:
    """One hidden layer of 16 ReLU units."""
    mean, spread = X.mean(axis=0), X.std(axis=0)
    network = Network(random_state=0)
    network.add_layer(Dense(X.shape[1], 16, "relu"))
    network.add_layer(Dense(16, 1))
    network.compile("mse", "adam")
    target = (y - y.mean()).reshape(-1, 1)
    network.train((X - mean) / spread, target, epochs=30, batch_size=64, learning_rate=0.01)
    return lambda X_new: network.predict((X_new - mean) / spread).ravel() + y.mean()


def fit_forest(X: np.ndarray, y: np.ndarray) -> Predict:
    """A random forest of 50 trees."""
    # Imported here, so that the other chapters' labs do not wait for scikit-learn.
    from sklearn.ensemble import RandomForestRegressor

    forest = RandomForestRegressor(50, max_features=0.5, min_samples_leaf=3, random_state=0)
    return forest.fit(X, y).predict


FITS = {"line": fit_line, "network": fit_network, "forest": fit_forest}


@cache
def survey() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The inputs, the logarithm of the wage, and the half of the men that each row is in."""
    X, wage, man, _ = datasets.wages_arrays()
    return X, np.log(wage), (np.random.default_rng(0).permutation(545) % 2)[man]


@cache
def held_out(model: str, last_year: int) -> np.ndarray:
    """Predict each half of the men from the other half's rows up to ``last_year``."""
    X, y, half = survey()
    y_hat = np.zeros(len(y))
    for k in [0, 1]:
        train = (half != k) & (X[:, 0] <= last_year)
        y_hat[half == k] = FITS[model](X[train], y[train])(X[half == k])
    return y_hat


@cache
def effect_curves(model: str, columns: tuple[int, ...], most: int) -> np.ndarray:
    """Typical wages, (columns, most + 1), with one column set to 0, 1, ... in every row."""
    X, y, _ = survey()
    predict = FITS[model](X, y)
    curves = np.zeros((len(columns), most + 1))
    for place, value in np.ndindex(curves.shape):
        moved = X.copy()
        moved[:, columns[place]] = value
        curves[place, value] = np.exp(predict(moved).mean())
    return curves
