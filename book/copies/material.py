"""What goes into her folder: the notebooks, and the pages that they link to."""

import posixpath
import re
from pathlib import Path

from nbformat import NotebookNode

from book import contents
from book.copies.links import Address, relink, relink_notebook

FRONT_MATTER = re.compile(r"\A---\n.*?\n---\n+", re.S)
DIRECTIVE = re.compile(r"^```\{([\w-]+)\} *(\S*).*?^```$", re.S | re.M)
ONLY_BUILT = "*This part appears only in the built book. `python run.py` opens it.*"


class Material:
    """Makes copies whose links lead to one another. `linked` gathers the pages that they need."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.notebooks = contents.notebooks(root)
        self.linked: list[Path] = []

    def name(self, source: Path) -> str:
        """Where a file of the book lies in her folder."""
        path = source.relative_to(self.root).as_posix()
        if source in self.notebooks:
            return path.removeprefix("notebooks/")
        return f"pages/{path.removeprefix('book/')}"

    def notebook(self, notebook: NotebookNode, source: Path) -> NotebookNode:
        return relink_notebook(notebook, source, self._addresses_from(source))

    def page(self, source: Path) -> bytes:
        """A page in the plain Markdown that JupyterLab can show. A picture is left as it is."""
        if source.suffix != ".md":
            return source.read_bytes()

        def plain(directive: re.Match[str]) -> str:
            if directive[1] != "include":
                return ONLY_BUILT
            return (source.parent / directive[2]).read_text(encoding="utf-8")

        text = DIRECTIVE.sub(plain, FRONT_MATTER.sub("", source.read_text(encoding="utf-8")))
        return relink(text, source, self._addresses_from(source)).encode()

    def _addresses_from(self, source: Path) -> Address:
        def address(target: Path) -> str:
            if not target.is_relative_to(self.root):  # a link of her own
                return target.as_posix()
            if target not in [*self.notebooks, *self.linked]:
                self.linked.append(target)
            return posixpath.relpath(self.name(target), posixpath.dirname(self.name(source)) or ".")

        return address
