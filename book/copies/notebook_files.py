"""Read, write and compare notebooks."""

import copy
import json

import nbformat
from nbformat import NotebookNode

from book.copies.folder import digest
from book.refresh import tidy


def parse(content: bytes) -> NotebookNode | None:
    """None if this is not a notebook, as when git has left conflict marks in it."""
    try:
        return nbformat.reads(content.decode(), as_version=4)
    except (ValueError, nbformat.ValidationError):
        return None


def as_bytes(notebook: NotebookNode) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def version(notebook: NotebookNode) -> str:
    """Changes with the words and the code, and not with the outputs."""
    return digest(json.dumps([cell.source for cell in notebook.cells]).encode())


def was_saved_by_jupyter(notebook: NotebookNode) -> bool:
    """The book stores its notebooks tidily, so an untidy one has been worked in."""
    tidied = copy.deepcopy(notebook)
    tidy(tidied)
    return tidied != notebook
