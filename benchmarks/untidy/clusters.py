"""Trials of the suggested number of clusters, on gradients, skewed values and replicates."""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.untidy.lab import Lab, Trial, named
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups import clustering


def transect(lab: Lab, n: int) -> Analysis:
    """Return the analysis of twelve species, each most abundant at its own place along a slope."""
    distances = lab.rng.uniform(0, 1, (n, 1)) - np.linspace(0, 1, 12)
    return lab.analyse(1 / (1 + (distances / 0.2) ** 2) + 0.08 * lab.noise(n, 12))


def skewed(lab: Lab) -> Analysis:
    """Return the analysis of one cloud of log-normal values."""
    return lab.analyse(np.exp(lab.traits(200, 10, 2)))


def replicated(lab: Lab) -> Analysis:
    """Return the analysis of 16 samples from one cloud, each with 8 close replicates."""
    sample = np.arange(16).repeat(8)
    return lab.analyse(
        lab.traits(16, 10, 2)[sample] + 0.1 * lab.noise(128, 10), sample=named("sample", sample)
    )


def four_kinds(lab: Lab) -> Analysis:
    """Return the analysis of four true clusters, with 15% of the cells missing."""
    corners = np.array([[0, 0], [0, 1], [1, 0], [1, 1]]).repeat(5, axis=1)
    return lab.analyse(lab.with_gaps(4 * corners[lab.rng.integers(4, size=120)] + lab.noise(120, 10), 0.15))


def suggested(table: Callable[[Lab], Analysis], lab: Lab) -> int:
    """Return the number of clusters that is suggested from two components, or 0 for none."""
    return clustering.advice(table(lab).fit, 2).count


def _none(name: str, table: Callable[[Lab], Analysis]) -> Trial:
    """Return a trial that counts how often clusters are suggested for a table that has none."""
    return Trial(name, "Clusters are suggested", "0%", lambda lab: suggested(table, lab) > 0)


TRIALS = [
    _none("A curved gradient of 400 rows", partial(transect, n=400)),
    _none("A curved gradient of 50 rows", partial(transect, n=50)),
    _none("200×10, log-normal", skewed),
    _none("16 samples, 8 close rows each", replicated),
    Trial(
        "Four kinds, 15% missing",
        "Four clusters are suggested",
        "100%",
        lambda lab: suggested(four_kinds, lab) == 4,
    ),
]
