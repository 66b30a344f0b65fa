"""Which pages and notebooks the book has. `_toc.yml` is the only list of them."""

from pathlib import Path

from sphinx_external_toc.parsing import parse_toc_yaml

ROOT = Path(__file__).resolve().parents[1]


def pages(root: Path = ROOT) -> list[str]:
    """Names such as "book/glossary", in reading order."""
    return list(parse_toc_yaml(root / "_toc.yml"))


def notebooks(root: Path = ROOT) -> list[Path]:
    paths = (root / f"{page}.ipynb" for page in pages(root))
    return [path for path in paths if path.is_file()]
