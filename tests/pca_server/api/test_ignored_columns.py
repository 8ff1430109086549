"""An ignored column does not exist for a viewer.

A marker is planted in a column's name, cells and labels. The column is used in every setting that takes it,
and then ignored. Settings, routes, tabs, grids and exports are found from the code, so a new one is covered.
"""

import json
import re
from typing import get_args
from urllib.parse import unquote_plus, urlencode

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from layouts.components.grids import GRIDS
from pca_dashboard.errors import UserError
from pca_dashboard.results.json_results import RESULTS
from pca_dashboard.results.sheets import SHEETS
from pca_dashboard.view import Tab, View
from pca_dashboard.view.declarations import Text
from pca_dashboard.view.view import TEXT_SETTINGS
from pca_server.api.exports import BUNDLES
from tests.pca_server.uploads.second_file import csv
from tests.pca_server.visitor import text_of
from tests.tables import measurements

MARKER = "zqxmark"
COLUMN, LEVELS = f"{MARKER}_column", [f"{MARKER} one", f"{MARKER} two"]
AGREE = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"], object)
SPICE = np.array(["Bland", "Warm", "Hot"], object)
ROWS = 48


def points(count, seed=0):
    return np.random.default_rng(seed).integers(0, count, (ROWS, 4))


def with_column(cells):
    return measurements(ROWS, 3).assign(**{COLUMN: cells})


def with_items(cells):
    return measurements(ROWS, 3).join(pd.DataFrame(cells, columns=["q1", "q2", "q3", COLUMN]))


def with_comments(scale):
    cells = scale[points(len(scale))]
    cells[[3, 11, 20], -1] = [*LEVELS, f"I don't know, {MARKER}"]
    return with_items(cells)


def spss(folder):
    labels = {name: {1: "never", 5: "always"} for name in ("q1", "q2", "q3")}
    labels[COLUMN] = {1: "never", 3: LEVELS[0], 5: "always"}
    pyreadstat.write_sav(
        with_items(points(5) + 1.0),
        folder / "survey.sav",
        variable_value_labels=labels,
        column_labels={COLUMN: f"About {MARKER}"},
    )
    return (folder / "survey.sav").read_bytes()


