"""A map of best play, as a picture."""

from itertools import combinations
from math import dist

from matplotlib.figure import Figure

from splitdice.reports.charts import MapCell, MapChart, MapKey
from splitdice.reports.plots.panels import draw


def test_a_long_title_is_whole_and_each_move_has_a_colour_of_its_own():
    title = "The move to make, at Height for the other 0, Water 1, Water for the other 1, Rope 0"
    chart = MapChart(
        id="policy",
        title=title,
        across_label="Rope",
        across=(0, 1, 2, 3),
        down=(0,),
        legend=tuple(MapKey(letter, letter, "neutral") for letter in "abcd"),
        cells=(tuple(MapCell(key, False, 0) for key in range(4)),),
    )
    panel = Figure().subfigures(1, 1)
    draw(panel, chart)
    plot, beside = panel.axes
    assert plot.get_title("left").split() == title.split()
    shades = [patch.get_facecolor() for patch in beside.get_legend().get_patches()]
    assert min(dist(*pair) for pair in combinations(shades, 2)) > 0.15
