import io

import pytest

from callbacks import overview
from callbacks.page import PageRequest, draw
from layouts.tabs.registry import TABS
from pca_dashboard.table import Reading
from pca_server.uploads import intake
from tests.layouts.pages import check_page, ids_of, text_of
from tests.tables import doubtful, measurements, questionnaire

COPY = "copy is a copy of m1"


@pytest.fixture
def owned(services):
    """Stores a table, and returns its address with its owner's token."""

    def owned(table, **options):
        content = (table if isinstance(table, str) else table.to_csv(index=False)).encode()
        incoming = intake.Incoming(io.BytesIO(content), len(content))
        dataset, token = intake.upload(services, incoming, "table.csv", Reading(**options))
        return {"path": f"/d/{dataset.id}", "token": token}

    return owned


def with_copy():
    return measurements().assign(copy=lambda table: table.m1)


@pytest.mark.parametrize("tab", TABS)
def test_every_tab_has_the_owners_question_at_once_and_the_checks_later(owned, show, tab):
    address = {**owned(doubtful()), "query": f"tab={tab}"}
    first = draw(show.site, PageRequest(**address))
    assert "Keep as read" in text_of(first) and COPY not in text_of(first) and first.status["checking"]
    late = overview.late_parts(show.site, overview.LateRequest(**address))
    assert late["parts"][0][0] == "to-know" and not late["checking"]
    page = draw(show.site, PageRequest(**address))
    assert text_of(page).count(COPY) == 1 and not page.status["checking"]
    check_page(show, page)
    viewers = text_of(draw(show.site, PageRequest(**address | {"token": ""})))
    assert COPY in viewers and "Keep as read" not in viewers


def test_no_tab_is_drawn_again_for_the_checks_or_kept_waiting_by_them(owned, show):
    address = owned(with_copy())
    status = draw(show.site, PageRequest(**address, query="tab=steps")).status
    assert status["late"] and not status["lacking"]
    lacking = overview.LateRequest(**address, query="tab=components", lacking=True)
    assert overview.late_parts(show.site, lacking) == {"redraw": True}
    assert draw(show.site, PageRequest(**address, query="tab=components")).status["checking"]


def test_notes_alone_show_no_item(analyse, show):
    table = measurements()
    table.loc[3, "m2"] = None
    page = show(analyse(table))
    assert "1 note" in text_of(page) and "foremost" not in ids_of(page)


@pytest.mark.parametrize("tab", ["overview", "variables"])
def test_a_check_that_a_tab_has_a_card_for_is_said_once(analyse, show, tab):
    table = questionnaire().assign(age=lambda table: 20.5 + table.index % 47)
    assert text_of(show(analyse(table), f"tab={tab}")).count("is not on the items' scale") == 1


def test_only_an_owner_who_has_not_accepted_the_reading_is_shown_it_and_on_the_first_tab(owned, show):
    address = owned(measurements().assign(secret=1.5), ignore=["secret"]) | {"is_reading_new": True}

    def shown(**changes):
        return text_of(draw(show.site, PageRequest(**address | changes)))

    assert "“secret” is set aside" in shown()
    assert "secret" not in shown(token="")
    for changes in ({"token": ""}, {"is_reading_new": False}, {"query": "tab=samples"}):
        assert "Looks right" not in shown(**changes)
    assert "Looks right" not in shown(path="/examples/iris", token=show.site.access.local_key)
    assert "distances between 3 items." in shown(**owned(",a,b,c\na,0,1,2\nb,1,0,2\nc,2,2,0\n"))
