"""Matching names in spite of the slips that people and programs make in them."""

from collections.abc import Callable, Collection
from string import ascii_lowercase

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Strings, matches

# Doubled letters, such as aa or aabb. Their case matters, since AA, Aa and aa are three genotypes.
_GENOTYPE = f"(?:{'|'.join(2 * letter for letter in ascii_lowercase)})+"


def plain_spelling(names: Strings) -> Strings:
    """Return the names in one letter case and character width, without blanks or a final full stop.

    A whole number also loses a fraction of zeros, so 101.0 becomes 101.
    """
    names = pc.utf8_normalize(names, "NFKC")
    lower = pc.utf8_lower(names)
    names = pc.if_else(matches(lower, _GENOTYPE), names, lower)
    names = pc.replace_substring_regex(names, r"\s+|([^.])[.。]$", r"\1")
    return pc.replace_substring_regex(names, r"^(-?\d+)\.0+$", r"\1")


def as_in_r(names: Strings) -> Strings:
    """Return a spelling looser than `plain_spelling`, which R's make.names does not change.

    R turns 1 into X1 and a-b into a.b, and each of these pairs gets one spelling. So do 007 and 7.
    """
    names = plain_spelling(pc.replace_substring(names, " ", "."))
    names = pc.replace_substring_regex(names, r"[^\pL\pN_]", ".")
    return pc.utf8_trim(pc.replace_substring_regex(names, r"^x?0*([\d._])", r"\1"), ".")


def match_rows(wanted: Strings, present: Strings) -> Indices:
    """Return the position of each wanted name among those present, or −1 if it is not there.

    A name that is spelled differently is matched too, provided that the match is unambiguous.
    """
    found = pc.index_in(pc.if_else(pc.equal(wanted, ""), None, wanted), present, skip_nulls=True)
    rows = found.fill_null(-1).to_numpy().astype(np.intp)
    for loosen in (plain_spelling, as_in_r):
        open_rows = np.flatnonzero(rows < 0)
        spare = np.flatnonzero(~np.asarray(pc.is_in(present, present.take(rows[rows >= 0]))))
        if len(open_rows) and len(spare):
            ours = _sole_keys(wanted.take(open_rows), loosen)
            theirs = _sole_keys(present.take(spare), loosen)
            rows[open_rows] = np.append(spare, -1)[pc.index_in(ours, theirs, skip_nulls=True).fill_null(-1)]
    return rows


def _sole_keys(names: Strings, loosen: Callable[[Strings], Strings]) -> Strings:
    """Return each name's looser spelling, or null where that is empty or is shared with another name."""
    distinct = pc.dictionary_encode(names)
    keys = loosen(distinct.dictionary)
    shared = keys.to_pandas().duplicated(keep=False).to_numpy() | matches(keys, "")
    return pc.if_else(shared, None, keys).take(distinct.indices)


def match_names(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """Return a mapping from each wanted name to its match among those present, if it has one.

    The match is the same name or, failing that, one that differs in letter case or in blanks at its ends.
    """
    exact, taken = set(present), set(wanted)
    loose = {name.casefold().strip(): name for name in present if name not in taken}
    found = {name: name if name in exact else loose.get(name.casefold().strip()) for name in wanted}
    return {name: match for name, match in found.items() if match is not None}
