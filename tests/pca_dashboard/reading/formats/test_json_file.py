import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from pca_dashboard.errors import UserError
from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading

VALUES = [[1.5, 4], [2.25, 9], [7, 3], [0.5, 6]]
NAMES = ["007", "b", "c", "d"]
FRAME = pd.DataFrame(VALUES, columns=["x", "y"]).assign(name=NAMES)[["name", "x", "y"]]
RECORDS = FRAME.to_dict("records")
ROWS = FRAME.to_numpy().tolist()
DOCUMENTS = {
    **{kind: FRAME.to_json(orient=kind) for kind in ("records", "columns", "index", "split", "table")},
    "split with names": FRAME.set_index("name").to_json(orient="split"),
    "lines": FRAME.to_json(orient="records", lines=True).replace("\n", "\r\n\r\n"),
    "lines of lists": "\n".join(map(json.dumps, [["name", "x", "y"], *ROWS])),
    "indented": json.dumps(RECORDS, indent=2),
    "one after another": "".join(json.dumps(record, indent=2) for record in RECORDS),
    "lists": json.dumps(FRAME.to_dict("list") | {"version": 2}),
    "under a key": json.dumps({"count": 4, "tags": ["a"], "results": RECORDS}),
    "deep under keys": json.dumps({"response": {"header": {"code": "00"}, "body": {"items": RECORDS}}}),
    "after a page of facts": json.dumps([{"page": 1, "pages": 1}, RECORDS]),
    "within a lone record": json.dumps([{"data": RECORDS}]),
    "rows under their names": json.dumps({"range": "A1:C5", "values": [["name", "x", "y"], *ROWS]}),
    "rows beside their names": json.dumps({"fields": ["name", "x", "y"], "rows": ROWS}),
    "keys in another order": json.dumps([RECORDS[0], *(dict(reversed(one.items())) for one in RECORDS[1:])]),
    "numbers in quotes": FRAME.astype(str).to_json(orient="records"),
    "UTF-16": json.dumps(RECORDS).encode("utf-16"),
    "a byte-order mark": json.dumps(RECORDS).encode("utf-8-sig"),
}


@pytest.mark.parametrize("kind", DOCUMENTS)
def test_the_usual_shapes_give_the_same_table_without_a_question(read, save, kind):
    table, report = read(DOCUMENTS[kind])
    assert (table.variables, table.samples.tolist()) == (["x", "y"], NAMES)
    assert table.values.tolist() == VALUES and not report.questions
    assert len(raw_preview(save(DOCUMENTS[kind]), Reading()).rows) == 5


def test_bare_rows_of_numbers_are_all_samples(read):
    table, _ = read(json.dumps(VALUES))
    assert table.values.tolist() == VALUES and table.variables == ["V1", "V2"]


def test_lists_beside_the_rows_are_columns_too(read):
    document = {"data": VALUES, "kind": ["u", "v", "u", "v"], "feature_names": ["x", "y"]}
    table, _ = read(json.dumps(document))
    assert table.variables == ["x", "y"] and table.groups["kind"].tolist() == ["u", "v", "u", "v"]


@pytest.mark.parametrize("orient", ["columns", "index"])
@pytest.mark.parametrize(("shape", "is_named"), [((30, 3), True), ((3, 30), False)])
def test_an_object_of_objects_is_read_the_right_way_up(read, orient, shape, is_named):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=shape).round(2)).add_prefix("v")
    table, report = read((frame.add_prefix("s", axis=0) if is_named else frame).to_json(orient=orient))
    assert table.values.tolist() == frame.to_numpy().tolist()
    assert "keys_may_be_swapped" not in [one.kind for one in report.questions]


def test_the_owner_is_asked_where_either_keys_may_name_the_samples(read):
    content = FRAME.set_index("name").to_json()
    table, report = read(content)
    (doubt,) = report.questions
    assert table.values.tolist() == VALUES and not read(content, **doubt.keep)[1].questions
    swapped, report = read(content, **doubt.reading)
    assert swapped.values.T.tolist() == VALUES and not report.questions


