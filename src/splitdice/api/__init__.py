"""The public Python API. Import it from `splitdice`, not from here."""

from typing import TYPE_CHECKING

from splitdice.results import Result

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _painted(result: Result) -> "Figure":
    from splitdice.reports.plots import result_figure

    return result_figure(result)


Result._painter = _painted
