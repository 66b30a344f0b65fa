"""The links above a chapter: its notebook and, once the book has an address, Binder and Colab."""

import html
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

import nbformat
from sphinx.errors import ConfigError

# Colab opens notebooks from GitHub alone. The workflow pushes the site's colab/ folder here.
COLAB_BRANCH = "colab"


def checked_address(address: str) -> str:
    """Return the repository's address without a final slash or ``.git``; it may be empty."""
    address = address.removesuffix("/").removesuffix(".git")
    if address and not re.fullmatch(r"https://[\w.-]+/[\w.-]+/[\w.-]+", address):
        raise ConfigError(
            f"book_repository in _config.yml is {address!r}. "
            "Write it as https://HOST/OWNER/NAME, or leave it empty."
        )
    return address


def links(notebook: str, download: str, address: str, branch: str) -> str:
    """Return the row of links for `notebook`, a path such as ``notebooks/02_activations.ipynb``."""
    row = [f'<a href="{html.escape(download)}" download>Download the notebook</a>']
    if address:
        binder = (
            f"https://mybinder.org/v2/git/{quote(address, safe='')}/{quote(branch, safe='')}"
            f"?urlpath=lab/tree/{quote(notebook)}"
        )
        colab = (
            f"https://colab.research.google.com/github{urlsplit(address).path}"
            f"/blob/{COLAB_BRANCH}/{quote(Path(notebook).name)}"
        )
        row += [f'<a href="{binder}">Open in Binder</a>', f'<a href="{colab}">Open in Colab</a>']
    return f'<p class="book-launch">{" ".join(row)}</p>'


def write_colab_copy(notebook: Path, folder: Path, address: str, branch: str) -> None:
    """Copy `notebook` into `folder` with a first cell that installs nnlib, which Colab lacks."""
    copy = nbformat.read(notebook, as_version=4)
    install = nbformat.v4.new_code_cell(f'%pip install --quiet "git+{address}@{branch}"')
    copy.cells.insert(0, install)
    copy.nbformat_minor = nbformat.v4.nbformat_minor
    folder.mkdir(exist_ok=True)
    nbformat.write(copy, folder / notebook.name)
