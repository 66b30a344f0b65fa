"""Her folder, beside a small book in a git repository. test_term.py adds JupyterLab."""

import json
import re
import shutil
import subprocess
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from book import contents
from book.copies.prepare import prepare
from book.copies.saving import STATE, VIEW, keep_shown_widgets
from book.refresh import tidy

PROSE = "# 1. One\n\nSee the [manual](../book/manual.md), and call `named[x](y)`."


@pytest.fixture(autouse=True)
def own_signatures(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "jupyter"))


@pytest.fixture
def root(tmp_path):
    if not shutil.which("git"):
        pytest.skip("Install git to test updates.")
    root = tmp_path / "my bücher"
    (root / "notebooks").mkdir(parents=True)
    (root / "book").mkdir()
    (root / "book/manual.md").write_text("# Manual\n\n[Back](../notebooks/one.ipynb)")
    (root / "_toc.yml").write_text("root: book/manual\nentries:\n- file: notebooks/one\n")
    git(root, "init")
    publish(root, "first")
    return root


def git(root, *arguments):
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    command += ["-c", "commit.gpgsign=false", *arguments]
    return subprocess.run(command, cwd=root, capture_output=True, text=True).stdout


def publish(root, code, name="one"):
    notebook = new_notebook(cells=[new_markdown_cell(PROSE, id="a"), new_code_cell(code, id="b")])
    tidy(notebook)
    nbformat.write(notebook, root / f"notebooks/{name}.ipynb")
    git(root, "add", ".")
    git(root, "commit", "--message", code)


def work_in(path, code):
    notebook = nbformat.read(path, 4)
    notebook.cells[1].source = code
    notebook.metadata.language_info.version = "3.12"  # as JupyterLab saves it
    nbformat.write(notebook, path)


def chapters(root):
    paths = (root / "my_work").glob("*.ipynb")
    return {path.stem: nbformat.read(path, 4).cells[1].source for path in paths}


def news(root):
    return " ".join(prepare(root)[1])


def test_a_copy_that_she_has_not_touched_is_updated(root):
    assert news(root) == ""
    publish(root, "second")
    assert "is updated" in news(root)
    assert chapters(root) == {"one": "second"}
    assert news(root) == ""


def test_each_new_version_goes_beside_her_work(root):
    prepare(root)
    work_in(root / "my_work/one.ipynb", "mine")
    assert news(root) == ""
    for code in "second", "third":
        publish(root, code)
        assert "one.new.ipynb" in news(root)
        assert chapters(root) == {"one": "mine", "one.new": code}
    assert "(one.new.ipynb)" in (root / "my_work" / prepare(root)[0]).read_text(encoding="utf-8")

    work_in(root / "my_work/one.new.ipynb", "mine too")
    publish(root, "fourth")
    prepare(root)
    assert chapters(root) == {"one": "mine", "one.new": "mine too", "one.new2": "fourth"}
    (root / "my_work/one.new2.ipynb").unlink()
    assert news(root) == "" and len(chapters(root)) == 2


def test_renaming_her_copy_brings_a_fresh_one(root):
    prepare(root)
    work_in(root / "my_work/one.ipynb", "mine")
    (root / "my_work/one.ipynb").rename(root / "my_work/old.ipynb")
    prepare(root)
    assert chapters(root) == {"one": "first", "old": "mine"}


def test_a_new_chapter_arrives_and_spares_her_file_of_that_name(root):
    prepare(root)
    (root / "my_work/two.ipynb").write_text("not even a notebook")
    with open(root / "_toc.yml", "a") as listed:
        listed.write("- file: notebooks/two\n- file: notebooks/three\n")
    publish(root, "2", "two")
    publish(root, "3", "three")
    assert "(three.ipynb) has been added" in news(root)
    assert (root / "my_work/two.ipynb").read_text() == "not even a notebook"
    assert (root / "my_work/two.new.ipynb").exists()


@pytest.mark.parametrize("record", ["", "[]", '{"format": 1'])
def test_with_a_damaged_record_everything_is_hers(root, record):
    prepare(root)
    work_in(root / "my_work/one.ipynb", "mine")
    (root / "my_work/.copies.json").write_text(record)
    prepare(root)
    assert chapters(root) == {"one": "mine", "one.new": "first"}


