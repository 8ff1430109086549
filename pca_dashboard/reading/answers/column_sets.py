"""Telling which columns share one answer scale, and which have two that merely look alike."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby

from pca_dashboard.reading.answers.order import evident_scores, points_of
from pca_dashboard.reading.answers.scores import LEAST_COLUMNS, Answers, ranks_on, topics_of
from pca_dashboard.reading.cells.answer_words import runs_both_ways

# If an answer is expected this many times and never given, that is no chance: e⁻⁸ is 1 in 3,000. It tells
# items of five points from items of seven, which alone have "Somewhat agree".
_EXPECTED = 8
# Even one item lacks a point if it has this many answers on each side of it, or just before it at the scale's
# end. An item with which nearly everybody agrees has no such answers on one side.
_NEXT_TO_A_GAP = 16
# The answers to a hard item thin out before its scale ends. A shorter scale's last point has this share.
_SHARE_AT_THE_END = 0.12


def pooled(columns: Iterable[Answers]) -> Answers:
    """Return how often each answer occurs in these columns together."""
    answers = Answers()
    for own in columns:
        answers.update(own)
    return answers


def sharing(columns: dict[int, set[str]]) -> list[list[int]]:
    """Sort columns into sets, in which most of each column's answers are among those of the fullest."""
    sets: list[list[int]] = []
    sets_with: dict[str, list[int]] = {}  # by answer, the sets whose first column has it
    for at in sorted(columns, key=lambda at: -len(columns[at])):
        own = columns[at]
        shared = Counter(index for answer in own for index in sets_with.get(answer, ()))
        if fitting := [index for index, number in shared.items() if 2 * number > len(own)]:
            sets[min(fitting)].append(at)
            continue
        for answer in own:
            sets_with.setdefault(answer, []).append(len(sets))
        sets.append([at])
    return sorted(map(sorted, sets))


def by_scale(columns: Mapping[int, Answers]) -> list[list[int]]:
    """Sort columns into sets that have one answer scale each, comparing every set with every other."""
    alike: dict[frozenset[str], list[int]] = {}
    for at, answers in columns.items():
        alike.setdefault(frozenset(answers), []).append(at)
    sets: list[tuple[list[int], Answers]] = []
    for given in sorted(alike, key=len, reverse=True):
        answers = pooled(columns[at] for at in alike[given])
        own = Answers({answer: answers[answer] for answer in points_of(answers)})
        if fitting := next((one for one in sets if _are_one_scale(one[1], own)), None):
            fitting[0].extend(alike[given])
            fitting[1].update(own)
        else:
            sets.append((alike[given], own))
    return sorted(part for places, answers in sets for part in _by_length(columns, places, answers))


def _by_length(columns: Mapping[int, Answers], places: list[int], answers: Answers) -> Iterable[list[int]]:
    """Sort columns that share their answers into sets whose scales have the same number of points."""
    if topics := topics_of(answers):
        return by_inner_points({at: columns[at] for at in sorted(places)}, topics[0])
    if not (scores := evident_scores(answers)):
        return [sorted(places)]
    points = {answer: score for answer, score in scores.items() if score is not None}
    return by_highest_point(
        {at: {points[one]: count for one, count in columns[at].items() if one in points} for at in places}
    )


def _are_one_scale(fuller: Answers, other: Answers) -> bool:
    """Return True if two sets of answers are parts of one answer scale."""
    shared = fuller.keys() & other.keys()
    if len(shared) == len(other):
        return True
    if not shared:  # a few rows may have only "Agree" in one column, and only "Disagree" in another
        return not set(topics_of(fuller)).isdisjoint(topics_of(other))
    if evident_scores(fuller + other):
        return True
    if evident_scores(fuller) and evident_scores(other):  # such as 1-2, 3+ beside 1-2, 3-5, 6+
        return False
    return 2 * len(shared) > len(other) and not (
        _lacks_answers(fuller, other) and _lacks_answers(other, fuller)
    )


def _lacks_answers(own: Answers, other: Answers) -> bool:
    """Return True if answers that the other columns often have are absent by more than chance."""
    absent = sum(count for answer, count in other.items() if answer not in own)
    return absent >= _EXPECTED and own.total() * absent >= _EXPECTED * other.total()


def by_highest_point(columns: Mapping[int, Mapping[float, int]]) -> list[list[int]]:
    """Sort columns into sets whose scales end at the same point, such as 5 for some and 7 for others.

    `columns` counts the points of each column. A lower end counts only if it is no chance.
    """
    ending_at: dict[float, list[int]] = {}
    for at, points in columns.items():
        ending_at.setdefault(max(points, default=0), []).append(at)
    sets: list[list[int]] = []
    longer = Counter[float]()
    for top in sorted(ending_at, reverse=True):
        own = Counter[float]()
        for at in ending_at[top]:
            own.update(columns[at])
        beyond = sum(count for point, count in longer.items() if point > top)
        ends_abruptly = own[top] >= max(_NEXT_TO_A_GAP, _SHARE_AT_THE_END * own.total())
        if not sets or (ends_abruptly and own[top] * beyond >= _EXPECTED * max(longer[top], 1)):
            sets.append([])
            longer.clear()
        sets[-1] += ending_at[top]
        longer.update(own)
    return sorted(map(sorted, sets))


def by_inner_points(columns: Mapping[int, Answers], topic: str) -> Iterator[list[int]]:
    """Yield the columns of one topic in sets that have the same points.

    Items of five points and of seven may share a file. A run of columns that never uses an inner rank,
    although the other columns often do, forms a set of its own.
    """
    size = abs if runs_both_ways(topic) else int
    ranks = {at: Counter[int]() for at in columns}
    counts = {at: Counter[int]() for at in columns}
    for at, answers in columns.items():
        for answer, rank in ranks_on(answers, topic).items():
            ranks[at][rank] += answers[answer]
            counts[at][size(rank)] += answers[answer]
    everywhere = sum(counts.values(), Counter[int]())
    skipped: dict[int, list[int]] = {at: [] for at in columns}
    for rank in everywhere:
        for lacks, group in groupby(columns, key=lambda at: rank not in counts[at]):
            run = list(group)
            own = sum((counts[at] for at in run), Counter[int]())
            is_inner = own and rank < max(own) and (runs_both_ways(topic) or rank > min(own))
            if not (lacks and is_inner):
                continue
            if own.total() * everywhere[rank] < _EXPECTED * (everywhere - own).total():
                continue
            lowest = -rank if runs_both_ways(topic) else rank
            if len(run) >= LEAST_COLUMNS or _lie_on_each_side([ranks[at] for at in run], lowest, rank):
                for at in run:
                    skipped[at].append(rank)
    for _, group in groupby(sorted(columns, key=skipped.__getitem__), key=skipped.__getitem__):
        yield list(group)


def _lie_on_each_side(columns: list[Counter[int]], lowest: int, highest: int) -> bool:
    """Return True if the columns have many answers below the lowest rank, and many above the highest."""
    below = sum(count for own in columns for rank, count in own.items() if rank < lowest)
    above = sum(count for own in columns for rank, count in own.items() if rank > highest)
    return min(below, above) >= _NEXT_TO_A_GAP
