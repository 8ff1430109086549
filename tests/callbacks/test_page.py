from unittest.mock import Mock

import pytest

from pca_dashboard.model.samples import projection
from pca_dashboard.table import Reading
from pca_dashboard.view import View
from pca_server.errors import Gone
from tests.layouts.pages import text_of
from tests.tables import SURVEY, measurements


def test_too_many_levels_leave_the_analysis_as_it_was(analyse, show):
    analysis = analyse(measurements(200), Reading(roles={"m1": "group"}))
    page = show(analysis, "category=m1", last="k=2")
    assert "“m1” has 200 levels" in page.status["alert"] and "category" not in page.status["query"]


@pytest.mark.parametrize(
    ("query", "cause"),
    [("k=x", "cannot be “x”"), ("colour=nothing", "no column called “nothing”"), ("wrong=1", "“wrong”")],
)
def test_a_nonsense_link_says_why_and_offers_the_defaults(analyse, show, query, cause):
    text = text_of(show(analyse(SURVEY), query))
    assert cause in text and "default settings" in text


def test_a_change_that_cannot_apply_leaves_the_analysis_as_it_was(analyse, show):
    page = show(analyse("a,b\n1,-2\n2,5\n4,3\n"), "transform=log&scale=0", last="scale=0")
    assert "column “b”" in page.status["alert"]
    assert View.from_query(page.status["query"]) == View(scale=False)


def test_new_rows_that_go_while_the_page_is_drawn_do_not_make_the_owner_forget_the_dataset(
    analyse, show, monkeypatch, services
):
    analysis = analyse(SURVEY)
    monkeypatch.setattr(projection, "notices", Mock(side_effect=Gone("Deleted.")))
    assert not show(analysis).status["gone"]
    services.store.delete(analysis.origin.dataset.upload)
    assert show(analysis).status["gone"]
