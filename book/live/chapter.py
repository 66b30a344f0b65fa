"""Sort a notebook's code cells by what the page can do with each."""

import ast
import hashlib
import json
import subprocess
import sys
from dataclasses import dataclass, field
from typing import Any

from nbformat import NotebookNode

from book.contents import ROOT
from book.live.worker.statements import IMPORTS, names_in
from nnlib.exercises import find


@dataclass
class Cell:
    """`kind` is "exercise", "question", "live", "away" (it needs the notebook) or "other"."""

    id: str
    index: int
    kind: str
    source: str  # for an exercise, the stub without its check
    mark: str  # what the cell is about; it finds her work if a new edition changes the id
    number: str = ""
    check: str = ""
    away: list[str] = field(default_factory=list)  # for each statement, the library that it lacks
    lacks: str = ""


def read_cells(notebook: NotebookNode) -> list[Cell]:
    code = [(index, cell) for index, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    cells = [_sorted(index, cell) for index, cell in code]
    asked = [
        {"source": cell.source, "notebook_only": "notebook-only" in _tags(stored)}
        for cell, (_, stored) in zip(cells, code, strict=True)
    ]
    for cell, away in zip(cells, _probe(asked), strict=True):
        if any(away) and cell.kind != "exercise":
            cell.away, cell.lacks = away, next(filter(None, reversed(away)))
            cell.kind = "away" if cell.kind == "live" else cell.kind
    return cells


def stored_text(cell: NotebookNode) -> str:
    """What a cell printed, its last value included, as the page would show it."""
    texts = [
        out.get("text") or out.get("data", {}).get("text/plain", "") + "\n"
        for out in cell.outputs
        if out.output_type != "error"
    ]
    return "".join(texts)


def _sorted(index: int, cell: NotebookNode) -> Cell:
    name, source = cell.get("id", str(index)), cell.source
    try:
        body = ast.parse(source).body
    except SyntaxError:  # such as a line that starts with %, which only Jupyter reads
        return Cell(name, index, "live", "get_ipython()", _digest(source))
    match body:
        case [*_, ast.Expr(ast.Call(ast.Name("check"), [ast.Constant(number), *given])) as last]:
            stub = "\n".join(source.splitlines()[: last.lineno - 1]).rstrip()
            mark = " ".join(sorted({name for each in given for name in names_in(each)}))
            return Cell(name, index, "exercise", stub, mark, str(number), ast.unparse(last))
        case [ast.Expr(ast.Call(ast.Name("ask"), [ast.Constant(number)]))]:
            # Numbers shift when an exercise is added, so a question is known by its words.
            words = getattr(find(str(number)), "question", "")
            return Cell(name, index, "question", source, words, str(number))
    shows_lab = any("nn-mount" in o.get("data", {}).get("text/html", "") for o in cell.outputs)
    hidden = {"remove-input", "remove-cell"} & set(_tags(cell))
    only_imports = all(isinstance(node, IMPORTS) for node in body)
    kind = "other" if shows_lab or hidden or only_imports else "live"
    return Cell(name, index, kind, source, _digest(source))


def _probe(cells: list[dict[str, Any]]) -> list[list[str]]:
    command = [sys.executable, "-m", "book.live.probe"]
    done = subprocess.run(
        command, input=json.dumps(cells), stdout=subprocess.PIPE, text=True, cwd=ROOT, check=True
    )
    return json.loads(done.stdout)


def _tags(cell: NotebookNode) -> list[str]:
    return cell.metadata.get("tags", [])


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
