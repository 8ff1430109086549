"""The number that each answer of a scale stands for."""

from collections import Counter
from collections.abc import Collection, Iterator
from itertools import groupby

import numpy as np

from pca_data.reading.arrays import Floats
from pca_data.reading.cells.answer_words import is_no_answer, ranks_of, runs_both_ways

Answers = Counter[str]  # how often each occurs in one column
Scores = dict[str, float | None]

LEAST_COLUMNS = 3  # that make a scale
_STRAYS = 0.1  # of a column's answers may be off its scale
_EXPECTED = 8  # answers, whose absence is no chance: e⁻⁸ is 1 in 3,000


def topics_of(answers: Answers) -> list[str]:
    """The known scales that a column's answers are on."""
    given = {answer: count for answer, count in answers.items() if not is_no_answer(answer)}
    counts: Counter[str] = Counter()
    for answer, count in given.items():
        counts.update(dict.fromkeys(ranks_of(answer), count))
    fitting = [topic for topic, count in counts.items() if count >= (1 - _STRAYS) * sum(given.values())]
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
