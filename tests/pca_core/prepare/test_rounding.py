"""The bounds are held against the same formulas in decimal arithmetic of 28 digits."""

from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from pca_core.prepare import rounding, transforms

REFERENCE = np.array([1.0, 2, 4, 3, 9])


def mean(row):
    return sum(row) / len(row)


def ln(row):
    return np.array([cell.ln() for cell in row])


def exact_snv(row):
    return (row - mean(row)) / (sum((row - mean(row)) ** 2) / (len(row) - 1)).sqrt()


def exact_msc(row):
    reference = np.array([Decimal(cell) for cell in REFERENCE])
    across = reference - mean(reference)
    return (row - mean(row)) / (sum(across * row) / sum(across**2)) + mean(reference)


def exact_slopes(row):
    """Of the parabola through five cells, by its orthogonal polynomials."""
    at = np.arange(-2, 3).astype(object)
    return sum(at * row) / 10 + 2 * at * sum((at**2 - 2) * row) / 14


EXACT = {
    "log": (ln, {}),
    "log1p": (lambda row: ln(row + 1), {}),
    "log_cpm": (lambda row: ln(row / sum(row) * 10**6 + 1) / Decimal(2).ln(), {}),
    "log_depth": (lambda row: ln(row / sum(row) * 300 + 2) / Decimal(2).ln(), {"depth": 300.0}),
    "hellinger": (lambda row: [(cell / sum(row)).sqrt() for cell in row], {}),
    "clr": (lambda row: ln(row) - mean(ln(row)), {"zero": 1.0}),
    "snv": (exact_snv, {}),
    "msc": (exact_msc, {"reference": REFERENCE}),
    "savgol": (exact_slopes, {"window": 5, "derivative": 1}),
}


@pytest.mark.parametrize("name", EXACT)
@given(seed=st.integers(0, 10**6), offset=st.sampled_from([0, 1, 10**4, 10**9]), power=st.integers(-30, 30))
def test_the_bounds_hold_the_true_error_and_stay_far_below_the_values(name, seed, offset, power):
    sevenths = np.sort(np.random.default_rng(seed).choice(999, 5, replace=False) + 1)
    row = np.array([(offset + Decimal(int(count)) / 7) * Decimal(10) ** power for count in sevenths])
    exact, parameters = EXACT[name]
    x = np.array([[float(f"{cell:.15g}") for cell in row]])
    if name == "log1p" and power < -5:  # 28 digits no longer hold 1 + x
        return
    y = getattr(transforms, name)(x, **parameters)
    bounds = getattr(rounding, name)(x, rounding.WRITTEN * x, y, **parameters)[0]
    errors = [abs(Decimal(found) - true) for found, true in zip(y[0], exact(row), strict=True)]
    assert (np.array(errors, float) <= bounds).all()
    assert bounds.max() < 1e-10 * (1 + offset) * np.abs(y).max()


@pytest.mark.parametrize("window", [3, 11, 51, 301, 999])
@pytest.mark.parametrize("derivative", [0, 1, 2])
def test_the_bounds_of_a_long_filter_allow_for_its_weights(window, derivative):
    parabola, at = np.polynomial.Polynomial([10**7, -900, 1]), np.arange(window + 20.0)
    x = parabola(at)[None]
    y = transforms.savgol(x, window, derivative)
    bounds = rounding.savgol(x, rounding.as_read(x), y, window, derivative)
    assert (np.abs(y - parabola.deriv(derivative)(at)) <= bounds).all()


def test_only_cells_within_their_own_bounds_are_made_equal():
    x = np.array([[1.01, 0.01, 1], [0.99, -0.02, 2], [1.0, np.nan, 3], [1.5, 0.02, 4], [1.5, 0.01, 5]])
    errors = np.array([[0.02] * 3] * 4 + [[9.0] * 3])
    found = rounding.without_rounding(x, errors.__getitem__)
    assert_array_equal(found.T, [[1.01, 1.01, 1.01, 1.5, 1.01], [0, 0, np.nan, 0, 0], [1, 2, 3, 4, 5]])


def test_a_table_that_varies_is_not_copied():
    x = np.random.default_rng(0).normal(size=(40, 3))
    assert rounding.without_rounding(x, lambda rows: rounding.as_read(x[rows])) is x


def test_msc_does_not_take_a_slope_at_a_large_offset_for_rounding():
    reference = 1e9 + REFERENCE
    assert_allclose(transforms.msc(1e9 + 2 * REFERENCE[None], reference)[0] - 1e9, REFERENCE, atol=1e-6)
