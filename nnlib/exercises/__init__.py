"""Exercises that answer back. Chapter 3's are in ``ch03.py``, and so on."""

from collections.abc import Callable
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from nnlib.exercises.judging import Verdict, judge
from nnlib.exercises.kinds import Choice, Code, Number

if TYPE_CHECKING:
    from nnlib.exercises.question import QuestionLab

__all__ = ["Verdict", "ask", "check"]


def ask(number: str, answer: str | float = "") -> "QuestionLab":
    """Show the choice or number question with this number, such as ``"3.1"``.

    It starts with ``answer`` filled in, if you give one.
    """
    # Imported here, so that `check` needs NumPy alone and can run on the web page.
    from nnlib.exercises.question import QuestionLab

    exercise = find(number)
    if isinstance(exercise, Code):
        raise ValueError(f'Exercise {number} asks for code. Run check("{number}", your_function).')
    return QuestionLab(number, exercise, str(answer))


def check(number: str, function: Callable[..., Any]) -> Verdict:
    """Try your ``function`` on random inputs and edge cases, and say what is wrong, if anything."""
    exercise = find(number)
    if not isinstance(exercise, Code):
        raise ValueError(f'Exercise {number} is a question. Run ask("{number}").')
    return judge(exercise, function)


def find(number: str) -> Choice | Number | Code:
    """The exercise with this number."""
    chapter = str(number).partition(".")[0]
    module = f"{__name__}.ch{chapter:0>2}"
    known = import_module(module).EXERCISES if chapter.isdigit() and find_spec(module) else {}
    if str(number) not in known:
        cure = f"This chapter has {', '.join(known)}." if known else 'Numbers look like "3.1".'
        raise ValueError(f"There is no exercise {number!r}. {cure}")
    return known[str(number)]
