"""One table, saved with everything that people put around it."""

import numpy as np
import pytest

from tests.pca_dashboard.reading.structure.clean_table import BODY, CLEAN, HEAD, VALUES

BLANKS = CLEAN.replace(",", " ")
FORMS = {
    "title": "Soil survey\n" + CLEAN,
    "padded title": "Soil survey,,,\n,,,\n" + CLEAN,
    "settings": "Exported,2024-01-31\nRows,5\nOperator,Kim\n" + CLEAN,
    "padded settings": "Rows,5,,\nOperator,Kim,,\n" + CLEAN,
    "long preamble": "".join(f"Setting number {i} is on\n" for i in range(40)) + CLEAN,
    "comments": "# run 3, day 2, site A, wet\n# more\n" + CLEAN,
    "commented header": "# made by a script\n#" + CLEAN,
    "comment within": CLEAN.replace("S3", "# second day\nS3"),
    "separator line": "sep=;\n" + CLEAN.replace(",", ";"),
    "units": HEAD + ",cm,g,mm\n" + BODY,
    "named units": HEAD + "unit,[cm],[g],[mm]\n" + BODY,
    "double-spaced, with units": (HEAD + ",cm,g,mm\n" + BODY).replace("\n", "\n\n"),
    "a gap before Qualtrics' JSON": HEAD + "\n{0},{1},{2},{3}\n" + BODY,
    "one unit": HEAD + ",,,mm\n" + BODY,
    "units with dashes": HEAD + "-,cm,-,%\n" + BODY,
    "dashes for units": HEAD + ",-,-,-\n" + BODY,
    "tabs by eye": CLEAN.replace(",", "\t").replace("S2\t", "S2\t\t"),
    "total in the margin": "".join(f",{line}\n" for line in CLEAN.splitlines()) + "Total,,12.5,130,24\n",
    "settings as wide as the table": "Gain,1,2,2\nOffset,0,0,1\n" + CLEAN,
    "full-width commas": CLEAN.replace(",", "，"),
    "full-width blanks": CLEAN.replace(",", "\u3000"),
    "a logger's first line": "TOA5,Station,CR1000,Std\n" + CLEAN,
    "the index row of pandas": HEAD + "Name,,,\n" + BODY,
    "group names": ",Plant,,Weather\n" + CLEAN,
    "repeated group names": "Site,Plant,Plant,Weather\n" + CLEAN,
    "group names and units": ",Plant,,Weather\n" + HEAD + ",cm,g,mm\n" + BODY,
    "questions": HEAD + "Which plot?,How wide?,How heavy?,How wet?\n" + BODY,
    "gap under header": HEAD + "\n" + BODY,
    "blank rows": CLEAN.replace("S3", "\n,,,\n  \nS3") + ",,,\n\n",
    "empty columns": "".join(f",{line.replace(',', ',,', 1)},,\n" for line in CLEAN.splitlines()),
    "trailing separator": HEAD + BODY.replace("\n", ",\n"),
    "footer": CLEAN + "\nSource: field book\n",
    "padded footer": CLEAN + "Source: field book,,,\n* estimated,,,\n",
    "footer with a number": CLEAN + "\nRows,5\n",
    "footer with commas": CLEAN + "Note: wet, cold, and late\n",
    "japanese footer": CLEAN + "出典：調査,,,\n",
    "second table": CLEAN + "\nSummary,,,\nkind,low,high,span\nall,1,2,3\n",
    "joined files": CLEAN.replace("S3", HEAD + "S3"),
    "fence": "```csv\n" + CLEAN + "```\n",
    "markdown": "".join(
        f"| {line.replace(',', ' | ')} |\n" for line in (HEAD + "---,---,---,---\n" + BODY).splitlines()
    ),
    "blanks": BLANKS,
    "blanks and a title": "A title of four\n" + BLANKS,
    "blanks and a long title": "Survey of 5 plots in the year 2024\n\n"
    + BLANKS
    + "\nMeasured by the field team in May\n",
    "blanks and units": BLANKS.replace("S1", "- cm g mm\nS1"),
    "blanks and a rule": BLANKS.replace("S1", "---- ----- ---- ----\nS1"),
    "numpy header": "# run 3\n# " + BLANKS,
    "blanks and decimal commas": BLANKS.replace(".", ","),
    "semicolons and a title with commas": "Boden, Nord, 2024\n" + CLEAN.replace(",", ";").replace(".", ","),
    "spaces after separators": CLEAN.replace(",", ", "),
    "all quoted": "".join('"' + line.replace(",", '", "') + '"\n' for line in CLEAN.splitlines()),
    "old mac": CLEAN.replace("\n", "\r"),
    "doubled returns": CLEAN.replace("\n", "\r\r\n"),
    "dos end mark": CLEAN + "\x1a",
}


@pytest.mark.parametrize("form", FORMS)
def test_what_surrounds_a_table_does_not_change_it(read, form):
    table, _ = read(FORMS[form])
    assert table.values.tolist() == VALUES
    assert table.variables == ["width", "mass", "rain"]
    assert table.samples.tolist() == ["S1", "S2", "S3", "S4", "S5"]


def test_a_clean_file_has_no_notes(read):
    table, report = read(CLEAN)
    assert table.notes == report.notes == []
    assert (report.used.skip, report.used.header, report.used.kind) == (0, 1, "table")


def test_only_the_owner_sees_what_skipped_lines_say(read):
    table, report = read("Secret trial\nBy Kim\n" + CLEAN + "\nSource: clinic\n")
    assert table.notes == ["2 lines above the table were skipped.", "1 line below the table was skipped."]
    assert "Secret trial" in report.notes[0] and "Source: clinic" in report.notes[1]


