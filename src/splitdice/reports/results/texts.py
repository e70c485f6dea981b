"""A report's sections as rows of text, which a terminal and a notebook then set out."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from math import isfinite

from msgspec import Struct

from splitdice.reports.charts import BarChart, MapChart
from splitdice.reports.figures import Cell, decimal_text, fraction_text
from splitdice.reports.results.report import Figures, Section, Tabulation
from splitdice.text import percent

_LONGEST_FRACTION_IN_A_TABLE = 24


class TextRows(Struct, frozen=True):
    title: str
    rows: Sequence[Sequence[str]]
    columns: Sequence[str] = ()
    words: frozenset[int] = frozenset({0, 1})
    """The columns that hold words. The others hold numbers."""
    bars: Sequence[float] = ()
    """How long a bar each row has, from 0 to 1."""
    heads: int = 0
    is_dense: bool = False
    below: Sequence[str] = ()
    """Fractions that are too long for a column."""


def text_rows(section: Section, *, exact: bool = False) -> Iterator[TextRows]:
    below: list[str] = []

    def fraction(value: Cell, label: str) -> str:
        text = fraction_text(value) if exact and isinstance(value, Fraction) else ""
        if len(text) <= _LONGEST_FRACTION_IN_A_TABLE:
            return text
        below.append(f"{label} = {text}")
        return ""

    def shown(cell: Cell, is_chance: bool, label: str) -> str:
        if cell is None or isinstance(cell, str):
            return "-" if cell is None else cell
        if isinstance(cell, float) and not isfinite(cell):
            return "infinite"
        rounded = percent(cell) if is_chance else decimal_text(cell)
        return f"{rounded} ({text})" if (text := fraction(cell, label)) else rounded

    match section:
        case Figures(title, values, percents):
            rows = [[name, shown(n, name in percents, name)] for name, n in values.items()]
            yield TextRows(title, rows, below=below)
        case Tabulation(title, columns, cells, percents, heads):
            rows = [
                [
                    shown(n, k in percents, f"{row[0]}, {k}")
                    for k, n in zip(columns, row, strict=True)
                ]
                for row in cells
            ]
            words = {0, *(n for row in cells for n, one in enumerate(row) if isinstance(one, str))}
            yield TextRows(title, rows, columns, frozenset(words), heads=heads, below=below)
        case BarChart(title=title, bars=bars) if bars:
            rows = [
                [
                    bar.label,
                    percent(bar.chance),
                    f"± {percent(bar.margin)}" if bar.interval else "",
                    fraction(bar.chance, bar.label),
                ]
                for bar in bars
            ]
            tallest = (max(bar.chance for bar in bars) or 1) if len(bars) > 1 else 1
            lengths = [float(max(bar.chance, 0) / tallest) for bar in bars]
            yield TextRows(title, rows, words=frozenset({0}), bars=lengths, below=below)
        case MapChart():
            yield from _map(section)


def _map(chart: MapChart) -> Iterator[TextRows]:
    symbols = [key.symbol for key in chart.legend]
    rows = [
        [str(head), *(symbols[cell.key] + ("*" if cell.sacrifice else "") for cell in row)]
        for head, row in zip(chart.down or [""], chart.cells, strict=True)
    ]
    title = f"{chart.title}, by {chart.across_label}"
    title += f" (across) and {chart.down_label} (down)" if chart.down else ""
    columns = ["", *map(str, chart.across)]
    yield TextRows(title, rows, columns, frozenset(), heads=1, is_dense=True)
    legend = [[key.symbol, key.text] for key in chart.legend]
    if any(cell.sacrifice for row in chart.cells for cell in row):
        legend.append(["*", "here it sometimes pays to pass over a success"])
    yield TextRows("", legend)
