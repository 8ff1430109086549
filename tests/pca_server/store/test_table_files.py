import json

import pytest

from pca_dashboard.notices import note
from pca_dashboard.reading import read_table
from pca_dashboard.table import Reading
from pca_server.store import table_files

GCT = "#1.2\n9\t3\nName\tDescription\tA\tB\tC\n{x}\t{0}\t1\t2\t4\n{y}\t}\t3\t{z\t9\ng\t{\t2\t7\t1\n"
EARLIER_TABLE = """{
    "variables": ["A", "B", "C"], "has_header": true, "is_distances": false,
    "notes": ["2 lines above the table were skipped.", "The file declares a weight.", "Empty: “{x}”, “{”."],
    "cautions": ["The file declares a weight."],
    "descriptions": {}, "percent_units": {}, "rescaled": [], "rules": 2, "scales": []
}"""
EARLIER_REPORT = """{
    "used": {"separator": ","}, "sheets": [], "roles": {"A": "variable", "{x}": "ignored"},
    "notes": ["Set aside, and not shared by the link: “{x}”."],
    "questions": [{
        "text": "Each “{x}” is read as a sample. Are the samples in the columns?",
        "label": "Samples are in columns",
        "reading": {"transpose": true, "answered": ["transpose"]},
        "keep": {"answered": ["transpose"]}
    }]
}"""


@pytest.fixture
def saved(tmp_path):
    (tmp_path / "file").write_text(GCT, "utf-8")
    table, report = read_table(tmp_path / "file", Reading())
    table_files.save(tmp_path, table, report)
    return table, report


def test_notes_checks_and_questions_come_back_as_they_were_saved(saved, tmp_path):
    table, report = saved
    assert table.cautions and report.notices and report.questions
    added = note("added", "Not found: {columns}.", columns="{x}")
    table_files.add_private_note(tmp_path, added)
    loaded = table_files.load_report(tmp_path)
    assert table_files.load_table(tmp_path).notices == table.notices
    assert (loaded.notices, loaded.questions) == ([*report.notices, added], report.questions)


def test_notes_and_cautions_that_were_stored_as_strings_keep_their_texts(saved, tmp_path):
    (tmp_path / "table.json").write_text(EARLIER_TABLE, "utf-8")
    table = table_files.load_table(tmp_path)
    assert table.notes == json.loads(EARLIER_TABLE)["notes"]
    assert table.cautions == ["The file declares a weight."]
    assert {notice.kind for notice in table.notices} == {"stored"}


def test_a_question_that_was_stored_with_its_text_can_still_be_answered(saved, tmp_path):
    (tmp_path / "report.json").write_text(EARLIER_REPORT, "utf-8")
    report, stored = table_files.load_report(tmp_path), json.loads(EARLIER_REPORT)
    (question,), (expected,) = report.questions, stored["questions"]
    assert report.notes == stored["notes"] and question.category == "question"
    assert {name: getattr(question, name) for name in expected} == expected


def test_the_earliest_files_have_no_cautions_rules_or_questions(saved, tmp_path):
    table = '{"variables": ["A", "B", "C"], "has_header": true, "is_distances": false, "notes": ["Hello."]}'
    (tmp_path / "table.json").write_text(table)
    (tmp_path / "report.json").write_text('{"used": {}, "sheets": [], "roles": {}, "notes": []}')
    loaded = table_files.load_table(tmp_path)
    assert (loaded.notes, loaded.cautions, loaded.has_earlier_rules) == (["Hello."], [], True)
    assert table_files.load_report(tmp_path).questions == []
