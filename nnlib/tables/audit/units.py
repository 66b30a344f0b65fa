"""Find subjects, firms and sites by what they do to a score: it falls when they are held out."""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
import pandas as pd

from nnlib.tables.audit.groups import keys_of, without_crowds
from nnlib.tables.audit.inputs import Column
from nnlib.tables.audit.probe import MOST_ROWS, Fall, Probe, measure_fall, smallest
from nnlib.tables.audit.record import Audit
from nnlib.tables.question import Question

FEWEST, MANY = 5, 15  # a column with fewer than MANY entries is most often an ordinary factor
MOST_TRIED = 8


def check_units(found: Audit, columns: list[Column]) -> bool:
    """Ask about units that flatter random folds. Return whether the reader has answered."""

    @lru_cache(maxsize=2)
    def probe(rows: tuple[int, ...], hidden: tuple[str, ...]) -> Probe:
        values = found.values.iloc[list(rows)].drop(columns=list(hidden), errors="ignore")
        return Probe(values, found.y[list(rows)], bool(found.target.classes))

    falls = {column: _fall(column, found, probe) for column in _suspects(found, columns)}
    sizes = {c: fall.before - fall.after for c, fall in falls.items() if fall.is_flattered}
    # A teacher's age lowers the score as much as the teacher does. The finer column is the unit.
    ranks = {c: (2 * sizes[c] > max(sizes.values()), c.is_label, c.distinct) for c in sizes}
    settled = [column for column in sizes if column.is_trusted and _can_name(column)]
    for column in sorted(sizes, key=lambda c: (_can_name(c), ranks[c]), reverse=True):
        name, fall = column.name, falls[column]
        if any(other is not column and _is_fixed(column.values, other) for other in settled):
            continue
        if not _can_name(column):  # there is no choice to offer, so take the safe one
            is_free = found.times is None and not settled and not column.is_trusted
            if is_free and found.tie(keys_of(column.values), f"the same {name!r}"):
                found.cautions.append(
                    f"Rows with the same {name!r} seem to come from one subject or batch, so they "
                    f"were held out together, and {fall}. To choose the groups, pass group=."
                )
                return False
        elif not column.is_trusted and _is_doubtful(found, column, columns, probe):
            is_like_years = not column.is_label and column.values.is_monotonic_increasing
            times = [_time_within(column, columns), column if is_like_years else None]
            raise _question(column, fall, [time.name for time in times if time])
        elif column.is_label and column.distinct >= 10:
            settled.append(column)
            found.cautions.append(
                f"The scores hold for more rows of the same {column.distinct:,} entries of "
                f"{name!r}. On new ones, {fall}. If you mean new ones, pass group={name!r}."
            )
    return any(column.is_trusted for column in settled)


def _suspects(found: Audit, columns: list[Column]) -> list[Column]:
    """Return the columns that are worth a test: those within whose entries the target is alike."""
    suspects = [c for c in columns if c.kind != "date" and 2 * c.values.count() > len(found.y)]
    for column in [c for c in suspects if c.kind == "category" and not _can_name(c)]:
        found.tie(keys_of(column.values), f"the same {column.name!r}")  # an ID with a few repeats
        stems = column.values.str.replace(r"[-_ ./][^-_ ./]*$", "", regex=True)  # P7 of P7_visit2
        suspects.append(Column(f"start of {column.name}", "category", stems, fault="no column"))
    # Time may hide the units' differences, so look also at what a line leaves unexplained.
    y = pd.Series(found.y).rank().to_numpy()
    X = found.values.select_dtypes("number").iloc[:, :30]
    X = np.column_stack([((X - X.mean()) / X.std()).fillna(0), np.ones(len(y))])
    rest = y - X @ np.linalg.lstsq(X, y)[0]
    suspects = [c for c in suspects if (FEWEST if _can_name(c) else MANY) <= c.distinct]
    keys = ((c, keys_of(c.values)) for c in suspects if c.distinct < 0.8 * c.values.count())
    signs = {column: max(_jumps(y, key), _jumps(rest, key)) for column, key in keys}
    likely = [column for column in signs if signs[column] > 2 or column.is_label]
    return sorted(likely, key=lambda column: -signs[column])[:MOST_TRIED]


def _jumps(y: np.ndarray, keys: np.ndarray) -> float:
    """Say by how many standard errors y jumps between entries. Along an amount, it glides."""
    sizes = np.bincount(keys)
    means = np.bincount(keys, y) / sizes
    within = ((y - means[keys]) ** 2).sum() / (len(y) - len(sizes)) + 1e-9
    between = np.mean(np.diff(means) ** 2 / (1 / sizes[1:] + 1 / sizes[:-1]))
    return float((between / within - 1) * np.sqrt(len(sizes) / 3))


