"""Charts drawn with Matplotlib."""

from splitdice.reports.plots.page import drawn, result_figure

__all__ = ["drawn", "result_figure"]
