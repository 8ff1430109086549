import pytest

from tests.pca_dashboard.reading.structure.clean_table import BODY, CLEAN, HEAD, VALUES


@pytest.mark.parametrize(
    "last",
    [
        "Total,12.5,130,24",
        "합계,12.5,130,24",
        "合 計,12.5,130,24",
        "Summe:,12.5,130,24",
        "Mittelwert,2.5,26,4.8",
        "平均,2.5,26,4.8",
        "Total,12.5,26,",
        "Overall,2.6,27,4.9",
        ",12.5,130,24",
        "World,12.5,130,24",
        "Mean,2.5,26,4.8\nSD,1.58,11.94,3.49\nMin,0.5,10,1.75\nMax,4.5,40,9.5",
    ],
)
def test_totals_are_left_out(read, last):
    table, report = read(f"{CLEAN}\n{last}\n")
    assert table.values.tolist() == VALUES
    assert "total" in table.notes[0] and last[:4].split(",")[0] in report.notes[0]


def test_a_total_on_top_and_subtotals_are_left_out(read):
    assert read(HEAD + "전국,12.5,130,24\n" + BODY)[0].values.tolist() == VALUES
    text = (
        CLEAN.replace("S3", "North total,4,30,10.75\nS3") + "South total,8.5,100,13.25\nTotal,12.5,130,24\n"
    )
    assert read(text)[0].values.tolist() == VALUES


@pytest.mark.parametrize(
    "last", ["Total,4.1,12,8", "Max,4.5,41,9.5", "SD,3,22,5", "Total Wine,9,90,19", "N,5,5,6"]
)
def test_a_sample_named_like_a_total_stays(read, last):
    assert len(read(f"{CLEAN}{last}\n")[0].values) == 6


@pytest.mark.parametrize("named", [True, False])
def test_a_grade_called_average_is_no_summary(read, named):
    rows = ["poor,1,2", "good,5,4", "average,3,3", "good,4,5", "average,5,1", "poor,2,1", "average,3,3"]
    lines = ["name," * named + "grade,q1,q2", *(f"P{i}," * named + row for i, row in enumerate(rows))]
    assert len(read("\n".join(lines))[0].values) == 7
