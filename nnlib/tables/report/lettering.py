"""Put a table's own names and numbers on a figure: as typed, in any script, and short enough."""

import contextlib
import textwrap

from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from nnlib.tables.report.words import amount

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


def font_families() -> list[str]:
    """Return the fonts to try for each letter, in order."""
    # matplotlib lists the machine's fonts when it is first used, and misses any installed since.
    listed = {font.fname for font in font_manager.fontManager.ttflist}
    for path in set(font_manager.findSystemFonts()) - listed:
        with contextlib.suppress(OSError, RuntimeError, ValueError):  # one that it cannot draw with
            font_manager.fontManager.addfont(path)
    installed = set(font_manager.get_font_names())
    return ["DejaVu Sans", *(name for name in WIDE_FONTS if name in installed)]


def as_typed(ax: Axes) -> None:
    """Give every text a font that has its letters, and read no $x$ as a formula."""
    texts = ax.findobj(Text)
    is_plain = all(text.get_text().isascii() for text in texts)
    families = [] if is_plain else font_families()  # which searches the disk
    for text in texts:
        text.set_parse_math(False)
        if not text.get_text().isascii():
            text.set_fontfamily([*text.get_fontfamily(), *families])


def plain_numbers(axis: Axis) -> None:
    """Label an axis with 24,200, and not with 2.42 and a power of ten in the corner."""
    low, high = sorted(axis.get_view_interval())
    if axis.get_scale() == "log":
        axis.set_major_locator(LogLocator(subs=[1] if high > 50 * low else [1, 2, 5], numticks=6))
        axis.set_minor_formatter(NullFormatter())
    elif axis.get_scale() == "linear" and max(-low, high) >= 1e4:
        axis.get_major_locator().set_params(nbins=4)  # type: ignore[call-arg]
    is_year = 1000 <= low and high < 2200
    axis.set_major_formatter(FuncFormatter(lambda x, _: f"{x:g}" if is_year else amount(x, 10)))


def short(text: object, length: int = 24) -> str:
    """Shorten a long name in the middle, since names often differ only at the end."""
    text = str(text)
    length = length if text.isascii() else length * 2 // 3
    return text if len(text) <= length else f"{text[: length // 2]}…{text[-(length // 2) :]}"


def class_labels(classes: list[str], length: int = 14) -> list[str]:
    """Shorten long class names: to their first words, if that still tells them apart."""
    starts = [textwrap.shorten(name, length, placeholder="…") for name in classes]
    apart = len(set(starts)) == len(classes) and "…" not in starts
    return [short(name, length) for name in (starts if apart else classes)]
