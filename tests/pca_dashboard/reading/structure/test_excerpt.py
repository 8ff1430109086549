"""What the excerpt of a file says of rows that later steps leave out, and of a triangle."""

from pca_dashboard.reading import read_table
from pca_dashboard.table import Choices, Reading
from tests.pca_dashboard.reading.structure.clean_table import CLEAN


def test_a_row_of_totals_is_not_marked_as_a_sample(save):
    choices = Choices()
    read_table(save(CLEAN + "Total,12.5,130,24\n"), Reading(), choices=choices)
    assert choices.excerpt.samples == [2, 3, 4, 5, 6]


def test_a_triangle_of_distances_ends_at_the_last_row(save):
    text = ",Oslo,Rome,Bern\nOslo,0\nRome,2007,0\nBern,1457,689,0\nmean,1732,1348,1073,5\n"
    choices = Choices()
    table, _ = read_table(save(text), Reading(last_row=4), choices=choices)
    assert table.is_distances and table.variables == ["Oslo", "Rome", "Bern"]
    assert choices.excerpt.span == (1, 4)
