"""T² and Q of the fitted samples, and of rows projected onto their model."""

from dataclasses import dataclass

import numpy as np

from pca_core.arrays import Indices, Mask, Matrix, Progress, Vector, no_progress, ratio
from pca_core.fit import ordering
from pca_core.outliers import control_limits, distances, held_out
from pca_core.outliers.control_limits import ScaledChiSquared
from pca_core.outliers.distances import Gauge, Rows
from pca_core.outliers.flagging import Outliers, find_outliers
from pca_core.outliers.held_out import FittedRows
from pca_dashboard.messages import plural
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.fit import Fit
from pca_dashboard.model.inference.units import unit_codes
from pca_dashboard.model.samples.projection import Projected
from pca_dashboard.notices import Notice, note, texts
from pca_dashboard.prepare.adjusting import adjustment
from pca_dashboard.prepare.steps import Impute
from pca_dashboard.prepare.subtable import Subtable
from pca_dashboard.source.caching import cached

NO_RESIDUAL = 1e-16  # a Q under this share of the row's sum of squares is rounding


@dataclass(frozen=True)
class Distances:
    """How far samples lie from the centre within the kept components (T²), and off them (Q)."""

    t2: Vector
    q: Vector
    t2_limit: float | None
    q_limit: float | None
    centred: bool = True
    without_q: int = 0  # how many samples leave no residual to judge by; their Q is given as 0

    @classmethod
    def of(cls, t2: Vector, q: Vector, limits: control_limits.ControlLimits, centred: bool) -> "Distances":
        """Return the distances of samples whose Q is NaN where there is no residual to judge by."""
        return cls(t2, np.nan_to_num(q), *limits, centred, int(np.isnan(q).sum()))

    @property
    def excess(self) -> Vector:
        """Each sample's larger ratio to a limit; above 1, it is beyond that limit."""
        pairs = (self.t2, self.t2_limit), (self.q, self.q_limit)
        ratios = [values / limit for values, limit in pairs if limit]
        return np.max([np.zeros(len(self.t2)), *ratios], axis=0)

    @property
    def notices(self) -> list[Notice]:
        """The reasons why a limit, or some samples' Q, is missing."""
        if not self.centred:
            return [note("no_limits", "T² and Q have no limits while centring is off.")]
        notices = []
        if self.t2_limit is None:
            wording = "T² has no limit at this k, as too few samples are left over. Keep fewer components."
            notices.append(note("no_t2_limit", wording))
        if self.q_limit is None:
            wording = "Q has no limit at this k, as no residual is left to judge by. Keep fewer components."
            notices.append(note("no_q_limit", wording))
        if self.without_q and self.q_limit:
            wording = plural(
                self.without_q,
                "Q cannot be judged for 1 sample, and is given as 0.",
                "Q cannot be judged for {count:,} samples, and is given as 0.",
            )
            wording += " It needs more than k measured values and, after adjusting, a batch of two or more."
            notices.append(note("samples_without_q", wording, count=self.without_q))
        return notices

    @property
    def notes(self) -> list[str]:
        """The texts of the notices."""
        return texts(self.notices)


def fitted_distances(analysis: Analysis, confidence: float) -> Distances:
    """Return the fitted samples' T² and Q, with their limits at this confidence level."""
    fit = analysis.fit
    k = analysis.require_k()
    return Distances.of(*_t2_and_q(fit, k), _fitted_limits(fit, k, confidence), fit.center)


def new_row_limits(analysis: Analysis, confidence: float) -> control_limits.ControlLimits:
    """Return the limits of T² and Q for rows outside the fit, at this confidence level."""
    fit = analysis.fit
    k = analysis.require_k()
    cross_validated_q(fit, k)  # this is a job of its own, so that it serves every confidence level
    return _new_row_limits(fit, k, confidence)


def projected_distances(analysis: Analysis, projected: Projected, confidence: float) -> Distances:
    """Return the projected rows' T² and Q, with the limits for new rows at this confidence level."""
    limits = new_row_limits(analysis, confidence)
    return Distances.of(*_projected_t2_and_q(projected), limits, analysis.fit.center)


def named(analysis: Analysis) -> Outliers | None:
    """Return the outliers among the fitted samples, or None without centring, where there is no test."""
    fit = analysis.fit
    k = analysis.require_k()
    return _outliers(fit, k) if fit.center else None


def outlier_mask(analysis: Analysis) -> Mask:
    """Return which of the fitted samples are outliers."""
    mask = np.zeros(len(analysis.x), bool)
    if found := named(analysis):
        mask[found.rows] = True
    return mask


def has_meaningful_order(analysis: Analysis) -> bool:
    """Return True if the rows have dates, are followed by new rows, or resemble their neighbours."""
    if analysis.table.dates is not None or analysis.view.new_rows_id:
        return True
    return _is_serial(analysis.fit, analysis.require_k())


