import numpy as np

from pca_dashboard.reading import raw_preview
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.sample_files import ROWS, xlsx


def test_the_preview_shows_the_rows_before_an_open_quotation(save):
    assert raw_preview(save('x,y\n1,2\n"3,4\n'), Reading()).rows == [["x", "y"], ["1", "2"]]


def test_the_preview_shows_the_corner_as_it_is_split(save):
    preview = raw_preview(save("Title\n" + "a;" * 40 + "b\n" + ("1,5;" * 40 + "2\n") * 50), Reading())
    assert np.shape(preview.rows) == (30, 30)
    assert [row[:2] for row in preview.rows[:3]] == [["Title", ""], ["a", "a"], ["1,5", "1,5"]]
    assert (preview.used.separator, preview.used.decimal, preview.used.skip, preview.used.header) == (
        ";",
        ",",
        1,
        1,
    )


def test_the_preview_offers_the_sheets_when_the_chosen_one_is_unknown(save):
    assert raw_preview(save(xlsx({"A": ROWS, "B": ROWS})), Reading(sheet="C")).sheets == ["A", "B"]


def test_the_preview_shows_a_file_with_an_open_quotation(save):
    assert raw_preview(save('a,b\n1,2\n"3,4\n"5",6\n'), Reading()).rows[:2] == [["a", "b"], ["1", "2"]]
