"""The pages without a dataset: the start page, and that of a link which does not open."""

import numpy as np
from dash import dcc, html
from dash.development.base_component import Component

from layouts.components import cards
from layouts.components.controls import data
from layouts.figures import style
from layouts.figures.arrows import arrows
from pca_data.examples import EXAMPLES
from pca_data.settings import Settings


def _warm_up() -> Component:
    """An unseen chart and slider, so that their 5 MB of code load while the user looks for a file."""
    traces = [
        {"type": "bar", "y": [1]},
        {"type": "scatter", "y": list(range(300)), "mode": "markers"},
        *arrows(np.eye(2), ["a", "b"], ["", ""]),
    ]
    return html.Div(
        [dcc.Graph(figure=style.figure(traces), config=style.CONFIG), dcc.Slider(0, 1)], id="warm-up"
    )


def start_page(settings: Settings) -> Component:
    drop_zone = html.Label(
        [
            html.Strong("Drop a table here"),
            html.Span(["or ", html.U("choose a file"), ", or paste cells from a spreadsheet"]),
            html.Small(
                f"CSV, TSV, text, Excel, ODS or Parquet, zipped or not · up to {settings.max_upload_mb:,g} MB"
            ),
            html.Span(**data(file="dataset")),
        ],
        id="drop-zone",
    )
    examples = [
        html.A(
            [html.Strong(example.title), html.Span(example.about)],
            href=f"{settings.path_prefix}/examples/{name}",
            **data(page=""),
        )
        for name, example in EXAMPLES.items()
    ]
    return html.Div(
        [
            html.H1("See what varies in your table"),
            html.P(
                "Principal component analysis in a minute, with a link that shows colleagues exactly what "
                "you see."
            ),
            drop_zone,
            html.H2("Or try an example"),
            html.Div(examples, className="examples"),
            html.Div(id="earlier"),  # filled in the browser, which alone knows them
            _warm_up(),
        ],
        id="start",
    )


def refused_page(reason: str, home: str, with_defaults: str | None) -> Component:
    """`with_defaults` is the same dataset's link without its settings, if those were at fault."""
    targets = {"Open it with the default settings": with_defaults, "Go to the start page": home}
    links = [
        html.A(label, href=href, className="button", **data(page=""))
        for label, href in targets.items()
        if href
    ]
    return html.Div([html.H1("This link does not open"), cards.message(reason, *links)], id="refused")
