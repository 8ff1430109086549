import re

from pca_dashboard.view import View
from tests.layouts.pages import check_page, drawn_texts, text_of
from tests.tables import MARKUP, measurements


def test_names_of_groups_clusters_and_selections_stay_text(analyse, show):
    table = measurements(groups=(MARKUP, "plain"))
    view = View(tab="groups", clusters=2, cluster_names=("1:<b>x</b>",), selections=("1-9:<b>x</b>",))
    for colour in ("site", "Cluster", "Selection"):
        page = show(analyse(table), view.changed(colour=colour).query())
        drawn = " ".join(drawn_texts(page).values())
        check_page(show, page)
        assert "&lt;b&gt;x&lt;/b&gt;" in drawn and "<b>x</b>" not in drawn


def test_only_stored_groups_get_p_values_and_the_page_says_why(analyse, show):
    analysis = analyse(measurements())
    tested = text_of(show(analysis, "tab=groups"))
    assert all(
        words in tested for words in ("The groups differ (PERMANOVA", "(Brown–Forsythe)", "Adjusted p")
    )
    reasons = {
        "clusters=3": "found in the same data",
        "selections=1-20:Early": "picked from a plot",
        "adjust=site&colour=site": "differences were removed",
    }
    for query, reason in reasons.items():
        text = text_of(show(analysis, f"tab=groups&{query}"))
        assert reason in text and not re.search(r"p [<=] 0|Adjusted p", text)
