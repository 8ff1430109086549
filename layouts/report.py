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
    of_distances = analysis.table.is_distances
    charts = [] if of_distances else _pca_charts(analysis)
    names = [] if of_distances else [name for name in sheets.offered(analysis) if name in TABLES]
    if of_distances or analysis.view.tab == "distances":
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
        reading=[]
        if of_distances
        else [interpretation.summaries(analysis)[analysis.k], *interpretation.sentences(analysis)],
        checks=[] if of_distances else [check.text for check in checks.run_checks(analysis)],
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
    sheet, first = make(analysis), slice(MOST_ROWS)
    leading = sheet.leading.iloc[first].itertuples(index=False, name=None)
    rows = [
        [*names, *numbers[:MOST_COLUMNS]]
        for names, numbers in zip(leading, sheet.numbers(first).tolist(), strict=True)
    ]
    cut = len(sheet.leading) > MOST_ROWS or len(sheet.headers) > MOST_COLUMNS
    return {
        "title": title,
        "header": sheet.header[: len(sheet.leading.columns) + MOST_COLUMNS],
        "rows": [[number(cell) if isinstance(cell, float) else cell for cell in cells] for cells in rows],
        "cut": (
            f"The start of {len(sheet.leading):,} rows by {len(sheet.headers):,} columns; the CSV export "
            "has all."
        )
        if cut
        else "",
    }
