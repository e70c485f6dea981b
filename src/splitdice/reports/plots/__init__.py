"""Charts drawn with Matplotlib."""

from splitdice.reports.plots.page import page

__all__ = ["page"]
