import numpy as np
from numpy.testing import assert_allclose

from layouts.figures import spectrum
from tests.tables import lapack_pca, measurements, numbers_of


def test_the_error_bars_are_shares_whatever_the_units_and_their_labels_rmse(analyse):
    table = measurements(40, 35).assign(m7=lambda table: table.m7 * 1000)
    x = numbers_of(table)
    _, axes, scores = lapack_pca(x, 3)
    rmse = np.sqrt(np.mean((x - x.mean(axis=0) - scores @ axes.T * x.std(axis=0, ddof=1)) ** 2, axis=0))
    lost = rmse**2 / x.var(axis=0)
    worst, (bars, numbers, names) = np.argsort(-lost)[:30], spectrum.variable_errors(analyse(table, k=3)).data
    assert_allclose(bars.x, lost[worst], atol=1e-6)
    assert_allclose([float(text) for text in numbers.text], rmse[worst], rtol=5e-3)
    assert [name.strip() for name in names.text] == [f"m{j + 1}" for j in worst]
