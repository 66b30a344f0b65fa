"""The report's plots. Each comes as a PNG picture with a sentence that says what it shows."""

import contextlib
import io
import textwrap
import warnings
from typing import NamedTuple

import matplotlib.style
import numpy as np
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from nnlib import plots, style
from nnlib.tables.evaluation.findings import Findings
from nnlib.tables.evaluation.verdict import NAMES

# Matplotlib's own font has no Chinese, Japanese or Korean. It falls back on these, if installed.
WIDE_FONTS = (
    "Noto Sans CJK SC",
    "Noto Sans CJK JP",
    "Noto Sans SC",
    "Source Han Sans SC",
    "Microsoft YaHei",
    "SimHei",
    "PingFang SC",
    "Hiragino Sans GB",
    "Heiti TC",
    "Arial Unicode MS",
    "WenQuanYi Zen Hei",
    "WenQuanYi Micro Hei",
    "Droid Sans Fallback",
    "Noto Serif CJK JP",
    "Yu Gothic",
    "Malgun Gothic",
)
MOST_POINTS, MOST_BARS, MOST_CLASSES = 3000, 15, 12


class Picture(NamedTuple):
    """A finished plot."""

    title: str
    alt: str
    png: bytes


def font_families() -> list[str]:
    """Return the fonts to try for each letter, in order."""
    # matplotlib lists the machine's fonts when it is first used, and misses any installed since.
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - listed:
        with contextlib.suppress(OSError, RuntimeError, ValueError):  # one that it cannot draw with
            font_manager.fontManager.addfont(path)
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in WIDE_FONTS if name in installed)]


def draw_all(result: Findings) -> list[Picture]:
    """Return the scores, the predictions, the importance and the learning curve."""
    # Without parse_math=False, a column name with two dollar signs would be read as a formula.
    look = {"font.family": font_families(), "text.parse_math": False}
    predictions = _confusion if result.target.classes else _predicted_against_actual
    pictures = []
    with matplotlib.style.context(["default", look]), warnings.catch_warnings():
        # With no font for a name, it is still there in the caption and in the table of columns.
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        for draw in (_scores, predictions, _importance, _learning):
            figure, file = Figure(figsize=(4.2, 3.3), layout="constrained"), io.BytesIO()
            ax = figure.subplots()
            ax.spines[["top", "right"]].set_visible(False)
            title, alt = draw(result, ax)
            figure.savefig(file, format="png", dpi=140, metadata={"Software": None})
            pictures.append(Picture(title, alt, file.getvalue()))
    return pictures


def _shown_model(result: Findings) -> str:
    return "network" if result.best == "constant" else result.best


def _short(text: object, length: int = 24) -> str:
    """Shorten a long name in the middle, since names often differ only at the end."""
    text = str(text)
    length = length if text.isascii() else length * 2 // 3
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-(length // 2) :]}"


def _class_labels(classes: list[str], length: int = 14) -> list[str]:
    """Shorten long class names: to their first words, if that still tells them apart."""
    starts = [textwrap.shorten(name, length, placeholder="…") for name in classes]
    apart = len(set(starts)) == len(classes) and "…" not in starts
    return [_short(name, length) for name in (starts if apart else classes)]


def _scores(result: Findings, ax: Axes) -> tuple[str, str]:
    balanced = result.measure == "balanced accuracy"
    names = (
        ["balanced_accuracy", "balanced_low", "balanced_high"]
        if balanced
        else ["score", "low", "high"]
    )
    scores = result.scores[names]
    for place, (model, (score, low, high)) in enumerate(scores.iterrows()):
        colour = style.PREDICTION if model == "network" else style.BASELINE
        ax.plot([low, high], [place, place], color=colour, linewidth=2)
        ax.plot(score, place, "o", color=colour)
    ax.set_yticks(range(len(scores)), list(scores.index))
    ax.set(xlabel=f"{result.measure} on held-out rows", ylim=(len(scores) - 0.5, -0.5))
    told = ", ".join(f"{model} {score:z.2f}" for model, score in scores[names[0]].items())
    return "Scores, with 95% intervals", f"The {result.measure} of each model: {told}."


def _predicted_against_actual(result: Findings, ax: Axes) -> tuple[str, str]:
    model, name = _shown_model(result), result.target.name
    rows = result.held_out.sample(min(len(result.held_out), MOST_POINTS), random_state=0)
    ax.scatter(rows["actual"], rows[model], s=10, color=style.PREDICTION, alpha=0.5, linewidths=0)
    ends = [rows["actual"].min(), rows["actual"].max()]
    ax.plot(ends, ends, "--", color=style.DATA, label="perfect prediction")
    ax.set(xlabel=f"actual {_short(name, 30)}", ylabel=f"predicted {_short(name)}")
    ax.legend(frameon=False, loc="upper left")
    error = result.scores.loc[model, "mean_absolute_error"]
    alt = f"Predicted against actual {name} on held-out rows. The average miss is {error:.3g}."
    return f"Predictions of {NAMES[model]}", alt


def _confusion(result: Findings, ax: Axes) -> tuple[str, str]:
    model = _shown_model(result)
    pairs = result.held_out[["actual", model]].to_numpy()
    wrong = (pairs[:, 0] != pairs[:, 1]).sum()
    labels = [*_class_labels([str(name) for name in result.target.classes]), "all others"]
    if len(result.target.classes) > MOST_CLASSES:
        common = np.argsort(-np.bincount(pairs[:, 0]), kind="stable")[: MOST_CLASSES - 1]
        pairs = np.where(np.isin(pairs, common), pairs, len(labels) - 1)
    with matplotlib.rc_context({"font.size": 10 if len(np.unique(pairs)) < 7 else 7}):
        plots.confusion(pairs[:, 0], pairs[:, 1], [labels[k] for k in np.unique(pairs)], ax)
    if max(map(len, labels[:-1])) > 3:
        for label in ax.get_xticklabels():
            label.set(rotation=35, horizontalalignment="right")
    alt = f"Actual against predicted class: {wrong:,} of {len(pairs):,} held-out rows are wrong."
    return f"Confusion matrix of {NAMES[model]}", alt


def _importance(result: Findings, ax: Axes) -> tuple[str, str]:
    top = result.importance.head(MOST_BARS)
    places = np.arange(len(top))
    ax.barh(places, top["fall"], xerr=top["spread"], color=style.PREDICTION, ecolor=style.DATA)
    ax.set_yticks(places, [_short(name) for name in top.index], fontsize=9)
    ax.invert_yaxis()
    ax.set_xlabel(f"fall in {result.measure}")
    alt = (
        f"Shuffling {top.index[0]} lowers the held-out score most, by {top['fall'].iloc[0]:z.2f}. "
        "The whiskers show the spread over folds. This is what the model leans on, not what "
        "causes the target."
    )
    return f"Importance to {NAMES[_shown_model(result)]}", alt


def _learning(result: Findings, ax: Axes) -> tuple[str, str]:
    assert result.models.network is not None
    history = result.models.network.history_
    plots.learning_curve(history, ax)
    ax.set(
        xlabel="epoch", ylabel="cross-entropy" if result.target.classes else "mean squared error"
    )
    losses = history["loss"]
    alt = f"Training loss goes from {losses[0]:.3g} to {losses[-1]:.3g} in {len(losses):,} epochs."
    return "Learning curve of the final network", alt
