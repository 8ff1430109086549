import io
import uuid

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tests.pca_dashboard.reading.sample_files import VALUES


def test_a_parquet_file_may_have_periods_and_uuids(read):
    months = pd.DataFrame(VALUES, pd.period_range("2024-11", periods=3, freq="M"), ["x", "y"])
    table, _ = read(months.to_parquet())
    assert table.samples.tolist() == ["2024-11", "2024-12", "2025-01"] and table.values.tolist() == VALUES
    ids = [uuid.UUID(int=2**120 * at + 10) for at in (1, 2, 3)]
    columns = pa.table({"id": pa.array([one.bytes for one in ids], pa.uuid()), "x": [1.5, 2, 7]})
    pq.write_table(columns, file := io.BytesIO())
    assert read(file.getvalue())[0].samples.tolist() == list(map(str, ids))
