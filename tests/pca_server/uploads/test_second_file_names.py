"""A second file keeps its samples' names under another heading, and shows nothing that the first ignores."""

from urllib.parse import parse_qs, urlsplit

import pytest

from tests.pca_server.uploads.second_file import all_a_viewer_gets, csv, project
from tests.tables import measurements

FIRST = measurements(20).assign(name=[f"S{at}" for at in range(20)])
SECOND = measurements(4, seed=5).assign(name=["S31", "S32", "S33", "S34"])
PEOPLE = [f"Zq{letter} Marker" for letter in "abcdefghijklmnopqrst"]


@pytest.mark.parametrize("heading", ["Specimen", "Whatever", ""])
@pytest.mark.parametrize("ignores", [False, True])
@pytest.mark.parametrize("rows", [1, 4])
def test_the_names_are_found_under_any_heading(visitor, heading, ignores, rows):
    first, _ = visitor.upload(csv(FIRST.assign(patient=PEOPLE) if ignores else FIRST))
    later = SECOND.assign(who=PEOPLE[:4]) if ignores else SECOND
    found = project(visitor, first, csv(later.rename(columns={"name": heading})[:rows]))
    assert found["samples"] == ["S31", "S32", "S33", "S34"][:rows]


def test_numbers_are_found_as_names_and_so_are_the_headings_of_a_swapped_file(visitor):
    first, _ = visitor.upload(csv(FIRST.assign(name=range(101, 121)).rename(columns={"name": "ID"})))
    later = SECOND.assign(name=[907, 903, 911, 950]).rename(columns={"name": "Vial"})
    assert project(visitor, first, csv(later))["samples"] == ["907", "903", "911", "950"]
    swapped = csv(SECOND.drop(columns="site").set_index("name").T, index=True)
    assert project(visitor, visitor.upload(csv(FIRST))[0], swapped)["samples"] == SECOND.name.tolist()


@pytest.mark.parametrize("heading", ["patient", "Sample", "Whatever"])
@pytest.mark.parametrize("secrets", [PEOPLE, [f"S77{at:02}77" for at in range(20)]])
def test_an_ignored_column_never_stands_in_for_the_names(visitor, heading, secrets):
    first, _ = visitor.upload(csv(FIRST.assign(patient=secrets)), "ignore=patient")
    later = SECOND.assign(name=secrets[:4]).rename(columns={"name": heading})
    rows, _ = visitor.upload(csv(later), f"new_rows=1&like={first}")
    assert secrets[1] not in all_a_viewer_gets(visitor, rows) + all_a_viewer_gets(
        visitor, first, f"rows={rows}"
    )


def test_names_that_may_be_an_ignored_column_wait_for_their_owners_word(visitor):
    first, _ = visitor.upload(csv(FIRST.assign(patient=PEOPLE)))
    later = SECOND.assign(name=list("wxyz")).rename(columns={"name": "Specimen"})
    made = visitor.send(csv(later), f"new_rows=1&like={first}").json
    named = visitor.reread(made["id"], made["owner_token"], **made["questions"][0]["reading"])
    assert visitor.get(f"/api/datasets/{first}/projection?rows={named}").json["samples"] == list("wxyz")


def test_ignoring_the_first_files_names_hides_the_new_rows_names_too(visitor):
    first, token = visitor.upload(csv(FIRST))
    rows, _ = visitor.upload(csv(SECOND.rename(columns={"name": "Specimen"})), f"new_rows=1&like={first}")
    assert "S32" in all_a_viewer_gets(visitor, first, f"rows={rows}")
    route = f"/api/datasets/{first}/readings?rows={rows}"
    made = visitor.ask("POST", route, token, json={"roles": {"name": "ignored"}}).json
    (rows,) = parse_qs(urlsplit(made["url"]).query)["rows"]
    seen = all_a_viewer_gets(visitor, made["id"], f"rows={rows}") + all_a_viewer_gets(visitor, rows)
    assert "S32" not in seen and "Specimen" not in seen
