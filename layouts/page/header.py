"""The top of the page: the dataset's name and size, and the menus Findings, Open, Export and Share."""

from dash import dcc, html
from dash.development.base_component import Component

from layouts.components.controls import Child, export_button, file_button, hint, popover, select
from layouts.context import PageContext
from layouts.offered import offered
from layouts.page import findings
from layouts.page.outcome import Outcome
from layouts.page.share import share_menu
from pca_dashboard.messages import count
from pca_dashboard.model import needs
from pca_dashboard.results import sheets
from pca_server.api.exports import BUNDLES

CSV_DIALECTS = {"": "As my language writes them", ".": "1.5, between commas", ",": "1,5, between semicolons"}


def brand(home: str) -> Component:
    """Draw the product's name, as a link to the start page."""
    return dcc.Link("PCA Dashboard", href=home, className="brand")


def header(context: PageContext, outcome: Outcome) -> list[Child]:
    """Draw the header of a dataset. Only a table of variables has an analysis to repeat with a new file."""
    if needs.variables(context.analysis):
        size = f"{count(outcome.n_samples, 'sample')} × {count(outcome.n_variables, 'variable')}"
        opener = _open_or_repeat_menu()
    else:
        size = f"distances between {count(outcome.n_samples, 'item')}"
        opener = _open_button()
    actions = [findings.menu(context), opener, _export_menu(context), share_menu(context)]
    return _header(context, size, actions)


def draft_header(context: PageContext) -> list[Child]:
    """Draw the header of a file that could not be read. It only offers to open another."""
    return _header(context, "", [_open_button()])


def _header(context: PageContext, size: str, actions: list[Child]) -> list[Child]:
    title = html.Div([html.H1(context.dataset.upload.name), html.Span(size, id="size")], className="title")
    return [brand(context.home), title, html.Div(actions, className="actions")]


def _open_button() -> Component:
    return file_button("Open", "dataset")


def _open_or_repeat_menu() -> Component:
    """Draw the Open menu, which also offers to repeat this analysis with a new file."""
    items = [
        file_button("Open another file…", "dataset"),
        file_button("Repeat with a new file…", "repeat"),
        hint("The new file is read like this one and gets its steps, names and colours. It is fitted anew."),
        html.Button(id="repeat-again", hidden=True),  # The browser labels and shows this button.
    ]
    return popover("open", "Open", items, "menu")


def _export_menu(context: PageContext) -> Component:
    """Draw the Export menu: the files that hold many results, and then each table as CSV."""
    analysis = context.analysis
    labels = {
        "report.html": "Report, with charts and methods (HTML)",
        "results.xlsx": "All tables in one workbook (Excel)",
    }
    if context.findings:
        labels["findings.html"] = f"Report with {count(len(context.findings), 'finding')} (HTML)"
    labels["scripts.zip"] = "Model and scripts, for Python and R"
    bundles = [(BUNDLES[file].need, export_button(file, label)) for file, label in labels.items()]
    tables = [export_button(f"{name}.csv", sheets.SHEETS[name].title) for name in sheets.offered(analysis)]
    items = [
        html.Div(offered(analysis, bundles), className="stack"),
        html.H2("One table as CSV"),
        html.Div(tables, className="row"),
        select("decimal", "Numbers in CSV", CSV_DIALECTS, context.decimal),
        hint("To save a chart, press Save at its top right."),
    ]
    return popover("export", "Export", items, "menu")
