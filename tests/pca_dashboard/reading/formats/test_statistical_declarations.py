"""What SPSS, Stata and SAS files declare about their variables: times, precision, weights and encodings."""

import io
import struct
from datetime import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pca_dashboard.reading import ENCODINGS
from pca_dashboard.reading.cells.numbers import parse
from pca_dashboard.reading.formats.declared_times import time_writer

MEASURED = pd.DataFrame({"a": [1.5, 4, 2, 8], "b": [7.5, 1, 3, 2]})
UNWEIGHTED = "the analysis is unweighted"


@pytest.fixture
def written(tmp_path):
    def written(kind, table, **options):
        getattr(pyreadstat, f"write_{kind}")(table, tmp_path / "written", **options)
        return (tmp_path / "written").read_bytes()

    return written


def seconds_since(epoch, moment):
    return (datetime.fromisoformat(moment) - datetime.fromisoformat(epoch)).total_seconds()


DAY, MOMENT = "2021-07-01", "2021-07-01 13:45:10"
SPSS_DAY, SPSS_MOMENT = (seconds_since("1582-10-14", one) for one in (DAY, MOMENT))
DAYS, SECONDS = seconds_since("1960-01-01", DAY) / 86400, seconds_since("1960-01-01", MOMENT)
DATES = [
    *(("sav", name, SPSS_DAY, DAY) for name in ["DATE11", "JDATE7", "MOYR8", "QYR8", "WKYR10"]),
    *(("sav", name, SPSS_MOMENT, MOMENT) for name in ["DATETIME23.2", "YMDHMS19"]),
    *(("dta", name, DAYS, DAY) for name in ["%td", "%tdDD/NN/CCYY", "%-tdMonth_dd", "%dD_m_Y"]),
    *(("dta", name, SECONDS * 1000, MOMENT) for name in ["%tc", "%tcCCYY-NN-DD_HH:MM", "%tcHH:MM"]),
    ("dta", "%tw", 61 * 52 + 2, "2021-01-15"),
    ("dta", "%tmCCYY!mNN", 61 * 12 + 6, DAY),
    ("dta", "%tm", -1, "1959-12-01"),
    ("dta", "%tq", 61 * 4 + 2, DAY),
    ("dta", "%th", 61 * 2 + 1, DAY),
    ("dta", "%ty", 2021, "2021-01-01"),
    *(("xport", name, DAYS, DAY) for name in ["date9.", "MONYY7.", "YYQ6.", "WORDDATE18.", "E8601DA10."]),
    *(("sas7bdat", name, SECONDS, MOMENT) for name in ["DATETIME20.", "DTDATE9.", "E8601DZ25.", "NLDATM30."]),
]


@pytest.mark.parametrize(("kind", "display", "number", "date"), DATES)
def test_a_number_in_a_date_format_is_that_date(read, written, kind, display, number, date):
    table = MEASURED.assign(seen=[number, number + 1, np.nan, number + 2])
    table, _ = read(written(kind, table, variable_format={"seen": display}))
    assert table.variables == ["a", "b"]
    assert table.dates[0] == np.datetime64(date) and np.isnat(table.dates[2])


@pytest.mark.parametrize(
    ("kind", "display"), [("sav", "WKDAY9"), ("sav", "MONTH9"), ("dta", "%tg"), ("dta", "%tbsimple")]
)
def test_a_place_in_a_calendar_is_a_group(read, written, kind, display):
    table, _ = read(written(kind, MEASURED.assign(seen=[2, 5, 5, 2]), variable_format={"seen": display}))
    assert table.variables == ["a", "b"] and list(table.groups) == ["seen"]


@pytest.mark.parametrize(
    ("kind", "display", "per_second"),
    [
        ("sav", "TIME11.2", 1),
        ("sav", "DTIME13", 1),
        ("sav", "MTIME8", 1),
        ("dta", "%tcHH:MM:SS.sss", 1000),
        ("xport", "TIME8.", 1),
        ("sas7bdat", "HHMM5.", 1),
    ],
)
def test_a_duration_does_not_wrap_at_24_hours(read, written, kind, display, per_second):
    seconds = np.array([661_983, 59.25, np.nan, -90_000])
    content = written(kind, MEASURED.assign(stay=seconds * per_second), variable_format={"stay": display})
    assert np.array_equal(read(content)[0].values[:, 2], seconds, equal_nan=True)


@given(st.lists(st.floats(-1e9, 1e9), min_size=1))
def test_a_written_duration_is_read_back_to_the_microsecond(seconds):
    cells = time_writer("sav", "DTIME13")(np.array(seconds))
    assert np.allclose(parse(cells, ".")[0], seconds, rtol=0, atol=2e-6)


def test_a_time_of_day_stays_text(read, written):
    table = MEASURED.assign(arrival=[30_600.0, 34_200, 50_000, 61_000])
    assert read(written("sav", table, variable_format={"arrival": "TIME8"}))[0].variables == ["a", "b"]


@pytest.mark.parametrize("display", ["%td", "%tw", "%th", "%tc", "%ty"])
def test_a_number_beyond_any_calendar_does_no_harm(read, written, display):
    table = MEASURED.assign(seen=[2000, 1e300, -1e17, 2001])
    assert read(written("dta", table, variable_format={"seen": display}))[0].variables == ["a", "b"]


def stata(table, version):
    file = io.BytesIO()
    table.to_stata(file, write_index=False, version=version)
    return file.getvalue()


