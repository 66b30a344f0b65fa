"""A notebook's links are written for the book's folder. A copy needs them pointed elsewhere."""

import os
import re
from collections.abc import Callable
from pathlib import Path
from urllib.parse import quote, unquote

from nbformat import NotebookNode

LINK = re.compile(r"\[((?:[^\[\]]|\[[^\[\]]*\])*)\]\(([^()\s#:]+)(#[^()\s]*)?\)")
# Takes the file that a link leads to, and gives the new address, or None if there is none.
Address = Callable[[Path], str | None]


def relink(text: str, source: Path, address: Address) -> str:
    """Rewrite each link to a file in `text`, which is Markdown from the file `source`."""

    def rewrite(link: re.Match[str]) -> str:
        words, target = link[1], Path(os.path.normpath(source.parent / unquote(link[2])))
        if not os.path.isfile(target):  # such as the code `functions[name](x)`
            return link[0]
        if new := address(target):
            return f"[{words}]({quote(new, safe='/:')}{link[3] or ''})"
        return words if target.suffix == ".ipynb" else f"{words} (in the book)"

    return LINK.sub(rewrite, text)


def relink_notebook(notebook: NotebookNode, source: Path, address: Address) -> NotebookNode:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = relink(cell.source, source, address)
    return notebook
