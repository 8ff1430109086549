import io
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse

from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.formats.array_files import npy

VALUES = [[400, 500, 600], [0.1, -99.9, 4], [2.5, 7, 1.1]]


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize("dtype", ["<f8", ">f8", "f4", "f2", "U8"])
def test_every_row_is_a_sample_with_the_digits_that_were_typed(read, save, dtype, order):
    content = npy(np.array(VALUES, dtype, order=order))
    table, _ = read(content)
    assert table.values.tolist() == VALUES and table.variables == ["V1", "V2", "V3"]
    assert raw_preview(save(content), Reading()).rows[1][:2] == ["0.1", "-99.9"]


def test_a_long_array_keeps_its_order_and_every_bit(read):
    values = np.random.default_rng(0).normal(size=(1000, 1, 3))
    assert read(npy(values))[0].values.tobytes() == values.tobytes()


def test_the_fields_of_a_structured_array_are_its_columns(read):
    rows = [("a", 1.5, (1, 5)), ("b", 0.2, (7, 2)), ("c", 4, (3, 3))]
    table, _ = read(npy(np.array(rows, [("name", "U3"), ("x", "f4"), ("v", "i2", 2)])))
    assert table.variables == ["x", "v_1", "v_2"] and table.samples.tolist() == ["a", "b", "c"]
    assert table.values.tolist() == [[1.5, 1, 5], [0.2, 7, 2], [4, 3, 3]]


def test_the_arrays_of_an_npz_file_are_sheets(read):
    np.savez_compressed(file := io.BytesIO(), y=[0, 1, 1], pictures=np.ones((3, 2, 2)), X=VALUES)
    table, report = read(file.getvalue())
    assert report.used.sheet == "X.npy" and table.values.tolist() == VALUES


def test_what_is_no_table_is_refused_by_name(refusal):
    assert "3 dimensions (2 × 3 × 4)" in refusal(npy(np.ones((2, 3, 4))))
    assert "complex128" in refusal(npy(np.ones((3, 3), complex)))
    scipy.sparse.save_npz(file := io.BytesIO(), scipy.sparse.csr_array(VALUES))
    assert "sparse matrix" in refusal(file.getvalue())


def test_a_header_that_claims_too_much_is_refused(refusal):
    assert "cut short" in refusal(
        npy(np.ones((3, 3))).replace(b"(3, 3), }" + b" " * 12, b"(3000000000, 3000), }")
    )


def test_python_objects_are_never_loaded(refusal, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    content = npy(np.array([Trap()]))
    assert "Python objects" in refusal(content)
    assert "damaged" in refusal(content.replace(b"'|O'", b"'O' "))
    assert not (tmp_path / "ran").exists()