def _can_name(column: Column) -> bool:
    """Say whether the column could be passed as group=, and leave several rows to a group."""
    is_repeated = column.distinct <= column.values.count() / 2
    return is_repeated and column.fault != "no column" and (column.is_label or column.is_whole)


def _fall(column: Column, found: Audit, probe: Callable[..., Probe], *hidden: str) -> Fall:
    """Score on known entries and on new ones, with no help from the `hidden` columns."""
    keys, rng = keys_of(column.values), np.random.default_rng(0)
    rows = rng.permutation(len(keys))
    if keys.max() > MOST_ROWS / 4:  # a sample of rows would have no repeats, so draw entries
        wanted = max(MOST_ROWS / 4, MOST_ROWS * (keys.max() + 1) / len(keys))
        rows = rows[rng.permutation(keys.max() + 1)[keys[rows]] < wanted]
    rows = np.sort(rows[:MOST_ROWS])
    # Subject 7 tells nothing of subject 8, even where the table was sorted before numbering.
    quick = probe(tuple(rows), hidden or (column.name,) * column.is_numbering)
    keys = without_crowds(keys[rows], len(rows) // 4)
    new, mates = quick.errors(keys), np.bincount(keys)[keys, None] - 1
    # With a known unit, a model can also learn how far that unit's other rows lie from the rest.
    offsets = pd.DataFrame(new).groupby(keys).transform("sum").to_numpy() - new
    doubts = [] if hidden or (column.fault and not column.is_label) else [0.2, 2]
    known = smallest(quick.errors(), *(new - offsets / (mates + doubt) for doubt in doubts))
    values, is_scored = column.values.iloc[rows], np.ones(len(rows), dtype=bool)
    if not column.is_label:
        # A new amount is like the amounts on either side of it. At the ends there are none.
        means = pd.DataFrame(new).groupby(keys).mean() * bool(doubts)
        beside = (means.shift(1) + means.shift(-1)).fillna(0) / 2
        new = smallest(new, new - beside.loc[keys].to_numpy())
        is_scored = values.between(values.min(), values.max(), "neither").to_numpy()
    return measure_fall(quick.Y[is_scored], known[is_scored], new[is_scored])


def _is_doubtful(
    found: Audit, column: Column, columns: list[Column], probe: Callable[..., Probe]
) -> bool:
    """Say whether a column that flatters the score may name units, and not kinds or amounts."""
    if found.times is not None:  # a forecast is for known units, if there is anything to forecast
        return column.distinct >= MANY and _is_fixed(pd.Series(found.y), column)
    if column.distinct >= (10 if column.is_numbering else MANY):
        return True
    if column.is_label and _time_within(column, columns):
        return True
    # Do the measurements give the entry away, as a person's readings give the person away?
    same = [
        c.name for c in columns if c.distinct == column.distinct and _is_fixed(c.values, column)
    ]
    fall = _fall(column, found, probe, *same)
    return fall.is_flattered and fall.before - fall.after >= 0.25


def _is_fixed(values: pd.Series, within: Column) -> bool:
    return bool((values.groupby(within.values).nunique() <= 1).mean() >= 0.95)


def _time_within(unit: Column, columns: list[Column]) -> Column | None:
    """Return a column in which each unit has every value at most once, as in a panel's years."""
    times = [c for c in columns if c.kind != "category" and not c.fault and c is not unit]
    times = [c for c in times if 6 <= c.distinct <= 0.6 * len(c.values)]
    for time in sorted(times, key=lambda column: column.distinct)[:MOST_TRIED]:
        if pd.DataFrame({0: unit.values, 1: time.values}).duplicated().mean() < 0.01:
            return time
    return None


def _question(column: Column, fall: Fall, times: list[str]) -> Question:
    name = column.name
    lines = [
        f"Do you want to predict for new entries of {name!r}, or for the {column.distinct:,} that "
        "the table holds? They seem to be subjects, places or other units with several rows each. "
        f"Random folds would test on units already seen. On new ones, {fall}.",
        f"For new ones, pass group={name!r}.",
        f"For more rows of the known ones, pass keep=[{name!r}]."
        if column.kind == "category"
        else f"For more rows of the known ones, pass categories=[{name!r}].\n"
        f"If {name!r} is an amount and names nothing, pass keep=[{name!r}].",
    ]
    lines += [f"If {t!r} is a time and you mean the future, pass time={t!r}." for t in times]
    return Question("\n".join(lines))
