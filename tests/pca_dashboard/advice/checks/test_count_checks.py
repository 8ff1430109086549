"""Tables of counts, and checks that stay for as long as their cause does."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.editing import edits
from pca_dashboard.model.variables import variable_order
from tests.tables import spectra


def counts(depths, p=60, evenness=0.5, seed=0):
    """Samples of one make-up, counted to these depths."""
    random = np.random.default_rng(seed)
    means = np.outer(depths, random.dirichlet(np.full(p, evenness))) * random.gamma(
        8, 1 / 8, (len(depths), p)
    )
    return pd.DataFrame(random.poisson(means)).add_prefix("taxon ")


def of_kind(analysis, kind):
    return [check for check in fit_checks.run_checks(analysis) if check.kind == kind]


def fixed(analysis, check):
    return replace(analysis, view=edits.apply_fix(analysis, check.fix))


def test_the_offered_step_removes_the_depth_where_counts_per_million_do_not(analyse):
    depths = np.geomspace(150, 3000, 40)
    raw = analyse(counts(depths, p=200))
    for analysis in raw, raw.changed(transform="logcpm", scale=False):
        (check,) = of_kind(analysis, "row_totals")
        cured = fixed(analysis, check)
        assert "sequencing" not in check.text and not of_kind(cured, "row_totals")
        assert abs(np.corrcoef(cured.components.scores([0])[:, 0], np.log(depths))[0, 1]) < 0.7


def test_the_check_stays_without_a_button_if_large_samples_truly_differ(analyse):
    table = counts(np.geomspace(5e3, 1e5, 30))
    table.iloc[:, :20] = (table.iloc[:, :20] * np.linspace(1, 6, 30)[:, None]).round().astype(int)
    analysis = analyse(table)
    (remains,) = of_kind(fixed(analysis, of_kind(analysis, "row_totals")[0]), "row_totals")
    assert remains.text.startswith("PC1 still follows the row totals") and remains.fix is None


def test_few_counts_with_many_zeros_are_offered_hellinger_without_the_empty_samples(analyse):
    table = counts(np.linspace(60, 300, 40), evenness=0.1)
    table.iloc[3] = 0
    analysis = analyse(table)
    (check,) = of_kind(analysis, "row_totals")
    assert check.label == "Use Hellinger, without 1 empty sample" and len(fixed(analysis, check).fit.x) == 39


def test_rare_taxa_that_are_numbered_as_they_were_found_are_no_curve_and_no_questionnaire(analyse):
    table = counts(np.linspace(4000, 9000, 10), p=20).join(
        pd.DataFrame(np.eye(10, dtype=int).repeat(9, axis=1))
    )
    analysis = analyse(table.set_axis([f"Otu{j:04d}" for j in range(1, 111)], axis=1))
    assert not variable_order.is_ordered(analysis.prepared_table) and not of_kind(analysis, "items")


def test_skew_that_the_logarithm_leaves_is_still_reported(analyse):
    logs = np.random.default_rng(0).normal(size=(200, 5))
    for values, stays in (np.exp(1.5 * logs), False), (np.exp(np.exp(0.8 * logs)), True):
        analysis = analyse(pd.DataFrame(values).add_prefix("v"), transform="log")
        assert [check.fix for check in of_kind(analysis, "skew")] == ([None] if stays else [])


def test_corrected_spectra_that_are_scaled_again_get_their_check_back(analyse):
    (check,) = of_kind(analyse(spectra(), transform="snv"), "spectra")
    assert check.fix.settings == {"scale": False}
