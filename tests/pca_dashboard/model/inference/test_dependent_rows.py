"""Replicates and series in time: how they are found, and what is then tested."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_dashboard.advice import group_summary
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.headline import headline
from pca_dashboard.editing import edits
from pca_dashboard.errors import UserError
from pca_dashboard.exports import methods
from pca_dashboard.model.groups import clustering
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.inference.cross_validation import cross_validate
from pca_dashboard.model.inference.series import is_series
from pca_dashboard.model.inference.units import units_of
from tests.tables import animals, dated, lapack_pca, measurements, numbers_of

NOISE = np.random.default_rng(0).normal(size=(120, 6))


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (animals(), "12 units (animal), 3 rows each"),
        (animals().sample(frac=1, random_state=0).drop(index=4), "12 units (animal), 2 to 3 rows each"),
        (animals(100, 2).drop(columns="name").iloc[:, [1, 0, 2, 3, 4]], "100 units (animal), 2 rows each"),
        (animals().drop(columns="arm"), "12 units (animal), 3 rows each"),
    ],
    ids=["nested", "shuffled and uneven", "a repeated label", "with no other group"],
)
def test_the_unit_is_found_whatever_colours_the_plot(analyse, table, expected):
    for colour in ("", "animal"):
        assert units_of(analyse(table, colour=colour).fit).description == expected


def test_rows_that_are_not_alike_and_plain_groups_are_no_replicates(analyse):
    unlike = animals().assign(**pd.DataFrame(NOISE[:36]).add_prefix("m"))
    assert units_of(analyse(unlike).fit) is None and units_of(analyse(measurements()).fit) is None
    assert units_of(analyse(unlike, unit="animal").fit).count == 12


def test_a_day_is_no_unit_just_because_one_species_was_mostly_seen_on_it(analyse):
    day = np.arange(120) // 6
    species = np.where(np.arange(120) % 6 == 0, 1 - day % 2, day % 2)
    table = dated(NOISE + 4 * species[:, None]).assign(species=np.array(["gull", "tern"])[species])
    assert units_of(analyse(table.assign(date=table.date[day].to_numpy())).fit) is None


def test_groups_are_tested_on_the_units_means_unless_the_user_says_that_there_are_none(analyse):
    table = animals(effect=1)
    scores = lapack_pca(numbers_of(table))[2][:, 0]
    for unit, tested in (None, scores.reshape(12, 3).mean(axis=1)), ("", scores):
        analysis = analyse(table).changed(unit=unit)
        treated = table.arm[:: 36 // len(tested)].to_numpy() == "treated"
        welch = stats.ttest_ind(tested[treated], tested[~treated], equal_var=False).pvalue
        comparison = Comparison.of(analysis, "arm")
        assert comparison.anova_p(analysis.components, [0]) == pytest.approx(welch)
        assert ("of 12 means by animal" in group_summary.verdict(analysis, comparison)) == (unit is None)
        assert ("replicates of 12 units" in methods.paragraph(analysis)) == (unit is None)


def test_the_headline_names_the_treatment_before_the_animals_and_only_if_it_holds_among_them(analyse):
    assert "separates treated from control" in headline(analyse(animals(effect=3)))[0]
    assert "differs by animal" in headline(analyse(animals()))[0]


def test_a_unit_must_be_a_column_with_levels(analyse):
    for name, cause in ("m1", "is measured"), ("cage", "no column called"):
        with pytest.raises(UserError, match=cause):
            units_of(analyse(animals(), unit=name).fit)


def test_four_animals_cannot_show_a_difference_however_often_they_are_measured(analyse):
    analysis = analyse(animals(4, 20, effect=5))
    comparison = Comparison.of(analysis, "arm")
    assert "cannot tell" in group_summary.verdict(analysis, comparison)
    assert "0.333 is the lowest possible" in group_summary.cautions(analysis, comparison)[0]
    assert "With 4 units" in analysis.components.why_no_intervals
    assert "too few to tell" in clustering.advice(analysis.fit, 2).text


def test_copies_of_every_row_add_no_evidence(analyse):
    once = measurements(40).drop(columns="site")
    copied = once.loc[once.index.repeat(4)]
    plain, repeated = (analyse(table).components.intervals(2) for table in (once, copied))
    assert_allclose(repeated.ratio_high - repeated.ratio_low, plain.ratio_high - plain.ratio_low, rtol=0.2)


def test_held_out_rows_are_not_predicted_by_their_replicates(analyse):
    wide = pd.DataFrame(np.random.default_rng(0).normal(size=(10, 40)).repeat(3, axis=0)).add_prefix("v")
    table = (wide + np.random.default_rng(1).normal(0, 0.2, wide.shape)).assign(animal=animals(10).animal)
    assert (
        cross_validate(analyse(table).fit).error.min()
        > 0.9
        > cross_validate(analyse(table, unit="").fit).error.min()
    )


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        (dated(NOISE.cumsum(axis=0)), True),
        (dated(NOISE.cumsum(axis=0)).sample(frac=1, random_state=0), True),
        (dated(NOISE[1:] + 0.25 * NOISE[:-1]), True),
        (dated(NOISE), False),
        (dated(NOISE + 3 * (np.arange(120) >= 60)[:, None]), False),
        (dated(NOISE.cumsum(axis=0)).drop(columns="date"), False),
    ],
    ids=["walks", "in any order", "a weak memory", "independent days", "a true step", "without dates"],
)
def test_a_series_has_dates_and_rows_that_resemble_the_one_before(analyse, table, expected):
    assert is_series(analyse(table).fit) is expected


def test_animals_that_are_followed_side_by_side_are_still_independent(analyse):
    table = animals(12, 20).assign(date=np.tile(dated(NOISE[:20]).date, 12))
    table.loc[:, "m0":"m5"] = table.loc[:, "m0":"m5"].groupby(table.animal).cumsum()
    analysis = analyse(table)
    assert not is_series(analysis.fit) and len(Comparison.of(analysis, "arm").observed.codes) == 12


def test_a_series_gets_no_test_until_its_check_has_taken_differences(analyse):
    analysis = analyse(dated(NOISE.cumsum(axis=0)))
    comparison = Comparison.of(analysis, "half")
    assert comparison.adjusted_p() is None and "no p-value" in group_summary.verdict(analysis, comparison)
    assert analysis.stability() is None and clustering.advice(analysis.fit, 2).count == 0
    assert "half" not in " ".join(headline(analysis))
    (check,) = (check for check in fit_checks.run_checks(analysis) if check.kind == "series")
    fixed = replace(analysis, view=edits.apply_fix(analysis, check.fix))
    assert Comparison.of(fixed, "half").adjusted_p() is not None and not list(
        fit_checks.series_checks(fixed.fit)
    )


def test_the_check_stays_if_the_differences_are_a_series_too(analyse):
    analysis = analyse(dated(NOISE.cumsum(axis=0).cumsum(axis=0)), transform="differences")
    (check,) = fit_checks.series_checks(analysis.fit)
    assert check.fix is None
