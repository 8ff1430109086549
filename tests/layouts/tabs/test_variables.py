from dash import dcc

from tests.layouts.pages import TABLES, components_of, figure_of
from tests.tables import measurements, spectra


def test_curves_are_drawn_for_ordered_variables_alone_and_then_first(analyse, show):
    def charts(table):
        page = show(analyse(table), "tab=variables")
        return [part.id["name"] for part in components_of(page) if isinstance(part, dcc.Graph)]

    assert charts(spectra())[0] == "curves" and "curves" not in charts(measurements(60, 30))


def test_the_curves_are_of_the_plotted_components_as_well_as_the_kept(analyse, show):
    page = show(analyse(TABLES["spectra"]), "tab=variables&k=2&y=9")
    assert [trace.name.split()[0] for trace in figure_of(page, "curves").data] == ["PC1", "PC2", "PC9"]
