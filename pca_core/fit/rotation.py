"""Rotations of p×k loadings A towards simple structure: varimax, promax and direct oblimin."""

from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from scipy.optimize import minimize

from pca_core.arrays import Matrix, Progress, Vector, no_progress
from pca_core.cancellation import checkpoint
from pca_core.errors import CannotRotate
from pca_core.fit.matching import congruence, pair_components
from pca_core.fit.signs import signs

Method = Literal["varimax", "promax", "oblimin"]

PROMAX_POWER = 4  # R's default
# The rest are rules of thumb.
ROUNDING = 1e-12  # A row of loadings that is shorter than this share of the longest counts as 0.
TOLERANCE = 1e-9  # the angle or gradient under which a rotation has converged
ROUGH_TOLERANCE = 1e-5  # the tolerance for restarts and resamples
FLAT_CRITERION = 1e-14  # If a turn changes the criterion by less, the pair of columns is not turned.
# One step costs p·k². The numbers of sweeps and of restarts are their budgets over that cost, within bounds.
COST_BUDGET = 1e8
MIN_SWEEPS = 3
MAX_SWEEPS = 200
STEPS_PER_SWEEP = 100
RESTART_BUDGET = 1e6
MAX_RESTARTS = 20
RESTART_COMPONENTS = 200  # the most components in all the restarts together
CLEAR_GAIN = 1e-8  # A restart must beat the others by this much, so that rounding never decides.
SINGULAR = 1e6  # Above this condition number, oblique components have collapsed into one another.
TIED_DECIMALS = 7  # Variances and loadings are rounded, so that ties decide their order and signs repeatably.


@dataclass(frozen=True)
class Rotation:
    """A rotation T of p×k loadings A.

    The rotated loadings, or pattern, are P = A T. Standardised scores U become F = U T⁻ᵀ, so that F Pᵀ = U
    Aᵀ.
    """

    method: Method
    matrix: Matrix  # T, k×k
    start: Matrix  # for promax, the varimax rotation that it is derived from; otherwise T itself
    converged: bool

    @property
    def is_oblique(self) -> bool:
        """Whether the rotated components may be correlated."""
        return self.method != "varimax"

    @property
    def for_scores(self) -> Matrix:
        """The k×k matrix T⁻ᵀ, which rotates the scores, and also takes A to the structure P Φ."""
        return np.asarray(np.linalg.pinv(self.matrix).T, np.float64) if self.is_oblique else self.matrix

    @property
    def correlations(self) -> Matrix:
        """The k×k correlations Φ between the rotated components."""
        return self.for_scores.T @ self.for_scores if self.is_oblique else np.eye(len(self.matrix))

    def variances(self, loadings: Matrix) -> Vector:
        """Return the k variances of the rotated components, diag(Φ PᵀP), given the p×k loadings A.

        They add up to the variances of the unrotated components.
        """
        return np.sum((loadings @ self.matrix) * (loadings @ self.for_scores), axis=0)

    def _arranged(self, order: np.ndarray, direction: Vector) -> "Rotation":
        """Return the rotation with its components in this order, and multiplied by these signs."""
        return replace(self, matrix=self.matrix[:, order] * direction, start=self.start[:, order] * direction)


