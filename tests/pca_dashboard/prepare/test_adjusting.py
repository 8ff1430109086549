"""Adjusting for a batch."""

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
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.exports import methods
from pca_dashboard.model.groups.comparison import Comparison
from pca_dashboard.model.samples import projection
from pca_dashboard.table import Reading
from tests.tables import experiment, lapack_pca, mixed, numbers_of

TABLE = mixed()


def adjusted(table, by):
    numbers = table.select_dtypes("number")
    return (numbers - numbers.groupby(table[by]).transform("mean") + numbers.mean()).to_numpy()


def test_adjusting_removes_each_levels_mean_from_fitted_and_new_rows(analyse):
    new = TABLE.head(8).assign(site=lambda table: table.site.str.title().mask(table.name == "s3", "East"))
    analysis = analyse(TABLE, adjust="site", rows=analyse(new).origin.id)
    assert_allclose(analysis.x, adjusted(TABLE, "site"))
    projected = projection.new_rows(analysis)
    assert_allclose(projected.values, np.delete(adjusted(TABLE, "site")[:8], 2, axis=0))
    assert "“East” in site): s3" in projected.notes[0] and "adjusted for site" in methods.paragraph(analysis)


def test_a_variable_that_only_the_batch_moves_is_constant_and_not_scaled_noise(analyse):
    analysis = analyse(
        TABLE.assign(altitude=TABLE.site.map({"north": 0.1, "south": 733.7, "west": 1e6 / 3})), adjust="site"
    )
    assert_allclose(analysis.fit.model.eigenvalues, lapack_pca(adjusted(TABLE, "site"))[0])
    assert "constant variable: altitude" in analysis.notes[-1]


def test_a_paired_experiment_shows_its_treatment_and_says_what_four_pairs_cannot(analyse):
    analysis = analyse(experiment(), adjust="celltype", scale=False)
    assert (
        analysis.components.rank == 4 and analysis.suggestion().k == 1 and not fit_checks.run_checks(analysis)
    )
    assert "separates treated from control" in headline(analysis)[0]
    comparison, scores = Comparison.of(analysis, "dex"), analysis.components.scores([1])[:, 0]
    assert "p = 0.1" in group_summary.verdict(analysis, comparison)
    assert (
        "within celltype that 0.125 is the lowest possible" in group_summary.cautions(analysis, comparison)[0]
    )
    paired = stats.ttest_rel(scores[::2], scores[1::2]).pvalue
    assert comparison.anova_p(analysis.components, [1]) == pytest.approx(paired)
    paired = stats.ttest_rel(numbers_of(experiment())[::2], numbers_of(experiment())[1::2]).pvalue
    assert_allclose(comparison.adjusted_p()[0], stats.false_discovery_control(paired))


def test_a_groups_means_keep_the_part_of_its_effect_that_adjusting_removes(analyse):
    batch, treated = np.arange(40) // 10, np.arange(40) % 10 < np.array([8, 2, 7, 3]).repeat(10)
    table = pd.DataFrame({"effect": 3.0 * treated + 10.5 * batch, "other": np.sin(np.arange(40))})
    table = table.assign(batch=np.array(list("ABCD"))[batch], arm=np.where(treated, "treated", "control"))
    control, treated, _ = Comparison.of(analyse(table, adjust="batch"), "arm").means()[0]
    assert treated[0] - control[0] == pytest.approx(3)


def test_adjusted_noise_has_no_component(analyse):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(24, 200))).add_prefix("g")
    assert analyse(noise.assign(batch=list("abcdefgh") * 3), adjust="batch").suggestion().k == 0


def test_a_batch_that_is_confounded_with_the_colouring_gets_a_check(analyse):
    analysis = analyse(TABLE, adjust="drink", colour="sugar")
    (check,) = fit_checks.confounding(analysis)
    removed = pd.Series(TABLE.sugar == "Yes", dtype=float)
    share = removed.groupby(TABLE.drink).transform("mean").var() / removed.var()
    assert f"drink is confounded with sugar: adjusting for it also removes about {share:.0%}" in check.text
    assert not fit_checks.confounding(replace(analysis, view=edits.apply_fix(analysis, check.fix)))
    assert not fit_checks.confounding(analysis.changed(colour="site"))


@pytest.mark.parametrize(
    ("name", "cause"), [("m1", "is a variable"), ("m2", "is measured"), ("name", "of its own")]
)
def test_what_cannot_be_adjusted_for_is_refused(analyse, name, cause):
    analysis = analyse(TABLE, Reading(roles={"m2": "group", "name": "group"}), adjust=name)
    with pytest.raises(CannotAnalyse, match=cause):
        analysis.fit  # noqa: B018


def test_a_group_that_only_differs_between_batches_gets_no_test(analyse):
    analysis = analyse(
        TABLE.assign(coast=np.where(TABLE.site == "north", "inland", "coastal")), adjust="site"
    )
    comparison = Comparison.of(analysis, "coast")
    assert "never differs within a site" in group_summary.verdict(analysis, comparison)
    assert comparison.adjusted_p() is None and not group_summary.cautions(analysis, comparison)


def test_new_rows_without_the_batch_are_told_what_to_do(analyse):
    analysis = analyse(TABLE, adjust="site", rows=analyse(TABLE.drop(columns="site")).origin.id)
    with pytest.raises(CannotAnalyse, match="lack “site”, which is adjusted for"):
        projection.new_rows(analysis)
