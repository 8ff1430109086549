"""The scores that are proposed for columns which the owner has asked to have scored."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quoted
from pca_dashboard.reading.answers.column_sets import pooled
from pca_dashboard.reading.answers.order import (
    MOST_POINTS,
    evident_scores,
    guessed_scores,
    is_bare_number,
    points_of,
)
from pca_dashboard.reading.answers.scores import Answers, Scores
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import by_score

MOST_TO_SCORE = 30  # the different answers of one column, which each get a box on the page
_MOST_ANSWERS_AT_ONCE = 500  # of all the chosen columns together, whose sets are compared pair by pair
# An answer is a slip, and gets no score, if it is given no more often than this, and is at most this share of
# the answers. So "see my letter" in a survey is one, but "On the fence" twice in ten rows is not.
MOST_SLIPS = 2
_SHARE_OF_SLIPS = 0.04
_RATING = r"[-+−]?(?:\d|10)"


class Proposed(NamedTuple):
    """The scores for one set of answers."""

    scores: Scores
    is_guess: bool


def refuse_unfit(frame: Frame, places: list[int], columns: Mapping[int, Answers]) -> None:
    """Raise `Unreadable` if any of the columns at these places holds no answers that can be scored.

    `columns` has the answers of each column, but for those with too many to count.
    """
    for at in places:
        name, answers = quoted(frame.names[at]), columns.get(at)
        if answers is not None and not points_of(answers):
            raise Unreadable(f"Column {name} has no answers to score.")
        is_numeric = frame.grid.numbers[at] > frame.grid.words[at]
        if is_numeric and (answers is None or _are_measurements(answers)):
            raise Unreadable(
                f"Column {name} holds measurements, which need no scores. To analyse it, make it a variable."
            )
        if answers is None or len(answers) > MOST_TO_SCORE:
            raise Unreadable(
                f"Column {name} has more than {MOST_TO_SCORE} different answers, which is too many to score. "
                "Choose columns whose answers repeat, as those of a rating do."
            )
    if len(pooled(columns.values())) > _MOST_ANSWERS_AT_ONCE:
        raise Unreadable(
            f"These columns have more than {_MOST_ANSWERS_AT_ONCE} different answers together. Score fewer "
            "columns at a time."
        )


def propose(answers: Answers, related: list[str] | None = None) -> Proposed:
    """Return scores that run from the least answer to the most, as far as that can be told.

    `related` has the points in an order that several columns' data suggest, if there are several.
    """
    if scores := evident_scores(answers):
        return Proposed(scores, is_guess=False)
    slips = min(MOST_SLIPS, _SHARE_OF_SLIPS * answers.total())
    usual = [answer for answer in answers if answers[answer] > slips or is_bare_number(answer)]
    if len(points_of(usual)) > 1 and evident_scores(usual):
        # A rare answer is no slip if it fits in, as the one "65+" of a survey does.
        for answer in answers:
            if answer not in usual and evident_scores([*usual, answer]):
                usual.append(answer)
        return Proposed(by_score(dict.fromkeys(answers) | (evident_scores(usual) or {})), is_guess=False)
    return Proposed(guessed_scores(answers, related), is_guess=len(points_of(answers)) > 1)


def _are_measurements(answers: Answers) -> bool:
    """Return True if a column's bare numbers are too many, or too seldom repeated, to be a rating."""
    points = points_of(answers)
    numbers = [answer for answer in points if is_bare_number(answer)]
    # Counts may run up to an open end, such as "15 or more".
    if len(numbers) > (MOST_POINTS if len(numbers) == len(points) else MOST_TO_SCORE):
        return True
    are_ratings = all(re.fullmatch(_RATING, one) for one in numbers)
    return not are_ratings and 2 * len(numbers) > sum(answers[one] for one in numbers)
