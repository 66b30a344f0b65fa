"""Models of the next letter: chapter 16's code, plus checks on input.

A text is a flat array of ``numbers``, one for each letter. A model's ``logits`` are for the
letters at some ``places`` in it, and come from earlier letters only. ``places`` has the shape
(passages, length), and the logits have the shape (passages, length, 30).

>>> decode(encode("said alice."))
'said alice.'
"""

from typing import Any

import numpy as np

from nnlib.autodiff import Node, as_node, exp, gradients, log, mean, relu, total
from nnlib.checks import check_count
from nnlib.optimizers import Adam

ALPHABET = " ',.abcdefghijklmnopqrstuvwxyz"
LETTERS = len(ALPHABET)
FIRST = 20  # the first place that is predicted, so that every model has letters to look back at
PASSAGE = 128


def encode(text: str) -> np.ndarray:
    if unknown := sorted(set(text) - set(ALPHABET)):
        raise ValueError(
            f"The alphabet has no {unknown[0]!r}. Use small letters from a to z, spaces, "
            "apostrophes, commas and full stops."
        )
    return np.array([ALPHABET.index(letter) for letter in text])


def decode(numbers: Any) -> str:
    return "".join(ALPHABET[number] for number in numbers)


def pick(table: Node, rows: np.ndarray) -> Node:
    """Look up rows of a table. A row that is picked twice collects both slopes."""

    def send_back(d: np.ndarray) -> np.ndarray:
        one_hot = np.eye(len(table.value))[rows.ravel()]
        return one_hot.T @ d.reshape(rows.size, -1)

    return Node(table.value[rows], [(table, send_back)])


def reshape(a: Node, shape: tuple[int, ...]) -> Node:
    return Node(a.value.reshape(shape), [(a, lambda d: d.reshape(a.value.shape))])


def transpose(a: Node) -> Node:
    return Node(a.value.mT, [(a, lambda d: d.mT)])


def softmax(logits: Any) -> Node:
    logits = as_node(logits)
    powers = exp(logits - logits.value.max(axis=-1, keepdims=True))
    return powers / total(powers, axis=-1)


def loss(model: Any, numbers: np.ndarray, places: np.ndarray) -> Node:
    """The mean cross-entropy of the letters at these places."""
    one_hot = np.eye(LETTERS)[numbers[places]]
    return -mean(log(total(softmax(model.logits(numbers, places)) * one_hot, axis=-1)))


def score(model: Any, numbers: np.ndarray) -> float:
    """The loss on a whole text, cut into passages."""
    _check_length(numbers, PASSAGE)
    starts = np.arange(FIRST, len(numbers) - PASSAGE, PASSAGE)
    return float(loss(model, numbers, starts[:, None] + np.arange(PASSAGE)).value)


def train(
    model: Any, numbers: np.ndarray, steps: int, passages: int = 128, length: int = 1, seed: int = 0
) -> Any:
    """Train with Adam on random passages, at a rate that falls to zero. Returns the model."""
    for name, count in [("steps", steps), ("passages", passages), ("length", length)]:
        check_count(name, count)
    _check_length(numbers, length)
    rng = np.random.default_rng(seed)
    optimizers = [Adam() for _ in model.parameters]
    for step in range(steps):
        places = rng.integers(FIRST, len(numbers) - length, (passages, 1)) + np.arange(length)
        slopes = gradients(loss(model, numbers, places), model.parameters)
        for optimizer, node, slope in zip(optimizers, model.parameters, slopes, strict=True):
            optimizer.step(node.value, slope, 0.02 * (1 - step / steps))
    return model


