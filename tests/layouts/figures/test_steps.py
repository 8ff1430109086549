import numpy as np
import pytest

from layouts.figures.steps import Steps
from tests.tables import lapack_pca, measurements, numbers_of


def test_choosing_one_variable_of_the_steps_leaves_the_other(analyse):
    analysis = analyse(measurements())
    assert Steps(analysis.changed(first="m5")).names == ["m5", "m2"]
    assert Steps(analysis.changed(second="m4")).names == ["m1", "m4"]


def test_the_turned_axis_peaks_at_the_first_eigenvalue(analyse):
    table = measurements(p=2)
    curve = Steps(analyse(table, scale=False)).variance_by_angle().data[0].y
    eigenvalues, axes, _ = lapack_pca(numbers_of(table), scale=False)
    assert max(curve) == pytest.approx(eigenvalues[0], rel=1e-3)
    assert np.argmax(curve) == pytest.approx(np.degrees(np.arctan2(axes[1, 0], axes[0, 0])) % 180, abs=1)
