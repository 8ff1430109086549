from callbacks.address import Address
from layouts.components.grids import GRIDS
from tests.layouts.pages import text_of
from tests.pca_server.visitor import Visitor
from tests.tables import measurements


def listed_samples(show, page):
    context = show.site.context(Address(path=page.status["path"], query=page.status["query"]))
    return GRIDS["samples"](context).rows(0, 100)["rowData"]


def test_samples_beyond_a_limit_by_chance_are_not_called_outliers(analyse, show, client):
    table = measurements(340, groups=["one"])
    text = text_of(show(analyse(table), "tab=samples"))
    assert "No outlier" in text and "Chance alone puts about 17" in text and "Select the outliers" not in text

    table.loc[6, "m3"] += 8
    analysis = analyse(table)
    page = show(analysis, "tab=samples")
    verdicts = [(row["c0"], row["c4"]) for row in listed_samples(show, page)]
    assert verdicts[0] == ("s7", "Yes") and {verdict for _, verdict in verdicts[1:]} == {"No"}
    assert "1 outlier, " in text_of(page)
    selecting = Visitor(client).edit("select-outliers", 1, path=page.status["path"])
    assert selecting["changes"] == {"selected": "7", "sample": 7}


def test_selected_samples_that_are_left_out_are_named_and_no_other_is_listed(analyse, show):
    page = show(analyse(measurements(200)), "tab=samples&selected=3-4&without_rows=3-4")
    assert "Selected, but not in the fit: s3 and s4." in text_of(page) and listed_samples(show, page) == []
