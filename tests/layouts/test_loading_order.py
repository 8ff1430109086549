"""A loading has one meaning, and variables are listed by it in one order."""

import re

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from layouts.components.column_grids import variables_grid
from layouts.figures import loadings as figures
from layouts.report import report
from pca_dashboard.model.variables.loading_order import by_loading
from pca_dashboard.results.loadings_table import loadings_table
from tests.stored import context_of
from tests.tables import lapack_pca


def uneven_genes(n=12, p=260):
    """Their spreads and their noise differ, so the largest loading is not the highest correlation."""
    random = np.random.default_rng(0)
    signal = random.normal(size=(n, 2)) * [3, 1] @ random.normal(size=(2, p))
    values = (signal + random.normal(size=(n, p)) * random.uniform(0.1, 2, p)) * random.uniform(1, 9, p)
    return pd.DataFrame(values.round(3), columns=[f"gene{j}" for j in range(p)])


@pytest.mark.parametrize(("flip", "sign"), [("", 1), ("1", -1)])
def test_every_list_of_loadings_starts_with_the_same_variables_and_numbers(analyse, flip, sign):
    genes = uneven_genes()
    eigenvalues, axes, _ = lapack_pca(genes.to_numpy(), scale=False)
    expected = pd.Series(sign * axes[:, 0] * np.sqrt(eigenvalues[0]), genes.columns)
    expected = expected.sort_values(key=abs, ascending=False).head(5)
    analysis = analyse(genes, scale=False, flip=flip)

    loadings, table = figures.loadings_of(analysis, 2), loadings_table(analysis, 30)
    bars, heat_map = figures.bars(loadings, 0).data[0], figures.heat_map(loadings, 2)
    grid = variables_grid(context_of(analysis)).rows(0, 5)["rowData"]
    lists = {
        "bars": bars.hovertext,
        "heat map": heat_map.layout.yaxis.ticktext,
        "table": table.words[0],
        "grid": [row["c0"] for row in grid],
    }
    printed = report(context_of(analysis))
    for title in ("Loadings table", "Loadings"):
        rows = printed.split(f"<summary>{title}</summary>")[1].split("</table>")[0]
        lists[f"report: {title}"] = re.findall(r"gene\d+", rows)
    for name, names in lists.items():
        assert list(names[:5]) == list(expected.index), name
    assert_allclose(bars.x[:5], expected)
    assert_allclose(table.loadings[:5, 0], expected)


def test_a_short_list_has_the_largest_of_every_component():
    loadings = np.array([[0.3, 0], [0, 0.7], [-0.4, 0], [0, 0.9], [0, -0.8]])
    assert by_loading(loadings).tolist() == [2, 0, 3, 4, 1]
    assert by_loading(loadings, 2).tolist() == [2, 3]
    assert by_loading(loadings, 2, most_columns=1).tolist() == [2, 0]
