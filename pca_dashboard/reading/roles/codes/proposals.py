"""Gathering the evidence for and against each column's being no measurement."""

from collections.abc import Collection

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Strings, is_sorted
from pca_dashboard.reading.cells import code_words
from pca_dashboard.reading.cells.numbers import LIMIT, SIZE, TIME, UNIT
from pca_dashboard.reading.decision import Confidence, Evidence, Proposal, Weight
from pca_dashboard.reading.roles.codes import design, neighbours
from pca_dashboard.reading.roles.codes.coordinates import coordinate_evidence
from pca_dashboard.reading.roles.codes.numbering import has_sparse_codes
from pca_dashboard.reading.roles.codes.own_evidence import own_evidence
from pca_dashboard.reading.roles.codes.whole_column import WholeColumn, is_whole, rows_to_examine
from pca_dashboard.reading.roles.column_types import Contents
from pca_dashboard.reading.structure.frame import Frame

_END_COLUMNS = 100  # of a wide table, this many columns of numbers at either end are looked at
_MOST_PARTNERS = 20  # a column is compared with this many columns of text, and as many of balanced numbers
# Serial numbers in front have one length of at least four digits, and nearly all differ.
_LOWEST_SERIAL = 1000
_FEWEST_SERIALS = 10
_DISTINCT_SERIALS = 0.9
_SERIALS_SPREAD = 0.5  # their range, as a share of the lowest; measurements of that size spread further
_UNNAMED_SERIALS = 20  # from this many rows, any spread will do in a first column without a heading
_MOST_LARGE = 2  # among more columns of that size, large numbers are nothing special
_FEWEST_DIGITS = 3  # ids that do not count from 1 have at least this many
_UNEVEN_BLOCKS = 5  # the commonest value of a count is more than this many times as common as its rarest

_BY_DESIGN = {"crosses_evenly", "restarts"}
# The evidence that chance does not produce, even among many ratings or counts.
_NOT_BY_CHANCE = {*_BY_DESIGN, "named_as_sex"}
# The headings that say what a column is, so that hints from its values may settle it.
_NAMED = {"named_as_id", "named_as_rank"}


def propose_codes(frame: Frame, contents: Contents, scored: Collection[str]) -> list[Proposal[int]]:
    """Return a proposal, with the column's position, for each measured column that may be no measurement.

    `scored` names the columns whose numbers are the scores of answers.
    """
    places = np.flatnonzero(contents.measured & (frame.grid.numbers > 0)).tolist()
    if len(places) > 2 * _END_COLUMNS:
        places = places[:_END_COLUMNS] + places[-_END_COLUMNS:]
    if not places:
        return []
    rows = rows_to_examine(frame.height)
    cells = np.ix_(rows, np.array(places))
    values = frame.grid.values[cells]
    has_units = np.count_nonzero(frame.grid.kinds[cells] & (UNIT | SIZE | TIME | LIMIT), axis=0) > 0
    whole = {
        at: WholeColumn(frame, at, values[:, index])
        for index, at in enumerate(places)
        if is_whole(values[:, index]) and not has_units[index] and frame.names[at] not in scored
    }
    headings = [frame.typed[at] for at in places]
    evidence: dict[int, list[Evidence]] = {}
    if whole:
        others = list(contents.others.items())[:_MOST_PARTNERS]
        texts = {at: _codes_of(column.cells.take(rows)) for at, column in others}
        evidence = _whole_number_evidence(places, headings, whole, texts)
        evidence = {at: one for at, one in evidence.items() if _holds_throughout(frame, whole[at], one)}
    evidence |= coordinate_evidence(places, headings, values)
    return [Proposal(at, evidence[at], frame.names[at]) for at in sorted(evidence)]


def _holds_throughout(frame: Frame, column: WholeColumn, evidence: list[Evidence]) -> bool:
    """Return True for a suspect whose other rows are whole numbers too, and constant if the examined are."""
    if not _is_suspect(evidence):
        return False
    low, high = frame.grid.extremes
    varies_elsewhere = column.is_constant and low[column.at] < high[column.at]
    return not varies_elsewhere and is_whole(frame.grid.values[:, column.at])


def _codes_of(cells: Strings) -> Indices:
    """Return a code from 0 for each cell's text, or −1 for an empty cell."""
    filled = pc.if_else(pc.equal(cells, ""), None, cells)
    return np.asarray(pc.dictionary_encode(filled).indices.fill_null(-1), np.intp)


def _whole_number_evidence(
    places: list[int], headings: list[str], whole: dict[int, WholeColumn], texts: dict[int, Indices]
) -> dict[int, list[Evidence]]:
    """Return the evidence about each column of whole numbers, by position.

    `places` and `headings` are those of all the columns of numbers. `texts` has the codes of the columns that
    are known to hold no measurements.
    """
    own = {at: own_evidence(column) for at, column in whole.items()}
    counting = {at for at in whole if _kinds(own[at]) & {"counts_the_rows"}}
    many = neighbours.one_of_many(list(whole.values()), counting)
    outside = neighbours.outside_the_block(places, headings, whole)
    balanced = [at for at, column in whole.items() if design.is_balanced(column.codes)][:_MOST_PARTNERS]
    factors = {at: whole[at].codes for at in balanced}
    factors |= {at: codes for at, codes in texts.items() if design.is_balanced(codes)}

    large = [column for column in whole.values() if column.high >= _LOWEST_SERIAL]

    found: dict[int, list[Evidence]] = {}
    in_front = True  # until the first measurement is passed
    for at in places:
        if at not in whole:
            in_front = False
            continue
        column = whole[at]
        crossed = [codes for other, codes in factors.items() if other != at and at in factors]
        evidence = list(own[at])
        if not (column.high == 1 and at in many):  # indicators of 0 and 1 follow whatever they indicate
            evidence += design.design_evidence(column, crossed, list(texts.values()))
        # These signs say much the same, so only one counts, lest together they settle the matter.
        if _numbers_blocks(column, _kinds(evidence), in_front):
            evidence.append(Evidence("in_blocks", Weight.SIGN))
        elif at in outside:
            evidence.append(Evidence("unlike_the_rest", Weight.SIGN))
        elif in_front and _follows_its_neighbour(column, texts):
            evidence.append(Evidence("matches_text", Weight.SIGN))
        elif (in_front and _precedes_the_names(column, texts)) or (
            "years" not in _kinds(evidence)
            and (has_sparse_codes(column) or (in_front and _has_serial_numbers(column, large)))
        ):
            evidence.append(Evidence("looks_like_ids", Weight.SIGN))
        if evidence:
            is_at_an_end = in_front or at == places[-1]
            found[at] = evidence + _circumstances(column, evidence, is_at_an_end, at in many - outside)
        in_front &= column.is_constant or _is_suspect(found.get(at, []))
    return found | _constants_among_codes(whole, found, outside)


