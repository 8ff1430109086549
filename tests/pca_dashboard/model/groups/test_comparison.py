"""Stored groups and selections, compared and exported."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from pca_dashboard.advice import group_summary
from pca_dashboard.editing import edits
from pca_dashboard.model.groups.comparison import Comparison, compared
from pca_dashboard.results import sheets
from pca_dashboard.results.traits_table import traits_table
from tests.tables import measurements

SITES = ["north", "south", "west"]  # in this order along PC1
TABLE = measurements(90)
TABLE.iloc[:, 2:] += 10 * TABLE.site.map(SITES.index).to_numpy()[:, None]


def frame(sheet):
    return pd.DataFrame(sheet.rows(slice(None)), columns=sheet.header)


def test_a_selection_is_described_named_and_added_to(analyse):
    analysis = analyse(TABLE, selected="3,6,9")
    (top,) = group_summary.traits(Comparison.of_selection(analysis), 1)[0]
    column = TABLE[top.variable]
    assert top.v > 2 and top.p is None
    assert [float(top.mean), float(top.overall)] == pytest.approx(
        [column[[2, 5, 8]].mean(), column.mean()], abs=0.05
    )
    named = replace(analysis, view=edits.name_selection(analysis, " Far  west "))
    assert named.view.selections == ("3,6,9:Far west",) and compared(named).sizes.tolist() == [3, 87]
    assert edits.name_selection(named.changed(selected="12"), "Far west").selections == ("3,6,9,12:Far west",)
    assert edits.keep_levels(named, "Selection", ["Far west"]).without_rows == "1-2,4-5,7-8,10-90"


def test_means_under_a_log_are_geometric_and_blank_groups_are_said(analyse):
    table = TABLE.assign(site=TABLE.site.mask(TABLE.index < 6))
    analysis = analyse(table, transform="log")
    row = frame(sheets.group_differences(analysis)).set_index(["Level", "Variable"]).loc["west", "m2"]
    assert row.Mean == pytest.approx(stats.gmean(table.m2[table.site == "west"]))
    assert row["Overall mean"] == pytest.approx(stats.gmean(table.m2[6:]))
    assert "geometric" in traits_table(compared(analysis)).note
    assert group_summary.cautions(analysis, compared(analysis))[-1] == "Not compared: 6 samples with no site."


def test_unequal_spreads_get_a_warning(analyse):
    noise = np.random.default_rng(0).normal(size=(60, 4)) * np.repeat([1, 3], 30)[:, None]
    analysis = analyse(pd.DataFrame(noise).add_prefix("v").assign(kind=np.repeat(["tight", "loose"], 30)))
    (warning,) = group_summary.cautions(analysis, compared(analysis))
    assert "loose is wider than tight" in warning


def test_pairs_and_missing_cells_do_not_make_spreads_differ(analyse):
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=(80, 12))).add_prefix("v")
    gappy = noise.mask((np.random.default_rng(1).random(noise.shape) < 0.6) & (noise.index < 40)[:, None])
    for table, levels in (noise[:16], np.arange(16) // 2), (gappy, noise.index // 40):
        analysis = analyse(table.assign(kind=[f"kind {level}" for level in levels]))
        assert not group_summary.cautions(analysis, Comparison.of(analysis, "kind"))


def test_the_tests_say_that_they_are_euclidean_under_another_distance(analyse):
    analysis = analyse(TABLE, distance="manhattan")
    assert (
        "compared by Euclidean distances. Manhattan"
        in group_summary.cautions(analysis, compared(analysis))[0]
    )


def test_means_and_v_tests_are_of_measured_cells_alone_whatever_the_offset(analyse):
    table = TABLE.assign(m1=(TABLE.m1 + 1e9).mask(TABLE.index % 4 == 0))
    row = frame(sheets.group_differences(analyse(table))).set_index(["Level", "Variable"]).loc["west", "m1"]
    every = table.m1.dropna() - 1e9
    own = every[table.site == "west"]
    error = np.sqrt(every.var(ddof=0) / len(own) * (len(every) - len(own)) / (len(every) - 1))
    assert [row.Mean - 1e9, row["v-test"]] == pytest.approx([own.mean(), (own.mean() - every.mean()) / error])


def test_a_selection_may_be_called_the_rest(analyse):
    assert compared(analyse(TABLE, selections=["1-9:The rest"])).sizes.tolist() == [9, 81]


def test_two_groups_stand_side_by_side_in_one_row_for_each_variable(analyse):
    table = measurements(groups=["north", "south"])
    found = traits_table(compared(analyse(table)))
    assert found.header[:3] == ["Variable", "north (30)", "south (30)"]
    assert len({row[0] for row in found.rows}) == len(found.rows) > 1
    for name, north, south, v, _ in ([cell.replace("−", "-") for cell in row] for row in found.rows):
        means = table[name].to_numpy().reshape(-1, 2).mean(axis=0)
        assert [float(north), float(south)] == pytest.approx(means, rel=5e-3)
        assert (float(v) > 0) == (means[1] > means[0])
