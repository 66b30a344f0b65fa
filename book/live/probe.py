"""Find the statements of a chapter that need more than the page has, by trying their imports.

This is a program of its own, because it hides every installed package but NumPy from itself. It
reads a list of cells as JSON, and prints for each statement the library that it lacks, or "".
"""

import ast
import json
import sys
from collections.abc import Iterator
from importlib import import_module
from types import CodeType, FunctionType
from typing import Any

from book.live.worker.needs import with_late
from book.live.worker.statements import (
    IMPORTS,
    Statement,
    describe,
    instructions,
    names_in,
    root,
    statements,
    stored_into,
)

ON_THE_PAGE = {"numpy", "nnlib", *sys.stdlib_module_names}
NOTEBOOK = "Jupyter"
SHOWN_AS = {"sklearn": "scikit-learn", "scipy": "SciPy", "tsensor": "tensor-sensor"}
SHOWN_AS |= dict.fromkeys(["anywidget", "ipywidgets", "traitlets", "IPython"], NOTEBOOK)


class HideOtherPackages:
    def find_spec(self, name: str, *rest: Any) -> None:
        package = name.partition(".")[0]
        if package not in ON_THE_PAGE and not package.startswith("_sysconfigdata"):
            raise ModuleNotFoundError(f"No module named {package!r}", name=package)


class Chapter:
    def __init__(self) -> None:
        self.imported: dict[str, Any] = {}
        self.away = {"display": NOTEBOOK, "get_ipython": NOTEBOOK}  # a name, or a ".method"
        self.late: dict[str, frozenset[str]] = {}

    def read(self, statement: Statement, notebook_only: bool) -> str:
        """Take in the next statement, and return the library that it lacks."""
        late = statement.late
        if isinstance(statement.node, ast.ClassDef):
            statement = self.without_methods_that_lack(statement.node)
            late = statement.late
        lacks = NOTEBOOK if notebook_only else self.lacks(statement)
        spoiled = statement.binds | self.left_unfinished(statement.node) if lacks else ()
        for name in statement.binds:
            self.away.pop(name, None)
            self.late[name] = late
            if not isinstance(statement.node, IMPORTS):
                self.imported.pop(name, None)
        self.away |= dict.fromkeys(spoiled, lacks)
        return lacks

    def lacks(self, statement: Statement) -> str:
        parts = list(ast.walk(statement.node))
        methods = [f".{part.attr}" for part in parts if isinstance(part, ast.Attribute)]
        used = [*with_late(statement.reads, self.late), *methods]
        libraries = {self.away[name] for name in used if name in self.away}
        for part in parts:
            try:
                self.try_out(part, statement)
            except ModuleNotFoundError as error:
                libraries.add(SHOWN_AS.get(str(error.name), str(error.name)))
        return min(libraries, key=lambda name: (name == NOTEBOOK, name), default="")

    def try_out(self, part: ast.AST, statement: Statement) -> None:
        """Run an import, or look up a name such as `datasets.concrete` and run its imports."""
        if isinstance(part, IMPORTS):
            exec(ast.unparse(part), self.imported)
        elif isinstance(part, ast.Name | ast.Attribute):
            first, *rest = ast.unparse(part).split(".")
            if first in self.imported and first in statement.reads:
                value = self.imported[first]
                for attribute in rest:
                    value = getattr(value, attribute, None)
                for module in imports_inside(value, set()):
                    import_module(module)

    def without_methods_that_lack(self, node: ast.ClassDef) -> Statement:
        """A class with one method that draws is still of use, so long as that is not called."""
        kept = ast.parse(ast.unparse(node)).body[0]
        assert isinstance(kept, ast.ClassDef)
        for method in list(kept.body):
            if isinstance(method, ast.FunctionDef) and not method.name.startswith("__"):
                if lacks := self.lacks(describe(method)):
                    self.away[f".{method.name}"] = lacks
                    kept.body[kept.body.index(method)] = ast.Pass()
        return describe(ast.fix_missing_locations(kept))

    def left_unfinished(self, node: ast.stmt) -> set[str]:
        """What a statement would have changed, had it run: `net` in `net.train(table)`."""
        found = stored_into(node)
        for part in ast.walk(node):
            match part:
                case ast.Expr(value=ast.Call(func=ast.Attribute(attr=method) as callee)):
                    if f".{method}" not in self.away:
                        found |= root(callee)
                case ast.Call(func=ast.Attribute(attr=method) as callee):
                    if f".{method}" not in self.away and names_in(part) & self.away.keys():
                        found |= root(callee)
        return found - self.imported.keys()


def imports_inside(value: Any, seen: set[CodeType]) -> Iterator[str]:
    """The modules that one of nnlib's functions, or a function that it calls, imports late."""
    if not isinstance(value, FunctionType) or value.__code__ in seen:
        return
    if value.__module__.startswith("nnlib"):
        seen.add(value.__code__)
        for step, _ in instructions(value.__code__):
            if step.opname == "IMPORT_NAME":
                yield step.argval
            elif step.opname == "LOAD_GLOBAL":
                yield from imports_inside(value.__globals__.get(step.argval), seen)


def main() -> None:
    sys.meta_path.insert(0, HideOtherPackages())
    chapter = Chapter()
    found = [
        [chapter.read(each, cell["notebook_only"]) for each in statements(cell["source"], "")]
        for cell in json.load(sys.stdin)
    ]
    print(json.dumps(found))


if __name__ == "__main__":
    main()
