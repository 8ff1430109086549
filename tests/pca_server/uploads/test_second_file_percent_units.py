"""A second file lands on the first one's scale, however each writes its percentages."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.pca_server.uploads.second_file import project
from tests.pca_server.visitor import text_of
from tests.tables import expected_scores
from tests.workbooks import Formatted, xlsx

FIRST, SECOND = np.split(np.random.default_rng(0).uniform(0.05, 0.4, (26, 3)).round(3), [20])


def workbook(shares, code="0%"):
    rows = ([f"S{at}", Formatted(a, code), b, c] for at, (a, b, c) in enumerate(shares.tolist()))
    return xlsx([["name", "yield", "b", "c"], *rows])


def written(shares, factor, sign=""):
    rows = (f"S{at},{factor * a:g}{sign},{b},{c}\n" for at, (a, b, c) in enumerate(shares))
    return ("name,yield,b,c\n" + "".join(rows)).encode()


def signed(shares):
    return written(shares, 100, "%")


def points(shares):
    return written(shares, 100)


def fractions(shares):
    return written(shares, 1)


def stored_by_earlier_rules(visitor, services, content, values):
    """Upload a file, and leave it stored as format 1 was released: with these values, and naming no rules."""
    id, token = visitor.upload(content)
    folder = services.store.get(id).folder
    fields = json.loads((folder / "table.json").read_text())
    released = {name: fields[name] for name in ("variables", "has_header", "is_distances")}
    released["notes"] = services.table(services.store.get(id)).notes
    (folder / "table.json").write_text(json.dumps(released))
    np.save(folder / "earlier.npy", values)
    (folder / "earlier.npy").replace(folder / "values.npy")
    services.jobs.memory.keep_only(set())
    return id, token


def projection(visitor, first, rows):
    return visitor.get(f"/api/datasets/{first}/projection?rows={rows}").json


@pytest.mark.parametrize(
    ("first", "second"),
    [
        *((workbook, other) for other in (signed, points, fractions)),
        *((other, workbook) for other in (signed, points, fractions)),
        (signed, fractions),
        (fractions, signed),
    ],
)
def test_new_rows_and_repeats_land_on_the_first_files_scale(visitor, services, first, second):
    id, _ = visitor.upload(first(FIRST))
    for new in (SECOND, SECOND[:1]):
        assert_allclose(project(visitor, id, second(new))["scores"], expected_scores(FIRST, new))
    on_their_own, _ = visitor.upload(second(SECOND))
    assert_allclose(projection(visitor, id, on_their_own)["scores"], expected_scores(FIRST, SECOND))
    repeat, _ = visitor.upload(second(FIRST), f"like={id}")
    assert_allclose(*(services.table(services.store.get(one)).values for one in (repeat, id)))


def test_a_conversion_by_size_is_said_in_the_open_and_can_be_undone(visitor):
    first, _ = visitor.upload(signed(FIRST))
    made = visitor.send(fractions(SECOND), f"new_rows=1&like={first}").json
    assert "“yield” with a % sign" in text_of(visitor.page(f"/d/{first}", f"rows={made['id']}")["notices"])
    undone = visitor.reread(made["id"], made["owner_token"], **made["questions"][0]["reading"])
    assert_allclose(
        projection(visitor, first, undone)["scores"], expected_scores(FIRST, SECOND / [100, 1, 1])
    )
    assert "% sign" not in text_of(visitor.page(f"/d/{first}", f"rows={undone}")["notices"])


def test_rows_that_are_far_out_stay_so_where_both_files_have_the_sign_or_neither(visitor):
    far = SECOND / [100, 1, 1]
    for write in (signed, points):
        found = project(visitor, visitor.upload(write(FIRST))[0], write(far))
        assert_allclose(found["scores"], expected_scores(FIRST, far))


@pytest.mark.parametrize("second", [workbook, signed, fractions])
def test_a_workbook_stored_as_fractions_takes_new_rows_before_and_after_it_is_read_again(
    visitor, services, second
):
    first, token = stored_by_earlier_rules(visitor, services, workbook(FIRST), FIRST)
    rows, _ = visitor.upload(second(SECOND), f"new_rows=1&like={first}")
    for id in (first, visitor.reread(first, token)):
        assert_allclose(projection(visitor, id, rows)["scores"], expected_scores(FIRST, SECOND))
    small = SECOND[:1] / [100, 1, 1]
    assert_allclose(project(visitor, first, second(small))["scores"], expected_scores(FIRST, small))


def test_rows_that_cannot_be_put_on_an_earlier_readings_scale_get_an_offer_to_read_it_again(
    visitor, services
):
    first, token = stored_by_earlier_rules(visitor, services, workbook(FIRST), FIRST)
    rows, _ = visitor.upload(points(SECOND), f"new_rows=1&like={first}")
    assert "read by an earlier version" in str(projection(visitor, first, rows)["notes"])
    owners, viewers = (
        text_of(visitor.page(f"/d/{first}", f"rows={rows}", one)["notices"]) for one in (token, "")
    )
    assert "Read it again" in owners and "Read it again" not in viewers and "“yield”" in viewers
    found = projection(visitor, visitor.reread(first, token), rows)
    assert_allclose(found["scores"], expected_scores(FIRST, SECOND))
    assert "earlier version" not in str(found["notes"])
