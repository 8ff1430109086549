"""Files that are cut short, or in which some bytes have changed."""

import json
import random
import struct

import numpy as np
import pandas as pd
import pyreadstat
import pytest
import scipy.sparse

from pca_dashboard.errors import UserError
from pca_dashboard.reading import is_packed, read_table
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.formats.array_files import mat, npy, rds

VALUES = [[1.5, 4], [2.25, 9], [7, 3]]
FRAME = pd.DataFrame(VALUES, columns=["X", "Y"])
# An integer vector of six values, and its attribute with the name "dim" and the value 3, 2.
R_MATRIX = (
    rds(0x20D, 6, 1, 5, 2, 8, 3, 4, 0x402, 1, 0x40009, 3) + b"dim" + struct.pack(">5i", 13, 2, 3, 2, 254)
)
FILES = {
    "html": FRAME.to_html().encode(),
    "json": json.dumps({"rows": [{"v": row, "in": {"x": row[0]}} for row in VALUES]}).encode(),
    "npy": npy(np.array(VALUES)),
    "mat": mat(X=VALUES),
    "mat of a struct": mat(False, s={"X": VALUES, "names": np.array(["a", "b"], object), "title": "abc"}),
    "sparse mat": mat(False, X=scipy.sparse.csc_array(VALUES)),
    "rds": R_MATRIX,
}


@pytest.fixture(params=[*FILES, "por"])
def content(request, tmp_path):
    if request.param in FILES:
        return FILES[request.param]
    pyreadstat.write_por(FRAME, tmp_path / "file")
    return (tmp_path / "file").read_bytes().rstrip(b"Z\r\n") + b"Z"


def test_a_whole_file_is_read_in_a_process_of_its_own(read, save, content):
    assert len(read(content)[0].values) == 3 and is_packed(save(content))


def test_a_file_that_is_cut_short_is_refused(refusal, content):
    end = content.rfind(b"</tr>") if b"</tr>" in content else len(content)
    for lost in (1, 2, 3, 5, 8, 13, 21, 34):
        assert refusal(content[: end - lost])


def test_a_file_with_changed_bytes_is_read_or_refused_in_words(save, content):
    chance = random.Random(0)
    for _ in range(40):
        changed = bytearray(content)
        changed[chance.randrange(len(content))] ^= 1 << chance.randrange(8)
        try:
            read_table(save(bytes(changed)), Reading())
        except UserError as error:
            assert str(error)


def test_a_matlab_array_with_an_unknown_type_or_a_false_size_is_refused(refusal):
    plain = mat(False, X=VALUES)
    assert "damaged" in refusal(plain.replace(struct.pack("<2I", 9, 48), struct.pack("<2I", 200, 48)))
    cells = mat(False, c=np.array([1, "a", 2], object))
    assert "damaged" in refusal(
        cells.replace(struct.pack("<4I", 5, 8, 1, 3), struct.pack("<4I", 5, 8, 1, 2**30))
    )
