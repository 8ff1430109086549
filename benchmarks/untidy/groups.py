"""Trials of the tests of groups.

The tables have replicates, time series, unequal spreads, gaps, batches or uneven counts.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from benchmarks.untidy.lab import Lab, Trial, days, named
from pca_dashboard.advice import group_summary
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.editing import edits
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.groups.comparison import Comparison, permanova_p, variable_tests

SIGNIFICANCE = 0.05
Table = Callable[[Lab], Analysis]


def fields(lab: Lab, effect: float) -> Analysis:
    """Return the analysis of 2 to 6 soil cores from each of 15 fields, in three groups of fields."""
    field = np.arange(15).repeat(lab.rng.integers(2, 7, 15))
    x = lab.traits(15, 12, 2)[field] + 0.7 * lab.noise(len(field), 12) + effect * (field % 3 == 0)[:, None]
    return lab.analyse(x, group=named("kind", field % 3), field=named("field", field))


def classes(lab: Lab) -> Analysis:
    """Return the analysis of pupils who resemble their classmates only a little."""
    of_pupil = np.arange(12).repeat(25)
    x = 0.3 * lab.noise(12, 8)[of_pupil] + lab.traits(300, 8, 1)
    return lab.analyse(x, group=named("method", of_pupil % 2), room=named("room", of_pupil))


def before_and_after(lab: Lab, effect: float) -> Analysis:
    """Return the analysis of 12 patients, each measured three times at each of two visits."""
    visit = np.arange(24).repeat(3)
    x = 2 * lab.noise(12, 10)[visit // 2] + lab.noise(24, 10)[visit] + 0.3 * lab.noise(72, 10)
    return lab.analyse(
        x + effect * (visit % 2)[:, None],
        group=named("visit", visit % 2),
        patient=named("patient", visit // 2),
    )


def dated(lab: Lab, memory: float, effect: float) -> Analysis:
    """Return the analysis of 90 days in three periods, where a day keeps the share `memory` of the last."""
    x = lab.noise(90, 6)
    period = np.arange(90) // 30
    for day in range(1, 90):
        x[day] += memory * x[day - 1]
    return lab.analyse(x + effect * period[:, None], date=days(90), group=named("period", period))


def unequal(lab: Lab) -> Analysis:
    """Return the analysis of three groups with one centre, of which the smallest has the widest spread."""
    group = np.repeat([0, 1, 2], [8, 25, 60])
    return lab.analyse(
        lab.traits(93, 12, 2) * np.array([2.5, 1.3, 1])[group, None], group=named("kind", group)
    )


def small_groups(lab: Lab, size: int) -> Analysis:
    """Return the analysis of noise in seven groups of this size."""
    group = np.arange(7).repeat(size)
    return lab.analyse(lab.noise(len(group), 6), group=named("kind", group))


def rare_counts(lab: Lab) -> Analysis:
    """Return the analysis of counts that are mostly 0, in groups of 6 and 54 that do not differ."""
    group = np.repeat([0, 1], [6, 54])
    return lab.analyse(lab.rng.poisson(0.4, (60, 20)).astype(float), group=named("kind", group))


def uneven_batches(lab: Lab) -> Analysis:
    """Return the batch-adjusted analysis of two groups that do not differ but fill the batches unevenly."""
    batch = np.arange(6).repeat(10)
    group = (np.arange(60) % 10 < np.where(batch % 2, 2, 8)).astype(np.intp)
    x = lab.with_gaps(lab.traits(60, 10, 2) + 3 * lab.noise(6, 10)[batch], 0.1)
    return lab.analyse(x, group=named("kind", group), batch=named("batch", batch)).changed(adjust="batch")


def shallow_counts(lab: Lab) -> Analysis:
    """Return the analysis of counts of one composition, in two groups that are read to different depths.

    The fix that the check of row totals offers is applied first.
    """
    group = np.arange(36) % 2
    shares = lab.rng.dirichlet(np.full(80, 0.4))
    depth = lab.rng.uniform(300, 900, (36, 1)) * np.where(group, 3, 1)[:, None]
    counts = lab.rng.poisson(depth * shares * lab.rng.gamma(4, 0.25, (36, 80)))
    analysis = lab.analyse(counts.astype(float), group=named("run", group))
    fix = next((check.fix for check in fit_checks.run_checks(analysis) if check.kind == "row_totals"), None)
    return replace(analysis, view=edits.apply_fix(analysis, fix)) if fix else analysis


def differ(table: Table, lab: Lab) -> float:
    """Return True if PERMANOVA is given and is significant."""
    found = Comparison.of(table(lab), "group")
    return not found.why_untested and permanova_p(found)[0] <= SIGNIFICANCE


def differ_on_pc1(table: Table, lab: Lab) -> float:
    """Return True if the test of the groups on PC1 is given and is significant."""
    analysis = table(lab)
    p = Comparison.of(analysis, "group").anova_p(analysis.components, [0])
    return p is not None and p[0] <= SIGNIFICANCE


def a_variable_differs(table: Table, lab: Lab) -> float:
    """Return True if any variable sets the first group apart, once the p-values are adjusted."""
    p = Comparison.of(table(lab), "group").adjusted_p()
    return p is not None and p[0].min() <= SIGNIFICANCE


def spreads_differ(table: Table, lab: Lab) -> float:
    """Return True if a notice says that the groups' spreads differ."""
    analysis = table(lab)
    notices = group_summary.notices(analysis, Comparison.of(analysis, "group"))
    return any(notice.kind == "unequal_spreads" for notice in notices)


