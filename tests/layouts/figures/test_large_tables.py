import numpy as np
import plotly.io
import pytest

from layouts.figures import lasso, outliers, space
from layouts.figures.biplot import biplot
from tests.layouts.figures.traces import samples_of
from tests.tables import measurements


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
