"""Reading columns of dates, written as text or as numbers.

pandas supplies the calendar. The spellings are handled here, since pandas knows neither 2024年1月31日 nor 1
févr. 2024.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_dashboard.reading.arrays import Floats, Strings, is_sorted, matches
from pca_dashboard.reading.cells import vocabulary

Times = NDArray[np.datetime64]

# The patterns are for lower-case text.
# What stands between the numbers of a date, such as a hyphen, a slash, a point, 年 or a blank.
_MILLISECONDS_IN_A_YEAR = 365 * 24 * 3600 * 1000
_GAP = r"(?: ?[-/.,年月년월] ?| )"
# A time after a date, such as " 9:30", "t01:00:00.5-03:30", " 12:00 am" or " 오후 3:05:00". The groups
# `early` and `late` hold a word for morning or afternoon that stands before or after the time.
_CLOCK = (
    r"[t ,_]+(?P<early>오전|오후|午前|午後)? ?"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<late>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?"
)
# An optional weekday in brackets, such as "(mon)" or "(月)".
_WEEKDAY = r"(?: ?\([^\d()]+\))?"
# A date as three numbers, perhaps with a time: 2024-01-31, 1/31/24 9:30, 2024. 1. 31. or 2024年1月31日.
_THREE_NUMBERS = rf"^(\d{{1,4}}){_GAP}(\d\d?){_GAP}(\d{{1,4}}) ?[.日일]?{_WEEKDAY}(?:{_CLOCK})?$"
# Periods, and how to write their first days as three numbers. In order, the patterns match a month as
# 2023-10, 2023m10 or 2023年10月, a month as 10/2023, a year as 2023年, and a quarter as 2023q4 or q4 2023.
_REWRITES = (
    (r"^(\d{4}) ?[-/.年년m] ?(\d\d?) ?[月월]?$", r"\1-\2-1"),
    (r"^(\d\d?)[-/.](\d{4})$", r"\2-\1-1"),
    (r"^(\d{4}) ?(?:年|년|年度)$", r"\1-1-1"),
    *((rf"^(\d{{4}})[- ]?q{q}$|^q{q}[- ]?(\d{{4}})$", rf"\1\2-{3 * q - 2}-1") for q in (1, 2, 3, 4)),
)
# Spellings with the name of a month, and how to write them with the year first. In order, the patterns match
# "31 jan 2024" or "31-jan-24", "january 31, 2024", "2024-jan-31", and "oct 2023" or "2023 oct".
_MONTH_REWRITES = (
    (r"^(?:[a-z]+,? )?(\d\d?)(?:st|nd|rd|th|er)?[-. ]*{month}[-., ]*(\d{{4}}|\d\d)\b", r"\2-{number}-\1"),
    (r"^(?:[a-z]+,? )?{month} ?(\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})", r"\2-{number}-\1"),
    (r"^(\d{{4}})[- ]{month}[- ](\d\d?)", r"\1-{number}-\2"),
    (r"^{month}[- ](\d{{4}}|\d\d)$|^(\d{{4}})[- ]{month}$", r"\1\2-{number}-1"),
)
_ORDERS = {"year first": "%Y-%m-%d", "day first": "%d-%m-%Y", "month first": "%m-%d-%Y"}
# The order that is usual in a language. For any other language, the day is taken to come first.
_USUAL_ORDERS = dict.fromkeys(["en", "en-us"], "month first") | dict.fromkeys(
    ["ko", "ja", "zh"], "year first"
)

# The shares below are rules of thumb.
# A column holds dates if this share of its filled cells are real days, which allows for a few slips.
_DATE_SHARE = 0.9
# A glance at the first cells saves parsing a whole column of names or groups. The column is parsed only if
# this share of them are shaped like dates.
_GLANCED_CELLS = 30
_GLANCED_SHARE = 0.7
# If more than this share of the distinct cells are written with points, the column either has the day or the
# year first (31.01.2024), or holds version numbers (1.2.10).
_DOTTED_SHARE = 0.5
# A date outside these years is taken for a code, or for a number that was given a date format by mistake.
_PLAUSIBLE_YEARS = (1500, 2200)

# The ranges within which plain numbers may be dates. Each is written in the way that its dates are.
_YEARS_WITH_FRACTION = (1900, 2101)  # 2024.01, which a spreadsheet makes of a month; the end is excluded
_DIGIT_FORMATS = (
    ((190001, 210012), "%Y%m"),
    ((19000101, 21001231), "%Y%m%d"),
    ((1990010100, 2100123123), "%Y%m%d%H"),  # earlier ones would be Unix times of the coming years
    ((190001010000, 210012312359), "%Y%m%d%H%M"),
    ((19000101000000, 21001231235959), "%Y%m%d%H%M%S"),
)
_SPREADSHEET_DAYS = (10_000, 73_050)  # 45322; the range is from 1927 to the end of 2099
_UNIX_SECONDS = (3e8, 4.2e9)  # 1706659200; the range is from 1979 to 2103
_SPREADSHEET_EPOCH = np.datetime64("1899-12-30", "ms")
_UNIX_EPOCH = np.datetime64(0, "ms")
_DAY = 86_400  # seconds


@dataclass(frozen=True)
class Dates:
    """The dates of a column, and the order of day, month and year if that had to be guessed."""

    times: Times | None  # None if the possible readings would put the samples in different orders
    guess: str | None = None  # such as "day first", if the column allows more than one reading


def parse_dates(cells: Strings, language: str | None) -> Dates | None:
    """Return the dates in a column of text, or None if it is not a column of dates.

    Empty cells are allowed. `language` is a tag such as "en-US", which helps to settle a date such as
    01/02/03.
    """
    filled = cells.filter(pc.not_equal(cells, ""))
    if not len(filled):
        return None
    glanced, _ = _as_numbers(filled[:_GLANCED_CELLS])
    if matches(glanced, _THREE_NUMBERS).mean() < _GLANCED_SHARE:
        return None
    distinct = pc.dictionary_encode(cells)
    text, month_named = _as_numbers(distinct.dictionary)
    days = pc.replace_substring_regex(text, _THREE_NUMBERS, r"\1-\2-\3")
    dotted = matches(text, r"\d+\.\d+\.\d+.*").mean() > _DOTTED_SHARE
    if dotted:
        # 1.2.10 is a version or a section. A date has a year of four digits, or two digits in every part.
        days = pc.if_else(matches(days, r"\d\d-\d\d-\d\d|.*\d{4}.*"), days, "")
    if month_named:
        orders = ["year first"]
    elif dotted:
        orders = ["day first", "year first"]
    else:
        orders = list(_ORDERS)
    clock = _time_of_day(text)
    rows = distinct.indices.to_numpy()
    found = {order: (_to_dates(days.to_pandas(), _ORDERS[order]) + clock)[rows] for order in orders}
    valid = {order: np.count_nonzero(~np.isnat(times)) for order, times in found.items()}
    most = max(valid.values())
    if most < _DATE_SHARE * len(filled):
        return None
    return _choose_order({order: times for order, times in found.items() if valid[order] == most}, language)


def numbers_as_dates(values: Floats) -> Times | None:
    """Return the dates for which these numbers stand, or None if they fit no way of writing dates.

    The ways are digits (20240131, 202401 or 2024.01), a spreadsheet's count of days, and Unix time.
    """
    given = values[np.isfinite(values)]
    if not len(given):
        return None
    low, high = given.min(), given.max()
    fractions = given % 1
    if _YEARS_WITH_FRACTION[0] <= low and high < _YEARS_WITH_FRACTION[1] and fractions.all():
        # A spreadsheet drops the final zero, so 2024.1 is October.
        return numbers_as_dates(np.round(values * 100))
    if (times := digits_as_dates(values)) is not None:
        return times
    if _lie_within(low, high, _SPREADSHEET_DAYS):
        return _SPREADSHEET_EPOCH + _duration(values * _DAY)
    for per_second in (1, 1000):  # Unix time counts seconds or milliseconds
        if _lie_within(low / per_second, high / per_second, _UNIX_SECONDS):
            return _UNIX_EPOCH + _duration(values / per_second)
    return None


def digits_as_dates(values: Floats) -> Times | None:
    """Return the dates of numbers such as 202401, 20240131 or 202401310930, or None if any is no date."""
    given = values[np.isfinite(values)]
    if not len(given) or (given % 1).any():
        return None
    low, high = given.min(), given.max()
    for bounds, pattern in _DIGIT_FORMATS:
        if _lie_within(low, high, bounds):
            digits = pd.Series(values, dtype="Int64").astype("str")
            times = pd.to_datetime(digits, format=pattern, errors="coerce")
            return times.to_numpy("datetime64[ms]") if times.notna().sum() == len(given) else None
    return None


def _lie_within(low: float, high: float, bounds: tuple[float, float]) -> bool:
    return bounds[0] <= low and high <= bounds[1]


def years_as_dates(values: Floats) -> Times:
    """Return the first of January of each year or, for one such as 1958.25, that much of a year later."""
    years = np.floor(values)
    part = np.rint(np.nan_to_num(values - years) * _MILLISECONDS_IN_A_YEAR).astype("timedelta64[ms]")
    return _to_dates(pd.Series(years, dtype="Int64"), "%Y") + part


def _as_numbers(cells: Strings) -> tuple[Strings, bool]:
    """Return the cells with every date written as three numbers, and whether any month was named.

    A date whose month was named is written with the year first.
    """
    cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKC"))
    if matches(cells, rf"{_THREE_NUMBERS}|\D*\d?\D*").all():
        # Every cell is three numbers already, or has too few digits to be a date.
        return cells, False
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    before = cells
    if matches(cells, r".*[a-zéû]{3}.*").any():
        for number, start in enumerate(vocabulary.MONTHS, 1):
            if not matches(cells, f".*(?:{start}).*").any():
                continue
            for pattern, replacement in _MONTH_REWRITES:
                spelling = pattern.format(month=rf"(?:{start})[a-zäéûç]{{0,7}}\.?")
                cells = pc.replace_substring_regex(cells, spelling, replacement.format(number=number))
    return cells, not cells.equals(before)


def _to_dates(cells: pd.Series, pattern: str) -> Times:
    """Return the dates that the cells hold in this format, with NaT where there is no such day.

    The year may have four digits or two.
    """
    cells = cells.astype("str")
    days = pd.to_datetime(cells, format=pattern, errors="coerce")
    days = days.fillna(pd.to_datetime(cells, format=pattern.replace("Y", "y"), errors="coerce"))
    return days.where(days.dt.year.between(*_PLAUSIBLE_YEARS)).to_numpy("datetime64[ms]")


def _time_of_day(text: Strings) -> NDArray[np.timedelta64]:
    """Return the time after each date as an offset from midnight in UTC, or 0 where there is none.

    pandas is not used, since it knows neither a logger's 24:00 nor 오후 3:05.
    """
    parts = pc.extract_regex(text, f"{_CLOCK}$").flatten()
    early, *numbers, late, zone, zone_minute = (part.fill_null("") for part in parts)
    hour, minute, second, zone, zone_minute = (
        pc.if_else(pc.equal(part, ""), "0", part).cast(pa.float64()).to_numpy()
        for part in (*numbers, zone, zone_minute)
    )
    afternoon = matches(early, "오후|午後") | matches(late, "pm")
    hour = np.where(matches(early, ".+") | matches(late, ".+"), hour % 12 + 12 * afternoon, hour)
    return _duration(3600 * (hour - zone) + 60 * (minute - np.copysign(zone_minute, zone)) + second)


def _duration(seconds: Floats) -> NDArray[np.timedelta64]:
    return np.round(seconds * 1000).astype("timedelta64[ms]")


def _choose_order(candidates: dict[str, Times], language: str | None) -> Dates:
    """Choose among the orders of day, month and year that the whole column allows.

    An order that leaves the dates sorted is preferred, and then the one that is usual in the language. If the
    remaining orders would sort the samples differently, the result has no times, so as not to risk a wrong
    sequence.
    """
    first = next(iter(candidates.values()))
    if all(np.array_equal(times, first, equal_nan=True) for times in candidates.values()):
        return Dates(first)
    in_order = {order: times for order, times in candidates.items() if is_sorted(times[~np.isnat(times)])}
    candidates = in_order or candidates
    tag = (language or "").lower()
    usual = _USUAL_ORDERS.get(tag if tag.startswith("en") else tag[:2], "day first")
    order = usual if usual in candidates else list(candidates)[-1]
    ranks = np.argsort(candidates[order], kind="stable")
    agreed = all(np.array_equal(np.argsort(times, kind="stable"), ranks) for times in candidates.values())
    return Dates(candidates[order] if agreed else None, order)
