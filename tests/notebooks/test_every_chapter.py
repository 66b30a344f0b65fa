"""The form that all chapters and projects share."""

import re
from pathlib import Path

import pytest

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
CHAPTERS = {f"ch{path.name[:2]}": path.name[:2] for path in sorted(NOTEBOOKS.glob("[01]*.ipynb"))}
CHAPTERS |= {path.name[:9]: path.name[8] for path in sorted(NOTEBOOKS.glob("project_*.ipynb"))}
every_chapter = pytest.mark.parametrize("number", CHAPTERS.values(), ids=CHAPTERS)


@every_chapter
def test_cells_are_short(cells, number):
    code = [cell.source for cell in cells(number) if cell.cell_type == "code"]
    assert [s[:40] for s in code if sum(bool(line) for line in s.splitlines()) > 24] == []


@every_chapter
def test_figures_have_alt_text(cells, number):
    for cell in cells(number):
        kinds = {kind for output in cell.get("outputs", []) for kind in output.get("data", {})}
        if kinds & {"image/png", "image/svg+xml"}:
            alt = cell.metadata.get("mystnb", {}).get("image", {}).get("alt", "")
            assert len(alt) > 30, cell.source


@every_chapter
def test_prose_is_plain_markdown_in_plain_words(cells, number):
    prose = "\n".join(cell.source for cell in cells(number) if cell.cell_type == "markdown")
    title, ending = f"Project {number.upper()}", ["Your report", "A worked answer"]
    if number.isdigit():
        title, ending = int(number), ["Exercises", "Recap"]
    assert prose.startswith(f"# {title}. ")
    assert re.findall(r"```\{|^:::|\{(?:ref|doc|term)\}`", prose, re.M) == []
    assert re.findall(r"\b(?:simply|obviously|trivially|of course)\b", prose, re.I) == []
    assert re.findall(rf"^## ({'|'.join(ending)})$", prose, re.M) == ending
