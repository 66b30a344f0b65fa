"""One run of each notebook, shared by every test that needs its outputs or its variables."""

import dis
import functools
import hashlib
import pickle
from dataclasses import dataclass, field
from pathlib import Path
from types import FunctionType, ModuleType, SimpleNamespace
from typing import Any

import nbformat
from ipywidgets import Widget
from matplotlib.artist import Artist
from nbformat import NotebookNode

from book.testing.shell import Shell, fresh_shell

Outputs = list[NotebookNode]


@dataclass
class Run:
    """`outputs` has an entry for each code cell, and `repeated` the cells that were run twice."""

    names: dict[str, Any]
    outputs: list[Outputs] = field(default_factory=list)
    repeated: dict[int, Outputs] = field(default_factory=dict)


def code_cells(path: Path) -> list[NotebookNode]:
    return [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]


@functools.cache
def run(path: Path, twice: bool) -> Run:
    """Run a notebook from the top. With `twice`, also run each cell again, where that could matter.

    It cannot matter for a cell that has changed nothing that it started from.
    """
    with fresh_shell() as shell:
        done = Run(shell.user_ns)
        for number, cell in enumerate(code_cells(path)):
            before = variables(shell)
            start = twice and fingerprint(before)
            done.outputs.append(shell.run(cell.source))
            if twice and (fingerprint(before) != start or reuses(shell, cell.source, before)):
                done.repeated[number] = shell.run(cell.source)
        return done


def variables(shell: Shell) -> dict[str, Any]:
    return {
        name: value
        for name, value in shell.user_ns.items()
        if not name.startswith("_") and name not in shell.user_ns_hidden
    }


def reuses(shell: Shell, source: str, before: dict[str, Any]) -> bool:
    """Whether the cell may have read a variable and then replaced it, as `X = X / 16` does."""
    replaced = {name for name in before if shell.user_ns.get(name) is not before[name]}
    if not replaced:
        return False
    for step in dis.get_instructions(shell.transform_cell(source)):
        if step.opname == "STORE_NAME":
            replaced.discard(step.argval)
        elif step.opname == "LOAD_NAME" and step.argval in replaced | readers(before, replaced):
            return True
    return bool(replaced)


def readers(before: dict[str, Any], names: set[str]) -> set[str]:
    """The functions that use any of these global variables."""
    functions = {name: value for name, value in before.items() if isinstance(value, FunctionType)}
    return {name for name, value in functions.items() if names & set(value.__code__.co_names)}


def fingerprint(values: dict[str, Any]) -> list[Any]:
    """Changes when any of these objects is changed in place, or a file comes or goes."""
    return [sorted(Path().rglob("*")), *map(digest, values.values())]


def digest(value: Any) -> bytes | None:
    hashed = hashlib.sha1()
    try:
        # Protocol 5 hands over an array's bytes without copying them.
        DataPickler(SimpleNamespace(write=hashed.update), protocol=5).dump(value)
    except (TypeError, AttributeError, pickle.PicklingError):
        return None
    return hashed.digest()


class DataPickler(pickle.Pickler):
    """Takes code, figures and labs by their identity, and looks inside all else."""

    def persistent_id(self, value: Any) -> int | None:
        is_data = not isinstance(value, type | FunctionType | ModuleType | Artist | Widget)
        return None if is_data else id(value)
