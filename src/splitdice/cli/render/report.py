"""A report as lines for a terminal. Rich's tables would take longer to import than most odds do."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from splitdice.cli.render.spans import Spans, cells_wide, has_boxes, in_columns, screen_width, span
from splitdice.reports.results.report import Report
from splitdice.reports.results.texts import TextRows, text_rows
from splitdice.text import printable

_BAR_CELLS = 30
_EIGHTHS = " ▏▎▍▌▋▊▉"
_NARROWEST = 12
_INDENT = "  "


def report_lines(report: Report, *, exact: bool = False) -> Iterator[Spans]:
    width = screen_width()
    yield from (span(line, "bold") for line in _wrapped(report.title, width))
    for label, text in report.head.items():
        yield from map(span, _wrapped(f"{label}: {text}", width))
    gap: list[Spans] = [[]] if report.head or len(report.sections) > 1 else []
    for section in report.sections:
        if isinstance(section, str):
            yield from (*gap, *map(span, _wrapped(section, width)))
        elif isinstance(section, list):
            yield from gap
            for point in section:
                first, *rest = _wrapped(point, width - 3)
                yield from map(span, (f"-  {first}", *(f"   {line}" for line in rest)))
        for table in text_rows(section, exact=exact):
            yield from ([], *(span(line, "bold") for line in _wrapped(table.title, width) if line))
            yield from _table(table, width - len(_INDENT))
            yield from (span(_INDENT + line) for line in table.below)


def _wrapped(text: str, width: int) -> list[str]:
    text = printable(text)
    if text.isprintable() and cells_wide(text) <= width:
        return [text]
    from textwrap import wrap

    room = max(width * len(text) // max(cells_wide(text), len(text)), 1)
    return wrap(text, room, break_on_hyphens=False) or [""]


def _table(table: TextRows, width: int) -> Iterator[Spans]:
    rows = [table.columns, *table.rows] if table.columns else table.rows
    needs = [max(cells_wide(printable(c)) for c in column) for column in zip(*rows, strict=True)]
    between = " " if table.is_dense else "  "
    for place, part in enumerate(_parts(needs, table.heads, width, len(between))):
        room = {n: needs[n] for n in part}
        spare = width - sum(room.values()) - len(between) * (len(part) - 1)
        spare -= 2 + _NARROWEST // 2 if table.bars else 0
        while spare < 0 and room[widest := max(room, key=room.__getitem__)] > _NARROWEST:
            room[widest], spare = room[widest] - 1, spare + 1
        longest = min(_BAR_CELLS, max(spare, 0) + _NARROWEST // 2)
        lines: list[list[Spans]] = []
        for number, row in enumerate(rows):
            style = "underline" if table.columns and not number else ""
            bar = [_bar(table.bars[number] * longest)] if table.bars else []
            cells = zip_longest(*(_wrapped(row[n], room[n]) for n in part), *zip(bar), fillvalue="")
            lines += ([span(cell, style) for cell in line] for line in cells)
        sides = [n not in table.words for n in part] + ([False] if table.bars else [])
        if place:
            yield []
        yield from in_columns(lines, sides, _INDENT, between)


def _parts(needs: Sequence[int], heads: int, width: int, between: int) -> list[list[int]]:
    """The columns that hold anything. Those past `heads` go on below once the screen is full."""
    parts = [list(range(heads))]
    for column in (n for n in range(heads, len(needs)) if needs[n]):
        taken = sum(needs[n] + between for n in parts[-1]) + needs[column]
        if 0 < heads < len(parts[-1]) and taken > width:
            parts.append(list(range(heads)))
        parts[-1].append(column)
    return parts


def _bar(length: float) -> str:
    whole, part = divmod(round(8 * length), 8)
    if not has_boxes():
        return "#" * whole
    return "█" * whole + _EIGHTHS[part].strip()
