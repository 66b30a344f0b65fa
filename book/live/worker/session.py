"""Run one cell of a chapter as if the chapter had been run from the top.

Each run starts with no names, and first runs the earlier statements that the cell needs. So the
order in which the reader presses Run can never change a result.
"""

import contextlib
import io
import json
import linecache
import pickle
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from book.live.worker import needs, output
from book.live.worker.needs import Step
from book.live.worker.statements import IMPORTS, statements

SLOW = 0.2  # seconds; what a slower statement made is remembered
MOST_REMEMBERED = 40
Cell = dict[str, Any]  # "id", "source", "away" (see chapter.py), and "edit" if she changed it
Send = Callable[[str, str], None]

remembered: dict[Any, bytes] = {}


def run(request: str, send: Send) -> str:
    """Run the last of the request's "cells", then its "check" if it has one. Both ends are JSON.

    Meanwhile `send("print", text)` passes output on, and `send("cell", id)` names the cell at work.
    """
    given = json.loads(request)
    this = Run(given["cells"], send)
    try:
        with _new_program(this.names):
            result = this.finish(given.get("check"))
    except BaseException as error:  # her exit() must not end the worker
        result = {"status": "error", "message": output.explain(error, this.cell["id"], this.away)}
    return json.dumps({**result, "edits": this.edits_used})


class Run:
    def __init__(self, cells: list[Cell], send: Send) -> None:
        *self.earlier, self.cell = cells
        self.send, self.at = send, ""
        self.names = ModuleType("__main__")
        self.steps: list[Step] = []
        self.steady: set[tuple[int, str]] = set()
        self.away: dict[str, str] = {}
        self.edited = {cell["id"] for cell in self.earlier if "edit" in cell}
        self.edits_used: list[str] = []
        self.broken: dict[str, SyntaxError] = {}

    def finish(self, check: str | None) -> dict[str, str]:
        own = _steps(self.cell)
        last = [Step(statements(check, "<check>")[0], self.cell["id"])] if check else []
        before = [step for cell in self.earlier for step in self.steps_of(cell)]
        self.steps = before + own + last
        with _printing_to(io.StringIO()):
            self.prepare(len(before))
        with _printing_to(output.Printed(lambda text: self.send("print", text))):
            value = None
            for position in range(len(before), len(before) + len(own)):
                value = self.execute(position)
            silenced = _code(self.cell).rstrip().endswith(";")
            if value is not None and not silenced and not (check and hasattr(value, "status")):
                print(repr(value))
            return self.judge() if check else {"status": "ran", "message": ""}

    def steps_of(self, cell: Cell) -> list[Step]:
        """An earlier cell's steps. One that she left half typed matters only if it is needed."""
        try:
            return _steps(cell)
        except SyntaxError as error:
            self.broken[cell["id"]] = error
            return [Step(each, cell["id"]) for each in statements(cell["source"], "")]

    def prepare(self, count: int) -> None:
        """Run what the cell needs of the first `count` steps. Each one run may rule out others."""
        position = -1
        while True:
            chain = needs.effects(self.steps, self.steady)
            wanted = needs.needed(chain[:count], needs.inputs(chain[count:]))
            if (position := next((at for at in wanted if at > position), count)) == count:
                return
            step = self.steps[position]
            if step.cell in self.edited and step.cell not in self.edits_used:
                self.edits_used.append(step.cell)
            if step.cell in self.broken:
                raise self.broken[step.cell]
            if step.away:
                for name in step.statement.binds:
                    vars(self.names).pop(name, None)
                    self.away[name] = step.away
            else:
                self.execute(position, recall=True)

    def execute(self, position: int, recall: bool = False) -> Any:
        step, names = self.steps[position], vars(self.names)
        if self.at != step.cell:
            self.at = step.cell
            self.send("cell", step.cell)
        present, value = set(names), None
        if recall and (stored := self.recalled(position, present)):
            names.update(pickle.loads(stored))
        else:
            start = time.perf_counter()
            value = eval(step.statement.code, names)
            if time.perf_counter() - start > SLOW and not isinstance(step.statement.node, IMPORTS):
                self.remember(position, present)
        for name in step.statement.binds & names.keys():
            if needs.is_steady(names[name]):
                self.steady.add((position, name))
        return value

    def history(self, position: int, present: set[str]) -> tuple[Any, frozenset[str]]:
        """All the code that a step's results depend on, and the names that hold those results."""
        *chain, effect = needs.effects(self.steps[: position + 1], self.steady)
        changed = effect.changes & present
        earlier = needs.needed(chain, effect.uses | changed)
        texts = tuple(self.steps[at].statement.text for at in earlier)
        return (self.steps[position].statement.text, texts, changed), changed | effect.binds

    def recalled(self, position: int, present: set[str]) -> bytes | None:
        text = self.steps[position].statement.text
        if any(key[0] == text for key in remembered):
            return remembered.get(self.history(position, present)[0])
        return None

    def remember(self, position: int, present: set[str]) -> None:
        key, results = self.history(position, present)
        values = {name: value for name, value in vars(self.names).items() if name in results}
        if any(isinstance(value, type | FunctionType) for value in values.values()):
            return  # pickle would store only their names
        # What cannot be pickled, such as a lambda, is worked out again each time.
        with contextlib.suppress(Exception):
            remembered[key] = pickle.dumps(values)
        if len(remembered) > MOST_REMEMBERED:
            del remembered[next(iter(remembered))]

    def judge(self) -> dict[str, str]:
        if absent := sorted(self.missing_for_check()):
            message = f"The check looks for {absent[0]}, which your code does not define."
            return {"status": "error", "message": f"{message} Keep the name that was given."}
        verdict = eval(self.steps[-1].statement.code, vars(self.names))
        return {"status": verdict.status, "message": verdict.message[: output.MOST_CHARACTERS]}

    def missing_for_check(self) -> set[str]:
        """The stub's names that the check is given, and that her own code did not bind."""
        stub = {name for each in statements(self.cell["source"], "") for name in each.binds}
        hers = {name for step in _steps(self.cell) for name in step.statement.binds}
        return set(self.steps[-1].statement.reads & stub - hers)


def _code(cell: Cell) -> str:
    return cell["edit"] if "edit" in cell else cell["source"]


def _steps(cell: Cell) -> list[Step]:
    source, name = _code(cell), output.filename(cell["id"])
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    steps = [Step(statement, cell["id"]) for statement in statements(source, name)]
    if "edit" in cell or not cell["away"]:
        return steps
    return [replace(step, away=away) for step, away in zip(steps, cell["away"], strict=True)]


@contextlib.contextmanager
def _new_program(main: ModuleType) -> Iterator[None]:
    """Make `main` the program, as pickle expects, and undo the settings that its code changes."""
    before = sys.modules["__main__"], sys.stdin
    sys.modules["__main__"], sys.stdin = main, io.StringIO()
    try:
        with np.printoptions(), np.errstate(), warnings.catch_warnings():
            warnings.showwarning = lambda text, kind, *_, **__: print(f"{kind.__name__}: {text}")
            yield
    finally:
        sys.modules["__main__"], sys.stdin = before


@contextlib.contextmanager
def _printing_to(stream: Any) -> Iterator[None]:
    with contextlib.redirect_stdout(stream), contextlib.redirect_stderr(stream):
        yield
