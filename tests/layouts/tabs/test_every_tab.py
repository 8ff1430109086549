"""Every tab of every kind of table, as the page's callback draws it."""

import json
import re
from unittest.mock import Mock

import pytest
from dash import dcc
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from layouts.tabs.registry import TABS, TabLayout
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.view import View
from pca_dashboard.view.field_types import TRANSFORM_NAMES
from tests.layouts.pages import (
    TABLES,
    charts_of,
    check_page,
    components_of,
    dated,
    drawn_texts,
    ids_of,
    strings_in,
    text_of,
)
from tests.tables import GRADES, MARKUP, SURVEY, measurements, questionnaire, spectra

# What each tab draws for any table that has components.
CHARTS = {
    "overview": {"biplot", "scree", "cumulative", "reconstruction", "variable-errors"},
    "components": {"scree"},
    "variables": {"correlations"},
    "samples": {"scores", "t2-q"},
    "groups": {"scores", "samples-heat-map"},
    "distances": {"map", "map-eigenvalues", "shepard"},
    "steps": {f"step-{number}" for number in range(1, 8)},
    "data": set(),
}


def check_tab(page, tab):
    assert page.status["alert"] is None and "message" not in ids_of(page), text_of(page)[-500:]
    maps = {"levels"} if "(MCA)" in text_of(page) else {"circle"}
    assert charts_of(page) >= CHARTS[tab] | (maps if tab == "variables" else set())
    assert bool(charts_of(page) & {"loadings-x", "curves"}) == (tab == "variables")
    assert ("table-grid" in ids_of(page)) == (tab == "data")


@pytest.mark.parametrize("rotation", ["none", "oblimin"])
@pytest.mark.parametrize("kind", TABLES)
def test_every_tab_draws(analyse, show, kind, rotation):
    analysis = analyse(TABLES[kind])
    for tab in TABS:
        page = show(analysis, f"tab={tab}&sample=1&ellipses=1&intervals=1&regions=1&rotation={rotation}")
        check_tab(page, "distances" if kind == "distances" and tab != "data" else tab)
        check_page(show, page)


@pytest.mark.parametrize("tab", TABS)
@pytest.mark.parametrize("error", [UserError, CannotAnalyse])
def test_a_tab_that_shows_an_error_does_not_pass_for_drawn(analyse, show, monkeypatch, tab, error):
    monkeypatch.setitem(TABS, tab, TabLayout("Broken", Mock(side_effect=error("No."))))
    with pytest.raises((AssertionError, KeyError)):
        check_tab(show(analyse(SURVEY), f"tab={tab}"), tab)


any_view = st.builds(
    View,
    **dict.fromkeys(
        ("center", "scale", "pareto", "structure", "ellipses", "show_left_out", "grey"), st.booleans()
    ),
    **dict.fromkeys(("x", "y", "z", "sample", "rank_by"), st.integers(1, 7)),
    **dict.fromkeys(("without_rows", "selected", "flip"), st.sampled_from(["", "1", "2-4,30", "3-99"])),
    hide=st.sampled_from([(), ("north",), ("a", "b"), ("batch: a", "New rows")]),
    names=st.sampled_from([(), ("1:Size",), ("2:batch", "3:PC1", "9:Far")]),
    order=st.sampled_from([(), ("west", "b", "nowhere")]),
    sort=st.sampled_from(["", "-score:2", "group:batch", "-sample", "score:99", "group:none"]),
    k=st.sampled_from([2, 0, 1, 3, 7]),
    top=st.integers(0, 3),
    clusters=st.sampled_from([0, 0, 2, 5]),
    adjust=st.sampled_from(["", "", "batch", "site"]),
    only=st.sampled_from([(), (), ("site: north", "site: west"), ("batch: a",)]),
    selections=st.sampled_from([(), ("1-9:Early", "5-6,99:The rest")]),
    rotation=st.sampled_from(["none", "varimax", "promax", "oblimin"]),
    category=st.sampled_from([(), ("site",), ("site", "batch")]),
    transform=st.lists(st.sampled_from(TRANSFORM_NAMES), max_size=2).map(
        lambda names: ",".join(names) or "none"
    ),
    window=st.just(3),
    missing=st.sampled_from(["iterative", "mean", "drop"]),
    without_variables=st.sampled_from(["", "2", "1-4", "1-5"]),
    colour=st.sampled_from([None, "", "m2", "name", "batch"]),
    shape=st.sampled_from(["", "batch", "site", "m1"]),
    label=st.sampled_from([None, "", "site", "m2"]),
    biplot=st.sampled_from(["scores", "loadings"]),
    distance=st.sampled_from(["euclidean", "manhattan", "correlation", "braycurtis"]),
    zoom=st.sampled_from(["", "0,1,0,1", "90,91,90,91"]),
)


