from layouts.figures import lasso, outliers
from tests.tables import measurements


def test_new_rows_are_drawn_in_order_at_their_own_numbers(analyse):
    new = analyse(measurements(20, seed=1))
    analysis = analyse(measurements(), rows=new.origin.id)
    figure = outliers.in_order(analysis, "q")
    (theirs,) = (trace for trace in figure.data if trace.name == "New rows: table.csv")
    assert list(theirs.x) == list(range(1, 21)) and "New row: %{x:d}" in theirs.hovertemplate
    assert theirs.xaxis == "x2" and figure.layout.xaxis2.title.text == "New row"
    everything = [(0, -1), (99, -1), (99, 999), (0, 999)]
    selected = [
        lasso.select_outline(analysis, lasso.Lasso(chart="order-q", outline=everything, panel=panel)).selected
        for panel in (0, 1)
    ]
    assert selected == ["1-60", ""]
