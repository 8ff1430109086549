"""The patterns that put answers in order, although they are too general to make an answer scale unasked.

They are for answers as `answer_words.plain_answer` gives them. languages/english.toml says what each key
means.
"""

from pca_dashboard.reading.cells.languages import any_word, keys_under

LESSER = any_word("order.lesser")
GREATER = any_word("order.greater")
MIDDLE = any_word("order.middle")
LEAST = any_word("order.least")
MOST = any_word("order.most")
MUCH = any_word("order.much")
NEGATION_BEFORE = any_word("order.negation_before")
NEGATION_AFTER = any_word("order.negation_after")
AFFIRMATION = any_word("order.affirmation")
OTHER = any_word("order.other", also="oth")  # LimeSurvey writes "-oth-"

_NAMED_SCALES = ("degree", "certainty", "skill", "schooling", "days")
_SIZES_OF_CLOTHES = ["xxs", "xs", "s", "m", "l", "xl", "(?:xxl|2xl)", "(?:xxxl|3xl)"]
# Each ladder has a pattern for each of its steps, from the least to the most.
LADDERS = [
    *([any_word(step) for step in keys_under(f"order.{scale}")] for scale in _NAMED_SCALES),
    _SIZES_OF_CLOTHES,
]
