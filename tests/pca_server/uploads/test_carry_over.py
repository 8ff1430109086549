"""A view survives a new reading: by name, with a word on what cannot."""

import io
import zipfile
from dataclasses import dataclass, field
from urllib.parse import parse_qsl, urlsplit

import numpy as np
import pytest

from pca_server.uploads import read_request
from tests.pca_server.visitor import Visitor, text_of
from tests.tables import measurements, mixed

TABLE = measurements(12, 4)
GENES = measurements(6, 9).drop(columns="site").set_index("name").T
SHEET = measurements(6, 9)[["name", "site"]].assign(donor=list("aabbcc"))


@dataclass
class Link:
    """An owner who follows each new reading's link, as the page does."""

    visitor: Visitor
    id: str
    token: str
    query: str = ""
    lost: list = field(default_factory=list)

    def ask(self, method, route, status=201, **body):
        reply = self.visitor.ask(method, f"/api/datasets/{self.id}/{route}?{self.query}", self.token, **body)
        assert reply.status == status, reply.content
        self.id, self.query, self.lost = (
            reply.json["id"],
            urlsplit(reply.json["url"]).query,
            reply.json["lost"],
        )
        self.notes = " ".join(reply.json.get("notes", []))
        return self

    def reread(self, status=201, **changes):
        return self.ask("POST", "readings", status, json=changes)

    def join(self, sheet):
        return self.ask("POST", "sample-sheet", data=csv(sheet))

    @property
    def view(self):
        return dict(parse_qsl(self.query))

    @property
    def pca(self):
        return self.visitor.pca(self.id, self.query).json

    @property
    def heading(self):
        """Of the exported scores: the labels and groups."""
        text = self.visitor.get(f"/api/datasets/{self.id}/export/scores.csv").content.decode("utf-8-sig")
        return text.splitlines()[0].replace('"', "").split(",")[:-2]


def csv(table, **options):
    return table.to_csv(**{"index": False, **options}).encode()


@pytest.fixture
def opened(visitor, monkeypatch):
    monkeypatch.setattr(
        read_request, "is_packed", lambda path: False
    )  # spares a child process for each reading
    return lambda content, query="", options="": Link(visitor, *visitor.upload(content, options), query)


def archive(**tables):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        for name, content in tables.items():
            file.writestr(name, content)
    return packed.getvalue()


def test_on_another_sheet_the_same_names_stay_left_out_and_the_others_are_named(opened):
    other = TABLE.iloc[:0:-1, ::-1].drop(columns="m4")
    query = "without_rows=1,3&without_variables=2,4&selected=5&sample=5&colour=m4&flip=2"
    link = opened(archive(one=csv(TABLE), two=csv(other)), query, "sheet=one").reread(sheet="two")
    assert link.pca["variables"] == ["m3", "m1"]
    assert link.pca["samples"] == [f"s{number}" for number in (12, 11, 10, 9, 8, 7, 6, 5, 4, 2)]
    assert (link.view["selected"], link.view["sample"], link.view["flip"]) == ("8", "8", "2")
    assert link.lost == [
        "“m4” is not shown here, so the charts no longer use it.",
        "Not found here, so no longer left out: m4.",
        "Not found here, so no longer left out: s1.",
    ]


@pytest.mark.parametrize("labelled", [True, False])
def test_what_is_left_out_stays_out_when_a_header_takes_the_first_row(opened, labelled):
    table = TABLE.drop(columns="site" if labelled else ["site", "name"])
    link = opened(csv(table, header=False), "without_rows=5&without_variables=2", "header=0").reread(header=1)
    kept = table.drop(index=[0, 4], columns="m2").select_dtypes("number")
    assert link.pca["eigenvalues"] == pytest.approx(np.linalg.eigvalsh(kept.corr())[::-1])
    assert link.lost == []
    assert (link.reread(header=0).view["without_rows"], link.view["without_variables"]) == ("5", "2")


def test_rows_without_names_are_not_guessed_on_another_sheet(opened):
    one, two = (csv(measurements(12, 4, seed=seed).iloc[:, 2:]) for seed in (1, 2))
    link = opened(archive(one=one, two=two), "without_rows=3", "sheet=one").reread(sheet="two")
    assert len(link.pca["samples"]) == 12 and link.lost == ["Not found here, so no longer left out: row 3."]


@pytest.mark.parametrize("refused", [{"separator": ";"}, {"sheet": "words"}])
def test_a_view_waits_out_refused_readings(opened, refused):
    query = "scale=0&transform=snv&missing=mean&without_variables=2&without_rows=3&colour=m1&k=1"
    link = opened(archive(one=csv(TABLE), words="a,b\nx,y\nz,w\n"), query, "sheet=one")
    before = link.pca
    link.reread(422, **refused).reread(422, decimal=",").reread(separator=",", sheet="one", decimal=".")
    assert link.pca == before and link.view["colour"] == "m1" and link.lost == []


def test_a_role_follows_its_column_through_another_header_and_a_refused_reading(opened):
    table = TABLE.iloc[:, 2:].assign(m1=np.arange(12) % 3 + 7)
    link = opened(csv(table, header=False), "colour=V1", "header=0").reread(roles={"V1": "group"})
    link.reread(422, separator=";").reread(separator=",", header=1)
    assert len(link.pca["variables"]) == 3 and link.heading[-1] == link.view["colour"] == "7"
    assert len(link.reread(roles={"7": "variable"}).reread(header=0).pca["variables"]) == 4


