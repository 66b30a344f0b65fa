"""The labs of chapter 16 give the probabilities that nnlib.language gives."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import datasets, labs
from nnlib.language import Embedded, Head, Pairs, Window, encode, softmax, train


@pytest.fixture(scope="module")
def models():
    text = encode(datasets.alice()[:5000])
    window = train(Window(4, 5, 12), text, 40)
    others = [Pairs(np.zeros((30, 30))), Embedded(2), Head(window, 6)]
    return {type(m).__name__: m for m in [window, *(train(m, text, 20, 2, 30) for m in others)]}


@pytest.mark.parametrize("kind", ["Pairs", "Embedded", "Window", "Head"])
def test_the_probabilities_are_pythons(run_js, models, kind):
    texts = {"": "", "Café’s 2!": "cafe's   ", "the cat " * 30: "the cat " * 30}
    found = run_js(
        "ch16/letters",
        "(m, [c, texts]) => texts.map((text) => m.chances(c.model, m.encode(text, c), c, 0.7))",
        [labs.NextLetter(models[kind]).spec["content"], list(texts)],
    )
    for p, plain in zip(found, texts.values(), strict=True):
        numbers = encode(" " * 20 + plain)
        logits = models[kind].logits(numbers, np.arange(20, len(numbers) + 1)[None, -128:])
        assert p == pytest.approx(softmax(logits / 0.7).value[0, -1], abs=0.005)


def test_it_continues_what_she_types(open_lab, models):
    page = open_lab(labs.NextLetter(models["Window"]))
    page.get_by_role("textbox").fill("The Quee")
    page.get_by_role("button", name="Write").click()
    expect(page.get_by_role("textbox")).to_have_value(re.compile(r"^The Quee[a-z ',.]{10,}$"))


def test_the_ring_on_a_letter_expects_what_the_model_does(open_lab, models):
    model = models["Embedded"]
    p = softmax(model.logits(encode("h"), np.array([[1]]))).value[0, 0]
    page = open_lab(labs.MapOfLetters(model, point=model.embeddings.value[encode("h")[0]]))
    expect(page.get_by_role("status")).to_contain_text("nearest to “h”")
    expect(page.get_by_role("status")).to_contain_text(f"at {p.max():.0%}")


def test_the_most_attended_letter_is_named(open_lab, models):
    lab = labs.WhoAttends(models["Head"])
    numbers = encode(" " * 20 + lab.text)
    shares = models["Head"].attention(numbers, np.arange(20, len(numbers) + 1)[None]).value[0, -1]
    status = open_lab(lab).get_by_role("status")
    expect(status).to_contain_text(f", {len(shares) - shares.argmax()} back from")
