"""Which of a table's last rows are a footer, and which are samples."""

import pytest

from tests.pca_dashboard.reading.structure.clean_table import CLEAN

WORDS = "soil,crop,yield\n" + "clay,rye,low\nsand,oats,high\nclay,oats,low\nsand,rye,high\n" * 2


@pytest.mark.parametrize(
    "footer", ["End\n", "Source field book\n", "* estimated,from,the,plots\n", "Rows: all,5\n", "// done\n"]
)
def test_a_last_row_without_a_samples_values_is_a_footer(read, footer):
    assert len(read(CLEAN + footer)[0].values) == 5


@pytest.mark.parametrize("last", ["Spare,NA,,\n", "Spare plot (wet): north,1.5,20,\n"])
def test_a_last_row_with_values_or_marks_for_them_is_a_sample(read, last):
    assert len(read(CLEAN + last)[0].values) == 6


def test_a_sentence_under_a_table_of_words_is_a_footer(read):
    assert len(read(WORDS + "Collected by the field team\n")[0].values) == 8
