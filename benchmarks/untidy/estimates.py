"""Trials of α, KMO, Bartlett's test, the checks of items and the ranking, with gaps or replicates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.untidy.lab import Lab, Trial
from pca_core.arrays import Matrix
from pca_dashboard.advice.checks.item_checks import item_checks
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.samples import ranking
from pca_dashboard.model.variables.adequacy import adequacy_of
from pca_dashboard.model.variables.questionnaire import alphas

SIGNIFICANCE = 0.05


def answers(agreement: Matrix) -> Matrix:
    """Return answers from 1 to 7, crowded towards the top as those to most questionnaires are."""
    return (4.8 + 1.4 * agreement).round().clip(1, 7)


def skipped_at_random(lab: Lab, x: Matrix) -> Matrix:
    """Return the answers with a quarter of them missing at random."""
    return lab.with_gaps(x, 0.25)


def given_up(lab: Lab, x: Matrix) -> Matrix:
    """Return the answers as they would be if nearly half of the people had stopped part way."""
    n, p = x.shape
    answered = np.where(lab.rng.random(n) < 0.45, lab.rng.integers(2, p, n), p)
    return np.where(np.arange(p) < answered[:, None], x, np.nan)


def skipped_by_low_scorers(lab: Lab, x: Matrix) -> Matrix:
    """Return the answers as they would be if people with a low first answer skipped half of the rest."""
    skipped = (x[:, :1] <= 4) & (lab.rng.random(x.shape) < 0.5) & (np.arange(x.shape[1]) > 0)
    return np.where(skipped, np.nan, x)


def bias_of_alpha(lab: Lab, gaps: Callable[[Lab, Matrix], Matrix]) -> float:
    """Return Cronbach's α of a table with these gaps, less that of the complete table."""
    x = answers(lab.traits(150, 8, 1, 0.3))
    covariances = np.cov(x.T)
    complete = 8 / 7 * (1 - np.trace(covariances) / covariances.sum())
    return float(alphas(lab.analyse(gaps(lab, x)).changed(k=1).components)[0] - complete)


def bias_of_kmo(lab: Lab, n: int) -> float:
    """Return the KMO of a table with 15% of its cells missing, less that of the complete table."""
    x = answers(lab.traits(n, 9, 3))
    complete, found = (adequacy_of(lab.analyse(one).fit) for one in (x, lab.with_gaps(x, 0.15)))
    assert complete and found
    return found.kmo - complete.kmo


def is_called_correlated(analysis: Analysis) -> bool:
    """Return True if Bartlett's test is given and is significant."""
    found = adequacy_of(analysis.fit)
    return found is not None and found.bartlett_p is not None and found.bartlett_p < SIGNIFICANCE


def bartlett_with_gaps(lab: Lab, gaps: Callable[[Lab, Matrix], Matrix], correlation: float = 0) -> float:
    """Return True if Bartlett's test is significant for items with this correlation and these gaps."""
    return is_called_correlated(lab.analyse(gaps(lab, answers(lab.traits(120, 8, 1, correlation)))))


def bartlett_with_replicates(lab: Lab, correlation: float = 0) -> float:
    """Return True if Bartlett's test is significant for plots with 2 to 6 replicates and some gaps."""
    plot = np.repeat(np.arange(24), lab.rng.integers(2, 7, 24))
    x = lab.traits(24, 6, 1, correlation)[plot] + 0.7 * lab.noise(len(plot), 6)
    return is_called_correlated(lab.analyse(lab.with_gaps(x, 0.1), plot=[f"plot {one}" for one in plot]))


def bartlett_after_adjusting(lab: Lab) -> float:
    """Return True if Bartlett's test is significant for noise with imputed means, adjusted for runs."""
    run = np.arange(96) // 12
    x = lab.with_gaps(lab.noise(96, 8) + 3 * lab.noise(8, 8)[run], 0.2)
    analysis = lab.analyse(x, run=[f"run {one}" for one in run])
    return is_called_correlated(analysis.changed(adjust="run", missing="mean"))


def bartlett_in_a_series(lab: Lab) -> float:
    """Return True if Bartlett's test is significant for unrelated, autocorrelated series."""
    x = lab.noise(150, 5)
    for week in range(1, len(x)):
        x[week] += 0.8 * x[week - 1]
    dates = np.datetime64("2020-01-06") + 7 * np.arange(len(x))
    return is_called_correlated(lab.analyse(x, date=list(map(str, dates))))


def weak_item_is_named(lab: Lab) -> float:
    """Return True if a check offers a fix for a weak item that 45% of the people skip."""
    x = lab.traits(600, 11, 2)
    x[:, 0] = lab.with_gaps(0.3 * x[:, 0] + 0.95 * lab.noise(600, 1)[:, 0], 0.45)
    found = item_checks(lab.analyse(answers(x)).changed(k=2, rotation="varimax"))
    return any(check.fix is not None and 0 in check.fix.variables for check in found)


def sparse_row_is_ranked(lab: Lab) -> float:
    """Return True if a sample with only one of its ten values gets a rank."""
    x = lab.with_gaps(lab.traits(100, 10, 1, 0.7), 0.05)
    x[0] = [3, *[np.nan] * 9]
    return not np.isnan(ranking.ranks(ranking.Ranking.of(lab.analyse(x)))[0])


ALPHA, KMO = "α less that of the complete table", "KMO less that of the complete table"
BARTLETT = "Bartlett's p < 0.05"
TRIALS = [
    Trial(
        "150 people, 8 items, a quarter skipped", ALPHA, "0%", partial(bias_of_alpha, gaps=skipped_at_random)
    ),
    Trial("The same, but 45% give up part way", ALPHA, "0%", partial(bias_of_alpha, gaps=given_up)),
    Trial(
        "The same, but low scorers skip half",
        ALPHA,
        "0%",
        partial(bias_of_alpha, gaps=skipped_by_low_scorers),
    ),
    Trial("400 people, 3 scales of 3 items, 15% skipped", KMO, "0%", partial(bias_of_kmo, n=400)),
    Trial("80 people, 3 scales of 3 items, 15% skipped", KMO, "0%", partial(bias_of_kmo, n=80)),
    Trial(
        "8 unrelated items, a quarter skipped",
        BARTLETT,
        "5%",
        partial(bartlett_with_gaps, gaps=skipped_at_random),
    ),
    Trial(
        "8 unrelated items, 45% give up part way", BARTLETT, "5%", partial(bartlett_with_gaps, gaps=given_up)
    ),
    Trial(
        "8 items with r = 0.2, a quarter skipped",
        BARTLETT,
        "high",
        partial(bartlett_with_gaps, gaps=skipped_at_random, correlation=0.2),
    ),
    Trial("6 unrelated variables, 24 plots of 2 to 6 rows, gaps", BARTLETT, "5%", bartlett_with_replicates),
    Trial(
        "The same, with r = 0.6 between plots",
        BARTLETT,
        "high",
        partial(bartlett_with_replicates, correlation=0.6),
    ),
    Trial(
        "8 unrelated variables, mean-filled, adjusted for 8 runs", BARTLETT, "5%", bartlett_after_adjusting
    ),
    Trial("5 unrelated weekly series", BARTLETT, "0%", bartlett_in_a_series),
    Trial("A weak item that 45% skip", "It is named as loading nowhere", "high", weak_item_is_named),
    Trial("A sample with one value in ten", "It gets a rank", "0%", sparse_row_is_ranked),
]
