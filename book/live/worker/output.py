"""What the reader sees of a run: printed text, cut short if it floods, and errors in few lines."""

import io
import traceback
from collections.abc import Callable

MOST_LINES = 400
MOST_CHARACTERS = 20_000
CUT = "\n[The output is too long, so the rest is not shown.]\n"


class Printed(io.TextIOBase):
    """Passes text to `send` as it is printed, up to the limits."""

    def __init__(self, send: Callable[[str], None]) -> None:
        self.send, self.lines, self.characters, self.cut = send, 0, 0, False

    def write(self, text: str) -> int:
        if text and not self.cut:
            lines = text[: MOST_CHARACTERS - self.characters].splitlines(keepends=True)
            shown = "".join(lines[: MOST_LINES - self.lines])
            self.lines += shown.count("\n")
            self.characters += len(shown)
            self.cut = shown != text
            self.send(shown + CUT if self.cut else shown)
        return len(text)


def filename(cell: str) -> str:
    return f"<cell {cell}>"


def explain(error: BaseException, cell: str, away: dict[str, str]) -> str:
    """The error, and the lines of the chapter that led to it. `cell` is the one that she ran."""

    def place(file: str | None, number: int | None, line: str | None) -> str:
        where = "" if file == filename(cell) else " of an earlier cell"
        return f"Line {number}{where}:  {(line or '').strip()}"

    report = traceback.TracebackException.from_exception(error)
    frames = [frame for frame in report.stack if frame.filename.startswith("<cell ")]
    places = [place(frame.filename, frame.lineno, frame.line) for frame in frames]
    if isinstance(error, SyntaxError):
        places.append(place(error.filename, error.lineno, error.text))
        what = f"{type(error).__name__}: {error.msg}"
    else:
        what = "".join(report.format_exception_only()).strip()
    lines = [*list(dict.fromkeys(places))[-4:], what[:2000], _cure(error, away)]
    return "\n".join(filter(None, lines))


def _cure(error: BaseException, away: dict[str, str]) -> str:
    elsewhere = "This page has Python and NumPy only. Download the notebook to use it."
    if isinstance(error, NameError) and error.name in away:
        return f"{error.name} needs {away[error.name]}. {elsewhere}"
    if isinstance(error, ModuleNotFoundError):
        return "This page has Python, NumPy and the core of nnlib. For more, download the notebook."
    if isinstance(error, EOFError):
        return "This page cannot ask you for input. Write the value in the code."
    return ""
