"""The three rivals, trained on the same rows: a constant, a linear model and the network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression, RidgeCV
from sklearn.preprocessing import StandardScaler

from nnlib.activations import softmax
from nnlib.estimators import Classifier, Neural
from nnlib.tables.audit.inputs import Input
from nnlib.tables.evaluation.preparation import Preparation, learn_preparation, prepare

MODELS = ("constant", "linear", "network")
RIDGE_PENALTIES = np.logspace(-3, 4, 15)


@dataclass
class Models:
    """Three trained models, and the preparation that they share."""

    preparation: Preparation
    class_count: int  # 0 for a regression
    arrays: dict[str, np.ndarray]  # the constant, and the linear model's scaling and weights
    network: Neural | Classifier | None  # None if the training rows held one class only

    def outputs(self, model: str, X: np.ndarray) -> np.ndarray:
        """Return amounts (rows, 1) or class probabilities (rows, classes) for prepared rows."""
        if model == "constant" or self.network is None:
            return np.tile(self.arrays["constant"], (len(X), 1))
        if model == "linear":
            scaled = (X - self.arrays["mean"]) / self.arrays["scale"]
            answers = scaled @ self.arrays["weights"] + self.arrays["bias"]
            answers = softmax(answers) if self.class_count else answers
        elif isinstance(self.network, Classifier):
            answers = self.network.predict_proba(X)
        else:
            answers = self.network.predict(X)[:, None]
        if not isinstance(self.network, Classifier):
            return answers
        # A rare class may be absent from the training rows. Its probability is then 0.
        probabilities = np.zeros((len(X), self.class_count))
        probabilities[:, self.network.classes_] = answers
        return probabilities


def train_models(
    values: pd.DataFrame, y: np.ndarray, inputs: list[Input], class_count: int, seed: int
) -> Models:
    """Learn the preparation and all three models from these rows, and from no others."""
    preparation = learn_preparation(values, inputs)
    X = np.hstack(prepare(preparation, values))
    constant = (
        np.bincount(y, minlength=class_count) / len(y) if class_count else y.mean(keepdims=True)
    )
    if class_count and constant.max() == 1:
        return Models(preparation, class_count, {"constant": constant}, None)

    scaler = StandardScaler().fit(X)
    weights, bias = _linear(scaler.transform(X), y, bool(class_count))
    arrays = {
        "constant": constant,
        "mean": scaler.mean_,
        "scale": scaler.scale_,
        "weights": weights,
        "bias": bias,
    }
    network = (Classifier if class_count else Neural)(verbose=0, random_state=seed).fit(X, y)
    return Models(preparation, class_count, arrays, network)


def _linear(X: np.ndarray, y: np.ndarray, is_classes: bool) -> tuple[np.ndarray, np.ndarray]:
    """Return weights (columns, outputs) and bias (outputs,)."""
    if not is_classes:
        line = RidgeCV(alphas=RIDGE_PENALTIES).fit(X, y)
        return line.coef_[:, None], np.array([line.intercept_])
    line = LogisticRegression(max_iter=2000).fit(X, y)
    if len(line.classes_) > 2:
        return line.coef_.T, line.intercept_
    # The sigmoid of z is the softmax of (0, z).
    return np.hstack([np.zeros_like(line.coef_.T), line.coef_.T]), np.array([0, *line.intercept_])
