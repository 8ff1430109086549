import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from pca_dashboard.model.components import distinct_axes
from tests.tables import lapack_pca, measurements, numbers_of, with_gaps


def test_intervals_with_gaps_are_wider_and_reach_the_complete_tables_share(analyse):
    traits = np.random.default_rng(0).normal(size=(1500, 7))
    table = pd.DataFrame(traits[:, :1] + traits[:, 1:]).add_prefix("v")
    whole, gappy = (analyse(one).components.intervals(1) for one in (table, with_gaps(table, 0.3)))
    assert gappy.ratio_low[0] < (1 + 5 * 0.5) / 6 < gappy.ratio_high[0]
    assert (gappy.loadings_high - gappy.loadings_low > whole.loadings_high - whole.loadings_low)[:, 0].all()


def test_a_flip_mirrors_scores_axes_and_intervals_together(analyse):
    plain = analyse(measurements())
    flipped = plain.changed(flip="2")
    _, axes, scores = lapack_pca(numbers_of(measurements()))
    assert_allclose(flipped.components.scores(range(2)), scores * [1, -1], atol=1e-9)
    assert_allclose(flipped.components.axes([0, 1]), axes * [1, -1], atol=1e-9)
    assert_allclose(
        flipped.components.intervals().loadings_low[:, 1], -plain.components.intervals().loadings_high[:, 1]
    )


@pytest.mark.parametrize(
    ("wanted", "rank", "axes"),
    [([1, 2], 4, [0, 1]), ([3, 3], 4, [2, 0]), ([9, 1], 3, [0, 1]), ([1, 2], 1, [0])],
)
def test_axes_are_distinct_and_exist(wanted, rank, axes):
    assert distinct_axes(wanted, rank) == axes
