"""The number that each answer of a scale stands for."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby

import numpy as np

from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.cells.answer_words import is_no_answer, ranks_of, runs_both_ways
from pca_dashboard.reading.cells.value_labels import split_label

Answers = Counter[str]  # how often each occurs in one column
Scores = dict[str, float | None]

LEAST_COLUMNS = 3  # that make a scale
_EXPECTED = 8  # answers, whose absence is no chance: e⁻⁸ is 1 in 3,000


def topics_of(answers: Answers) -> list[str]:
    """The known scales that fit a column's answers best, if they fit most."""
    given = {answer: count for answer, count in answers.items() if not is_no_answer(answer)}
    counts: Counter[str] = Counter()
    for answer, count in given.items():
        counts.update(dict.fromkeys(ranks_of(answer), count))
    best = max(counts.values(), default=0)
    fitting = [topic for topic, count in counts.items() if count == best]
    # "Average" between "Low" and "High" makes no scale of quality.
    if best < 0.9 * sum(given.values()):
        fitting = [topic for topic in fitting if 2 * len(_ranks(given, topic)) > len(given)]
    # Two answers of one rank, such as "Often" and "Frequently", need an order that only the owner knows.
    return [topic for topic in fitting if len(set(ranks := _ranks(given, topic).values())) == len(ranks)]


def known_scores(answers: Collection[str], topic: str) -> Scores:
    """1 to n. On a scale with a middle, an answer that nobody gave keeps its place opposite its twin."""
    ranks = _ranks(answers, topic)
    points = set(ranks.values())
    if runs_both_ways(topic) and 0 in points:
        against, in_favour = ({sign * rank for rank in points if sign * rank > 0} for sign in (-1, 1))
        # "Slightly important" comes before "Neutral", where that evens the sides.
        if len(in_favour) == len(against) + 2 and 1 in in_favour - against:
            ranks = {answer: -1 if rank == 1 else rank for answer, rank in ranks.items()}
            points = set(ranks.values())
        elif len(against) != len(in_favour):
            (shorter, longer), sign = (
                sorted((against, in_favour), key=len),
                np.sign(len(against) - len(in_favour)),
            )
            twins = {min(longer, key=lambda rank: abs(rank - own)) for own in shorter}
            points |= {sign * rank for rank in longer - twins}
    order = sorted(points)
    scores: Scores = {
        answer: order.index(rank) + 1 for answer, rank in sorted(ranks.items(), key=lambda pair: pair[1])
    }
    return scores | {answer: None for answer in answers if answer not in ranks}


def with_further_points(scores: Scores, order: list[str]) -> Scores:
    """1 to n again, with the unscored answers of `order` where they stand among the scored ones."""
    points = sorted(
        (answer for answer in order if scores[answer] is not None), key=lambda one: scores[one] or 0
    )
    order = order if order.index(points[0]) <= order.index(points[-1]) else order[::-1]
    known = iter(points)
    return scores | {
        answer if scores[answer] is None else next(known): at for at, answer in enumerate(order, 1)
    }


def split_by_length(columns: dict[int, Answers], topic: str) -> Iterator[list[int]]:
    """Items of five points and of seven may share a file. A run of columns that skips a rank is apart."""
    size = abs if runs_both_ways(topic) else int
    counts = {at: Counter[int]() for at in columns}
    for at, answers in columns.items():
        for answer, rank in _ranks(answers, topic).items():
            counts[at][size(rank)] += answers[answer]
    pooled = sum(counts.values(), Counter[int]())
    skipped: dict[int, list[int]] = {at: [] for at in columns}
    for rank in pooled:
        for lacks, group in groupby(columns, key=lambda at: rank not in counts[at]):
            run = list(group)
            own = sum((counts[at] for at in run), Counter[int]())
            inner = own and rank < max(own) and (runs_both_ways(topic) or rank > min(own))
            if (
                lacks
                and inner
                and len(run) >= LEAST_COLUMNS
                and own.total() * pooled[rank] >= _EXPECTED * (pooled - own).total()
            ):
                for at in run:
                    skipped[at].append(rank)
    for _, group in groupby(sorted(columns, key=skipped.__getitem__), key=skipped.__getitem__):
        yield list(group)


def likely_order(counts: Floats) -> list[int]:
    """Unknown answers in a row, with those that the same people give next to each other.

    `counts` is samples × answers. The order is that of the first axis of its correspondence analysis.
    """
    counts = counts[counts.any(axis=1)]
    weights = np.sqrt(counts.sum(axis=0).clip(1))
    scaled = counts / weights / np.sqrt(counts.sum(axis=1, keepdims=True))
    trivial = weights / np.linalg.norm(weights)
    axis = np.linalg.eigh(scaled.T @ scaled - np.outer(trivial, trivial))[1][:, -1] / weights
    order = np.argsort(axis).tolist()
    return min(order, order[::-1])  # either way round is as likely


def _ranks(answers: Collection[str], topic: str) -> dict[str, int]:
    return {answer: ranks_of(answer)[topic] for answer in answers if topic in ranks_of(answer)}


def own_numbers(answers: Collection[str], highest: float = 0) -> Scores | None:
    """None unless each answer carries a number of its own. `highest` is that of the column's bare numbers."""
    split = {answer: found for answer in answers if (found := split_label(answer))}
    if not split or not all(answer in split or is_no_answer(answer) for answer in answers):
        return None
    # "Plot (1)" and "Plot (2)" are names.
    if len({label for _, label in split.values()}) < len(set(split.values())):
        return None
    points = [number for number, label in split.values() if number not in CODES and not is_no_answer(label)]
    is_rating = max([highest, *map(abs, points)]) <= HIGHEST_RATING

    def is_point(number: float, label: str) -> bool:
        """ "3 = Not sure" is one, between 1 and 5."""
        inside = bool(points) and min(points) < number < max(points)
        return inside or not (is_no_answer(label) or (is_rating and number in CODES))

    return dict.fromkeys(answers) | {answer: found[0] for answer, found in split.items() if is_point(*found)}


def extended(scores: Scores, answers: Collection[str]) -> Scores:
    """With answers that a scale does not list, as in next month's file, scored where the others imply it."""
    further = [answer for answer in answers if answer not in scores]
    listed = {answer: score for answer, score in scores.items() if score is not None}
    everything = Answers([*listed, *further])
    # If the owner has reversed "1 = low", then "3 = medium" is not scored by its own number either.
    keeps_numbers = all(found[0] == score for one, score in listed.items() if (found := split_label(one)))
    ways = [own_numbers(further) or {}] if keeps_numbers else []
    for topic in topics_of(everything) if further else ():
        if (known := known_scores(everything, topic)).items() >= listed.items():
            ways.append(known)
    return scores | {answer: next((way[answer] for way in ways if answer in way), None) for answer in further}