def contributions(analysis: Analysis, row: Vector, estimated: Mask) -> Matrix:
    """Return two rows: each whole variable's share of a prepared row's T², and its share of the row's Q.

    The shares are among the measured cells, so an imputed cell has none.
    """
    model = analysis.fit.model
    parts = gauge(analysis.fit, analysis.k).parts(Rows(row[None], estimated[None])) * ~estimated
    parts = model.by_variable(parts.T).T
    totals = parts.sum(axis=1, keepdims=True)
    rounding = [[0], [NO_RESIDUAL * np.sum(model.standardize(row[None]) ** 2)]]
    return ratio(parts, np.where(totals > rounding, totals, 0))


def _batches(fit: Fit) -> Indices | None:
    """Return each fitted row's batch, or None if no differences between batches were removed."""
    step = adjustment(fit.prepared.steps)
    if step is None or len(step.batch.levels) < 2 or not fit.center:
        return None
    return step.batch.codes(Subtable.whole(fit.source.table), fit.recipe.batch)[fit.prepared.rows]


def _fitted_rows(fit: Fit) -> Rows:
    """Return the fitted rows with their imputed cells, and their variances if they were adjusted."""
    batches = _batches(fit)
    variances = None if batches is None else distances.fitted_variances(batches)
    return Rows(fit.x, fit.prepared.estimated, variances)


def _related_rows(fit: Fit) -> FittedRows:
    """Return the fitted rows with what ties them to each other, which matters once some are held out."""
    is_iterative = any(isinstance(step, Impute) and step.scaling for step in fit.recipe.steps)
    rows = _fitted_rows(fit)
    return FittedRows(rows.x, rows.estimated, rows.variances, unit_codes(fit), _batches(fit), is_iterative)


def batch_variances(fit: Fit) -> Vector | None:
    """Return the variance of a new row in each batch, relative to the one that the limits are for.

    The result is None if no differences between batches were removed.
    """
    batches = _batches(fit)
    return None if batches is None else distances.new_row_variances(fit.model, np.bincount(batches))


@cached("Finding outliers")
def gauge(fit: Fit, k: int) -> Gauge:
    """Return the gauge that measures any row's T² and Q against the first k components."""
    return Gauge.of(fit.model, _fitted_rows(fit), k)


@cached("Finding outliers")
def _t2_and_q(fit: Fit, k: int) -> tuple[Vector, Vector]:
    """Return the fitted rows' T² and Q. A row with no residual to judge by has a Q of NaN."""
    return gauge(fit, k).t2_and_q(_fitted_rows(fit))


@cached("Finding outliers")
def _fitted_limits(fit: Fit, k: int, confidence: float) -> control_limits.ControlLimits:
    return control_limits.fitted_limits(fit.model, _t2_and_q(fit, k)[1], k, confidence)


@cached("Finding outliers")
def _outliers(fit: Fit, k: int) -> Outliers:
    return find_outliers(gauge(fit, k), _related_rows(fit))


@cached("Finding outliers")
def _is_serial(fit: Fit, k: int) -> bool:
    """Return True if neighbouring rows resemble each other in T², in Q or in the first score."""
    # After taking fourth roots, one gross error does not hide a run.
    roots = np.nan_to_num(np.column_stack(_t2_and_q(fit, k))) ** 0.25
    return ordering.is_serial(np.hstack([roots, fit.model.scores(fit.x, 1)]))


@cached("Projecting rows")
def _projected_t2_and_q(projected: Projected) -> tuple[Vector, Vector]:
    """Return the projected rows' T², and the Q that each would have if it were complete."""
    fit, k = projected.components.fit, projected.components.k
    of_batches = batch_variances(fit)
    variances = None if of_batches is None else of_batches[projected.batches]
    t2, residuals = gauge(fit, k).measure(Rows(projected.values, projected.estimated, variances))
    return t2, residuals.as_complete(cross_validated_q(fit, k)[1])


@cached("Cross-validating")
def cross_validated_q(
    fit: Fit, k: int, progress: Progress = no_progress
) -> tuple[Vector, ScaledChiSquared | None]:
    """Return the Q that each fitted row would have as a complete new row, and its distribution."""
    residuals = held_out.cross_validated_q(gauge(fit, k), _related_rows(fit), progress)
    distribution = residuals.distribution()
    return residuals.as_complete(distribution), distribution


@cached("Cross-validating")
def _new_row_limits(fit: Fit, k: int, confidence: float) -> control_limits.ControlLimits:
    return control_limits.new_row_limits(
        fit.model, cross_validated_q(fit, k)[0], k, confidence, unit_codes(fit)
    )
