"""A report as HTML, for a notebook."""

from collections.abc import Iterator
from html import escape

from splitdice.reports.results.report import Report
from splitdice.reports.results.texts import TextRows, text_rows

_ROWS_SHOWN = 60
_BAR = '<td><div style="width: {:.2f}em; height: .8em; background: #8d8779"></div></td>'


def report_html(report: Report) -> str:
    head = (f"{label}: {text}" for label, text in report.head.items())
    parts = [f"<h4>{escape(report.title)}</h4>", f"<p>{'<br>'.join(map(escape, head))}</p>"]
    for section in report.sections:
        if isinstance(section, str):
            parts.append(f"<p>{escape(section)}</p>")
        elif isinstance(section, list):
            parts.append(f"<ul>{''.join(f'<li>{escape(one)}</li>' for one in section)}</ul>")
        parts += (f"<table>{''.join(_table(rows))}</table>" for rows in text_rows(section))
    return "".join(parts)


def _table(table: TextRows) -> Iterator[str]:
    yield f"<caption><b>{escape(table.title)}</b></caption>"
    yield f"<tr>{''.join(f'<th>{escape(name)}</th>' for name in table.columns)}</tr>"
    for place, row in enumerate(table.rows[:_ROWS_SHOWN]):
        yield "<tr>"
        for n, cell in enumerate(row):
            side = "left" if n in table.words else "right"
            yield f'<td style="text-align: {side}">{escape(cell)}</td>'
        yield f"{_BAR.format(12 * table.bars[place]) if table.bars else ''}</tr>"
    if len(table.rows) > _ROWS_SHOWN:
        yield f"<tr><td>and {len(table.rows) - _ROWS_SHOWN:,} more</td></tr>"
