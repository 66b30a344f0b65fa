"""The page for teachers agrees with the chapters."""

import re
from pathlib import Path

from benchmarks.hours import chapters

PAGE = (Path(__file__).parents[2] / "book/teachers.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (\d+)\. (.*?) \|.*?\| (\d+) \| \*(.*?)\.?\*", PAGE, re.M)


def test_the_minutes_are_the_estimates():
    assert {int(number): int(minutes) for number, _, minutes, _ in ROWS} == chapters()


def test_each_title_and_lab_is_in_its_chapter(cells):
    for number, title, _, lab in ROWS:
        book = cells(number)
        assert book[0].source.startswith(f"# {number}. {title}\n")
        assert f"“{lab}”" in str([cell.get("outputs") for cell in book])
