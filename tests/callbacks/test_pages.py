"""Every tab of every kind of table, as the page's callback draws it."""

import json
import re
from unittest.mock import Mock

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import pytest
from dash import dcc
from dash.development.base_component import Component
from dash_ag_grid import AgGrid
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from plotly.io.json import to_json_plotly

from callbacks import overview
from callbacks import page as page_callbacks
from callbacks.address import Address, Site
from callbacks.page import PageRequest, draw
from layouts.components.grids import GRIDS
from layouts.tabs.registry import TABS, TabLayout
from pca_dashboard.errors import CannotAnalyse, UserError
from pca_dashboard.model import fit
from pca_dashboard.model.groups import clustering
from pca_dashboard.model.samples import outliers, projection
from pca_dashboard.source.runner import Pending
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_dashboard.view.view import TRANSFORM_NAMES
from pca_server.api.access import Access
from pca_server.errors import Gone
from tests.pca_core.examples import with_singular_values
from tests.pca_server.visitor import Visitor
from tests.tables import GRADES, MARKUP, SURVEY, measurements, mixed, questionnaire, spectra


def dated():
    table = measurements(40)
    table.loc[3, "m2"] = np.nan
    return table.assign(date=np.datetime64("2024-01-01") + np.arange(40)[::-1], batch=["a", "b"] * 20)


TABLES = {
    "dated, with groups and a gap": dated(),
    "fewer samples than variables": GRADES,
    "one variable": "name,a\nP,1\nQ,4\nR,2\n",
    "rank one": "a,b\n1.5,3\n2,4\n4,8\n7,14\n",
    "two samples": "a,b,c\n1.5,3,2\n2,1,8\n",
    "a constant": "a,b,c\n1.5,3,2\n2,1,2\n4,4,2\n3,9,2\n",
    "wide": measurements(8, 260),
    "spectra": spectra(),
    "categories alone": mixed()[["site", "drink", "sugar"]],
    "two categories that say the same": "a,b\nx,u\nx,u\ny,v\ny,v\ny,v\n",
    "tiny values": measurements(20).assign(
        **{f"m{j}": lambda t, j=j: t[f"m{j}"] * 1e-12 for j in range(1, 6)}
    ),
    "distances": ",hub,a,b,c\nhub,0,1,1,1\na,1,0,2,2\nb,1,2,0,2\nc,1,2,2,0\n",
}


@pytest.fixture
def show(services, monkeypatch):
    for module in (page_callbacks, overview):
        monkeypatch.setattr(module, "WAIT_SECONDS", 300)
    site = Site(services, Access.of(services, on_loopback=True))

    def show(analysis, query="", **more):
        address = {"path": f"/d/{analysis.origin.id}", "query": query}
        page = draw(site, PageRequest(**address, **more))
        if page.status.get("late"):
            assert "pending" not in overview.late_parts(site, overview.LateRequest(**address))
            page = draw(site, PageRequest(**address, **more))
        return page

    show.site = site
    return show


def components_of(page):
    for region in page.regions:
        for top in region if isinstance(region, list) else [region]:
            if isinstance(top, Component):
                yield from (top, *top._traverse())


def text_of(page):
    return json.dumps(json.loads(to_json_plotly(page.regions)), ensure_ascii=False)


def check(show, page):
    """Its figures are valid, its ids are distinct, and its grids have their rows."""
    parts = [part for part in components_of(page) if isinstance(part, Component)]
    ids = [str(part.id) for part in parts if hasattr(part, "id")]
    assert len(ids) == len(set(ids))
    for part in parts:
        if isinstance(part, dcc.Graph):
            assert part.config["showSendToCloud"] is False
            assert go.Figure(
                [trace.to_plotly_json() for trace in part.figure.data], part.figure.layout.to_plotly_json()
            ).data
        if isinstance(part, AgGrid):
            context = show.site.context(Address(path=page.status["path"], query=page.status["query"]))
            answer = GRIDS[part.id["name"]](context).rows(0, 100)
            assert len(answer["rowData"]) == min(answer["rowCount"], 100)


def charts_of(page):
    return {part.id["name"] for part in components_of(page) if isinstance(part, dcc.Graph)}


def figure_of(page, name):
    (graph,) = (one for one in components_of(page) if isinstance(one, dcc.Graph) and one.id["name"] == name)
    return graph.figure


