"""An imputed value is marked as one wherever it is drawn."""

import numpy as np
import pytest

from layouts.figures import clusters, loadings
from layouts.figures.biplot import biplot
from layouts.figures.profile import profile
from layouts.figures.steps import Steps
from pca_dashboard.model.samples.projection import focused_sample
from tests.tables import measurements, with_a_sparse_row


def hovers(figure):
    return [text for trace in figure.data if trace.type == "scatter" for text in trace.hovertext or []]


@pytest.mark.parametrize("is_new", [False, True])
def test_a_profile_draws_only_measured_values_as_the_original(analyse, is_new):
    gappy = analyse(with_a_sparse_row(), sample=1, scale=False)
    new = {"rows": gappy.origin.id, "sample_is_new": True}
    analysis = analyse(measurements(), sample=1, scale=False, **new) if is_new else gappy
    figure = profile(analysis, *focused_sample(analysis)[1:])
    original, _, estimates = figure.data
    np.testing.assert_array_equal(original.y, [70, *[np.nan] * 4])
    assert estimates.name == "Estimated" and list(estimates.x) == [1, 2, 3, 4]
    assert "4 of 5" in figure.layout.meta["caption"]
    assert {"s1 (20% measured)", "s2 (80% measured)", "s3"} <= set(hovers(biplot(analysis)))


def test_a_complete_sample_has_no_marks(analyse):
    analysis = analyse(with_a_sparse_row(), sample=3)
    figure = profile(analysis, *focused_sample(analysis)[1:])
    assert len(figure.data) == 2 and not figure.layout.meta["caption"]


def test_the_heat_map_dots_each_estimate(analyse):
    figure = clusters.heat_map(analyse(with_a_sparse_row()), "")
    cells, dots = figure.data[:2]
    dotted = sorted(cells.hovertext[row][place] for place, row in zip(dots.x, dots.y, strict=True))
    assert dotted == [f"{cell} (estimated)" for cell in [*(f"s1<br>m{j}" for j in range(2, 6)), "s2<br>m2"]]


def test_a_step_hollows_the_points_that_its_two_variables_do_not_place(analyse):
    steps = Steps(analyse(with_a_sparse_row(), first="m1", second="m3"))

    def hollow(figure):
        dots = figure.data[0]
        return {
            name for name, symbol in zip(dots.hovertext, dots.marker.symbol, strict=True) if "open" in symbol
        }

    assert hollow(steps.data()) == {"s1 (partly estimated)"}
    assert hollow(steps.projected(steps.analysis.components)) == {
        "s1 (partly estimated)",
        "s2 (partly estimated)",
    }
    assert steps.rebuilt().data[0].marker.symbol[0] == "circle"


@pytest.mark.parametrize("p", [5, 14])
def test_the_correlation_map_is_pairwise_and_empty_for_a_pair_never_measured_together(analyse, p):
    table = measurements(60, p)
    table.loc[:29, "m1"] = table.loc[30:, "m2"] = np.nan
    figure = loadings.correlation_matrix(analyse(table))
    names = list(figure.layout.meta["row_names"])
    np.testing.assert_allclose(np.array(figure.data[0].z, float), table[names].corr())
    assert "empty where too few" in figure.layout.meta["caption"]