def test_objects_are_flattened_and_lists_of_one_length_are_spread(read):
    records = [
        {"id": "a", "size": {"w": 1, "in": {"h": 5}}, "v": [0.1, 0.7], "tags": ["p"], "ok": True},
        {"id": "b", "size": {"w": 4, "in": {"h": 2}}, "v": [0.3, 0.2], "tags": ["p", "q"], "ok": False},
        {"id": "c", "size": {"w": 2}, "v": None, "tags": [], "ok": True},
        {"id": "d", "size": None, "v": [0.9, float("nan")], "ok": False},
    ]
    table, _ = read(json.dumps(records))
    assert table.variables == ["size.w", "size.in.h", "v_1", "v_2"]
    nan = np.nan
    expected = [[1, 5, 0.1, 0.7], [4, 2, 0.3, 0.2], [2, nan, nan, nan], [nan, nan, 0.9, nan]]
    np.testing.assert_array_equal(table.values, expected)
    assert table.groups["ok"].tolist() == ["true", "false"] * 2


def test_lists_of_different_lengths_give_no_variable_and_the_owner_is_told(read):
    lists = [[1], [1, 5], [2], [3]]
    table, report = read(json.dumps([one | {"v": v} for one, v in zip(RECORDS, lists, strict=True)]))
    assert table.variables == ["x", "y"] and any("“v” have 1 to 2 numbers" in text for text in report.notes)


def test_numbers_and_long_ids_keep_every_digit(read):
    values = np.random.default_rng(1).normal(size=(4, 2)) * [1e-200, 1]
    table, _ = read(json.dumps([{"id": 2**70 + at, "v": row} for at, row in enumerate(values.tolist())]))
    assert table.values.tolist() == values.tolist() and table.samples[3] == str(2**70 + 3)


def test_several_tables_are_sheets_and_the_largest_is_read(read):
    content = json.dumps({"sites": [{"p": 1, "q": 5}, {"p": 2, "q": 3}, {"p": 9, "q": 4}], "all": RECORDS})
    table, report = read(content)
    assert report.sheets == ["all", "sites"] and table.variables == ["x", "y"]
    assert read(content, sheet="sites")[0].variables == ["p", "q"]


def test_damage_is_refused_with_its_place(refusal):
    assert "at line 3, character 8" in refusal('{"x": 1}\n{"x": 2}\n{"x": 3')
    assert "nested too deeply" in refusal('{"a":' * 50_000 + "1" + "}" * 50_000)
    assert "damaged" in refusal('[{"\\ud800": 1}, {"\\ud800": 2}]')


def test_a_text_that_names_a_file_is_only_text(read, refusal, save):
    path = str(save(DOCUMENTS["records"]))
    assert refusal(path) and refusal(json.dumps({"$ref": path}))
    assert read(json.dumps([RECORDS[0] | {"name": path}, *RECORDS[1:]]))[0].samples[0] == path


KEYS = st.sampled_from(["a", "b", "0", "1", "columns", "data", "index", ""])
ANY_JSON = st.recursive(
    st.none() | st.booleans() | st.integers(0, 3) | KEYS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=12,
)


@seed(0)
@settings(max_examples=100, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(st.dictionaries(KEYS, ANY_JSON, min_size=1, max_size=3))
def test_any_document_is_read_or_refused_in_words(read, document):
    try:
        read(json.dumps(document))
    except UserError as error:
        assert str(error)


def test_a_swap_is_offered_once_where_the_values_suggest_it_too(read):
    counts = np.random.default_rng(0).poisson(5 * np.arange(1, 21)[:, None] ** 2, (20, 10))
    genes = pd.DataFrame(counts, [f"ENSG{at:011}" for at in range(20)]).add_prefix("ctrl_")
    assert [one.kind for one in read(genes.to_json())[1].questions] == ["samples_in_columns"]
