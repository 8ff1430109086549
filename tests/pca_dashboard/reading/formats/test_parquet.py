import io
import uuid

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.pca_dashboard.reading.sample_files import VALUES


def test_a_parquet_file_may_have_periods_and_uuids(read):
    months = pd.DataFrame(VALUES, pd.period_range("2024-11", periods=3, freq="M"), ["x", "y"])
    table, _ = read(months.to_parquet())
    assert table.samples.tolist() == ["2024-11", "2024-12", "2025-01"] and table.values.tolist() == VALUES
    ids = [uuid.UUID(int=2**120 * at + 10) for at in (1, 2, 3)]
    columns = pa.table({"id": pa.array([one.bytes for one in ids], pa.uuid()), "x": [1.5, 2, 7]})
    pq.write_table(columns, file := io.BytesIO())
    assert read(file.getvalue())[0].samples.tolist() == list(map(str, ids))


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO(), row_group_size=2)
    return file.getvalue()


@pytest.mark.parametrize(
    "kind", [pa.list_(pa.float32()), pa.large_list(pa.float64()), pa.list_(pa.float32(), 2)]
)
def test_lists_of_one_length_are_spread(read, kind):
    lists = pa.array([[0.1, -99.9], [2.5, None], [7, 3], [4, 1]], kind)
    table, _ = read(parquet(name=list("abcd"), v=lists, z=[5, 1, 8, 2]))
    assert table.variables == ["v_1", "v_2", "z"] and table.samples.tolist() == list("abcd")
    np.testing.assert_array_equal(table.values, [[0.1, -99.9, 5], [2.5, np.nan, 1], [7, 3, 8], [4, 1, 2]])


def test_a_missing_list_leaves_the_other_rows_in_place(read):
    table, _ = read(parquet(v=[None, [1.5, 2], [], [7, 3]], z=[5, 1, 8, 2]))
    np.testing.assert_array_equal(table.values[:, 0], [np.nan, 1.5, np.nan, 7])


def test_lists_of_different_lengths_give_no_variable_and_the_owner_is_told(read):
    table, report = read(parquet(v=[[1.0], [2.0], [7.0, 3.0]], tags=[["a"], None, ["a", "b"]], z=[5, 1, 8]))
    assert (
        table.variables == ["z"]
        and sum("numbers, so they are read as text" in one for one in report.notes) == 1
    )


def test_records_are_refused_by_their_column(refusal):
    assert "“r” holds records" in refusal(parquet(r=[{"a": 1}, {"a": 2}]))
