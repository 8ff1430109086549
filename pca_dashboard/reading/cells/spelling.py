"""What is left of a name without the slips that people and programs make in it."""

from collections.abc import Callable, Collection
from string import ascii_lowercase

import numpy as np
import pyarrow.compute as pc

from pca_dashboard.reading.arrays import Indices, Strings, matches

_GENOTYPE = f"(?:{'|'.join(2 * letter for letter in ascii_lowercase)})+"  # AA, Aa and aa are three


def plain_spelling(names: Strings) -> Strings:
    """In one letter case and width, without blanks or a final full stop, and with 101 for 101.0."""
    names = pc.utf8_normalize(names, "NFKC")
    names = pc.if_else(matches(lower := pc.utf8_lower(names), _GENOTYPE), names, lower)
    names = pc.replace_substring_regex(names, r"\s+|([^.])[.。]$", r"\1")
    return pc.replace_substring_regex(names, r"^(-?\d+)\.0+$", r"\1")


def as_in_r(names: Strings) -> Strings:
    """Also as R's make.names leaves them, where 1 becomes X1 and a-b becomes a.b; and with 7 for 007."""
    names = pc.replace_substring_regex(
        plain_spelling(pc.replace_substring(names, " ", ".")), r"[^\pL\pN_]", "."
    )
    return pc.utf8_trim(pc.replace_substring_regex(names, r"^x?0*([\d._])", r"\1"), ".")


def match_rows(wanted: Strings, present: Strings) -> Indices:
    """Where each wanted name is among those present, or −1. Another spelling counts if it is unambiguous."""
    found = pc.index_in(pc.if_else(pc.equal(wanted, ""), None, wanted), present, skip_nulls=True)
    rows = found.fill_null(-1).to_numpy().astype(np.intp)
    for loosen in (plain_spelling, as_in_r):
        open_rows = np.flatnonzero(rows < 0)
        spare = np.flatnonzero(~np.asarray(pc.is_in(present, present.take(rows[rows >= 0]))))
        if len(open_rows) and len(spare):
            ours, theirs = _sole_keys(wanted.take(open_rows), loosen), _sole_keys(present.take(spare), loosen)
            rows[open_rows] = np.append(spare, -1)[pc.index_in(ours, theirs, skip_nulls=True).fill_null(-1)]
    return rows


def _sole_keys(names: Strings, loosen: Callable[[Strings], Strings]) -> Strings:
    """Each name's looser spelling, or null where that is empty or another name's too."""
    distinct = pc.dictionary_encode(names)
    keys = loosen(distinct.dictionary)
    shared = keys.to_pandas().duplicated(keep=False).to_numpy() | matches(keys, "")
    return pc.if_else(shared, None, keys).take(distinct.indices)


def match_names(wanted: Collection[str], present: Collection[str]) -> dict[str, str]:
    """For each wanted name, the same one among those present or, failing that, one in another letter case."""
    exact, taken = set(present), set(wanted)
    loose = {name.casefold().strip(): name for name in present if name not in taken}
    found = {name: name if name in exact else loose.get(name.casefold().strip()) for name in wanted}
    return {name: match for name, match in found.items() if match is not None}
