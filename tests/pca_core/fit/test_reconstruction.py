import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.decomposition import decompose
from pca_core.fit.reconstruction import error_curve, overall_rmse, variable_rmse
from tests.pca_core.examples import CEMENT, planted, standardized, with_singular_values


@given(
    st.integers(4, 20),
    st.integers(2, 20),
    st.booleans(),
    st.sampled_from(["none", "unit", "pareto"]),
    st.sampled_from([None, 2]),
)
def test_errors_are_those_of_the_truncated_svd(n, p, center, scaling, count):
    x = planted(n, p, 2) * np.arange(1, p + 1) + 2
    d = decompose(x, center=center, scaling=scaling, n_components=count)
    z = standardized(x, center=center, scaling=scaling)
    unit = np.ptp(x, axis=0) / np.ptp(z, axis=0)
    u, s, vt = np.linalg.svd(z, full_matrices=False)
    residuals = np.array([(z - u[:, :k] * s[:k] @ vt[:k]) * unit for k in range(d.rank + 1)])
    assert_allclose(
        error_curve(d), [np.sum(s[k:] ** 2) / np.sum(s**2) for k in range(d.rank + 1)], atol=1e-12
    )
    assert_allclose(variable_rmse(d), np.sqrt(np.mean(residuals**2, axis=1)), atol=1e-8)
    assert_allclose(overall_rmse(d), np.sqrt(np.mean(residuals**2, axis=(1, 2))), atol=1e-8)


def test_nothing_is_lost_at_full_rank():
    d = decompose(CEMENT, scaling="unit")
    assert error_curve(d)[[0, -1]].tolist() == [1, 0]
    assert not variable_rmse(d)[-1].any()


def test_a_tiny_remainder_is_not_lost_to_cancellation():
    d = decompose(with_singular_values(20, 5, [1, 1e-9]))
    assert_allclose(error_curve(d)[1], 1e-18, rtol=1e-5)
