"""Trials of outliers and of T² and Q, on tables with skew, wrong cells, gaps, batches and replicates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.untidy.lab import Lab, Trial, named
from pca_core.arrays import Indices, Matrix
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.model.samples.outliers import Distances

CONFIDENCE = 0.95
NEW_ROWS = 300
Case = Callable[[Lab], Distances]


def _outliers(analysis: Analysis) -> set[int]:
    return set(np.flatnonzero(outliers.outlier_mask(analysis)).tolist())


def _weights(lab: Lab, n: int, p: int) -> Matrix:
    """Return measurements that vary by 8% about their mean."""
    return 250 + 20 * lab.traits(n, p, 2)


def concentrations(lab: Lab, n: int, log_deviation: float) -> float:
    """Return True if an outlier is named in a clean table of log-normal values."""
    return bool(_outliers(lab.analyse(np.exp(log_deviation * lab.traits(n, 12, 3)))))


def rare_symptoms(lab: Lab) -> float:
    """Return True if an outlier is named in a clean table of yes and no, where yes is rare."""
    thresholds = np.linspace(1, 2, 15)  # so the share who say yes runs from 16% down to 2%
    return bool(_outliers(lab.analyse((lab.traits(400, 15, 3) > thresholds).astype(float))))


def _replicated(lab: Lab, plots: Indices) -> Matrix:
    """Return a row for each entry of `plots`, which is that plot's values plus a little noise."""
    return lab.traits(plots.max() + 1, 16, 2)[plots] + 0.4 * lab.noise(len(plots), 16)


def ordinary_plots(lab: Lab) -> float:
    """Return True if an outlier is named in a clean table of plots with four replicates each."""
    plots = np.arange(15).repeat(4)
    return bool(_outliers(lab.analyse(_replicated(lab, plots), plot=named("plot", plots))))


def grams_among_kilograms(lab: Lab) -> float:
    """Return True if the outliers are exactly the three rows with a cell 1,000 times too large."""
    x = _weights(lab, 25, 7)
    x[[2, 11, 20], 4] *= 1000
    return _outliers(lab.analyse(x)) == {2, 11, 20}


def slipped_decimal_point(lab: Lab, factor: float, n: int, p: int) -> float:
    """Return True if the only outlier, in a table with gaps, is the row with a cell off by `factor`."""
    x = _weights(lab, n, p)
    wrong = x[7, 1] * factor
    x = lab.with_gaps(x, 0.15)
    x[7, 1] = wrong
    return _outliers(lab.analyse(x)) == {7}


def failed_runs(lab: Lab) -> float:
    """Return True if the outliers are exactly the three rows that share one fault."""
    x = lab.traits(40, 80, 2)
    x[:3] += 3 * lab.noise(1, 80)
    return _outliers(lab.analyse(x)) == {0, 1, 2}


def _projected(lab: Lab, analysis: Analysis, new: Matrix, **columns: list[str]) -> Distances:
    """Upload the new rows, and return their T² and Q in the analysis."""
    analysis = analysis.changed(rows=lab.analyse(new, **columns).origin.id)
    return outliers.projected_distances(analysis, projection.new_rows(analysis), CONFIDENCE)


def fitted_with_gaps(lab: Lab) -> Distances:
    """Return T² and Q of the fitted rows of a table with a quarter of its cells missing."""
    return outliers.fitted_distances(lab.analyse(lab.with_gaps(lab.traits(250, 14, 2), 0.25)), CONFIDENCE)


def new_after_gaps(lab: Lab, missing: str) -> Distances:
    """Return T² and Q of complete new rows, after a fit whose gaps were imputed by the method `missing`."""
    analysis = lab.analyse(lab.with_gaps(lab.traits(150, 14, 2), 0.25)).changed(missing=missing)
    return _projected(lab, analysis, lab.traits(NEW_ROWS, 14, 2))


