import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

from pca_core.groups.outlines import convex_hull, prediction_ellipse


@pytest.mark.parametrize("m", [10, 25, 300])
def test_an_ellipse_holds_95_percent_of_a_normal_groups_new_samples(m):
    random, held = np.random.default_rng(0), []
    for _ in range(400):
        points, new = np.split(random.multivariate_normal([5, -2], [[4, 1.5], [1.5, 1]], m + 100), [m])
        outline = prediction_ellipse(points)
        inverse, center = np.linalg.inv(np.cov(points.T)), points.mean(axis=0)
        edge, inside = (np.sum((a - center) @ inverse * (a - center), axis=1) for a in (outline, new))
        assert_allclose(edge, edge[0])
        held.append(np.mean(inside < edge[0]))
    assert np.mean(held) == pytest.approx(0.95, abs=0.01)
    assert (outline[0] == outline[-1]).all()


@given(st.integers(3, 9), st.integers(0, 1000), st.sampled_from([1e-100, 1, 1e100]))
def test_a_hull_is_closed_has_samples_for_corners_and_leaves_none_outside(m, seed, unit):
    points = np.random.default_rng(seed).normal(size=(m, 2)) * unit
    hull = convex_hull(points)
    assert (hull[0] == hull[-1]).all() and set(map(tuple, hull)) <= set(map(tuple, points))
    for start, side in zip(hull[:-1] / unit, np.diff(hull, axis=0) / unit, strict=True):
        assert ((points / unit - start) @ [-side[1], side[0]] > -1e-12).all()


@pytest.mark.parametrize("points", [np.eye(2), np.outer(np.arange(12.0), [1, 0.3]), np.full((12, 2), 0.1)])
def test_points_in_a_line_have_no_outline(points):
    assert prediction_ellipse(points) is None and convex_hull(points) is None
