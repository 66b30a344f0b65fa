"""Bring her folder up to date with the book, and write its first page."""

from pathlib import Path
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.sign import NotebookNotary

from book.copies.carry_over import carry_over
from book.copies.folder import Folder, digest
from book.copies.material import Material
from book.copies.notebook_files import as_bytes, parse, version, was_saved_by_jupyter

FOLDER = "my_work"
FIRST_PAGE = "START_HERE.md"


def prepare(root: Path, is_author: bool = False) -> tuple[str, list[str]]:
    """Returns the name of the first page, and the news for her, in Markdown.

    An author's changes in `notebooks/` belong there, and are not carried over.
    """
    material, folder = Material(root), Folder(root / FOLDER)
    news, contents = [], []
    if folder.is_new and not is_author and (carried := carry_over(material, folder)):
        names = ", ".join(f"`{name}`" for name in carried)
        news.append(f"Your work from `notebooks` is now in `{FOLDER}`: {names}.")
        folder.save_record()

    for source in material.notebooks:
        name, notebook = material.name(source), parse(source.read_bytes())
        if not notebook:
            path = source.relative_to(root).as_posix()
            news.append(f"`{path}` is damaged. `git checkout HEAD -- {path}` restores the book's.")
            continue
        outcome = offer_notebook(folder, name, material.notebook(notebook, source))
        title = notebook.cells[0].source.splitlines()[0].lstrip("# ")
        contents.append(link(title, name))
        if folder.latest(name) != name:
            news.append(
                f"The book has changed “{title}”. {link('Your copy', name)} is as you left it, and "
                f"{link('the new version', folder.latest(name))} is beside it, as "
                f"`{folder.latest(name)}`. To end this note, rename or delete that file."
            )
        elif outcome == "replaced":
            news.append(f"{link(title, name)} is updated. You had not changed your copy.")
        elif outcome == "added" and not folder.is_new:
            news.append(f"{link(title, name)} has been added.")

    for source in material.linked:  # grows as it goes, since a page may link to others
        page = material.page(source)
        folder.offer(material.name(source), page, digest(page))
    page = first_page(news, contents)
    folder.offer(FIRST_PAGE, page, digest(page))
    folder.save_record()
    return folder.latest(FIRST_PAGE), news


def offer_notebook(folder: Folder, name: str, notebook: NotebookNode) -> str:
    path = folder.path / name
    if name not in folder.record and path.is_file() and (hers := parse(path.read_bytes())):
        folder.note_as_hers(name, version(hers))
    outcome = folder.offer(name, as_bytes(notebook), version(notebook))
    if not was_saved_by_jupyter(notebook):
        # JupyterLab strips the styles from the stored outputs of a notebook that is not signed.
        with NotebookNotary() as notary:
            notary.sign(notebook)
    elif outcome:
        # Her work is in the book's own file, as it can be without git. No update may replace it.
        folder.record[name]["digest"] = None
    return outcome


def first_page(news: list[str], contents: list[str]) -> bytes:
    text = Path(__file__).with_name("start_here.md").read_text(encoding="utf-8")
    notes = "\n>\n".join(f"> {line}" for line in ["**News**", *news]) if news else ""
    return text.format(news=notes, contents="\n".join(f"- {line}" for line in contents)).encode()


def link(words: str, name: str) -> str:
    return f"[{words}]({quote(name)})"
