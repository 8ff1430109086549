"""Finding the columns that share a set of answers, and scoring them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_data.messages import count, listing, quote_list, quoted, were
from pca_data.reading.answers.no_answer import CODES, HIGHEST_RATING, find_codes
from pca_data.reading.answers.scores import (
    LEAST_COLUMNS,
    Answers,
    Scores,
    known_scores,
    likely_order,
    split_by_length,
    topics_of,
)
from pca_data.reading.arrays import Indices, Strings
from pca_data.reading.cells.answer_words import is_graded, is_no_answer
from pca_data.reading.cells.numbers import MISSING, NUMBER, WORD
from pca_data.reading.cells.spelling import match_names, plain_spelling
from pca_data.reading.cells.value_labels import split_label
from pca_data.reading.notes import Notes
from pca_data.reading.structure.frame import Frame
from pca_data.table import Reading, Scale

_MOST_POINTS = 11
_MOST_ANSWERS = 25  # with those that are no answer, and slips
_MOST_COLUMNS = 3000  # of words; more are no questionnaire
_MOST_ASKED = 3


def score_answers(frame: Frame, reading: Reading, notes: Notes) -> None:
    """Turn answers into their scores, and list the scales among the owner's choices."""
    finder = _ScaleFinder(frame, reading, notes)
    for places, scores, scored in finder.find():
        names = tuple(frame.names[at] for at in places)
        notes.choices.scales.append(Scale(columns=names, scores=scores, scored=scored))
        if scored:
            finder.write(places, scores)


def about_scales(scales: list[Scale], shown: Collection[str] | None) -> Iterator[str]:
    """For the scales that the link shows a column of. With samples in columns, `shown` is None."""
    for scale in scales:
        columns = [name for name in scale.columns if shown is None or name in shown]
        points = [
            f"{quoted(answer)} {score:g}"
            for answer, score in scale.scores.items()
            if score is not None and answer != f"{score:g}"
        ]
        if scale.scored and columns and points:
            listed = listing(points, most=_MOST_POINTS)
            yield f"{were(len(columns), 'column', 'of answers')} scored: {listed}."


_Found = tuple[list[int], Scores, bool]  # the columns, their scores, and whether those apply


