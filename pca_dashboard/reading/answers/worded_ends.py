"""Scales with words at their ends only, such as "Strongly disagree", 2, 3, 4, "Strongly agree"."""

from typing import NamedTuple

import numpy as np

from pca_dashboard.reading.answers.no_answer import CODES, HIGHEST_RATING
from pca_dashboard.reading.answers.scores import Answers, Scores, topics_of
from pca_dashboard.reading.arrays import Floats, Indices
from pca_dashboard.reading.cells.answer_words import ranks_of

MOST_WORDS = 3  # the two ends, and the middle
USUAL_LENGTHS = (5, 7, 11)  # points of a scale
CLEARLY_BETTER = 1.1  # how much more the columns must have in common for the data to overrule the words


class Ends(NamedTuple):
    scores: Scores  # of the words, and of any codes for no answer
    reversed_scores: Scores
    sure: bool  # that the words are scored rightly


def score_ends(words: Answers, numbers: Floats, which_word: Indices) -> Ends | None:
    """Place the words around the numbers, or return None if these are no scale with worded ends.

    `numbers` is samples × columns, and `which_word` has the place in `words` of each cell's word, or −1.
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

    falls = coherence(falling) > coherence(rising) * (CLEARLY_BETTER if topic else 1)
    is_whole = points[0] == low + 1 and high - low + 1 in USUAL_LENGTHS
    missing: Scores = {f"{code:g}": None for code in codes}
    chosen, other = (falling, rising) if falls else (rising, falling)
    return Ends(chosen | missing, other | missing, sure=bool(topic and is_whole and not falls))


def _lacks_its_ends(points: Floats) -> bool:
    """Return True for the inner points of a scale from 1, of one from 0 to 10, or of one around 0."""
    first, last = points[0], points[-1]
    if last >= HIGHEST_RATING:
        return False
    return bool(first in (2, 3) or (first, last) == (1, HIGHEST_RATING - 1) or first == -last < 0)


def _shared_variance(values: Floats) -> float:
    """Sum the squared correlations between the columns. Ends that are put the wrong way round lower it."""
    centred = np.nan_to_num(values - np.nanmean(values, axis=0))
    unit = np.nan_to_num(centred / np.linalg.norm(centred, axis=0))
    return float(np.sum(np.triu(unit.T @ unit, 1) ** 2))