def ids_of(page):
    return {str(getattr(part, "id", "")) for part in components_of(page)}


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
        check(show, page)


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
        check(show, page)
        if "message" not in ids_of(page):
            check_tab(page, tab)
            drawn.append(view)

    draws()
    assert drawn


def strings_in(node):
    if isinstance(node, dict):
        return [one for key, value in node.items() if key != "meta" for one in strings_in(value)]
    return [one for value in node for one in strings_in(value)] if isinstance(node, list) else [str(node)]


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


def drawn_texts(page):
    graphs = {part.id["name"]: part for part in components_of(page) if isinstance(part, dcc.Graph)}
    return {name: " ".join(strings_in(json.loads(graph.figure.to_json()))) for name, graph in graphs.items()}


@pytest.mark.parametrize("tab", ["overview", "components", "variables", "samples"])
def test_under_a_rotation_only_the_scree_shows_unrotated_components_and_says_so(analyse, show, tab):
    drawn = drawn_texts(show(analyse(questionnaire()), f"tab={tab}&k=3&rotation=promax"))
    unrotated = {name for name, text in drawn.items() if re.search(r"PC[123]\b", text)}
    assert unrotated == drawn.keys() & {"scree"} and any("RC1 (26." in text for text in drawn.values())
    assert all("nrotated" in drawn[name] for name in drawn.keys() & {"scree", "cumulative"})


def test_a_link_of_the_first_release_with_varimax_opens_rotated(analyse, show):
    page = show(analyse(SURVEY), "tab=variables&varimax=1")
    assert "rotation=varimax" in page.status["query"] and "RC1" in drawn_texts(page)["circle"]


def test_names_move_with_k_under_a_rotation(analyse, show):
    last = "rotation=varimax&k=3&names=1:Calm"
    page = show(analyse(questionnaire()), last.replace("k=3", "k=1"), last=last, is_edit=True)
    assert "No component here is like “Calm”" in page.status["alert"]


def test_an_mca_shows_no_measure_that_needs_numbers(analyse, show):
    analysis = analyse(TABLES["categories alone"])
    for tab in ("overview", "variables"):
        page = show(analysis, f"tab={tab}")
        shown = " ".join(drawn_texts(page).values())
        assert not ids_of(page) & {"center", "scale", "adequacy-card", "circle"} and "RMSE" not in shown
        assert "Multiple correspondence analysis" in text_of(page) and "sugar: Yes" in shown


def test_too_many_levels_leave_the_analysis_as_it_was(analyse, show):
    analysis = analyse(measurements(200), Reading(roles={"m1": "group"}))
    page = show(analysis, "category=m1", last="k=2")
    assert "“m1” has 200 levels" in page.status["alert"] and "category" not in page.status["query"]


def test_names_of_groups_clusters_and_selections_stay_text(analyse, show):
    table = measurements(groups=(MARKUP, "plain"))
    view = View(tab="groups", clusters=2, cluster_names=("1:<b>x</b>",), selections=("1-9:<b>x</b>",))
    for colour in ("site", "Cluster", "Selection"):
        page = show(analyse(table), view.changed(colour=colour).query())
        drawn = " ".join(drawn_texts(page).values())
        check(show, page)
        assert "&lt;b&gt;x&lt;/b&gt;" in drawn and "<b>x</b>" not in drawn


def test_only_stored_groups_get_p_values_and_the_page_says_why(analyse, show):
    analysis = analyse(measurements())
    tested = text_of(show(analysis, "tab=groups"))
    assert all(
        words in tested for words in ("The groups differ (PERMANOVA", "(Brown–Forsythe)", "Adjusted p")
    )
    reasons = {
        "clusters=3": "found in the same data",
        "selections=1-20:Early": "picked from a plot",
        "adjust=site&colour=site": "differences were removed",
    }
    for query, reason in reasons.items():
        text = text_of(show(analysis, f"tab=groups&{query}"))
        assert reason in text and not re.search(r"p [<=] 0|Adjusted p", text)


def test_a_colouring_by_clusters_ends_with_them(analyse, show):
    page = show(analyse(measurements()), "colour=Cluster&shape=Selection", last="colour=Cluster&clusters=3")
    assert not page.status["alert"] and "Cluster" not in page.status["query"] and "biplot" in charts_of(page)


def test_a_page_that_waits_for_its_clusters_shows_progress(analyse, show, monkeypatch):
    monkeypatch.setattr(clustering, "tree", Mock(side_effect=Pending("Clustering", 0.5)))
    assert show(analyse(measurements()), "clusters=3").status["pending"]["doing"] == "Clustering"


