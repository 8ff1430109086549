"""Columns whose answers are ranges or unknown words. Most stay groups until the owner has them scored."""

from collections.abc import Iterator

import numpy as np

from pca_dashboard.notices import Notice
from pca_dashboard.reading.answers import scale_questions as questions
from pca_dashboard.reading.answers.amounts import amount_of, are_steps
from pca_dashboard.reading.answers.answer_cells import AnswerCells
from pca_dashboard.reading.answers.column_sets import by_scale, pooled, sharing
from pca_dashboard.reading.answers.order import MOST_POINTS, evident_scores, is_bare_number, points_of
from pca_dashboard.reading.answers.owners_scales import OwnersScales
from pca_dashboard.reading.answers.requested import MOST_TO_SCORE, propose
from pca_dashboard.reading.answers.scale_questions import SHARED_ANSWERS, decide_scales
from pca_dashboard.reading.answers.scores import LEAST_COLUMNS, Answers, Scoring, given_answers
from pca_dashboard.reading.cells.grid import Grid
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame

# Each guessed order needs a question of its own, so the owner is asked only about this many, the widest ones.
_MOST_GUESSES_ASKED = 2
_LEAST_POINTS = 3  # columns of "yes" and "no" serve as well as groups, and raise no question


def with_ranges(grid: Grid, cells: AnswerCells, columns: dict[int, Answers]) -> dict[int, Answers]:
    """Return all the answers of each column that counts from 0 or 1 and goes on in ranges: 0, 1, 2-4, 5+.

    `columns` has the words of the columns that are searched.
    """
    suspects = [
        at
        for at, words in columns.items()
        if grid.numbers[at] and grid.words[at] and all(map(_is_range, given_answers(words)))
    ]
    found = {}
    for at, answers in cells.with_numbers(suspects).items():
        points = points_of(answers)
        numbers = set(filter(is_bare_number, points))
        counts = [{str(start + step) for step in range(len(numbers))} for start in (0, 1)]
        if numbers in counts and are_steps(points):
            found[at] = answers
    return found


def find_unknown(
    frame: Frame, cells: AnswerCells, columns: dict[int, Answers], owners: OwnersScales, log: ReadingLog
) -> Iterator[Scoring]:
    """Yield the answer scales of these columns, and ask whether they are to be scored."""
    grid = frame.grid
    # A column with numbers enough is read as numeric, and its words would be missing values.
    is_numeric = grid.numbers >= np.maximum(grid.words, 1)
    evident: list[tuple[Scoring, list[Evidence]]] = []
    guessed: list[tuple[Scoring, list[Evidence]]] = []
    for places, answers, is_shared in _sets(columns, {at for at in columns if is_numeric[at]}):
        points = points_of(answers)
        if is_shared and (earlier := owners.under_other_names(places, points)):
            yield earlier
            continue
        evidence = [SHARED_ANSWERS] if is_shared and len(points) >= _LEAST_POINTS else []
        if is_numeric[places].any():
            evidence += [Evidence("ranges_would_be_missing", Weight.SIGN), Evidence("steps", Weight.HINT)]
        scores, is_guess = propose(answers)
        if is_guess and len(places) >= LEAST_COLUMNS:
            scores = propose(answers, cells.in_likely_order(places, points)).scores
            guessed.append((Scoring(places, scores), evidence))
        elif not is_guess and (is_shared or evidence):
            evident.append((Scoring(places, scores), evidence))

    def word(found: list[Scoring], is_taken: bool) -> Notice:
        return (questions.ranges_scored if is_taken else questions.evident_scales)(frame, found)

    taken = decide_scales(frame, log, evident, word)
    widest_first = sorted((one for one in guessed if one[1]), key=lambda one: -len(one[0].places))
    for found, _ in widest_first[:_MOST_GUESSES_ASKED]:
        decide_scales(
            frame, log, [(found, [SHARED_ANSWERS])], lambda one, _: questions.guessed_scale(frame, one[0])
        )
    scored = {found.places[0] for found in taken}
    for found, _ in [*evident, *guessed]:
        yield found._replace(scored=found.places[0] in scored)


def _sets(columns: dict[int, Answers], numeric: set[int]) -> Iterator[tuple[list[int], Answers, bool]]:
    """Yield sets of columns with their answers, and whether enough columns share those to form a scale.

    Fewer columns are yielded only if any of them is among the `numeric` ones.
    """
    repeating = {at: given_answers(answers) for at, answers in columns.items() if max(answers.values()) > 1}
    for alike in sharing(repeating):
        is_shared = len(alike) >= LEAST_COLUMNS
        if not is_shared and numeric.isdisjoint(alike):
            continue
        if len(pooled(columns[at] for at in alike)) > MOST_TO_SCORE:
            continue
        for places in by_scale({at: columns[at] for at in alike}):
            answers = pooled(columns[at] for at in places)
            n_points = len(points_of(answers))
            if n_points >= 2 and (n_points <= MOST_POINTS or evident_scores(answers)):
                yield places, answers, is_shared


def _is_range(answer: str) -> bool:
    """Return True for a range with closed or open ends, such as "3-5" or "6 or more", or a word for zero."""
    amount = amount_of(answer)
    return amount is not None and (amount.side != "exactly" or amount.high == 0)
