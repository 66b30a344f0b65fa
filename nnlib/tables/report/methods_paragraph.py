"""The paragraph for a paper's methods section, from the settings that were really used."""

import platform
from importlib.metadata import version

from nnlib.tables.audit.audit import Audit
from nnlib.tables.evaluation.folds import Folds
from nnlib.tables.evaluation.models import RIDGE_PENALTIES
from nnlib.tables.evaluation.scores import RESAMPLES

PACKAGES = ("nnlib", "NumPy", "pandas", "scikit-learn")


def counted(count: int, thing: str) -> str:
    """Return "1 row" or "1,200 rows"."""
    return f"{count:,} {thing}{'' if count == 1 else 's'}"


def write_methods(found: Audit, folds: Folds, settings: dict, measure: str, seed: int) -> str:
    """Return the paragraph. `settings` are those of the network trained on all the rows."""
    is_classes = bool(found.target.classes)
    dropped = [name for name, (read_as, _) in found.columns.items() if read_as == "left out"]
    lost = sum(map(len, found.rows_left_out.values()))
    reasons = " or ".join(found.rows_left_out)
    linear = (
        "logistic regression (with scikit-learn's default L2 penalty)"
        if is_classes
        else f"ridge regression (penalty chosen from {RIDGE_PENALTIES[0]:g} to "
        f"{RIDGE_PENALTIES[-1]:g} by leave-one-out error on the training rows)"
    )
    versions = ", ".join(f"{name} {version(name)}" for name in PACKAGES)
    sentences = [
        f"We predicted {found.target.name!r} ({found.target.task}) from "
        f"{counted(len(found.inputs), 'column')} in {len(found.y):,} rows.",
        f"We left out {counted(lost, 'row')} because {reasons}." if lost else "",
        f"We did not use {', '.join(map(repr, dropped))}." if dropped else "",
        f"Models were compared by cross-validation in {folds.description}.",
        f"Within each fold, and from its training rows alone, {_preparation(found)}.",
        f"We compared a constant (the {'commonest class' if is_classes else 'mean'}), {linear} "
        "and a neural network.",
        _network(settings, is_classes),
        f"The measure was {measure} over all held-out predictions. Its 95% intervals use the "
        f"standard error from {RESAMPLES:,} bootstrap resamples of those predictions, with rows "
        "that belong together drawn together; they do not include the variation from retraining.",
        "Importance is the fall in that measure when a column is shuffled among held-out rows.",
        f"The random seed was {seed}. Software: Python {platform.python_version()}, {versions}.",
    ]
    return " ".join(filter(None, sentences))


def _preparation(found: Audit) -> str:
    kinds = {column.kind for column in found.inputs}
    has_gaps = found.values.select_dtypes("number").isna().any(axis=None)
    has_cycles = any(column.cycles for column in found.inputs)
    steps = {
        "missing numbers were replaced by the median and flagged": has_gaps,
        "categories were one-hot encoded": "category" in kinds,
        "dates were turned into days": "date" in kinds,
        "the cycles in dates were added as a sine and a cosine": has_cycles,
        "all inputs were standardised": True,
    }
    *first, last = (step for step, used in steps.items() if used)
    return f"{', '.join(first)} and {last}" if first else last


def _network(settings: dict, is_classes: bool) -> str:
    hidden = " and ".join(map(str, settings["layers"][1:-1]))
    watched = "validation" if settings["validation_rows"] else "training"
    return (
        f"The network had hidden layers of {hidden} units ({settings['activation']}) and was "
        f"trained on the {'cross-entropy' if is_classes else 'mean squared error'} with "
        f"{settings['optimizer']} at a learning rate of {settings['learning_rate']:g}, until the "
        f"{watched} loss stopped falling. The final network, fitted to all rows, used batches of "
        f"{settings['batch_size']}, an L2 penalty of {settings['l2']:.2g} and "
        f"{settings['epochs']:,} epochs."
    )
