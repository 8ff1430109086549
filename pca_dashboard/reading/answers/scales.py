"""Finding the columns that share a set of answers, and scoring them."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from pca_dashboard.notices import Notice
from pca_dashboard.reading.answers import scale_questions as questions
from pca_dashboard.reading.answers.answer_cells import AnswerCells
from pca_dashboard.reading.answers.column_sets import (
    by_highest_point,
    by_inner_points,
    sharing,
)
from pca_dashboard.reading.answers.no_answer import HIGHEST_RATING, find_codes
from pca_dashboard.reading.answers.order import MOST_POINTS
from pca_dashboard.reading.answers.owners_scales import OwnersScales
from pca_dashboard.reading.answers.requested import MOST_SLIPS
from pca_dashboard.reading.answers.scale_questions import SHARED_ANSWERS, decide_scales
from pca_dashboard.reading.answers.scores import (
    LEAST_COLUMNS,
    Answers,
    Scores,
    Scoring,
    given_answers,
    known_scores,
    own_numbers,
    topics_of,
    with_further_points,
)
from pca_dashboard.reading.answers.unknown_scales import find_unknown, with_ranges
from pca_dashboard.reading.answers.worded_ends import MOST_WORDS, score_ends
from pca_dashboard.reading.cells.answer_words import is_graded, is_no_answer, ranks_of
from pca_dashboard.reading.cells.value_labels import split_label
from pca_dashboard.reading.decision import Evidence, Weight
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, by_score

# A column of answers in words has at most this many numbers for each word. They are slips or codes.
_FEW_NUMBERS = 0.1
# Labelled codes are ratings if they have this many points, and this many of their labels are grades. So "1 -
# poor" to "5 - excellent" is a rating, and "1 = North" to "3 = East" is not.
_LEAST_POINTS = 3
_LEAST_GRADES = 2


def score_answers(frame: Frame, reading: Reading, log: ReadingLog, *, by_variable: bool) -> None:
    """Turn answers into their scores, and list the answer scales among the owner's choices.

    Words can be scored whichever way round the table is. Codes for no answer are looked for only if
    `by_variable` says that each column holds one variable.
    """
    finder = _ScaleFinder(frame, reading, log)
    for places, scores, scored in sorted(finder.find(by_variable), key=lambda found: found.places):
        names = tuple(frame.names[at] for at in places)
        log.choices.scales.append(AnswerScale(columns=names, scores=scores, scored=scored))
        if scored:
            finder.cells.write(places, scores)


class _ScaleFinder:
    """A search for answer scales, in which each kind takes its columns from those that are still free."""

    def __init__(self, frame: Frame, reading: Reading, log: ReadingLog) -> None:
        self.frame = frame
        self.grid = frame.grid
        self.reading = reading
        self.log = log
        self.free = np.ones(len(frame.names), bool)
        self.cells = AnswerCells(frame.grid, reading)
        self.decide = partial(decide_scales, frame, log)
        self.owners = OwnersScales(frame, self.cells, reading, log)

    def find(self, by_variable: bool) -> Iterator[Scoring]:
        """Yield the answer scales, kind by kind. No column belongs to more than one."""
        kinds = [self.owners.find, self._labelled, self._worded_at_the_ends, self._known, self._unknown]
        if by_variable:
            kinds.append(self._coded)
        for kind in kinds:
            for found in kind():
                self.free[found.places] = False
                yield found

    def _open(self, *, with_numbers: bool = False) -> dict[int, Answers]:
        """Return the answers of each free column that has any.

        A column with more than a few numbers is included only `with_numbers`.
        """
        return {
            at: answers
            for at, answers in self.cells.by_column.items()
            if self.free[at]
            and given_answers(answers)
            and (with_numbers or self.grid.numbers[at] <= _FEW_NUMBERS * answers.total())
        }

    def _labelled(self) -> Iterator[Scoring]:
        """Yield the answer scales whose answers carry their own numbers, such as "1 - poor".

        A column with a label on only some of its numbers is a rating. With a label on each, it may be a
        group.
        """
        codes = {
            at: own
            for at, answers in self._open(with_numbers=True).items()
            if (own := own_numbers(answers, np.fmax.reduce(self.grid.values[:, at], initial=0)))
        }
        proposals = []
        for places in sharing({at: set(own) for at, own in codes.items()}):
            scores = {answer: score for at in places for answer, score in codes[at].items()}
            points = sorted({score for score in scores.values() if score is not None})
            labels = [
                label for answer in scores if (label := split_label(answer)) and scores[answer] is not None
            ]
            evidence = [Evidence("answers_carry_numbers", Weight.HINT)]
            if len(places) >= LEAST_COLUMNS and points and points[-1] - points[0] < MOST_POINTS:
                evidence.append(SHARED_ANSWERS)
                if len(points) < _LEAST_POINTS:  # two categories may as well be two numbers
                    evidence.append(Evidence("two_points", Weight.SIGN))
            if len(points) >= _LEAST_POINTS and sum(is_graded(words) for _, words in labels) >= _LEAST_GRADES:
                evidence.append(Evidence("labels_are_grades", Weight.PROOF))
            if self.grid.numbers[places].any():
                evidence.append(Evidence("beside_bare_numbers", Weight.PROOF))
            if any(self.reading.roles.get(self.frame.names[at]) == "variable" for at in places):
                evidence.append(Evidence("made_a_variable", Weight.PROOF))
            proposals.append(
                (Scoring(places, by_score(scores | self._bare_points(places, scores))), evidence)
            )
        yield from self.decide(proposals, lambda found, _: questions.codes_as_ratings(self.frame, found))

    def _worded_at_the_ends(self) -> Iterator[Scoring]:
        """Yield the rating scales whose inner points are numbers. An unknown word in one column is a slip."""
        columns = {at: given_answers(answers) for at, answers in self._open(with_numbers=True).items()}
        if not self.grid.numbers[list(columns)].any():
            return
        uses = Counter(word for words in columns.values() for word in words)
        likely = {word for word in uses if uses[word] > 1 or ranks_of(word)}
        columns = {at: words & likely for at, words in columns.items()}
        for places in sharing({at: words for at, words in columns.items() if 0 < len(words) <= MOST_WORDS}):
            has_numbers = self.grid.numbers[places].sum() > _FEW_NUMBERS * self.cells.pooled(places).total()
            if len(places) >= LEAST_COLUMNS and has_numbers:
                for alike in by_highest_point(self._inner_points(places)):
                    yield from self._with_ends(alike, likely)

    def _inner_points(self, places: list[int]) -> dict[int, dict[float, int]]:
        """Return how often each of these columns has each number that may be an inner point."""
        values = self.grid.values[:, places]
        counts = {point: (values == point).sum(axis=0).tolist() for point in range(HIGHEST_RATING)}
        return {at: {point: own[i] for point, own in counts.items() if own[i]} for i, at in enumerate(places)}

    def _with_ends(self, places: list[int], likely: set[str]) -> list[Scoring]:
        """Return these columns' rating scale, if their words among `likely` are its ends."""
        answers = self.cells.pooled(places)
        known = [word for word in answers if word in likely and ranks_of(word)]
        named = known if len(known) > 1 else [word for word in answers if word in likely]
        words = Answers({word: answers[word] for word in named})
        if not (ends := score_ends(words, *self.cells.glance(places, words))):
            return []
        rest = dict.fromkeys(answers) | self._bare_points(places, ends.scores)
        turned = Scoring(places, rest | ends.reversed_scores)
        doubt = questions.worded_ends(self.frame, {word: ends.scores[word] for word in words}, turned)
        return self.decide([(Scoring(places, by_score(rest | ends.scores)), ends.evidence)], lambda *_: doubt)

    def _bare_points(self, places: list[int], scores: Scores) -> Scores:
        """Return the numbers between a rating scale's words, each as its own score.

        They are listed so that the owner can reverse them together with the words.
        """
        points = [score for score in scores.values() if score is not None]
        if not points or max(points) - min(points) >= MOST_POINTS:
            return {}
        values = self.grid.values[:, [at for at in places if self.grid.numbers[at]]]
        between = np.arange(min(points), max(points) + 1).tolist()
        return {f"{number:g}": number for number in between if (values == number).any()}

    def _known(self) -> Iterator[Scoring]:
        """Yield the answer scales whose words are known, such as those of agreement or frequency."""
        topics = {at: topics_of(answers) for at, answers in self._open().items()}
        # A column of nothing but "Neutral" fits several topics, and goes with the commonest one.
        for topic, _ in Counter(topic for own in topics.values() for topic in own).most_common():
            columns = {at: self.cells.by_column[at] for at in topics if self.free[at] and topic in topics[at]}
            if len(columns) >= LEAST_COLUMNS:
                for places in by_inner_points(columns, topic):
                    scores = known_scores(self.cells.pooled(places), topic)
                    self._ask_about_strays(places, scores)
                    yield Scoring(places, scores)

    def _ask_about_strays(self, places: list[int], scores: Scores) -> None:
        """Ask whether an unknown answer that several people gave is a point of the answer scale."""
        answers = self.cells.pooled(places)
        unscored = [
            one
            for one in answers
            if scores[one] is None and answers[one] > MOST_SLIPS and not is_no_answer(one)
        ]
        if unscored:
            given = [*(one for one in answers if scores[one] is not None), *unscored]
            whole = Scoring(places, with_further_points(scores, self.cells.in_likely_order(places, given)))
            doubt = questions.unscored_answers(self.frame, unscored, whole)
            self.decide([(whole, [Evidence("given_by_several", Weight.SIGN)])], lambda *_: doubt)

    def _unknown(self) -> Iterator[Scoring]:
        """Yield the sets of columns that share ranges or unknown words."""
        columns = self._open() | with_ranges(self.grid, self.cells, self._open(with_numbers=True))
        return find_unknown(self.frame, self.cells, columns, self.owners, self.log)

    def _coded(self) -> Iterator[Scoring]:
        """Yield the ratings in numbers that have codes for no answer."""
        for places, sets in find_codes(self.grid, self.free):
            scores: Scores = {}
            for codes, evidence in sets:
                scores |= self._scores_of_codes(Scoring(places, scores), codes, evidence)
            yield Scoring(places, scores)

    def _scores_of_codes(self, earlier: Scoring, codes: list[float], evidence: list[Evidence]) -> Scores:
        """Return the codes' scores: None if they are taken for no answer, and else their own numbers."""
        as_numbers: Scores = {f"{code:g}": code for code in codes}
        as_missing = Scoring(earlier.places, earlier.scores | dict.fromkeys(as_numbers))

        def word(_: list[Scoring], is_taken: bool) -> Notice:
            if is_taken:
                return questions.code_read_as_missing(self.frame, as_missing)
            return questions.code_read_as_number(self.frame, list(as_numbers), as_missing)

        return as_missing.scores if self.decide([(as_missing, evidence)], word) else as_numbers