def a_variable_with_gaps_stands_out(lab: Lab) -> float:
    """Return True if a variable with gaps, in which the groups do not differ, passes the v-test."""
    group = np.arange(400) % 2
    x = lab.traits(400, 6, 1)
    x[:, :5] += 2 * group[:, None]
    x[:, 5] = lab.with_gaps(x[:, 5], 0.35)
    return (
        abs(variable_tests(Comparison.of(lab.analyse(x, group=named("kind", group)), "group")).v[0, 5]) > 1.96
    )


OUTCOMES = {
    differ: "The groups differ",
    differ_on_pc1: "They differ on PC1",
    a_variable_differs: "A variable sets the first apart",
    spreads_differ: "The spreads differ",
}


def _trials(name: str, table: Table, aim: str, *outcomes: Callable[[Table, Lab], float]) -> list[Trial]:
    """Return a trial of the table for each of these outcomes."""
    return [Trial(name, OUTCOMES[outcome], aim, partial(outcome, table)) for outcome in outcomes]


EVERY_TEST = differ, differ_on_pc1, a_variable_differs
TRIALS = [
    *_trials("15 fields, 2 to 6 rows each", partial(fields, effect=0), "5%", *EVERY_TEST),
    *_trials("The same, with a true effect", partial(fields, effect=2), "100%", differ),
    *_trials("12 classes of 25, a little alike", classes, "5%", differ),
    *_trials("12 patients at two visits, 3 rows each", partial(before_and_after, effect=0), "5%", differ),
    *_trials("The same patients, with a true effect", partial(before_and_after, effect=1), "100%", differ),
    *_trials("90 days that keep half of the day before", partial(dated, memory=0.5, effect=0), "0%", differ),
    *_trials("90 days that keep a fifth", partial(dated, memory=0.2, effect=0), "5%", differ),
    *_trials("90 independent days, with a true effect", partial(dated, memory=0, effect=1), "100%", differ),
    *_trials("Groups of 8, 25 and 60; the smallest is widest", unequal, "5%", *EVERY_TEST),
    *_trials("Seven groups of 2", partial(small_groups, size=2), "5%", differ_on_pc1),
    *_trials("Seven groups of 3", partial(small_groups, size=3), "5%", differ_on_pc1),
    *_trials("Seven groups of 3", partial(small_groups, size=3), "1%", spreads_differ),
    *_trials("Rare counts in groups of 6 and 54", rare_counts, "5%", a_variable_differs),
    *_trials("Six uneven batches with gaps, adjusted for", uneven_batches, "5%", *EVERY_TEST),
    *_trials("Counts at unequal depths, after the offered step", shallow_counts, "5%", differ),
    Trial(
        "A variable with gaps, beside five that differ",
        "Its v-test passes 1.96",
        "5%",
        a_variable_with_gaps_stands_out,
    ),
]
