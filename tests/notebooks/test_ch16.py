"""Chapter 16's models equal nnlib's, and its claims hold for another seed."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from nnlib import datasets, language

TEXT = language.encode(datasets.alice()[:2000])
MODELS = {
    "pairs": lambda home: home.Pairs(np.zeros((30, 30))),
    "embedded": lambda home: home.Embedded(3),
    "window": lambda home: home.Window(3, 4, 8),
    "head": lambda home: home.Head(home.train(home.Window(3, 4, 8), TEXT, 5), 6),
}


@pytest.mark.parametrize("kind", MODELS)
def test_the_library_trains_scores_and_writes_as_the_chapter(chapter, kind):
    results = []
    for home in [chapter(16), language]:
        model = home.train(MODELS[kind](home), TEXT, 10, passages=3, length=20, seed=4)
        results.append((home.score(model, TEXT), home.write(model, "the ", 20, 0.8, seed=2)))
    assert results[0] == results[1]
    assert results[0][0] < np.log(30)


@pytest.mark.parametrize("kind", MODELS)
def test_no_model_sees_the_letter_that_it_guesses_or_a_later_one(kind):
    model = language.train(MODELS[kind](language), TEXT, 5, passages=3, length=20)
    places, changed = np.arange(20, 60)[None, :], np.append(TEXT[:40], (TEXT[40:] + 1) % 30)
    before, after = (model.logits(text, places).value[0] for text in (TEXT, changed))
    assert_allclose(before[:21], after[:21], atol=1e-12)
    assert not np.allclose(before[21], after[21])


def test_the_window_deals_each_row_back_to_its_own_place(chapter):
    window, places = chapter(16).window, np.array([[20, 21, 22], [50, 51, 52]])
    assert window.inputs(TEXT, places).value.shape == (2, 3, 48)
    alone = [[window.logits(TEXT, np.array([[p]])).value[0, 0] for p in row] for row in places]
    assert np.shape(alone) == (2, 3, 30)
    assert_allclose(window.logits(TEXT, places).value, alone, atol=1e-12)


def test_attention_is_pytorchs():
    torch = pytest.importorskip("torch")
    head, places = MODELS["head"](language), np.arange(20, 50).reshape(2, 15)
    Q = head.window.inputs(TEXT, places).value @ head.W_query.value
    K = head.window.inputs(TEXT, places - 1).value @ head.W_key.value
    V = head.values.value[TEXT[places - 1]]
    attend = torch.nn.functional.scaled_dot_product_attention
    votes = head.logits(TEXT, places).value - head.window.logits(TEXT, places).value
    assert_allclose(votes, attend(*map(torch.tensor, (Q, K, V)), is_causal=True), atol=1e-10)


def test_a_slip_is_named():
    model = MODELS["pairs"](language)
    with pytest.raises(ValueError, match="no 'A'"):
        language.write(model, "Alice", 5)
    with pytest.raises(ValueError, match="above 0"):
        language.write(model, "alice", 5, temperature=0)
    with pytest.raises(TypeError, match="encode"):
        language.train(model, "alice " * 50, 5)
    with pytest.raises(ValueError, match="Give more"):
        language.score(model, TEXT[:100])


@pytest.mark.parametrize("seed", [0, 1])
def test_the_vowels_lie_together(chapter, seed):
    book = chapter(16)
    model = book.embedded if seed == 0 else book.train(book.Embedded(2, seed), book.training, 800)
    vowels, consonants = (model.embeddings.value[book.encode(s)] for s in ("aeiou", "bcfghkmpstw"))
    within, between = (
        np.linalg.norm(vowels[:, None] - other, axis=2) for other in (vowels, consonants)
    )
    assert within.mean() < between.mean() / 2


def test_with_another_seed_the_window_wins_and_only_the_echo_rewards_a_head(chapter):
    book = chapter(16)
    window = book.train(book.Window(4, seed=1), book.training, 800, seed=1)
    plain, echo = book.validation, book.echo(book.validation)
    head, copier = (
        book.train(book.Head(window, seed=1), text, 120, 2, 128, seed=1)
        for text in (book.training, book.echo(book.training))
    )
    assert book.score(window, plain) < book.score(book.counted, plain) - 0.4
    assert book.score(head, plain) == pytest.approx(book.score(window, plain), abs=0.05)
    assert book.score(copier, echo) < book.score(window, echo) - 0.25


@pytest.mark.parametrize(("word", "wins"), [("flimby", True), ("plonko", False)])
def test_the_head_finds_the_letter_of_a_new_word(chapter, word, wins):
    book = chapter(16)
    numbers = book.encode(f"{' ' * 20}the {word} sat down. the {word[:4]}")
    places = np.arange(20, len(numbers) + 1)[None, :]
    first, second = (
        book.ALPHABET[model.logits(numbers, places).value[0, -1].argmax()]
        for model in (book.window, book.copier)
    )
    attended = book.copier.attention(numbers, places).value[0, -1].argmax()
    assert word not in book.text
    assert book.ALPHABET[numbers[places[0, attended] - 1]] == word[4] != first
    assert (second == word[4]) == wins


def test_what_the_chapter_says_of_the_book(chapter):
    book = chapter(16)
    read = book.decode(book.training)
    assert "the dodo solemnly presented the thimble" in read
    assert read.count("queen") > 3 * read.count("dodo")
    assert book.false > 2 * book.true
