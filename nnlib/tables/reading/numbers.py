"""Numbers as people write them: 1,234.5 and 1.234,5, percentages, money and odd minus signs."""

import re
import unicodedata
from functools import cache

import numpy as np

from nnlib.tables.reading.cells import as_text
from nnlib.tables.reading.dates import looks_like_date

# How programs print "no value". Among words they may be real: NA is a region too.
NULLS = frozenset(["", "na", "nan", "nat", "<na>", "null", "none", "missing"])
# Any other mark for it has signs in it, few letters and no digit, such as : or .a or n/d. It does
# not speak of size, as < and + do. A plain word such as ND or trace may be a result, so is no mark.
MARK = re.compile(r"#[^\s\d]+0?[!?]?|(?=.*[^\w\s])[^\w<>≤≥~+∞]*([^\W\d][^\w<>≤≥~+∞]*){0,3}")
GROUPS = r"[1-9]\d{0,2}((,\d\d)*,\d{3}|([, ']\d{3})+)"  # 12,34,567 is how India groups digits
PATTERNS = {
    ".": re.compile(rf"[+-]?(\d*|{GROUPS})(\.\d*)?([eE][+-]?\d+)?"),
    ",": re.compile(r"[+-]?(\d*|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?([eE][+-]?\d+)?"),
}
SYMBOL = re.compile(r"(?:US|[ACR])?\$|[%€£¥₹₩₽₺₪]|^(?:CHF|EUR|USD|GBP|kr\.?)|元$")
SUFFIX = re.compile(r"(.*\d)(\s[^\W\d][^\s\d]{0,5}|[a-z]{1,3}|\s?(?:°[CF]|[*†‡]+|[(\[]\w[)\]]))")
PLAIN_SIGNS = str.maketrans({"−": "-", "–": "-", "’": "'"})


def means_missing(text: str) -> bool:
    """Say whether a cell stands for a missing value, given that its column holds numbers."""
    return text.lower() in NULLS or bool(MARK.fullmatch(text)) and to_number(text, ".") is None


def symbol(text: str) -> str:
    """Return the percent or currency sign in a cell, or an empty string."""
    return sign[0] if (sign := SYMBOL.search(text)) else ""


def split_suffix(text: str) -> tuple[str, str]:
    """Return ("12.5", "kg") for "12.5 kg", and so for a flag. Any other text comes back whole."""
    parts = SUFFIX.fullmatch(text)
    return (parts[1], parts[2].strip()) if parts and looks_like_number(parts[1]) else (text, "")


def to_number(text: str, decimal: str) -> float | None:
    """Return the number that `text` spells with this decimal mark, or None if it spells none."""
    if not text.isascii() and "No" not in map(unicodedata.category, text):  # 10² is not 102
        text = unicodedata.normalize("NFKC", text).translate(PLAIN_SIGNS)
    if text.lower().lstrip("+-") in ("inf", "infinity"):
        return float("-inf" if text.startswith("-") else "inf")
    sign = symbol(text)
    text = text.replace(sign, "", 1).strip()
    if sign and sign != "%" and text == "-":  # how a spreadsheet shows no money
        return 0.0
    if negative := re.fullmatch(r"\((.+)\)|(.+)-", text):  # as accountants write them
        text = "-" + (negative[1] or negative[2]).strip()
    if not PATTERNS[decimal].fullmatch(text) or not re.match(r"[+-]?[.,]?\d", text):
        return None
    digits = re.sub(r"[, ']" if decimal == "." else r"[. ']", "", text).replace(",", ".")
    return float(digits) / 100 if sign == "%" else float(digits)


def looks_like_number(cell: str) -> bool:
    """Say whether a cell is a number with either decimal mark."""
    return any(to_number(cell.strip(), decimal) is not None for decimal in ".,")


def marks_shown(texts: list[str]) -> set[str]:
    """Return the decimal marks that these cells prove: 2,5 proves a comma, 1,234 nothing."""
    fits = ([mark for mark in ".," if to_number(text, mark) is not None] for text in texts)
    return {marks[0] for marks in fits if len(marks) == 1}


def kinds_of(cells: np.ndarray) -> np.ndarray:
    """Call each cell "missing", "value" (a number or date), "flawed" (12 kg, <0.5) or "word"."""
    return np.frompyfunc(cache(lambda cell: _kind(as_text(cell))), 1, 1)(cells)


def _kind(text: str) -> str:
    if means_missing(text):
        return "missing"
    if looks_like_number(text) or looks_like_date(text):
        return "value"
    return "flawed" if looks_like_number(split_suffix(text)[0].lstrip("<>≤≥~= ")) else "word"
