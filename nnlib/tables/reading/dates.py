"""Dates as people write them. The order of day and month, and the century, are never guessed."""

import re
from typing import NamedTuple

import pandas as pd

MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
MONTH = rf"(?P<m>{'|'.join(MONTHS)})[a-z]*\.?"
CLOCK = (
    r"(?:,?[ T]+(?P<hour>\d\d?)(?P<rest>:\d\d(?::\d\d(?:\.\d+)?)?)\s?(?:(?P<half>[AP])\.?M\.?)?"
    r" ?(?:Z|UTC|GMT|(?P<zone>[A-Z]{2,5}))? ?(?:(?P<sign>[-+])(?P<h>\d\d?):?(?P<min>\d\d)?)?)?"
)
SPELLINGS = [
    re.compile(date + CLOCK, re.IGNORECASE)
    for date in (
        r"(?P<y>\d{4})[-/.年](?P<m>\d\d?)[-/.月](?P<d>\d\d?)日?",
        r"(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<y>\d{4}|(?<!\.\d\.)\d\d)",  # 1.2.10 is a version
        r"(?P<y>(?:19|20)\d\d)-(?P<m>0[1-9]|1[0-2])",
        rf"(?P<d>\d\d?)[- ]?{MONTH}[- ]?(?P<y>\d{{4}}|\d\d)",
        rf"{MONTH} (?P<d>\d\d?),? (?P<y>\d{{4}}|\d\d)",
    )
]
DOUBTFUL_YEARS = range(30, 69)  # spreadsheets put these in the 1900s, and Python in the 2000s


class Written(NamedTuple):
    """The parts of a date. Where `is_open`, the day and the month may be the other way round."""

    year: str
    month: int
    day: int
    is_open: bool
    clock: str  # in ISO 8601, with any offset from UTC
    zone: str  # a name such as CST, which means different hours in different countries


def parts_of(text: str) -> Written | None:
    """Return the parts of a date, or None if the text does not have the shape of one."""
    if not (match := next(filter(None, (way.fullmatch(text) for way in SPELLINGS)), None)):
        return None
    part, clock = match.groupdict(""), ""
    if part["hour"]:
        hour, half = int(part["hour"]), part["half"].upper()
        hour = hour % 12 + 12 * (half == "P") if half else hour
        offset = f"{part['sign'] or '+'}{part['h']:0>2}:{part['min']:0>2}"
        clock = f" {hour:02}{part['rest']}{offset}"
    month, day = part.get("m") or part["b"], int(part.get("d") or part.get("a") or 1)
    number = int(month) if month.isdigit() else MONTHS.index(month.lower()) + 1
    zone = "" if part["sign"] else part["zone"]
    return Written(part["y"], number, day, "a" in part, clock, zone)


def looks_like_date(text: str) -> bool:
    """Say whether a cell is a date, with the day and the month in either order."""
    date = parts_of(text)
    return date is not None and min(date[1:3]) <= 12 and max(date[1:3]) <= 31


def orders_shown(dates: list[Written | None]) -> list[bool]:
    """Return True for each date that must have the day first, and False for the month."""
    return [d.day > 12 for d in dates if d and d.is_open and (d.day > 12) != (d.month > 12)]


def year_may_come_first(dates: list[Written]) -> bool:
    """Say whether dates such as 24-01-31 lie closer together if the 24 is taken as the year."""
    if not all(d.is_open and len(d.year) == 2 and d.month <= 12 < d.day for d in dates):
        return False
    firsts, lasts = [d.day for d in dates], [int(d.year) for d in dates]
    could_be_days = 1 <= min(lasts) and max(lasts) <= 31
    return could_be_days and max(firsts) - min(firsts) < max(lasts) - min(lasts)


def to_dates(dates: list[Written | None], day_first: bool, first_year: int) -> pd.Series:
    """Return a timestamp for each, or NaT. Times with an offset are moved to UTC."""

    def standard(date: Written) -> str:
        year = int(date.year)
        year = first_year + (year - first_year) % 100 if len(date.year) == 2 else year
        month, day = (date.day, date.month) if date.is_open and not day_first else date[1:3]
        return f"{year:04}-{month:02}-{day:02}{date.clock}"

    texts = pd.Series([date and standard(date) for date in dates], dtype=object)
    stamps = pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True)
    return stamps.dt.as_unit("us").dt.tz_localize(None)
