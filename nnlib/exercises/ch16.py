"""The exercises of chapter 16, The next letter."""

from typing import Any

import numpy as np

from nnlib.exercises.ch04 import whole_numbers
from nnlib.exercises.edges import fractions, zeros
from nnlib.exercises.kinds import Choice, Code, Number


def _a_text(rng: np.random.Generator) -> dict[str, Any]:
    letters = int(rng.integers(2, 4))
    return {"numbers": rng.integers(letters, size=rng.integers(4, 9)), "letters": letters}


def _chances(slip: str = "") -> Any:
    """The table of pairs, with this slip."""

    def chances(numbers: np.ndarray, letters: int) -> np.ndarray:
        last, following = np.eye(letters)[numbers[:-1]], np.eye(letters)[numbers[1:]]
        seen = last.T @ following
        if slip == "wrapped":
            seen[numbers[-1], numbers[0]] += 1
        counts = {"once": 1 + (seen > 0), "zero": seen, "turned": 1 + seen.T}.get(slip, 1 + seen)
        return counts / counts.sum(axis=1, keepdims=slip != "flat")

    return chances


def _some_chances(rng: np.random.Generator) -> dict[str, Any]:
    p = (1 + rng.multinomial(16, rng.dirichlet(np.ones(4)))) / 20
    return {"p": p, "least": round(float(rng.choice(p)) - 0.02, 2)}


def _scaled(kept: np.ndarray) -> np.ndarray:
    return kept / kept.sum()


def _a_passage(rng: np.random.Generator) -> dict[str, Any]:
    places, width, outputs = rng.integers(2, 4, size=3).tolist()
    Q, K = whole_numbers(rng, 2, places, width) / 2
    return {"Q": Q, "K": K, "V": whole_numbers(rng, places, outputs)}


def _attend(slip: str = "") -> Any:
    """Masked attention, with this slip."""

    def attend(Q: np.ndarray, K: np.ndarray, V: np.ndarray) -> np.ndarray:
        scores = Q @ K.T / (1 if slip == "unscaled" else np.sqrt(Q.shape[1]))
        allowed = np.tri(len(Q), dtype=bool) | (slip in ("unmasked", "late"))
        powers = np.where(allowed, np.exp(scores), 1 if slip == "zero" else 0)
        shares = powers / powers.sum(axis=0 if slip == "axis" else 1, keepdims=True)
        return (np.tril(shares) if slip == "late" else shares) @ V

    return attend


EXERCISES = {
    "16.1": Number(
        "A query gives three letters the scores 2, 2 and 9. Their values are 4, 10 and 100. The "
        "third letter comes later in the text, so it is masked. What does attention return?",
        right=7,
        why="The two equal scores get half each, and the masked letter gets nothing.",
        wrong={
            28: "You multiplied by the scores. Softmax first turns them into shares.",
            14: "The shares add up to 1, so the result is a mean of the values and not their sum.",
            100: "That letter fits best, but it is masked: its score becomes minus infinity.",
            38: "The masked letter gets no share at all.",
        },
        otherwise="Mask the scores, turn them into shares, and take that share of each value.",
    ),
    "16.2": Choice(
        "A chatbot gives you a wrong date. You lower its temperature to nearly 0 and ask again. "
        "What should you expect?",
        options={
            "The right date, since it is now more careful": "The temperature changes no weight "
            "and no order among the logits. The first choice may itself be wrong.",
            "The date that it finds likeliest, every time": "The first choice gets nearly all "
            "the probability, whether it is true or not.",
            "A different date each time": "That is what a high temperature does.",
            "It will say that it does not know": "Only if those were already its likeliest words.",
        },
        right="The date that it finds likeliest, every time",
    ),
    "16.3": Code(
        inputs=_a_text,
        edges={
            "a letter that never appears": lambda rng, given: {"letters": given["letters"] + 1},
            "one pair many times": lambda rng, given: {"numbers": np.tile(given["numbers"][:2], 4)},
        },
        solution=_chances(),
        mistakes={
            "The table is turned. The row is the last letter, and the column is the next.": (
                _chances("turned")
            ),
            "A pair that comes several times was counted once. Add 1 for each place.": (
                _chances("once")
            ),
            "The counts started at 0. Start them at 1.": _chances("zero"),
            "The totals are flat, so they divided the columns. Use keepdims=True.": (
                _chances("flat")
            ),
            "The loop began at place 0, where place - 1 means the last letter. Begin at 1.": (
                _chances("wrapped")
            ),
        },
    ),
    "16.4": Code(
        inputs=_some_chances,
        edges={
            "a probability that equals least": lambda rng, given: {
                "least": float(np.sort(given["p"])[-2])
            },
            "nothing to drop": lambda rng, given: {"least": 0.0},
        },
        solution=lambda p, least: _scaled(p * (p >= least)),
        mistakes={
            "What is left no longer adds up to 1. Divide by its total.": (
                lambda p, least: p * (p >= least)
            ),
            "A probability that equals least was dropped. Keep it.": (
                lambda p, least: _scaled(p * (p > least))
            ),
            "The dropped letters are gone from the array. Keep their places, with a 0.": (
                lambda p, least: _scaled(p[p >= least])
            ),
        },
    ),
    "16.5": Code(
        inputs=_a_passage,
        edges={
            "one place": lambda rng, given: {name: rows[:1] for name, rows in given.items()},
            **fractions("Q", "K", "V"),
            **zeros("Q"),
        },
        solution=_attend(),
        mistakes={
            "There is no mask, so places attend to later ones.": _attend("unmasked"),
            "The scores were not divided by the root of the width.": _attend("unscaled"),
            "Later places were given a score of 0, which still earns a share. They need minus "
            "infinity.": _attend("zero"),
            "The mask came after softmax, so the shares no longer add up to 1.": _attend("late"),
            "Softmax ran down the columns. Each query's row must add up to 1.": _attend("axis"),
        },
    ),
}
