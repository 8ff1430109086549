"""Closed outlines around a group of points in a plane. Points that lie in a line have none."""

import numpy as np
from scipy.spatial import ConvexHull
from scipy.special import fdtri

from pca_core.arrays import Matrix, Vector

CONFIDENCE = 0.95
OUTLINE_POINTS = 101
FEWEST_FOR_ELLIPSE = 10  # with fewer, an ellipse that does hold 95% is many times the group's size
FLAT, ROUNDING = 1e-7, 1e-13  # a width under these shares of the length, or of the offset, is a line


def prediction_ellipse(points: Matrix) -> Matrix | None:
    """The ellipse that holds 95% of new samples of the normal group that these m×2 points came from.

    It encloses samples, and is no confidence region for their mean.
    """
    if (found := _principal_axes(points)) is None:
        return None
    m, (center, lengths, directions) = len(points), found
    radius = np.sqrt(2 * (m**2 - 1) / (m * (m - 2)) * fdtri(2, m - 2, CONFIDENCE))
    angles = np.linspace(0, 2 * np.pi, OUTLINE_POINTS)
    angles[-1] = 0
    circle = radius * np.column_stack([np.cos(angles), np.sin(angles)])
    return center + (circle * lengths / np.sqrt(m - 1)) @ directions


def convex_hull(points: Matrix) -> Matrix | None:
    """The corners of the smallest convex polygon around m×2 points, with the first one again at the end."""
    if _principal_axes(points) is None:
        return None
    centered = points - points.mean(axis=0)
    corners = ConvexHull(centered / np.abs(centered).max()).vertices
    return points[np.append(corners, corners[0])]


def _principal_axes(points: Matrix) -> tuple[Vector, Vector, Matrix] | None:
    """The centre, and the singular values and directions about it. None unless the points span a plane."""
    if len(points) < 3:
        return None
    center = points.mean(axis=0)
    _, lengths, directions = np.linalg.svd(points - center, full_matrices=False)
    if lengths[1] > max(FLAT * lengths[0], ROUNDING * np.abs(center).max() * np.sqrt(len(points))):
        return center, lengths, directions
    return None
