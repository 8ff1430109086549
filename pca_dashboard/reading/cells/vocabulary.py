"""The patterns by which missing values, totals, ids and dates are recognised.

Their words are in languages/, where english.toml says what each key means. Here is what belongs to no
language: how the words are put together, signs such as % and kg, and the names that programs write.

The patterns are for lower-case text, in the syntax that Python and Arrow (RE2) have in common.
"""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.cells.languages import any_word, keys_under, words


def plain_name(name: str) -> str:
    """Return a column's name as the patterns expect it: "SampleID_2" becomes "sample id 2"."""
    name = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.sub(r"[_.:/\-]", " ", name).lower().split())


def plain_names(names: list[str]) -> Strings:
    """Return the `plain_name` of each name. On a wide table this is quicker than one name at a time."""
    plain = pc.replace_substring_regex(pa.array(names, pa.string()), "([a-z])([A-Z])", r"\1 \2")
    plain = pc.replace_substring_regex(pc.utf8_normalize(plain, "NFKC"), r"[\s_.:/\-]+", " ")
    return pc.utf8_trim_whitespace(pc.utf8_lower(plain))


def is_called(name: str, *patterns: str) -> bool:
    """Return True if the whole of a column's plain name fits any of the patterns."""
    return bool(re.fullmatch("|".join(patterns), plain_name(name)))


def _marks(key: str) -> list[str]:
    """Return a key's marks for a missing value as plain text."""
    return [mark.replace("_", " ") for mark in words(key)]


def _ending_in(key: str) -> str:
    """Return a pattern for a plain name whose last word is one of the key's."""
    return f"(?:.* )?{any_word(key)}"


def having_word(key: str, also: str = "") -> str:
    """Return a pattern for a plain name that has one of the key's words, or one of the signs in `also`."""
    return f"(?:.* )?{any_word(key, also)}(?: .*)?"


# fmt: off
# Cells without a value.
# What software writes is missing in a column of groups too. What people type may be a level there.
MACHINE_MARKS = (
    "na", "n/a", "nan", "-nan", "null", "<na>", "nat", r"\n", "#n/a n/a", "#na", "-1.#ind", "1.#qnan",
    *_marks("marks.error"),
)
TYPED_MARKS = (
    "-", "--", "---", "–", "—", "―", "−", "－", "ー", "‐", ".", "..", "...", "…", "?", "??", "？",
    "*", "**", "***", ":", "/", "_", *_marks("marks.missing"),
)

# What stands beside a number.
# A currency before or after a number. In Korean and Japanese encodings, ₩ and ¥ decode as a backslash.
CURRENCY = r"(?:(?:us|r|a|c|hk|nt)?\$|[€£¥₩₹₽\\]|eur|usd|gbp|chf|krw|jpy)"
CURRENCY_WORD = any_word("numbers.currency")
POINTS = any_word("numbers.points")
# A unit of measurement after a number, such as %, kg, °C or mg/L.
UNIT = any_word("numbers.unit", also=r"""
    % ‰ € \$ £ ¥ ₩ ₽ eur usd gbp chf krw jpy kr zł kč °_[cf]? [kmμ]g [kcmnμ]m [mμ]l ms sec min [km]?hz [kmh]pa
    bar psi rpm pp[mb] k?cal k[jn] kwh? m[va] db lbs? km/h m/s [mμ]?g/[dm]?l mg/kg
""")
# Units of measurement of one letter. Such letters also make names, such as the plate well 12G, so they count
# only after a blank (12 g) or after a fraction (1.2m).
SHORT_UNIT = "[gmlshvw]"
# What statistics offices, laboratories and journals put after a number to say that it is provisional or
# significant, or to give its spread: 30.0*, 39.8 (r), 88.3 [note 2], 5.8 p) or 8.0 ± 0.3.
FLAG = (
    rf"(?: ?[*†‡]+| ?[(\[](?:[a-z]{{1,3}}|{any_word('numbers.note')} ?\d+)[)\]]| ?[a-z]\)"
    r"| ?(?:±|\+/-) ?[\d.,]+(?: ?[a-f]{1,4})?)"
)
# A flag of bare letters, as in 31.5 b, 9.5ab or 7 ep.
LETTER_FLAG = "(?:[a-z]|[a-f]{2,4}|[bdefnprsuz]{2,3})"
_POWERS = {"thousand": 3, "ten_thousand": 4, "million": 6, "hundred_million": 8, "billion": 9, "trillion": 12}
# The power of ten for which each suffix stands.
SIZES = {suffix: power for name, power in _POWERS.items() for suffix in words(f"sizes.{name}")}

