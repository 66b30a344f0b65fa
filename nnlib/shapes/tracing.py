"""Run a line of code once, on copies, and note the shape of each array in it."""

import ast
import contextlib
import copy
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np

LONGEST_LINE = 100
ABOUT_SHAPES = re.compile(r"shape|dimension|\baxis\b")


@dataclass(frozen=True)
class Array:
    """An array that stands at ``line[start:stop]``."""

    start: int
    stop: int
    shape: tuple[int, ...]
    dtype: np.dtype


@dataclass(frozen=True)
class Trace:
    """A line and its arrays. If shapes clashed, ``misfit`` says why and ``blamed`` where."""

    line: str
    arrays: list[Array]
    misfit: str = ""
    blamed: range = range(0)

    def in_words(self) -> str:
        """The line, with the shape written after each array."""
        text = self.line
        for array in sorted(self.arrays, key=lambda array: -array.stop):
            text = f"{text[: array.stop]} {array.shape}{text[array.stop :]}"
        return text


def trace_all(lines: Sequence[str], variables: dict[str, Any]) -> list[Trace]:
    """Trace the lines in order, as far as the first whose shapes do not fit."""
    runs = [_Run(_tidied(line)) for line in lines]
    scratch = variables | _copies(variables, runs)
    traces = []
    with _random_state_kept(variables):
        for run in runs:
            traces.append(run.trace(scratch))
            if traces[-1].misfit:
                break
    return traces


def _tidied(line: str) -> str:
    """The statement on one line, without comments. Anything that cannot be drawn is refused."""
    if not isinstance(line, str):
        raise TypeError('Put the line of code in quotes, as in draw("Z = X @ W").')
    try:
        statements = ast.parse(line.strip()).body
    except SyntaxError as error:
        raise ValueError(f"Cannot draw {line!r}: it is not Python ({error.msg}).") from None
    match statements:
        case [ast.Expr() | ast.Assign(targets=[ast.Name()]) as statement]:
            tidy = ast.unparse(statement)
        case _:
            raise ValueError(
                f"Cannot draw {line!r}. Give one expression, or one assignment to a name, in each "
                'string. Write "W -= step" as "W = W - step".'
            )
    if len(tidy) > LONGEST_LINE:
        raise ValueError(f"Cannot draw a line of over {LONGEST_LINE} characters. Split it in two.")
    return tidy


def _copies(variables: dict[str, Any], runs: list["_Run"]) -> dict[str, Any]:
    """Copies of the variables that the lines name, so that `X.sort()` spoils nothing."""
    nodes = [node for run in runs for node in ast.walk(run.expression)]
    copies: dict[str, Any] = {}
    for name in {node.id for node in nodes if isinstance(node, ast.Name)} & variables.keys():
        if not isinstance(variables[name], ModuleType):
            try:
                copies[name] = copy.deepcopy(variables[name])
            except TypeError:
                raise ValueError(
                    f"Cannot draw a line that uses {name}, because it cannot be copied. "
                    "Put the array that you need in a variable of its own first."
                ) from None
    return copies


@contextlib.contextmanager
def _random_state_kept(variables: dict[str, Any]) -> Iterator[None]:
    """Put back the generators that a function called by the line might draw from."""
    with contextlib.ExitStack() as afterwards:
        afterwards.callback(random.setstate, random.getstate())
        afterwards.callback(np.random.set_state, np.random.get_state())
        for value in variables.values():
            if isinstance(value, np.random.Generator):
                bits = value.bit_generator
                afterwards.callback(setattr, bits, "state", bits.state)
            elif isinstance(value, np.random.RandomState):
                afterwards.callback(value.set_state, value.get_state())
        yield