class _ScaleFinder:
    """Each kind of scale takes its columns from those that are still free."""

    def __init__(self, frame: Frame, reading: Reading, notes: Notes) -> None:
        self.frame, self.grid, self.reading, self.notes = frame, frame.grid, reading, notes
        self.free = np.ones(len(frame.names), bool)
        self.spellings: dict[str, str] = {}  # each answer as it was first typed
        self.answers = self._count(self._candidates())

    def find(self) -> Iterator[_Found]:
        for kind in (self._set_by_owner, self._labelled, self._known, self._unknown, self._coded):
            for found in kind():
                self.free[found[0]] = False
                yield found

    def write(self, places: list[int], scores: Scores) -> None:
        listed = plain_spelling(pa.array(list(scores), pa.large_string()))
        values, owners = (
            np.array(list(scores.values()), float),
            pa.array(self.reading.missing_codes, pa.large_string()),
        )
        for rows, columns, cells in self.grid.cells_of(NUMBER | WORD | MISSING, np.array(places, np.intp)):
            distinct = pc.dictionary_encode(cells)
            found = pc.index_in(plain_spelling(distinct.dictionary), listed).fill_null(-1)
            at = (
                pc.if_else(pc.is_in(distinct.dictionary, owners), -1, found).take(distinct.indices).to_numpy()
            )
            given = values[at[at >= 0]]
            self.grid.write(
                rows[at >= 0],
                columns[at >= 0],
                given,
                np.where(np.isnan(given), MISSING, NUMBER).astype(np.uint16),
            )

    def _candidates(self) -> Indices:
        """Columns with few distinct words. The first rows rule out most tables at little cost."""
        top = self.grid.take(np.arange(min(self.frame.height, 100)))
        worded = np.flatnonzero(self.grid.words)[:_MOST_COLUMNS]
        words = {
            at: pc.unique(cells.filter(top.kinds[:, at] & WORD > 0))
            for at, cells in zip(worded.tolist(), top.column_texts(worded), strict=True)
        }
        few = [at for at in words if len(words[at]) <= _MOST_ANSWERS]
        if len(few) < LEAST_COLUMNS and not self.reading.scales:
            few = [at for at in few if not len(words[at]) or any(map(split_label, words[at].to_pylist()))]
        return np.array(few, np.intp)

    def _count(self, places: Indices) -> dict[int, Answers]:
        found = {}
        for at, cells in zip(places.tolist(), self.grid.column_texts(places), strict=True):
            typed, counts = pc.value_counts(
                cells.filter(self.grid.kinds[:, at] & (WORD | MISSING) > 0)
            ).flatten()
            if len(typed) <= 2 * _MOST_ANSWERS:
                found[at] = Answers()
                for answer, times in zip(self._as_first_typed(typed), counts.to_pylist(), strict=True):
                    if answer not in self.reading.missing_codes:
                        found[at][answer] += times
        return found

    def _as_first_typed(self, answers: Strings) -> list[str]:
        keys = plain_spelling(answers).to_pylist()
        return [self.spellings.setdefault(*pair) for pair in zip(keys, answers.to_pylist(), strict=True)]

    def _open(self, *, with_numbers: bool = False) -> dict[int, Answers]:
        return {
            at: answers
            for at, answers in self.answers.items()
            if self.free[at]
            and _given(answers)
            and (with_numbers or self.grid.numbers[at] <= 0.1 * answers.total())
        }

    def _pooled(self, places: Iterable[int]) -> Answers:
        return sum((self.answers.get(at, Answers()) for at in places), Answers())

    def _scores_of(self, scale: Scale) -> Scores:
        answers = self._as_first_typed(pa.array(list(scale.scores), pa.large_string()))
        return dict(zip(answers, scale.scores.values(), strict=True))

    def _set_by_owner(self) -> Iterator[_Found]:
        place_of = {name: at for at, name in enumerate(self.frame.names)} if self.reading.scales else {}
        for scale in self.reading.scales:
            named = sorted(place_of[name] for name in match_names(scale.columns, place_of).values())
            if places := [at for at in named if self.free[at]]:
                scores = self._scores_of(scale)
                yield (
                    places,
                    scores | _further(scores, [one for one in self._pooled(places) if one not in scores]),
                    scale.scored,
                )

    def _labelled(self) -> Iterator[_Found]:
        """With a number on some answers only, a column is a rating. With one on each, it may be a group."""
        codes = {
            at: own for at, answers in self._open(with_numbers=True).items() if (own := _own_numbers(answers))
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
            if graded or shared or asked or self.grid.numbers[places].any():
                yield places, dict(sorted(scores.items(), key=lambda pair: (pair[1] is None, pair[1]))), True

    def _known(self) -> Iterator[_Found]:
        topics = {at: topics_of(answers) for at, answers in self._open().items()}
        # A column of nothing but "Neutral" fits several, and goes with the most.
        for topic, _ in Counter(topic for own in topics.values() for topic in own).most_common():
            columns = {at: self.answers[at] for at in topics if self.free[at] and topic in topics[at]}
            if len(columns) >= LEAST_COLUMNS:
                for places in split_by_length(columns, topic):
                    yield places, known_scores(self._pooled(places), topic), True

    def _unknown(self) -> Iterator[_Found]:
        columns = {at: _given(answers) for at, answers in self._open().items() if max(answers.values()) > 1}
        for asked, places in enumerate(one for one in _sharing(columns) if len(one) >= LEAST_COLUMNS):
            answers = self._pooled(places)
            if not 2 <= len(given := [one for one in answers if not is_no_answer(one)]) <= _MOST_POINTS:
                continue
            # The owner may have scored them under other names of the columns.
            if scale := next(
                (s for s in self.reading.scales if self._scores_of(s).keys() >= set(given)), None
            ):
                yield places, self._scores_of(scale), scale.scored
                continue
            order = [given[at] for at in likely_order(self._counts_by_sample(places, given))]
            scores: Scores = {answer: at for at, answer in enumerate(order, 1)}
            scores |= {answer: None for answer in answers if answer not in scores}
            if len(order) > 2 and asked < _MOST_ASKED:
                text = (
                    f"share the answers {quote_list(order, _MOST_POINTS)}, and are read as groups. "
                    "Are they a scale? The Data tab can put them in another order."
                )
                self._ask(places, text, f"Score them 1 to {len(order)}", scores, scored=True)
            yield places, scores, False

    def _coded(self) -> Iterator[_Found]:
        for places, codes, sure, digits in find_codes(self.grid, self.free):
            scores: Scores = {f"{code:g}": None for code in codes}
            if not sure:
                text = f"of ratings: {listing(scores)} is read as no answer. Is it a real value?"
                self._ask(places, text, "Read it as a number", scores, scored=False)
            if further := {f"{digit:g}": digit for digit in digits}:
                text = f"of ratings: {listing(further)} stands apart from the rest. Is it no answer?"
                self._ask(places, text, "Read it as missing", scores | dict.fromkeys(further), scored=True)
            yield places, scores | further, True

    def _ask(self, places: list[int], text: str, label: str, scores: Scores, *, scored: bool) -> None:
        names = [self.frame.names[at] for at in places]
        other = {"columns": names, "scores": scores, "scored": scored}
        text = f"{count(len(names), 'column')} ({quote_list(names, 2)}) {text}"
        self.notes.ask(f"scale of {names[0]}", text, label, scales=[other])

    def _counts_by_sample(self, places: list[int], answers: list[str]) -> np.ndarray:
        top = self.grid.take(np.arange(min(self.frame.height, 2000)))
        listed, counts = pa.array(answers, pa.large_string()), np.zeros((len(top.rows), len(answers) + 1))
        for rows, _, cells in top.cells_of(WORD | MISSING, np.array(places[:100])):
            np.add.at(counts, (rows, pc.index_in(cells, listed).fill_null(-1).to_numpy()), 1)
        return counts[:, :-1]


def _given(answers: Answers) -> set[str]:
    return {answer for answer in answers if split_label(answer) or not is_no_answer(answer)}


def _sharing(columns: dict[int, set[str]]) -> list[list[int]]:
    """The columns in sets, each with most of its answers among those of the first in its set."""
    sets: list[tuple[set[str], list[int]]] = []
    for at in sorted(columns, key=lambda at: -len(columns[at])):
        own = columns[at]
        if found := next((one for one in sets if 2 * len(own & one[0]) > len(own)), None):
            found[1].append(at)
        else:
            sets.append((own, [at]))
    return sorted(sorted(places) for _, places in sets)


def _own_numbers(answers: Collection[str]) -> Scores | None:
    """None unless each answer has a number of its own. "Plot (1)" and "Plot (2)" are names."""
    split = {answer: found for answer in answers if (found := split_label(answer))}
    if not split or not all(answer in split or is_no_answer(answer) for answer in answers):
        return None
    if len({label for _, label in split.values()}) < len(split):
        return None
    is_rating = all(number in CODES or abs(number) <= HIGHEST_RATING for number, _ in split.values())
    return dict.fromkeys(answers) | {
        answer: number
        for answer, (number, label) in split.items()
        if not is_no_answer(label) and not (is_rating and number in CODES)
    }


def _further(scores: Scores, answers: list[str]) -> Scores:
    """Scores for answers that a scale does not list, as in next month's file, where the others imply them."""
    listed = {answer: score for answer, score in scores.items() if score is not None}
    everything = Answers([*listed, *answers])
    ways = [_own_numbers(answers) or {}]
    for topic in topics_of(everything) if answers else ():
        if (known := known_scores(everything, topic)).items() >= listed.items():
            ways.append(known)
    return {answer: next((way[answer] for way in ways if answer in way), None) for answer in answers}
