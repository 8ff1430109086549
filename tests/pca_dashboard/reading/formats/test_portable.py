"""SPSS's portable files."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

FRAME = pd.DataFrame(
    {
        "NAME": ["007", "b", "c", "d"],
        "X": [0.1, -99.9, 5.1, 9],
        "Y": [4, 2.675, 1e-7, 3],
        "W": [1.5, 0.5, 2, 1],
        "DAY": [datetime.date(2024, 1, day) for day in (31, 3, 9, 20)],
    }
)


@pytest.fixture
def portable(tmp_path):
    """The file, with some of its records replaced by those that PSPP's "Portable File Format" describes."""

    def portable(*replacements, frame=FRAME):
        pyreadstat.write_por(frame, tmp_path / "file", column_labels={"X": "Length"})
        content = b"".join((tmp_path / "file").read_bytes().splitlines())
        for old, new in replacements:
            assert content.count(old) == 1
            content = content.replace(old, new)
        return b"".join(content[at : at + 80].ljust(80, b"Z") + b"\r\n" for at in range(0, len(content), 80))

    return portable


def test_its_numbers_dates_and_labels_are_read(read, portable):
    table, report = read(portable())
    assert table.values.tolist() == FRAME[["X", "Y", "W"]].to_numpy().tolist() and not report.questions
    assert table.samples.tolist() == ["007", "b", "c", "d"] and table.descriptions == {"X": "Length"}
    assert table.dates[0] == np.datetime64("2024-01-31")


def test_its_weight_and_missing_codes_are_used(read, portable):
    table, report = read(portable((b"5C/7", b"5C/61/W7"), (b"C6/Length", b"89/C6/Length")))
    assert table.variables == ["X", "Y"] and report.roles["W"] == "ignored" and np.isnan(table.values[3, 0])


def test_its_value_labels_make_a_group(read, portable):
    labels = b"D1/1/G2/1/5/North2/5/South"
    frame = pd.DataFrame({"G": [1, 2, 2, 1], "X": FRAME["X"]})
    table, _ = read(portable((b"LengthF", b"Length" + labels + b"F"), frame=frame))
    assert table.groups["G"].tolist() == ["North", "South", "South", "North"]


def test_a_long_file_is_read_whole_with_the_digits_that_were_typed(read, portable):
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 30, (1200, 2)).round(2), columns=["X", "Y"])
    assert read(portable(frame=frame))[0].values.tolist() == frame.to_numpy().tolist()