FILES = {
    "group": lambda _: csv(with_column(LEVELS * (ROWS // 2))),
    "label": lambda _: csv(with_column([f"{MARKER} {row}" for row in range(ROWS)]).drop(columns="name")),
    "numbers": lambda _: csv(with_column([LEVELS[0], *np.sin(np.arange(ROWS - 1))])),
    "comments": lambda _: csv(with_comments(AGREE)),
    "scored by the owner": lambda _: csv(with_comments(SPICE)),
    "value labels": spss,
}


def texts_about(column, levels):
    """Every form in which a setting might speak of a column."""
    of_levels = [form.format(column=column, level=level) for level in levels for form in LEVEL_FORMS]
    return [column, f"group:{column}", f"-group:{column}", *of_levels]


LEVEL_FORMS = ("{level}", "{column}: {level}", "112233:{level}")


def settings_that_take(texts):
    """Each setting with those of the texts that are valid for it. A user's own names are theirs to share."""
    found = {}
    for name in View().model_dump():
        for text in texts if TEXT_SETTINGS.get(name) != Text.OWN_WORDS else ():
            try:
                View.from_pairs([(name, text)])
            except UserError:
                continue
            found.setdefault(name, []).append(text)
    return {name: texts for name, texts in found.items() if name not in ("rows", "finding")}  # these hold ids


def use_everywhere(visitor, id):
    """Pairs for a query that names the column wherever this dataset can be analysed with it."""
    pairs = []
    for name, texts in settings_that_take(texts_about(COLUMN, LEVELS)).items():
        route = f"/api/datasets/{id}/variables?"
        for text in reversed(texts):
            tried = [*pairs, (name, text)]
            if visitor.get(route + urlencode(tried)).status == 200 and opens(visitor, id, tried):
                pairs = tried
    return pairs


def opens(visitor, id, pairs):
    page = visitor.page(f"/d/{id}", urlencode([*pairs, ("tab", "data")]))
    return "path" in page["status"] and visitor.pca(id, urlencode(pairs)).status == 200


def everything_at(visitor, id, query):
    """All that a viewer of this link can get, by where it came from."""
    path, seen = f"/d/{id}", {}
    for tab in get_args(Tab):
        page = visitor.page(path, f"{query}&tab={tab}")
        assert page["status"]["path"] == path, page
        seen[f"tab {tab}"] = text_of([page, visitor.late_parts(path, f"{query}&tab={tab}", interpret=True)])
    seen |= {f"grid {grid}": text_of(visitor.rows(grid, path, query)) for grid in GRIDS}
    names = {"results.result": RESULTS, "exports.export": [*BUNDLES, *(f"{sheet}.csv" for sheet in SHEETS)]}
    routes = visitor.target.application.url_map
    for rule in routes.iter_rules():
        if "GET" in rule.methods and "dataset_id" in rule.arguments:
            for name in names.get(rule.endpoint, [None]):
                values = {"dataset_id": id} | ({"name": name} if name else {})
                route = routes.bind("").build(rule.endpoint, values)  # fails for a new route's own arguments
                reply = visitor.get(f"{route}?{query}")
                assert reply.status == 200, (route, reply.content)
                seen[route] = reply.unpacked + str(reply.headers)
    for finding in visitor.get(f"/api/datasets/{id}/findings").json["findings"]:
        seen[finding["title"]] = text_of(visitor.page(f"/f/{finding['id']}"))
    return seen


def leaks(seen):
    return {
        where: found[0] for where, text in seen.items() if (found := re.search(f".{{0,40}}{MARKER}", text))
    }


def query_in(reply):
    assert reply.status in (200, 201), reply.content
    return reply.json["url"].partition("?")[2]


@pytest.mark.parametrize("kind", FILES)
def test_nothing_of_an_ignored_column_reaches_a_viewer(visitor, services, tmp_path, kind):
    content = FILES[kind](tmp_path)
    first, token = visitor.upload(content)
    if kind == "scored by the owner":
        scores = {"Bland": 1, "Warm": 2, "Hot": 3, LEVELS[0]: 2, LEVELS[1]: None}
        first = visitor.reread(
            first, token, scales=[{"columns": ["q1", "q2", "q3", COLUMN], "scores": scores}]
        )
    rows, _ = visitor.upload(content, f"new_rows=1&like={first}")
    used = use_everywhere(visitor, first)
    assert {"colour", "colours", "order", "hide", "find", "sort"} <= dict(used).keys()
    query = urlencode([*used, ("rows", rows), ("clusters", 2)])
    assert MARKER in text_of(visitor.page(f"/d/{first}", query))

    route = f"/api/datasets/{first}/readings?{query}"
    reply = visitor.ask("POST", route, token, json={"roles": {COLUMN: "ignored"}})
    private, link = reply.json["id"], query_in(reply)
    # The settings that an earlier release left in links and findings, and that the owner can still type.
    stale = urlencode([pair for pair in used if opens(visitor, private, [pair])])
    services.findings.add(private, "Stored earlier", "", f"{link}&{stale}", "")
    saved = visitor.ask(
        "POST", f"/api/datasets/{private}/findings?{link}&{stale}", token, json={"title": "New"}
    )
    assert saved.status == 201 and "colours" in stale
    assert leaks({"link": link} | everything_at(visitor, private, link)) == {}
    its_rows = View.from_query(link).new_rows_id  # the link gives their id away, and that opens them
    assert leaks(everything_at(visitor, its_rows, f"rows={its_rows}&clusters=2")) == {}
    old_link = {"page": text_of(visitor.page(f"/d/{private}", f"{link}&{stale}&tab=data"))}
    old_link |= {
        name: visitor.get(f"/api/datasets/{private}/export/{name}?{link}&{stale}").unpacked
        for name in BUNDLES
    }
    assert leaks(old_link) == {}

    # Anyone who may upload can read a file of their own like this one, and then sees it as its owner.
    own = measurements(ROWS, 3).assign(**dict.fromkeys(["q1", "q2", "q3"], AGREE[points(5)[:, 0]]))
    if kind not in ("comments", "group", "label", "numbers"):
        own[["q1", "q2", "q3"]] = points(3)[:, :3] + 1
    upload = visitor.send(csv(own), f"like={private}")
    later, its_token = upload.json["id"], upload.json["owner_token"]
    route = f"/api/datasets/{later}/repeat?{link}&{stale}"
    repeated = visitor.ask("POST", route, its_token, json={"earlier": private})
    theirs = {
        "upload": text_of(upload.json),
        "repeat": query_in(repeated),
        "data tab": text_of(visitor.page(f"/d/{later}", "tab=data", its_token)),
        "model": visitor.get(f"/api/datasets/{later}/export/scripts.zip").unpacked,
    }
    assert leaks(theirs) == {}


def rewrite(path, change):
    path.write_text(json.dumps(change(json.loads(path.read_text("utf-8")))), "utf-8")


def store_as_format_1_did(dataset, scales):
    """With the answers of all the scale's columns in its notes, its choices and any template."""
    points = ", ".join(f"“{answer}” {score}" for answer, score in scales[0]["scores"].items() if score)
    kept = ("variables", "has_header", "is_distances", "descriptions")
    notes = {"notes": [f"3 columns of answers were scored: {points}."]}
    rewrite(dataset.folder / "table.json", lambda table: {name: table[name] for name in kept} | notes)
    pooled = {"scores": scales[0]["scores"]}
    rewrite(dataset.folder / "choices.json", lambda choices: {"scales": [choices["scales"][0] | pooled]})
    if (template := dataset.folder / "template.json").exists():
        kept = ("asked", "used", "roles", "last_column")
        rewrite(template, lambda fields: {name: fields[name] for name in kept} | {"scales": scales})


@pytest.mark.parametrize(
    ("kind", "shown"), [("comments", "“Agree” 4"), ("value labels", "“5 = always” 5")], ids=range(2)
)
def test_a_dataset_stored_with_pooled_answers_shows_none_of_an_ignored_column(serve, tmp_path, kind, shown):
    services, visitor = serve()
    first, _ = visitor.upload(FILES[kind](tmp_path), f"ignore={COLUMN}")
    own = measurements(ROWS, 3).join(pd.DataFrame(AGREE[points(5)[:, :3]], columns=["q1", "q2", "q3"]))
    own = own if kind == "comments" else own.assign(q1=3, q2=4, q3=5)
    later, its_token = visitor.upload(csv(own), f"like={first}")
    scales = json.loads((services.store.get(first).folder / "choices.json").read_text("utf-8"))["scales"]
    assert MARKER in text_of(scales)
    for id in (first, later):
        store_as_format_1_did(services.store.get(id), scales)

    _, visitor = serve()  # with nothing in its memory
    seen = everything_at(visitor, first, f"rows={later}&clusters=2")
    assert shown in seen["tab overview"]
    for id in (later, visitor.reread(later, its_token, decimal=".")):
        seen[id] = text_of(visitor.page(f"/d/{id}", "tab=data", its_token))
        seen[f"model of {id}"] = visitor.get(f"/api/datasets/{id}/export/scripts.zip").unpacked
    assert leaks(seen) == {}


def test_every_setting_that_takes_free_text_says_what_it_names():
    assert settings_that_take(texts_about("Blood group", ["A +"])).keys() <= TEXT_SETTINGS.keys()


NAMES = st.text("abé表 :,%&(", min_size=1, max_size=6).map(lambda text: f"{text.strip()}{MARKER}")


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(column=NAMES, levels=st.lists(NAMES, min_size=2, max_size=2, unique=True), data=st.data())
def test_a_new_reading_keeps_a_view_but_for_what_it_says_of_the_ignored_column(visitor, column, levels, data):
    id, token = visitor.upload(csv(measurements(12, 3).assign(**{column: levels * 6})))
    takers = settings_that_take(texts_about(column, levels))
    secret = [(name, data.draw(st.sampled_from(texts))) for name, texts in takers.items()]
    public = [("colours", "445566:north"), ("order", "west"), ("hide", "south"), ("hide", "site: north")]
    query = urlencode([pair for pair in secret if pair[0] not in ("only", "category")] + public)
    reply = visitor.ask("POST", f"/api/datasets/{id}/readings?{query}", token, json={"ignore": [column]})
    assert MARKER not in unquote_plus(query_in(reply))
    assert set(public) <= set(View.from_query(query_in(reply)).settings())
