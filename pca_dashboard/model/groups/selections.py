"""The column that turns named selections into a group."""

import numpy as np
import pandas as pd

from pca_dashboard.source.columns import coded_column
from pca_dashboard.source.source import Source


def selection_column(source: Source, named: dict[str, str]) -> pd.Series:
    """Return a column that names each row's selection, given the positions of each in `named`.

    A sample in several selections belongs to the last. Samples in none get a level of their own.
    """
    rest = "The rest"
    while rest in named:
        rest = f"{rest} (others)"
    codes = np.full(len(source.table.values), len(named))
    for code, rows in enumerate(named.values()):
        codes[source.row_mask(rows)] = code
    return coded_column(codes, [*named, rest])
