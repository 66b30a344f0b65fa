"""Time a whole `fit` against scikit-learn and PyTorch: python -m benchmarks.speed"""

import statistics
import time
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import torch
from sklearn.exceptions import ConvergenceWarning
from sklearn.metrics import log_loss, mean_squared_error
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_info, threadpool_limits

from benchmarks.machine import describe, print_heading, print_row
from nnlib import Classifier, Neural, datasets

REPEATS = 9
RATE = 0.001
LIKE_LOSS = 0.05  # final losses may differ by this share of a constant prediction's loss

Predictor = Callable[[np.ndarray], np.ndarray]


class Workload(NamedTuple):
    """Scaled rows, and the training that all three libraries do on them."""

    X: np.ndarray
    y: np.ndarray
    layers: list[int]
    batch: int
    epochs: int

    @property
    def classes(self) -> bool:
        """Say whether y holds class numbers."""
        return self.layers[-1] > 1


def workloads() -> Iterator[Workload]:
    """Yield a narrow network, a middling one and a wide one."""
    X, y = datasets.noisy_linear(80_000)
    yield Workload(scale(X), scale(y.ravel()), [5, 10, 10, 1], 64, 10)
    X, y = datasets.digits()
    yield Workload(scale(X), y, [64, 100, 10], 32, 100)
    # The size of MNIST with nothing to download: each digit enlarged to 28 x 28, with noise.
    rng = np.random.default_rng(0)
    rows, pixels = rng.integers(len(X), size=10_000), np.arange(28) * 8 // 28
    images = X[rows].reshape(-1, 8, 8)[:, pixels][:, :, pixels].reshape(-1, 784)
    images = scale(images + rng.normal(0, images.std(), images.shape))
    yield Workload(np.ascontiguousarray(images, np.float32), y[rows], [784, 128, 10], 128, 20)


def fit_nnlib(work: Workload) -> Predictor:
    """Fit with nnlib. Its checks and scaling are timed too, though the rows are already scaled."""
    kind = Classifier if work.classes else Neural
    model = kind(work.layers, work.epochs, RATE, work.batch, 0, 0, l2=0, random_state=0)
    model.fit(work.X, work.y)
    return model.predict_proba if isinstance(model, Classifier) else model.predict


def fit_sklearn(work: Workload) -> Predictor:
    """Fit with scikit-learn, never stopping early."""
    model = (MLPClassifier if work.classes else MLPRegressor)(
        hidden_layer_sizes=work.layers[1:-1],
        alpha=0,
        batch_size=work.batch,
        learning_rate_init=RATE,
        max_iter=work.epochs,
        n_iter_no_change=work.epochs,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(work.X, work.y)
    assert model.n_iter_ == work.epochs
    return model.predict_proba if work.classes else model.predict


def fit_torch(work: Workload) -> Predictor:
    """Fit with PyTorch's fused Adam, indexing tensors directly since a DataLoader is slower."""
    torch.manual_seed(0)
    X = torch.from_numpy(work.X)
    y = torch.from_numpy(work.y if work.classes else work.y[:, None])
    parts: list[torch.nn.Module] = []
    for inputs, units in pairwise(work.layers):
        parts += [torch.nn.Linear(inputs, units, dtype=X.dtype), torch.nn.ReLU()]
    model = torch.nn.Sequential(*parts[:-1])
    loss = torch.nn.CrossEntropyLoss() if work.classes else torch.nn.MSELoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=RATE, fused=True)
    for _ in range(work.epochs):
        for batch in torch.randperm(len(X)).split(work.batch):
            optimizer.zero_grad()
            loss(model(X.index_select(0, batch)), y[batch]).backward()
            optimizer.step()

    def predict(rows: np.ndarray) -> np.ndarray:
        outputs = model(torch.from_numpy(rows)).detach()
        return (outputs.softmax(dim=1) if work.classes else outputs).numpy()

    return predict


def measure(work: Workload) -> list[str]:
    """Return one row of the table. The libraries take turns, so a busy spell hits all alike."""
    fits = [fit_nnlib, fit_sklearn, fit_torch]
    for fit in fits:
        fit(work._replace(X=work.X[:500], y=work.y[:500], epochs=1))  # to warm up
    seconds = np.empty((REPEATS, len(fits)))
    losses = np.empty(len(fits))
    for repeat in range(REPEATS):
        for number, fit in enumerate(fits):
            start = time.process_time()
            predict = fit(work)
            seconds[repeat, number] = time.process_time() - start
            loss = log_loss if work.classes else mean_squared_error
            losses[number] = loss(work.y, predict(work.X))
    constant = np.log(work.layers[-1]) if work.classes else work.y.var()
    if not (np.ptp(losses) < LIKE_LOSS * constant and losses.max() < constant / 2):
        raise SystemExit(f"The losses {losses} are not alike, so the times cannot be compared.")
    ours, *peers = seconds.T
    ratios = [peer / ours for peer in peers]
    return [
        f"{'-'.join(map(str, work.layers))}, {len(work.X):,} rows, batch {work.batch}, "
        f"{work.epochs} epochs, {work.X.dtype}",
        f"{statistics.median(ours):.2f}",
        *(f"{statistics.median(r):.2f} ({r.min():.2f} to {r.max():.2f})" for r in ratios),
        ", ".join(f"{loss:.4f}" for loss in losses),
    ]


def main() -> None:
    """Print the table."""
    print(describe("numpy", "scikit-learn", "torch"))
    kernels = {pool["architecture"] for pool in threadpool_info() if "architecture" in pool}
    print(f"OpenBLAS kernel: {', '.join(sorted(kernels)) or 'none'}.")
    print_heading(
        "Workload", "nnlib, seconds", "Times as fast as scikit-learn", "As PyTorch", "Final losses"
    )
    torch.set_num_threads(1)
    with threadpool_limits(1):
        for work in workloads():
            print_row(measure(work))


if __name__ == "__main__":
    main()
