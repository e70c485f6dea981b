"""Tables as people paste or save them, in lists, spreadsheets and Markdown."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from splitdice.dice.tables.cells import Line, lines_of
from splitdice.dice.tables.layout import Written, laid_out, within
from splitdice.dice.tables.parts import (
    TableLines,
    is_header,
    is_markdown,
    is_ranged,
    parts_of,
    sections,
    span_of,
)
from splitdice.dice.tables.ranges import NO_REPEATS, dice_in
from splitdice.dice.tables.rows import HIGH_WORDS, rolling_more, written_rows
from splitdice.dice.tables.table import MOST_ROWS, ROW_LENGTH, RandomTable
from splitdice.errors import LimitError
from splitdice.text import checked, folded, quoted

_REMARK = re.compile(r"(?i)(?:(?P<credit>credit|source|licen[cs]e)|on a match): *(?P<text>.+)")


def text_tables(
    text: str, name: str, notes: list[str], *, is_sheet: bool = False
) -> Iterator[RandomTable]:
    """One with no title is called `name`. `notes` is told of each line that is in no table."""
    _check_size(text.split("\n"))
    every_line = lines_of(text, is_sheet)
    has_prose = is_markdown(every_line)
    for title, section in sections(every_line):
        remarks = [found for line in section if (found := _REMARK.fullmatch(line.text))]
        lines = [line for line in section if not _REMARK.fullmatch(line.text)]
        read: set[int] = set()
        for part in parts_of(lines, is_titled=bool(title), has_prose=has_prose):
            table, heads = _table(part, title, name)
            for line in (*heads, *part.rows):
                read.update(range(line.number, max(line.number, line.wrapped) + 1))
            yield replace(table, credit=_said(remarks, True), on_match=_said(remarks, False))
        unread = (line for line in lines if line.cells and line.number not in read)
        notes += (f"Line {line.number} is in no table: {quoted(line.text)}." for line in unread)


def listed_table(entries: Sequence[str], name: str) -> RandomTable:
    """A list whose entries are equally likely, unless they have ranges."""
    lines = [Line(n, (entry or "Nothing",)) for n, entry in enumerate(entries, 1)]
    heads = int(len(lines) > 2 and not span_of(lines[0]))
    if is_ranged(lines[heads:]):
        return _table(TableLines(lines[:heads], lines[heads:], True), name, name)[0]
    rows = [Written(f"line {n}", text, template=rolling_more(text)) for n, (text,), *_ in lines]
    return laid_out(name, "", rows)


def table_text(table: RandomTable) -> str:
    """Text that reads back as `table`, but for its name."""
    head = table.die if table.repeats else f"{table.die}, no repeats"
    rows = (f"{row.span}: {row.template or row.text}" for row in table.rows)
    remarks = {"On a match": table.on_match, "Credit": table.credit}
    return "\n".join([head, *rows, *(f"{word}: {text}" for word, text in remarks.items() if text)])


def _check_size(lines: list[str]) -> None:
    if len(lines) > 2 * MOST_ROWS:
        raise LimitError(f"That is {len(lines):,} lines, and the limit is {MOST_ROWS:,} rows.")
    for number, line in enumerate(lines, 1):
        if len(line) > 2 * ROW_LENGTH:
            raise LimitError(
                f"Line {number} has {len(line):,} characters, and a row has {ROW_LENGTH:,} at most."
            )


def _said(remarks: list[re.Match[str]], is_credit: bool) -> str:
    said = " ".join(found["text"] for found in remarks if bool(found["credit"]) == is_credit)
    return checked(said, "A table's credit or match", ROW_LENGTH)


def _table(part: TableLines, title: str, name: str) -> tuple[RandomTable, list[Line]]:
    """The table, and the lines above its rows that it took its name, dice or columns from."""
    last = part.above[-1] if part.above else Line(0, ())
    has_columns = len(last.cells) > 1 or last.is_piped or is_header(last)
    header = [last] if has_columns or dice_in(last.text)[0] or NO_REPEATS.search(last.text) else []
    titles = [] if title else part.above[: len(part.above) - len(header)][:1]
    headings = [title, *(line.text for line in titles), *(line.cells[0] for line in header)]
    dice = next((dice for dice, _ in map(dice_in, reversed(headings)) if dice), "")
    names = [rest for _, rest in map(dice_in, [*headings, *last.cells[1:2]])]
    names = [one for one in names if one and folded(one) not in HIGH_WORDS]
    name = next((one for one in names if not is_header(Line(0, (folded(one),)))), name)
    with within(f"In {quoted(name)}"):
        rows = written_rows(last.cells if has_columns else (), part.rows, part.is_numbered)
    repeats = not any(map(NO_REPEATS.search, [*headings, *(line.text for line in header)]))
    return replace(laid_out(name, dice, rows), repeats=repeats), [*titles, *header]
