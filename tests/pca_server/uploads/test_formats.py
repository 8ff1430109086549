"""The formats that are parsed in a child process, as they are uploaded."""

import numpy as np
import pandas as pd
import pytest

from tests.pca_dashboard.reading.formats.array_files import mat, npy

FRAME = pd.DataFrame({"x": [1.5, 2.25, 7], "y": [4, 9, 3]})
FILES = {
    "html": FRAME.to_html(index=False).encode(),
    "json": FRAME.to_json(orient="records").encode(),
    "mat": mat(X=FRAME.to_numpy()),
    "npy": npy(np.array(FRAME)),
}


@pytest.mark.parametrize("kind", FILES)
def test_a_file_is_accepted_whole_and_refused_when_it_is_cut_short(serve, kind):
    _, visitor = serve()
    assert visitor.send(FILES[kind]).status == 201
    assert visitor.send(FILES[kind][:-35]).status == 422
