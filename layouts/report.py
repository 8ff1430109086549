"""The report: one HTML file with the charts, tables, notes and methods, which opens offline."""

from pathlib import Path
from typing import Any

import jinja2
import plotly.graph_objects as go
import plotly.io
import plotly.offline

from layouts.figures import distances, loadings, outliers, spectrum
from layouts.figures.biplot import biplot
from layouts.figures.style import CONFIG, FONT
from layouts.tabs.overview import scree_figure
from pca_data.analysis import Analysis, checks, interpretation
from pca_data.analysis.distance_map import distance_map
from pca_data.exports import methods, sheets
from pca_data.messages import number

MOST_ROWS, MOST_COLUMNS = 200, 12
TABLES = ("eigenvalues", "loadings", "varimax", "scores", "diagnostics", "new-rows")


def report(analysis: Analysis) -> str:
    charts, names, summary, findings = [], [], [], []
    if not analysis.table.is_distances:
        charts = _pca_charts(analysis)
        names = [name for name in sheets.offered(analysis) if name in TABLES]
        summary = [interpretation.summaries(analysis)[analysis.k], *interpretation.sentences(analysis)]
        findings = [check.text for check in checks.run_checks(analysis)]
    if analysis.table.is_distances or analysis.view.tab == "distances":
        found = distance_map(analysis)
        charts += [
            ("Map of the distances", distances.map_figure(analysis, found)),
            ("Eigenvalues of the map", distances.eigenvalues(found)),
            ("Shepard plot", distances.shepard(found)),
        ]
        names.append("mds")
    template = jinja2.Template(Path(__file__).with_name("report.html").read_text("utf-8"), autoescape=True)
    return template.render(
        name=analysis.dataset.upload.name,
        font=FONT,
        summary=summary,
        checks=findings,
        # Plotly's JSON escapes "<", so no label can close the script that holds it.
        charts=[
            (title, figure.layout.meta["caption"], plotly.io.to_json(figure, validate=False))
            for title, figure in charts
        ],
        tables=[_table(analysis, name) for name in names],
        notes=methods.all_notes(analysis),
        methods=methods.paragraph(analysis),
        settings=methods.settings(analysis),
        plotly=plotly.offline.get_plotlyjs(),
        config=CONFIG,
    )


def _pca_charts(analysis: Analysis) -> list[tuple[str, go.Figure]]:
    model, k = analysis.fit.model, analysis.require_k()
    return [
        ("Biplot", biplot(analysis)),
        ("Scree", scree_figure(analysis)),
        ("Cumulative", spectrum.cumulative(model, k, analysis.view.threshold)),
        ("Loadings", loadings.heat_map(loadings.loadings_of(analysis, k), k)),
        ("Correlation circle", loadings.circle(analysis)),
        ("Outliers: T² against Q", outliers.t2_against_q(analysis)),
        ("Error by variable", spectrum.variable_errors(analysis)),
    ]


def _table(analysis: Analysis, name: str) -> dict[str, Any]:
    title, make = sheets.SHEETS[name]
    sheet = make(analysis)
    width = len(sheet.leading.columns) + MOST_COLUMNS
    rows = []
    for cells in sheet.rows(slice(MOST_ROWS)):
        rows.append([number(cell) if isinstance(cell, float) else cell for cell in cells[:width]])
    height, columns, cut = len(sheet.leading), len(sheet.headers), ""
    if height > MOST_ROWS or columns > MOST_COLUMNS:
        cut = f"The start of {height:,} rows by {columns:,} columns; the CSV export has all."
    return {"title": title, "header": sheet.header[:width], "rows": rows, "cut": cut}
