"""The labs of chapter 16, The next letter."""

from typing import Any

from nnlib.labs.base import Lab
from nnlib.labs.controls import ladder, shared
from nnlib.language import ALPHABET, FIRST, PASSAGE

PARTS = {
    "Pairs": ["table"],
    "Embedded": ["embeddings", "W", "b"],
    "Window": ["embeddings", "W1", "b1", "W2", "b2"],
    "Head": ["W_query", "W_key", "values"],
}


def _described(model: Any) -> dict[str, Any]:
    """A model as plain values. It is known by its class's name, so the reader's own will do."""
    kind = type(model).__name__
    described = {"kind": kind} | {part: getattr(model, part).value.round(3) for part in PARTS[kind]}
    return described | ({"window": _described(model.window)} if kind == "Head" else {})


class _ModelLab(Lab):
    kinds = list(PARTS)

    def __init__(self, model: Any, **values: Any) -> None:
        if type(model).__name__ not in self.kinds:
            raise ValueError(f"Give this lab a model of chapter 16: {', '.join(self.kinds)}.")
        self._model = _described(model)
        super().__init__(**values)

    def content(self) -> dict[str, Any]:
        return {"alphabet": ALPHABET, "first": FIRST, "passage": PASSAGE, "model": self._model}


class NextLetter(_ModelLab):
    """A model's probabilities for the letter after ``text``, and the text that it writes."""

    module = "next_letter"
    title = "The next letter"
    hint = "Type a start. The bars show what the model expects next, and ␣ is a space."

    text = shared("alice wa")
    temperature = ladder(1.0, [0.1, 0.2, 0.3, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0], "temperature")


class MapOfLetters(_ModelLab):
    """The embeddings of an ``Embedded(width=2)``, and what it expects after any ``point``."""

    module = "map_of_letters"
    title = "The map of the letters"
    hint = "Drag the ring, or move it with the arrow keys. ␣ is a space."
    kinds = ["Embedded"]

    point = shared([0, 0])

    def __init__(self, model: Any, **values: Any) -> None:
        if hasattr(model, "embeddings") and model.embeddings.value.shape[1] != 2:
            raise ValueError("A map has room for two numbers a letter. Use Embedded(width=2).")
        super().__init__(model, **values)


class WhoAttends(_ModelLab):
    """Where a trained ``Head`` looks in ``text``, as it guesses the next letter."""

    module = "who_attends"
    title = "Who attends to whom"
    hint = "Type or delete letters. The more purple a letter is, the more attention it gets."
    kinds = ["Head"]

    text = shared("the flimby sat down. the flim")