@pytest.mark.parametrize("first", ["S0,,,", "S0,n.d.,n.d.,n.d.", "S0,lost,lost,lost", "S0,,7,"])
def test_a_sample_with_few_values_stays_at_either_end(read, first):
    assert read(HEAD + first + "\n" + BODY)[0].samples.tolist()[0] == "S0"
    assert read(CLEAN + first + "\n")[0].samples.tolist()[-1] == "S0"


def test_settings_above_a_narrow_table_are_not_samples(read):
    table, _ = read("Rows,4\nGain,2\n\nname,mass\na,1.5\nb,2\nc,7\nd,3\n")
    assert (table.variables, table.values.ravel().tolist()) == (["mass"], [1.5, 2, 7, 3])


def test_names_that_repeat_are_joined_with_their_group(read):
    table, _ = read("plot,Spring,,Autumn,\n,low,high,low,high\na,1,2,3,4\nb,2,5,1,7\nc,4,4,2,3\n")
    assert table.variables == ["Spring low", "Spring high", "Autumn low", "Autumn high"]
    assert list(table.labels) == ["plot"]


def test_repeated_names_are_numbered(read):
    table, _ = read("x,x,x (2),y\n1,2,3,4\n2,1,5,9\n")
    assert table.variables == ["x", "x (3)", "x (2)", "y"]
    assert "x (3)" in table.notes[0]


@pytest.mark.parametrize("text", ['"a" "b"\n"New York" 1 2\n"Rome" 3 5\n', "a,b\nNew York,1,2\nRome,3,5\n"])
def test_the_short_header_of_r_is_shifted(read, text):
    table, _ = read(text)
    assert (table.variables, table.samples.tolist()) == (["a", "b"], ["New York", "Rome"])


@pytest.mark.parametrize(
    "text",
    [
        "city      wet days  heat\nNew York       1.5  2\nRome           3.0  5\nOslo           4.0  1\n",
        "city  wet days  heat\nNew York  1.5  2\nRome  3.0  5\nOslo  4.0  1\n",
        "city mean_rain heat\nNew York 1.5 2\nRome 3 5\nOslo 4 1\n",
        "         rain heat\nNew York  1.5    2\nRome      3.0    5\nOslo      4.0    1\n",
    ],
)
def test_aligned_names_may_hold_blanks(read, text):
    table, _ = read(text)
    assert table.samples.tolist() == ["New York", "Rome", "Oslo"]
    assert table.values.tolist() == [[1.5, 2], [3, 5], [4, 1]] and table.variables[1] == "heat"


def test_an_empty_cell_in_aligned_text_keeps_its_place(read):
    table, _ = read("id   a    b    c\nS1  1.5  2.5  3.5\nS2       4.5  5.5\nS3  6.5  7.5  8.5\n")
    assert np.array_equal(table.values[1], [np.nan, 4.5, 5.5], equal_nan=True)


def test_the_owner_can_say_where_the_table_starts(read):
    assert read(CLEAN, skip=2, header=0)[0].values.tolist() == VALUES[1:]
    assert read(CLEAN, header=2)[0].values.tolist() == VALUES[1:]
    assert read("1,2\n3,4\n5,7\n", header=1)[0].variables == ["1", "2"]
    assert len(read("plot,2019,2020,2021\n" + BODY, header=0)[0].values) == 6


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (CLEAN.replace("S2", "S2, north"), ["Row 3", "5 cells", "quotes"]),
        (CLEAN.replace("7.5", "7,5"), ["Row 3", "5 cells"]),
        ("x,y\n1,5,2,5\n3,5,4,5\n", ["Row 2", "4 cells"]),
        ("a b c\n1 2 3\n44 5\n6 7 8\n9 1 2\n", ["Row 3", "2 cells", "NA"]),
        (CLEAN.replace("S2", '"S2'), ["Row 3", "quotation"]),
        (CLEAN.replace("S2", '"S2').replace("S4", '"S4"'), ["Row 3", "quotation"]),
        (CLEAN.replace("S2", '"').replace("S3", '"'), ["Row 3", "quotation"]),
    ],
)
def test_a_row_whose_values_may_have_shifted_is_refused(refusal, text, words):
    message = refusal(text)
    assert all(word in message for word in words), message


def test_a_short_row_and_a_remark_in_the_margin_are_read(read):
    table, _ = read(CLEAN.replace(",7.5", "").replace("1.75", "1.75,check"))
    assert np.isnan(table.values[1, 2]) and table.values[2].tolist() == VALUES[2]
    assert "row 3" in table.notes[0]


def test_quoted_cells_keep_separators_quotes_and_line_breaks(read):
    table, _ = read('name,"mass\n(g)",y\n"Kim, J.",1,2\n"say ""hi""",3,5\n"two\nlines",4,1\n5" pipe,7,7\n')
    assert table.samples.tolist() == ["Kim, J.", 'say "hi"', "two\nlines", '5" pipe']
    assert table.variables == ["mass (g)", "y"]


def test_headings_that_are_also_levels_of_other_columns_are_the_header(read):
    kinds = ["oak", "ash", "elm"]
    rows = [f"{kinds[at % 3]},{kinds[at // 2 % 3]},0.{at}1,0.{at * at}3,0.2{at},east" for at in range(1, 13)]
    table, _ = read("\n".join(["seen,predicted,oak,ash,elm,side", *rows]))
    assert table.variables == kinds and len(table.values) == 12
