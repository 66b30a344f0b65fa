"""List the cells of notebooks that run on the page: ``python -m book.live NOTEBOOK... [--run]``."""

import argparse
import json
import time
from collections import Counter
from dataclasses import asdict
from pathlib import Path

import nbformat

from book.live.chapter import Cell, read_cells, stored_text
from book.live.worker import session


def printed_by(cells: list[Cell]) -> str:
    """Run the last of `cells` as the page would, but with this computer's Python."""
    texts: list[str] = []
    request = json.dumps({"cells": [asdict(cell) for cell in cells]})
    result = session.run(request, lambda kind, text: texts.append(text * (kind == "print")))
    return "".join(texts) + json.loads(result)["message"]


def main() -> None:
    parser = argparse.ArgumentParser(description="List the cells that run on the page.")
    parser.add_argument("notebooks", nargs="+", type=Path)
    parser.add_argument("--run", action="store_true", help="compare each with its stored output")
    options, kinds = parser.parse_args(), Counter[str]()
    for path in options.notebooks:
        print(path)
        notebook = nbformat.read(path, as_version=4)
        cells = read_cells(notebook)
        kinds.update(cell.kind for cell in cells)
        for count, cell in enumerate(cells, 1):
            state = f"needs {cell.lacks}" if cell.kind == "away" else cell.kind
            if options.run and cell.kind == "live":
                start = time.process_time()
                text = printed_by(cells[:count])
                same = text.split() == stored_text(notebook.cells[cell.index]).split()
                state += f", {time.process_time() - start:.1f} s" if same else f", BUT:\n{text}\n"
            if cell.kind in ("live", "away"):
                print(f"  {cell.id}  {state:<20}{cell.source.splitlines()[0][:60]}")
    print(", ".join(f"{count} {kind}" for kind, count in kinds.items()))


if __name__ == "__main__":
    main()
