"""Fixtures for reading and running the chapters."""

import contextlib
import functools
import io
import re
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import matplotlib.pyplot as plt
import nbformat
import pytest

from book.testing.solutions import solution_blocks
from nnlib.exercises import check

matplotlib.use("Agg")
NOTEBOOKS = Path(__file__).parents[1] / "notebooks"


def chapter_path(number):
    """A project goes by its letter, as a chapter goes by its number."""
    start = f"{int(number):02}" if str(number).isdigit() else f"project_{number.lower()}"
    (path,) = NOTEBOOKS.glob(f"{start}_*.ipynb")
    return path


@functools.cache
def read_chapter(number):
    return nbformat.read(chapter_path(number), as_version=4).cells


@pytest.fixture(scope="session")
def cells():
    """cells(3) is the list of chapter 3's cells, as stored."""
    return read_chapter


@pytest.fixture(scope="session")
def chapter(request):
    """chapter(3) runs chapter 3 once, and holds all that it defined as attributes."""
    # These are slow to import, and most tests do not need them.
    from book.testing.notebook_tests import Notebook
    from book.testing.runs import code_cells, run

    tested = {i.path: i.parent for i in request.session.items if isinstance(i.parent, Notebook)}

    @functools.cache
    def defined(number):
        path = chapter_path(number)
        done = tested[path].shared_run() if path in tested else run(path, twice=False)
        for cell, outputs in zip(code_cells(path), done.outputs, strict=True):
            errors = [output for output in outputs if output.output_type == "error"]
            if errors and "raises-exception" not in cell.metadata.get("tags", []):
                pytest.fail("\n".join([path.name, *errors[0].traceback]), pytrace=False)
        return SimpleNamespace(**done.names)

    return defined


@pytest.fixture(scope="session")
def solution(chapter):
    """solution("3.3") is the function in the worked solution that the book shows."""

    def shown(number, edit=("", "")):
        book = read_chapter(number.split(".")[0])
        code = solution_blocks((cell.source for cell in book), number)[0]
        assert edit[0] in code
        calls = "\n".join(cell.source for cell in book if cell.cell_type == "code")
        name = re.search(rf'^check\("{re.escape(number)}", (\w+)\)', calls, re.M)[1]
        start = number.split(".")[0]
        names = dict(vars(chapter(int(start) if start.isdigit() else start)))
        del names[name]  # the stub
        exec(code.replace(*edit), names)
        return names[name]

    return shown


@pytest.fixture(scope="session")
def worked(chapter):
    """worked("A") is all that project A's worked answer prints, and then the check's verdict."""

    @functools.cache
    def printed(letter):
        sources = [cell.source for cell in read_chapter(letter)]
        number, name = re.search(r'^check\("(.+)", (\w+)\)', "\n".join(sources), re.M).groups()
        names = dict(vars(chapter(letter)))
        with contextlib.redirect_stdout(io.StringIO()) as output:
            for block in solution_blocks(sources, number):
                exec(block, names)
            print(check(number, names[name]))
        return output.getvalue()

    return printed


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")