def test_single_precision_keeps_the_digits_that_were_typed(read):
    table = MEASURED.assign(c=np.array([63.9, -99.9, np.nan, 3.4e12], np.float32))
    values = read(stata(table, 118), missing_codes=("-99.9",))[0].values
    assert np.array_equal(values[:, 2], [63.9, np.nan, np.nan, 3.4e12], equal_nan=True)


def test_a_long_id_keeps_its_digits(read, written):
    ids = [114_500_000_000, 11_450_000_001, 999_999_999_999_999, 7]
    table = MEASURED.assign(id=np.array(ids, float))
    for content in (written("sav", table), written("dta", table), table.to_parquet()):
        assert read(content)[0].samples.tolist() == list(map(str, ids))


def weighted_by(content, record):
    return content[:76] + struct.pack("<i", record) + content[80:]


@pytest.mark.parametrize("compress", [False, True])
def test_the_weight_of_an_spss_file_is_no_variable(read, written, compress):
    # A text has a record for every 8 bytes, and one of 300 bytes is stored as two of 255 and 48.
    table = pd.DataFrame(
        {"name": [letter * 20 for letter in "pqrs"], "essay": "x" * 300, "a": MEASURED.a}
    ).assign(secret_factor=[0.5, 2, 1.5, 1], b=MEASURED.b)
    labels, missing = {"name": "Label", "a": "Some size"}, {"a": [99, {"lo": 70, "hi": 80}]}
    content = written("sav", table, column_labels=labels, missing_ranges=missing, compress=compress)
    table, report = read(weighted_by(content, 3 + 32 + 6 + 2))
    assert table.variables == ["a", "b"] and report.roles["secret_factor"] == "ignored"
    assert UNWEIGHTED in " ".join(table.notes) and "secret" not in " ".join(table.notes)
    for record in (0, 1, 500):  # none, a text, and no record at all
        table, _ = read(weighted_by(content, record))
        assert len(table.variables) == 3 and UNWEIGHTED not in " ".join(table.notes)


def test_a_weight_that_is_made_a_variable_still_weights_nothing(read, written):
    table, _ = read(weighted_by(written("sav", MEASURED), 2), roles={"b": "variable"})
    assert table.variables == ["a", "b"] and UNWEIGHTED in " ".join(table.notes)


def test_a_weight_stays_one_through_a_pivot(read, written):
    long = MEASURED.assign(id=list("pqrs"), w=[0.5, 2, 1.5, 1]).melt(["w", "id"])
    table, _ = read(weighted_by(written("sav", long), 1))
    assert table.variables == ["a", "b"] and np.array_equal(table.values, MEASURED)


@pytest.mark.parametrize(("version", "width"), [(117, 33), (118, 129)])
def test_the_survey_weight_of_a_stata_file_is_no_variable(read, version, width):
    content = stata(MEASURED.assign(w=[0.5, 2, 1.5, 1]), version)
    body = b"_dta".ljust(width, b"\0") + b"_svy_wvar".ljust(width, b"\0") + b"w\0"
    entry = b"<ch>" + struct.pack("<i", len(body)) + body + b"</ch>"
    # The file's map has the places of its 14 parts, and those after the characteristics move.
    start, end = content.index(b"<map>") + 5, content.index(b"</characteristics>")
    places = [at + len(entry) * (at > end) for at in struct.unpack_from("<14q", content, start)]
    content = (
        content[:start] + struct.pack("<14q", *places) + content[start + 112 : end] + entry + content[end:]
    )
    table, _ = read(content)
    assert table.variables == ["a", "b"] and UNWEIGHTED in " ".join(table.notes)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_every_offered_encoding_opens_a_plain_file(read, written, encoding):
    table, report = read(written("sav", MEASURED), encoding=encoding)
    assert table.variables == ["a", "b"]
    assert report.used.encoding == (None if "16" in encoding else encoding)


@pytest.mark.parametrize(
    ("encoding", "codec", "word"),
    [
        ("macintosh", "mac_roman", "Süd"),
        ("euc-jp", "euc_jp", "東京"),
        ("iso-2022-jp", "iso2022_jp", "東京"),
        ("windows-1255", "cp1255", "חיפה"),
        ("euc-kr", "cp949", "똠방"),
        ("shift_jis", "cp932", "髙橋"),
    ],
)
def test_the_chosen_encoding_gives_the_letters(read, written, encoding, codec, word):
    content = written("sav", MEASURED.assign(site=["N" * 16, "other"] * 2))
    content = content.replace(b"N" * 16, word.encode(codec).ljust(16))
    assert read(content, encoding=encoding)[0].groups["site"][0] == word


def test_a_wrong_encoding_loses_letters_but_not_the_file(read, written):
    table, _ = read(written("sav", MEASURED.assign(site=["서울", "Busan"] * 2)), encoding="iso-2022-jp")
    assert table.variables == ["a", "b"] and "Try another encoding" in " ".join(table.notes)


def test_choosing_the_encoding_that_a_file_states_changes_nothing(read, written):
    people = MEASURED.assign(이름=["가", "나", "다", "là"], site=["Süd", "북"] * 2).rename(
        columns={"a": "키"}
    )
    file = io.BytesIO()
    people.to_stata(file, write_index=False, version=118, convert_strl=["site"], variable_labels={"b": "à"})
    sav = written("sav", people, column_labels={"b": "à"}, variable_value_labels={"site": {"북": "북"}})
    for content in (file.getvalue(), sav):
        table, _ = read(content, encoding="utf-8")
        assert table.variables == ["키", "b"] and table.descriptions == {"b": "à"}
        assert table.samples[3] == "là" and table.groups["site"].tolist() == ["Süd", "북"] * 2
