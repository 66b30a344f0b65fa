import re

import numpy as np
import pytest
from playwright.sync_api import expect

from nnlib import labs
from nnlib.activations import sigmoid
from nnlib.losses import mse


def test_the_first_network_scores_as_nnlib_does_and_learns(open_lab):
    lab = labs.FirstNetwork()
    x, y, steepness, _ = lab.content().values()
    units = sigmoid(steepness * (x[:, None] - [lab.place_a, lab.place_b]))
    score = mse(y, units @ np.array([lab.height_a, lab.height_b]))
    page = open_lab(lab)
    expect(page.get_by_role("status")).to_contain_text(f"score {score:.2f}. Below")
    page.get_by_role("button", name="Let it learn").click()
    expect(page.get_by_role("status")).to_contain_text("That is a close fit")


@pytest.mark.parametrize("start", [(-2, 4, -3, 0.5), (4, -5, 4, -5), (0, 0, 0, 0)])
def test_learning_ends_in_a_fit_or_a_word_on_being_stuck(open_lab, start):
    names = ["place_a", "height_a", "place_b", "height_b"]
    page = open_lab(labs.FirstNetwork(**dict(zip(names, start, strict=True))))
    page.clock.install()
    page.get_by_role("button", name="Let it learn").click()
    page.clock.run_for("01:00")  # as much as a reader would watch, in a moment
    assert re.search("That is a close fit|is stuck", page.locator(".nn-sentence").text_content())
    page.get_by_label("Unit A: height").fill("-4.5")
    expect(page.locator(".nn-sentence")).not_to_contain_text("stuck")
