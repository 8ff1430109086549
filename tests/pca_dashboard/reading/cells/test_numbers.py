import numpy as np
import pyarrow as pa
import pytest

from pca_dashboard.reading.cells.numbers import MISSING, WORD, parse


@pytest.mark.parametrize(
    ("text", "decimal", "value"),
    [
        *[
            ("+1.5", ".", 1.5),
            (".5", ".", 0.5),
            ("1E-3", ".", 0.001),
            ("1.5D+02", ".", 150),
            ("−2.5", ".", -2.5),
        ],
        *[
            ("(2.5)", ".", -2.5),
            ("2.5-", ".", -2.5),
            ("▲30", ".", -30),
            ("- 4", ".", -4),
            ("１２．５", ".", 12.5),
        ],
        *[
            ("1,234.5", ".", 1234.5),
            ("1,234", ".", 1234),
            ("12,34,567", ".", 1234567),
            ("1'234.5", ".", 1234.5),
        ],
        *[
            ("1.234,5", ",", 1234.5),
            ("1,234", ",", 1.234),
            ("1.234", ",", 1234),
            ("1\u202f234,5", ",", 1234.5),
        ],
        *[
            ("1,5E3", ",", 1500),
            ("0,123", ".", 0.123),
            ("2.5", ",", 2.5),
            ("12%", ".", 12),
            ("-$1,200", ".", -1200),
        ],
        *[
            ("($5.50)", ".", -5.5),
            ("3,5 €", ",", 3.5),
            ("1,200원", ".", 1200),
            ("₩900", ".", 900),
            ("25℃", ".", 25),
        ],
        *[
            ("12 kg", ".", 12),
            ('="12"', ".", 12),
            ("0.30000000000000004", ".", 0.1 + 0.2),
            ("5e-324", ".", 5e-324),
        ],
    ],
)
def test_numbers_are_read_as_people_write_them(text, decimal, value):
    assert parse(pa.array([text]), decimal)[0].tolist() == [value]


@pytest.mark.parametrize(
    "text", ["1-2", "1.2.3", "10²", "12G", "0x10", "1_000", "1e999", "1 2", "3/4", "12:3"]
)
def test_near_numbers_are_words(text):
    values, kinds = parse(pa.array(["1", text]), ".")
    assert np.isnan(values[1]) and kinds[1] == WORD


@pytest.mark.parametrize(
    "text", ["NA", "nan", "#DIV/0!", "#WERT!", "-", ".", "k.A.", "결측", "欠損", "－", ": c", "-Inf"]
)
def test_missing_marks(text):
    assert parse(pa.array([text]), ".")[1].tolist() == [MISSING]


@pytest.mark.parametrize(
    ("text", "column", "noted"),
    [
        ('a,b\n"1,395",1\n477,2\n', [1395, 477], True),
        ("a;b\n1,395;1\n2,477;2\n", [1.395, 2.477], True),
        ("a;b\n1.395;1\n477;2\n", [1.395, 477], True),
        ("a\tb\n12.125\t1\n250\t2\n", [12.125, 250], True),
        ("a\tb\n1.395\t1\n2.477\t2\n", [1.395, 2.477], True),
        ("a;b\n1.395;1,5\n2.477;2\n", [1395, 2477], True),
        ("a,b\n1.395,1\n477,2\n", [1.395, 477], False),
        ("a;b;c\n1.395;1,5;0,5\n2.5;2,5;1\n", [1.395, 2.5], True),
        ("a\n1,5\n2,25\n3\n", [1.5, 2.25, 3], False),
    ],
)
def test_a_mark_before_three_digits_follows_the_evidence_and_is_noted(read, text, column, noted):
    table, _ = read(text)
    assert table.values[:, 0].tolist() == column
    assert any("mark" in note for note in table.notes) == noted


def test_the_owner_can_set_the_decimal_mark(read):
    assert read("a;b\n1,395;1\n2,477;2\n", decimal=".")[0].values[:, 0].tolist() == [1395, 2477]


def test_a_stray_word_is_a_missing_cell_and_the_note_says_where(read):
    table, _ = read("a,b\n1,2\n3,about 4\n5,6\n7,oops\n2,1\n4,4\n")
    assert np.isnan(table.values[:, 1]).tolist() == [False, True, False, True, False, False]
    assert "“about 4” in “b” (row 3)" in table.notes[0]


def test_many_values_below_a_limit_leave_a_variable_a_variable(read):
    table, _ = read("a,lead\n1,<0.1\n3,0.4\n5,<0.2\n7,0.9\n2,<0.05\n")
    assert table.variables == ["a", "lead"] and "3 values" in table.notes[0]


@pytest.mark.parametrize("cells", [["5 kg", "300 mg", "2 kg", "1 kg"], ["1,2", "3", "1,3,4", "2"]])
def test_mixed_units_and_ticked_boxes_are_not_numbers(read, cells):
    table, _ = read("a\tb\n" + "".join(f"{i * i}.5\t{cell}\n" for i, cell in enumerate(cells)))
    assert table.variables == ["a"]


def test_missing_codes_match_by_text_and_by_value(read):
    text = "a,b\n1,-999.0\n3,refused\n5,6\n-999,7\n2,1\n"
    table, _ = read(text, missing_codes=("-999", "refused"))
    assert np.argwhere(np.isnan(table.values)).tolist() == [[0, 1], [1, 1], [3, 0]]