def new_with_gaps(lab: Lab) -> Distances:
    """Return T² and Q of new rows with gaps, after the fit of a complete table."""
    new = lab.with_gaps(lab.traits(NEW_ROWS, 9, 2), 0.35)
    return _projected(lab, lab.analyse(lab.traits(150, 9, 2)), new)


def new_in_small_batches(lab: Lab) -> Distances:
    """Return T² and Q of new rows, after a fit that was adjusted for batches of 2, 3 and 6."""
    days = np.arange(24).repeat(np.tile([2, 3, 6], 8))
    new_days = np.arange(NEW_ROWS) % 24
    drift = 2 * lab.noise(24, 12)
    analysis = lab.analyse(lab.traits(len(days), 12, 2) + drift[days], day=named("day", days))
    new = lab.traits(NEW_ROWS, 12, 2) + drift[new_days]
    return _projected(lab, analysis.changed(adjust="day"), new, day=named("day", new_days))


def new_plots(lab: Lab) -> Distances:
    """Return T² and Q of rows from new plots, after the fit of plots with four replicates each."""
    plots = np.arange(20).repeat(4)
    analysis = lab.analyse(_replicated(lab, plots), plot=named("plot", plots))
    return _projected(lab, analysis, _replicated(lab, np.arange(NEW_ROWS)))


def _alarm_trials(table: str, rows: str, case: Case) -> list[Trial]:
    """Return two trials of a case, which count its rows beyond the T² limit and beyond the Q limit."""

    def t2_rate(lab: Lab) -> float:
        found = case(lab)
        return float(np.mean(found.t2 > (found.t2_limit or np.inf)))

    def q_rate(lab: Lab) -> float:
        found = case(lab)
        return float(np.mean(found.q > (found.q_limit or np.inf)))

    return [
        Trial(table, f"{rows} beyond the T² limit", "5%", t2_rate),
        Trial(table, f"{rows} beyond the Q limit", "5%", q_rate),
    ]


ANY, EXACTLY = "An outlier is named", "Exactly the wrong rows are named"
TRIALS = [
    Trial("500×12, log-normal with σ = 0.5", ANY, "1%", partial(concentrations, n=500, log_deviation=0.5)),
    Trial("30×12, log-normal with σ = 0.5", ANY, "1%", partial(concentrations, n=30, log_deviation=0.5)),
    Trial("30×12, log-normal with σ = 1", ANY, "1%", partial(concentrations, n=30, log_deviation=1)),
    Trial("400×15 answers, 2% to 16% yes", ANY, "1%", rare_symptoms),
    Trial("15 plots, 4 rows each", ANY, "1%", ordinary_plots),
    Trial("25×7, three cells 1,000 times too large", EXACTLY, "100%", grams_among_kilograms),
    Trial(
        "40×60 with gaps, one cell 10 times too large",
        EXACTLY,
        "100%",
        partial(slipped_decimal_point, factor=10, n=40, p=60),
    ),
    Trial(
        "1,000×8 with gaps, one cell 10 times too small",
        EXACTLY,
        "100%",
        partial(slipped_decimal_point, factor=0.1, n=1000, p=8),
    ),
    Trial("40×80, three rows with the same fault", EXACTLY, "100%", failed_runs),
    *_alarm_trials("250×14, a quarter missing", "Fitted rows", fitted_with_gaps),
    *_alarm_trials("150×14, a quarter missing", "New rows", partial(new_after_gaps, missing="iterative")),
    *_alarm_trials(
        "150×14, a quarter filled with means", "New rows", partial(new_after_gaps, missing="mean")
    ),
    *_alarm_trials("150×9, and new rows with 35% missing", "New rows", new_with_gaps),
    *_alarm_trials("88×12, adjusted for batches of 2, 3 and 6", "New rows", new_in_small_batches),
    *_alarm_trials("20 plots, 4 rows each", "Rows of new plots", new_plots),
]