def test_a_role_and_a_left_out_variable_follow_their_columns_through_another_encoding(opened):
    table = TABLE.rename(columns={"m1": "Größe", "m2": "Länge"})
    link = opened(csv(table), "without_variables=2").reread(roles={"Größe": "group"})
    assert link.reread(encoding="windows-1252").pca["variables"] == ["m3", "m4"]
    assert "Größe".encode().decode("windows-1252") in link.heading


def test_swapping_twice_keeps_the_sample_sheet_its_roles_and_what_was_left_out(opened):
    link = opened(csv(GENES, index=True), "without_rows=2&without_variables=3", "transpose=1")
    before = link.join(SHEET).reread(roles={"donor": "ignored"}).pca
    link.reread(transpose=False)
    assert (
        "s2" not in link.pca["variables"] and "m3" not in link.pca["samples"] and "not joined" in link.notes
    )
    assert link.reread(transpose=True).pca == before and link.heading[1:] == ["site"]


def test_a_sample_sheet_that_does_not_fit_another_sheet_waits_or_can_be_removed(opened):
    numbers = TABLE.drop(columns="site")
    content = archive(one=csv(numbers), two=csv(numbers.assign(name="x" + numbers.name)), words="a\nx\n")
    link = opened(content, options="sheet=one").join(TABLE[["name", "site"]]).reread(sheet="two")
    assert link.heading == ["name"] and "not joined" in link.notes
    assert link.reread(sheet="one").heading == ["name", "site"]
    draft = link.reread(422, sheet="words")
    assert "Replace the sample sheet" in text_of(link.visitor.page(f"/d/{draft.id}", token=link.token))
    assert link.ask("DELETE", "sample-sheet", 422).reread(sheet="one").heading == ["name"]


class TestNewRows:
    @pytest.fixture
    def link(self, opened, visitor):
        link = opened(csv(TABLE), options="ignore=m4")
        rows, _ = visitor.upload(csv(measurements(5, 4, seed=9)), f"like={link.id}&new_rows=1")
        link.query = f"rows={rows}"
        return link

    def projected(self, link):
        return link.visitor.get(f"/api/datasets/{link.id}/projection?{link.query}").json

    def test_they_stay_projected_as_roles_change(self, link):
        before = self.projected(link)["scores"]
        assert len(self.projected(link.reread(roles={"m1": "group"}))["scores"]) == 5
        assert self.projected(link.reread(roles={"m1": "variable"}))["scores"] == before

    def test_they_hide_a_column_that_is_now_ignored(self, link, visitor):
        link.reread(roles={"m1": "ignored"})
        assert visitor.pca(link.view["rows"]).json["variables"] == ["m2", "m3"] and link.lost == []

    def test_they_never_show_a_column_that_they_hid(self, link):
        assert "rows" not in link.reread(roles={"m4": "variable"}).view
        assert "Project them again" in link.lost[0]

    def test_an_unrelated_file_that_shows_a_column_now_ignored_leaves_the_link(self, link, visitor):
        link.query = f"rows={visitor.upload(csv(TABLE))[0]}"
        assert "rows" in link.reread(roles={"m2": "group"}).view
        assert "rows" not in link.reread(roles={"m1": "ignored"}).view and link.lost


def test_a_view_moves_to_an_existing_reading_of_the_same_file_alone(opened):
    link, other = opened(csv(TABLE)), opened(csv(TABLE))
    new = link.visitor.reread(link.id, link.token, roles={"m1": "group"})
    reply = link.visitor.ask("POST", f"/api/datasets/{link.id}/readings/{other.id}", link.token)
    assert reply.status == 400 and "another file" in reply.error
    link.query = "without_variables=3"
    assert link.ask("POST", f"readings/{new}").pca["variables"] == ["m2", "m4"]


def test_a_category_goes_on_taking_part_while_it_is_a_group(opened):
    link = opened(csv(mixed()), "category=drink&rotation=varimax").reread(roles={"m1": "ignored"})
    assert "drink: cocoa" in link.pca["variables"] and link.view["rotation"] == "varimax" and not link.lost
    link.reread(roles={"drink": "ignored"})
    assert link.pca["variables"] == ["m2", "m3"]
    assert link.lost == ["Not a group here, so no longer taking part: drink."]


def test_filters_adjustments_clusters_and_selections_go_along_by_name(opened):
    query = (
        "only=site: north&only=site: "
        "west&adjust=sugar&clusters=2&cluster_names=1:Low&selections=3-4:Two&colour=Cluster"
    )
    link = opened(csv(mixed()), query).reread(roles={"drink": "ignored"})
    assert not link.lost and len(link.pca["samples"]) == 40
    kept = [link.view[name] for name in ("adjust", "cluster_names", "selections", "colour")]
    assert kept == ["sugar", "1:Low", "3-4:Two", "Cluster"]
    link.reread(roles={"site": "ignored", "sugar": "ignored"})
    assert len(link.pca["samples"]) == 60 and "adjust" not in link.view
    assert all(words in " ".join(link.lost) for words in ("no longer adjusted", "no longer narrowed"))
