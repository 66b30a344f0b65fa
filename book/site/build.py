"""Build the book's pages: ``python -m book.site.build FOLDER`` writes them to FOLDER/html."""

import argparse
import sys
from pathlib import Path
from typing import Any

import yaml
from jupyter_book.sphinx import build_sphinx

from book.contents import ROOT, pages


def build(folder: Path, stored: bool, only: list[str], root: Path = ROOT) -> bool:
    """Build the book at `root`, or `only` the pages whose names hold one of these words."""
    contents = root / "_toc.yml"
    if only:
        chosen = [page for page in pages(root) if any(word in page for word in only)]
        if not chosen:
            sys.exit(f"No page in _toc.yml has {' or '.join(only)} in its name.")
        contents = write_contents(folder, *chosen)
    failure = build_sphinx(
        root,
        folder / "html",
        noconfig=True,
        path_config=root / "_config.yml",
        confoverrides={
            "external_toc_path": contents.as_posix(),
            "latex_individualpages": False,
            "book_stored_outputs": stored,
        },
        # A link to a page that was left out is no fault.
        warningiserror=not only,
        keep_going=True,
    )
    return not failure


def write_contents(folder: Path, first: str, *rest: str) -> Path:
    contents: dict[str, Any] = {"format": "jb-book", "root": first}
    if rest:
        contents["chapters"] = [{"file": page} for page in rest]
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "_toc.yml").write_text(yaml.safe_dump(contents), encoding="utf-8")
    return folder / "_toc.yml"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--stored", action="store_true", help="show stored outputs; run no chapter")
    parser.add_argument("--pages", default="", help="build only these, such as 03,glossary")
    given = parser.parse_args()
    only = [word for word in given.pages.split(",") if word]
    sys.exit(not build(given.folder.resolve(), given.stored, only))
