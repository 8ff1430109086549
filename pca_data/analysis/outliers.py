"""T² and Q of the fitted samples, and of rows projected onto their model."""

from dataclasses import dataclass

import numpy as np

from pca_core import control_limits, ordering, samples
from pca_core.arrays import Mask, Matrix, Progress, Vector, no_progress
from pca_data.analysis import Analysis
from pca_data.analysis.caching import cached
from pca_data.analysis.fit import Fit
from pca_data.analysis.projection import Projected


@dataclass(frozen=True)
class Distances:
    """How far samples lie from the centre within the kept components (T²), and off them (Q)."""

    t2: Vector
    q: Vector
    t2_limit: float | None
    q_limit: float | None
    centred: bool = True

    @property
    def excess(self) -> Vector:
        """Each sample's larger ratio to a limit; above 1, it is beyond that limit."""
        pairs = (self.t2, self.t2_limit), (self.q, self.q_limit)
        return np.max([np.zeros(len(self.t2)), *(values / limit for values, limit in pairs if limit)], axis=0)

    @property
    def notes(self) -> list[str]:
        if not self.centred:
            return ["T² and Q have no limits while centring is off."]
        reasons = {
            "T² has no limit at this k, as too few samples are left over": self.t2_limit,
            "Q has no limit at this k, as no residual is left to judge by": self.q_limit,
        }
        return [f"{reason}. Keep fewer components." for reason, limit in reasons.items() if limit is None]


def fitted_distances(analysis: Analysis, level: float) -> Distances:
    fit, k = analysis.fit, analysis.require_k()
    return Distances(*_t2_and_q(fit, k), *_fitted_limits(fit, k, level), fit.center)


def new_row_limits(analysis: Analysis, level: float) -> control_limits.ControlLimits:
    fit, k = analysis.fit, analysis.require_k()
    _cross_validated_q(fit, k)  # a job of its own, so that it serves every level
    return _new_row_limits(fit, k, level)


def projected_distances(analysis: Analysis, projected: Projected, level: float) -> Distances:
    limits = new_row_limits(analysis, level)
    return Distances(*_projected_t2_and_q(projected), *limits, analysis.fit.center)


def outlier_mask(analysis: Analysis) -> Mask:
    """The fitted samples that lie farther out than chance would put any of so many."""
    return _outlier_mask(analysis.fit, analysis.require_k())


def is_series(analysis: Analysis) -> bool:
    """Whether the rows' order says something: they have dates, new rows follow, or neighbours are alike."""
    if analysis.table.dates is not None or analysis.view.rows:
        return True
    return _is_serial(analysis.fit, analysis.require_k())


def contributions(analysis: Analysis, row: Vector) -> Matrix:
    """Two rows: each whole variable's share of a prepared row's T², and of its Q."""
    model, k = analysis.fit.model, analysis.k
    z, axes = model.standardize(row[None])[0], model.axes[:, :k]
    scores = z @ axes
    parts = np.array([z * (axes @ (scores / model.eigenvalues[:k])), (z - axes @ scores) ** 2])
    parts = model.by_variable(parts.T).T
    totals = parts.sum(axis=1, keepdims=True)
    return np.divide(parts, totals, out=np.zeros_like(parts), where=totals > [[0], [1e-20 * (z @ z)]])


@cached("Finding outliers")
def _t2_and_q(fit: Fit, k: int) -> tuple[Vector, Vector]:
    return samples.t2_and_q(fit.model, fit.x, k)


@cached("Finding outliers")
def _fitted_limits(fit: Fit, k: int, level: float) -> control_limits.ControlLimits:
    return control_limits.fitted_limits(fit.model, _t2_and_q(fit, k)[1], k, level)


@cached("Finding outliers")
def _outlier_mask(fit: Fit, k: int) -> Mask:
    t2, q = _t2_and_q(fit, k)
    return Distances(t2, q, *control_limits.outlier_limits(fit.model, q, k)).excess > 1


@cached("Finding outliers")
def _is_serial(fit: Fit, k: int) -> bool:
    # On a root scale, one gross error does not hide a run.
    roots = np.column_stack(_t2_and_q(fit, k)) ** 0.25
    return ordering.is_serial(np.hstack([roots, fit.model.scores(fit.x, 1)]))


@cached("Projecting rows")
def _projected_t2_and_q(projected: Projected) -> tuple[Vector, Vector]:
    return samples.t2_and_q(projected.components.fit.model, projected.values, projected.components.k)


@cached("Cross-validating")
def _cross_validated_q(fit: Fit, k: int, progress: Progress = no_progress) -> Vector:
    return samples.cross_validated_q(fit.x, fit.model, k, progress)


@cached("Cross-validating")
def _new_row_limits(fit: Fit, k: int, level: float) -> control_limits.ControlLimits:
    return control_limits.new_row_limits(fit.model, _cross_validated_q(fit, k), k, level)
