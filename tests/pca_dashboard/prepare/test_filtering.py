"""Fitting only the samples in chosen levels."""

import pytest
from numpy.testing import assert_allclose

from pca_dashboard.editing import edits
from pca_dashboard.errors import CannotAnalyse
from pca_dashboard.exports import methods
from tests.tables import lapack_pca, mixed, numbers_of

TABLE = mixed()


def test_only_the_chosen_levels_of_each_group_are_fitted(analyse):
    analysis = analyse(TABLE, only=["site: north", "site: west", "sugar: Yes"])
    chosen = TABLE[TABLE.site.isin(["north", "west"]) & (TABLE.sugar == "Yes")]
    assert_allclose(analysis.components.scores([0, 1]), lapack_pca(numbers_of(chosen))[2], atol=1e-9)
    assert "Only samples whose site is north or west were used." in methods.paragraph(analysis)
    assert edits.keep_levels(analysis, "site", ["west"]).only == ("site: west", "sugar: Yes")
    with pytest.raises(CannotAnalyse, match="no level “site: east”"):
        analysis.changed(only=["site: east"]).check_columns()
