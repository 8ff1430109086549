from urllib.parse import unquote, urlencode

import pytest

from tests.pca_server.visitor import Visitor
from tests.tables import SURVEY


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Trial 2.5 mg", "Trial 2.5 mg"),
        ("Trial 2.5", "Trial 2.5"),
        ("Trial 2.5 mg.CSV", "Trial 2.5 mg"),
        ("St.Louis", "St.Louis"),
        ("counts.v2.tsv.gz", "counts.v2"),
        (".csv", ".csv"),
        ("a/b: c.txt", "a_b_ c"),
    ],
)
def test_an_export_is_named_after_its_dataset_without_the_extensions(client, name, stem):
    visitor = Visitor(client)
    id, _ = visitor.upload(SURVEY.encode(), urlencode({"name": name}))
    disposition = visitor.get(f"/api/datasets/{id}/export/scores.csv").headers["Content-Disposition"]
    assert unquote(disposition.split("UTF-8''")[1]) == f"{stem}-scores.csv"
