"""Answers that state an amount: a number, a range with closed or open ends, or a rate."""

import math
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from itertools import pairwise
from typing import Literal, NamedTuple

from pca_dashboard.reading.cells import amount_words as words
from pca_dashboard.reading.cells.answer_words import without_accents

_LONGEST = 80  # a longer text is a comment, whatever numbers it has
# A number with its thousands grouped, as in 1,000 or 10 000, or else one with either decimal mark. A hyphen
# is a minus only where it cannot join a range or a code, as it does in 1-2 and A-1.
_GROUPED = r"[1-9]\d{0,2}(?:[,. ']\d{3})+(?!\d)"
_NUMBER = re.compile(rf"((?:^|(?<=[<>=~(\[])|(?<=[^\d\s] ))-(?=\d))?(?:({_GROUPED})|(\d+(?:[.,]\d+)?))")
_INTERVAL = re.compile(r"[(\[]([-\d.]+), ?([-\d.]+)[)\]]")  # (0,10], as R and pandas name a range
_UNIT_OF_TIME = "|".join(words.DAYS.values())
_PERIOD = rf"(?:\d+ ?[-~〜] ?)?(?P<count>\d+)? ?(?P<unit>{_UNIT_OF_TIME})"
_RATES = [
    re.compile(pattern)
    for pattern in (
        rf"(?:{words.PER}) ?{_PERIOD}",  # per week
        rf"{_PERIOD} ?{words.PER_AFTER}",  # 한 달에
        rf"^{_PERIOD} ?(?=\d.*{words.TIMES})",  # 1日2回
        rf"^(?P<count>)(?P<unit>{_UNIT_OF_TIME}) ?(?=\d)",  # 주 3일
    )
]

# How an amount lies to its number. Amounts with the same number are in this order.
Side = Literal["below", "at_most", "exactly", "range", "at_least", "above"]
_SIDES: tuple[Side, ...] = ("below", "at_most", "exactly", "range", "at_least", "above")
# "18 or under" has the word of "under 18" too, so the longer forms are tried first.
_OPEN_ENDS: dict[Side, str] = {
    "at_most": words.AT_MOST,
    "at_least": words.AT_LEAST,
    "below": words.BELOW,
    "above": words.ABOVE,
}


class Amount(NamedTuple):
    """What an answer states, in its own unit of measurement."""

    low: float
    high: float  # the same as `low`, except in a range
    side: Side
    unit: float | None = None  # the size of the unit, such as 7 for a week, if the answer has one
    period: float | None = None  # for a rate, the number of days to which it refers
    prefix: str = ""  # the word before a single number, such as the A of A1


class Place(NamedTuple):
    """Where an amount lies among others. Places sort from the least amount to the most."""

    low: float
    side: int  # the position in `_SIDES`
    high: float


@lru_cache(4096)
def amount_of(answer: str) -> Amount | None:
    """Return the amount that an answer states, or None if it states none."""
    if len(answer) > _LONGEST:
        return None
    text = re.sub("[−–—‐]", "-", " ".join(without_accents(answer).split()))
    if not re.search(r"\d", text) and re.fullmatch(words.NOTHING, text):
        return Amount(0, 0, "exactly")
    text, period = _without_period(_in_digits(_INTERVAL.sub(r"\1~\2", text)))
    side: Side = next((side for side, pattern in _OPEN_ENDS.items() if re.search(pattern, text)), "exactly")
    numbers = list(_NUMBER.finditer(text))
    if not numbers:
        return Amount(1, 1, side, period=period) if period else None
    if len(numbers) == 1 and side != "exactly":  # the unit of "3 or more years" must follow its number
        text = re.sub(_OPEN_ENDS[side], "", text).replace("  ", " ").strip()
    ends = _quantities(text)
    if len(ends) == 1:
        prefix = re.sub(r"[\W_]", "", text[: numbers[0].start()]) if side == "exactly" else ""
        return Amount(ends[0].number, ends[0].number, side, ends[0].unit, period, prefix)
    if len(ends) != 2:
        return None
    start, end = ends
    low = start.number
    if start.unit and end.unit:
        low *= start.unit / end.unit
    if start.multiple == 1 and low * end.multiple <= end.number:  # in 100~200만, both are ten thousands
        low *= end.multiple
    if low >= end.number:  # a date or a code, such as 2024-01
        return None
    return Amount(low, end.number, "range", end.unit or start.unit, period)


def places_of(answers: Collection[str]) -> dict[str, Place]:
    """Return the place of each answer that states an amount, with all of them in one unit of measurement."""
    amounts = _amounts(answers)
    units = {amount.unit for amount in amounts.values() if amount.unit}
    # In "<1", "1-2" and "3+ years", the one unit is meant for all.
    implied = min(units) if len(units) == 1 else 1
    places = {}
    for answer, amount in amounts.items():
        size = (amount.unit or implied) / (amount.period or 1)
        low, high = (float(f"{end * size:.9g}") for end in (amount.low, amount.high))  # 60 min is exactly 1 h
        places[answer] = Place(low, _SIDES.index(amount.side), high)
    return places


