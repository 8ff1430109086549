from dataclasses import replace

import numpy as np
import pytest

from pca_dashboard.exports.step_sentences import step_sentences
from pca_dashboard.notices import note
from tests.tables import dated, measurements, mixed


def with_cells(table, value, rows, columns):
    table.loc[rows, columns] = value
    return table


def gaps(rows, columns):
    return with_cells(measurements(), np.nan, rows, columns)


def series():
    return dated(np.random.default_rng(0).uniform(1, 9, (30, 4)))


def cases(rows):
    """Tables in which these rows, or as many variables, give each kind of notice."""
    left_out = {"without_rows": ",".join(str(row + 1) for row in rows)}
    every = ["m1", "m2", "m3", "m4", "m5"]
    return [
        ("sparse_variables", gaps(slice(0, 40), every[: len(rows)]), {}),
        ("empty_samples", gaps(rows, every), {}),
        ("incomplete_samples", gaps(rows, "m1"), {"missing": "drop"}),
        ("filled_with_means", gaps(rows, "m1"), {"missing": "mean"}),
        ("filled_with_means", gaps(rows, ["m1", "m2"]), {"missing": "mean"}),
        ("filled_iteratively", gaps(rows, "m1"), {}),
        ("filled_iteratively", gaps(rows, ["m1", "m2"]), {}),
        ("zeros_replaced", with_cells(measurements(), 0, rows, "m1"), {"transform": "clr"}),
        ("blank_level", with_cells(mixed(), "", rows, "drink"), {"category": ["drink"]}),
        ("undated_samples", with_cells(series(), "", rows, "date"), {"transform": "differences"}),
        ("differences_before_leaving_out", series(), {"transform": "differences", **left_out}),
        (
            "differences_across_left_out",
            with_cells(series(), -5, rows, "m1"),
            {"transform": "log,differences", **left_out},
        ),
    ]


@pytest.mark.parametrize(("kind", "table", "settings"), [*cases([5]), *cases([5, 9])])
def test_the_paragraph_says_what_the_note_says_whatever_its_wording(analyse, kind, table, settings):
    (notice,) = [one for one in analyse(table, **settings).prepared.notices if one.kind == kind]
    sentences = step_sentences([replace(notice, wording="In other words.")])
    assert " ".join(sentences) == f"We {notice.text[0].lower()}{notice.text[1:]}"


def test_imputing_that_did_not_converge_is_reported():
    values = {"cells": 1200, "samples": 30, "percent": "4.0%", "rank": 2, "converged": False}
    assert step_sentences([note("filled_iteratively", "", **values)]) == [
        "We filled 1,200 missing cells (4.0%) in 30 samples by iterative PCA of rank 2.",
        "It had not fully settled when it was stopped.",
    ]


def test_other_kinds_are_left_out_however_they_begin():
    assert step_sentences([note("equal_depth", "Set every sample to one depth.")]) == []
