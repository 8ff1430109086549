import numpy as np
import pytest

from pca_dashboard.reading import read_table
from pca_dashboard.reading.template import Template
from pca_dashboard.table import Reading
from tests.pca_dashboard.reading.roles import feature_tables as made
from tests.pca_dashboard.reading.roles.feature_tables import SWAPPED, named, text

AREAS = made.areas(40, 8).round()
SAMPLES = made.series("fish{}", 8)
ABOUT = {
    "Nr": range(40),
    "Minutes": made.uniform(1, 12, 40),
    "Match": ["null" if at % 3 else 60.5 + at for at in range(40)],
    "Fragments": made.words(40),
}
ABOVE = [
    ["", "", "", "Diet", *["lean"] * 4, *["rich"] * 4],
    ["", "", "", "Kind", *["Sample"] * 8],
    ["", "", "", "Order", *range(1, 9)],
]
PEAKS = text(ABOUT | named(SAMPLES, AREAS), *ABOVE)


def test_columns_that_describe_the_variables_are_left_out_with_a_question(read):
    table, report = read(PEAKS, transpose=True)
    assert np.array_equal(table.values, AREAS.T) and table.samples.tolist() == SAMPLES
    assert table.groups.to_dict("list") == {"Diet": ["lean"] * 4 + ["rich"] * 4}
    (question,) = report.questions
    assert question.values["columns"] == "“Minutes” and “Match”" and "Minutes" not in " ".join(table.notes)


def test_either_answer_ends_the_question(read):
    (question,) = read(PEAKS, transpose=True)[1].questions
    table, report = read(PEAKS, transpose=True, **question.keep)
    assert table.samples.tolist() == SAMPLES and not report.questions
    table, report = read(PEAKS, transpose=True, **question.reading)
    assert table.samples.tolist() == ["Minutes", "Match", *SAMPLES]
    assert "descriptors" not in [one.kind for one in report.questions]


@pytest.mark.parametrize(("skip", "header", "groups"), [(3, 1, []), (0, 4, ["Diet"])])
def test_the_owner_can_choose_the_header_and_ignore_the_descriptors(read, skip, header, groups):
    table, report = read(PEAKS, skip=skip, header=header, transpose=True, ignore=tuple(ABOUT)[1:])
    assert np.array_equal(table.values, AREAS.T) and list(table.groups) == groups and not report.questions


def test_ignoring_one_descriptor_leaves_the_others_out(read):
    table, report = read(PEAKS, transpose=True, ignore=("Minutes",))
    assert table.samples.tolist() == SAMPLES and report.questions[0].values["columns"] == "“Match”"


def test_a_second_file_of_one_sample_loses_the_same_columns(read, save):
    template = Template.of(Reading(transpose=True), *read(PEAKS, transpose=True))
    second = save(text(ABOUT | {"new": AREAS[:, 0]}))
    table, report = read_table(second, Reading(transpose=True), template=template, min_samples=1)
    assert np.array_equal(table.values, AREAS[:, :1].T) and not report.questions


def test_a_first_column_of_masses_names_the_variables(read):
    content, _ = SWAPPED["peaks by mass and time"]
    assert read(content, transpose=True)[0].variables[0] == content.splitlines()[1].split(",")[0]


def test_samples_of_two_very_different_kinds_all_stay(read):
    values = np.column_stack([made.areas(60, 5), made.counts(60, 3, seed=1, level=1)])
    names = [*made.series("gut{}", 5), *made.series("air{}", 3)]
    table, _ = read(text({"taxon": made.words(60)} | named(names, values)), transpose=True)
    assert table.samples.tolist() == names