def write(model: Any, start: str, count: int, temperature: float = 1.0, seed: int = 0) -> str:
    """Continue a text by ``count`` letters, each drawn from the model's probabilities."""
    if not temperature > 0:
        raise ValueError("The temperature must be above 0. For the likeliest letter, try 0.01.")
    rng = np.random.default_rng(seed)
    numbers = encode(" " * FIRST + start)
    for _ in range(count):
        places = np.arange(FIRST, len(numbers) + 1)[None, -PASSAGE:]
        logits = model.logits(numbers, places).value[0, -1]
        numbers = np.append(numbers, rng.choice(LETTERS, p=softmax(logits / temperature).value))
    return decode(numbers[FIRST:])


class Pairs:
    """A table with a row of logits for each letter."""

    def __init__(self, table: np.ndarray) -> None:
        self.table = Node(table)
        self.parameters = [self.table]

    def logits(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        return pick(self.table, numbers[places - 1])


class Embedded:
    """Each letter is a point with ``width`` coordinates, and one layer reads the last point."""

    def __init__(self, width: int, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.embeddings = Node(rng.normal(size=(LETTERS, width)))
        self.W, self.b = Node(np.zeros((width, LETTERS))), Node(np.zeros(LETTERS))
        self.parameters = [self.embeddings, self.W, self.b]

    def logits(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        return pick(self.embeddings, numbers[places - 1]) @ self.W + self.b


class Window:
    """A hidden layer reads the embeddings of the last ``size`` letters."""

    def __init__(self, size: int, width: int = 12, units: int = 96, seed: int = 0) -> None:
        check_count("size", size)
        if size >= FIRST:
            raise ValueError(f"A window holds at most {FIRST - 1} letters, not {size}.")
        rng = np.random.default_rng(seed)
        self.size, inputs = size, size * width
        self.embeddings = Node(rng.normal(size=(LETTERS, width)))
        self.W1 = Node(rng.normal(0, np.sqrt(2 / inputs), (inputs, units)))
        self.W2 = Node(np.zeros((units, LETTERS)))
        self.b1, self.b2 = Node(np.zeros(units)), Node(np.zeros(LETTERS))
        self.parameters = [self.embeddings, self.W1, self.b1, self.W2, self.b2]

    def inputs(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        before = numbers[places[:, :, None] + np.arange(-self.size, 0)]
        return reshape(pick(self.embeddings, before), (*places.shape, -1))

    def logits(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        rows = reshape(self.inputs(numbers, places), (places.size, -1))
        logits = relu(rows @ self.W1 + self.b1) @ self.W2 + self.b2
        return reshape(logits, (*places.shape, LETTERS))


def mask(length: int) -> np.ndarray:
    """What to add to the scores, so that no place attends to a later one."""
    return np.triu(np.full((length, length), -np.inf), 1)


class Head:
    """One head of attention, which adds its votes to the logits of a trained `Window`."""

    def __init__(self, window: Window, width: int = 24, seed: int = 0) -> None:
        inputs = len(window.W1.value)
        start = np.random.default_rng(seed).normal(0, np.sqrt(1 / inputs), (inputs, width))
        self.window, self.width = window, width
        self.W_query, self.W_key = Node(start), Node(start.copy())
        self.values = Node(3 * np.eye(LETTERS))
        self.parameters = [self.W_query, self.W_key, self.values]

    def scores(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        queries = self.window.inputs(numbers, places).value @ self.W_query
        keys = self.window.inputs(numbers, places - 1).value @ self.W_key
        return (queries / np.sqrt(self.width)) @ transpose(keys)

    def attention(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        return softmax(self.scores(numbers, places) + mask(places.shape[1]))

    def logits(self, numbers: np.ndarray, places: np.ndarray) -> Node:
        votes = self.attention(numbers, places) @ pick(self.values, numbers[places - 1])
        return self.window.logits(numbers, places).value + votes


def _check_length(numbers: np.ndarray, length: int) -> None:
    if isinstance(numbers, str):
        raise TypeError("Turn the text into numbers first, with encode(text).")
    if len(numbers) <= FIRST + length:
        raise ValueError(f"The text has {len(numbers)} letters. Give more than {FIRST + length}.")