def test_curves_are_drawn_for_ordered_variables_alone_and_then_first(analyse, show):
    def charts(table):
        page = show(analyse(table), "tab=variables")
        return [part.id["name"] for part in components_of(page) if isinstance(part, dcc.Graph)]

    assert charts(spectra())[0] == "curves" and "curves" not in charts(measurements(60, 30))


def test_a_small_tables_stability_shows_unasked_and_a_large_ones_waits(analyse, show):
    assert "Intervals of the shares" in text_of(show(analyse(measurements()), "tab=components"))
    assert "Resampling takes a moment" in text_of(show(analyse(measurements(21_000)), "tab=components"))


def test_the_steps_name_a_transform_and_say_what_k_gives(analyse, show):
    analysis = analyse(measurements())
    assert "natural logarithms" in text_of(show(analysis, "tab=steps&transform=log"))
    assert "every sample is rebuilt as the mean" in text_of(show(analysis, "tab=steps&k=0"))
    assert "the data again, with no residual" in text_of(show(analysis, "tab=steps&k=5"))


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


@pytest.mark.parametrize(
    ("query", "cause"),
    [("k=x", "cannot be “x”"), ("colour=nothing", "no column called “nothing”"), ("wrong=1", "“wrong”")],
)
def test_a_nonsense_link_says_why_and_offers_the_defaults(analyse, show, query, cause):
    text = text_of(show(analyse(SURVEY), query))
    assert cause in text and "default settings" in text


def test_a_change_that_cannot_apply_leaves_the_analysis_as_it_was(analyse, show):
    page = show(analyse("a,b\n1,-2\n2,5\n4,3\n"), "transform=log&scale=0", last="scale=0")
    assert "column “b”" in page.status["alert"]
    assert View.from_query(page.status["query"]) == View(scale=False)


def test_a_link_outlives_its_file_of_new_rows(analyse, show, services):
    analysis, new = analyse(measurements()), analyse(measurements(9))
    services.store.delete(new.origin.dataset.upload)
    page = show(analysis, f"rows={new.origin.id}")
    assert "no longer stored" in page.status["alert"] and '"biplot"' in text_of(page)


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


def test_the_curves_are_of_the_plotted_components_as_well_as_the_kept(analyse, show):
    page = show(analyse(TABLES["spectra"]), "tab=variables&k=2&y=9")
    assert [trace.name.split()[0] for trace in figure_of(page, "curves").data] == ["PC1", "PC2", "PC9"]


def test_the_first_plot_does_not_wait_for_advice(analyse, show):
    analysis = analyse(SURVEY)
    page = draw(show.site, PageRequest(path=f"/d/{analysis.origin.id}", query="intervals=1"))
    assert page.status["late"] and '"biplot"' in text_of(page) and "Suggested" not in text_of(page)
    assert "Suggested k = 1" in text_of(show(analysis))


def test_a_large_tables_first_plot_has_the_plotted_components_and_the_rest_follow(analyse, show, monkeypatch):
    monkeypatch.setattr(fit, "TWO_STEP_SIDE", 5)
    table = measurements(40, 12)
    exact = np.linalg.eigvalsh(np.corrcoef(table.filter(regex=r"^m\d").T))[::-1]
    address = {"path": f"/d/{analyse(table).origin.id}", "query": "scale=1&y=3"}

    def scree():
        page = draw(show.site, PageRequest(**address))
        return page.status["partial"], figure_of(page, "scree").data[0].y

    assert scree() == (True, pytest.approx(exact[:3]))
    assert overview.late_parts(show.site, overview.LateRequest(**address, partial=True)) == {"redraw": True}
    assert scree() == (False, pytest.approx(exact))


@pytest.mark.parametrize("query", ["tab=components", "names=4:Size", "flip=4", "k=11"])
def test_a_view_that_may_need_any_component_waits_for_all(analyse, show, monkeypatch, query):
    monkeypatch.setattr(fit, "TWO_STEP_SIDE", 5)
    address = {"path": f"/d/{analyse(measurements(40, 12)).origin.id}", "query": query}
    assert not draw(show.site, PageRequest(**address)).status["partial"]


def listed_samples(show, page):
    context = show.site.context(Address(path=page.status["path"], query=page.status["query"]))
    return GRIDS["samples"](context).rows(0, 100)["rowData"]


