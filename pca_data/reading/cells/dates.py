"""Columns of dates, written as text or as numbers."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from pca_data.reading.cells import vocabulary
from pca_data.reading.cells.numbers import Floats, flags, matches
from pca_data.reading.formats.source import Strings

Times = NDArray[np.datetime64]

_GAP = r"(?: ?[-/.,年月년월] ?| )"
_CLOCK = (
    r"(?:[t ,_]+(?P<early>오전|오후|午前|午後)? ?"
    r"(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<late>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone>[+-]\d\d):?(?P<zone_minute>\d\d)?)?)?"
)
_WEEKDAY = r"(?: ?\([^\d()]+\))?"
_THREE = rf"^(?P<a>\d{{1,4}}){_GAP}(?P<b>\d\d?){_GAP}(?P<c>\d{{1,4}}) ?[.日일]?{_WEEKDAY}{_CLOCK}$"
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
_ROUGHLY = (
    r"(?i)\d+\D+\d.*|\d{4} ?[年년].*|q\d.*|(?:.*[^a-z])?(?:" + "|".join(vocabulary.MONTHS) + r").*\d\d.*"
)
_ORDERS = {"year first": "abc", "day first": "cba", "month first": "cab"}  # where year, month and day stand
_SHARE = 0.9  # of the cells must be dates


@dataclass(frozen=True)
class Dates:
    times: Times | None  # None if even their order is in doubt
    guess: str | None = None  # such as "day first", if the column allows more than one reading


def parse_dates(cells: Strings, language: str | None = None) -> Dates | None:
    """None unless the cells are dates. Empty cells are allowed."""
    filled = pc.binary_length(cells).to_numpy() > 0
    probe = cells.filter(filled)[:30]
    if (
        not len(probe)
        or matches(probe, _ROUGHLY).mean() < 0.7
        or matches(_as_numbers(probe)[0], _THREE).mean() < 0.7
    ):
        return None
    distinct = pc.dictionary_encode(cells)
    rewritten, month_named = _as_numbers(distinct.dictionary)
    parts = pc.extract_regex(rewritten, _THREE)
    field = {part.name: _field(parts, part.name) for part in parts.type if part.name not in ("early", "late")}
    clock = _clock(parts, field)
    dotted = matches(rewritten, r"\d+\.\d+\.\d+.*").mean() > 0.5
    orders = ["year first"] if month_named else ["day first", "year first"] if dotted else list(_ORDERS)
    four = matches(rewritten, r"(?:\d{4}|\d\d?\D+\d\d?\D+\d{4}).*")
    two = matches(rewritten, r"\d\d\D+\d\d\D+\d\d(?:\D.*)?") | (not dotted)
    readings = {}
    for order in orders:
        year, month, day = (field[place] for place in _ORDERS[order])
        padded = matches(rewritten, r"\d\d.*" if order == "year first" else r"\d+\D+\d+\D+\d\d.*")
        year = np.where(four, year, np.where(padded & two, year + np.where(year < 69, 2000, 1900), np.nan))
        readings[order] = (_calendar(year, month, day) + clock)[distinct.indices.to_numpy()]
    valid = {order: int((~np.isnat(times)).sum()) for order, times in readings.items()}
    if max(valid.values()) < _SHARE * filled.sum():
        return None
    return _settle(
        {order: readings[order] for order in orders if valid[order] == max(valid.values())}, language
    )


def numbers_as_dates(values: Floats) -> Times | None:
    """Dates written as 20240131 or 202401, as a spreadsheet's day count, or as Unix time."""
    given = values[np.isfinite(values)]
    if not len(given):
        return None
    low, high = given.min(), given.max()
    if 1900 <= low <= high < 2101 and (given % 1).all():  # 2024.01, and 2024.1 for October
        return numbers_as_dates(np.round(values * 100))
    if (given % 1 == 0).all() and (19000101 <= low <= high <= 21001231 or 190001 <= low <= high <= 210012):
        days = values if low > 1e7 else values * 100 + 1
        times = _calendar(days // 10000, days // 100 % 100, days % 100)
        return times if (~np.isnat(times)).sum() == len(given) else None
    if 10_000 <= low <= high <= 73_050:
        return np.datetime64("1899-12-30", "ms") + _duration(values * 86_400)
    for per_second in (1, 1000):
        if 3e8 <= low / per_second <= high / per_second <= 4.2e9:
            return np.datetime64(0, "ms") + _duration(values / per_second)
    return None


def years_as_dates(values: Floats) -> Times:
    return _calendar(values, np.ones(len(values)), np.ones(len(values)))


def _as_numbers(cells: Strings) -> tuple[Strings, bool]:
    """The cells with every date as three numbers, and whether months were named (the year is then first)."""
    cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKC"))
    if matches(cells, _THREE).all():
        return cells, False
    for pattern, replacement in _REWRITES:
        cells = pc.replace_substring_regex(cells, pattern, replacement)
    before = cells
    if matches(cells, r".*[a-zéû]{3}.*").any():
        for number, start in enumerate(vocabulary.MONTHS, 1):
            present = matches(cells, f".*(?:{start}).*").any()
            for pattern, replacement in _MONTH_REWRITES if present else ():
                month = rf"(?:{start})[a-zäéûç]{{0,7}}\.?"
                cells = pc.replace_substring_regex(
                    cells, pattern.format(month=month), replacement.format(number=number)
                )
    return cells, not cells.equals(before)


def _field(parts: pa.StructArray, name: str) -> Floats:
    text = pc.struct_field(parts, name)
    numbers = pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64())
    return np.asarray(numbers.to_numpy(zero_copy_only=False))


