"""Decide which model to use. The simpler one wins unless it is clearly beaten."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from nnlib.tables.evaluation.scores import Measure, Scorer

WORTHWHILE = 0.005  # a smaller gain is no reason to give up a model that can be read
# Several models each get a chance to beat the constant by luck, so that test is the stricter.
AGAINST_CONSTANT, AGAINST_MODEL = 0.99, 0.95
# "Nothing was learnt" needs this much evidence, and intervals that rule out a useful model.
ENOUGH_ROWS, ENOUGH_UNITS = 50, 15
USEFUL_R_SQUARED, USEFUL_AUC = 0.1, 0.65
OURS = ("linear", "network")


class Outcome(StrEnum):
    """What the held-out rows showed about the linear model and the network."""

    LEARNT = "learnt"
    PROBABILITIES = "probabilities"  # better than a constant's, though the classes named are not
    TOO_FEW = "too_few"
    NOTHING = "nothing"


class Decision(NamedTuple):
    """The verdict, before it is put into words."""

    best: str
    outcome: Outcome
    measure: Measure
    trees_win: bool


def has_rare_class(y: np.ndarray) -> bool:
    """Say whether the commonest class outnumbers the rarest by more than three to one."""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts.max() > 3 * counts.min())


def judge(scorer: Scorer, outputs: dict[str, np.ndarray], is_classes: bool) -> Decision:
    """Compare the models' held-out outputs, by one measure after another."""
    measures = [Measure.ACCURACY if is_classes else Measure.R_SQUARED]
    if is_classes:
        # Holding out rows of one class makes it rarer in training, so a trained constant can do
        # worse than chance. The bar to clear is the constant that knows the classes' true shares.
        shares = np.bincount(scorer.y, minlength=outputs["constant"].shape[1]) / len(scorer.y)
        outputs = outputs | {"constant": np.tile(shares, (len(scorer.y), 1))}
        if has_rare_class(scorer.y):
            measures.insert(0, Measure.BALANCED_ACCURACY)
    contests = {measure: _Contest(scorer, measure, outputs, WORTHWHILE) for measure in measures}
    for measure, contest in contests.items():
        if best := contest.winner():
            return Decision(best, Outcome.LEARNT, measure, contest.trees_win())
    measure = next((m for m in measures if contests[m].trees_win()), measures[0])
    trees_win = contests[measure].trees_win()
    if is_classes and (best := _Contest(scorer, "probability_score", outputs, 0).winner()):
        return Decision(best, Outcome.PROBABILITIES, measure, trees_win)

    if is_classes:
        may_be_useful = any(scorer.auc(outputs[model]).high > USEFUL_AUC for model in OURS)
    else:
        gains = [contests[measure].gain(model, "constant") for model in OURS]
        may_be_useful = any(gain[0] + scorer.reach(gain) > USEFUL_R_SQUARED for gain in gains)
    too_few = may_be_useful or len(scorer.y) < ENOUGH_ROWS or scorer.count < ENOUGH_UNITS
    return Decision("constant", Outcome.TOO_FEW if too_few else Outcome.NOTHING, measure, trees_win)


class _Contest:
    """Every model's redrawn scores by one measure."""

    def __init__(
        self, scorer: Scorer, measure: str, outputs: dict[str, np.ndarray], least: float
    ) -> None:
        self.scorer, self.measure, self.outputs, self.least = scorer, measure, outputs, least
        self.scores = {model: getattr(scorer, measure)(a) for model, a in outputs.items()}

    def gain(self, model: str, rival: str) -> np.ndarray:
        gain = self.scores[model] - self.scores[rival]
        if self._is_rough(rival):
            # The variance of a few redrawn groups swings so widely that it would hide even a
            # perfect model's lead. The constant's own error is a steadier unit.
            left = 1 - self.scores[rival]
            return gain * left[0] / left
        return gain

    def beats(self, model: str, rival: str) -> bool:
        gain = self.gain(model, rival)
        level = AGAINST_CONSTANT if rival == "constant" else AGAINST_MODEL
        is_ahead = gain[0] > self.least and gain[0] > self.scorer.reach(gain, level)
        return bool(is_ahead and not self._is_fragile(model, rival))

    def _is_rough(self, rival: str) -> bool:
        is_few = self.scorer.count < ENOUGH_UNITS
        return is_few and self.measure is Measure.R_SQUARED and rival == "constant"

    def _is_fragile(self, model: str, rival: str) -> bool:
        scorer, pair = self.scorer, (self.outputs[model], self.outputs[rival])
        if self._is_rough(rival):
            # Redraws of a few groups say little, so the two intervals must not overlap either.
            own, other = map(scorer.r_squared_estimate, pair)
            return own.low <= other.high
        if self.measure is Measure.BALANCED_ACCURACY and rival != "constant":
            # Merely raising more alarms lifts this score, and any model can do that.
            return bool(scorer.probability_score(pair[0])[0] < scorer.probability_score(pair[1])[0])
        return False

    def winner(self) -> str | None:
        linear, network = (self.beats(model, "constant") for model in OURS)
        if network and (not linear or self.beats("network", "linear")):
            return "network"
        return "linear" if linear else None

    def trees_win(self) -> bool:
        return all(self.beats("trees", rival) for rival in ("constant", *OURS))