@pytest.mark.parametrize("tab", TABS)
def test_any_view_gives_a_page_or_a_sentence(analyse, show, tab):
    analysis, new, drawn = analyse(dated()), analyse(dated().iloc[:12]), []

    @settings(max_examples=14, suppress_health_check=list(HealthCheck))
    @given(any_view, st.booleans())
    def draws(view, with_new_rows):
        page = show(analysis, view.changed(tab=tab, rows=new.origin.id * with_new_rows).query())
        assert View.from_query(page.status["query"]).fit_settings == view.fit_settings
        check_page(show, page)
        if "message" not in ids_of(page):
            check_tab(page, tab)
            drawn.append(view)

    draws()
    assert drawn


@pytest.mark.parametrize("tab", ["overview", "components", "variables", "samples", "steps"])
def test_a_components_name_is_used_on_every_tab_and_stays_text(analyse, show, tab):
    view = View(tab=tab, names=(f"1:{MARKUP[:8]} %{{y}}",), sample=1, intervals=True)
    page = show(analyse(spectra(p=20).assign(site=["a", "b"] * 15)), view.query())
    figures = [
        json.loads(part.figure.to_json()) for part in components_of(page) if isinstance(part, dcc.Graph)
    ]
    drawn = " ".join(strings_in(figures))
    assert "&lt;b&gt;x&lt;/b&gt; &#37;{y}" in drawn and "<b>x</b>" not in drawn
    assert not re.search(r"(?<!\()PC1(?!\d| of this pair)", drawn)


@pytest.mark.parametrize("tab", ["overview", "components", "variables", "samples"])
def test_under_a_rotation_only_the_scree_shows_unrotated_components_and_says_so(analyse, show, tab):
    drawn = drawn_texts(show(analyse(questionnaire()), f"tab={tab}&k=3&rotation=promax"))
    unrotated = {name for name, text in drawn.items() if re.search(r"PC[123]\b", text)}
    assert unrotated == drawn.keys() & {"scree"} and any("RC1 (26." in text for text in drawn.values())
    assert all("nrotated" in drawn[name] for name in drawn.keys() & {"scree", "cumulative"})


def test_an_mca_shows_no_measure_that_needs_numbers(analyse, show):
    analysis = analyse(TABLES["categories alone"])
    for tab in ("overview", "variables"):
        page = show(analysis, f"tab={tab}")
        shown = " ".join(drawn_texts(page).values())
        assert not ids_of(page) & {"center", "scale", "adequacy-card", "circle"} and "RMSE" not in shown
        assert "Multiple correspondence analysis" in text_of(page) and "sugar: Yes" in shown


def drifting():
    return measurements(groups=["one"]).sort_values("m1")


@pytest.mark.parametrize(
    ("part", "with_it", "without_it"),
    [
        ("order-q", (dated(), "tab=samples"), (measurements(groups=["one"]), "tab=samples")),
        ("order-t2", (drifting(), "tab=samples"), (drifting().sample(frac=1, random_state=0), "tab=samples")),
        ("heat-map", (SURVEY, "tab=variables&k=3"), (SURVEY, "tab=variables&k=2")),
        ("heat-map", (SURVEY, "tab=variables&y=3"), (SURVEY, "tab=variables&k=1")),
        ("loadings-x", (measurements(30, 100), "tab=variables"), (TABLES["spectra"], "tab=variables")),
        ("loadings-x", (spectra(70), "tab=variables&intervals=1"), (spectra(70), "tab=variables")),
        ("adequacy-card", (questionnaire().head(11), "tab=variables"), (TABLES["wide"], "tab=variables")),
        ("stability-card", (SURVEY, "tab=components"), (GRADES, "tab=components")),
        ("space-card", (SURVEY, "tab=components"), (TABLES["rank one"], "tab=components")),
        ("test-card", (measurements(), "tab=groups"), (SURVEY, "tab=groups")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_card_shows_only_where_it_says_something(analyse, show, part, with_it, without_it):
    shown = [part in ids_of(show(analyse(table), query)) for table, query in (with_it, without_it)]
    assert shown == [True, False]
