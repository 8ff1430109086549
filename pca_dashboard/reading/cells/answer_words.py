"""Finding an answer's rank on the common rating scales.

The patterns are for answers as `plain_answer` gives them. languages/english.toml says what each key means.
"""

import re
import unicodedata
from functools import lru_cache

from pca_dashboard.reading.cells.languages import keys_under, words, words_by_language
from pca_dashboard.reading.cells.vocabulary import MACHINE_MARKS, TYPED_MARKS


def _any(alternatives: list[str]) -> re.Pattern[str]:
    """Return a pattern for any of the alternatives, without the underscores that make them readable.

    The longest come first, so that a search finds the French "extremement" and not the German "extrem".
    """
    plain = [alternative.replace("_", "") for alternative in alternatives]
    return re.compile("|".join(sorted(plain, key=len, reverse=True)))


def _negating(key: str, strength: int) -> list[tuple[re.Pattern[str], str, int]]:
    """Return each language's entry of `_DEGREES` for words that its plain "not" replaces."""
    negations = words_by_language("ratings.degrees.not")
    return [(_any(own), negations[language][0], strength) for language, own in words_by_language(key).items()]


# Rating scales that run both ways. Each topic has a pattern for the answers against, such as "disagree",
# and one for the answers in favour, such as "agree".
_POLES = {
    topic: (_any(words(f"ratings.against.{topic}")), _any(words(f"ratings.in_favour.{topic}")))
    for topic in ("agreement", "satisfaction", "importance", "likelihood", "accuracy")
}
_NEUTRAL = _any(words("ratings.neutral"))
# The strength of an answer without a word of degree, such as a plain "agree".
PLAIN_STRENGTH = 5
# Words of degree, which make an answer stronger or weaker. Each entry has the words, the text that replaces
# them, and the strength, from 1 for "slightly" to 7 for "completely". For example, "not very satisfied"
# becomes "not satisfied" with a strength of 2.
_DEGREES = (
    *_negating("ratings.degrees.not_very", 2),
    *_negating("ratings.degrees.not_at_all", 7),
    (_any(words("ratings.degrees.completely")), "", 7),
    (_any(words("ratings.degrees.very")), "", 6),
    (_any(words("ratings.degrees.mostly")), "", 4),
    (_any(words("ratings.degrees.moderately")), "", 3),
    (_any(words("ratings.degrees.softening")), r"\g<0>", 3),  # the ending stays
    (_any(words("ratings.degrees.somewhat")), "", 2),
    (_any(words("ratings.degrees.slightly")), "", 1),
)
# Rating scales that run one way. Each topic has a pattern for each rank, from the lowest to the highest.
_LADDERS = {
    topic: [_any(words(step)) for step in keys_under(f"ratings.{topic}")]
    for topic in ("frequency", "quality")
}
_NO_ANSWER = _any(words("ratings.no_answer"))


def without_accents(text: str) -> str:
    """Return the text in lower case and in the usual character width, with Latin letters' accents removed."""
    letters = re.sub("[\u0300-\u036f\ufe0f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", letters)


def plain_answer(answer: str) -> str:
    """Return an answer as the patterns expect it: in lower case, without accents, blanks or punctuation."""
    return re.sub(r"[\W_]", "", without_accents(answer))


_LOWEST = {plain_answer(mark) for mark in words("marks.lowest_answer")}
_MARKS = {plain_answer(mark) for mark in (*MACHINE_MARKS, *TYPED_MARKS)} - _LOWEST


@lru_cache(4096)
def is_no_answer(answer: str) -> bool:
    """Return True if the text marks a missing value or declines to answer, as "don't know" does."""
    return plain_answer(answer) in _MARKS or bool(_NO_ANSWER.fullmatch(plain_answer(answer)))


def is_graded(answer: str) -> bool:
    """Return True if an answer is on a known rating scale, or starts with a word of degree: "very bitter"."""
    first, *rest = answer.split()
    if ranks_of(answer):
        return True
    return bool(rest) and any(degree.fullmatch(plain_answer(first)) for degree, _, _ in _DEGREES)


def runs_both_ways(topic: str) -> bool:
    """Return True if a topic's rating scale runs from against to in favour, as that of agreement does."""
    return topic in _POLES


@lru_cache(4096)
def ranks_of(answer: str) -> dict[str, int]:
    """Return an answer's rank on the rating scale of each topic that it fits, by topic.

    A rating scale that runs both ways has its middle at 0, and the answers against below 0. One that runs one
    way starts at 0. Ranks give only the order of the answers, and may have gaps.
    """
    key = plain_answer(answer)
    ranks = {
        topic: rank
        for topic, rungs in _LADDERS.items()
        for rank, rung in enumerate(rungs)
        if rung.fullmatch(key)
    }
    if _NEUTRAL.fullmatch(key):
        return dict.fromkeys(_POLES, 0) | ranks
    stems = stems_of(key)
    for topic, poles in _POLES.items():
        fits = (
            sign * strength
            for stem, strength in stems
            for sign, pole in zip((-1, 1), poles, strict=True)
            if pole.fullmatch(stem)
        )
        if rank := next(fits, 0):
            ranks[topic] = rank
    return ranks


def stems_of(key: str) -> list[tuple[str, int]]:
    """Return a `plain_answer` without each word of degree that it has, and last the whole of it.

    Each stem comes with the strength of the word that was taken out.
    """
    stems = [
        (degree.sub(rest, key, count=1), strength)
        for degree, rest, strength in _DEGREES
        if degree.search(key)
    ]
    return [*stems, (key, PLAIN_STRENGTH)]
