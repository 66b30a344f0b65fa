"""Find the columns that say which row or which subject this is, and the rows that repeat.

A row number or an ID describes the table, not the world. Rows of one subject, and copies of one
row, must stay on one side of a split, or the model is tested on what it has already seen.
"""

import numpy as np
import pandas as pd

from nnlib.tables.names import COUNTING_WORDS, SCALE_WORDS, THINGS, is_named_as_id, words_in
from nnlib.tables.question import Question


def is_whole(values: pd.Series) -> bool:
    """Say whether a column holds whole numbers alone."""
    return values.dtype.kind == "f" and bool((values.dropna() % 1 == 0).all())


def why_it_only_names_rows(values: pd.Series, kind: str) -> str | None:
    """Return why a column is a row number, an ID or free text, or None if it is not."""
    name, rows, distinct = str(values.name), values.count(), values.nunique()
    if kind == "category" and distinct > rows / 2:
        return f"{distinct:,} different entries in {rows:,} rows: an ID or free text"
    if kind != "number":
        return None
    if (
        distinct > rows / 2
        and is_named_as_id(name)
        and (is_whole(values) or words_in(name)[-1] == "id")
    ):
        return "an ID: it says which row this is, not what was measured"
    if not is_whole(values) or distinct < 20 or SCALE_WORDS & set(words_in(name)):
        return None
    steps = values.dropna().diff()
    is_dense = values.max() - values.min() < 1.5 * rows
    is_named = words_in(name)[-1] in COUNTING_WORDS or name.startswith("Unnamed")
    counts_up = max((steps == 1).mean(), (steps == -1).mean()) >= 0.9
    if counts_up or (distinct == rows and (is_dense or is_named)):
        return "a row number or ID: it tells of the table's order, not of what was measured"
    return None


def why_it_names_subjects(values: pd.Series, y: np.ndarray, numbers: pd.DataFrame) -> str | None:
    """Return why a column seems to name subjects with several rows each, or None.

    Parameters
    ----------
    y : array of shape (rows,)
    numbers : DataFrame
        The table's number columns. Rows of one subject are much alike in these.
    """
    name, rows, distinct = str(values.name), values.count(), values.nunique()
    is_text = values.dtype.kind == "O"
    if distinct < 5 or distinct == rows or not (is_text or is_whole(values)):
        return None
    # A column called "fish" may name each fish, but it may also count them or give their kind.
    could_be_other = len(words_in(name)) == 1 and words_in(name)[0] in THINGS
    numbered = values.str.contains(r"\d").any() if is_text else values.min() > 0 and distinct >= 10
    if is_named_as_id(name) and (numbered or not could_be_other):
        return "its name suggests so"
    if distinct > 0.8 * rows or SCALE_WORDS & set(words_in(name)):
        return None
    others = [other for _, other in numbers.drop(columns=name, errors="ignore").items()][:30]
    alike = np.array([_likeness(other, values) for other in others])
    enough = max(2, len(alike) / 2)
    target_likeness = _likeness(pd.Series(y), values)
    same_target = target_likeness > 0.99
    same_rows = (alike > 0.9).sum() >= enough
    if same_rows and not is_text:
        # Rows with the same height are alike too, but so are rows with nearly the same height.
        # Subjects 7 and 8 have nothing in common.
        pairs = values.rank(method="dense") // 2
        same_rows = (alike - [_likeness(other, pairs) for other in others] > 0.15).sum() >= enough
    if distinct < 15:  # so few entries are ordinary categories, unless both signs show
        both = same_target and same_rows
        return (
            "rows with the same entry have the same target and are nearly alike" if both else None
        )
    is_dense = not is_text and values.max() - values.min() < 2 * distinct
    in_blocks = (values != values.shift()).sum() <= distinct
    if same_target and (is_text or (is_dense and (in_blocks or (alike > 0.5).any()))):
        return "rows with the same entry have the same target"
    if same_rows and (is_text or (is_dense and in_blocks) or target_likeness > 0.9):
        return "rows with the same entry are nearly alike in the other columns"
    return None


