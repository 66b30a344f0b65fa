"""Each input's direction and size, with the other inputs held fixed, by a linear model."""

from dataclasses import dataclass, replace

import numpy as np

from nnlib.tables.audit.audit import Audit
from nnlib.tables.audit.inputs import Input
from nnlib.tables.audit.target import Target
from nnlib.tables.evaluation.models import Models
from nnlib.tables.evaluation.preparation import CategorySteps, prepare
from nnlib.tables.evaluation.regression import Family, weights_with_intervals
from nnlib.tables.evaluation.verdict import has_rare_class

MOST_WORK = 3e10  # rows × columns² × fits
FEWEST_TO_COMPARE_WITH = 5  # rows


@dataclass
class Effect:
    """One weight of the linear model, and what it is the weight of."""

    input: Input
    column: int  # of X
    category: str | None = None  # and the one that it is compared with:
    reference: str | None = None
    shift: float = np.nan  # the input was taken as log(value + shift), unless this is NaN
    spread: float = np.nan  # the input's standard deviation
    copy_of: str | None = None  # an earlier input that this one repeats in other units
    class_number: int | None = None
    estimate: tuple[float, ...] = (np.nan, np.nan, np.nan)  # the weight, and its 95% interval


def family_of(models: Models) -> Family:
    """Return the kind of linear model that suits the target."""
    if models.class_count:
        return Family.LOGIT
    if not models.is_logged:
        return Family.AMOUNT
    # The weights of log(count + 1) are too near 0, and depend on the 1.
    return Family.COUNT if models.target_scale.shift[0] else Family.LOG


def class_of_interest(target: Target, y: np.ndarray) -> int:
    """Of two classes: the second ("yes", True, 1), unless the first is a rare label ("ill")."""
    is_rare_label = isinstance(target.classes[0], str) and has_rare_class(y)
    return int(np.bincount(y).argmin()) if is_rare_label else 1


def estimate_effects(found: Audit, models: Models, units: np.ndarray) -> list[Effect]:
    """Return an effect for each number, and for each category but one. `models` saw every row."""
    blocks = prepare(models.preparation, found.values)
    X = models.input_scales.apply(np.hstack(blocks))
    effects, unused = [], []
    for column, block in zip(found.inputs, blocks, strict=True):
        steps, start = models.preparation[column.name], models.starts[column.name]
        if isinstance(steps, CategorySteps):
            names, first = steps.categories, _reference(block, steps.categories, units)
            unused.append(start + first)
            others = [k for k in range(len(names)) if k != first]
            effects += [Effect(column, start + k, names[k], names[first]) for k in others]
        else:  # the block's other columns, which flag gaps or follow cycles, are only held fixed
            shift, spread = models.input_scales.shift[start], block[:, 0].std()
            effects.append(Effect(column, start, shift=shift, spread=spread))

    classes: list[int | None] = list(range(models.class_count)) or [None]
    if models.class_count == 2:
        classes = [class_of_interest(found.target, found.y)]
    if X.shape[1] - len(unused) >= len(X) or X.size * X.shape[1] * len(classes) > MOST_WORK:
        return effects
    unused += _mark_copies(effects, X)
    used = np.delete(np.arange(X.shape[1]), unused)
    estimated = []
    for k in classes:
        y = found.y if k is None else (found.y == k).astype(float)
        table = np.full((X.shape[1], 3), np.nan)
        table[used] = weights_with_intervals(X[:, used], y, units, family_of(models))
        estimated += [replace(e, class_number=k, estimate=tuple(table[e.column])) for e in effects]
    return estimated


def _reference(block: np.ndarray, names: list[str], units: np.ndarray) -> int:
    """Compare with the first category in order that has enough rows, or else the commonest."""
    for k, name in enumerate(names):
        rows = block[:, k] == 1
        if name and rows.sum() >= FEWEST_TO_COMPARE_WITH and np.ptp(units[rows]) > 0:
            return k
    return int(block.sum(axis=0).argmax())


def _mark_copies(effects: list[Effect], X: np.ndarray) -> list[int]:
    """Find numbers that repeat an earlier one. Left in, neither would have a weight of its own."""
    numbers = [effect for effect in effects if effect.category is None and effect.spread > 0]
    if len(numbers) > 1:
        alike = np.abs(np.corrcoef(X[:, [e.column for e in numbers]].T)) > 1 - 1e-9
        for effect, first in zip(numbers, alike.argmax(axis=1), strict=True):
            if numbers[first] is not effect:
                effect.copy_of = numbers[first].input.name
    return [effect.column for effect in numbers if effect.copy_of is not None]
