import numpy as np

from layouts.figures.biplot import biplot
from tests.layouts.figures.traces import samples_of
from tests.tables import lapack_pca, measurements, numbers_of


def test_sixty_groups_get_unfilled_outlines_beneath_the_points(analyse):
    analysis = analyse(measurements(900, groups=[f"g{i}" for i in range(60)]), colour="site")
    plain, figure = biplot(analysis), biplot(analysis.changed(ellipses=True))
    kinds = [trace.mode for trace in figure.data if trace.type == "scatter" and len(trace.x) > 10]
    assert kinds[:24] == ["lines"] * 23 + ["markers"] and not any(
        getattr(one, "fill", None) for one in figure.data
    )
    assert figure.layout.xaxis.range == plain.layout.xaxis.range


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
