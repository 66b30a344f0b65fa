"""nbval compares each notebook with its stored outputs. These tests show that it can fail."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from nbval.plugin import get_sanitize_patterns

from book.refresh import tidy
from book.testing.runs import run
from nnlib import labs

ROOT = Path(__file__).parents[2]


def sanitised(text):
    for pattern, stand_in in get_sanitize_patterns((ROOT / "tests/nbval.cfg").read_text()):
        text = re.sub(pattern, stand_in, text)
    return text


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_every_cell_is_stored_tidily_and_compared(path):
    stored, tidied = (nbformat.read(path, as_version=4) for _ in range(2))
    tidy(tidied)
    cure = f"Run: python run.py refresh notebooks/{path.name}"
    assert stored == tidied, cure
    for cell in stored.cells:
        # A cell that calls interact shows a live widget, which cannot be stored.
        if cell.cell_type == "code" and "interact(" not in cell.source:
            assert cell.execution_count, cure  # nbval passes over a cell that was never run
            assert "nbval" not in f"{cell.source} {cell.metadata}".lower()


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)
def test_no_note_or_progress_bar_is_shown_in_the_red_box_for_errors(path):
    cells = nbformat.read(path, as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []


def test_a_changed_number_in_nnlib_fails_nbval(tmp_path):
    shutil.copytree(ROOT / "nnlib", tmp_path / "nnlib")
    with open(tmp_path / "nnlib/activations.py", "a", encoding="utf-8") as source:
        source.write("\ndef relu(x):\n    return np.maximum(x, 0.1)\n")
    done = subprocess.run(
        [sys.executable, "-P", "-m", "pytest", "-x", "notebooks/03_summing_relu_units.ipynb"],
        cwd=ROOT,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, [tmp_path, ROOT]))},
        capture_output=True,
    )
    assert done.returncode == 1
    assert b"Cell outputs differ" in done.stdout
    assert b"mismatch 'stdout'" in done.stdout


@pytest.mark.parametrize(
    "change, repeated",
    [
        ("x = x / 16", True),
        ("x /= 16", True),
        ("y = rng.normal()", True),
        ("x = halved()", True),
        ("open('saved', 'w').close()", True),
        ("y = x / 16", False),
        ("x = np.zeros(2)", False),
    ],
)
def test_a_cell_is_run_twice_if_it_changed_what_it_started_from(tmp_path, change, repeated):
    start = "import numpy as np\nx, rng = np.ones(2), np.random.default_rng(0)"
    cells = map(new_code_cell, [start, "def halved(): return x / 2", change])
    nbformat.write(new_notebook(cells=list(cells)), tmp_path / "trial.ipynb")
    assert list(run(tmp_path / "trial.ipynb", twice=True).repeated) == [2] * repeated


def test_only_a_tagged_cells_numbers_may_vary(tmp_path):
    cells = []
    for stored, tags in [("won by 4.08", ["numbers-vary"]), ("lost by 4.07", ["numbers-vary"])]:
        cells.append(new_code_cell('print("won by 4.07")', metadata={"tags": tags}))
        cells[-1].outputs = [new_output("stream", text=stored + "\n")]
    cells.append(new_code_cell('print("won by 4.07")', outputs=cells[0].outputs))
    for cell in cells:
        cell.execution_count = 1
    nbformat.write(new_notebook(cells=cells), tmp_path / "trial.ipynb")
    options = ["-p", "conftest", "-c", "pyproject.toml", "-n0", "-rA", tmp_path / "trial.ipynb"]
    done = subprocess.run([sys.executable, "-m", "pytest", *options], cwd=ROOT, capture_output=True)
    outcomes = re.findall(r"^(PASSED|FAILED) .*Cell (\d)", done.stdout.decode(), re.M)
    assert outcomes == [("PASSED", "0"), ("FAILED", "1"), ("FAILED", "2")]


def test_only_a_labs_decimals_are_overlooked():
    def shown(lab):
        return sanitised(lab._repr_mimebundle_()[0]["text/html"])

    assert shown(labs.ThreeUnits(w1_a=0.2)) == shown(labs.ThreeUnits(w1_a=0.2000000001))
    assert shown(labs.ThreeUnits(units=2)) != shown(labs.ThreeUnits(units=3))


def test_only_a_bars_padding_is_overlooked():
    bar = "Training |###|   20/20   epochs, validation loss 99.5"
    assert sanitised(f"{bar}    \n") == f"{bar}\n"


def test_printed_numbers_and_tables_are_compared_whole():
    text = 'loss 14.4628992 [0.73, 2e-05]\n<td class="x">1.5</td><p>2.5</p>'
    assert sanitised(text) == text
