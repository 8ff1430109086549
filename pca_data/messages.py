"""Counts, lists and numbers, as they read in a sentence."""

import math
from collections.abc import Iterable
from itertools import islice


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listing(names: Iterable[str], total: int | None = None, most: int = 5) -> str:
    """ "a, b and c". With `total`, only the first few of `names` are consumed."""
    if total is None:
        names = list(names)
        total = len(names)
    words = list(islice(names, most))
    if total > len(words):
        words.append(f"{total - len(words):,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def percent(share: float) -> str:
    return f"{share:.1%}"


def number(value: float, digits: int = 4) -> str:
    """A few significant digits, with an exponent only for the very large and the very small."""
    if math.isnan(value):
        return ""
    text = f"{value:,.0f}" if min(1000, 10**digits - 0.5) <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def component(index: int) -> str:
    return f"PC{index + 1}"
