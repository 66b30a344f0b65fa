import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import datasets, labs
from nnlib.activations import relu, relu_slope
from nnlib.labs.ch04 import START
from nnlib.labs.ch06 import STEPS


def numbers(texts):
    return [float(re.search(r"-?[\d.]+$", text.replace("−", "-"))[0]) for text in texts]


def starting_names(rows, row):
    """What the stepper's code needs before its first line."""
    X, y = datasets.five_rows()
    names = {"np": np, "relu": relu, "relu_slope": relu_slope}
    if rows == "all":
        return names | {"X": X, "y": y, "n": 5} | {key: np.array(v) for key, v in START.items()}
    flat = {key.lower(): np.squeeze(value) for key, value in START.items()}
    return names | {"x": X[row, 0], "y": y[row, 0]} | flat


@pytest.mark.parametrize(("rows", "row"), [("one", 1), ("one", 2), ("all", 4)])
def test_each_step_shows_what_its_own_line_of_code_computes(open_lab, rows, row):
    page, names = open_lab(labs.Stepper(rows=rows, row=row)), starting_names(rows, row)
    for step in STEPS:
        line = step.code[rows == "all"]
        exec(line, names)
        result = names[line.split()[0]]
        shape = str(result.shape) if result.shape else "number"
        expect(page.locator('[aria-current="step"] span')).to_have_text([line, shape])
        shown = numbers(page.locator(".nn-stepper-result span").all_inner_texts())
        np.testing.assert_allclose(shown, np.ravel(result), atol=5.1e-5)

        own = result[row] if np.shape(result)[:1] == (5,) else np.ravel(result)
        lit = 'rect[fill="var(--nn-highlight)"] + text' + (" + text" if line[0] == "d" else "")
        np.testing.assert_allclose(numbers(page.locator(lit).all_text_contents()), own, atol=5.1e-4)
        direction = "gradient" if line[0] == "d" else "prediction"
        assert page.locator(f'path[stroke="var(--nn-{direction})"]').count() > 0

        for working in page.locator(".nn-stepper-sum").all_inner_texts():
            sum_shown, answer = working.split(": ")[-1].split(" = ")
            python = sum_shown.replace("−", "-").replace("×", "*").replace("²", "**2")
            answers = numbers(answer.split(" a nudge gives "))
            assert len(answers) == (2 if line[0] == "d" else 1)
            np.testing.assert_allclose(answers, eval(python, {"relu": relu}), atol=1e-3)
        page.get_by_role("button", name="Next").click()


def test_going_round_again_makes_the_chapters_update_and_reset_undoes_it(open_lab, chapter):
    book, page = chapter(6), open_lab(labs.Stepper(rows="all", step=12))
    expect(page.locator(".nn-sentence")).to_contain_text(f"{book.loss:.4f} to {book.after:.4f}")
    page.get_by_role("button", name="Again").click()
    read = "document.querySelector('.nn-mount').model.get('parameters')"
    for name, value in page.evaluate(read).items():
        np.testing.assert_allclose(value, getattr(book, f"new_{name}"))
    expect(page.get_by_role("note")).to_contain_text("Round 2.")
    page.get_by_role("button", name="Reset").click()
    assert page.evaluate(read) == START
    expect(page.get_by_role("note")).to_be_hidden()


def test_the_keyboard_picks_a_line_and_goes_back(open_lab):
    page = open_lab(labs.Stepper())
    page.get_by_role("button", name="da1 = w2 * dy_hat").press("Enter")
    expect(page.locator(".nn-sentence")).to_contain_text("−0.768 and −0.192")
    page.get_by_role("button", name="Back").press("Enter")
    expect(page.locator('[aria-current="step"]')).to_contain_text("db2 = dy_hat")


@pytest.mark.parametrize("row", [1, 2, 4])
def test_the_nudge_and_the_chain_rule_are_the_chapters(open_lab, chapter, row):
    book, parameters = chapter(6), [np.array(value) for value in START.values()]
    rows = book.X[[row]], book.y[[row]]
    nudged = book.network_loss(*rows, parameters[0] + [0.02, 0], *parameters[1:])
    measured = (nudged - book.network_loss(*rows, *parameters)) / 0.02
    exact = book.backpropagate(*rows, *parameters)[0][0, 0]
    shown = open_lab(labs.PassTheNudge(row=row)).locator(".nn-numbers b").all_inner_texts()
    np.testing.assert_allclose(numbers(shown), [measured, exact], atol=0.0051)
