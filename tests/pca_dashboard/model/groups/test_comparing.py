"""Stored groups, clusters and selections, compared and exported."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from pca_dashboard.advice import group_summary
from pca_dashboard.editing import edits
from pca_dashboard.editing.naming import follow_clusters
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.groups.comparison import Comparison, compared
from pca_dashboard.model.samples import ranking
from pca_dashboard.model.variables.heat_map import heat_map
from pca_dashboard.results import sheets
from pca_dashboard.results.traits_table import traits_table
from tests.tables import measurements, numbers_of

SITES = ["north", "south", "west"]  # in this order along PC1
TABLE = measurements(90)
TABLE.iloc[:, 2:] += 10 * TABLE.site.map(SITES.index).to_numpy()[:, None]


def frame(sheet):
    return pd.DataFrame(sheet.rows(slice(None)), columns=sheet.header)


def test_clusters_are_a_named_column_that_flips_and_rotations_leave_alone(analyse):
    analysis = analyse(TABLE, clusters=3, cluster_names=["1:Low", "3:High"], without_rows="1")
    expected = TABLE.site.map({"north": "Low", "south": "Cluster 2", "west": "High"})[1:].tolist()
    for one in analysis, analysis.changed(flip="1", rotation="promax"):
        assert frame(sheets.scores(one)).Cluster.tolist() == expected
    assert compared(analysis).levels == ["Low", "Cluster 2", "High"] and analysis.columns["Cluster"][0] == ""
    assert frame(sheets.members(analysis)).site.tolist() == sorted(TABLE.site[1:])


def test_new_and_left_out_rows_go_to_the_nearest_cluster(analyse):
    new = TABLE.drop(columns="site").head(6)
    analysis = analyse(TABLE, clusters=3, rows=analyse(new).origin.id, without_rows="3", show_left_out=True)
    assert frame(sheets.new_rows(analysis)).Cluster.tolist() == [f"Cluster {i}" for i in (1, 2, 3, 1, 2, 3)]
    found = ranking.Ranking.of(analysis)
    assert found.group("Cluster", np.arange(89, 92)).tolist() == ["Cluster 3", "Cluster 1", "Cluster 2"]
    assert len(ranking.order(found, "group:Cluster", "cluster 3")) == 32


def test_a_files_own_column_keeps_its_name_and_equal_names_stay_apart(analyse):
    analysis = analyse(TABLE.rename(columns={"site": "Cluster"}), clusters=2, cluster_names=["1:A", "2:A"])
    assert analysis.columns.groups == ["Cluster (new)", "Cluster"] and analysis.cluster_levels == [
        "A #1",
        "A #2",
    ]


def test_a_clusters_name_follows_its_samples_or_is_dropped(analyse):
    old = analyse(TABLE, clusters=3, cluster_names=["1:Low", "3:High"])
    view, said = follow_clusters(old, old.changed(only=["site: south", "site: west"], clusters=2))
    assert view.cluster_names == ("2:High",) and "“Low”" in said[0]
    assert follow_clusters(old, old.changed(scale=False))[0].cluster_names == old.view.cluster_names


def test_more_clusters_than_distinct_samples_are_refused(analyse):
    with pytest.raises(CannotAnalyse, match="do not divide into 4 clusters"):
        analyse(pd.concat([TABLE.head(3)] * 4), clusters=4).clustering  # noqa: B018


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


@pytest.mark.parametrize("n", [90, 900])
def test_the_heat_map_has_z_or_its_bins_means_with_like_samples_together(analyse, n):
    table = pd.concat([TABLE] * (n // 90), ignore_index=True)
    found = heat_map(analyse(table).fit, 2)
    z = pd.DataFrame(stats.zscore(numbers_of(table), ddof=1)[:, found.columns])
    assert_allclose(found.values, z.groupby(found.bin_of).mean().T, atol=1e-9)
    sites = table.site[np.argsort(found.bin_of)]
    assert found.values.shape == (5, min(n, 150)) and np.count_nonzero(np.diff(pd.factorize(sites)[0])) == 2


def test_a_clusters_colour_and_hiding_follow_it_through_a_new_name_or_number(analyse):
    old = analyse(TABLE, clusters=3, colours=["ff0000:Cluster 3", "00ff00:north"], hide=["Cluster 1"])
    view, _ = follow_clusters(old, old.changed(cluster_names=["1:Low", "3:High"]))
    assert view.group_colours == {"north": "#00ff00", "High": "#ff0000"} and view.hide == ("Low",)
    view, _ = follow_clusters(old, old.changed(only=["site: south", "site: west"], clusters=2))
    assert view.group_colours["Cluster 2"] == "#ff0000" and not view.hide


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
