"""A report as JSON or as CSV. Fractions come out as floats, or if `exact` as they are."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import isfinite
from typing import Any

from splitdice.errors import LimitError
from splitdice.reports.charts import BarChart
from splitdice.reports.figures import Cell, csv_text, for_spreadsheets, fraction_text
from splitdice.reports.results.report import Figures, Report, Tabulation


def jsonable(value: Any, *, exact: bool = False) -> Any:
    """`value` with keys as strings, and infinities as null."""
    if isinstance(value, Mapping):
        return {str(key): jsonable(item, exact=exact) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [jsonable(item, exact=exact) for item in value]
    value = _given_as(value, exact)
    return fraction_text(value) if isinstance(value, Fraction) else value


def report_csv(report: Report, *, exact: bool = False) -> bytes:
    sheet = report.sheet
    rows = [sheet.columns, *sheet.rows] if sheet else _value_rows(report)
    text = csv_text([_given_as(cell, exact) for cell in row] for row in rows)
    return for_spreadsheets(text) if sheet else text.encode()


def _given_as(value: Any, exact: bool) -> Any:
    if isinstance(value, float):
        return float(value) if isfinite(value) else None
    if exact or not isinstance(value, Fraction):
        return value
    try:
        return float(value)
    except OverflowError:
        raise LimitError("The answer is too large for a float. Add --exact.") from None


def _value_rows(report: Report) -> Iterator[Sequence[Cell]]:
    """One value a row, so that every command's CSV has the same four columns."""
    yield "table", "row", "column", "value"
    for label, text in {"Title": report.title, **report.head}.items():
        yield "About", label, "value", text
    for section in report.sections:
        match section:
            case str():
                yield "About", "Note", "value", section
            case BarChart():
                for bar in section.bars:
                    # A number below zero is no formula, and must not be marked as text.
                    is_number = section.numeric and bar.label.removeprefix("-").isdecimal()
                    row = int(bar.label) if is_number else bar.label
                    yield section.title, row, "chance", bar.chance
                    if bar.interval:
                        yield section.title, row, "margin", bar.margin
            case Figures():
                for label, value in section.values.items():
                    yield section.title, label, "value", value
            case Tabulation():
                for head, *cells in section.rows:
                    for column, cell in zip(section.columns[1:], cells, strict=True):
                        yield section.title, head, column, cell
