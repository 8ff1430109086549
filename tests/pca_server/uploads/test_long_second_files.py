"""New rows for a long table whose parts have several columns."""

import pytest
from numpy.testing import assert_allclose

from tests.pca_dashboard.reading.shapes.long_tables import (
    PLACES,
    coded_dimensions,
    crossed,
    packed,
    stacked_units,
    widened,
)
from tests.pca_server.uploads.second_file import csv, project

FARMS = crossed({"farm": PLACES, "crop": ["rye", "oats"], "soil": ["clay", "sand"]}, area=9, tons=40)
BY_SEX = crossed({"place": PLACES, "indicator": ["rent", "jobs", "air"], "sex": ["m", "Total", "w"]}, value=9)
CASES = {
    "two measures": (
        FARMS,
        {"variable_columns": ["crop", "soil"], "value_columns": ["area", "tons"]},
        "Arden",
    ),
    "coded dimensions": (coded_dimensions(), {"variable_columns": ["Erhebung", "Zweig"]}, "Arden"),
    "a breakdown": (BY_SEX, {}, "Arden"),
    "packed units": (packed(stacked_units()), {"kind": "long", "split": {"freq,measure,geo": ","}}, "Arden"),
}


@pytest.mark.parametrize("name", CASES)
def test_one_places_rows_are_read_like_the_first_file(visitor, name):
    table, options, place = CASES[name]
    first, token = visitor.upload(csv(table))
    first = visitor.reread(first, token, **options)
    own = table[table.astype(str).agg(" ".join, axis=1).str.contains(place)]
    scores = project(visitor, first, csv(own))["scores"]
    fitted = visitor.pca(first).json["scores"]
    assert_allclose(scores, fitted[: len(fitted) // len(PLACES)], atol=1e-9)


def test_a_wide_row_with_a_group_is_not_pivoted(visitor):
    long = crossed({"well": PLACES, "analyte": ["Na", "Cl", "Fe"]}, result=9)
    first, _ = visitor.upload(csv(long))
    wide = widened(long, ["well"], ["analyte"], ["result"]).reset_index().assign(zone="dry")
    assert_allclose(project(visitor, first, csv(wide[:1]))["scores"], visitor.pca(first).json["scores"][:1])
