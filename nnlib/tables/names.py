"""Column names: finding the one that was meant."""

import difflib
from collections.abc import Sequence


def find_column(name: object, columns: list[str], argument: str) -> str:
    """Return `name` if the table has it, or raise an error with the nearest names."""
    if str(name) in columns:
        return str(name)
    raise ValueError(f"{argument}: the table has no column {name!r}. {suggest(str(name), columns)}")


def suggest(name: str, columns: list[str]) -> str:
    """Return a sentence that offers the names nearest to `name`."""
    lowered, wanted = {column.lower(): column for column in columns}, name.lower().strip()
    near = difflib.get_close_matches(wanted, lowered) or [c for c in lowered if wanted in c][:3]
    if near:
        return f"Did you mean {' or '.join(repr(lowered[column]) for column in near)}?"
    return f"Its columns are {columns[:30]}{' and more' * (len(columns) > 30)}."


def as_list(names: Sequence[object] | str) -> list[str]:
    """Let one name stand for a list of one."""
    return [names] if isinstance(names, str) else [str(name) for name in names]
