"""The report: one HTML file with the charts, tables, notes and methods, which opens offline."""

from pathlib import Path
from typing import Any

import jinja2
import plotly.graph_objects as go
import plotly.io
import plotly.offline

from layouts.context import PageContext
from layouts.figures import clusters, distances, loadings, outliers, spectrum
from layouts.figures.biplot import biplot
from layouts.figures.comparison import boxes
from layouts.figures.style import CONFIG, FONT
from layouts.offered import offered
from layouts.page.dataset import without_what_is_gone
from layouts.page.findings import paragraphs
from layouts.tabs.clusters import advice
from layouts.tabs.overview import error_figure, scree_figure
from layouts.tabs.registry import TABS
from pca_dashboard.advice import group_summary, interpretation
from pca_dashboard.advice.checks import fit_checks
from pca_dashboard.advice.headline import doubts, headline
from pca_dashboard.errors import CannotAnalyse, TooLarge
from pca_dashboard.exports import methods
from pca_dashboard.messages import number
from pca_dashboard.model import needs
from pca_dashboard.model.analysis import Analysis
from pca_dashboard.model.distance_map import distance_map
from pca_dashboard.model.fit import METHOD_NAMES
from pca_dashboard.model.groups.comparison import compared
from pca_dashboard.model.variables.loading_order import by_loading
from pca_dashboard.results import sheets
from pca_dashboard.results.loadings_table import loadings_table
from pca_dashboard.results.sheet import MEASURED_SHARE
from pca_dashboard.results.traits_table import traits_table
from pca_dashboard.view import View
from pca_server.finding_views import finding_view
from pca_server.store.findings import Finding
from pca_server.stored import StoredView

MOST_ROWS, MOST_COLUMNS = 200, 12  # of each table
# The scripts that move labels and legends apart, which the report holds inline.
ARRANGING = Path(__file__).parents[1] / "assets" / "js" / "arrange"
# The exported tables that the report includes, if the analysis offers them.
TABLES = (
    "eigenvalues",
    "components",
    "loadings",
    "structure",
    "levels",
    "scores",
    "members",
    "diagnostics",
    "new-rows",
)


def report(shown: StoredView, *, all_findings: bool = False) -> str:
    """Return the report's HTML. It holds the finding that the view has open, or else all the dataset's."""
    analysis = shown.analysis
    sections = [
        (_shows_the_map, ("map", _map_section)),
        (needs.variables, ("pca", _pca_section)),
    ]
    saved = shown.services.findings.of([shown.dataset.id])
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        {name: make(analysis) for name, make in offered(analysis, sections)},
        name=analysis.origin.name,
        font=FONT,
        findings=[_finding(shown, one) for one in saved if all_findings or one.id == analysis.view.finding],
        settings=methods.settings(analysis),
        plotly=plotly.offline.get_plotlyjs(),
        arranging="".join(path.read_text("utf-8") for path in sorted(ARRANGING.glob("*.js"))),
        config=CONFIG,
    )


def _shows_the_map(analysis: Analysis) -> bool:
    """Return True if the view is of the map of distances, or if the map is all that the dataset has."""
    return analysis.view.tab == "distances" or not needs.variables(analysis)


def _map_section(analysis: Analysis) -> dict[str, Any]:
    """Return the section on the map of distances, whose methods and shares are not those of the PCA."""
    found = distance_map(analysis)
    charts = [
        ("Map of the distances", distances.map_figure(analysis, found)),
        ("Eigenvalues of the map", distances.eigenvalues(found)),
        ("Shepard plot", distances.shepard(found)),
    ]
    return {
        "charts": [_chart(title, figure, analysis.view) for title, figure in charts],
        "methods": methods.map_paragraph(analysis),
        "notes": found.notes,
        "table": _table(analysis, "mds"),
    }


def _pca_section(analysis: Analysis) -> dict[str, Any]:
    """Return the section on the PCA: its findings, checks, charts, groups, methods and tables."""
    return {
        "charts": [_chart(title, figure, analysis.view) for title, figure in _pca_charts(analysis)],
        "title": METHOD_NAMES[analysis.fit.method],
        "lead": [*headline(analysis), *doubts(analysis, analysis.plane)],
        "summary": [interpretation.summaries(analysis)[analysis.k], *interpretation.sentences(analysis)],
        "checks": [check.text for check in fit_checks.run_checks(analysis)],
        "groups": _groups_section(analysis),
        "methods": methods.paragraph(analysis),
        "notes": methods.all_notes(analysis),
        "loadings": loadings_table(analysis, MOST_ROWS, MOST_COLUMNS),
        "tables": [_table(analysis, name) for name in sheets.offered(analysis) if name in TABLES],
    }


