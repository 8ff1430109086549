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
# All rules of thumb. A cost is p·k², that of one step.
ROUNDING = 1e-12  # a row of loadings, against the longest, that counts as 0
TOLERANCE, ROUGH_TOLERANCE = 1e-9, 1e-5  # of an angle or a gradient; the second for restarts and resamples
FLAT_CRITERION = 1e-14  # a criterion that varies less gives no angle
COST_BUDGET, MIN_SWEEPS, MAX_SWEEPS, STEPS_PER_SWEEP = 1e8, 3, 200, 100
RESTART_BUDGET, MAX_RESTARTS, RESTART_COMPONENTS = 1e6, 20, 200  # the last: over all the restarts
CLEAR_GAIN = 1e-8  # by which a restart must beat the others, so that rounding never decides
SINGULAR = 1e6  # a condition number from which oblique components have collapsed into one another


@dataclass(frozen=True)
class Rotation:
    """The pattern is P = A T. Standardised scores U become F = U T⁻ᵀ, so that F Pᵀ = U Aᵀ."""

    method: Method
    matrix: Matrix  # T, k×k
    start: Matrix  # the rotation that leads to it: promax's varimax, or else T itself
    converged: bool

    @property
    def is_oblique(self) -> bool:
        return self.method != "varimax"

    @property
    def for_scores(self) -> Matrix:
        """T⁻ᵀ, which also takes A to the structure P Φ."""
        return np.asarray(np.linalg.pinv(self.matrix).T, np.float64) if self.is_oblique else self.matrix

    @property
    def correlations(self) -> Matrix:
        """Φ, between the components."""
        return self.for_scores.T @ self.for_scores if self.is_oblique else np.eye(len(self.matrix))

    def variances(self, loadings: Matrix) -> Vector:
        """diag(Φ PᵀP). They add up to those of A."""
        return np.sum((loadings @ self.matrix) * (loadings @ self.for_scores), axis=0)

    def _arranged(self, order: np.ndarray, direction: Vector) -> "Rotation":
        return replace(self, matrix=self.matrix[:, order] * direction, start=self.start[:, order] * direction)


def rotate(loadings: Matrix, method: Method, *, progress: Progress = no_progress) -> Rotation:
    """With Kaiser normalisation, sorted by variance and signed by the sign rule.

    The criteria have local optima, so it is the best from A itself and from seeded random turns of it.
    """
    p, k = loadings.shape
    rng, sweeps = np.random.default_rng(0), int(np.clip(COST_BUDGET / (p * k * k), MIN_SWEEPS, MAX_SWEEPS))
    restarts = int(min(RESTART_BUDGET / (p * k * k), RESTART_COMPONENTS / k, MAX_RESTARTS)) if k > 1 else 0
    starts = [np.eye(k), *(np.linalg.qr(rng.standard_normal((k, k))).Q for _ in range(restarts))]
    found = _solve(loadings, method, _best_start(loadings, method, starts, progress), sweeps, TOLERANCE)
    variances = found.variances(loadings)
    if np.linalg.cond(found.matrix) > SINGULAR or variances.min() <= 0:
        raise CannotRotate(method, k)
    order = np.argsort(-(variances / variances.max()).round(7), kind="stable")
    return found._arranged(
        order, signs((loadings @ found.matrix[:, order] / np.abs(loadings).max()).round(7))
    )


def rotate_like(loadings: Matrix, original: Matrix, rotation: Rotation) -> Rotation:
    """The same method on other loadings, such as a resample's, with its columns matched to the original's.

    It starts from the original's solution, which a Procrustes turn carries over.
    """
    if not loadings.any():
        return rotation
    u, _, vt = np.linalg.svd(loadings.T @ original)
    found = _solve(loadings, rotation.method, u @ vt @ rotation.start, 1, ROUGH_TOLERANCE)
    _, order, signs = pair_components(congruence(original @ rotation.matrix, loadings @ found.matrix))
    return found._arranged(order, signs)


def _normalized(loadings: Matrix) -> Matrix:
    length = np.linalg.norm(loadings, axis=1)
    used = length > ROUNDING * length.max()
    return np.asarray(loadings[used] / length[used, None])


def _best_start(loadings: Matrix, method: Method, starts: list[Matrix], progress: Progress) -> Matrix:
    if len(starts) == 1:
        return starts[0]
    normalized, optimise = _normalized(loadings), _oblimin if method == "oblimin" else _varimax
    lowest, best = np.inf, starts[0]
    for done, start in enumerate(starts, 1):
        matrix, criterion, _ = optimise(normalized, start, MIN_SWEEPS, ROUGH_TOLERANCE)
        if criterion < lowest - CLEAR_GAIN:
            lowest, best = criterion, matrix
        progress(done / (len(starts) + 1))
    return best


def _solve(loadings: Matrix, method: Method, start: Matrix, sweeps: int, tolerance: float) -> Rotation:
    optimise = _oblimin if method == "oblimin" else _varimax
    found, _, converged = optimise(_normalized(loadings), start, sweeps, tolerance)
    return Rotation(
        method, found @ _promax(loadings @ found) if method == "promax" else found, found, converged
    )


def _promax(varimax: Matrix) -> Matrix:
    """Hendrickson and White's least-squares fit to the loadings' powers, scaled to a unit diagonal of Φ."""
    relative = varimax / np.abs(varimax).max(axis=0).clip(np.finfo(float).tiny)
    fit = np.linalg.lstsq(varimax, relative * np.abs(relative) ** (PROMAX_POWER - 1))[0]
    return fit * np.linalg.norm(np.linalg.pinv(fit), axis=1)


def _oblimin(normalized: Matrix, start: Matrix, sweeps: int, tolerance: float) -> tuple[Matrix, float, bool]:
    """Minimises the quartimin criterion over the directions of the components, with Jennrich's gradient."""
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
    """Gradient steps do most of the work. They can stall, as on the unrotated loadings of two scaled
    variables, so it has converged only when no pair of columns gains by a rotation."""
    rotation, converged = start.copy(), False
    for _ in range(sweeps):
        rotation = _gradient_ascent(normalized, rotation)
        if converged := _jacobi_sweep(normalized, rotation) < tolerance:
            break
    return rotation, -float(np.var((normalized @ rotation) ** 2, axis=0).sum()), bool(converged)


def _gradient_ascent(normalized: Matrix, rotation: Matrix) -> Matrix:
    """Move to the rotation nearest the criterion's gradient, for as long as that raises the criterion."""
    best, reached = rotation, -1.0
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
    """Rotate each pair of the rotation's columns in place by Kaiser's angle. Returns the largest angle."""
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
    """Every pair of k columns once, in rounds within which no column appears twice."""
    rounds = []
    for total in range(k):
        if left := [i for i in range(k) if i < (total - i) % k]:
            rounds.append((left, [(total - i) % k for i in left]))
    return rounds
