"""What a link may say of answer scales, which pool the answers of all their columns, even ignored ones."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.messages import listing, plural, quoted
from pca_dashboard.notices import Notice, note
from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.cells.numbers import MISSING, NUMBER, WORD
from pca_dashboard.reading.cells.spelling import plain_spelling
from pca_dashboard.reading.structure.frame import Frame
from pca_dashboard.table import AnswerScale, Reading, Role

_MOST_LISTED = 11  # a note lists at most this many answers, which covers a rating scale from 0 to 10


def shown_scales(
    scales: list[AnswerScale], frame: Frame, roles: dict[str, Role], reading: Reading
) -> list[AnswerScale]:
    """Return the finished table's answer scales, without any column or answer that only its owner may see."""
    shown = {name for name, role in roles.items() if role != "ignored"}
    if reading.transpose:
        # An answer scale's columns have become samples, so its answers may be in any variable.
        hides = bool(reading.ignore) or len(shown) < len(roles)
    else:
        hides = any(name not in shown for scale in (*scales, *reading.scales) for name in scale.columns)
    found = []
    # After a swap, an answer scale may also be one of variables, which are hidden by their roles.
    further = shown.difference(frame.names) if scales else set()
    for scale in with_shown_columns(scales, shown, reading):
        if not (columns := tuple(name for name in scale.columns if roles.get(name) != "ignored")):
            continue
        scale = scale.model_copy(update={"columns": columns})
        if further.issuperset(columns):  # `score_further_columns` lists only the answers that they have
            found.append(scale)
            continue
        # The owner may have scored an answer ahead of a later file. That answer stays if nothing is hidden.
        doubtful = [one for one, score in scale.scores.items() if hides or (reading.scales and score is None)]
        if doubtful := [answer for answer in doubtful if not _is_point_or_code(answer)]:
            present = _spellings_in(frame, shown if reading.transpose else set(scale.columns))
            pairs = zip(doubtful, spellings(doubtful), strict=True)
            scale = without_answers(scale, {answer for answer, plain in pairs if plain not in present})
        found.append(scale)
    return found


def with_shown_columns(scales: list[AnswerScale], shown: set[str], reading: Reading) -> Iterator[AnswerScale]:
    """Yield each answer scale that has a shown column, with only its shown columns."""
    for scale in scales:
        if reading.transpose:
            columns = tuple(name for name in scale.columns if name not in reading.ignore)
        else:
            columns = tuple(name for name in scale.columns if name in shown)
        if columns:
            yield scale.model_copy(update={"columns": columns})


def without_answers(scale: AnswerScale, answers: set[str]) -> AnswerScale:
    """Return a copy of an answer scale that does not list these answers."""
    scores = {answer: score for answer, score in scale.scores.items() if answer not in answers}
    return scale.model_copy(update={"scores": scores})


def is_number(answer: str) -> bool:
    """Return True for a code such as 99 or −9, which says nothing about anybody."""
    return answer.removeprefix("-").isdecimal()


def _is_point_or_code(answer: str) -> bool:
    """Return True for a number that any rating may have. Another, such as an age, may tell of somebody."""
    return is_number(answer) and (abs(float(answer)) <= HIGHEST_RATING or float(answer) in CODES)


def spellings(texts: Iterable[str]) -> list[str]:
    """Return each text in its plain spelling, by which answers are compared."""
    return list(plain_spelling(pa.array(list(texts), pa.large_string())).to_pylist())


def _spellings_in(frame: Frame, names: set[str]) -> set[str]:
    """Return the plain spellings of all the cells in the named columns."""
    places = np.flatnonzero([name in names for name in frame.names])
    batches = (cells for _, _, cells in frame.grid.cells_of(NUMBER | WORD | MISSING, places))
    return {plain for cells in batches for plain in plain_spelling(pc.unique(cells)).to_pylist()}


def about_scales(scales: list[AnswerScale], variables: list[str], reading: Reading) -> Iterator[Notice]:
    """Yield a note for each of the shown answer scales that scores any variable."""
    for scale in with_shown_columns(scales, set(variables), reading):
        points = [
            f"{quoted(answer)} {score:g}"
            for answer, score in scale.scores.items()
            if score is not None and answer != f"{score:g}"
        ]
        if scale.scored and points:
            wording = plural(
                len(scale.columns),
                "{count} column of answers was scored: {scores}.",
                "{count:,} columns of answers were scored: {scores}.",
            )
            listed = listing(points, most=_MOST_LISTED)
            yield note("answers_scored", wording, count=len(scale.columns), scores=listed)
