"""Rating scales with words at their ends only, such as "Strongly disagree", 2, 3, 4, "Strongly agree"."""

from typing import NamedTuple

import numpy as np

from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.answers.scores import Answers, Scores, topics_of
from pca_dashboard.reading.arrays import Floats, Indices
from pca_dashboard.reading.cells.answer_words import ranks_of
from pca_dashboard.reading.decision import Evidence, Weight

MOST_WORDS = 3  # one word for each end, and one for the middle
_FIRST_INNER_POINTS = (2, 3)  # the lowest number on a rating scale from 1 is 2, or 3 if nobody chose 2
# The usual numbers of points. With any other number, a point may have gone unused, so the owner is asked.
USUAL_LENGTHS = (5, 7, 11)
# The data overrule known words, as in "Strongly agree", 2, 3, 4, "Strongly disagree", only if turning the
# words round gives the columns this many times as much in common.
CLEARLY_BETTER = 1.1


class Ends(NamedTuple):
    """The scores that the words at the ends of a rating scale get."""

    scores: Scores  # the scores of the words, and None for any codes for no answer
    reversed_scores: Scores  # the same with the words the other way round
    evidence: list[Evidence]  # that the words are ends, and that they are the right way round


def score_ends(words: Answers, numbers: Floats, which_word: Indices) -> Ends | None:
    """Place the words around the numbers, or return None if they form no rating scale with worded ends.

    `numbers` is samples × columns. `which_word` has the same shape, and holds the position in `words` of each
    cell's word, or −1 for a cell without one.
    """
    given = np.unique(numbers[np.isfinite(numbers)])
    codes, points = given[np.isin(given, CODES)], given[~np.isin(given, CODES)]
    if not len(points) or (points % 1).any() or not _lacks_its_ends(points):
        return None
    low, high = min(points[0] - 1, 1), points[-1] + 1
    topic = next((one for one in topics_of(words) if all(one in ranks_of(word) for word in words)), None)
    order = sorted(words, key=lambda word: ranks_of(word)[topic]) if topic else list(words)
    unused = np.setdiff1d(np.arange(points[0], high), points).tolist()
    if len(order) == 1 and topic and points[0] == 2:
        places = [high if ranks_of(order[0])[topic] > 0 else low]
    elif len(order) == 2:
        places = [low, high]
    elif len(order) == MOST_WORDS and topic and (low + high) / 2 in unused:
        places = [low, (low + high) / 2, high]
    else:
        return None
    rising: Scores = {word: float(place) for word, place in zip(order, places, strict=True)}
    falling: Scores = {word: float(low + high - place) for word, place in zip(order, places, strict=True)}

    def coherence(scores: Scores) -> float:
        of_words = np.array([*(scores[word] for word in words), np.nan])[which_word]
        return _shared_variance(np.where(np.isin(numbers, points), numbers, of_words))

    margin = CLEARLY_BETTER if topic else 1
    falls = coherence(falling) > coherence(rising) * margin
    is_whole = points[0] == low + 1 and high - low + 1 in USUAL_LENGTHS
    missing: Scores = {f"{code:g}": None for code in codes}
    chosen, other = (falling, rising) if falls else (rising, falling)
    evidence = [
        Evidence("numbers_lack_their_ends", Weight.SIGN),
        Evidence("words_fill_the_ends", Weight.HINT),
    ]
    if topic and is_whole and not falls:
        evidence.append(Evidence("known_words_agree_with_the_data", Weight.SIGN))
    return Ends(chosen | missing, other | missing, evidence)


def _lacks_its_ends(points: Floats) -> bool:
    """Return True if these are the inner points of a rating scale from 1, from 0 to 10, or around 0."""
    first, last = points[0], points[-1]
    if last >= HIGHEST_RATING:
        return False
    return bool(
        first in _FIRST_INNER_POINTS or (first, last) == (1, HIGHEST_RATING - 1) or first == -last < 0
    )


def _shared_variance(values: Floats) -> float:
    """Sum the squared correlations between the columns. Ends that are put the wrong way round lower it."""
    centred = np.nan_to_num(values - np.nanmean(values, axis=0))
    normalised = np.nan_to_num(centred / np.linalg.norm(centred, axis=0))
    return float(np.sum(np.triu(normalised.T @ normalised, 1) ** 2))
