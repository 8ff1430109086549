"""Columns whose cells are lists, such as embeddings. Lists of one length are spread over as many columns."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pca_dashboard.messages import quoted
from pca_dashboard.notices import Notice, check
from pca_dashboard.reading.arrays import Strings
from pca_dashboard.reading.formats.columnar import as_text


def list_lengths(lists: pa.Array) -> set[int]:
    """Return the lengths that occur in a column of lists. An empty list counts as a missing value."""
    return set(pc.unique(pc.list_value_length(lists)).to_pylist()) - {None, 0}


def spread(lists: pa.Array, width: int) -> pa.Array:
    """Return the items of lists of this length, row by row, with nulls in place of a missing list."""
    items = lists.flatten()
    if len(items) == len(lists) * width:
        return items
    is_filled = np.repeat(pc.list_value_length(lists).fill_null(0).to_numpy() > 0, width)
    return items.take(pa.array(np.cumsum(is_filled) - 1, mask=~is_filled))


def lists_as_text(lists: pa.Array) -> Strings:
    """Write each list in one cell, such as "[1, 5]". The brackets keep it from being read as a number."""
    lengths = pc.list_value_length(lists).fill_null(0).to_numpy()
    offsets = np.append(0, np.cumsum(lengths)).astype(np.int32)
    joined = pc.binary_join(pa.ListArray.from_arrays(offsets, as_text(lists.flatten())), ", ")
    return pc.if_else(lengths > 0, pc.binary_join_element_wise("[", joined, "]", ""), "")


def about_uneven_lists(name: str, lengths: set[int]) -> Notice:
    """Return the check that a column's lists of numbers differ in length, and so give no variables."""
    wording = (
        "The lists in {column} have {fewest:,} to {most:,} numbers, so they are read as text. "
        "Only lists of one length become variables."
    )
    return check("uneven_lists", wording, column=quoted(name), fewest=min(lengths), most=max(lengths))
