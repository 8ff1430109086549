"""The ranks that answers in words have by their meaning, such as "low", "not very spicy" or "Stage II".

Each way of ranking gives the ranks of the answers that it knows, and leaves out the others.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from functools import lru_cache

from pca_dashboard.reading.cells import order_words as words
from pca_dashboard.reading.cells.answer_words import PLAIN_STRENGTH, plain_answer, stems_of, without_accents

Ranks = dict[str, int]

_BEYOND_DEGREES = 9  # "none" and "extreme" lie beyond what any word of degree makes of "low" and "high"
_STRENGTH_OF_MUCH = PLAIN_STRENGTH + 1
_ROMAN_NUMERALS = ("0", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_LONGEST = 80  # a longer text is a comment


def rankings(answers: Collection[str]) -> Iterator[Ranks]:
    """Yield the ranks that each way of reading gives to the answers."""
    keys = {answer: plain_answer(answer) for answer in answers if len(answer) <= _LONGEST}
    for ladder in words.LADDERS:
        yield {answer: rank for answer, key in keys.items() if (rank := _step(key, ladder)) is not None}
    yield {answer: rank for answer, key in keys.items() if (rank := _between_opposites(key)) is not None}
    yield _degrees_of_one_word(keys)
    yield _roman_numerals(keys)


def counted_signs(answers: Collection[str]) -> Ranks:
    """Return the ranks of answers such as −, ±, + and ++, or ★ and ★★. Dashes alone have none."""
    ranks = {}
    for answer in answers:
        signs = without_accents(answer).strip("() ")
        if re.fullmatch(r"[+★⭐$€]+☆*", signs):
            ranks[answer] = len(signs.rstrip("☆"))
        elif re.fullmatch("[-−–]+", signs):
            ranks[answer] = -len(signs)
        elif signs in ("±", "+/-", "+-", "0", "o"):
            ranks[answer] = 0
    return ranks if max(ranks.values(), default=0) > 0 else {}


def _step(key: str, ladder: list[str]) -> int | None:
    return next((rank for rank, step in enumerate(ladder) if re.fullmatch(step, key)), None)


def _between_opposites(key: str) -> int | None:
    """Return an answer's rank between opposites such as "low" and "high", with the middle at 0."""
    for pattern, rank in ((words.MIDDLE, 0), (words.LEAST, -_BEYOND_DEGREES), (words.MOST, _BEYOND_DEGREES)):
        if re.fullmatch(pattern, key):
            return rank
    for stem, strength in _stems(key):
        if re.fullmatch(words.LESSER, stem):
            return -strength
        if re.fullmatch(words.GREATER, stem):
            return strength
    return None


def _degrees_of_one_word(keys: dict[str, str]) -> Ranks:
    """Return the ranks of answers that differ in degree and negation, from "not spicy" to "very spicy"."""
    readings = {answer: _signed_stems(key) for answer, key in keys.items()}
    shared = Counter(stem for own in readings.values() for stem in own).most_common(1)
    if not shared or shared[0][1] < 2:
        return {}
    word = shared[0][0]
    middles = {answer: 0 for answer, key in keys.items() if re.fullmatch(words.MIDDLE, key)}
    return middles | {answer: own[word] for answer, own in readings.items() if word in own}


@lru_cache(4096)
def _signed_stems(key: str) -> dict[str, int]:
    """Return each word of which the answer may be a degree, with its rank, which is negative if negated."""
    found: dict[str, int] = {}
    for stem, strength in _stems(key):
        for negation in (f"^{words.NEGATION_BEFORE}", f"{words.NEGATION_AFTER}$"):
            if re.search(negation, stem):
                found.setdefault(_without_ending(re.sub(negation, "", stem)), -strength)
        found.setdefault(_without_ending(stem), strength)
    found.pop("", None)
    return found


def _without_ending(stem: str) -> str:
    return re.sub(f"{words.AFFIRMATION}$", "", stem)


def _stems(key: str) -> list[tuple[str, int]]:
    """Return the answer without each word of degree that it may have, with that word's strength."""
    stems = stems_of(key)
    if found := re.match(words.MUCH, key):
        stems.append((key[found.end() :], _STRENGTH_OF_MUCH))
    return stems


def _roman_numerals(answers: Collection[str]) -> Ranks:
    """Return the ranks of answers that differ only in a Roman numeral, such as "Stage I" and "Stage IV"."""
    ranks = {}
    rests = set()
    for answer in answers:
        parts = re.findall(r"[a-z]+|\w", without_accents(answer))
        if len(numerals := [part for part in parts if part in _ROMAN_NUMERALS]) == 1:
            ranks[answer] = _ROMAN_NUMERALS.index(numerals[0])
            rests.add(tuple(part for part in parts if part != numerals[0]))
    return ranks if len(rests) == 1 and len(ranks) > 1 else {}