def test_samples_beyond_a_limit_by_chance_are_not_called_outliers(analyse, show, client):
    table = measurements(340, groups=["one"])
    text = text_of(show(analyse(table), "tab=samples"))
    assert "No outlier" in text and "Chance alone puts about 17" in text and "Select the outliers" not in text

    table.loc[6, "m3"] += 8
    analysis = analyse(table)
    page = show(analysis, "tab=samples")
    verdicts = [(row["c0"], row["c4"]) for row in listed_samples(show, page)]
    assert verdicts[0] == ("s7", "Yes") and {verdict for _, verdict in verdicts[1:]} == {"No"}
    assert "1 outlier, " in text_of(page)
    selecting = Visitor(client).edit("select-outliers", 1, path=page.status["path"])
    assert selecting["changes"] == {"selected": "7", "sample": 7}


def test_selected_samples_that_are_left_out_are_named_and_no_other_is_listed(analyse, show):
    page = show(analyse(measurements(200)), "tab=samples&selected=3-4&without_rows=3-4")
    assert "Selected, but not in the fit: s3 and s4." in text_of(page) and listed_samples(show, page) == []


def test_a_left_out_row_that_has_no_logarithm_is_a_note_on_every_tab(analyse, show):
    analysis = analyse(measurements().assign(m1=lambda table: table.m1.mask(table.name == "s1", 0)))
    for tab in ("overview", "samples"):
        text = text_of(show(analysis, f"tab={tab}&transform=log&without_rows=1&show_left_out=1"))
        assert "Did not project 1 left-out row" in text and '"message"' not in text


@pytest.mark.parametrize(
    ("k", "gap", "said", "not_said"),
    [
        (3, False, ["kept components are distinct"], "interchangeable"),
        (
            15,
            False,
            ["From PC12 to PC16, no eigenvalue can be told from the next", "first 10 components only"],
            "are distinct",
        ),
        (0, False, ["none was compared"], "are distinct"),
        (
            3,
            True,
            ["kept components are distinct", "wider for the values that were estimated"],
            "interchangeable",
        ),
    ],
)
def test_the_verdict_on_stability_covers_the_kept_components_and_no_more(
    analyse, show, k, gap, said, not_said
):
    table = pd.DataFrame(
        with_singular_values(400, 16, [*(2.0 ** np.arange(11, 0, -1)), *[1] * 5])
    ).add_prefix("v")
    if gap:
        table.iloc[0, 0] = np.nan
    text = text_of(show(analyse(table), f"tab=components&scale=0&intervals=1&k={k}"))
    assert all(words in text for words in said) and not_said not in text


@pytest.mark.parametrize(
    "edit",
    [
        ("fix", 1, '{"rows": [1e30]}'),
        ("fix", 1, '{"rows": "a"}'),
        ("fix", 1, "nothing"),
        ("select-by-name", 3),
        ("take-columns", 1, 3),
        ("chosen-variables", {"ticks": "10"}),
        ("chosen-variables", {"ticks": "10x1"}),
        ("lasso", {"chart": "biplot", "outline": []}),
        ("lasso", {"chart": "pairs", "panel": 99, "outline": [[0, 1]]}),
    ],
)
def test_a_malformed_edit_is_not_understood(analyse, client, edit):
    answer = Visitor(client).edit(
        *edit,
        path=f"/d/{analyse(SURVEY).origin.id}",
        changed={"name": "check-0"} if edit[0] == "fix" else None,
    )
    assert "not understood" in answer["alert"]


def test_a_fault_within_an_edit_is_logged_as_the_servers(analyse, client, monkeypatch, caplog):
    monkeypatch.setattr(outliers, "outlier_mask", lambda _: [][0])
    reply = Visitor(client).call("select-outliers", 1, {"path": f"/d/{analyse(SURVEY).origin.id}"})
    assert reply.status == 500 and "on the server" in reply.error and "IndexError" in caplog.text


def test_new_rows_that_go_while_the_page_is_drawn_do_not_make_the_owner_forget_the_dataset(
    analyse, show, monkeypatch, services
):
    analysis = analyse(SURVEY)
    monkeypatch.setattr(projection, "notes", Mock(side_effect=Gone("Deleted.")))
    assert not show(analysis).status["gone"]
    services.store.delete(analysis.origin.dataset.upload)
    assert show(analysis).status["gone"]
