"""Charts laid out on a page with Matplotlib."""

import io
import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from splitdice.errors import UnreadableError
from splitdice.reports.charts import BarChart, Chart, LineChart
from splitdice.reports.plots.panels import INK, draw, height
from splitdice.reports.results.report import Report
from splitdice.text import printable

_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 10,
    "text.color": INK,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#e6e2d8",
    "hatch.linewidth": 0.6,
    "svg.fonttype": "none",
    "svg.hashsalt": "splitdice",
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_PANEL_WIDTH = 6.0
_HALF_WIDTH = (BarChart, LineChart)


class ChartFigure(Figure):
    """A figure of charts. A notebook shows it without pyplot."""

    fonts: list[str]

    def saved(self, file_format: str) -> bytes:
        file = io.BytesIO()
        with _styled(self.fonts):
            self.savefig(file, format=file_format, dpi=130, metadata=_UNDATED.get(file_format))
        return file.getvalue()

    def _repr_png_(self) -> bytes:
        return self.saved("png")


def page(report: Report) -> ChartFigure:
    title, charts = report.title, report.charts
    if not charts:
        raise UnreadableError("This answer has no numbers to draw.")
    rows, fonts = _rows(charts), _fonts(f"{title}{charts}")
    heights = [max(map(height, row)) for row in rows]
    with _styled(fonts):
        wide = len(rows[0]) > 1 or not isinstance(charts[0], _HALF_WIDTH)
        figure = ChartFigure((_PANEL_WIDTH * (2 if wide else 1.3), sum(heights) + 0.5))
        figure.fonts = fonts
        figure.set_layout_engine("constrained", h_pad=0.08, w_pad=0.12)
        figure.suptitle(printable(title), size=15, weight="bold", x=0.01, ha="left")
        strips = figure.subfigures(len(rows), 1, squeeze=False, height_ratios=heights)[:, 0]
        for strip, row in zip(strips, rows, strict=True):
            panels = strip.subfigures(1, len(row), squeeze=False)[0]
            for panel, chart in zip(panels, row, strict=True):
                draw(panel, chart)
    return figure


@contextmanager
def _styled(fonts: list[str]) -> Iterator[None]:
    logging.getLogger("fontTools").setLevel(logging.ERROR)
    style: dict[Any, Any] = {**matplotlib.rcParamsDefault, **_STYLE, "font.family": fonts}
    del style["backend"]
    with matplotlib.rc_context(style), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _fonts(text: str) -> list[str]:
    """The usual font, and then installed ones that have the letters which it lacks."""
    from matplotlib.font_manager import findfont, fontManager, get_font

    families = ["DejaVu Sans"]
    missing = set(map(ord, text)) - set(get_font(findfont(families[0])).get_charmap())
    for font in sorted(fontManager.ttflist, key=lambda font: font.name) if missing else ():
        if font.weight == 400 and "Last Resort" not in font.name:
            found = missing & set(get_font(font.fname).get_charmap())
            families += [font.name] if found else []
            if not (missing := missing - found):
                break
    return families


def _rows(charts: Sequence[Chart]) -> list[list[Chart]]:
    """Bars and lines go two to a row, and any other has a row of its own."""
    rows: list[list[Chart]] = []
    for chart in charts:
        beside = rows and len(rows[-1]) == 1 and isinstance(rows[-1][0], _HALF_WIDTH)
        if beside and isinstance(chart, _HALF_WIDTH):
            rows[-1].append(chart)
        else:
            rows.append([chart])
    return rows
