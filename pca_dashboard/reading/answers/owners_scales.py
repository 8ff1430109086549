"""The answer scales that the owner has set, or for which the owner has asked the reader to propose scores."""

from collections.abc import Iterator
from dataclasses import replace

from pca_dashboard.errors import Unreadable
from pca_dashboard.messages import quote_list
from pca_dashboard.notices import question
from pca_dashboard.reading.answers.answer_cells import AnswerCells
from pca_dashboard.reading.answers.column_sets import by_scale, pooled
from pca_dashboard.reading.answers.order import MOST_POINTS, is_bare_number, mirrored, points_of
from pca_dashboard.reading.answers.requested import Proposed, propose, refuse_unfit
from pca_dashboard.reading.answers.respelling import respelled
from pca_dashboard.reading.answers.scale_questions import NAMED_COLUMNS, as_option
from pca_dashboard.reading.answers.scores import Answers, Scores, Scoring, extended
from pca_dashboard.reading.answers.worded_ends import score_ends
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.decision import Confidence
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, by_score


class OwnersScales:
    """The answer scales of a reading, as they apply to one table."""

    def __init__(self, frame: Frame, cells: AnswerCells, reading: Reading, log: ReadingLog) -> None:
        self._frame = frame
        self._cells = cells
        self._log = log
        answers = {answer for own in cells.by_column.values() for answer in own}
        self._scales = [respelled(scale, reading.encoding, frame.names, answers) for scale in reading.scales]

    def find(self) -> Iterator[Scoring]:
        """Yield the answer scales of the table's columns. Of two that name a column, the first has it."""
        place_of = {name: at for at, name in enumerate(self._frame.names)} if self._scales else {}
        taken: set[int] = set()
        for scale in self._scales:
            named = {place_of[name] for name in match_names(scale.columns, place_of).values()}
            if not (places := sorted(named - taken)):
                continue
            taken.update(places)
            if scale.asks_for_scores:
                yield from self._proposed(places)
            else:
                scores = extended(self._cells.scores_of(scale), self._cells.pooled(places))
                yield Scoring(places, scores, scale.scored)

    def under_other_names(self, places: list[int], points: list[str]) -> Scoring | None:
        """Return the scores that the owner gave to these answers while their columns had other names."""
        for scale in self._scales:
            scores = self._cells.scores_of(scale)
            if scores.keys() >= set(points) and not match_names(scale.columns, self._frame.names):
                return Scoring(places, scores, scale.scored)
        return None

    def _proposed(self, places: list[int]) -> Iterator[Scoring]:
        """Yield the columns that are to be scored, in a set for each scale that their answers are on."""
        columns = self._cells.with_numbers(places)
        try:
            refuse_unfit(self._frame, places, columns)
        except Unreadable:
            # The page of a refused file lists the request, so that the owner can take it back.
            names = tuple(self._frame.names[at] for at in places)
            self._log.choices.scales.append(AnswerScale(columns=names, scores={}))
            raise
        for alike in by_scale(columns):
            scores, is_guess = self._propose(alike, pooled(columns[at] for at in alike))
            if is_guess:
                self._ask_about_order(alike, scores)
            yield Scoring(alike, scores)

    def _propose(self, places: list[int], answers: Answers) -> Proposed:
        """Return the scores for one set of columns. Their data help where the answers' meaning does not."""
        proposed = propose(answers)
        if not proposed.is_guess:
            return proposed
        points = points_of(answers)
        missing: Scores = dict.fromkeys(answers)
        for scale in self._scales:  # columns that are scored apart start with the order that they had
            if scale.scored and (earlier := self._cells.scores_of(scale)).keys() >= set(points):
                return Proposed(by_score(missing | {one: earlier[one] for one in points}), is_guess=False)
        words = Answers(
            {one: answers[one] for one in proposed.scores if one in points and not is_bare_number(one)}
        )
        if ends := score_ends(words, *self._cells.glance(places, words)):
            between: Scores = {one: float(one) for one in points if one.lstrip("-").isdecimal()}
            is_sure = sum(one.weight for one in ends.evidence) >= Confidence.CERTAIN
            return Proposed(by_score(missing | between | ends.scores), is_guess=not is_sure)
        if len(places) > 1:
            return propose(answers, self._cells.in_likely_order(places, points))
        return proposed

    def _ask_about_order(self, places: list[int], scores: Scores) -> None:
        """Say that the order is a guess. Either answer stores the scores, so no later change guesses anew."""
        names = [self._frame.names[at] for at in places]
        order = [answer for answer, score in scores.items() if score is not None]
        doubt = question(
            "guessed_order",
            "The answers of {columns} are scored in the order {answers}. That order is a guess, and you can "
            "change each score on the Data tab.",
            columns=quote_list(names, NAMED_COLUMNS),
            answers=quote_list(order, MOST_POINTS),
        )
        as_read, reverse = (
            as_option(self._frame, Scoring(places, one)) for one in (scores, mirrored(scores))
        )
        doubt = replace(doubt.with_reading("Reverse the order", scales=[reverse]), keep={"scales": [as_read]})
        self._log.ask(f"order of {names[0]}", doubt)
