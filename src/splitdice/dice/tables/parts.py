"""Where each table of a text begins and ends, and which of its lines are its rows."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, takewhile
from typing import NamedTuple

from splitdice.dice.tables.cells import RANGE_WORDS, RESULT_WORDS, WEIGHT_WORDS, Line
from splitdice.dice.tables.ranges import NO_REPEATS, Span, cell_span, dice_in, is_date, leading_span
from splitdice.dice.tables.rows import range_columns, weight_column
from splitdice.text import folded

_HEADING = re.compile(r"#{1,6} +(.*?)[ #]*")
_BULLET = re.compile(r"(?:[-*+•·▪–]|1[.)]) +")
_HEADER_WORDS = {*WEIGHT_WORDS, *RANGE_WORDS, *RESULT_WORDS} - {"no", "die", "odds", "chance"}


class TableLines(NamedTuple):
    """One table's lines. Those above its rows may be its title, its header, or prose."""

    above: list[Line]
    rows: list[Line]
    is_numbered: bool = False


def sections(lines: list[Line]) -> Iterator[tuple[str, list[Line]]]:
    """The lines under each heading, which has `#` before it, a colon after or a rule below."""
    title, section = "", list[Line]()
    for before, line in pairwise([Line(0, ()), *lines]):
        is_alone = len(line.cells) == 1 and not (line.is_piped or span_of(line))
        marked = _HEADING.fullmatch(line.text) if is_alone else None
        is_apart = is_alone and not before.cells and not is_header(line)
        is_heading = is_apart and (line.is_underlined or line.text.endswith(":"))
        if marked or (is_heading and (not title or any(one.cells for one in section))):
            yield title, section
            title, section = marked[1] if marked else line.text.rstrip(":"), []
            continue
        section.append(line)
    yield title, section


def is_markdown(lines: list[Line]) -> bool:
    return any(line.is_piped or line.text[:2] in ("- ", "* ") for line in lines)


def parts_of(lines: list[Line], *, is_titled: bool, has_prose: bool) -> Iterator[TableLines]:
    filled = [line for line in lines if line.cells]
    if any(line.is_piped for line in filled):
        yield from _grids(lines)
    elif bullets := _bullets(filled):
        rows = [line._replace(cells=(_BULLET.sub("", line.text, 1),)) for line in bullets]
        yield TableLines(filled[: filled.index(bullets[0])], rows, is_ranged(rows))
    elif is_numbered(filled) and not any(
        weight_column(line.cells) is not None for line in filled[:4]
    ):
        yield from _numbered_parts(lines)
    elif filled and not (has_prose and all(line.text.endswith(".") for line in filled)):
        heads = _heads_of_a_list(lines, filled, is_titled)
        yield TableLines(filled[:heads], filled[heads:])


def span_of(line: Line) -> Span | None:
    if len(line.cells) > 1:
        return cell_span(line.cells[0])
    found = leading_span(line.text)
    return found[0] if found else None


def is_header(line: Line) -> bool:
    if any(map(cell_span, line.cells)):
        return False
    has_dice = len(line.cells) > 1 and bool(range_columns(line.cells))
    return has_dice or bool(_HEADER_WORDS.intersection(map(folded, line.cells)))


def is_numbered(lines: list[Line]) -> bool:
    """Whether numbers at the start of lines are rolls, or else quantities as in `3 goblins`."""
    places = [n for n, line in enumerate(lines) if _is_a_row(line)]
    if not places or len(places) < min(2, len(lines) - 1):
        return False
    above, numbered = lines[: places[0]], [lines[n] for n in places]
    later = (line for last, line in pairwise(lines[places[0] :]) if not cell_span(last.text))
    others = [line for line in later if not (_is_a_row(line) or _runs_on(line))]
    if len(others) >= len(numbered) or len(above) > max(3, len(numbered)):
        return False
    if any(len(line.cells) > 1 for line in numbered) or (above and dice_in(above[-1].text)[0]):
        return True
    found = [one for line in numbered if (one := leading_span(line.text))]
    firsts = {span.first for span, _, _ in found}
    is_a_run = any(n + 1 in firsts or n <= 1 for n in firsts) or any(
        a != b for (a, b), _, _ in found
    )
    if len(found) > 1 and any(
        is_marked or (is_a_run and not text[:1].islower()) for _, is_marked, text in found
    ):
        return True
    counts_up = [span for span, _, _ in found] == [(n, n) for n in range(1, len(found) + 1)]
    return is_ranged(numbered) or (counts_up and len(found) > 2)


