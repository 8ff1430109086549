import numpy as np
import pandas as pd
import pytest

from pca_dashboard.editing.naming import follow_clusters
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.model.groups.comparison import compared
from pca_dashboard.model.samples import ranking
from pca_dashboard.results import sheets
from tests.tables import measurements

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


def test_a_clusters_colour_and_hiding_follow_it_through_a_new_name_or_number(analyse):
    old = analyse(TABLE, clusters=3, colours=["ff0000:Cluster 3", "00ff00:north"], hide=["Cluster 1"])
    view, _ = follow_clusters(old, old.changed(cluster_names=["1:Low", "3:High"]))
    assert view.group_colours == {"north": "#00ff00", "High": "#ff0000"} and view.hide == ("Low",)
    view, _ = follow_clusters(old, old.changed(only=["site: south", "site: west"], clusters=2))
    assert view.group_colours["Cluster 2"] == "#ff0000" and not view.hide
