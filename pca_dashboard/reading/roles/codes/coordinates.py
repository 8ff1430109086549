"""Finding the pairs of columns that place the samples on a map."""

from itertools import pairwise

import numpy as np

from pca_dashboard.reading.arrays import Floats
from pca_dashboard.reading.cells.code_words import COORDINATE, MAP_AXIS
from pca_dashboard.reading.cells.vocabulary import is_called
from pca_dashboard.reading.decision import Evidence, Weight

_FEWEST_ROWS = 5  # in fewer, any column may have a narrow range
# A map's grid counts metres from a far origin. So its numbers are large, and a survey covers little of them.
_METRES = (1e4, 4e7)  # the upper end allows for a zone's number in front
_LARGER_METRES = 1e5  # the size that one of the two has
_SURVEYED_SHARE = 0.5  # the range, as a share of the smallest number
# Under the headings x and y, any numbers of this size will do, and so will degrees within this share.
_NAMED_METRES = 1000
_DEGREES_SHARE = 0.1
_MOST_DEGREES = 180
_MOST_CORRELATED = 0.9  # large counts that correlate more, such as men and women, are no directions on a map
_MOST_NAMED = 4  # more columns of coordinates than two grids have are the landmarks of a shape


def coordinate_evidence(places: list[int], headings: list[str], values: Floats) -> dict[int, list[Evidence]]:
    """Return, by position, the evidence that two neighbouring columns are a map's coordinates.

    `values` has a column for each of the `places` and `headings`.
    """
    sizes = np.abs(values)
    low, high = np.fmin.reduce(sizes), np.fmax.reduce(sizes)
    spread = np.where((high > low) & (len(values) >= _FEWEST_ROWS), (high - low) / low, np.inf)
    in_metres = (low >= _METRES[0]) & (high <= _METRES[1]) & (spread <= _SURVEYED_SHARE)
    typical = (low + high) / 2
    named = [is_called(heading, COORDINATE) for heading in headings]
    lettered = [is_called(heading, MAP_AXIS) for heading in headings]
    found: dict[int, list[Evidence]] = {}
    for first, second in pairwise(range(len(places))):
        pair = [first, second]
        evidence = []
        if named[first] and named[second]:
            evidence.append(Evidence("coordinates", Weight.PROOF))
        # More than two such columns are measurements of one kind, such as a budget in several years.
        is_grid = in_metres[pair].all() and in_metres.sum() == 2 and high[pair].max() >= _LARGER_METRES
        if is_grid and not _go_together(values[:, pair]):
            evidence.append(Evidence("coordinates", Weight.SIGN))
        are_degrees = high[pair].max() <= _MOST_DEGREES and spread[pair].max() <= _DEGREES_SHARE
        if lettered[first] and lettered[second] and (are_degrees or typical[pair].min() >= _NAMED_METRES):
            evidence.append(Evidence("coordinates", Weight.SIGN))
        if evidence and sum(named) <= _MOST_NAMED:
            found[places[first]] = found[places[second]] = evidence
    return found


def _go_together(pair: Floats) -> bool:
    """Return True if two columns are highly correlated, in the rows that have both."""
    complete = pair[np.isfinite(pair).all(axis=1)]
    if len(complete) < _FEWEST_ROWS:
        return False
    return bool(np.asarray(np.corrcoef(complete.T))[0, 1] > _MOST_CORRELATED)
