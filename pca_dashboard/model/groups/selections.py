"""Named selections, as a group."""

import numpy as np
import pandas as pd

from pca_dashboard.source.columns import coded_column
from pca_dashboard.source.source import Source


def selection_column(source: Source, named: dict[str, str]) -> pd.Series:
    """`named` has each one's positions. A sample in several belongs to the last."""
    rest = "The rest"
    while rest in named:
        rest = f"{rest} (others)"
    codes = np.full(len(source.table.values), len(named))
    for code, rows in enumerate(named.values()):
        codes[source.row_mask(rows)] = code
    return coded_column(codes, [*named, rest])