def are_steps(answers: Collection[str]) -> bool:
    """Return True if all the answers state amounts of one kind, and none overlaps the next."""
    amounts = _amounts(answers)
    stated = [amount for amount in amounts.values() if amount.high or amount.side != "exactly"]
    prefixes = {amount.prefix for amount in stated if amount.side == "exactly"}
    are_rates = {amount.period is not None for amount in stated}
    if len(amounts) < len(answers) or len(prefixes) > 1 or len(are_rates) > 1:
        return False
    places = sorted(places_of(answers).values())
    return not any(_overlap(lower, higher) for lower, higher in pairwise(places))


def single_numbers(answers: Collection[str]) -> dict[str, float] | None:
    """Return each answer's own number, as for A1 to A5 or for 0, 1, 2 and "3 or more".

    Return None if any answer is a range or a rate, or if the units of measurement differ.
    """
    amounts = _amounts(answers)
    units = {amount.unit for amount in amounts.values() if amount.unit}
    if len(units) > 1 or any(one.period or one.side in ("below", "range") for one in amounts.values()):
        return None
    # Beside 0, 1 and 2, "more than 2" starts at 3.
    numbers = {answer: one.low + 1 if one.side == "above" else one.low for answer, one in amounts.items()}
    return numbers if len(set(numbers.values())) == len(answers) else None


def _amounts(answers: Collection[str]) -> dict[str, Amount]:
    return {answer: amount for answer in answers if (amount := amount_of(answer))}


def _overlap(lower: Place, higher: Place) -> bool:
    """Return True if two amounts cannot be steps of one scale. Ranges may touch, as 0-5 and 5-10 do."""
    sides = _SIDES[lower.side], _SIDES[higher.side]
    if sides[0] in ("at_least", "above"):
        return sides[1] not in ("at_least", "above") or lower == higher
    if sides == ("range", "exactly"):
        return higher.low <= lower.high
    return lower == higher or higher.low < lower.high


def _in_digits(text: str) -> str:
    """Return the text with its numbers in digits, such as "2 a week" for "twice a week"."""
    for number, pattern in words.NUMBERS.items():
        text = re.sub(pattern, f"{number:g}", text)
    return re.sub(words.A_AS_ONE, "1", text)


def _without_period(text: str) -> tuple[str, float | None]:
    """Return the text without the period of its rate, and that period in days, or None if it is no rate."""
    for days, pattern in words.RATES.items():
        if re.search(pattern, text):
            return re.sub(pattern, "", text), days
    for rate in _RATES:
        if found := rate.search(text):
            length = _size_at_start(found["unit"], words.DAYS)[0] or 1
            return rate.sub(" ", text, count=1).strip(), length * int(found["count"] or 1)
    return text, None


class _Quantity(NamedTuple):
    """One number of an answer, with the words that follow it."""

    number: float  # with the multiple applied
    multiple: float
    unit: float | None


def _quantities(text: str) -> list[_Quantity]:
    """Return the numbers in a text. The parts of one number, as in 1 h 30 min or 1만 5천, are added up."""
    found: list[_Quantity] = []
    last_end = 0
    for match in _NUMBER.finditer(text):
        minus, grouped, plain = match.groups()
        number = float(re.sub(r"\D", "", grouped) if grouped else plain.replace(",", "."))
        multiple, rest = 1.0, text[match.end() :]
        while (step := _size_at_start(rest, words.MULTIPLES))[0]:
            multiple, rest = multiple * step[0], step[1]
        unit, rest = _size_at_start(rest, words.DAYS)
        if not unit:
            unit, rest = _size_at_start(rest, words.MEASURES)
        own = _Quantity(math.copysign(number * multiple, -1 if minus else 1), multiple, unit)
        if found and not text[last_end : match.start()].strip() and _is_finer(own, found[-1]):
            whole = found.pop()
            ratio = whole.unit / unit if whole.unit and unit else 1
            own = own._replace(number=whole.number * ratio + own.number)
        found.append(own)
        last_end = len(text) - len(rest)
    return found


def _is_finer(part: _Quantity, whole: _Quantity) -> bool:
    """Return True if the part has a smaller unit of measurement or a smaller multiple than the whole."""
    return part.multiple * (part.unit or 1) < whole.multiple * (whole.unit or 1)


def _size_at_start(text: str, sizes: Mapping[float, str]) -> tuple[float, str]:
    """Return the size that the text's first word stands for, or 0, and the text after that word."""
    for size, pattern in sizes.items():
        if found := re.match(rf" ?{pattern}", text):
            return size, text[found.end() :]
    return 0, text
