"""Functions that write counts, lists, quotations and numbers as they read in a sentence."""

import math
from collections.abc import Iterable, Sequence
from itertools import islice

LONGEST_QUOTE = 60  # characters
# Numbers from the first size up to the second are written without an exponent in a column.
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-3, 1e9


def count(number: int, noun: str) -> str:
    """Write a number with its noun, such as "1 sample" or "1,200 samples"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def plural(number: int, one: str, several: str) -> str:
    """Return whichever of two whole wordings suits this number of things."""
    return one if number == 1 else several


def listing(names: Iterable[str], total: int | None = None, most: int = 5) -> str:
    """Write names as "a, b and c", or as "a, b and 7 more" if there are more than `most`.

    If `total` gives their number, only the first `most` are consumed, so `names` may be a long generator.
    """
    if total is None:
        names = list(names)
        total = len(names)
    words = list(islice(names, most))
    if total > len(words):
        words.append(f"{total - len(words):,} more")
    words = [", ".join(words[:-1]), *words[-1:]]
    return " and ".join(word for word in words if word)


def quoted(text: str) -> str:
    """Put text from a file in quotation marks, on one line, and cut it short if it is long."""
    text = " ".join(text[:200].split())  # a cell may be huge, so only its start is looked at
    return f"“{text}”" if len(text) <= LONGEST_QUOTE else f"“{text[: LONGEST_QUOTE - 1]}…”"


def quote_list(names: Sequence[str], most: int = 3) -> str:
    """Write names as `listing` does, with each in quotation marks."""
    return listing(map(quoted, names), len(names), most)


def percent(share: float) -> str:
    """Write a share as a percentage with one decimal, such as "62.0%"."""
    return f"{share:.1%}"


def small_percent(share: float) -> str:
    """Write a share as `percent` does, but so that a tiny one does not read as zero."""
    return percent(share) if share >= 0.001 else "under 0.1%"


def number(value: float, digits: int = 4) -> str:
    """Write a number with a few significant digits, or return an empty text for NaN.

    Only very large and very small numbers get an exponent.
    """
    if math.isnan(value):
        return ""
    # From this size on, the format "g" would give an exponent, or no separator of thousands.
    is_whole = min(1000, 10**digits - 0.5) <= abs(value) < LARGEST_PLAIN
    text = f"{value:,.0f}" if is_whole else f"{value + 0.0:.{digits}g}"  # adding 0.0 turns −0 into 0
    return text.replace("-", "−")


def decimals_for(typical: float, digits: int = 4) -> int | None:
    """Return the decimals for a column of numbers of about this size, or None if they need an exponent."""
    if not typical or not math.isfinite(typical):
        return digits - 1
    if not SMALLEST_PLAIN <= abs(typical) < LARGEST_PLAIN:
        return None
    return max(digits - 1 - math.floor(math.log10(abs(typical))), 0)


def fixed(value: float, decimals: int | None) -> str:
    """Write a number with these decimals, or with an exponent for None. NaN gives an empty text."""
    if math.isnan(value):
        return ""
    return (f"{value:.3e}" if decimals is None else f"{value:z,.{decimals}f}").replace("-", "−")


def component(index: int, rotated: int = 0) -> str:
    """Write a component's code, such as "PC3" for index 2, or "RC3" if it is among the first `rotated`."""
    return f"{'RC' if index < rotated else 'PC'}{index + 1}"


def p_value(p: float) -> str:
    """Write a p-value as a paper reports it, such as "p = 0.012" or "p < 0.001"."""
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"
