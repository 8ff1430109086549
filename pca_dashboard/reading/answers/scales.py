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
from pca_dashboard.reading.notes import ReadingLog
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, by_score

_MOST_POINTS = 11
_FEW_NUMBERS = 0.1  # for each word, in a column of words; they are slips or codes
_MOST_ASKED = 3  # unknown scales


def score_answers(frame: Frame, reading: Reading, log: ReadingLog, *, by_variable: bool) -> None:
    """Turn answers into their scores, and list the scales among the owner's choices.

    Words can be scored either way round, but codes for no answer only `by_variable`, with one in each column.
    """
    finder = _ScaleFinder(frame, reading, log)
    for places, scores, scored in sorted(finder.find(by_variable), key=lambda found: found[0]):
        names = tuple(frame.names[at] for at in places)
        log.choices.scales.append(AnswerScale(columns=names, scores=scores, scored=scored))
        if scored:
            finder.cells.write(places, scores)


_Found = tuple[list[int], Scores, bool]  # the columns, their scores, and whether those apply


class _ScaleFinder:
    """Each kind of scale takes its columns from those that are still free."""

    def __init__(self, frame: Frame, reading: Reading, log: ReadingLog) -> None:
        self.frame, self.grid, self.reading, self.log = frame, frame.grid, reading, log
        self.free = np.ones(len(frame.names), bool)
        self.cells = AnswerCells(frame.grid, reading)
        answers = {answer for own in self.cells.by_column.values() for answer in own}
        self.owners = [respelled(scale, reading.encoding, frame.names, answers) for scale in reading.scales]

    def find(self, by_variable: bool) -> Iterator[_Found]:
        kinds = [self._set_by_owner, self._labelled, self._worded_at_the_ends, self._known, self._unknown]
        for kind in [*kinds, self._coded] if by_variable else kinds:
            for found in kind():
                self.free[found[0]] = False
                yield found

    def _open(self, *, with_numbers: bool = False) -> dict[int, Answers]:
        return {
            at: answers
            for at, answers in self.cells.by_column.items()
            if self.free[at]
            and _given(answers)
            and (with_numbers or self.grid.numbers[at] <= _FEW_NUMBERS * answers.total())
        }

    def _set_by_owner(self) -> Iterator[_Found]:
        place_of = {name: at for at, name in enumerate(self.frame.names)} if self.owners else {}
        for scale in self.owners:
            named = sorted(place_of[name] for name in match_names(scale.columns, place_of).values())
            if places := [at for at in named if self.free[at]]:
                yield places, extended(self.cells.scores_of(scale), self.cells.pooled(places)), scale.scored

    def _labelled(self) -> Iterator[_Found]:
        """With a number on some answers only, a column is a rating. With one on each, it may be a group."""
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
            graded = len(points) >= 3 and sum(is_graded(words) for _, words in labels) >= 2
            shared = len(places) >= LEAST_COLUMNS and points and points[-1] - points[0] < _MOST_POINTS
            asked = any(self.reading.roles.get(self.frame.names[at]) == "variable" for at in places)
            scores = by_score(scores | self._bare_points(places, scores))
            if graded or asked or self.grid.numbers[places].any():
                yield places, scores, True
            elif shared:
                if len(points) > 2:  # two are as good as numbers either way
                    doubt = question(
                        "codes_as_ratings",
                        "{count:,} columns ({columns}) share the codes {answers}, read as ratings. Are they "
                        "categories?",
                        answers=quote_list(list(scores)),
                    )
                    self._ask(places, doubt, "Make them groups", scores, scored=False)
                yield places, scores, True

    def _worded_at_the_ends(self) -> Iterator[_Found]:
        """Find the scales whose inner points are numbers. An unknown word in one column alone is a slip."""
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
        """Return the numbers between a scale's words. They are listed so that they are reversed with them."""
        points = [score for score in scores.values() if score is not None]
        if not points or max(points) - min(points) >= _MOST_POINTS:
            return {}
        values = self.grid.values[:, [at for at in places if self.grid.numbers[at]]]
        between = np.arange(min(points), max(points) + 1).tolist()
        return {f"{number:g}": number for number in between if (values == number).any()}

    def _known(self) -> Iterator[_Found]:
        topics = {at: topics_of(answers) for at, answers in self._open().items()}
        # A column of nothing but "Neutral" fits several, and goes with the most.
        for topic, _ in Counter(topic for own in topics.values() for topic in own).most_common():
            columns = {at: self.cells.by_column[at] for at in topics if self.free[at] and topic in topics[at]}
            if len(columns) >= LEAST_COLUMNS:
                for places in split_by_length(columns, topic):
                    scores = known_scores(self.cells.pooled(places), topic)
                    self._ask_about_strays(places, scores)
                    yield places, scores, True

    def _ask_about_strays(self, places: list[int], scores: Scores) -> None:
        """An answer that several people gave is no slip. It may be a point of the scale, in other words."""
        answers = self.cells.pooled(places)
        unscored = [
            one for one in answers if scores[one] is None and answers[one] > 2 and not is_no_answer(one)
        ]
        if unscored:
            given = [*(one for one in answers if scores[one] is not None), *unscored]
            whole = with_further_points(scores, self.cells.in_likely_order(places, given))
            wording = plural(
                len(places),
                "{count} column ({columns}) have {answers} among their answers, read as missing. Is that on "
                "the scale?",
                "{count:,} columns ({columns}) have {answers} among their answers, read as missing. Is that "
                "on the scale?",
            )
            doubt = question("unscored_answers", wording, answers=quote_list(unscored))
            self._ask(places, doubt, f"Score it {whole[unscored[0]]} of {len(given)}", whole, scored=True)

    def _unknown(self) -> Iterator[_Found]:
        columns = {at: _given(answers) for at, answers in self._open().items() if max(answers.values()) > 1}
        for asked, places in enumerate(one for one in _sharing(columns) if len(one) >= LEAST_COLUMNS):
            answers = self.cells.pooled(places)
            if not 2 <= len(given := [one for one in answers if not is_no_answer(one)]) <= _MOST_POINTS:
                continue
            # The owner may have scored them under other names of the columns.
            if scale := next((s for s in self.owners if self.cells.scores_of(s).keys() >= set(given)), None):
                yield places, self.cells.scores_of(scale), scale.scored
                continue
            order = self.cells.in_likely_order(places, given)
            scores: Scores = {answer: at for at, answer in enumerate(order, 1)}
            scores |= {answer: None for answer in answers if answer not in scores}
            if len(order) > 2 and asked < _MOST_ASKED:
                doubt = question(
                    "unknown_answer_scale",
                    "{count:,} columns ({columns}) share the answers {answers}, and are read as groups. Are "
                    "they a scale in this order?",
                    answers=quote_list(order, _MOST_POINTS),
                )
                self._ask(places, doubt, f"Score them 1 to {len(order)}", scores, scored=True)
            yield places, scores, False

    def _coded(self) -> Iterator[_Found]:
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
                    "{count} column ({columns}) have {codes} far from the other ratings. Is it a code for no "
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
        doubt = replace(doubt, values={"count": len(names), "columns": quote_list(names, 2), **doubt.values})
        other = {"columns": names, "scores": scores, "scored": scored}
        self.log.ask(f"scale of {names[0]}", doubt.with_reading(label, scales=[other]))


def _given(answers: Answers) -> set[str]:
    return {answer for answer in answers if split_label(answer) or not is_no_answer(answer)}


def _sharing(columns: dict[int, set[str]]) -> list[list[int]]:
    """The columns in sets, each with most of its answers among those of the first in its set."""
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