def rotate(loadings: Matrix, method: Method, *, progress: Progress = no_progress) -> Rotation:
    """Return the rotation of p×k loadings by this method, with Kaiser normalisation.

    The components are sorted by their variance, and signed by the sign rule. The criteria have local optima,
    so the search starts from the loadings themselves and from seeded random rotations of them, and keeps the
    best. Raise `CannotRotate` if oblique components collapse into one another.
    """
    p, k = loadings.shape
    rng = np.random.default_rng(0)
    sweeps = int(np.clip(COST_BUDGET / (p * k * k), MIN_SWEEPS, MAX_SWEEPS))
    restarts = 0
    if k > 1:
        restarts = int(min(RESTART_BUDGET / (p * k * k), RESTART_COMPONENTS / k, MAX_RESTARTS))
    starts = [np.eye(k), *(np.linalg.qr(rng.standard_normal((k, k))).Q for _ in range(restarts))]
    found = _solve(loadings, method, _best_start(loadings, method, starts, progress), sweeps, TOLERANCE)
    variances = found.variances(loadings)
    if np.linalg.cond(found.matrix) > SINGULAR or variances.min() <= 0:
        raise CannotRotate(method, k)
    order = np.argsort(-(variances / variances.max()).round(TIED_DECIMALS), kind="stable")
    pattern = loadings @ found.matrix[:, order] / np.abs(loadings).max()
    return found._arranged(order, signs(pattern.round(TIED_DECIMALS)))


def rotate_like(loadings: Matrix, original: Matrix, rotation: Rotation) -> Rotation:
    """Return a rotation of other p×k `loadings`, such as a resample's, that matches an existing one.

    `rotation` belongs to the p×k loadings `original`. The search uses its method, and starts from its
    solution, which a Procrustes rotation carries over. The result has the components in the same order, and
    facing the same way.
    """
    if not loadings.any():
        return rotation
    u, _, vt = np.linalg.svd(loadings.T @ original)
    found = _solve(loadings, rotation.method, u @ vt @ rotation.start, 1, ROUGH_TOLERANCE)
    _, order, signs = pair_components(congruence(original @ rotation.matrix, loadings @ found.matrix))
    return found._arranged(order, signs)


def _normalized(loadings: Matrix) -> Matrix:
    """Return the rows of the loadings at length 1 (Kaiser normalisation), without those that are 0."""
    length = np.linalg.norm(loadings, axis=1)
    used = length > ROUNDING * length.max()
    return np.asarray(loadings[used] / length[used, None])


def _best_start(loadings: Matrix, method: Method, starts: list[Matrix], progress: Progress) -> Matrix:
    """Return the best of the rough solutions that these starts lead to, or the start if there is one only."""
    if len(starts) == 1:
        return starts[0]
    normalized = _normalized(loadings)
    optimise = _oblimin if method == "oblimin" else _varimax
    lowest = np.inf
    best = starts[0]
    for done, start in enumerate(starts, 1):
        matrix, criterion, _ = optimise(normalized, start, MIN_SWEEPS, ROUGH_TOLERANCE)
        if criterion < lowest - CLEAR_GAIN:
            lowest, best = criterion, matrix
        progress(done / (len(starts) + 1))
    return best


def _solve(loadings: Matrix, method: Method, start: Matrix, sweeps: int, tolerance: float) -> Rotation:
    """Return the rotation that the method reaches from `start`, neither sorted nor signed."""
    optimise = _oblimin if method == "oblimin" else _varimax
    found, _, converged = optimise(_normalized(loadings), start, sweeps, tolerance)
    matrix = found @ _promax(loadings @ found) if method == "promax" else found
    return Rotation(method, matrix, found, converged)


def _promax(varimax: Matrix) -> Matrix:
    """Return the k×k matrix that takes varimax loadings to promax ones (Hendrickson and White).

    It is the least-squares fit to the loadings' powers, with its columns adjusted so that Φ has a diagonal of
    1.
    """
    relative = varimax / np.abs(varimax).max(axis=0).clip(np.finfo(float).tiny)
    fit = np.linalg.lstsq(varimax, relative * np.abs(relative) ** (PROMAX_POWER - 1))[0]
    return fit * np.linalg.norm(np.linalg.pinv(fit), axis=1)


