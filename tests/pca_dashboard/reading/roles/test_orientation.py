import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine

from pca_dashboard.errors import Unreadable
from pca_dashboard.limits import Limits
from pca_dashboard.reading import read_table
from pca_dashboard.reading.template import Template
from pca_dashboard.table import Reading
from tests.pca_core.examples import CEMENT, GRADES, SURVEY, blanked, gene_counts
from tests.pca_dashboard.reading.roles import feature_tables as made
from tests.pca_dashboard.reading.roles.feature_tables import REPLICATES, SWAPPED, TIDY, bare, named, text

WINE = load_wine().data
GENES = text({"gene": made.words(30)} | named(REPLICATES, made.counts(30, 6)))


def offer(report):
    return next((one for one in report.questions if one.kind == "samples_in_columns"), None)


@pytest.mark.parametrize("case", SWAPPED)
def test_samples_in_columns_raise_a_question_that_leads_to_the_table(read, case):
    content, expected = SWAPPED[case]
    table, report = read(content)
    assert len(table.values) >= expected.shape[1] and offer(report) is report.questions[0]
    table, report = read(content, **offer(report).reading)
    assert np.array_equal(table.values, expected, equal_nan=True) and not offer(report)


@pytest.mark.parametrize("case", TIDY)
def test_a_tidy_table_gets_no_offer(read, case):
    assert not offer(read(TIDY[case])[1])


@pytest.mark.parametrize("x", [CEMENT.T, WINE.T, blanked(WINE.T, 0.05), gene_counts(np.ones(8)).T])
def test_variables_in_rows_are_noticed_without_any_names(read, x):
    assert offer(read(bare(x), header=0)[1])


@pytest.mark.parametrize(
    "x",
    [
        *(SURVEY, GRADES, CEMENT, load_iris().data, WINE, made.spectra(200, 60).T, made.spectra(200, 400).T),
        gene_counts([1, 2.5, 1.5, 0.5, 3, 1.2, 2, 1]),
    ],
)
def test_samples_in_rows_get_no_offer_without_any_names(read, x):
    assert not offer(read(bare(x), header=0)[1])


def test_keeping_the_table_as_read_ends_the_question(read):
    table, report = read(GENES, **offer(read(GENES)[1]).keep)
    assert table.values.shape == (30, 6) and not offer(report)


def test_a_table_too_long_to_be_swapped_gets_a_check_and_no_offer(read):
    table, report = read(GENES, limits=Limits(columns=20))
    assert not offer(report) and "at most 20 rows" in table.cautions[0]


def test_no_offer_is_made_if_too_few_samples_would_be_left(read):
    assert not offer(read(GENES, roles=dict.fromkeys(REPLICATES[1:], "ignored"))[1])


def test_no_offer_is_made_if_the_samples_would_all_be_equal(read):
    assert not offer(read(text({"gene": made.words(30)} | dict.fromkeys(REPLICATES, range(5, 35))))[1])


def test_a_sample_sheet_that_names_the_rows_settles_what_a_sample_is(read):
    assert not offer(read(GENES, groups=text({"gene": made.words(30), "kind": [*"ab"] * 15}))[1])


def test_a_second_file_is_not_asked_about_anew(read, save):
    template = Template.of(Reading(), *read(GENES))
    assert not offer(read_table(save(GENES), Reading(), template=template, min_samples=1)[1])


@settings(max_examples=60, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(st.data())
def test_an_offered_swap_is_never_refused(read, data):
    names = data.draw(st.lists(st.sampled_from([*REPLICATES, "Total", "m/z"]), min_size=3, unique=True))
    cells = st.lists(st.sampled_from([0, 1, 2, 40.5, 900, "", "a"]), min_size=len(names), max_size=len(names))
    rows = data.draw(st.lists(cells, max_size=6))
    rows.append(list(range(3, 3 + len(names))))
    rows.append(list(range(50, 50 + len(names))))
    genes = data.draw(st.permutations(["g1", "g2", "g3", "g4", "id", "year", "class", "Total"]))
    content = bare([["gene", *names], *([gene, *row] for gene, row in zip(genes, rows, strict=False))])
    try:
        swap = offer(read(content)[1])
    except Unreadable:
        return
    if swap:
        read(content, **swap.reading)


def test_a_row_of_groups_raises_the_question_although_the_samples_differ_in_mean_and_spread(read):
    values = (made.rng().normal(size=(20, 12)) * np.geomspace(0.02, 50, 12) + np.arange(-6, 6) ** 3).round(3)
    columns = {"marker": made.words(20)} | named(made.series("M{}", 12), values)
    assert not offer(read(text(columns))[1])
    swap = offer(read(text(columns, under=[["ward", *["north", "south"] * 6]]))[1])
    table, _ = read(text(columns, under=[["ward", *["north", "south"] * 6]]), **swap.reading)
    assert np.array_equal(table.values, values.T)
