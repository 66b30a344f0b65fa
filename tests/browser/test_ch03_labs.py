import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import labs


def drawn(page):
    return page.evaluate("document.querySelector('.nn-mount').model.get('drawn')")


def test_the_hinge_and_slope_of_the_worked_example(open_lab):
    page = open_lab(labs.OneHinge(w1=2, b1=-6, w2=-3, b2=10))
    expect(page.locator(".nn-numbers b")).to_have_text(["3.00", "−6.00"])


def test_the_three_units_add_up_as_in_the_chapter(open_lab, chapter):
    total = chapter(3).predict(10, chapter(3).units, 0)
    expect(open_lab(labs.ThreeUnits()).get_by_role("status")).to_contain_text(f"{total:.2f}")


def test_seattle_scores_as_in_the_chapter(open_lab, chapter):
    ch = chapter(3)
    values = {}
    for letter, (_, b1, w2) in zip("abc", ch.seasons, strict=True):
        values |= {f"day_{letter}": -b1, f"w2_{letter}": w2}
    curves = [ch.predict(ch.day, ch.seasons, 8), ch.w * ch.day + ch.b]
    scores = [f"{np.mean((curve - ch.temperature) ** 2):.1f}" for curve in curves]
    expect(open_lab(labs.BeatTheLine(**values)).locator(".nn-numbers b")).to_have_text(scores)


@pytest.mark.parametrize("units", [1, 7, 50])
def test_the_largest_gap_is_that_of_join_the_dots(open_lab, chapter, units):
    lab = labs.DrawACurve(units=units)
    x, y = lab.content()["x"], lab.content()["shapes"]["waves"]
    dots = np.linspace(-10, 10, units + 1)
    copy = chapter(3).predict(x, *chapter(3).join_the_dots(dots, np.interp(dots, x, y)))
    expect(open_lab(lab).locator(".nn-numbers b").first).to_have_text(f"{abs(copy - y).max():.2f}")


def test_a_curve_is_drawn_by_pointer_and_by_keyboard(open_lab):
    page = open_lab(labs.DrawACurve())
    box = page.locator(".nn-frame").bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 60)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 2, box["y"] + 60)
    page.mouse.up()
    assert len(drawn(page)) == 101 and len(set(drawn(page))) == 1

    page.get_by_role("button", name="Reset").click()
    assert drawn(page) == []
    page.locator(".nn-frame").press("ArrowUp")
    start = labs.DrawACurve().content()["shapes"]["waves"][0]
    assert drawn(page)[0] == pytest.approx(start + 0.4)


def test_a_dragged_hinge_follows_the_mouse(open_lab):
    page = open_lab(labs.BeatTheLine())
    a, b, c = (box.bounding_box() for box in page.locator(".nn-handle").all())
    page.mouse.move(b["x"] + 3, b["y"] + 8)  # off its centre, so that a jump would show
    page.mouse.down()
    page.mouse.move(b["x"] + 3 + (c["x"] - a["x"]) / 10, b["y"] - 50)
    page.mouse.up()
    expect(page.get_by_label("Unit B: hinge")).to_have_value(str(170 + (300 - 40) // 10))
    expect(page.get_by_label("Unit A: hinge")).to_have_value("40")


def test_the_verdict_agrees_with_the_score_as_it_is_written(open_lab, chapter):
    ch, found = chapter(3), {}
    line = np.mean((ch.w * ch.day + ch.b - ch.temperature) ** 2)
    # Lift the chapter's curve until its error is just under the best line's, but rounds to it.
    for b2 in np.arange(8, 30, 0.002):
        found[np.mean((ch.predict(ch.day, ch.seasons, b2) - ch.temperature) ** 2)] = b2
    score = max(score for score in found if score < line)
    assert round(score, 1) == round(line, 1)
    values = {"b2": found[score]}
    for letter, (_, b1, w2) in zip("abc", ch.seasons, strict=True):
        values |= {f"day_{letter}": -b1, f"w2_{letter}": w2}
    expect(open_lab(labs.BeatTheLine(**values)).get_by_role("status")).to_contain_text("level with")
