import numpy as np

from layouts.figures.biplot import biplot
from tests.layouts.figures.traces import legend_of
from tests.tables import measurements


def test_colour_shape_and_outlines_have_a_legend_each_in_natural_order(analyse):
    table = measurements(groups=("day 10", "day 2", "Day 1")).assign(dose=["dose 10", "dose 5"] * 30)
    figure = biplot(analyse(table, shape="dose", ellipses=True))
    assert list(legend_of(figure)) == ["Day 1", "day 2", "day 10"]
    assert (
        list(legend_of(figure, "legend2")) == ["dose 5", "dose 10"] and len(legend_of(figure, "legend3")) == 1
    )
    assert (figure.layout.legend.title.text, figure.layout.legend2.title.text) == ("site", "dose")


def test_a_group_keeps_its_colour_when_it_is_moved_or_another_is_left_out(analyse):
    analysis = analyse(measurements(), colours=["aa0044:south"])
    usual = legend_of(biplot(analysis))
    moved = biplot(analysis.changed(order=["west"], without_rows=",".join(map(str, range(1, 61, 3)))))
    assert list(legend_of(moved).items()) == [("west", usual["west"]), ("south", "#aa0044")]
    assert (moved.data[0].customdata % 3 == 2).all() and moved.data[0].marker.color == usual["west"]


def test_greyscale_keeps_groups_apart_and_the_points_take_their_size(analyse):
    figure = biplot(analyse(measurements(), grey=True, size=12, colours=["aa0044:south"]))
    shades = set(legend_of(figure).values())
    assert len(shades) == 3 and all(shade[1:3] * 3 == shade[1:] for shade in shades)
    assert figure.data[0].marker.size == 12


def test_groups_differ_in_shape_and_colour_and_filled_samples_are_hollow(analyse):
    table = measurements()
    table.loc[0, "m1"] = np.nan
    north, south, west = biplot(analyse(table)).data[:3]
    assert len({trace.marker.color for trace in (north, south, west)}) == 3
    assert (*north.marker.symbol[:2], south.marker.symbol, west.marker.symbol) == (
        "circle-open",
        "circle",
        "square",
        "diamond",
    )
