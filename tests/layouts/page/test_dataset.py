from unittest.mock import Mock

import numpy as np
import pandas as pd
import pytest

from layouts.tabs.registry import TABS
from pca_dashboard.model.groups import clustering
from pca_dashboard.source.runner import Pending
from pca_dashboard.view import View
from tests.layouts.pages import TABLES, charts_of, drawn_texts, text_of
from tests.tables import GRADES, SURVEY, measurements, questionnaire


def test_a_link_of_the_first_release_with_varimax_opens_rotated(analyse, show):
    page = show(analyse(SURVEY), "tab=variables&varimax=1")
    assert "rotation=varimax" in page.status["query"] and "RC1" in drawn_texts(page)["circle"]


def test_names_move_with_k_under_a_rotation(analyse, show):
    last = "rotation=varimax&k=3&names=1:Calm"
    page = show(analyse(questionnaire()), last.replace("k=3", "k=1"), last=last, is_edit=True)
    assert "No component here is like “Calm”" in page.status["alert"]


def test_a_colouring_by_clusters_ends_with_them(analyse, show):
    page = show(analyse(measurements()), "colour=Cluster&shape=Selection", last="colour=Cluster&clusters=3")
    assert not page.status["alert"] and "Cluster" not in page.status["query"] and "biplot" in charts_of(page)


def test_a_page_that_waits_for_its_clusters_shows_progress(analyse, show, monkeypatch):
    monkeypatch.setattr(clustering, "tree", Mock(side_effect=Pending("Clustering", 0.5)))
    assert show(analyse(measurements()), "clusters=3").status["pending"]["doing"] == "Clustering"


def test_a_name_follows_its_component_through_a_change_of_the_fit_but_not_through_back(analyse, show):
    random = np.random.default_rng(0)
    hidden = random.normal(size=(200, 2))[:, [0, 0, 0, 1, 1]] + random.normal(0, 0.2, (200, 5))
    analysis = analyse(pd.DataFrame(hidden * [1, 1, 1, 3, 3]).add_prefix("v"))
    page = show(analysis, "scale=0&names=1:Trio", last="", is_edit=True)  # named and unscaled in one go
    assert View.from_query(page.status["query"]).names == ("2:Trio",) and "is now PC2" in page.status["alert"]
    back = show(analysis, "names=1:Trio", last=page.status["query"])
    assert View.from_query(back.status["query"]).names == ("1:Trio",) and not back.status["alert"]


def test_a_map_of_few_dimensions_does_not_lower_the_pcas_k(analyse, show):
    page = show(analyse(measurements(20, 3)), "tab=distances&distance=correlation&k=3")
    assert "Fit of 2 dimensions" in text_of(page) and View.from_query(page.status["query"]).k == 3


def test_the_link_spells_out_the_fit_and_cuts_k_to_the_rank(analyse, show):
    query = show(analyse(GRADES), "k=9").status["query"]
    assert query == "center=1&scale=1&pareto=0&ddof=1&missing=iterative&transform=none&top=0&k=4"


def test_a_link_outlives_its_file_of_new_rows(analyse, show, services):
    analysis, new = analyse(measurements()), analyse(measurements(9))
    services.store.delete(new.origin.dataset.upload)
    page = show(analysis, f"rows={new.origin.id}")
    assert "no longer stored" in page.status["alert"] and '"biplot"' in text_of(page)


def test_a_left_out_row_that_has_no_logarithm_is_a_note_on_every_tab(analyse, show):
    analysis = analyse(measurements().assign(m1=lambda table: table.m1.mask(table.name == "s1", 0)))
    for tab in ("overview", "samples"):
        text = text_of(show(analysis, f"tab={tab}&transform=log&without_rows=1&show_left_out=1"))
        assert "Did not project 1 left-out row" in text and '"message"' not in text


def tabs_of(page):
    buttons = page.regions[2][0].children
    return {button.children: getattr(button, "aria-current") for button in buttons}


@pytest.mark.parametrize(
    ("tab", "opened"), [("overview", "Distances"), ("steps", "Distances"), ("data", "Data")]
)
def test_a_distance_matrix_has_two_tabs_and_a_link_to_another_opens_on_the_map(analyse, show, tab, opened):
    page = show(analyse(TABLES["distances"]), f"tab={tab}")
    assert tabs_of(page) == {"Distances": "false", "Data": "false"} | {opened: "page"}
    assert f"tab={opened.lower()}" in page.status["query"]


def test_a_table_of_variables_has_every_tab(analyse, show):
    assert list(tabs_of(show(analyse(SURVEY)))) == [tab.title for tab in TABS.values()]


@pytest.mark.parametrize("words", ["Repeat with a new file", "scripts.zip", "Centre", "take-columns"])
def test_what_needs_variables_is_not_offered_for_a_distance_matrix(analyse, show, words):
    assert words in text_of(show(analyse(SURVEY), "tab=data"))
    assert words not in text_of(show(analyse(TABLES["distances"]), "tab=data"))