def test_a_record_of_a_later_format_is_left_alone(root):
    prepare(root)
    (root / "my_work/.copies.json").write_text('{"format": 2}')
    with pytest.raises(SystemExit, match="newer book"):
        prepare(root)


def test_work_in_the_sources_is_moved_and_git_is_left_clean(root):
    work_in(root / "notebooks/one.ipynb", "mine")
    (root / "notebooks/my data").mkdir()
    for name in "my data/größe.csv", "staged.csv":
        (root / "notebooks" / name).write_text("private")
    git(root, "add", "notebooks/staged.csv")
    assert "`one.ipynb`" in news(root)
    assert chapters(root) == {"one": "mine"}
    assert (root / "my_work/my data/größe.csv").read_text() == "private"
    assert (root / "my_work/staged.csv").read_text() == "private"
    assert git(root, "status", "--porcelain") == ""
    assert "(pages/manual.md)" in (root / "my_work/one.ipynb").read_text(encoding="utf-8")
    publish(root, "second")
    prepare(root)
    assert chapters(root) == {"one": "mine", "one.new": "second"}


@pytest.mark.parametrize("popped", [False, True])
def test_work_that_she_stashed_in_order_to_pull_is_found(root, popped):
    work_in(root / "notebooks/one.ipynb", "mine")
    git(root, "stash")
    publish(root, "second")
    if popped:
        git(root, "stash", "pop")
        assert "<<<<" in (root / "notebooks/one.ipynb").read_text(encoding="utf-8")
    prepare(root)
    assert chapters(root) == {"one": "mine", "one.new": "second"}
    assert git(root, "status", "--porcelain") == ""


def test_without_git_her_work_is_copied_and_outlives_an_update(root):
    (root / ".git").rename(root / "no git")
    work_in(root / "notebooks/one.ipynb", "mine")
    (root / "notebooks/data.csv").write_text("private")
    prepare(root)
    assert (root / "my_work/data.csv").read_text() == "private"
    notebook = new_notebook(cells=[new_markdown_cell(PROSE), new_code_cell("second")])
    nbformat.write(notebook, root / "notebooks/one.ipynb")
    prepare(root)
    assert chapters(root) == {"one": "mine", "one.new": "second"}


def test_an_authors_changes_stay_in_the_sources(root):
    work_in(root / "notebooks/one.ipynb", "a better chapter")
    prepare(root, is_author=True)
    assert "notebooks/one.ipynb" in git(root, "status", "--porcelain")


def test_every_link_in_the_real_books_copies_arrives(tmp_path):
    root = tmp_path / "book"
    left_out = shutil.ignore_patterns(".*", "_build", "node_modules", "my_work", "__pycache__")
    shutil.copytree(contents.ROOT, root, ignore=left_out)
    prepare(root)
    assert len(list((root / "my_work").rglob("*.ipynb"))) == len(contents.notebooks())
    followed = 0
    for path in (root / "my_work").rglob("[!.]*.*"):
        if path.suffix == ".ipynb":
            cells = nbformat.read(path, 4).cells
            text = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        else:
            text = path.read_text(encoding="utf-8", errors="replace")
        prose = re.sub(r"```.*?```|`[^`]*`|\$[^$]*\$", "", text, flags=re.S)
        for address in re.findall(r"\]\((?!https?:|#)([^)#]+)", prose):
            target = (path.parent / unquote(address)).resolve()
            assert target.is_file() and root / "my_work" in target.parents, f"{path}: {address}"
            followed += 1
    assert followed > 50


def test_a_save_keeps_only_the_widgets_on_show():
    state = {"lab": {"layout": "IPY_MODEL_box"}, "box": {}, "earlier": {}}
    outputs = [{"data": {VIEW: {"model_id": name}, "text/plain": name}} for name in ("lab", "gone")]
    notebook = {"metadata": {"widgets": {STATE: {"state": state}}}, "cells": [{"outputs": outputs}]}
    keep_shown_widgets(notebook)
    assert set(state) == {"lab", "box"}
    assert [VIEW in json.dumps(output) for output in outputs] == [True, False]
