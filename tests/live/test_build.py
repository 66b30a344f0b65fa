"""Which cells the build makes live, and what it does when Python cannot be fetched."""

import re

import nbformat
import pytest

from book.contents import notebooks
from book.live import extension, fetch
from book.live.chapter import read_cells

IMPORTS = "import matplotlib.pyplot as plt\nimport nnlib\nfrom nnlib import datasets, plots"
CLASS = "class Net:\n    def fit(self, X): return 1\n    def draw(self): plt.show()"
CELLS = [
    (IMPORTS, "other"),
    ("X, y = datasets.seattle()\nplt.plot(X, y)", "matplotlib"),
    ("print(X.shape)", "live"),
    ("X = datasets.concrete().to_numpy()", "pandas"),
    ("print(X.shape)", "pandas"),
    ("net = nnlib.Network()", "live"),
    ("net.train(X, y)", "pandas"),
    ("print(net)", "pandas"),
    (CLASS, "live"),
    ("Net().fit(y)", "live"),
    ("Net().draw()", "matplotlib"),
    ("def f():\n    import scipy", "SciPy"),
    ("%time 1", "Jupyter"),
    ('def f(x):\n    return ...\n\n\ncheck("0.3", f)', "exercise"),
    ('ask("0.1")', "question"),
]


def test_cells_are_sorted_by_what_they_really_need():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(s) for s, _ in CELLS])
    found = [cell.lacks if cell.kind == "away" else cell.kind for cell in read_cells(notebook)]
    assert found == [kind for _, kind in CELLS]


def test_the_arithmetic_of_chapters_4_to_6_is_live():
    """Only a cell that draws is not, and it prints nothing."""
    for path in [path for path in notebooks() if path.name[:2] in ("04", "05", "06")]:
        notebook = nbformat.read(path, as_version=4)
        for cell in read_cells(notebook):
            if cell.kind == "away":
                assert "print(" not in cell.source or "except" in cell.source


def test_a_wheel_with_another_hash_is_refused(tmp_path, monkeypatch):
    version = re.search(r"numpy==(\S+)", (fetch.PACKAGES / "numpy.txt").read_text())[1]
    platform = fetch.WEB_PYTHON[0].partition("=")[2]
    about = f"Metadata-Version: 2.1\nName: numpy\nVersion: {version}\n".encode()
    fetch.write_zip(
        tmp_path / f"numpy-{version}-py3-none-{platform}.whl",
        [(f"numpy-{version}.dist-info/METADATA", about)],
    )
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))
    monkeypatch.setenv("BOOK_CACHE", str(tmp_path / "cache"))
    with pytest.raises(fetch.FetchError, match="Expected sha256"):
        fetch.fetched()
    assert list((tmp_path / "cache").iterdir()) == []


def test_in_ci_a_failed_fetch_fails_the_build(tmp_path, monkeypatch):
    def no_network():
        raise fetch.FetchError("no network")

    monkeypatch.setattr(extension, "fetched", no_network)
    monkeypatch.setenv("CI", "true")
    with pytest.raises(extension.ExtensionError, match="no network"):
        extension.python_for_pages(tmp_path)
