from contextlib import nullcontext
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose, assert_array_equal
from scipy.stats import gmean, linregress, zscore

from pca_core.errors import CannotTransform, Cause
from pca_core.prepare.transforms import (
    clr,
    differences,
    hellinger,
    log,
    log1p,
    log_cpm,
    log_depth,
    most_variable,
    msc,
    savgol,
    snv,
    undefined_rows,
    zeros_as_missing,
)
from tests.pca_core.examples import blanked, planted

nan = np.nan


def test_log_is_natural_and_keeps_gaps():
    assert_allclose(log(np.array([[np.e, nan, 1]])), [[1, nan, 0]])


def test_log_cpm_divides_by_each_samples_total():
    x = np.array([[0, 2, 1_999_998], [7, nan, 999_993], [nan, nan, nan]])
    assert_allclose(log_cpm(x), [[0, 1, np.log2(1e6)], [3, nan, np.log2(999_994)], [nan] * 3])


def test_log_depth_brings_each_sample_to_the_given_total():
    x = np.array([[0, 2, 6], [0, 200, 600], [5, nan, 15], [nan, nan, nan]])
    assert_allclose(log_depth(x, 8), [[1, 2, 3], [1, 2, 3], [2, nan, 3], [nan] * 3])


def test_snv_is_each_rows_z_score():
    x = blanked(planted(6, 30, 2), 0.1)
    assert_allclose(snv(x), zscore(x, axis=1, ddof=1, nan_policy="omit"))


def test_snv_leaves_an_empty_row_empty():
    assert_allclose(snv(np.array([[nan, nan, nan], [1, 2, 3]])), [[nan] * 3, [-1, 0, 1]])


def test_differences_lose_the_first_row():
    assert_array_equal(differences(np.array([[1, 5], [3, nan], [2, 7]])), [[2, nan], [-1, nan]])


@pytest.mark.parametrize(
    ("transform", "x", "row", "column", "cause"),
    [
        (log, [[1, 2], [3, 0]], 1, 1, Cause.LOG_DOMAIN),
        (log_cpm, [[1, -2], [3, 0]], 0, 1, Cause.NEGATIVE_COUNT),
        (log_cpm, [[1, 2], [0, nan]], 1, None, Cause.CPM_ZERO_TOTAL),
        (snv, [[1, 2, 3], [0.1, 0.1, nan]], 1, None, Cause.SNV_CONSTANT_ROW),
        (differences, [[1, 2]], None, None, Cause.TOO_FEW_TO_DIFFERENCE),
    ],
)
def test_a_transform_that_cannot_apply_says_where(transform, x, row, column, cause):
    with pytest.raises(CannotTransform) as error:
        transform(np.array(x, dtype=float))
    assert (error.value.cause, error.value.row, error.value.column) == (cause, row, column)


def test_a_bad_cell_is_located_far_down_a_table():
    x = np.ones((50_000, 3))
    x[43_210, 2] = -1
    with pytest.raises(CannotTransform) as error:
        log(x)
    assert (error.value.row, error.value.column, error.value.value) == (43_210, 2, -1)


def test_the_most_variable_come_in_file_order():
    x = blanked(planted(40, 30, 2), 0.1)
    expected = np.sort(np.argsort(np.nanvar(x, axis=0, ddof=1))[-5:])
    assert_array_equal(most_variable(x + 1e9, 5), expected)
    assert_array_equal(most_variable(x, 99), np.arange(30))


def test_an_empty_variable_is_the_least_variable():
    assert most_variable(np.array([[nan, 1], [nan, 2]]), 1).tolist() == [1]


@given(
    st.sampled_from(
        [
            *map(partial, (log, log1p, log_cpm, hellinger, snv)),
            partial(log_depth, depth=10),
            partial(clr, zero=0.5),
            partial(msc, reference=np.array([1.0, 2, 4])),
        ]
    ),
    arrays(float, (6, 3), elements=st.sampled_from([-1, 0, 1, 2.5, np.nan])),
)
def test_the_undefined_rows_are_those_that_a_transform_refuses(transform, x):
    for row, is_undefined in zip(x, undefined_rows(transform.func, x, **transform.keywords), strict=True):
        with pytest.raises(CannotTransform) if is_undefined else nullcontext():
            assert_array_equal(np.isfinite(transform(row[None])[0]), np.isfinite(row))


def test_the_transforms_for_counts_by_hand():
    x = np.array([[0, 9, 16, nan]])
    assert_allclose(log1p(x), [[0, np.log(10), np.log(17), nan]])
    assert_allclose(hellinger(x), [[0, 0.6, 0.8, nan]])
    assert_allclose(clr(x, 1.5), np.log(np.array([[1.5, 9, 16, nan]]) / gmean([1.5, 9, 16])))
    assert_array_equal(zeros_as_missing(x), [[nan, 9, 16, nan]])


def test_msc_undoes_each_rows_regression_on_the_reference():
    reference = np.sin(np.arange(30) / 4) + 2
    x = blanked(planted(6, 30, 2) / 10 + 3 * reference, 0.1)
    for row, found in zip(x, msc(x, reference), strict=True):
        line = linregress(reference[~np.isnan(row)], row[~np.isnan(row)])
        assert_allclose(found, (row - line.intercept) / line.slope)


@given(arrays(float, 3, elements=st.integers(-9, 9)), st.sampled_from([3, 5, 11]), st.integers(0, 2))
def test_savgol_is_exact_on_a_parabola_to_its_ends(coefficients, window, derivative):
    parabola, at = np.polynomial.Polynomial(coefficients), np.arange(12.0)
    assert_allclose(
        savgol(parabola(at)[None], window, derivative)[0], parabola.deriv(derivative)(at), atol=1e-8
    )


def test_savgol_keeps_a_gap_from_spreading_and_needs_a_whole_window():
    x = np.array([[0, 2, 4, nan, 8, 10, 12], [nan] * 7])
    assert_allclose(savgol(x, 5, 1), [[2, 2, 2, nan, 2, 2, 2], [nan] * 7])
    with pytest.raises(CannotTransform, match="window of 9"):
        savgol(x, 9, 1)
