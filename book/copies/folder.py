"""Her folder. Its one rule: a file is replaced only if it is, byte for byte, what we put there."""

import hashlib
import itertools
import json
import os
from pathlib import Path
from typing import Any

FORMAT = 1
RECORD = ".copies.json"


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Folder:
    """`record` holds, for each name: the book's latest `version` that she was given, the `file`
    that it went into, and that file's `digest` when we wrote it.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.is_new = not (path / RECORD).exists()
        self.record = self._read_record()
        if not (path / ".gitignore").exists():
            self.write(".gitignore", b"*\n")

    def offer(self, name: str, content: bytes, version: str) -> str:
        """Give her this version of a file. Returns "added", "replaced", "beside" or ""."""
        known = self.record.get(name, {})
        is_news = known.get("version") != version
        if not os.path.lexists(self.path / name):
            file, outcome = name, "added"
        elif self._is_untouched(known):
            file, outcome = known["file"], "replaced" if is_news else ""
        elif is_news:
            file, outcome = self.free_name(name, "new"), "beside"
        else:
            return ""
        if not self._holds(file, digest(content)):
            self.write(file, content)
        self.record[name] = {"version": version, "file": file, "digest": digest(content)}
        return outcome

    def note_as_hers(self, name: str, version: str) -> None:
        """The file holds her work on this version of the book's."""
        self.record[name] = {"version": version, "file": name, "digest": None}

    def latest(self, name: str) -> str:
        """The file with the book's latest version, unless she has deleted that."""
        file = self.record.get(name, {}).get("file", name)
        return file if (self.path / file).exists() else name

    def free_name(self, name: str, word: str) -> str:
        """`name` if no file has it, or else such as "03.new.ipynb", then "03.new2.ipynb"."""
        stem, suffix = os.path.splitext(name)
        numbered = (f"{stem}.{word}{number}{suffix}" for number in itertools.count(2))
        names = itertools.chain([name, f"{stem}.{word}{suffix}"], numbered)
        return next(name for name in names if not os.path.lexists(self.path / name))

    def write(self, name: str, content: bytes) -> None:
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.draft")
        draft.write_bytes(content)
        draft.replace(path)

    def save_record(self) -> None:
        self.write(RECORD, json.dumps({"format": FORMAT, "files": self.record}, indent=1).encode())

    def _read_record(self) -> dict[str, dict[str, Any]]:
        try:
            saved = json.loads((self.path / RECORD).read_bytes())
            if saved["format"] > FORMAT:
                raise SystemExit(f"{self.path} was made by a newer book. Update with `git pull`.")
            return dict(saved["files"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}  # With no record, every file that is there counts as hers.

    def _is_untouched(self, known: dict[str, Any]) -> bool:
        return bool(known) and self._holds(known["file"], known["digest"])

    def _holds(self, name: str, expected: str | None) -> bool:
        path = self.path / name
        return path.is_file() and digest(path.read_bytes()) == expected
