"""Find series by what they do to a score: it falls when whole stretches of time are held out."""

import numpy as np
import pandas as pd

from nnlib.tables.audit.columns import ROW_NUMBER, is_sorted
from nnlib.tables.audit.groups import FOLDS, keys_of
from nnlib.tables.audit.inputs import Column
from nnlib.tables.audit.probe import MOST_ROWS, Fall, Probe, measure_fall
from nnlib.tables.audit.record import Audit
from nnlib.tables.question import Question


def check_order(found: Audit, columns: list[Column], is_settled: bool) -> None:
    """Ask about time, if random folds would let a model fill gaps between its neighbours."""
    usable = [c for c in columns if c.kind != "category" and c.fault in (None, ROW_NUMBER)]
    dates = [column for column in usable if column.kind == "date"]
    clocks = [column for column in usable if column not in dates and _could_be_time(column)]
    # A population rises down the table as the year does, but only the year does so evenly.
    clocks.sort(key=lambda c: (not _ticks(c.values.sort_values()), bool(c.fault)))
    has_clock = any(not c.fault and (c in clocks or _ticks(c.values)) for c in usable)
    is_settled |= any(column.is_trusted for column in dates + clocks)
    # None stands for the order of the table itself.
    orders = dates[:3] + clocks[:1] + [None] * (not clocks or not _is_monotonic(clocks[0].values))
    for clock in [] if is_settled else orders:
        times = clock.values.dropna() if clock else pd.Series(found.positions)
        rows = times.sort_values(kind="stable").index[:: 1 + (len(times) - 1) // MOST_ROWS]
        values, y = found.values.loc[rows], found.y[rows]
        drifts = _drifts(found, columns, rows, has_clock)
        if drifts or (clock in dates and times.nunique() >= 10):
            quick = Probe(values, y, bool(found.target.classes))
            if fall := _fall(quick, drifts, has_clock or clock in dates):
                raise _question(clock, f"When whole stretches are held out, {fall}")
        if clock and clock.fault and _has_trend(found, values, y):
            raise _question(clock, "The target rises or falls along them, and no input says why")
    if dates:
        found.cautions.append(
            "The folds mix earlier and later rows. If the model is to predict the future, "
            f"pass time={dates[0].name!r}."
        )


def _fall(quick: Probe, drifts: bool, has_clock: bool) -> Fall | None:
    """Hold out stretches of rows, and compare with the same sizes of fold dealt at random."""
    stretches, sure = np.arange(len(quick.Y)) * FOLDS // len(quick.Y), 1.5 if drifts else 2.5
    mixed = np.random.default_rng(0).permutation(stretches)
    falls = [measure_fall(quick.Y, quick.errors(mixed), quick.errors(stretches), sure)]
    if drifts and falls[0].is_flattered:
        return falls[0]
    if has_clock:  # a forecast is harder still, since it sees one side of a stretch only
        both = (stretches > 0) & (mixed > 0)
        errors = (quick.forecast_errors(order)[both] for order in (mixed, stretches))
        falls.append(measure_fall(quick.Y[both], next(errors), next(errors), sure))
    lost = 1 / 5 if drifts else 1 / 3  # short training stretches make these scores unsteady
    return next((f for f in falls if f.is_flattered and f.after < (1 - lost) * f.before), None)


def _is_monotonic(values: pd.Series) -> bool:
    return bool(values.dropna().is_monotonic_increasing or values.dropna().is_monotonic_decreasing)


def _ticks(values: pd.Series) -> bool:
    """Say whether numbers go up in equal steps, though they may start again as months do."""
    steps = np.diff(values.dropna().to_numpy()[:1000])
    usual = np.median(steps) if len(steps) else 0
    return bool(usual > 0 and np.mean(abs(steps - usual) < usual / 10) > 0.8)


def _could_be_time(column: Column) -> bool:
    is_fine = column.distinct >= max(10, len(column.values) / 30)
    return is_fine and (_is_monotonic(column.values) or _ticks(column.values.sort_values()))


def _drifts(found: Audit, columns: list[Column], rows: pd.Index, has_clock: bool) -> bool:
    """Say whether columns wander: each row lies near the last one, and far from earlier ones.

    In a table that is only sorted by class, a row is no nearer to the next row of its class than
    to any other. And a smooth response to a dose wanders no more once its curve is taken away.
    """
    y, inputs = found.y[rows], [column for column in columns if not column.fault][:50]
    target, strata = pd.Series(y, rows), np.zeros(len(y), dtype=int)
    # Steps count only within a stratum: a long run of rows of one class or kind.
    for kinds in [target, *(c.values[rows] for c in inputs if c.is_label or c.distinct < 10)]:
        runs = (kinds != kinds.shift()).cumsum().to_numpy()
        strata += runs * (runs[-1] <= len(y) / 8)
    strata = keys_of(pd.Series(strata))
    fine = [c.values[rows] for c in inputs if not c.is_label and c.distinct >= 15]
    rest = target - _trend(y, 6)
    if target.nunique() >= 15 and rest.var() > 0.02 * y.var() and strata.max() < FOLDS:
        fine.append(rest)
    ratios = [ratio for column in fine if (ratio := _step_ratio(column, strata))] or [1]
    is_beyond_luck = min(ratios) < min(0.75, 1 - 3 / np.sqrt(len(y)))
    return is_beyond_luck and (has_clock or bool(np.median(ratios) < 0.6))


def _step_ratio(values: pd.Series, strata: np.ndarray) -> float | None:
    """Return the usual step to the next row, as a share of that to a row some way on."""
    lag, column = max(3, len(values) // (strata.max() + 1) // 25), values.groupby(strata)
    near, *far = (column.diff(k).dropna() for k in (1, lag, lag + 3, 2 * lag))
    is_sorted_by = max((near >= 0).mean(), (near <= 0).mean()) > 0.98
    if len(far[-1]) < 15 or is_sorted_by or (near == 0).mean() > 0.4:
        return None
    sizes = [(steps - steps.median()).abs().mean() for steps in (near, *far)]
    return float(sizes[0] / np.mean(sizes[1:])) if sum(sizes[1:]) else None


def _trend(y: np.ndarray, degree: int) -> np.ndarray:
    powers = np.polynomial.legendre.legvander(np.linspace(-1, 1, len(y)), degree)
    return powers @ np.linalg.lstsq(powers, y)[0]


def _has_trend(found: Audit, values: pd.DataFrame, y: np.ndarray) -> bool:
    """Say whether the target follows the rows' order smoothly, in a way that no input explains."""
    if is_sorted(found.y) or (np.diff(y) == 0).mean() > 0.5 or _trend(y, 2).var() < 0.3 * y.var():
        return False
    quick = Probe(values, y, bool(found.target.classes))
    errors = quick.errors()
    fall = measure_fall(quick.Y, errors - _trend(errors, 2), errors)
    return fall.is_flattered and fall.before - fall.after > 0.25


def _question(clock: Column | None, reason: str) -> Question:
    order = f"in the order of {clock.name!r}" if clock and not clock.fault else "from top to bottom"
    lines = [
        f"Do you want to predict the future, or to fill gaps in the past? The rows, {order}, look "
        f"like a series, and random folds would test each row between its neighbours. {reason}.",
        f"For the future, pass time={clock.name if clock and not clock.fault else True!r}.",
        "To fill gaps, or if the order is not one of time, pass time=False.",
    ]
    if clock and clock.kind == "number":
        lines.append(f"If {clock.name!r} is an amount, such as a dose, pass keep=[{clock.name!r}].")
    return Question("\n".join(lines))
