"""What the steps leave constant but for rounding is constant, and real variation stays, however small."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.signal import savgol_filter

from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.inference.cross_validation import cross_validate
from pca_dashboard.model.variables import relations
from pca_dashboard.table import Reading
from tests.tables import lapack_pca, measurements, numbers_of

N = 40
STEPS = np.arange(N)


def analysed(analyse, x, **settings):
    """The numbers are saved with 15 digits, and each column is a variable, whatever it looks like."""
    table = pd.DataFrame(x).add_prefix("m")
    roles = dict.fromkeys(table.columns, "variable") | {"site": "group"}
    table.insert(0, "site", np.where(np.arange(len(x)) % 2, "north", "south"))
    return analyse(
        table.to_csv(index=False, float_format="%.15g"), Reading(roles=roles, far_values="read"), **settings
    )


def constants(analysis):
    return np.flatnonzero(analysis.fit.model.constant).tolist()


def beside_others(column):
    return np.column_stack([column, numbers_of(measurements(len(column)))])


@pytest.mark.parametrize("missing", ["iterative", "mean", "drop"])
@pytest.mark.parametrize(
    ("column", "transform"),
    [
        (0.3 + STEPS / 10, "differences"),
        (1e9 + STEPS / 10, "differences"),
        (STEPS / 3 - 5, "differences"),
        (1e-20 * STEPS / 7, "differences"),
        (100 * 1.05**STEPS, "log,differences"),
        (1.001**STEPS - 1, "log1p,differences"),
    ],
)
def test_a_column_that_rises_evenly_adds_nothing_to_the_differences(analyse, column, transform, missing):
    x = beside_others(column)
    analysis = analysed(analyse, x, transform=transform, missing=missing)
    others = {"log": np.log, "log1p": np.log1p}.get(transform.split(",")[0], np.asarray)(x[:, 1:])
    assert_allclose(analysis.fit.model.eigenvalues, lapack_pca(np.diff(others, axis=0))[0])
    assert "Gave weight 0 to 1 constant variable: m0." in analysis.notes
    x[7, 0] = x[20, 2] = np.nan
    assert constants(analysed(analyse, x, transform=transform, missing=missing)) == [0]


@pytest.mark.parametrize("offset", [0, 1e9])
@pytest.mark.parametrize(("derivative", "tilt"), [(1, 0), (2, 0), (2, 0.1)])
def test_a_baseline_adds_nothing_to_the_derivatives(analyse, offset, derivative, tilt):
    random = np.random.default_rng(0)
    peaks = np.pad(random.normal(size=(N, 10)).round(2), ((0, 0), (20, 0)))
    levels, slopes = random.uniform(1, 9, (2, N, 1)).round(2)
    x = offset + levels + tilt * slopes * np.arange(30) + peaks
    analysis = analysed(analyse, x, transform="savgol", window=5, derivative=derivative)
    assert constants(analysis) == list(range(18)) and not analysis.x[:, :18].any()
    expected = lapack_pca(savgol_filter(peaks, 5, 2, derivative)[:, 18:])[0]
    assert_allclose(analysis.fit.model.eigenvalues[:3], expected[:3], rtol=1e-5)


@pytest.mark.parametrize(
    "transform", ["hellinger", "logcpm", "clr", "snv", "log,snv,differences", "hellinger,clr", "snv,msc"]
)
def test_a_fixed_part_of_each_row_is_constant(analyse, transform):
    # The other parts take each place equally often, so no row's total, spread or slope differs by its order.
    x = np.array([[3, *np.roll([1, 2, 5, 7, 11], row)] for row in STEPS]) * (1 + STEPS[:, None] / 7)
    if transform.startswith("snv"):
        x += 1e6 * np.sqrt(STEPS[:, None])
    assert constants(analysed(analyse, x, transform=transform)) == [0]


def test_copies_of_one_spectrum_leave_nothing_to_analyse(analyse):
    random = np.random.default_rng(0)
    x = random.uniform(1, 9, (N, 1)) * random.normal(size=12) + 1e4 * random.random((N, 1))
    for transform in ("snv", "msc", "savgol,snv"):
        with pytest.raises(CannotAnalyse, match="constant"):
            _ = analysed(analyse, x, transform=transform).fit


def test_a_rise_that_depends_only_on_the_batch_is_constant_once_adjusted(analyse):
    x = beside_others(500 + np.cumsum(np.where(STEPS % 2, 0.1, 0.7)))
    assert constants(analysed(analyse, x, transform="differences")) == []
    assert constants(analysed(analyse, x, transform="differences", adjust="site")) == [0]


def test_a_column_with_one_jump_is_constant_in_the_folds_that_lack_it(analyse):
    tenths = beside_others(STEPS + 3 * (STEPS > 20))
    exact, rounded = (
        cross_validate(analysed(analyse, x, transform="differences").fit).error
        for x in (tenths, tenths * [0.1, 1, 1, 1, 1, 1])
    )
    assert_allclose(rounded, exact, rtol=1e-6)


@pytest.mark.parametrize(("offset", "unit"), [(0, 1e-25), (1, 1e-11), (1e9, 1e-3), (1.7e15, 1)])
def test_small_real_variation_stays(analyse, offset, unit):
    counts = np.random.default_rng(0).integers(0, 9, N)
    table = pd.DataFrame(beside_others(offset + unit * counts)).add_prefix("m")
    analysis = analyse(table, Reading(roles={"m0": "variable"}), transform="differences")
    assert_allclose(analysis.x[:, 0] / unit, np.diff(counts), atol=1e-3)


def test_a_huge_value_does_not_make_the_rest_of_its_column_rounding(analyse):
    x = beside_others(np.sin(STEPS).round(3))
    x[10:12, 0] = 9.9e37
    found = analysed(analyse, x, transform="differences").x[:, 0]
    assert_allclose(found, np.diff(x[:, 0]))


def test_a_left_out_column_that_rises_evenly_correlates_with_nothing(analyse):
    x = beside_others(0.3 + STEPS / 10)
    analysis = analysed(analyse, x, transform="differences", without_variables="1-2")
    assert relations.supplementary(analysis, [0, 1]).names == ["m1"]
