"""The owner's view of the file as it stands, and the list of repairs."""

import io
import json

import pytest

from layouts.context import PageContext
from layouts.tabs.data_file import FileRows, file_card
from layouts.tabs.data_repairs import repairs
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.uploads import intake
from pca_server.uploads.rereading import reread
from tests.pca_dashboard.reading.sample_files import xlsx

TEXT = "Title\n\nplot,site,a,b\nP_1,n,1.5,2\nP_2,n,2.5,\nP_3,s,4,1\nP_4,s,3,7\nP_5,w,6,3\nP_6,n,1,9\n"
TEXT += "P_7,s,8,4.5\nP_8,n,2,6\nSource: field book\n"


@pytest.fixture
def owner(services):
    def owner(content, **options):
        incoming = intake.Incoming(io.BytesIO(content), len(content))
        dataset, _ = intake.upload(services, incoming, "table", Reading(**options))
        return PageContext(services, dataset, View(), is_owner=True, is_local=True)

    return owner


def rows_of(context):
    return next((part for part in file_card(context)._traverse() if isinstance(part, FileRows)), None)


def without_excerpt(context):
    """Earlier releases stored only the preview."""
    (context.dataset.folder / "choices.json").write_text("{}")
    return context


def test_each_row_says_what_became_of_it(owner):
    states = [row["state"] for row in rows_of(owner(TEXT.encode(), drop_rows=[5])).rows]
    assert states == ["skipped", "empty", "header", "read", "dropped", *["read"] * 6, "outside"]


def test_a_text_file_of_an_earlier_release_shows_its_first_lines(owner):
    shown = rows_of(without_excerpt(owner(TEXT.encode())))
    assert (shown.rows[2]["number"], shown.rows[2]["cells"][0], shown.file["end"]) == (3, "plot", None)


def test_a_sheet_of_an_earlier_release_is_not_given_row_numbers_that_may_be_wrong(owner):
    sheet = xlsx({"A": [["a", "b"], [1, 2], [4, 3], [2, 9]]}, corner=(5, 0))
    assert rows_of(owner(sheet)).rows[0]["number"] == 6
    earlier = without_excerpt(owner(sheet))
    assert rows_of(earlier) is None and "Read it again" in str(file_card(earlier))


REPAIRS = {
    "first_row": 5,
    "last_row": 10,
    "drop_rows": (6,),
    "drop_samples": (7,),
    "split": {"plot": "_"},
    "keep_values": {"site": ("n", "s", "w")},
    "drop_values": {"plot": ("P_5",)},
    "zero_columns": ("b",),
}


@pytest.mark.parametrize("options", [REPAIRS, REPAIRS | {"last_row": 99}], ids=["readable", "refused"])
def test_each_repair_has_a_button_that_undoes_it_alone(owner, services, options):
    context = owner(TEXT.encode(), **options)
    assert bool(context.dataset.error) == (options["last_row"] == 99)
    undone = []
    for chip in repairs(context).children:
        reading = reread(services, context.dataset, json.loads(chip.children[1].value)).reading
        undone += [name for name in options if not getattr(reading, name)]
    assert sorted(undone) == sorted(options)
