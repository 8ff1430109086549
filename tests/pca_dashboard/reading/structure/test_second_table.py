"""A second table under the first: where the first ends, and when the owner is asked."""

import numpy as np
import pytest


def lines(names, width, seed=0, separator=",", after=""):
    """Return a row of this many random measurements for each name."""
    values = np.random.default_rng(seed).gamma(4, 3, (len(names), width)).round(2)
    return "".join(
        separator.join([name, *map(str, row)]) + after + "\n" for name, row in zip(names, values, strict=True)
    )


def series(prefix, count, start=1):
    return [f"{prefix}{number}" for number in range(start, start + count)]


HEAD = "sample,Na2O,MgO,K2O,CaO,TiO2,MnO\n"
FIRST = HEAD + lines(series("S", 8), 6)
TOWNS = ["Aarau", "Bern", "Chur", "Davos", "Emmen", "Flims", "Genf", "Horw"]
KOREAN = "시료,수분,단백질,지방,회분,당도,산도\n" + lines(series("시료", 8), 6)
BARE = "a,b,c,d,e,f\n" + "".join(line[1:] + "\n" for line in lines([""] * 8, 6).splitlines())

# Each has eight samples, and then rows that may or may not be samples.
DOUBTFUL = {
    "remarks under numbers": FIRST + "\n" + lines(list("ABC"), 5, 1, after=",slope"),
    "a narrower block with a title": FIRST + "\nKalibrierung\n" + lines(["tief", "mittel", "hoch"], 2, 1),
    "a narrower block of other names": KOREAN + "\n" + lines(["표준 가", "표준 나", "표준 다"], 3, 1),
    "a title and no gap": KOREAN + "검량선\n" + lines(["저", "중", "고"], 2, 1),
    "a header and no gap": FIRST + "fit,slope,offset,r2,error,df,p\n" + lines(list("xyz"), 6, 1),
    "towns, then rates": HEAD + lines(TOWNS, 6) + "\nRates\n" + lines(["CHF", "EUR", "USD"], 2, 1),
    "the same samples again": FIRST + "\n600\n" + HEAD + lines(series("S", 8), 6, 1),
    "no names": BARE + "\nPeaks\n" + "1.5,2.5\n3.5,1.25\n7.5,2\n",
}
# Each has eight samples, and then a table that may be the one that is meant.
RIVALS = {
    "a plate of results": FIRST + "\nResults\n\n,1,2,3,4\n" + lines(list("ABCDE"), 4, 1),
    "a plate without a title": FIRST + "\n,1,2,3\n" + lines(list("ABCDE"), 3, 1),
    "another run": FIRST + "\nRun 2\nsample,Fe,Cu,Zn,Pb,Cd,Ni\n" + lines(series("S", 5), 6, 1),
    "japanese": FIRST + "\n結果\n試料,長さ,幅,重さ,高さ,厚さ\n" + lines(series("試料", 5), 5, 1),
    "a narrow table": FIRST + "\nFits\nwell,rate,lag\n" + lines(series("W", 5), 2, 1),
    "a wider table": FIRST + "\nid,a,b,c,d,e,f,g\n" + lines(series("P", 5), 7, 1),
}
# Each has this many samples, and leaves no doubt.
PLAIN = {
    "groups under titles": (
        HEAD + "Control\n" + lines(series("C", 4), 6) + "\nTreated\n" + lines(TOWNS, 6, 1),
        12,
    ),
    "groups apart": (FIRST + "\n" + lines(series("T", 4), 6, 1), 12),
    "a group that lacks a variable": (FIRST + "\nLate\n" + lines(series("T", 4), 5, 1, after=","), 12),
    "a series that goes on with fewer": (FIRST + "\n" + lines(series("S", 4, 9), 3, 1, after=",,,"), 12),
    "ids of another form": (FIRST + "\n" + lines(series("", 4, 100), 6, 1), 12),
    "a broken sensor": (HEAD + lines(TOWNS, 6) + "\n" + lines(["Ins", "Jona"], 5, 1, after=",broken"), 10),
    "a group under the header again": (FIRST + "\nLate\n" + HEAD + lines(series("T", 4), 6, 1), 12),
    "double-spaced": (FIRST.replace("\n", "\n\n"), 8),
    "a sample that counts": (FIRST + "\nS9,1,2,3,4,5,6\n" + lines(series("S", 3, 10), 6, 1), 12),
    "a lost sample": (FIRST + "S9" + ",lost" * 6 + "\n" + lines(series("S", 3, 10), 6, 1), 11),
    "joined files": (FIRST + "\n" + HEAD + lines(series("T", 4), 6, 1), 12),
    "a source": (FIRST + "\nSource: field book\nPrinted 2024\n", 8),
    "settings": (FIRST + "\nRows,8\nColumns,6\nGain,2\n", 8),
    "statistics": (FIRST + "\nSummary\nof,a,b,c,d,e,f\n" + lines(["Mean", "SD", "Min", "Max"], 6, 1), 8),
    "statistics across": (FIRST + "\nvariable,Mean,SD,Min,Max\n" + lines(list("abcdef"), 4, 1), 8),
    "a legend": (FIRST + "\nCode,Meaning\nA,wet\nB,dry\n", 8),
}


def about_tables(report):
    return [one for one in report.questions if one.kind in ("second_table", "other_table")]


def measured(table):
    return np.count_nonzero(np.isfinite(table.values).any(axis=1))


@pytest.mark.parametrize("name", DOUBTFUL)
def test_rows_of_another_layout_are_left_out_and_can_be_taken_back(read, name):
    table, report = read(DOUBTFUL[name])
    (question,) = about_tables(report)
    assert table.values.shape == (8, 6) and question.kind == "second_table"
    kept, report = read(DOUBTFUL[name], **question.keep)
    assert kept.values.shape == (8, 6) and not about_tables(report)
    whole, report = read(DOUBTFUL[name], **question.reading)
    assert measured(whole) >= 11 and not about_tables(report)


@pytest.mark.parametrize("name", RIVALS)
def test_a_second_table_of_numbers_is_offered_instead(read, name):
    table, report = read(RIVALS[name])
    (question,) = about_tables(report)
    assert table.values.shape == (8, 6) and question.kind == "other_table"
    other, report = read(RIVALS[name], **question.reading)
    assert len(other.values) == 5 and other.has_header and not about_tables(report)


@pytest.mark.parametrize("name", PLAIN)
def test_groups_footers_and_summaries_raise_no_question(read, name):
    text, n_samples = PLAIN[name]
    table, report = read(text)
    assert measured(table) == n_samples and not about_tables(report)
