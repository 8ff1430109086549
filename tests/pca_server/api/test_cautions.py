"""What the reader knows to limit the result is shown openly, to viewers too."""

import struct

import pandas as pd
import pyreadstat

from tests.pca_server.visitor import text_of


def test_a_viewer_is_told_that_the_analysis_is_unweighted(visitor, tmp_path):
    table = pd.DataFrame({"a": [1.5, 4, 2, 8], "b": [7.5, 1, 3, 2], "secret_factor": [0.5, 2, 1.5, 1]})
    pyreadstat.write_sav(table, path := tmp_path / "survey.sav")
    content = path.read_bytes()
    id, _ = visitor.upload(content[:76] + struct.pack("<i", 3) + content[80:], "name=survey.sav")
    page = visitor.page(f"/d/{id}")
    assert "the analysis is unweighted" in text_of(page["notices"])
    assert "secret_factor" not in text_of(page)
