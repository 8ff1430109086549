import pandas as pd
import pytest

from pca_dashboard.model.variables import relations
from tests.tables import measurements


def test_columns_outside_the_fit_are_related_to_the_components(analyse):
    table = measurements()
    analysis = analyse(table, without_variables="5")
    scores = pd.Series(analysis.components.scores(range(1))[:, 0])
    between = scores.groupby(table["site"]).transform("mean").var() / scores.var()
    assert relations.eta_squared(analysis, [0]).values[0, 0] == pytest.approx(between)
    outside = relations.supplementary(analysis, [0])
    assert outside.names == ["m5"] and outside.values[0, 0] == pytest.approx(scores.corr(table["m5"]))