DETECTION_LIMIT = any_word("numbers.limit_abbreviation")
# A limit that is named rather than stated, such as "lod" or "detection limit".
_LIMIT = rf"(?:{DETECTION_LIMIT}|\D*{any_word('numbers.limit')})"
# A limit that is either stated ("0.05" or "2 mg/l") or named.
_BOUND = rf"(?:-?[\d.,]*\d(?:e[+-]?\d+)?(?: ?{UNIT})?|{_LIMIT})"
# A value below a limit, such as <0.05, <LOD, ND (<0.1), <0.05 U, 0.5未満 or BDL.
BELOW_LIMIT = "|".join([
    rf"(?:n\.?d\.? ?)?\(?{any_word('numbers.below', also='[<≤≦＜]=?')} ?{_BOUND}\)?(?: [a-z]|\*)?",
    rf"{_BOUND} ?{any_word('numbers.below_after')}",
    any_word("numbers.below_limit"),
])
# A value above a limit, such as >200.
ABOVE_LIMIT = rf"{any_word('numbers.above', also='[>≥≧＞]=?')} ?{_BOUND}"

# The parts of dates.
MONTHS = tuple(any_word(key) for key in keys_under("months"))

# The names of rows.
TOTAL = any_word("rows.total")
TOTAL_ENDING = any_word("rows.total_ending")
MEAN = any_word("rows.mean")
STATISTIC = any_word("rows.statistic", also="q[123] [257][05]%")
SUMMARY_WORD = any_word("rows.summary_word")
NATION = any_word("rows.nation")
NOT_A_SAMPLE = "|".join([
    any_word("rows.not_a_sample"),
    "n_(?:unmapped|multimapping|nofeature|ambiguous)",  # STAR
    "__ambiguous|(?:__)?(?:no_feature|too_low_aqual|not_aligned|alignment_not_unique)",  # HTSeq
    "unassigned_[a-z_]+",  # featureCounts
    r"(?:rev|con)__\S+",  # MaxQuant's decoys and contaminants
])
HEADER_ROW = any_word("rows.header")
UNITS_ROW = any_word("rows.units")
FOOTNOTE = any_word("rows.footnote", also=r"[*※#(\[©]")

# The headings of columns.
_THING = any_word("headings.thing")
_NUMBERED = any_word("headings.number_after", also="id #")
# A unit of measurement in brackets, which may follow a heading.
_IN_BRACKETS = r"(?: ?[(\[].*)?"
ID = "|".join([
    f"{_THING} ?{_NUMBERED}",
    f"{any_word('headings.number_before')} {_THING}",
    r"(?:.* )?id|id [a-z]{3}.*|.*[^\x00-~]id",
    any_word("headings.id", also=r"uid uuid unnamed_0(?:_\d)? fips seqn rownames? entrez(?:_gene)?"),
])
MAYBE_ID = f"{_NUMBERED}|{_THING}|{any_word('headings.maybe_id')}"
ALSO_A_MEASURE = any_word("headings.also_a_measure")
# R turns an empty heading into "X" or "...1", and pandas into "Unnamed: 0".
ROW_NUMBER = any_word("headings.row_number", also=r"# x? x_\d \d unnamed_0(?:_\d)? level_0 column_1")
RUN_ORDER = having_word("headings.run_order")
NAME = f"{_THING}|{any_word('headings.name')}"
PRIVATE = f".*{any_word('headings.private')}.*"
CLASS = _ending_in("headings.class")
DATE = _ending_in("headings.date")
YEAR = any_word("headings.year")
MONTH = any_word("headings.month")
DAY = any_word("headings.day")
CLOCK = having_word("headings.clock")
AXIS = any_word("headings.axis", also="nm cm_1 1_cm ppm m_z mz λ t 2_theta") + _IN_BRACKETS
# Any heading with a bracket is that of a measurement, since the bracket may hold its unit.
MEASURE = r".*[(\[].*|" + having_word("headings.measure", also="[tyz]")
SEVERAL_ANSWERS = f".*{any_word('headings.several_answers')}.*"

# The headings and levels of a long table.
VALUE = _ending_in("long_table.value") + _IN_BRACKETS
VARIABLE = _ending_in("long_table.variable") + f"(?: {any_word('long_table.after_variable')})?"
VALUE_DETAIL = f"{DETECTION_LIMIT}|.*{any_word('long_table.detail')}.*|{any_word('long_table.spread')}"
REPLICATE = having_word("long_table.replicate")
UNITS = _ending_in("long_table.units")
PERIOD = any_word("long_table.period")
EVERYONE = any_word("long_table.everyone")
# fmt: on

_HEADINGS = (ID, MAYBE_ID, NAME, DATE, YEAR, AXIS, any_word("headings.first_class"))
# All the headings under which numbers may be something other than a measurement.
ID_OR_DATE = "|".join([ID, MAYBE_ID, NAME, DATE, YEAR, MONTH, DAY])
# Only the start of a cell is compared with the headings, since a title or a remark may be very long.
_HEADING_CHARACTERS = 100


def is_heading(cell: str) -> bool:
    """Return True if a cell reads like the heading of a first column, such as "Sample" or "Date"."""
    return len(cell) > 1 and is_called(cell[:_HEADING_CHARACTERS], *_HEADINGS)
