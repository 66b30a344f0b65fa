"""Say in one sentence which model to use. The simpler one wins unless it is clearly beaten."""

from collections.abc import Callable

import numpy as np

from nnlib.tables.evaluation.scores import Scorer

WORTHWHILE = 0.005  # a smaller gain is no reason to give up a model that can be read
NAMES = {"constant": "the constant", "linear": "the linear model", "network": "the network"}
SENTENCES = {
    "network": "Use the network: its {measure} on held-out rows is {network}, against {linear} "
    "for the linear model and {constant} for a constant.",
    "linear": "Use the linear model: its {measure} on held-out rows is {linear}, against "
    "{constant} for a constant, and the network ({network}) does not clearly beat it.",
    "weak": "Use only the probabilities of {best}: they are better than a constant's, but neither "
    "model names the class clearly more often ({measure} {linear} and {network} against "
    "{constant}).",
    "constant": "Nothing was learnt: on held-out rows, neither the linear model nor the network "
    "does clearly better than a constant ({measure} {linear} and {network} against {constant}).",
}


def has_rare_class(y: np.ndarray) -> bool:
    """Say whether the commonest class outnumbers the rarest by more than three to one."""
    counts = np.unique(y, return_counts=True)[1]
    return bool(counts.max() > 3 * counts.min())


def judge(scorer: Scorer, outputs: dict[str, np.ndarray], is_classes: bool) -> tuple[str, str, str]:
    """Return the model to use, the measure that the choice rests on, and the verdict."""
    measures = {"accuracy": scorer.accuracy} if is_classes else {"R²": scorer.r_squared}
    if is_classes and has_rare_class(scorer.y):
        measures = {"balanced accuracy": scorer.balanced_accuracy} | measures
    rivals = {"constant": outputs["constant"]}
    if is_classes:
        # Holding out rows of one class makes it rarer in training, so a trained constant can do
        # worse than chance. The bar to clear is the constant that knows the classes' true shares.
        shares = np.bincount(scorer.y, minlength=outputs["constant"].shape[1]) / len(scorer.y)
        rivals["constant"] = np.tile(shares, (len(scorer.y), 1))

    def best_by(measure: Callable[[np.ndarray], np.ndarray], least: float) -> str | None:
        return _choose(scorer, {m: measure(a) for m, a in (outputs | rivals).items()}, least)

    for name, measure in measures.items():
        scores = {m: f"{measure(a)[0]:z.2f}" for m, a in outputs.items()}
        if best := best_by(measure, WORTHWHILE):
            return best, name, SENTENCES[best].format(measure=name, **scores)
    if is_classes and (best := best_by(scorer.probability_score, 0)):
        return best, name, SENTENCES["weak"].format(measure=name, best=NAMES[best], **scores)
    return "constant", name, SENTENCES["constant"].format(measure=name, **scores)


def _choose(scorer: Scorer, scores: dict[str, np.ndarray], least: float) -> str | None:
    def beats(model: str, rival: str, level: float) -> bool:
        gain = scores[model] - scores[rival]
        return bool(gain[0] > least and scorer.interval(gain, level)[0] > 0)

    # Two models each get a chance to beat the constant by luck, so that test is the stricter.
    linear, network = (beats(model, "constant", 0.99) for model in ("linear", "network"))
    if network and (not linear or beats("network", "linear", 0.95)):
        return "network"
    return "linear" if linear else None
