import html
from itertools import combinations

import numpy as np
import plotly.io
import pytest
from numpy.testing import assert_allclose

from layouts.figures import arrows, lasso, loadings, outliers, space, spectrum, style
from layouts.figures.biplot import biplot
from layouts.figures.steps import Steps
from tests.tables import MARKUP, SURVEY, lapack_pca, measurements, numbers_of


def samples_of(figure):
    """Each drawn sample's row, and its x and y."""
    traces = [trace for trace in figure.data if trace.type != "heatmap" and trace.customdata is not None]
    rows, x, y = (np.concatenate([trace[name] for trace in traces]) for name in ("customdata", "x", "y"))
    return np.sort(rows), np.column_stack([x, y])[np.argsort(rows)]


def trace_of(figure, kind):
    return next(trace for trace in figure.data if trace.type == kind)


def test_the_biplot_draws_scores_and_axes_on_one_scale_with_a_stated_factor(analyse):
    figure = biplot(analyse(measurements()))
    _, axes, scores = lapack_pca(numbers_of(measurements()))
    factor = float(figure.layout.meta["caption"].split("× ")[1].rstrip("."))
    quiver = trace_of(figure, "quiver")
    assert_allclose(samples_of(figure)[1], scores, atol=1e-9)
    assert_allclose(sorted(zip(quiver.u, quiver.v, strict=True)), sorted(map(tuple, axes * factor)))
    assert (figure.layout.yaxis.scaleanchor, figure.layout.yaxis.scaleratio) == ("x", 1)


def test_the_other_biplot_draws_standardised_scores_with_loadings(analyse):
    figure = biplot(analyse(SURVEY, biplot="loadings"))
    assert figure.layout.xaxis.title.text == "PC1 (60.8%)"
    assert_allclose(samples_of(figure)[1].std(axis=0, ddof=1), 1)
    assert_allclose(
        sorted(trace_of(figure, "quiver").u), [-0.815191, -0.276149, 0.908127, 0.929948], atol=1e-6
    )


def test_with_many_variables_the_strongest_are_drawn_and_counted():
    tips = np.column_stack([np.arange(1.0, 31), np.zeros(30)])
    chosen, caption = arrows.strongest(tips, 4)
    assert (chosen.tolist(), caption) == ([29, 28, 27, 26], "The 4 strongest of 30 variables.")


def test_labels_of_arrows_that_coincide_take_different_sides():
    sides = arrows.label_sides(np.ones((3, 2)), ["first", "second", "third"], np.eye(2) * -2, (500, 500))
    assert all(one != other for one, other in combinations(sides, 2))


def test_groups_differ_in_shape_and_colour_and_filled_samples_are_hollow(analyse):
    table = measurements()
    table.loc[0, "m1"] = np.nan
    north, south, west = biplot(analyse(table)).data[:3]
    assert len({trace.marker.color for trace in (north, south, west)}) == 3
    assert (*north.marker.symbol[:2], south.marker.symbol, west.marker.symbol) == (
        "circle-open",
        "circle",
        "square",
        "diamond",
    )


def test_a_group_too_small_for_an_ellipse_keeps_its_points_and_is_named(analyse):
    table = measurements()
    table.loc[:1, "site"] = "rare"
    figure = biplot(analyse(table, ellipses=True))
    assert len(samples_of(figure)[0]) == 60
    assert sum(trace.type == "scatter" and trace.fill == "toself" for trace in figure.data) == 3
    assert "No outline for rare" in figure.layout.meta["caption"]


def test_a_group_of_under_ten_gets_its_hull_which_claims_no_share(analyse):
    figure = biplot(analyse(measurements(19, groups=("ten", "nine")), ellipses=True))
    hull, ellipse = (trace for trace in figure.data if trace.type == "scatter" and trace.fill == "toself")
    scores = lapack_pca(numbers_of(measurements(19, groups=("ten", "nine"))))[2]
    assert len(ellipse.x) > 50 and all(np.isclose(scores[1::2, 0], x, atol=1e-3).any() for x in hull.x)
    assert [name[:8] for trace in figure.data if "group" in (name := trace.name or "")] == [
        "Ellipse:",
        "Polygon:",
    ]


def test_users_text_is_escaped_for_plotly():
    escaped = style.text(MARKUP)
    assert "<" not in escaped and "%{" not in escaped and html.unescape(escaped) == MARKUP


def test_the_error_bars_are_each_variables_rmse_in_its_own_units(analyse):
    x = numbers_of(measurements(40, 35))
    analysis = analyse(measurements(40, 35))
    _, axes, scores = lapack_pca(x, 3)
    rmse = np.sqrt(np.mean((x - x.mean(axis=0) - scores @ axes.T * x.std(axis=0, ddof=1)) ** 2, axis=0))
    figure = spectrum.variable_errors(analysis.changed(k=3))
    assert_allclose(figure.data[1].x, np.sort(rmse)[::-1][:30])
    assert figure.data[3].text[0].strip() == f"m{rmse.argmax() + 1}"


def test_wavelengths_stand_at_their_values_and_other_names_in_order():
    assert loadings.along_variables([f"{900 + 2 * j} nm" for j in range(20)])[0][[0, -1]].tolist() == [
        900,
        938,
    ]
    assert loadings.along_variables(["1 Mo", "6 Mo", "1 Yr"])[0].tolist() == [0, 1, 2]


def test_the_turned_axis_peaks_at_the_first_eigenvalue(analyse):
    table = measurements(p=2)
    curve = Steps(analyse(table, scale=False)).variance_by_angle().data[0].y
    eigenvalues, axes, _ = lapack_pca(numbers_of(table), scale=False)
    assert max(curve) == pytest.approx(eigenvalues[0], rel=1e-3)
    assert np.argmax(curve) == pytest.approx(np.degrees(np.arctan2(axes[1, 0], axes[0, 0])) % 180, abs=1)


class TestLargeTables:
    @pytest.fixture
    def large(self, analyse):
        table = measurements(30_000, 4)
        table.loc[[5, 6, 7], "site"] = "rare"
        table.loc[9, "m1"] += 60
        return analyse(table)

    def test_the_density_has_rare_groups_and_extremes_on_top(self, large):
        figure = biplot(large)
        rows = samples_of(figure)[0]
        assert figure.data[0].type == "heatmap" and len(rows) < 2000
        assert {5, 6, 7, 9} <= set(rows)
        assert "all 30,000 samples" in figure.layout.meta["caption"]

    def test_zooming_in_draws_every_sample_in_view(self, large):
        inside = np.flatnonzero((np.abs(large.components.scores(range(2))) <= 0.3).all(axis=1))
        assert samples_of(biplot(large.changed(zoom="-0.3,0.3,-0.3,0.3")))[0].tolist() == inside.tolist()

    def test_a_lasso_selects_rows_that_are_not_drawn(self, large):
        view = lasso.select_outline(
            large, lasso.Lasso(chart="biplot", outline=[(0, -99), (99, -99), (99, 99), (0, 99)])
        )
        assert (large.row_mask(view.selected) == (large.components.scores(range(1))[:, 0] > 0)).all()

    @pytest.mark.parametrize("draw", [biplot, space.space, space.pairs, outliers.t2_against_q])
    def test_what_is_sent_stops_growing_with_the_table(self, analyse, draw):
        small, big = (len(plotly.io.to_json(draw(analyse(measurements(n, 4))))) for n in (12_000, 60_000))
        assert big < 1.15 * small
