"""Counts, lists, quotations and numbers, as they read in a sentence."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plural(number: int, one: str, several: str) -> str:
    """Return whichever of two whole wordings suits this number of things."""
    return one if number == 1 else several


def listing(names: Iterable[str], total: int | None = None, most: int = 5) -> str:
    """ "a, b and c". With `total`, only the first few of `names` are consumed."""
    if total is None:
        names = list(names)
        total = len(names)
    words = list(islice(names, most))
    if total > len(words):
        words.append(f"{total - len(words):,} more")
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))


def were(number: int, noun: str, qualifier: str = "") -> str:
    """Such as "2 lines above the table were"."""
    return " ".join(filter(None, [count(number, noun), qualifier, "was" if number == 1 else "were"]))


def quoted(text: str) -> str:
    """Text from a file in quotation marks, on one line and cut short if it is long."""
    text = " ".join(text[:200].split())
    return f"“{text}”" if len(text) <= 60 else f"“{text[:59]}…”"


def quote_list(names: Sequence[str], most: int = 3) -> str:
    return listing(map(quoted, names), len(names), most)


def percent(share: float) -> str:
    return f"{share:.1%}"


def small_percent(share: float) -> str:
    """Write a share as `percent` does, but so that a tiny one does not read as zero."""
    return percent(share) if share >= 0.001 else "under 0.1%"


def number(value: float, digits: int = 4) -> str:
    """A few significant digits, with an exponent only for the very large and the very small."""
    if math.isnan(value):
        return ""
    text = f"{value:,.0f}" if min(1000, 10**digits - 0.5) <= abs(value) < 1e9 else f"{value + 0.0:.{digits}g}"
    return text.replace("-", "−")


def decimals_for(typical: float, digits: int = 4) -> int | None:
    """The decimals for a column of numbers of about this size; None if they need an exponent."""
    if not typical or not math.isfinite(typical):
        return digits - 1
    return max(digits - 1 - math.floor(math.log10(abs(typical))), 0) if 1e-3 <= abs(typical) < 1e9 else None


def fixed(value: float, decimals: int | None) -> str:
    if math.isnan(value):
        return ""
    return (f"{value:.3e}" if decimals is None else f"{value:z,.{decimals}f}").replace("-", "−")


def component(index: int, rotated: int = 0) -> str:
    """Such as PC3, or RC3 if it is among the first `rotated`."""
    return f"{'RC' if index < rotated else 'PC'}{index + 1}"


def p_value(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
