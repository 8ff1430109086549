import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

from pca_core.decomposition import decompose
from pca_core.outliers.distances import Gauge
from pca_core.outliers.far_cells import CentralRanges
from pca_core.outliers.flagging import fence, find_outliers
from pca_core.outliers.held_out import FittedRows
from pca_core.prepare.missing import fill_mean
from tests.pca_core.examples import blanked, planted

NORMAL = stats.norm.ppf((np.arange(2001) + 0.5) / 2001)[:, None]


def found_in(x, scaling="unit", k=2):
    gaps = np.isnan(x)
    rows = FittedRows(fill_mean(x), gaps if gaps.any() else None)
    d = decompose(rows.x, scaling=scaling)
    return find_outliers(Gauge.of(d, rows, min(k, d.rank)), rows)


def named(x, **options):
    return sorted(found_in(x, **options).rows.tolist())


def standard(n, p, seed):
    return stats.zscore(planted(n, p, 2, seed=seed))


def test_a_cell_is_measured_in_standard_deviations_of_a_normal_column():
    cells = np.array([[-7.0], [0], [12], [np.nan]])
    assert_allclose(CentralRanges.of(NORMAL).distances(cells)[:, 0], [7, 0, 12, 0], rtol=0.01)


def test_a_high_cell_of_a_positive_column_is_measured_on_the_log_scale():
    assert_allclose(CentralRanges.of(np.exp(NORMAL)).distances(np.exp([[4.0]])), 4, rtol=0.01)


def test_a_rare_answer_is_no_far_cell():
    answers = 1.0 * (NORMAL > 2)
    assert not CentralRanges.of(answers).distances(answers).any()


def test_an_exponential_tail_has_a_gap_in_under_one_sample_in_a_hundred():
    values = 1 + np.random.default_rng(0).exponential(size=(1000, 200))
    assert np.mean([fence(one) < np.inf for one in values]) < 0.01


@pytest.mark.parametrize(
    "distort",
    [lambda z: z, lambda z: np.exp(z / 2), lambda z: 1.0 * (z > 1.5), lambda z: np.floor(np.exp(z - 1))],
    ids=["normal", "skewed", "rare answers", "small counts"],
)
def test_a_clean_table_seldom_names_an_outlier(distort):
    assert np.mean([bool(named(distort(standard(300, 8, seed)))) for seed in range(60)]) <= 0.1


@pytest.mark.parametrize("scaling", ["unit", "none"])
@pytest.mark.parametrize(("n", "wrong"), [(14, [1, 8]), (30, [2, 3, 17, 29]), (300, list(range(0, 300, 12)))])
def test_cells_in_the_wrong_unit_are_named_with_their_column(n, wrong, scaling):
    x = 20 + standard(n, 6, 0)
    x[wrong, 4] *= 1000
    found = found_in(x, scaling)
    assert sorted(found.rows) == wrong and set(found.columns) == {4} and set(found.far_cells) == {1}


def test_a_gross_error_does_not_hide_a_row_that_breaks_the_pattern():
    random = np.random.default_rng(0)
    x = random.normal(size=(200, 1)) + 0.1 * random.normal(size=(200, 4))
    x[5, 0], x[9] = 1e5, [2, -2, 0, 0]
    found = found_in(x, k=1)
    assert found.rows.tolist() == [5, 9] and found.far_cells.tolist() == [1, 0]


def test_a_few_rows_that_make_a_component_together_are_named_and_a_group_is_not():
    x, fault = standard(60, 40, 0), 5 * np.random.default_rng(1).normal(size=40)
    assert named(x + np.outer(np.arange(60) < 4, fault)) == [0, 1, 2, 3]
    assert named(x + np.outer(np.arange(60) < 15, fault)) == []


@pytest.mark.parametrize("seed", range(5))
def test_rows_whose_gaps_took_a_spoiled_mean_are_not_named(seed):
    x = blanked(20 + standard(100, 8, seed), 0.1)
    x[0, 0], x[1:4, 0] = 2e5, np.nan
    assert named(x) == [0]


@given(seed=st.integers(0, 10**6), n=st.integers(2, 25), p=st.integers(1, 5), k=st.integers(1, 5))
def test_any_small_table_names_at_most_a_quarter_of_its_rows(seed, n, p, k):
    x = np.random.default_rng(seed).choice([0, 0, 0, 1, 2.5, -3, 1e6, np.nan], (n, p))
    x[0], x[1] = 0, 1
    assert len(named(x, k=k)) <= n / 4
