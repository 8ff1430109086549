from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

from pca_dashboard.view import View
from tests.tables import lapack_pca, measurements, mixed, numbers_of

PATTERNS = np.array(
    [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [4, 3, 2, 1, -1, -2, -3, -3.6],
        [1, -1, -1, 1, 1, -1, -1, 1.1],
        [1, -1, 1, -1, -1, 1, -1, 1],
    ]
)


def month(strengths, seed=0, patterns=PATTERNS):
    random = np.random.default_rng(seed)
    units = patterns / np.linalg.norm(patterns, axis=1, keepdims=True)
    values = 50 + random.normal(0, strengths, (300, 4)) @ units + random.normal(0, 0.05, (300, 8))
    return pd.DataFrame(values, columns=list("abcdefgh")).assign(site=np.resize(["north", "south"], 300))


@pytest.fixture
def repeat(client):
    def upload(table, options):
        return client.post(f"/api/datasets?name=t.csv&{options}", data=table.to_csv(index=False)).json

    def repeat(first, second, query, options="", as_owner=True):
        old = upload(first, options)
        new = upload(second, f"like={old['id']}")
        reply = client.post(
            f"/api/datasets/{new['id']}/repeat?{query}",
            json={"earlier": old["id"], "earlier_token": old["owner_token"] * as_owner},
            headers={"Authorization": f"Bearer {new['owner_token']}"},
        ).json
        assert old["id"] not in str(reply)
        return reply, View.from_query(urlsplit(reply["url"]).query)

    return repeat


NAMED = "scale=0&k=3&names=1:Level&names=2:Slope&names=3:Bend"


def test_names_axes_and_signs_follow_components_that_change_places(repeat, client):
    turned = PATTERNS.copy()
    turned[1, -1] = -4.8  # which the sign rule now makes positive
    first, second = month([9, 4, 2, 0]), month([9, 2, 4, 0], 1, turned)
    reply, view = repeat(first, second, NAMED)
    assert view.named == {0: "Level", 1: "Bend", 2: "Slope"} and (view.x, view.y) == (1, 3)
    (old_values, old_axes, _), (values, axes, _) = (
        lapack_pca(numbers_of(one), 3, scale=False) for one in (first, second)
    )
    assert old_axes[:, 1] @ axes[:, 2] < 0
    shown = np.array(client.get(f"/api/datasets/{reply['id']}/pca?{view.query()}").json["axes"])
    assert (np.diag(old_axes.T @ shown[:, [0, 2, 1]]) > 0.95).all()
    assert reply["components"][1] == {
        "earlier": "PC2",
        "name": "Slope",
        "earlier_share": pytest.approx(old_values[1] / old_values.sum()),
        "now": "PC3",
        "share": pytest.approx(values[2] / values.sum()),
        "congruence": pytest.approx(-old_axes[:, 1] @ axes[:, 2]),
        "alike": True,
    }


def test_a_name_is_dropped_where_another_pattern_has_taken_its_place(repeat):
    reply, view = repeat(month([9, 4, 2, 0]), month([9, 4, 0, 2], 1), NAMED)
    assert view.named == {0: "Level", 1: "Slope"} and not reply["components"][2]["alike"]
    assert reply["lost"] == ["No component here is like “Bend”, so that name is dropped."]


def test_the_view_goes_along_by_name_and_samples_stay_behind(repeat):
    first = month([9, 4, 2, 0])
    second = (
        month([9, 4, 2, 0], 1).iloc[:, ::-1].drop(columns="c").rename(columns=str.upper).assign(extra=1.5)
    )
    query = "transform=log,differences&without_variables=2&without_rows=3-5&selected=9&k=3&rotation=varimax"
    reply, view = repeat(first, second, f"{query}&colour=site&colours=123456:north&adjust=site")
    assert (view.transform, view.k, view.rotation, view.colours) == (
        "log,differences",
        3,
        "varimax",
        ("123456:north",),
    )
    assert (view.colour, view.adjust, view.without_variables, view.without_rows, view.selected) == (
        "SITE",
        "SITE",
        "6",
        "",
        "",
    )
    assert (reply["added"], reply["missing"]) == (["extra"], ["c"]) and "left out 3 samples" in reply["lost"][
        0
    ]


def test_only_the_earlier_files_owner_learns_which_columns_it_ignores(repeat):
    table = measurements().assign(salary=np.arange(60) * 1.5)
    assert repeat(table, table, "", "ignore=salary")[0]["added"] == []
    assert repeat(table, table, "", "ignore=salary", as_owner=False)[0]["added"] == ["salary"]


def test_clusters_and_categories_keep_their_names(repeat):
    query = "clusters=3&cluster_names=1:Low&cluster_names=3:High&category=site&names=1:Size"
    _, view = repeat(mixed(120), mixed(120, seed=1).drop(columns="m2"), query)
    assert (
        view.named_clusters == {0: "Low", 2: "High"}
        and view.named == {0: "Size"}
        and view.category == ("site",)
    )


def test_no_name_goes_to_a_file_that_the_steps_refuse(repeat):
    second = month([9, 4, 2, 0], 1)
    second.loc[0, "a"] = 0
    reply, view = repeat(month([9, 4, 2, 0]), second, f"{NAMED}&transform=log")
    assert not view.names and view.transform == "log" and "logarithm needs values above 0" in reply["lost"][0]


def test_it_needs_the_new_files_token_and_an_earlier_id(client):
    new = client.post("/api/datasets?name=t.csv", data=measurements().to_csv(index=False)).json
    route, owner = f"/api/datasets/{new['id']}/repeat", {"Authorization": f"Bearer {new['owner_token']}"}
    assert client.post(route, json={"earlier": new["id"]}).status_code == 401
    assert client.post(route, json={"earlier": 3}, headers=owner).status_code == 400
    assert client.post(route, json={"earlier": "nothing"}, headers=owner).status_code == 404