def _clock(parts: pa.StructArray, field: dict[str, Floats]) -> NDArray[np.timedelta64]:
    early, late = (pc.struct_field(parts, name).fill_null("") for name in ("early", "late"))
    twelve = matches(early, ".+") | matches(late, ".+")
    afternoon = matches(early, "오후|午後") | flags(pc.equal(late, "pm"))
    hour, minute, second, zone, zone_minute = (
        np.nan_to_num(field[name]) for name in ("hour", "minute", "second", "zone", "zone_minute")
    )
    hour = np.where(twelve, hour % 12 + 12 * afternoon, hour) - zone - np.copysign(zone_minute, zone) / 60
    return _duration(3600 * hour + 60 * minute + second)


def _duration(seconds: Floats) -> NDArray[np.timedelta64]:
    return np.round(seconds * 1000).astype("timedelta64[ms]")


def _calendar(year: Floats, month: Floats, day: Floats) -> Times:
    """NaT where there is no such day."""
    valid = (year >= 1500) & (year <= 2200) & (month >= 1) & (month <= 12) & (day >= 1) & (day <= 31)
    months = np.where(valid, (year - 1970) * 12 + month - 1, 0).astype(np.int64).astype("datetime64[M]")
    days = months.astype("datetime64[D]") + np.where(valid, day - 1, 0).astype(np.int64).astype(
        "timedelta64[D]"
    )
    valid &= days.astype("datetime64[M]") == months
    return np.where(valid, days.astype("datetime64[ms]"), np.datetime64("NaT", "ms"))


def _settle(readings: dict[str, Times], language: str | None) -> Dates:
    """Choose among readings that the whole column allows, but never risk a wrong order of samples."""
    first = next(iter(readings.values()))
    if all(np.array_equal(times, first, equal_nan=True) for times in readings.values()):
        return Dates(first)
    in_order = {order: times for order, times in readings.items() if _is_sorted(times)}
    readings = in_order or readings
    tag = (language or "").lower()
    liked = (
        "month first"
        if tag in ("en-us", "en")
        else "year first"
        if tag[:2] in ("ko", "ja", "zh")
        else "day first"
    )
    order = liked if liked in readings else list(readings)[-1]
    ranks = np.argsort(readings[order], kind="stable")
    agreed = all(np.array_equal(np.argsort(times, kind="stable"), ranks) for times in readings.values())
    return Dates(readings[order] if agreed else None, order)


def _is_sorted(times: Times) -> bool:
    steps = np.diff(times[~np.isnat(times)].astype(np.int64))
    return bool((steps >= 0).all() or (steps <= 0).all())