def is_ranged(lines: list[Line]) -> bool:
    """Whether every line starts with a range, from a die's lowest face upward."""
    spans = [span for line in lines if (span := span_of(line))]
    if len(spans) < len(lines) or all(span.low == span.high for span in spans):
        return False
    rises = all(b.after(a.first).first > a.first for a, b in pairwise(spans))
    joins = all(b.after(a.first).first - 1 == a.high for a, b in pairwise(spans))
    return rises and (spans[0].first in (0, 1, 11) or (joins and len(spans) > 1))


def _is_a_row(line: Line) -> bool:
    return bool(line.cells and (span_of(line) or (len(line.cells) > 1 and is_date(line.cells[0]))))


def _runs_on(line: Line) -> bool:
    return len(line.cells) == 1 and (line.is_indented or line.text[0].islower())


def _grids(lines: list[Line]) -> Iterator[TableLines]:
    above: list[Line] = []
    for is_piped, run in groupby(lines, lambda line: line.is_piped):
        filled = [line for line in run if line.cells]
        if is_piped and filled:
            heads = int(
                not span_of(filled[0]) and (filled[0].is_underlined or is_header(filled[0]))
            )
            yield TableLines([*above, *filled[:heads]], filled[heads:], is_numbered(filled))
        above = [] if is_piped else [one for one in filled[-1:] if not one.text.endswith(".")]


def _bullets(lines: list[Line]) -> list[Line]:
    """Markdown lets every item of a numbered list be 1."""
    marked = [line for line in lines if _BULLET.match(line.text)]
    others = [line for line in lines if not _BULLET.match(line.text)]
    is_list = len(marked) >= max(2, len(others)) and not any(map(span_of, others))
    return marked if is_list else []


def _heads_of_a_list(lines: list[Line], filled: list[Line], is_titled: bool) -> int:
    """How many of a flat list's first lines are its title and its header."""
    for count, line in enumerate(filled[:4], 1):
        is_first = count == 1 or not lines[1].cells
        if is_header(line) and (len(line.cells) > 1 or (is_first and count < len(filled))):
            return count
    first, (dice, rest) = filled[0].text, dice_in(filled[0].text)
    if NO_REPEATS.search(first) or (dice and not rest):
        return 1
    if dice and not any(dice_in(line.text)[0] for line in filled[1:]):
        fits = folded(dice).removeprefix("1") == f"d{len(filled) - 1}"
        if fits or (first.endswith(")") and not is_titled):
            return 1
    runs = [len([*run]) for is_full, run in groupby(lines, lambda one: bool(one.cells)) if is_full]
    return int(not is_titled and len(runs) == 2 and runs[0] == 1 < runs[1])


def _numbered_parts(lines: list[Line]) -> Iterator[TableLines]:
    """A new table begins where words come between rows, and the numbers start again."""
    part, between, lowest = TableLines([], [], True), list[Line](), 0
    for line in lines:
        if not _is_a_row(line):
            between.append(line)
            continue
        words, span = [one for one in between if one.cells], span_of(line) or Span(0, 0)
        if (
            part.rows
            and words
            and span.after(lowest).first <= max(lowest, 3)
            and not _runs_on(words[-1])
        ):
            ending = list(takewhile(lambda one: one.cells and _runs_on(one), between))
            _carry_on(part, ending)
            yield part
            part, words = TableLines([], [], True), words[len(ending) :]
        if part.rows:
            _carry_on(part, words)
        else:
            part.above.extend(words)
            lowest = span.first
        part.rows.append(line)
        between = []
    _carry_on(part, list(takewhile(lambda one: one.cells, between)))
    yield part


def _carry_on(part: TableLines, lines: list[Line]) -> None:
    """A page wraps a long row, and repeats its header. Any other line is a row with no number."""
    for line in lines:
        last = part.rows[-1]
        if _runs_on(line) or (len(line.cells) == 1 and cell_span(last.text)):
            cells = (*last.cells[:-1], f"{last.cells[-1]} {line.text}")
            part.rows[-1] = last._replace(cells=cells, wrapped=line.number)
        elif part.above and line.cells == part.above[-1].cells:
            part.rows[-1] = last._replace(wrapped=line.number)
        else:
            part.rows.append(line)