def _numbers_blocks(column: WholeColumn, kinds: set[str], in_front: bool) -> bool:
    """Return True if a column numbers blocks of rows. `kinds` are those of its evidence so far.

    A table may also be sorted by a count or by a column of 0 and 1, so codes from 0 must show more.
    """
    if "nested" in kinds or not design.stands_in_blocks(column):
        return False
    if not (column.is_numbered or "years" in kinds):
        return in_front and not kinds and design.is_balanced(column.codes) and not column.has_few_levels
    is_like_a_count = column.high == 1 or column.sizes.min() * _UNEVEN_BLOCKS < column.sizes.max()
    return not (column.low == 0 and is_like_a_count)


def _follows_its_neighbour(column: WholeColumn, texts: dict[int, Indices]) -> bool:
    """Return True if a column maps one to one onto a column of text next to it."""
    beside = [texts[at] for at in (column.at - 1, column.at + 1) if at in texts]
    return column.repeats and any(design.follows_text(column, codes) for codes in beside)


def _precedes_the_names(column: WholeColumn, texts: dict[int, Indices]) -> bool:
    """Return True if a column has a number of its own for each row, and the rows' names stand next."""
    names = texts.get(column.at + 1)
    if names is None or len(column.given) < _FEWEST_SERIALS:
        return False
    return column.is_distinct and column.low >= 0 and names.max() + 1 > _DISTINCT_SERIALS * len(names)


def _has_serial_numbers(column: WholeColumn, large: list[WholeColumn]) -> bool:
    """Return True if the numbers are large and close together, and nearly all differ or stand in blocks.

    `large` are all the table's columns of large whole numbers. No other may share this one's range.
    """
    overlapping = sum(one.low <= column.high and column.low <= one.high for one in large)
    if len(large) > _MOST_LARGE or overlapping > 1:
        return False
    count = len(column.given)
    if count < _FEWEST_SERIALS or column.low < _LOWEST_SERIAL:
        return False
    is_unnamed = column.at == 0 and not column.heading and count >= _UNNAMED_SERIALS
    differ = len(column.levels) > _DISTINCT_SERIALS * count or design.stands_in_blocks(column)
    return differ and (is_unnamed or column.span <= _SERIALS_SPREAD * column.low)


def _circumstances(
    column: WholeColumn, evidence: list[Evidence], is_at_an_end: bool, is_one_of_many: bool
) -> list[Evidence]:
    """Return what strengthens or weakens the evidence about a column, but would raise no doubt alone."""
    kinds = _kinds(evidence)
    against = []
    if is_one_of_many and not kinds & _NOT_BY_CHANCE:
        against.append(Evidence("one_of_many", Weight.AGAINST))
    if "named_as_measurement" in kinds:
        is_occasion = kinds & _BY_DESIGN and column.is_called(code_words.OCCASION)
        return [Evidence("occasions", Weight.SIGN)] if is_occasion else against
    if {"years", "named_as_year"} <= kinds and not is_sorted(column.given):
        return against  # the year in which a house was built may well be analysed
    # A rating may be called "Site" or "Hospital", but its answers are not equally common.
    is_named = bool(kinds & {"named_as_class", "named_as_year"}) or (
        bool(kinds & _NAMED) and (not against or design.is_balanced(column.codes))
    )
    if against and not is_named:
        return against
    hints = []
    if column.is_numbered or (is_named and _has_one_length(column)):
        hints.append(Evidence("numbered", Weight.HINT))
    if is_at_an_end:
        hints.append(Evidence("at_an_end", Weight.HINT))
    return against + (hints if is_named else hints[:1])


def _has_one_length(column: WholeColumn) -> bool:
    """Return True if the numbers all have the same count of digits, and at least three."""
    return len(f"{column.low:.0f}") == len(f"{column.high:.0f}") >= _FEWEST_DIGITS


def _constants_among_codes(
    whole: dict[int, WholeColumn], found: dict[int, list[Evidence]], outside: set[int]
) -> dict[int, list[Evidence]]:
    """Return proof for the constant columns that seem to be codes, since no result depends on them."""
    return {
        at: [Evidence("constant", Weight.PROOF)]
        for at, column in whole.items()
        if column.is_constant
        and (at in outside or _is_suspect(found.get(at, [])) or _is_suspect(found.get(at + 1, [])))
    }


def _kinds(evidence: list[Evidence]) -> set[str]:
    return {one.kind for one in evidence}


def _is_suspect(evidence: list[Evidence]) -> bool:
    """Return True if the evidence is enough for a doubt."""
    return Proposal(None, evidence).weight >= Confidence.POSSIBLE
