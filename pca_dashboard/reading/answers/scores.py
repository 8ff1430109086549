"""The score that each answer of an answer scale stands for.

A topic is a known kind of answer scale, such as agreement or frequency, on which each answer has a rank.
"""

from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.cells.answer_words import is_no_answer, ranks_of, runs_both_ways
from pca_dashboard.reading.cells.value_labels import split_label

LEAST_COLUMNS = 3  # this many columns must share their answers to form an answer scale; two stay groups
# If less than this share of a column's answers is on a known answer scale, most of its distinct answers must
# be. Otherwise "Average" between "Low" and "High" would make a rating of quality.
_NEARLY_ALL = 0.9

Answers = Counter[str]  # how often each answer occurs
Scores = dict[str, float | None]  # each answer's score, or None if it counts as missing


class Scoring(NamedTuple):
    """An answer scale within a table."""

    places: list[int]  # the columns
    scores: Scores
    scored: bool = True  # if False, the scores are only a proposal


def given_answers(answers: Answers) -> set[str]:
    """Return the distinct answers, without refusals such as "Don't know" unless they carry a number."""
    return {answer for answer in answers if split_label(answer) or not is_no_answer(answer)}


def topics_of(answers: Answers) -> list[str]:
    """Return the topics that fit a column's answers best, or none if no topic fits most of them."""
    given = {answer: count for answer, count in answers.items() if not is_no_answer(answer)}
    counts: Counter[str] = Counter()
    for answer, count in given.items():
        counts.update(dict.fromkeys(ranks_of(answer), count))
    best = max(counts.values(), default=0)
    fitting = [topic for topic, count in counts.items() if count == best]
    if best < _NEARLY_ALL * sum(given.values()):
        fitting = [topic for topic in fitting if 2 * len(ranks_on(given, topic)) > len(given)]
    # Two answers of one rank, such as "Often" and "Frequently", need an order that only the owner knows.
    return [topic for topic in fitting if len(set(ranks := ranks_on(given, topic).values())) == len(ranks)]


def known_scores(answers: Collection[str], topic: str) -> Scores:
    """Return the scores 1 to n for the answers that a topic ranks, and None for the others.

    On an answer scale with a middle, an answer that nobody gave keeps its place opposite its twin.
    """
    ranks = ranks_on(answers, topic)
    points = set(ranks.values())
    if runs_both_ways(topic) and 0 in points:
        against, in_favour = ({sign * rank for rank in points if sign * rank > 0} for sign in (-1, 1))
        # "Slightly important" comes before "Neutral", where that evens the sides.
        if len(in_favour) == len(against) + 2 and 1 in in_favour - against:
            ranks = {answer: -1 if rank == 1 else rank for answer, rank in ranks.items()}
            points = set(ranks.values())
        elif len(against) != len(in_favour):
            shorter, longer = sorted((against, in_favour), key=len)
            sign = np.sign(len(against) - len(in_favour))  # the sign of the ranks on the shorter side
            twins = {min(longer, key=lambda rank: abs(rank - own)) for own in shorter}
            points |= {sign * rank for rank in longer - twins}
    order = sorted(points)
    scores: Scores = {
        answer: order.index(rank) + 1 for answer, rank in sorted(ranks.items(), key=lambda pair: pair[1])
    }
    return scores | {answer: None for answer in answers if answer not in ranks}


def with_further_points(scores: Scores, order: list[str]) -> Scores:
    """Return scores from 1 to n again, with the unscored answers of `order` put among the scored ones.

    The scored answers keep their order. `order` may run either way.
    """
    points = sorted(
        (answer for answer in order if scores[answer] is not None), key=lambda one: scores[one] or 0
    )
    if order.index(points[0]) > order.index(points[-1]):
        order = order[::-1]
    known = iter(points)
    return scores | {
        answer if scores[answer] is None else next(known): at for at, answer in enumerate(order, 1)
    }


def likely_order(counts: Floats) -> list[int]:
    """Return the positions of unknown answers in an order that puts related answers side by side.

    `counts` is samples × answers. The order is that of the first axis of its correspondence analysis, on
    which answers that the same people give are close.
    """
    counts = counts[counts.any(axis=1)]
    weights = np.sqrt(counts.sum(axis=0).clip(1))
    weighted = counts / weights / np.sqrt(counts.sum(axis=1, keepdims=True))
    trivial = weights / np.linalg.norm(weights)
    axis = np.linalg.eigh(weighted.T @ weighted - np.outer(trivial, trivial))[1][:, -1] / weights
    order = np.argsort(axis).tolist()
    return min(order, order[::-1])  # either way round is as likely


def ranks_on(answers: Collection[str], topic: str) -> dict[str, int]:
    """Return the rank of each answer that is on a topic's answer scale."""
    return {answer: ranks_of(answer)[topic] for answer in answers if topic in ranks_of(answer)}


def own_numbers(answers: Collection[str], highest: float = 0) -> Scores | None:
    """Return the number that each answer carries, as "1 = poor" does, or None if some answer has none.

    An answer that is a refusal or a code for one gets the score None. `highest` is the highest of the
    column's bare numbers.
    """
    split = {answer: found for answer in answers if (found := split_label(answer))}
    if not split or not all(answer in split or is_no_answer(answer) for answer in answers):
        return None
    # "Plot (1)" and "Plot (2)" are names.
    if len({label for _, label in split.values()}) < len(set(split.values())):
        return None
    points = [number for number, label in split.values() if number not in CODES and not is_no_answer(label)]
    is_rating = max([highest, *map(abs, points)]) <= HIGHEST_RATING

    def is_point(number: float, label: str) -> bool:
        """Return True for a point of the answer scale. "3 = Not sure" is one if it lies between 1 and 5."""
        inside = bool(points) and min(points) < number < max(points)
        return inside or not (is_no_answer(label) or (is_rating and number in CODES))

    return dict.fromkeys(answers) | {answer: found[0] for answer, found in split.items() if is_point(*found)}


def extended(scores: Scores, answers: Collection[str]) -> Scores:
    """Return the scores with any answers added that they do not list, as next month's file may have.

    An added answer is scored where the listed ones imply its score, and otherwise counts as missing.
    """
    further = [answer for answer in answers if answer not in scores]
    listed = {answer: score for answer, score in scores.items() if score is not None}
    everything = Answers([*listed, *further])
    # If the owner has reversed "1 = low", then "3 = medium" is not scored by its own number either.
    keeps_numbers = all(found[0] == score for one, score in listed.items() if (found := split_label(one)))
    ways = [own_numbers(further) or {}] if keeps_numbers else []
    topics = topics_of(everything) if further else []
    for topic in topics:
        if (known := known_scores(everything, topic)).items() >= listed.items():
            ways.append(known)
    return scores | {answer: next((way[answer] for way in ways if answer in way), None) for answer in further}
