"""The headings of numbers that are no measurements, and of measurements that may look like such numbers.

The patterns are for a column's `plain_name`. Their words are under `codes` in languages/.
"""

from pca_dashboard.reading.cells.languages import any_word
from pca_dashboard.reading.cells.vocabulary import having_word

NUMBERED_THING = any_word("codes.thing")
CLASSES = any_word("codes.class")
SEX = any_word("codes.sex")
CODE_OR_MEASUREMENT = any_word("codes.code_or_measurement")
OCCASION = any_word("codes.occasion")
RANK = r"(?:\S+ )?" + any_word("codes.rank")
OF_A_YEAR = f".*{any_word('codes.year')}.*"
MEASUREMENT = having_word("codes.measurement")

_THING = f"(?:{NUMBERED_THING}|{CLASSES}|{CODE_OR_MEASUREMENT})"
_NUMBER = any_word("codes.number_after")
ID = f"{_THING} ?{_NUMBER}|{any_word('codes.number_before')} ?{_THING}|{any_word('codes.id')}"
LIKE_ID = rf"{_THING} ?{any_word('codes.number_or_count')}|\S+ {_NUMBER}|{any_word('codes.like_id')}"
NO_ID = ".*" + any_word("codes.no_id")

_AXES = any_word("codes.axes")
_IN_METRES = r"(?: ?[(\[].*| m)?"
# An axis of a map, in a heading that says so, such as "X coord", "UTM N" or "Easting (m)".
COORDINATE = (
    rf"(?:.* )?(?:[xyen] ?{_AXES}|{_AXES}\d* ?(?:[xyen]|east|north)|{any_word('codes.named_axis')})"
    + _IN_METRES
)
MAP_AXIS = any_word("codes.map_axis") + _IN_METRES