def subjects_within(values: pd.Series, y: np.ndarray, numbers: pd.DataFrame) -> pd.Series | None:
    """Return the P7 of IDs such as P7_visit2, if that first part names subjects."""
    stems = values.str.replace(r"[-_ ./][^-_ ./]*$", "", regex=True).rename("")
    return stems if why_it_names_subjects(stems, y, numbers) else None


def follows_the_order(values: pd.Series, y: np.ndarray) -> bool:
    """Say whether whole numbers only rise, or only fall, down a table sorted by the target."""
    if not is_whole(values) or SCALE_WORDS & set(words_in(str(values.name))):
        return False
    steps, changes = values.dropna().diff().dropna(), np.diff(y)
    in_blocks = np.count_nonzero(changes) < len(np.unique(y)) <= len(y) / 5
    is_sorted = in_blocks or (changes >= 0).all() or (changes <= 0).all()
    return bool(is_sorted and ((steps > 0).all() or (steps < 0).all()))


def keys_of(values: pd.Series) -> np.ndarray:
    """Number the rows so that equal entries get equal numbers. A gap equals nothing."""
    return np.where(values.isna(), len(values) + np.arange(len(values)), pd.factorize(values)[0])


def _likeness(values: pd.Series, groups: pd.Series) -> float:
    """Return 1 if the values are equal within each group, and about 0 if groups do not matter."""
    values = values[groups.duplicated(keep=False)]  # a group of one row shows nothing
    within = values.groupby(groups).var().mean()
    return float(1 - within / values.var()) if values.var() > 0 else 0.0


def ask_about(values: pd.Series, reason: str) -> Question:
    """Return the question to put when a column may name subjects."""
    name = values.name
    return Question(
        f"Does the column {name!r} name subjects that were measured more than once? It has "
        f"{values.nunique():,} different entries in {len(values):,} rows, and {reason}. A random "
        "split would test the model on subjects that it has already seen.\n"
        f"If it does, pass group={name!r} to score the model on new subjects.\n"
        f"If it is an ordinary input, and new rows will have these same entries, pass "
        f"keep=[{name!r}]."
    )


def row_keys(table: pd.DataFrame) -> np.ndarray:
    """Number the rows so that equal rows get equal numbers."""
    return pd.factorize(pd.util.hash_pandas_object(table, index=False))[0]


def find_copies(values: pd.DataFrame, y: np.ndarray) -> np.ndarray:
    """Number the rows so that copies share a number.

    With a few coarse columns, such as sex and treatment, different subjects have equal rows by
    chance. Those are not copies, and holding them out together would hide a whole category.
    """
    has_fine_column = (values.select_dtypes("number").nunique() >= 20).any()
    if has_fine_column:
        return row_keys(values)
    with_target = pd.concat([values, pd.Series(y)], axis="columns", ignore_index=True)
    for table in (values, with_target):
        keys = row_keys(table)
        sizes = np.bincount(keys)
        seen = (sizes * (sizes - 1)).sum() / len(keys) ** 2
        shares = (table[name].value_counts(normalize=True, dropna=False) for name in table)
        by_chance = np.prod([(share**2).sum() for share in shares])
        if seen > 3 * by_chance and len(sizes) >= 20:
            return keys
    return np.arange(len(values))


def shared_measurements(numbers: pd.DataFrame, units: np.ndarray) -> str | None:
    """Return a caution if rows that may be split agree exactly in several fine measurements."""
    fine = numbers.loc[:, numbers.nunique() >= 20].dropna()
    fine = fine.loc[:, fine.nunique() < 0.7 * len(fine)]
    if fine.shape[1] < 3:
        return None
    families = row_keys(fine)
    count = families.max() + 1
    units_in_each = pd.Series(units[fine.index]).groupby(families).nunique().mean()
    if count > 0.7 * len(fine) or units_in_each < 1.4:
        return None
    return (
        f"The {len(fine):,} rows hold only {count:,} different combinations of "
        f"{', '.join(fine.columns[:8])}. If rows that share one come from the same subject or "
        "batch, the scores are for subjects already seen. For new ones, add a column that names "
        "the subject, and pass it as group=."
    )
