import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import labs
from nnlib.losses import mse


def signed(value, decimals=2):
    return f"{value:z.{decimals}f}".replace("-", "−")


def test_the_squares_are_square_and_their_mean_is_the_loss(open_lab, chapter):
    book, page = chapter(5), open_lab(labs.ErrorsAsSquares(w=2.5, b=3))
    error = (2.5 * book.x + 3 - book.y).ravel()
    losses = [np.mean(error**2), mse(book.y, book.best_w * book.x + book.best_b)]
    expect(page.locator(".nn-numbers b")).to_have_text([signed(loss) for loss in losses])
    boxes = "rects => rects.map((r) => [r.width.baseVal.value, r.height.baseVal.value])"
    widths, heights = np.array(page.locator(".nn-figure rect").evaluate_all(boxes)).T
    np.testing.assert_allclose(widths, heights)
    np.testing.assert_allclose(widths / widths.sum(), abs(error) / abs(error).sum(), rtol=1e-4)


@pytest.mark.parametrize(
    ("rate", "verdict"),
    [(0.02, "short of the bottom"), (0.15, "lands lower"), (0.21, "lands higher")],
)
def test_the_bowl_takes_the_chapters_steps(open_lab, chapter, rate, verdict):
    book, w = chapter(5), 0.5
    for _ in range(3):
        w -= rate * book.line_gradient(book.x, book.y, w, 4)[0]
    loss, slope = book.line_loss(book.x, book.y, w, 4), book.line_gradient(book.x, book.y, w, 4)[0]
    page = open_lab(labs.DownTheBowl(start=0.5, learning_rate=rate, steps=3))
    expect(page.locator(".nn-numbers b")).to_have_text([signed(w, 3), signed(loss), signed(slope)])
    expect(page.locator(".nn-sentence")).to_contain_text(verdict)


@pytest.mark.parametrize("rate", [0.02, 0.21])
def test_the_walk_is_the_chapters_descent(open_lab, chapter, rate):
    book = chapter(5)
    w, b, losses = book.descend(book.x, book.y, rate, 20)
    dw, db = book.line_gradient(book.x, book.y, w, b)
    page = open_lab(labs.WalkTheSurface(start_w=0, start_b=0, learning_rate=rate, steps=20))
    shown = [signed(w), signed(b), signed(losses[-1]), f"({signed(dw)}, {signed(db)})"]
    expect(page.locator(".nn-numbers b")).to_have_text(shown)


def test_a_click_on_the_map_moves_the_start_and_play_walks_on(open_lab):
    page = open_lab(labs.WalkTheSurface(steps=98))
    page.locator(".nn-draggable").click(position={"x": 250, "y": 40})
    model = "document.querySelector('.nn-mount').model"
    assert page.evaluate(f"{model}.get('start_w') > 2 && {model}.get('start_b') > 10")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".nn-sentence")).to_contain_text("After 100 steps")


@pytest.mark.parametrize(
    ("b", "said"), [(6.2, r"is 11\.98\..*Well done"), (5.7, r"is 12\.\d\d\..*get below 12\?")]
)
def test_the_squares_ask_only_for_a_loss_that_she_has_not_reached(open_lab, b, said):
    page = open_lab(labs.ErrorsAsSquares(w=2, b=b))
    expect(page.get_by_role("status")).to_contain_text(re.compile(said))
