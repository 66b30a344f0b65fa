"""Move the work that she did in `notebooks/` into her folder, so that `git pull` works again."""

import os
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path

from book.copies.folder import Folder
from book.copies.material import Material
from book.copies.notebook_files import as_bytes, parse, version
from book.copies.saving import keep_shown_widgets

LITTER = {".ipynb_checkpoints", "__pycache__", ".DS_Store"}


def carry_over(material: Material, folder: Folder) -> list[str]:
    """Returns the names that her work now has. Nothing is removed before its copy is written."""
    root = material.root
    if not ((root / ".git").exists() and shutil.which("git")):
        return list(copy_her_files(material, folder, her_files(material)))
    books = listed(root, "ls-tree", "-r", "HEAD")
    changed = [path for path in listed(root, "diff", "--no-renames", "HEAD") if path in books]
    carried = [
        keep(material, folder, path, path.read_bytes(), "HEAD") for path in changed if path.exists()
    ]
    # When `git pull` refuses, git tells her to stash. The stashes are read, and left as they are.
    for stash in git(root, "stash", "list", "--format=%H").decode().split():
        for path in listed(root, "diff", "--no-renames", "--diff-filter=M", f"{stash}^", stash):
            carried.append(keep(material, folder, path, show(root, stash, path), f"{stash}^"))
    own = [path for path in her_files(material) if path not in books]
    carried += copy_her_files(material, folder, own)
    if changed:
        git(root, "checkout", "HEAD", "--", *changed)
    if own:
        git(root, "reset", "--quiet", "HEAD", "--", "notebooks")
    for path in own:
        path.unlink()
    return list(dict.fromkeys(carried))


def keep(material: Material, folder: Folder, source: Path, content: bytes, commit: str) -> str:
    """Store her version of one of the book's files, which she began from `commit`."""
    name, notebook = name_in_folder(material, source), parse(content)
    if notebook:
        keep_shown_widgets(notebook)
        content = as_bytes(material.notebook(notebook, source))
    elif source.suffix == ".ipynb":
        name += ".damaged.txt"
    if (folder.path / name).is_file() and (folder.path / name).read_bytes() == content:
        return name
    file = folder.free_name(name, "earlier")
    folder.write(file, content)
    if notebook and file == name and (original := parse(show(material.root, commit, source))):
        folder.note_as_hers(name, version(material.notebook(original, source)))
    return file


def her_files(material: Material) -> list[Path]:
    return [
        path
        for path in sorted((material.root / "notebooks").rglob("*"))
        if path.is_file() and path not in material.notebooks and not LITTER & set(path.parts)
    ]


def copy_her_files(material: Material, folder: Folder, paths: list[Path]) -> Iterator[str]:
    for path in paths:
        name = folder.free_name(name_in_folder(material, path), "earlier")
        (folder.path / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(path, folder.path / name)
        yield name


def name_in_folder(material: Material, source: Path) -> str:
    return source.relative_to(material.root / "notebooks").as_posix()


def show(root: Path, commit: str, path: Path) -> bytes:
    return git(root, "show", f"{commit}:{path.relative_to(root).as_posix()}")


def listed(root: Path, command: str, *arguments: str) -> list[Path]:
    names = git(root, command, "--name-only", "-z", *arguments, "--", "notebooks")
    return [root / os.fsdecode(name) for name in dict.fromkeys(names.split(b"\0")) if name]


def git(root: Path, *arguments: str | Path) -> bytes:
    done = subprocess.run(["git", *arguments], cwd=root, stdout=subprocess.PIPE)
    if done.returncode:
        raise SystemExit("git failed; its reason is above. Mend that, and run this again.")
    return done.stdout