def _pca_charts(analysis: Analysis) -> list[tuple[str, go.Figure]]:
    """Return the PCA's charts, each with its title."""
    k = analysis.require_k()
    charts = [
        ("Biplot", biplot(analysis)),
        ("Scree", scree_figure(analysis)),
        ("Cumulative", spectrum.cumulative(analysis.components, analysis.view.threshold)),
        ("Loadings", loadings.heat_map(loadings.loadings_of(analysis, k), k)),
    ]
    if analysis.fit.numbers:
        charts.append(("Correlation circle", loadings.circle(analysis)))
    if analysis.categories:
        charts.append(("Map of the levels", loadings.level_map(analysis)))
    return [
        *charts,
        ("Outliers: T² against Q", outliers.t2_against_q(analysis)),
        ("Error by k", error_figure(analysis)),
        ("Error by variable", spectrum.variable_errors(analysis)),
    ]


def _groups_section(analysis: Analysis) -> dict[str, Any] | None:
    """Return the section on the compared groups, or None if there are none, or they were adjusted for."""
    try:
        comparison = compared(analysis)
    except CannotAnalyse:
        return None
    if not comparison or comparison.is_removed:
        return None
    charts = [("Heat map", clusters.heat_map(analysis, comparison.name))]
    charts += [
        (f"{analysis.components.name(j)} by {comparison.name}", boxes(analysis, comparison, j))
        for j in analysis.plane
    ]
    if (tree := clusters.dendrogram(analysis)) is not None:
        charts.append(("Dendrogram", tree))
    sentences = [group_summary.verdict(analysis, comparison), *group_summary.cautions(analysis, comparison)]
    if analysis.view.clusters and (about_clusters := advice(analysis)):
        sentences.append(about_clusters.text)
    return {
        "methods": methods.comparing(comparison),
        "name": comparison.name,
        "sentences": sentences,
        "charts": [_chart(title, figure, analysis.view) for title, figure in charts],
        "table": traits_table(comparison),
    }


def _finding(shown: StoredView, finding: Finding) -> dict[str, Any]:
    """Return a finding's text, chart and methods. The chart is taken from its tab, as a viewer sees it."""
    view = finding_view(shown.services, finding)
    viewer = PageContext(shown.services, shown.dataset, view, is_owner=False, is_local=False)
    context, notes = without_what_is_gone(viewer)
    saved = context.analysis
    words = {"title": finding.title, "paragraphs": paragraphs(finding.text)}
    describe = methods.map_paragraph if _shows_the_map(saved) else methods.paragraph
    try:
        tab = TABS[saved.view.tab].draw(context)
        method = describe(saved)
    except (CannotAnalyse, TooLarge) as error:
        return {**words, "methods": f"Its chart cannot be drawn. {error}"}
    drawn = [id["name"] for id in tab if isinstance(id, dict) and id["type"] == "chart"]
    # If the finding names no chart of this tab, it gets the first. The Data tab has none.
    chosen = [finding.chart] if finding.chart in drawn else drawn[:1]
    frames = [tab[name] for name in chosen]
    charts = [_chart(getattr(frame, "aria-label"), frame.children.figure, saved.view) for frame in frames]
    return {**words, "charts": charts, "methods": " ".join([method, *notes])}


def _chart(title: str, figure: go.Figure, view: View) -> dict[str, Any]:
    """Return what the template needs to draw one chart."""
    # Plotly's JSON escapes "<", so no label can close the script that holds it.
    drawing = plotly.io.to_json(figure, validate=False)
    return {"title": title, "caption": figure.layout.meta["caption"], "figure": drawing, "grey": view.grey}


def _table(analysis: Analysis, name: str) -> dict[str, Any]:
    """Return the named table for the template, cut to as many rows and columns as a report holds."""
    export = sheets.SHEETS[name]
    sheet = export.make(analysis)
    n_rows, n_columns = len(sheet.leading), len(sheet.headers)
    if name in ("loadings", "structure"):
        # These list the variables of the loadings table, in its order.
        components = analysis.components
        sheet = sheet.take(by_loading(components.loadings(components.kept), MOST_ROWS, MOST_COLUMNS))
    header = sheet.header
    width = len(sheet.leading.columns) + MOST_COLUMNS
    # However wide a table of samples is, it keeps the column that tells estimates from measurements.
    shown = [place for place, heading in enumerate(header) if place < width or heading == MEASURED_SHARE]
    rows = []
    for whole_row in sheet.rows(slice(MOST_ROWS)):
        cells = [whole_row[place] for place in shown]
        rows.append([number(cell) if isinstance(cell, float) else cell for cell in cells])
    cut = ""
    if n_rows > MOST_ROWS or len(shown) < len(header):
        cut = f"A part of {n_rows:,} rows by {n_columns:,} columns; the CSV export has all."
    return {"title": export.title, "header": [header[place] for place in shown], "rows": rows, "cut": cut}
