import numpy as np
import pytest
import scipy.sparse

from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.formats.array_files import mat

VALUES = [[400, 500], [0.1, -99.9], [0, 7]]
FILES = {
    "version 7": mat(X=VALUES),
    "version 6": mat(False, X=VALUES),
    "single precision": mat(X=np.float32(VALUES)),
    "sparse": mat(X=scipy.sparse.csc_array(VALUES)),
    "within a struct": mat(study={"title": "Corn", "raw": {"X": VALUES}}),
    "beside other things": mat(n=3, title="Corn", cells=np.array([1, "a"], object), X=VALUES, z=[1j, 2j]),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_matrix_is_read_however_it_was_saved(read, save, kind):
    table, report = read(FILES[kind])
    assert table.values.tolist() == VALUES and not report.sheets
    assert raw_preview(save(FILES[kind]), Reading()).rows[1] == ["0.1", "-99.9"]


def test_several_arrays_are_sheets_and_the_largest_matrix_is_read(read, refusal):
    content = mat(cube=np.ones((2, 3, 4)), axis=[1, 5], test=VALUES, train=[*VALUES, [3, 1]])
    table, report = read(content)
    assert report.sheets == ["train", "test", "axis", "cube"] and len(table.values) == 4
    assert read(content, sheet="test")[0].values.tolist() == VALUES
    assert "“cube” has 3 dimensions" in refusal(content, sheet="cube")


@pytest.mark.parametrize("names", [np.array(["a", "bb", ""], object), ["a", "bb", " "]])
def test_vectors_of_one_length_are_the_columns_of_a_table(read, names):
    table, _ = read(mat(name=names, weight=[[400], [0.1], [0]], height=[500, -99.9, 7]))
    assert table.variables == ["weight", "height"] and table.values.tolist() == VALUES
    assert table.samples.tolist()[:2] == ["a", "bb"]


def test_what_cannot_be_read_is_refused_by_name(refusal):
    assert "'-v7'" in refusal(b"MATLAB 7.3 MAT-file".ljust(512) + b"\x89HDF")
    assert "Cell arrays" in refusal(mat(cells=np.array([[1, "a"], [2, "b"]], object)))