class _Run:
    """Works through one line from the inside out, so that each part runs exactly once."""

    def __init__(self, line: str) -> None:
        self.line = line
        statement: Any = ast.parse(line).body[0]
        self.expression: ast.expr = statement.value
        self.targets = getattr(statement, "targets", [])  # the name left of "=", if there is one
        self.values: dict[ast.AST, Any] = {}
        self.current = self.expression

    def trace(self, variables: dict[str, Any]) -> Trace:
        try:
            result = self.evaluate(self.expression, variables)
        except ValueError as error:
            if ABOUT_SHAPES.search(str(error)) and self.whole_arrays(_parts(self.current)):
                return self.misfit(error)
            raise
        for target in self.targets:
            variables[target.id] = self.values[target] = result
        arrays = self.whole_arrays(self.targets) + self.inner_arrays(self.expression)
        if not arrays:
            raise ValueError(f"Cannot draw {self.line!r}: it holds no array. Use print instead.")
        return Trace(self.line, arrays)

    def evaluate(self, node: ast.expr, variables: dict[str, Any]) -> Any:
        done = {part: self.evaluate(part, variables) for part in _parts(node)}
        # A copy of the node, in which a name stands for each part that is already worked out.
        names = {part: f"_part_{index}" for index, part in enumerate(done)}
        stand_ins: Any = {id(part): ast.Name(name, ast.Load()) for part, name in names.items()}
        code = ast.fix_missing_locations(ast.Expression(copy.deepcopy(node, stand_ins)))
        self.current = node
        known = variables | {names[part]: value for part, value in done.items()}
        self.values[node] = eval(compile(code, "<drawn line>", "eval"), known)
        return self.values[node]

    def span(self, node: ast.expr) -> tuple[int, int]:
        """Where the node stands, in letters. Python counts in bytes."""
        data = self.line.encode()
        return len(data[: node.col_offset].decode()), len(data[: node.end_col_offset].decode())

    def whole_arrays(self, nodes: list[ast.expr]) -> list[Array]:
        values = [(node, self.values[node]) for node in nodes]
        return [
            Array(*self.span(node), value.shape, np.asarray(value).dtype)
            for node, value in values
            if isinstance(getattr(value, "shape", None), tuple) and value.shape
        ]

    def inner_arrays(self, node: ast.expr) -> list[Array]:
        """The innermost arrays under this node. `X.T` and `X[:2]` each count as one."""
        whole = self.whole_arrays([node])
        if whole and isinstance(node, ast.Attribute | ast.Subscript):
            return whole
        return [array for part in _parts(node) for array in self.inner_arrays(part)] or whole

    def misfit(self, error: ValueError) -> Trace:
        node = self.current
        arrays = self.whole_arrays(_parts(node))
        names = [self.line[array.start : array.stop] for array in arrays]
        facts = " and ".join(f"{n} is {a.shape}" for n, a in zip(names, arrays, strict=True))
        if isinstance(node, ast.BinOp | ast.Compare) and len(arrays) == 2:
            product = isinstance(getattr(node, "op", None), ast.MatMult)
            left, right = arrays
            reason = (_product_reason if product else _broadcast_reason)(left, right, *names)
            blamed = range(left.stop, right.start)
        else:
            reason, blamed = f"NumPy says: {error}", range(*self.span(node))
        message = f"The shapes in {ast.unparse(node)} do not fit: {facts}.\n{reason}"
        return Trace(self.line, arrays, message, blamed)


def _parts(node: ast.expr) -> list[ast.expr]:
    """What must be worked out before this node, in order. A lambda and its like stay whole."""
    match node:
        case ast.Call():
            owner = node.func.value if isinstance(node.func, ast.Attribute) else node.func
            inner = [owner, *node.args, *(keyword.value for keyword in node.keywords)]
        case ast.Attribute() | ast.Subscript():
            inner = [node.value]
        case ast.BinOp() | ast.UnaryOp() | ast.Compare():
            inner = [child for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)]
        case _:
            inner = []
    return [part for child in inner for part in _unpacked(child)]


def _unpacked(node: ast.expr) -> list[ast.expr]:
    """The members of `[A, B]`, or the array behind `*A`, or else the node itself."""
    if isinstance(node, ast.List | ast.Tuple):
        return [part for member in node.elts for part in _unpacked(member)]
    return [node.value] if isinstance(node, ast.Starred) else [node]


def _product_reason(left: Array, right: Array, left_name: str, right_name: str) -> str:
    columns, rows = left.shape[-1], right.shape[-2:][0]
    if columns == rows:
        return "The sizes in front of the last two must be equal, or one of them must be 1."
    reason = f"@ needs as many columns on its left as rows on its right: {columns} is not {rows}."
    if len(left.shape) == len(right.shape) == 2 and right.shape[1] == left.shape[0]:
        reason += f"\nThe other order, {right_name} @ {left_name}, would fit."
    return reason


def _broadcast_reason(left: Array, right: Array, left_name: str, right_name: str) -> str:
    pairs = zip(reversed(left.shape), reversed(right.shape), strict=False)
    a, b = next((a, b) for a, b in pairs if a != b and 1 not in (a, b))
    return (
        "Read from the right, each pair of sizes must be equal, or one of them must be 1. "
        f"Here {left_name} has {a} where {right_name} has {b}."
    )
