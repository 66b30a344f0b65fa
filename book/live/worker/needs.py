"""Work out which earlier statements a piece of code needs.

It needs those that bind a name it uses, and those that may change what such a name holds. Any
mention of a list, a network or a random generator may change it. An array or a number is *steady*:
it changes only where that can be seen in the code. Which names are steady is learned by running
their statements, and until then the worst is assumed.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from numbers import Number
from types import ModuleType
from typing import Any

import numpy as np

from book.live.worker.statements import DEFINITIONS, IMPORTS, Statement


@dataclass(frozen=True)
class Step:
    """A statement in its place in the chapter."""

    statement: Statement
    cell: str
    away: str = ""  # the library that it needs and the page lacks


@dataclass(frozen=True)
class Effect:
    uses: frozenset[str]
    binds: frozenset[str]
    changes: frozenset[str]


def is_steady(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(is_steady, value))
    if isinstance(value, dict):
        return bool(value) and all(map(_is_code, value.values()))  # a table of functions
    if isinstance(value, np.ndarray):
        return value.dtype != object
    return isinstance(value, Number | str | range | np.generic | ModuleType) or _is_code(value)


def _is_code(value: Any) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_code, value))
    return isinstance(value, type) or getattr(value, "__closure__", True) is None


def with_late(names: Iterable[str], late: dict[str, frozenset[str]]) -> frozenset[str]:
    """`names`, and all that the functions and classes behind them read when they are called."""
    found, fresh = set(), set(names)
    while fresh:
        found |= fresh
        fresh = {other for name in fresh for other in late.get(name, ())} - found
    return frozenset(found)


def effects(steps: Sequence[Step], steady: set[tuple[int, str]]) -> list[Effect]:
    """What each step uses and may change. `steady` holds a step's position and a name it bound."""
    late: dict[str, frozenset[str]] = {}
    loose: set[str] = set()  # the names that are not known to be steady
    kin: dict[str, set[str]] = {}  # names that may hold parts of one another share one set
    written_by_functions = {name for step in steps for name in step.statement.late_writes}
    found = []
    for position, step in enumerate(steps):
        statement = step.statement
        uses = frozenset() if step.away else with_late(statement.reads, late)
        only_defines = isinstance(statement.node, DEFINITIONS + IMPORTS)
        touched = statement.writes | (uses & loose if statement.calls else set())
        touched = frozenset() if only_defines or step.away else touched
        found.append(Effect(uses, statement.binds, frozenset(_with_kin(touched, kin))))

        held = _with_kin(uses & loose | statement.view_of, kin) - statement.binds
        inherited = statement.late.union(*(late.get(name, ()) for name in statement.reads))
        for name in statement.binds:
            kin.pop(name, set()).discard(name)
            late[name] = inherited
            known = only_defines or step.away or (position, name) in steady
            if known and name not in written_by_functions:
                loose.discard(name)
            else:
                loose.add(name)
        if not only_defines:
            held |= statement.binds if statement.view_of else statement.binds & loose
            kin.update(dict.fromkeys(held, held))
    return found


def _with_kin(names: Iterable[str], kin: dict[str, set[str]]) -> set[str]:
    return {other for name in names for other in kin.get(name, {name})}


def needed(chain: Sequence[Effect], wanted: Iterable[str]) -> list[int]:
    """The positions in `chain` that must run, in order, to give the `wanted` names their values."""
    wanted, positions = {"*", *wanted}, []
    for position in reversed(range(len(chain))):
        effect = chain[position]
        if (effect.binds | effect.changes) & wanted:
            positions.append(position)
            wanted = wanted - effect.binds | effect.uses | {"*"}
    return positions[::-1]


def inputs(chain: Sequence[Effect]) -> set[str]:
    """The names that `chain` uses before it binds them."""
    wanted: set[str] = set()
    for effect in reversed(chain):
        wanted = wanted - effect.binds | effect.uses
    return wanted
