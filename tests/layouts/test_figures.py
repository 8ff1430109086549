import html

import numpy as np
import pandas as pd
import plotly.io
import pytest
from numpy.testing import assert_allclose

from layouts.figures import arrows, lasso, loadings, outliers, space, spectrum, style
from layouts.figures.biplot import biplot
from layouts.figures.steps import Steps
from tests.tables import MARKUP, SURVEY, experiment, lapack_pca, measurements, numbers_of, spectra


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


def test_a_wide_table_gets_few_light_arrows_and_spectra_none(analyse):
    usual, wide = (trace_of(biplot(analyse(table)), "quiver") for table in (measurements(), experiment()))
    assert len(wide.u) <= 6 and wide.marker.line.width < usual.marker.line.width
    assert "quiver" not in [trace.type for trace in biplot(analyse(spectra())).data]
    assert len(trace_of(biplot(analyse(spectra(), arrows=3)), "quiver").u) == 3


def legend_of(figure, legend=None):
    entries = [trace for trace in figure.data if trace.showlegend and trace.legend == legend]
    return {trace.name: trace.marker.color for trace in entries}


def test_colour_shape_and_outlines_have_a_legend_each_in_natural_order(analyse):
    table = measurements(groups=("day 10", "day 2", "Day 1")).assign(dose=["dose 10", "dose 5"] * 30)
    figure = biplot(analyse(table, shape="dose", ellipses=True))
    assert list(legend_of(figure)) == ["Day 1", "day 2", "day 10"]
    assert (
        list(legend_of(figure, "legend2")) == ["dose 5", "dose 10"] and len(legend_of(figure, "legend3")) == 1
    )
    assert (figure.layout.legend.title.text, figure.layout.legend2.title.text) == ("site", "dose")


def test_a_group_keeps_its_colour_when_it_is_moved_or_another_is_left_out(analyse):
    analysis = analyse(measurements(), colours=["aa0044:south"])
    usual = legend_of(biplot(analysis))
    moved = biplot(analysis.changed(order=["west"], without_rows=",".join(map(str, range(1, 61, 3)))))
    assert list(legend_of(moved).items()) == [("west", usual["west"]), ("south", "#aa0044")]
    assert (moved.data[0].customdata % 3 == 2).all() and moved.data[0].marker.color == usual["west"]


def test_greyscale_keeps_groups_apart_and_the_points_take_their_size(analyse):
    figure = biplot(analyse(measurements(), grey=True, size=12, colours=["aa0044:south"]))
    shades = set(legend_of(figure).values())
    assert len(shades) == 3 and all(shade[1:3] * 3 == shade[1:] for shade in shades)
    assert figure.data[0].marker.size == 12


def test_sixty_groups_get_unfilled_outlines_beneath_the_points(analyse):
    analysis = analyse(measurements(900, groups=[f"g{i}" for i in range(60)]), colour="site")
    plain, figure = biplot(analysis), biplot(analysis.changed(ellipses=True))
    kinds = [trace.mode for trace in figure.data if trace.type == "scatter" and len(trace.x) > 10]
    assert kinds[:24] == ["lines"] * 23 + ["markers"] and not any(
        getattr(one, "fill", None) for one in figure.data
    )
    assert figure.layout.xaxis.range == plain.layout.xaxis.range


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


def test_the_error_bars_are_shares_whatever_the_units_and_their_labels_rmse(analyse):
    table = measurements(40, 35).assign(m7=lambda table: table.m7 * 1000)
    x = numbers_of(table)
    _, axes, scores = lapack_pca(x, 3)
    rmse = np.sqrt(np.mean((x - x.mean(axis=0) - scores @ axes.T * x.std(axis=0, ddof=1)) ** 2, axis=0))
    lost = rmse**2 / x.var(axis=0)
    worst, (bars, numbers, names) = np.argsort(-lost)[:30], spectrum.variable_errors(analyse(table, k=3)).data
    assert_allclose(bars.x, lost[worst], atol=1e-6)
    assert_allclose([float(text) for text in numbers.text], rmse[worst], rtol=5e-3)
    assert [name.strip() for name in names.text] == [f"m{j + 1}" for j in worst]


def test_wavelengths_stand_at_their_values_and_gene_ids_in_order(analyse):
    assert loadings.along_variables(analyse(spectra(p=20)))[0][[0, -1]].tolist() == [900, 938]
    assert loadings.along_variables(analyse(experiment(20)))[0].tolist() == list(range(20))


def test_the_correlation_matrix_puts_similar_variables_together(analyse):
    random = np.random.default_rng(0)
    table = pd.DataFrame(random.normal(size=(80, 2))[:, [0, 1] * 3] + random.normal(0, 0.4, (80, 6)))
    table.columns = ["a1", "b1", "a2", "b2", "a3", "b3"]
    figure = loadings.correlation_matrix(analyse(table.assign(a3=-table.a3)))
    names = list(figure.layout.yaxis.ticktext)
    assert "".join(name[0] for name in names) in ("aaabbb", "bbbaaa")
    assert_allclose(figure.data[0].z, table.assign(a3=-table.a3)[names].corr(), atol=1e-12)


def test_choosing_one_variable_of_the_steps_leaves_the_other(analyse):
    analysis = analyse(measurements())
    assert Steps(analysis.changed(first="m5")).names == ["m5", "m2"]
    assert Steps(analysis.changed(second="m4")).names == ["m1", "m4"]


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


def test_without_centring_the_axes_hold_the_arrows_from_their_origin(analyse):
    analysis = analyse(measurements(), center=False)  # every value lies near 50
    for figure in (biplot(analysis), Steps(analysis).eigenvectors()):
        quiver = trace_of(figure, "quiver")
        for (low, high), tips in zip(figure.layout.meta["window"], (quiver.u, quiver.v), strict=True):
            assert low < min(0, *tips) and max(0, *tips) < high


def test_a_caption_does_not_count_labels_which_the_browser_may_hide(analyse):
    analysis = analyse(measurements(300), colour="")
    assert (
        biplot(analysis)
        .layout.meta["caption"]
        .endswith("The outermost samples are labelled where there is room.")
    )
    assert "The selected and outermost" in biplot(analysis.changed(selected="7")).layout.meta["caption"]


def test_new_rows_are_drawn_in_order_at_their_own_numbers(analyse):
    new = analyse(measurements(20, seed=1))
    analysis = analyse(measurements(), rows=new.origin.id)
    figure = outliers.in_order(analysis, "q")
    (theirs,) = (trace for trace in figure.data if trace.name == "New rows: table.csv")
    assert list(theirs.x) == list(range(1, 21)) and "New row: %{x:d}" in theirs.hovertemplate
    assert theirs.xaxis == "x2" and figure.layout.xaxis2.title.text == "New row"
    everything = [(0, -1), (99, -1), (99, 999), (0, 999)]
    selected = [
        lasso.select_outline(analysis, lasso.Lasso(chart="order-q", outline=everything, panel=panel)).selected
        for panel in (0, 1)
    ]
    assert selected == ["1-60", ""]
