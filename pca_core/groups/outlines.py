"""Closed outlines around a group of points in a plane. Points that lie in a line have none."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.special import fdtri

from pca_core.arrays import Matrix, Vector

CONFIDENCE = 0.95
OUTLINE_POINTS = 101
FEWEST_FOR_ELLIPSE = 10  # With fewer points, an ellipse that does hold 95% is many times the group's size.
# Points lie in a line if their width is under FLAT times their length, or ROUNDING times their offset.
FLAT = 1e-7
ROUNDING = 1e-13


def prediction_ellipse(points: Matrix) -> Matrix | None:
    """Return points along the ellipse that holds 95% of new samples of a normal group, given m×2 of them.

    The result is `OUTLINE_POINTS` × 2, or None if the points lie in a line. The ellipse encloses samples, and
    is not a confidence region for their mean.
    """
    if (found := _principal_axes(points)) is None:
        return None
    center, lengths, directions = found
    m = len(points)
    radius = np.sqrt(2 * (m**2 - 1) / (m * (m - 2)) * fdtri(2, m - 2, CONFIDENCE))
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
    angles[-1] = 0  # The outline then closes exactly.
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return center + (circle * lengths / np.sqrt(m - 1)) @ directions


def convex_hull(points: Matrix) -> Matrix | None:
    """Return the corners of the smallest convex polygon around m×2 points, or None if they lie in a line.

    The first corner is repeated at the end.
    """
    if _principal_axes(points) is None:
        return None
    centered = points - points.mean(axis=0)
    corners = ConvexHull(centered / np.abs(centered).max()).vertices
    return points[np.append(corners, corners[0])]


def _principal_axes(points: Matrix) -> tuple[Vector, Vector, Matrix] | None:
    """Return the points' centre, singular values and directions, or None unless they span a plane."""
    if len(points) < 3:
        return None
    center = points.mean(axis=0)
    _, lengths, directions = np.linalg.svd(points - center, full_matrices=False)
    if lengths[1] > max(FLAT * lengths[0], ROUNDING * np.abs(center).max() * np.sqrt(len(points))):
        return center, lengths, directions
    return None
