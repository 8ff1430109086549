"""The patterns for answers that state an amount, such as "under 1 h", "65+" or "twice a week".

They are for lower-case text without accents. languages/english.toml says what each key means.
"""

from pca_dashboard.reading.cells.languages import any_of, any_word, words


def _apart(alternatives: list[str]) -> str:
    """Return a pattern for any of the alternatives, where it is no part of a longer Latin word."""
    longest_first = sorted(alternatives, key=len, reverse=True)
    return f"(?<![a-z]){any_of(' '.join(longest_first))}(?![a-z])"


def _by_size(table: str, **sizes: float) -> dict[float, str]:
    """Return a pattern for each of the named keys of a table, by the size that it stands for."""
    return {size: _apart(words(f"{table}.{name}")) for name, size in sizes.items()}


BELOW = r"<(?!=)|" + _apart(words("amounts.below"))
AT_MOST = r"<=|[≤≦]|^[~〜]|" + _apart(words("amounts.at_most"))
ABOVE = r">(?!=)|" + _apart(words("amounts.above"))
AT_LEAST = r">=|[≥≧]|(?<=.)\+|[~〜-]$|" + _apart(words("amounts.at_least"))
NOTHING = _apart(words("amounts.nothing"))

NUMBERS = _by_size("amounts.numbers", half=0.5, one=1, two=2, three=3, four=4, five=5, six=6, ten=10)
A_AS_ONE = any_word("amounts.article_as_one")
MULTIPLES = _by_size(
    "amounts.multiples",
    hundred=100,
    thousand=1e3,
    ten_thousand=1e4,
    million=1e6,
    hundred_million=1e8,
    billion=1e9,
)
# Units of time by their length in days.
DAYS = _by_size(
    "amounts.time", second=1 / 86400, minute=1 / 1440, hour=1 / 24, day=1, week=7, month=30, year=365
)
# Other units of measurement, as multiples of a gram, a metre or a litre.
MEASURES = {
    0.001: _apart(["mg", "mm", "ml"]),
    0.01: _apart(["cm", "cl"]),
    1: _apart(["g", "m", "l"]),
    1000: _apart(["kg", "km"]),
}

PER = "/|" + _apart(words("amounts.per"))
PER_AFTER = any_word("amounts.per_after")
TIMES = any_word("amounts.times")
# Single words for a rate, by its period in days.
RATES = _by_size("amounts.rates", daily=1, weekly=7, fortnightly=14, monthly=30, quarterly=91, yearly=365)
