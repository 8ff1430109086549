import numpy as np
import pytest

from callbacks import overview
from callbacks.page import PageRequest, draw
from pca_dashboard.model import fit
from tests.layouts.pages import figure_of, text_of
from tests.tables import SURVEY, measurements


def test_the_first_plot_does_not_wait_for_advice(analyse, show):
    analysis = analyse(SURVEY)
    page = draw(show.site, PageRequest(path=f"/d/{analysis.origin.id}", query="intervals=1"))
    assert page.status["late"] and '"biplot"' in text_of(page) and "Suggested" not in text_of(page)
    assert "Suggested k = 1" in text_of(show(analysis))


def test_a_large_tables_first_plot_has_the_plotted_components_and_the_rest_follow(analyse, show, monkeypatch):
    monkeypatch.setattr(fit, "TWO_STEP_SIDE", 5)
    table = measurements(40, 12)
    exact = np.linalg.eigvalsh(np.corrcoef(table.filter(regex=r"^m\d").T))[::-1]
    address = {"path": f"/d/{analyse(table).origin.id}", "query": "scale=1&y=3"}

    def scree():
        page = draw(show.site, PageRequest(**address))
        return page.status["partial"], figure_of(page, "scree").data[0].y

    assert scree() == (True, pytest.approx(exact[:3]))
    assert overview.late_parts(show.site, overview.LateRequest(**address, partial=True)) == {"redraw": True}
    assert scree() == (False, pytest.approx(exact))


@pytest.mark.parametrize("query", ["tab=components", "names=4:Size", "flip=4", "k=11"])
def test_a_view_that_may_need_any_component_waits_for_all(analyse, show, monkeypatch, query):
    monkeypatch.setattr(fit, "TWO_STEP_SIDE", 5)
    address = {"path": f"/d/{analyse(measurements(40, 12)).origin.id}", "query": query}
    assert not draw(show.site, PageRequest(**address)).status["partial"]