def _oblimin(normalized: Matrix, start: Matrix, sweeps: int, tolerance: float) -> tuple[Matrix, float, bool]:
    """Return the oblimin rotation, its criterion, and whether it converged.

    The quartimin criterion is minimised over the directions of the components, with Jennrich's gradient.
    """
    p, k = normalized.shape

    def criterion_and_gradient(flat: Vector) -> tuple[float, Vector]:
        checkpoint()
        lengths = np.linalg.norm(flat.reshape(k, k), axis=0)
        directions = flat.reshape(k, k) / lengths
        matrix = np.linalg.inv(directions).T
        pattern = normalized @ matrix
        squares = pattern**2
        others = squares.sum(axis=1, keepdims=True) - squares
        gradient = -matrix @ ((pattern * others).T @ pattern) / p
        gradient -= directions * np.sum(directions * gradient, axis=0)
        return float(np.vdot(squares, others)) / (4 * p), (gradient / lengths).ravel()

    options: Any = {"maxiter": sweeps * STEPS_PER_SWEEP, "ftol": 0, "gtol": tolerance}
    found = minimize(
        criterion_and_gradient, np.linalg.inv(start).T.ravel(), jac=True, method="L-BFGS-B", options=options
    )
    directions = found.x.reshape(k, k)
    matrix = np.linalg.inv(directions / np.linalg.norm(directions, axis=0)).T
    # The search gives up once rounding hides any gain, which can be short of `tolerance`.
    return matrix, float(found.fun), bool(np.abs(found.jac).max() < ROUGH_TOLERANCE / 10)


def _varimax(normalized: Matrix, start: Matrix, sweeps: int, tolerance: float) -> tuple[Matrix, float, bool]:
    """Return the varimax rotation, its criterion negated so that lower is better, and whether it converged.

    Gradient steps do most of the work. They can stall, as they do on the unrotated loadings of two scaled
    variables. So the search has converged only when no pair of columns gains by a rotation.
    """
    rotation = start.copy()
    converged = False
    for _ in range(sweeps):
        rotation = _gradient_ascent(normalized, rotation)
        if converged := _jacobi_sweep(normalized, rotation) < tolerance:
            break
    return rotation, -float(np.var((normalized @ rotation) ** 2, axis=0).sum()), bool(converged)


def _gradient_ascent(normalized: Matrix, rotation: Matrix) -> Matrix:
    """Move to the rotation nearest the criterion's gradient, for as long as that raises the criterion."""
    best = rotation
    reached = -1.0
    for _ in range(STEPS_PER_SWEEP):
        checkpoint()
        rotated = normalized @ rotation
        excess = rotated * rotated
        excess -= excess.mean(axis=0)
        if (criterion := float(np.vdot(excess, excess))) <= reached:
            break
        best, reached = rotation, criterion
        u, _, vt = np.linalg.svd(normalized.T @ (rotated * excess))
        rotation = u @ vt
    return best


def _jacobi_sweep(normalized: Matrix, rotation: Matrix) -> float:
    """Rotate each pair of the rotation's columns in place by Kaiser's angle, and return the largest angle."""
    columns = rotation.T @ normalized.T
    largest = 0.0
    for left, right in _round_robin(len(rotation)):
        w = (columns[left] + 1j * columns[right]) ** 2
        pull = np.mean(w * w, axis=1) - np.mean(w, axis=1) ** 2
        angle = np.where(np.abs(pull) > FLAT_CRITERION, np.angle(pull) / 4, 0)[:, None]
        for turned in columns, rotation.T:
            a, b = turned[left], turned[right]
            turned[left] = a * np.cos(angle) + b * np.sin(angle)
            turned[right] = b * np.cos(angle) - a * np.sin(angle)
        largest = max(largest, np.abs(angle).max())
    return largest


def _round_robin(k: int) -> list[tuple[list[int], list[int]]]:
    """Return every pair of k columns once, in rounds within which no column appears twice.

    A round is the list of its pairs' left columns, and the list of their right columns.
    """
    rounds = []
    for total in range(k):
        if left := [i for i in range(k) if i < (total - i) % k]:
            rounds.append((left, [(total - i) % k for i in left]))
    return rounds
