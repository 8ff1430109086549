"""Putting a set of answers in order, from the least to the most."""

import re
from collections.abc import Collection, Mapping
from typing import Any

from pca_dashboard.reading.answers.amounts import amount_of, are_steps, places_of, single_numbers
from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.answers.scores import (
    Answers,
    Scores,
    known_scores,
    own_numbers,
    topics_of,
    with_further_points,
)
from pca_dashboard.reading.answers.word_order import counted_signs, rankings
from pca_dashboard.reading.cells.answer_words import is_no_answer, plain_answer, ranks_of
from pca_dashboard.reading.cells.order_words import OTHER
from pca_dashboard.reading.cells.value_labels import split_label
from pca_dashboard.table import by_score

MOST_POINTS = 11  # the longest rating scale runs from 0 to 10
# Codes and counts up to this size are their own scores, as A1 to A12 are. Larger numbers, as in "20s" and
# "30s", only give the order.
_HIGHEST_OWN_SCORE = 15
_BARE_NUMBER = r"[-+−]?\d+(?:[.,]\d+)?"


def points_of(answers: Collection[str]) -> list[str]:
    """Return the answers that may be points of a scale: not "Don't know", "Other", or 99 among ratings."""
    signs = counted_signs(answers)
    given = [one for one in answers if one in signs or split_label(one) or not _is_beside_scale(one)]
    numbers = {one: amount.high for one in given if (amount := amount_of(one))}
    if max((number for number in numbers.values() if number not in CODES), default=0) > HIGHEST_RATING:
        return given
    ratings = [one for one in given if numbers.get(one) not in CODES]
    return ratings if len(ratings) > 1 else given


def evident_scores(answers: Collection[str]) -> Scores | None:
    """Return the scores that the answers' own numbers or meanings give, or None if they leave any doubt."""
    if scores := own_numbers(answers):
        return by_score(scores)
    points = points_of(answers)
    missing: Scores = dict.fromkeys(answers)
    for topic in topics_of(Answers(points)):
        if all(topic in ranks_of(answer) for answer in points):
            return by_score(missing | known_scores(points, topic))
    if are_steps(points):
        return by_score(missing | _scores_of_amounts(points))
    for ranks in (counted_signs(points), *rankings(points)):
        if len(set(ranks.values())) == len(points):
            return by_score(missing | _numbered(_in_order(ranks)))
    return None


def guessed_scores(answers: Collection[str], related: list[str] | None) -> Scores:
    """Return the scores 1 to n in the best order that is to be had for answers without an evident one.

    `related` has the points in an order that several columns' data suggest, if there are several. The answers
    whose meaning is known keep their order in any case.
    """
    points = related or points_of(answers)
    ranks = _most_ranked(points)
    known = _in_order(ranks) if len(ranks) > 1 else []
    unknown = [answer for answer in points if answer not in known]
    missing: Scores = dict.fromkeys(answers)
    if related and known:
        return by_score(with_further_points(missing | _numbered(known), related))
    if not related and all(re.search(r"\d", answer) or len(answer) == 1 for answer in unknown):
        unknown.sort(key=_natural_key)
    # A scale that runs both ways and has no middle is likeliest to lack that. Any other lacks its top.
    against = [answer for answer in known if isinstance(ranks[answer], int) and ranks[answer] < 0]
    at = len(against) if against and 0 not in ranks.values() else len(known)
    return by_score(missing | _numbered([*known[:at], *unknown, *known[at:]]))


def mirrored(scores: Scores) -> Scores:
    """Return the scores the other way round, over the same range."""
    points = [score for score in scores.values() if score is not None]
    ends = min(points, default=0) + max(points, default=0)
    return {answer: None if score is None else ends - score for answer, score in scores.items()}


def is_bare_number(answer: str) -> bool:
    """Return True if the answer is a number without any word or sign of a range."""
    return bool(re.fullmatch(_BARE_NUMBER, answer))


def _is_beside_scale(answer: str) -> bool:
    return is_no_answer(answer) or bool(re.fullmatch(OTHER, plain_answer(answer)))


def _scores_of_amounts(points: list[str]) -> Scores:
    """Return the amounts' own numbers where those can serve as scores, and otherwise 1 to n.

    A scale that starts with a bare 0 is counted from 0, so that "0, 1, 2-4" keeps its numbers.
    """
    if numbers := single_numbers(points):
        are_small = all(number % 1 == 0 and abs(number) <= _HIGHEST_OWN_SCORE for number in numbers.values())
        if are_small or all(map(is_bare_number, points)):
            return dict(numbers)
    order = _in_order(places_of(points))
    return _numbered(order, start=0 if order[:1] == ["0"] else 1)


def _most_ranked(points: list[str]) -> Mapping[str, Any]:
    """Return the ranks from whichever way of reading knows most of the answers."""
    topics = dict.fromkeys(topic for answer in points for topic in ranks_of(answer))
    on_topics = [{one: ranks_of(one)[topic] for one in points if topic in ranks_of(one)} for topic in topics]
    ways: list[Mapping[str, Any]] = [*on_topics, places_of(points), *rankings(points)]
    return max(ways, key=len)


def _in_order(ranks: Mapping[str, Any]) -> list[str]:
    return sorted(ranks, key=lambda answer: (ranks[answer], _natural_key(answer)))


def _numbered(order: list[str], start: int = 1) -> Scores:
    return {answer: score for score, answer in enumerate(order, start)}


def _natural_key(answer: str) -> str:
    """Return a key that sorts texts by the alphabet, but their numbers by size: 2b comes before 10a."""
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), answer.casefold())
