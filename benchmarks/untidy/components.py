"""Trials of the suggested k, of cross-validation and of the intervals.

The tables have gaps, uneven noise, replicates or time series.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from benchmarks.untidy.lab import Lab, Trial, days, named
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.inference.cross_validation import cross_validate

Table = Callable[[Lab], Analysis]


def gappy(lab: Lab, traits: int) -> Analysis:
    """Return the analysis of so many traits, or of pure noise for 0, with a quarter of the cells missing."""
    x = lab.traits(150, 15, traits) if traits else lab.noise(40, 80)
    return lab.analyse(lab.with_gaps(x, 0.25))


def two_waves(lab: Lab) -> Analysis:
    """Return the analysis of noise in which the first 40% of the samples lack half of the variables."""
    x = lab.noise(100, 24)
    x[:40, 12:] = np.nan
    return lab.analyse(x)


def unevenly_noisy(lab: Lab, n: int, p: int, traits: int) -> Analysis:
    """Return the analysis of so many traits, where some rows are noisier than others."""
    signal = 0.6 * lab.noise(n, traits) @ lab.noise(traits, p)
    return lab.analyse(signal + lab.noise(n, p) * lab.rng.uniform(0.7, 1.3, (n, 1)))


def plants(lab: Lab, traits: int) -> Analysis:
    """Return the analysis of 2 to 5 leaves from each of 15 plants. Any traits vary within a plant."""
    plant = np.arange(15).repeat(lab.rng.integers(2, 6, 15))
    leaves = 1.5 * lab.traits(len(plant), 30, traits) if traits else 0.5 * lab.noise(len(plant), 30)
    return lab.analyse(lab.noise(15, 30)[plant] + leaves, plant=named("plant", plant))


def walks(lab: Lab, traits: int) -> Analysis:
    """Return the analysis of ten dated random walks, whose steps share so many traits."""
    steps = lab.traits(200, 10, traits, 0.8) if traits else lab.noise(200, 10)
    return lab.analyse(steps.cumsum(axis=0), date=days(200))


def suggests(table: Table, k: int, lab: Lab) -> float:
    """Return True if exactly k components are suggested for the table."""
    return table(lab).suggestion().k == k


def suggests_any(table: Table, lab: Lab) -> float:
    """Return True if at least one component is suggested for the table."""
    return table(lab).suggestion().k > 0


def cross_validation_keeps_a_component(lab: Lab) -> float:
    """Return True unless the cross-validated error of replicated noise is lowest with no component."""
    return cross_validate(plants(lab, 0).fit).best_k != 0


def _coverage(analysis: Analysis, of_shares: bool) -> float:
    """Return the share of PC1's intervals that hold the truth, for eight variables that correlate 0.5."""
    found = analysis.components.intervals(1)
    eigenvalue = 1 + 7 * 0.5
    if of_shares:
        return float(found.ratio_low[0] <= eigenvalue / 8 <= found.ratio_high[0])
    loading = np.sqrt(eigenvalue / 8)
    return float(np.mean((found.loadings_low[:, 0] <= loading) & (loading <= found.loadings_high[:, 0])))


def covers_with_gaps(of_shares: bool, lab: Lab) -> float:
    """Return the coverage of PC1's explained variance, or of its loadings, in a table with gaps."""
    return _coverage(lab.analyse(lab.with_gaps(lab.traits(200, 8, 1), 0.25)), of_shares)


def covers_with_replicates(of_shares: bool, lab: Lab) -> float:
    """Return the coverage of PC1's explained variance, or of its loadings, in a table of replicates."""
    plant = np.arange(40).repeat(4)
    x = 0.9 * lab.traits(40, 8, 1)[plant] + np.sqrt(1 - 0.9**2) * lab.traits(160, 8, 1)
    return _coverage(lab.analyse(x, plant=named("plant", plant)), of_shares)


def equal_traits_are_told_apart(lab: Lab) -> float:
    """Return True if PC1 and PC2 are not called interchangeable, although they are equally strong."""
    plant = np.arange(30).repeat(5)
    x = lab.traits(30, 8, 2)[plant] + 0.3 * lab.noise(150, 8)
    return not lab.analyse(x, plant=named("plant", plant)).changed(k=1).components.interchangeable()


def _noise(name: str, table: Table) -> Trial:
    return Trial(name, "A component is suggested", "0%", partial(suggests_any, table))


def _planted(name: str, table: Table, k: int) -> Trial:
    return Trial(name, f"The suggested k is {k}", "100%", partial(suggests, table, k))


LOADINGS, SHARE = "PC1's intervals hold its loadings", "PC1's interval holds its share"
TRIALS = [
    _noise("40×80 noise, a quarter missing", partial(gappy, traits=0)),
    _noise("100×24 noise, a block missing", two_waves),
    _noise("24×600 noise, unevenly noisy rows", partial(unevenly_noisy, n=24, p=600, traits=0)),
    _noise("15 plants, 2 to 5 rows each, noise", partial(plants, traits=0)),
    _noise("10 unrelated random walks", partial(walks, traits=0)),
    _planted("150×15, three traits, a quarter missing", partial(gappy, traits=3), 3),
    _planted("24×600, two traits, unevenly noisy rows", partial(unevenly_noisy, n=24, p=600, traits=2), 2),
    _planted("15 plants, two traits within them", partial(plants, traits=2), 2),
    _planted("10 random walks with one common trait", partial(walks, traits=1), 1),
    Trial(
        "15 plants, 2 to 5 rows each, noise",
        "The held-out error is lowest past 0",
        "0%",
        cross_validation_keeps_a_component,
    ),
    Trial("200×8, a quarter missing", LOADINGS, "95%", partial(covers_with_gaps, False)),
    Trial("200×8, a quarter missing", SHARE, "95%", partial(covers_with_gaps, True)),
    Trial("40 plants, 4 rows each", LOADINGS, "95%", partial(covers_with_replicates, False)),
    Trial("40 plants, 4 rows each", SHARE, "95%", partial(covers_with_replicates, True)),
    Trial(
        "30 plants, 5 rows each, two equal traits", "PC1 is told from PC2", "1%", equal_traits_are_told_apart
    ),
]
