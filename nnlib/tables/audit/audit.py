"""Go through a table before any model sees it: what to use, what to leave out, and why."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from nnlib.tables.audit import subjects
from nnlib.tables.audit.inputs import (
    MOST_CATEGORIES,
    Input,
    as_categories,
    as_numbers,
    describe,
    kind_of,
    typed,
)
from nnlib.tables.audit.leaks import why_it_leaks
from nnlib.tables.audit.target import Target, read_target
from nnlib.tables.names import is_named_as_id
from nnlib.tables.question import Question

FEWEST_ROWS = 20
MISSING_CODES = (-9999, -999, -99, 999, 9999, 99999)  # what instruments and surveys write for a gap
WILD = 20  # a value this many times the others' range away from them is doubted


@dataclass
class Audit:
    """The rows and columns that go forward, and the record of those that do not."""

    target: Target
    y: np.ndarray  # (rows,): amounts, or class numbers
    positions: np.ndarray  # (rows,): where in the table each used row stands
    rows_left_out: dict[str, list[str]]  # for each reason, the rows' labels
    notes: list[str]  # how the table was read
    cautions: list[str] = field(default_factory=list)  # what could make the scores mislead
    columns: dict[str, tuple[str, str]] = field(default_factory=dict)  # name: (read as, detail)
    inputs: list[Input] = field(default_factory=list)
    values: pd.DataFrame = field(default_factory=pd.DataFrame)  # one column for each input
    together: dict[str, np.ndarray] = field(default_factory=dict)  # what must not be split: keys
    times: np.ndarray | None = None


def audit(
    table: pd.DataFrame,
    target: str,
    group: str | None,
    time: str | None,
    task: str | None,
    keep: list[str],
) -> Audit:
    """Decide what becomes of every row and column. The table itself is not changed."""
    notes = list(table.attrs.get("notes", []))
    read = {name: table[name] if name == group else typed(table[name], notes) for name in table}
    found, used = _usable_rows(read, target, group, time, task, notes)
    found.columns[target] = ("target", f"{found.target.task}, because {found.target.reason}")

    values, kinds, joined = {}, {}, {}
    for name in table.columns.drop(target):
        column = read[name][used].reset_index(drop=True)
        kinds[name] = "category" if name == group else kind_of(column)
        is_category = kinds[name] == "category"
        values[name], joined[name] = (
            as_categories(column) if is_category else (as_numbers(column), [])
        )
    if group:
        keys = values.pop(group)
        found.together[f"the same {group!r}"] = pd.factorize(keys)[0]
        found.columns[group] = (
            "group",
            f"{keys.nunique():,} groups; not an input" + _joins(joined[group]),
        )
    if time:
        found.times = values[time].to_numpy()

    numbers = pd.DataFrame({name: values[name] for name in values if kinds[name] == "number"})
    for name, column in values.items():
        trusted = name in keep or name == time
        reason = _why_useless(column, kinds[name], trusted)
        if not reason and not trusted:
            reason = _why_misleading(found, column, kinds[name], numbers, group, len(values) == 1)
        if reason:
            found.columns[name] = ("left out", reason)
        else:
            _use(found, column, kinds[name], joined[name], name == time)
    if not found.inputs:
        reasons = "; ".join(f"{name!r}: {found.columns[name][1]}" for name in values)
        raise ValueError(
            f"No column is left to predict {target!r} from. {reasons}. "
            "Add columns, or name one in keep=[...] to use it all the same."
        )
    amounts = [values[column.name] for column in found.inputs if column.kind == "number"]
    if not found.target.classes:
        amounts.append(pd.Series(found.y, name=target))
    for column in amounts:
        if column.name not in keep:
            _ask_about_wild_value(column, table.index[used])
    found.values = pd.DataFrame({column.name: values[column.name] for column in found.inputs})
    found.columns = {name: found.columns[name] for name in table}
    found.notes = list(dict.fromkeys(notes))
    if not time:  # rows of one moment stay together anyway
        found.together["the same inputs"] = subjects.find_copies(found.values, found.y)
        _note_dates(found)
    return found


def _usable_rows(
    read: dict[str, pd.Series],
    name: str,
    group: str | None,
    time: str | None,
    task: str | None,
    notes: list[str],
) -> tuple[Audit, np.ndarray]:
    """Keep each row that has a target, and a group and a time where those are asked for."""
    index = read[name].index
    used, left_out = np.ones(len(index), dtype=bool), {}
    if time and kind_of(read[time]) == "category":
        raise ValueError(
            f"time: the column {time!r} holds labels, which have no order. "
            "Write its entries as numbers, or as dates such as 2024-01-31."
        )
    for needed in filter(None, [name, group, time]):
        column = read[needed]
        entries = as_categories(column)[0] if kind_of(column) == "category" else as_numbers(column)
        lacking = used & entries.isna().to_numpy()
        if lacking.any():
            left_out[f"{needed!r} is missing"] = [str(label) for label in index[lacking]]
        used &= ~lacking
    if used.sum() < FEWEST_ROWS:
        raise ValueError(
            f"Only {used.sum()} of {len(used)} rows can be used, and a fair test needs at least "
            f"{FEWEST_ROWS}. Add rows, or fill in what is missing from {name!r}."
        )
    target, y = read_target(read[name][used], task, notes)
    y = y.astype(int) if target.classes else y
    return Audit(target, y, np.flatnonzero(used), left_out, notes), used


def _why_useless(column: pd.Series, kind: str, trusted: bool) -> str | None:
    filled = column.count()
    if filled == 0:
        return "empty"
    # A few labels with blanks between them, as in a column of ticks, are worth keeping.
    is_notes = kind == "category" and (column.nunique() > 5 or filled < 0.2 * len(column))
    if not trusted and filled < (0.5 if is_notes else 0.1) * len(column):
        return f"mostly empty: filled in {filled:,} of {len(column):,} rows"
    if column.nunique() == 1 and (filled > 0.9 * len(column) or kind == "date"):
        return "the same in every row"
    return None


def _why_misleading(
    found: Audit,
    column: pd.Series,
    kind: str,
    numbers: pd.DataFrame,
    group: str | None,
    is_only_input: bool,
) -> str | None:
    """Return why a column would flatter the scores. Raise a Question if only the reader knows."""
    name = str(column.name)
    clue = kind != "date" and subjects.why_it_names_subjects(column, found.y, numbers)
    only_names_rows = subjects.why_it_only_names_rows(column, kind)
    leak = why_it_leaks(column, kind, found.y, bool(found.target.classes))
    if not only_names_rows and not is_only_input and subjects.follows_the_order(column, found.y):
        only_names_rows = "a row number or ID: it only rises or falls as the sorted target does"
    if only_names_rows and not group and kind == "category":
        stems = None if clue else subjects.subjects_within(column, found.y, numbers)
        if stems is not None:
            found.together[f"the same start of {name!r}"] = subjects.keys_of(stems)
    if clue and only_names_rows and column.nunique() > column.count() / 2:
        # Most entries come once, so keeping the few repeats together costs nothing.
        if not group:
            found.together[f"the same {name!r}"] = subjects.keys_of(column)
        return "an ID, with a few repeats"
    # The target in other words or units also gives "the same target for the same entry".
    classes = found.target.classes
    is_copy = column.nunique() <= len(classes) if classes else not is_named_as_id(name)
    if clue and not group and not (leak and is_copy):
        raise subjects.ask_about(column, clue)
    if clue and group and is_named_as_id(name):
        groups = pd.Series(found.together[f"the same {group!r}"])
        if groups.groupby(column).nunique().max() > 1:
            found.cautions.append(
                f"Rows with the same {name!r} lie in different groups, so the scores are not for "
                f"a new {name!r}. For that, pass group={name!r}."
            )
        return "an ID"
    if only_names_rows:
        return only_names_rows
    if leak and is_only_input:  # as on a calibration curve
        found.cautions.append(f"{name!r} is the only input, and may be a leak: {leak}.")
    elif leak:
        found.cautions.append(
            f"{name!r} was left out as a leak: {leak}. If it is truly known before the target "
            f"is, pass keep=[{name!r}]."
        )
        return f"a leak: {leak}"
    return None


def _use(
    found: Audit, column: pd.Series, kind: str, joined: list[list[str]], is_time: bool
) -> None:
    """Make a column an input, and record how it was read."""
    known = describe(str(column.name), kind, column)
    if kind == "category":
        count = len(known.categories)
        detail = f"{count} categories: " + ", ".join(known.categories[:5]) + ", …" * (count > 5)
        if count > MOST_CATEGORIES:
            detail += f"; only the {MOST_CATEGORIES} commonest are told apart"
    else:
        detail = f"{known.show(known.low)} to {known.show(known.high)}"
        detail += "".join(f"; also the time of {cycle}" for cycle in known.cycles)
    if column.isna().any():
        detail += f"; {column.isna().sum():,} missing"
    found.inputs.append(known)
    found.columns[known.name] = (kind, detail + _joins(joined) + "; orders the folds" * is_time)


def _joins(joined: list[list[str]]) -> str:
    return "".join(f"; {' and '.join(map(repr, same))} read as one" for same in joined[:10])


def _ask_about_wild_value(values: pd.Series, rows: pd.Index) -> None:
    """Stop at -999 and its kin, and at a slip of the keyboard. One alone can decide a score."""
    for value in {values.min(), values.max()}:
        rest = values[values != value]
        gap, spread = (rest - value).abs().min(), rest.max() - rest.min()
        fewest, far = (3, spread) if value in MISSING_CODES else (20, WILD * spread)
        if gap > far and rest.nunique() >= fewest:
            raise Question(
                f"Is {value:.10g} in row {rows[(values == value).argmax()]} of {values.name!r} a "
                f"real value? All the others lie between {rest.min():g} and {rest.max():g}.\n"
                f'If it means "missing" or is a slip, correct it, or pass missing=["{value:.10g}"] '
                f"to read_table.\nIf it is real, pass keep=[{values.name!r}]."
            )


def _note_dates(found: Audit) -> None:
    for name in [column.name for column in found.inputs if column.kind == "date"][:1]:
        found.cautions.append(
            f"The folds mix earlier and later rows. If the model is to predict the future, "
            f"pass time={name!r}."
        )
