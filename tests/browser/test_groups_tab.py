"""Finding, comparing, narrowing and adjusting, in the browser."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.tables import animals, dated, experiment, measurements


def apart():
    table = measurements(90)
    table.iloc[:, 2:] += 10 * (table.index % 3).to_numpy()[:, None]
    return table


def test_clusters_are_suggested_named_and_exported_with_their_members(user, visitor):
    user.upload(apart().drop(columns="site")).press("Groups").press("Use 3").type("Name of cluster 3", "High")
    expect(user["#group-verdict"]).to_contain_text("A p-value would mean nothing")
    expect(visitor().open(user.page.url)["#traits-card"]).to_contain_text("High (30)")
    members = pd.read_csv(user.download(user.page.get_by_role("button", name="Members as CSV")).path())
    assert members.name[members.Cluster == "High"].tolist() == apart().name[2::3].tolist()
    expect(user.pick("Clusters", "None")["#traits-card"]).to_have_count(0)
    user.page.go_back()
    expect(user["#scores .legendtext"]).to_have_text(["Cluster 1", "Cluster 2", "High"])


def test_a_lasso_on_the_overview_is_described_and_kept_as_a_group(user):
    user.upload(apart())["#biplot"].hover()
    user["#biplot [data-val=lasso]"].click()
    user.drag("#biplot .nsewdrag", (0.7, 0.2), (0.995, 0.2), (0.995, 0.8), (0.7, 0.8))
    expect(user["#selection"]).to_contain_text("The 30 selected are higher in m")
    user.type("Keep as a group", "Far").wait_for_setting("selections").page.reload()
    expect(user["#biplot .legendtext"]).to_have_text(["Far", "The rest"])
    user.press("Groups").press("Remove")
    expect(user["#scores .legendtext"]).to_have_text(["north", "south", "west"])


def test_only_these_refits_from_the_legend_and_from_the_side_bar(user):
    user.upload(apart())["#biplot .legendtoggle"].first.click()
    expect(user.press("Only these")["#size"]).to_contain_text("60 samples")
    expect(user["#sidebar"]).to_contain_text("Only south and west")
    user.press("Undo").tick("Preparation options").menu("Only these groups").click()
    user.page.get_by_role("option", name="site: north").click()
    user.page.keyboard.press("Escape")
    expect(user["#size"]).to_contain_text("30 samples")


def test_the_heat_map_is_saved_as_vectors_with_its_strips(user):
    user.upload(apart()).press("Groups").figure_dialog("Heat map", Size="Two columns")
    fills = user["#print-sheet .hm rect"].evaluate_all("(cells) => cells.map((cell) => cell.style.fill)")
    assert len(fills) == 90 * 6 and fills.count("rgb(230, 159, 0)") == 30  # the south's colour
    expect(user["#print-sheet image"]).to_have_count(0)
    user.press("Close")


def test_adjusting_for_the_cell_line_leaves_the_treatment(user):
    user.upload(experiment()).press("Groups").pick("Compare by", "celltype").press("Adjust for it")
    expect(user["#group-verdict"]).to_contain_text("once celltype is adjusted for")
    expect(user["#test-card .warning"]).to_contain_text("too small for any p under 0.05")
    expect(user.press("Overview")["#headline"]).to_contain_text("separates treated from control")


def test_the_unit_is_shown_and_can_be_changed_for_every_viewer(user, visitor):
    expect(user.upload(animals()).press("Groups")["#units"]).to_have_text("12 units (animal), 3 rows each.")
    expect(user["#group-verdict"]).to_contain_text("permutations of 12 means by animal")
    expect(user.pick("Replicates of", "None")["#units"]).to_contain_text("independent sample")
    expect(visitor().open(user.page.url)["#group-verdict"]).to_contain_text("999 permutations)")
    user.page.go_back()
    expect(user["#units"]).to_contain_text("12 units")


def test_a_series_is_tested_only_once_its_differences_are_taken(user):
    user.upload(dated(np.random.default_rng(0).normal(size=(80, 5)).cumsum(axis=0))).press("Groups")
    expect(user["#group-verdict"]).to_contain_text("no p-value is given")
    user["#test-card"].get_by_role("button", name="Use row differences").click()
    expect(user.settle()["#group-verdict"]).to_contain_text("PERMANOVA")
