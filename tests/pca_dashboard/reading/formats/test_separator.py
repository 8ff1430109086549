import pytest

ROWS = range(1, 13)


@pytest.mark.parametrize(
    ("text", "separator"),
    [
        ("Soil survey, north field\n\n" + "".join(f"{i},79;-7,{i}\n" for i in ROWS), ";"),
        ("".join(f"15,{i} -9,13 {i},09\n" for i in ROWS), " "),
        ("".join(f"Kim, J{i};2,{i}\n" for i in ROWS), ";"),
        ("".join(f"sp|P{i}|X_HUMAN\t{i}.5\n" for i in ROWS), "\t"),
        ("".join(f"S{i}\t1.5 {i}.5 2.{i}\n" for i in ROWS), " "),
        ("".join(f"Site {i}," + ",".join(f"{i * j}.5" for j in range(3000)) + "\n" for i in ROWS), ","),
        ("taxon,a,b\n" + "".join(f"k__Bacteria;p__P{i};c__;o__;f__,{i},{i % 5}\n" for i in ROWS), ","),
        ("protein,a\n" + "".join(f"sp|P{i}|X_HUMAN,{i}\n" for i in ROWS), ","),
        ("a;b;c\n" + "".join(f"{i},204,310;{i},500,000;2,{i}00,100\n" for i in ROWS[:9]), ";"),
        ("name;share\n" + "".join(f"Kim, J{i};{i},5%\n" for i in ROWS), ";"),
        ("name,share\n" + "".join(f"Site {i},{i}5%\n" for i in ROWS), ","),
        ("sep=^\na^b\n1^2\n4^3\n", "^"),
    ],
    ids=[
        *("title", "blanks", "names", "accessions", "tab among blanks", "wide", "lineages"),
        *("accessions and commas", "thousands", "percentages", "whole percentages", "declared"),
    ],
)
def test_decimal_commas_and_marks_within_names_do_not_separate(read, text, separator):
    assert read(text)[1].used.separator == separator


def test_rows_saved_in_one_cell_each_are_refused_rather_than_read_without_their_last_column(refusal):
    assert "Text to Columns" in refusal("n;x;y,,,\na;1;2.5,,,\nb;4;3,,,\nc;2;9,,,\n")


def test_a_short_table_is_found_under_a_thousand_lines_of_prose(read):
    prose = "The lamp was warm, and the door was shut\n" * 1000
    table, report = read(prose + "a;b\n" + "".join(f"{i}.5;{i * i % 7}\n" for i in range(40)))
    assert report.used.separator == ";" and table.values.shape == (40, 2)


def test_the_title_of_a_table_of_words_does_not_decide_the_separator(read):
    assert read("Survey\npet;drink\n" + "cat;tea\ndog;milk\ncat;milk\n" * 3)[1].used.separator == ";"


def test_a_footer_with_numbers_does_not_decide_the_separator(read):
    rows = "".join(f"{i}.5;{i * i % 7}\n" for i in ROWS[:6])
    assert read(f"a;b\n{rows}Lots 12,13,14,15\n")[1].used.separator == ";"
