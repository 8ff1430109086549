"""Columns of dates, written as text or as numbers.

pandas holds the calendar. The spellings are ours, as it knows neither 2024年1月31日 nor 1 févr. 2024.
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

_GAP = r"(?: ?[-/.,年月년월] ?| )"
_CLOCK = (
    r"[t ,_]+(?P<early>오전|오후|午前|午後)? ?"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<late>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?"
)
_WEEKDAY = r"(?: ?\([^\d()]+\))?"
_THREE = rf"^(\d{{1,4}}){_GAP}(\d\d?){_GAP}(\d{{1,4}}) ?[.日일]?{_WEEKDAY}(?:{_CLOCK})?$"
# Other spellings, and how to write them as three numbers.
_REWRITES = (
    (r"^(\d{4}) ?[-/.年년m] ?(\d\d?) ?[月월]?$", r"\1-\2-1"),
    (r"^(\d\d?)[-/.](\d{4})$", r"\2-\1-1"),
    (r"^(\d{4}) ?(?:年|년|年度)$", r"\1-1-1"),
    *((rf"^(\d{{4}})[- ]?q{q}$|^q{q}[- ]?(\d{{4}})$", rf"\1\2-{3 * q - 2}-1") for q in (1, 2, 3, 4)),
)
_MONTH_REWRITES = (
    (r"^(?:[a-z]+,? )?(\d\d?)(?:st|nd|rd|th|er)?[-. ]*{month}[-., ]*(\d{{4}}|\d\d)\b", r"\2-{number}-\1"),
    (r"^(?:[a-z]+,? )?{month} ?(\d\d?)(?:st|nd|rd|th)?,? (\d{{4}})", r"\2-{number}-\1"),
    (r"^(\d{{4}})[- ]{month}[- ](\d\d?)", r"\1-{number}-\2"),
    (r"^{month}[- ](\d{{4}}|\d\d)$|^(\d{{4}})[- ]{month}$", r"\1\2-{number}-1"),
)
_ORDERS = {"year first": "%Y-%m-%d", "day first": "%d-%m-%Y", "month first": "%m-%d-%Y"}
_USUAL_ORDERS = dict.fromkeys(["en", "en-us"], "month first") | dict.fromkeys(
    ["ko", "ja", "zh"], "year first"
)
_SHARE = 0.9  # of the cells must be dates


@dataclass(frozen=True)
class Dates:
    times: Times | None  # None if even their order is in doubt
    guess: str | None = None  # such as "day first", if the column allows more than one reading


def parse_dates(cells: Strings, language: str | None) -> Dates | None:
    """None unless the cells are dates. Empty cells are allowed. `language` settles 01/02/03."""
    filled = cells.filter(pc.not_equal(cells, ""))
    if not len(filled) or matches(_as_numbers(filled[:30])[0], _THREE).mean() < 0.7:
        return None
    distinct = pc.dictionary_encode(cells)
    text, month_named = _as_numbers(distinct.dictionary)
    days = pc.replace_substring_regex(text, _THREE, r"\1-\2-\3")
    dotted = matches(text, r"\d+\.\d+\.\d+.*").mean() > 0.5
    if dotted:  # 1.2.10 is a version or a section
        days = pc.if_else(matches(days, r"\d\d-\d\d-\d\d|.*\d{4}.*"), days, "")
    orders = ["year first"] if month_named else ["day first", "year first"] if dotted else list(_ORDERS)
    clock, rows = _time_of_day(text), distinct.indices.to_numpy()
    found = {order: (_to_dates(days.to_pandas(), _ORDERS[order]) + clock)[rows] for order in orders}
    valid = {order: np.count_nonzero(~np.isnat(times)) for order, times in found.items()}
    if (most := max(valid.values())) < _SHARE * len(filled):
        return None
    return _choose_order({order: times for order, times in found.items() if valid[order] == most}, language)


def numbers_as_dates(values: Floats) -> Times | None:
    """Dates written as 20240131 or 202401, as a spreadsheet's day count, or as Unix time."""
    given = values[np.isfinite(values)]
    if not len(given):
        return None
    low, high = given.min(), given.max()
    if 1900 <= low <= high < 2101 and (given % 1).all():  # 2024.01, and 2024.1 for October
        return numbers_as_dates(np.round(values * 100))
    if (given % 1 == 0).all() and (19000101 <= low <= high <= 21001231 or 190001 <= low <= high <= 210012):
        times = _to_dates(pd.Series(values if low > 1e7 else values * 100 + 1, dtype="Int64"), "%Y%m%d")
        return times if (~np.isnat(times)).sum() == len(given) else None
    if 10_000 <= low <= high <= 73_050:
        return np.datetime64("1899-12-30", "ms") + _duration(values * 86_400)
    for per_second in (1, 1000):
        if 3e8 <= low / per_second <= high / per_second <= 4.2e9:
            return np.datetime64(0, "ms") + _duration(values / per_second)
    return None


def years_as_dates(values: Floats) -> Times:
    return _to_dates(pd.Series(values, dtype="Int64"), "%Y")


def _as_numbers(cells: Strings) -> tuple[Strings, bool]:
    """The cells with every date as three numbers, and whether months were named (the year is then first)."""
    cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKC"))
    if matches(cells, rf"{_THREE}|\D*\d?\D*").all():  # nothing to rewrite
        return cells, False
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    before = cells
    if matches(cells, r".*[a-zéû]{3}.*").any():
        for number, start in enumerate(vocabulary.MONTHS, 1):
            present = matches(cells, f".*(?:{start}).*").any()
            for pattern, replacement in _MONTH_REWRITES if present else ():
                spelling = pattern.format(month=rf"(?:{start})[a-zäéûç]{{0,7}}\.?")
                cells = pc.replace_substring_regex(cells, spelling, replacement.format(number=number))
    return cells, not cells.equals(before)


def _to_dates(cells: pd.Series, pattern: str) -> Times:
    """NaT where there is no such day. The year may have four digits or two."""
    cells = cells.astype("str")
    days = pd.to_datetime(cells, format=pattern, errors="coerce")
    days = days.fillna(pd.to_datetime(cells, format=pattern.replace("Y", "y"), errors="coerce"))
    return days.where(days.dt.year.between(1500, 2200)).to_numpy("datetime64[ms]")


def _time_of_day(text: Strings) -> NDArray[np.timedelta64]:
    """In UTC. pandas knows neither a logger's 24:00 nor 오후 3:05."""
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
    """Choose among the orders that the whole column allows, but never risk a wrong order of samples."""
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
