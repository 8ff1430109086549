"""The owner's repairs, from the API to a second file."""

import numpy as np
import pytest

from tests.pca_server.uploads.second_file import all_a_viewer_gets, project

HEAD = "name,batch,a,b,c\n"
ROWS = [
    "Ann,x-1,11,25,",
    "Bob,y-1,27,14,3",
    "Cy,x-2,35,48,8",
    "Di,y-2,44,31,",
    "Ed,x-1,52,66,4",
    "Flo,x-2,68,57,9",
]
TABLE = (HEAD + "\n".join(ROWS)).encode()


def samples(visitor, id):
    return visitor.pca(id).json["samples"]


def means(services, id):
    return np.nanmean(services.table(services.store.get(id)).values, axis=0)


def test_a_row_number_is_no_name_by_which_a_second_file_loses_a_row(visitor):
    rows = [f"{at},{row.partition(',')[2]}" for at, row in enumerate(ROWS, 1)]
    text = (HEAD.replace("name", "id") + "\n".join(rows)).encode()
    id, token = visitor.upload(text)
    id = visitor.reread(id, token, drop=[1])
    assert samples(visitor, id) == [*"13456"] and project(visitor, id, text)["samples"] == [*"123456"]


def test_dropped_rows_add_up_and_a_second_file_loses_those_names(visitor):
    id, token = visitor.upload(TABLE)
    id = visitor.reread(visitor.reread(id, token, drop=[0, 2]), token, drop=[0])
    assert samples(visitor, id) == ["Di", "Ed", "Flo"]
    second = (HEAD + "\n".join(ROWS[::-1])).encode()
    assert project(visitor, id, second)["samples"] == ["Flo", "Ed", "Di"]


def test_rows_without_names_are_dropped_by_their_place_whatever_else_is_kept(visitor, services):
    text = "\n".join(line.partition(",")[2] for line in [HEAD.strip(), *ROWS]).encode()
    id, token = visitor.upload(text)
    id = visitor.reread(id, token, drop=[4])
    id = visitor.reread(id, token, keep_values={"batch": ["x-1", "x-2"]})
    assert means(services, id)[0] == pytest.approx((11 + 35 + 68) / 3)
    assert len(project(visitor, id, text)["scores"]) == 4  # a place says nothing of another file


@pytest.mark.parametrize("drop", [[6], [-1], [], "0", [True], [0, 1, 2, 3, 4]])
def test_rows_that_cannot_be_dropped_are_refused_without_a_draft(visitor, drop):
    id, token = visitor.upload(TABLE)
    reply = visitor.ask("POST", f"/api/datasets/{id}/readings", token, json={"drop": drop})
    assert 400 <= reply.status < 500 and "id" not in reply.json


def test_a_split_a_filter_and_zeros_reach_a_second_file(visitor, services):
    id, token = visitor.upload(TABLE)
    id = visitor.reread(id, token, split={"batch": "-"}, roles={"batch 2": "group"})
    id = visitor.reread(id, token, keep_values={"batch 1": ["x"]})
    id = visitor.reread(id, token, zeros=True, ticked=["c"])
    fitted = visitor.pca(id).json
    assert fitted["samples"] == ["Ann", "Cy", "Ed", "Flo"] and means(services, id)[2] == pytest.approx(21 / 4)
    assert project(visitor, id, TABLE)["scores"] == [pytest.approx(row) for row in fitted["scores"]]


def test_one_column_can_be_taken_out_of_gaps_as_zeros(visitor, services):
    id, token = visitor.upload(TABLE.replace(b"27,14", b"27,"))
    id = visitor.reread(visitor.reread(id, token, gaps="zero"), token, zeros=False, ticked=["c"])
    center = means(services, id)
    assert center[1:] == pytest.approx([(25 + 48 + 31 + 66 + 57) / 6, (3 + 8 + 4 + 9) / 4])


def test_new_rows_without_any_kept_value_are_all_read(visitor):
    id, token = visitor.upload(TABLE)
    id = visitor.reread(id, token, keep_values={"batch": ["x-1", "x-2"]})
    assert project(visitor, id, f"{HEAD}{ROWS[1]}".encode())["samples"] == ["Bob"]


def test_the_owner_of_a_second_file_can_undo_an_inherited_filter(visitor):
    first, token = visitor.upload(TABLE)
    first = visitor.reread(first, token, keep_values={"batch": ["x-1", "x-2"]})
    second, token = visitor.upload(TABLE, f"name=later.csv&like={first}")
    assert len(samples(visitor, second)) == 4
    assert len(samples(visitor, visitor.reread(second, token, keep_values={}))) == 6


def test_a_filter_on_an_ignored_column_is_hidden_from_a_viewer_with_a_file_of_their_own(visitor, services):
    first, token = visitor.upload(TABLE.replace(b"batch", b"secret"))
    first = visitor.reread(first, token, keep_values={"secret": ["x-1", "x-2"]}, roles={"secret": "ignored"})
    second, _ = visitor.upload(TABLE, f"name=later.csv&like={first}")
    dataset = services.store.get(second)
    report = services.report(dataset)
    assert (
        "secret" not in f"{dataset.reading} {report.used} {report.notes} {all_a_viewer_gets(visitor, first)}"
    )
