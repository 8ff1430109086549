"""Finding the columns that share a set of answers, and scoring them."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from pca_dashboard.messages import listing, plural, quote_list, quoted
from pca_dashboard.notices import Notice, question
from pca_dashboard.reading.answers.answer_cells import AnswerCells
from pca_dashboard.reading.answers.no_answer import find_codes
from pca_dashboard.reading.answers.respelling import respelled
from pca_dashboard.reading.answers.scores import (
    LEAST_COLUMNS,
    Answers,
    Scores,
    extended,
    known_scores,
    own_numbers,
    split_by_length,
    topics_of,
    with_further_points,
)
from pca_dashboard.reading.answers.worded_ends import MOST_WORDS, score_ends
from pca_dashboard.reading.cells.answer_words import is_graded, is_no_answer, ranks_of
from pca_dashboard.reading.cells.spelling import match_names
from pca_dashboard.reading.cells.value_labels import split_label
from pca_dashboard.reading.reading_log import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, by_score

_MOST_POINTS = 11  # the longest answer scale runs from 0 to 10
# A column of answers in words has at most this many numbers for each word. They are slips or codes.
_FEW_NUMBERS = 0.1
_NAMED_COLUMNS = 2  # the number of columns that a question names
_MOST_ASKED = 3  # the owner is asked about at most this many unknown answer scales
# Labelled codes are ratings if they have this many points, and this many of their labels are grades. So "1 -
# poor" to "5 - excellent" is a rating, and "1 = North" to "3 = East" is not.
_LEAST_POINTS = 3
_LEAST_GRADES = 2
# An unknown answer that was given more often than this, such as "On the fence" for "Neutral", is no slip.
_MOST_SLIPS = 2


def score_answers(frame: Frame, reading: Reading, log: ReadingLog, *, by_variable: bool) -> None:
    """Turn answers into their scores, and list the answer scales among the owner's choices.

    Words can be scored whichever way round the table is. Codes for no answer are looked for only if
    `by_variable` says that each column holds one variable.
    """
    finder = _ScaleFinder(frame, reading, log)
    for places, scores, scored in sorted(finder.find(by_variable), key=lambda found: found[0]):
        names = tuple(frame.names[at] for at in places)
        log.choices.scales.append(AnswerScale(columns=names, scores=scores, scored=scored))
        if scored:
            finder.cells.write(places, scores)


_Found = tuple[list[int], Scores, bool]  # the columns, their answers' scores, and whether the scores apply


class _ScaleFinder:
    """A search for answer scales, in which each kind takes its columns from those that are still free."""

    def __init__(self, frame: Frame, reading: Reading, log: ReadingLog) -> None:
        self.frame = frame
        self.grid = frame.grid
        self.reading = reading
        self.log = log
        self.free = np.ones(len(frame.names), bool)
        self.cells = AnswerCells(frame.grid, reading)
        answers = {answer for own in self.cells.by_column.values() for answer in own}
        self.set_by_owner = [
            respelled(scale, reading.encoding, frame.names, answers) for scale in reading.scales
        ]

    def find(self, by_variable: bool) -> Iterator[_Found]:
        """Yield the answer scales, kind by kind. No column belongs to more than one."""
        kinds = [self._set_by_owner, self._labelled, self._worded_at_the_ends, self._known, self._unknown]
        if by_variable:
            kinds.append(self._coded)
        for kind in kinds:
            for found in kind():
                self.free[found[0]] = False
                yield found

    def _open(self, *, with_numbers: bool = False) -> dict[int, Answers]:
        """Return the answers of each free column that has any.

        A column with more than a few numbers is included only `with_numbers`.
        """
        return {
            at: answers
            for at, answers in self.cells.by_column.items()
            if self.free[at]
            and _given(answers)
            and (with_numbers or self.grid.numbers[at] <= _FEW_NUMBERS * answers.total())
        }

    def _set_by_owner(self) -> Iterator[_Found]:
        """Yield the answer scales that the owner has set, extended by any answers that they do not list."""
        place_of = {name: at for at, name in enumerate(self.frame.names)} if self.set_by_owner else {}
        for scale in self.set_by_owner:
            named = sorted(place_of[name] for name in match_names(scale.columns, place_of).values())
            if places := [at for at in named if self.free[at]]:
                yield places, extended(self.cells.scores_of(scale), self.cells.pooled(places)), scale.scored

    def _labelled(self) -> Iterator[_Found]:
        """Yield the answer scales whose answers carry their own numbers, such as "1 - poor".

        A column with a label on only some of its numbers is a rating. With a label on each, it may be a
        group.
        """
        codes = {
            at: own
            for at, answers in self._open(with_numbers=True).items()
            if (own := own_numbers(answers, np.fmax.reduce(self.grid.values[:, at], initial=0)))
        }
        for places in _sharing({at: set(own) for at, own in codes.items()}):
            scores = {answer: score for at in places for answer, score in codes[at].items()}
            points = sorted({score for score in scores.values() if score is not None})
            labels = [
                label for answer in scores if (label := split_label(answer)) and scores[answer] is not None
            ]
            graded = (
                len(points) >= _LEAST_POINTS and sum(is_graded(words) for _, words in labels) >= _LEAST_GRADES
            )
            shared = len(places) >= LEAST_COLUMNS and points and points[-1] - points[0] < _MOST_POINTS
            asked = any(self.reading.roles.get(self.frame.names[at]) == "variable" for at in places)
            scores = by_score(scores | self._bare_points(places, scores))
            if graded or asked or self.grid.numbers[places].any():
                yield places, scores, True
            elif shared:
                if len(points) >= _LEAST_POINTS:  # two categories may as well be two numbers
                    doubt = question(
                        "codes_as_ratings",
                        "{count:,} columns ({columns}) share the codes {answers}, read as ratings. Are they "
                        "categories?",
                        answers=quote_list(list(scores)),
                    )
                    self._ask(places, doubt, "Make them groups", scores, scored=False)
                yield places, scores, True

    def _worded_at_the_ends(self) -> Iterator[_Found]:
        """Yield the rating scales whose inner points are numbers. An unknown word in one column is a slip."""
        columns = {at: _given(answers) for at, answers in self._open(with_numbers=True).items()}
        if not self.grid.numbers[list(columns)].any():
            return
        uses = Counter(word for words in columns.values() for word in words)
        likely = {word for word in uses if uses[word] > 1 or ranks_of(word)}
        columns = {at: words & likely for at, words in columns.items()}
        for places in _sharing({at: words for at, words in columns.items() if 0 < len(words) <= MOST_WORDS}):
            answers = self.cells.pooled(places)
            has_numbers = self.grid.numbers[places].sum() > _FEW_NUMBERS * answers.total()
            if len(places) < LEAST_COLUMNS or not has_numbers:
                continue
            known = [word for word in answers if word in likely and ranks_of(word)]
            named = known if len(known) > 1 else [word for word in answers if word in likely]
            words = Answers({word: answers[word] for word in named})
            if not (ends := score_ends(words, *self.cells.glance(places, words))):
                continue
            rest = dict.fromkeys(answers) | self._bare_points(places, ends.scores)
            if not ends.sure:
                doubt = question(
                    "worded_ends",
                    "{count:,} columns ({columns}) mix numbers with words, and are read with {scores}. Is it "
                    "the other way round?",
                    scores=listing(f"{quoted(word)} as {ends.scores[word]:g}" for word in words),
                )
                self._ask(places, doubt, "Turn the words round", rest | ends.reversed_scores, scored=True)
            yield places, by_score(rest | ends.scores), True

    def _bare_points(self, places: list[int], scores: Scores) -> Scores:
        """Return the numbers between a rating scale's words, each as its own score.

        They are listed so that the owner can reverse them together with the words.
        """
        points = [score for score in scores.values() if score is not None]
        if not points or max(points) - min(points) >= _MOST_POINTS:
            return {}
        values = self.grid.values[:, [at for at in places if self.grid.numbers[at]]]
        between = np.arange(min(points), max(points) + 1).tolist()
        return {f"{number:g}": number for number in between if (values == number).any()}

    def _known(self) -> Iterator[_Found]:
        """Yield the answer scales whose words are known, such as those of agreement or frequency."""
        topics = {at: topics_of(answers) for at, answers in self._open().items()}
        # A column of nothing but "Neutral" fits several topics, and goes with the commonest one.
        for topic, _ in Counter(topic for own in topics.values() for topic in own).most_common():
            columns = {at: self.cells.by_column[at] for at in topics if self.free[at] and topic in topics[at]}
            if len(columns) >= LEAST_COLUMNS:
                for places in split_by_length(columns, topic):
                    scores = known_scores(self.cells.pooled(places), topic)
                    self._ask_about_strays(places, scores)
                    yield places, scores, True

    def _ask_about_strays(self, places: list[int], scores: Scores) -> None:
        """Ask whether an unknown answer that several people gave is a point of the answer scale."""
        answers = self.cells.pooled(places)
        unscored = [
            one
            for one in answers
            if scores[one] is None and answers[one] > _MOST_SLIPS and not is_no_answer(one)
        ]
        if unscored:
            given = [*(one for one in answers if scores[one] is not None), *unscored]
            whole = with_further_points(scores, self.cells.in_likely_order(places, given))
            wording = plural(
                len(places),
                "{count} column ({columns}) has {answers} among its answers, read as missing. Is that on "
                "the scale?",
                "{count:,} columns ({columns}) have {answers} among their answers, read as missing. Is that "
                "on the scale?",
            )
            doubt = question("unscored_answers", wording, answers=quote_list(unscored))
            self._ask(places, doubt, f"Score it {whole[unscored[0]]} of {len(given)}", whole, scored=True)

    def _unknown(self) -> Iterator[_Found]:
        """Yield the sets of columns that share unknown words, with scores that are only a proposal."""
        columns = {at: _given(answers) for at, answers in self._open().items() if max(answers.values()) > 1}
        for asked, places in enumerate(one for one in _sharing(columns) if len(one) >= LEAST_COLUMNS):
            answers = self.cells.pooled(places)
            if not 2 <= len(given := [one for one in answers if not is_no_answer(one)]) <= _MOST_POINTS:
                continue
            # The owner may have scored these answers while the columns had other names.
            if scale := next(
                (s for s in self.set_by_owner if self.cells.scores_of(s).keys() >= set(given)), None
            ):
                yield places, self.cells.scores_of(scale), scale.scored
                continue
            order = self.cells.in_likely_order(places, given)
            scores: Scores = {answer: at for at, answer in enumerate(order, 1)}
            scores |= {answer: None for answer in answers if answer not in scores}
            if len(order) >= _LEAST_POINTS and asked < _MOST_ASKED:
                doubt = question(
                    "unknown_answer_scale",
                    "{count:,} columns ({columns}) share the answers {answers}, and are read as groups. Are "
                    "they a scale in this order?",
                    answers=quote_list(order, _MOST_POINTS),
                )
                self._ask(places, doubt, f"Score them 1 to {len(order)}", scores, scored=True)
            yield places, scores, False

    def _coded(self) -> Iterator[_Found]:
        """Yield the ratings in numbers that have codes for no answer, and ask where those are in doubt."""
        for places, codes, sure, doubtful in find_codes(self.grid, self.free):
            scores: Scores = {f"{code:g}": None for code in codes}
            if not sure:
                wording = plural(
                    len(places),
                    "{count} column ({columns}) may hold ratings, so {codes} is read as no answer. Is it a "
                    "real value?",
                    "{count:,} columns ({columns}) may hold ratings, so {codes} is read as no answer. Is it "
                    "a real value?",
                )
                doubt = question("code_read_as_missing", wording, codes=listing(scores))
                self._ask(places, doubt, "Read it as a number", scores, scored=False)
            if further := {f"{code:g}": code for code in doubtful}:
                wording = plural(
                    len(places),
                    "{count} column ({columns}) has {codes} far from the other ratings. Is it a code for no "
                    "answer?",
                    "{count:,} columns ({columns}) have {codes} far from the other ratings. Is it a code for "
                    "no answer?",
                )
                doubt = question("code_read_as_number", wording, codes=listing(further))
                self._ask(places, doubt, "Read it as missing", scores | dict.fromkeys(further), scored=True)
            yield places, scores | further, True

    def _ask(self, places: list[int], doubt: Notice, label: str, scores: Scores, *, scored: bool) -> None:
        """Ask about these columns, with a button that gives them these scores instead.

        The question's placeholders `count` and `columns` are filled in here.
        """
        names = [self.frame.names[at] for at in places]
        doubt = replace(
            doubt, values={"count": len(names), "columns": quote_list(names, _NAMED_COLUMNS), **doubt.values}
        )
        other = {"columns": names, "scores": scores, "scored": scored}
        self.log.ask(f"scale of {names[0]}", doubt.with_reading(label, scales=[other]))


def _given(answers: Answers) -> set[str]:
    """Return the distinct answers, without refusals such as "Don't know" unless they carry a number."""
    return {answer for answer in answers if split_label(answer) or not is_no_answer(answer)}


def _sharing(columns: dict[int, set[str]]) -> list[list[int]]:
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
