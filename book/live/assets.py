"""Write the site's folder _static/live: the page's script, and all that the worker downloads."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import nnlib
from book.live.fetch import PYODIDE_FILES, write_zip
from nnlib.labs import page as lab_page

HERE = Path(__file__).parent
LIBRARY = Path(nnlib.__file__).parent
DOWNLOADS = [*PYODIDE_FILES, "numpy.zip", "book.zip"]


def write_python(folder: Path, fetched: Path) -> dict[str, Any]:
    """Put Python and the editor in `folder`, and return the name, version and size of each file."""
    shutil.copytree(fetched, folder, dirs_exist_ok=True)
    shutil.copy(HERE / "js/worker.js", folder)
    write_zip(folder / "book.zip", _python_of_the_book())

    def listed(name: str) -> dict[str, Any]:
        content = (folder / name).read_bytes()
        version = hashlib.sha256(content).hexdigest()[:10]
        return {"name": name, "address": f"{name}?v={version}", "size": len(content)}

    return {
        "editor": listed("editor.js")["address"],
        "worker": listed("worker.js")["address"],
        "downloads": [listed(name) for name in DOWNLOADS],
    }


def write_script(folder: Path, settings: dict[str, Any]) -> None:
    """Join js/ into one plain script. That lets it run even in a page opened as a file."""
    link = (lab_page.FOLDER / "kit/link.js").read_text(encoding="utf-8").replace("export ", "")
    modules = lab_page.sources("kit/dom") | _modules("main")
    settings = {**settings, "style": (HERE / "js/live.css").read_text(encoding="utf-8")}
    script = f"""{{
{link}
const settings = {{ ...{json.dumps(settings)}, address: document.currentScript.src }};
import(link({json.dumps(modules)})["live/main"]).then(({{ start }}) => start(settings));
}}"""
    (folder / "live.js").write_text(script, encoding="utf-8")


def _modules(name: str) -> dict[str, str]:
    text = (HERE / f"js/{name}.js").read_text(encoding="utf-8")
    found: dict[str, str] = {}
    for other in re.findall(r'from "\./(\w+)\.js"', text):
        found |= _modules(other)
    return found | {f"live/{name}": text.replace("../../../nnlib/labs/", "../")}


def _python_of_the_book() -> Iterator[tuple[str, bytes]]:
    library = {*LIBRARY.rglob("*.py"), *LIBRARY.glob("datasets/files/*.*")}
    for path in sorted(library):
        yield path.relative_to(LIBRARY.parent).as_posix(), path.read_bytes()
    for path in sorted(HERE.glob("worker/*.py")):
        yield f"book/live/worker/{path.name}", path.read_bytes()
