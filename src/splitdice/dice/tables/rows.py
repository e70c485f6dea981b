"""What each of a table's lines says: a range or a weight, and a result."""

import re
from collections.abc import Iterator, Sequence

from splitdice.dice.tables.cells import RANGE_WORDS, WEIGHT_WORDS, Line
from splitdice.dice.tables.layout import Written
from splitdice.dice.tables.ranges import Span, cell_span, dice_in, is_date, leading_span, weight_in
from splitdice.dice.tables.shelf import AGAIN, ANOTHER
from splitdice.errors import UnreadableError
from splitdice.text import folded, quoted

HIGH_WORDS = ("max", "to", "high", "maximum")
_WEIGHTED = re.compile(r"(?P<text>.*\S) ?\^(?P<weight>[\d.]+)")
_PERCENT_FIRST = re.compile(r"(?P<weight>[\d.]+ ?%)[ :-]+(?P<text>.+)")
_PERCENT_LAST = re.compile(r"(?P<text>.*[^ :(-])[ :(-]+(?P<weight>[\d.]+ ?%)\)?")
_ROLL_MORE = re.compile(
    r"(?i)(?:re-?roll|roll (?:again|(?P<twice>twice)|(?P<thrice>three times)))(?: more)?"
    r"(?: on this table)?(?:[.!]?|[,;]? \(?(?:and combine|ignor|re-?roll)[^[]*)"
)


def written_rows(header: Sequence[str], lines: list[Line], is_numbered: bool) -> list[Written]:
    heads = [folded(cell) for cell in header]
    ranges, weights = range_columns(heads), weight_column(heads)
    between = "; " if len(heads) > 2 else ", "
    if weights is not None:
        has_commas = any("," in "".join(line.cells[weights : weights + 1]) for line in lines)
        rows = [_weighted(line, weights, between, has_commas) for line in lines]
        is_summed = rows and folded(rows[-1].text).rstrip(":") in ("total", "sum", "grand total")
        rows = rows[:-1] if is_summed else rows
    elif (len(heads) > 1 and ranges) or is_numbered:
        rows = list(_ranged(heads, ranges or [0], lines, between))
    else:
        rows = _listed(lines, between, is_headed=bool(heads))
    return [row._replace(template=rolling_more(row.text)) for row in rows]


def range_columns(header: Sequence[str]) -> list[int]:
    heads = map(folded, header)
    return [n for n, head in enumerate(heads) if head in RANGE_WORDS or _is_dice(head)]


def weight_column(header: Sequence[str]) -> int | None:
    """Weights beside ranges are part of the results, as what an item weighs would be."""
    heads = [folded(cell).removesuffix("(%)").removesuffix(" %").strip() for cell in header]
    columns = (n for n, head in enumerate(heads) if head in WEIGHT_WORDS)
    return next(columns, None) if len(heads) > 1 and not range_columns(heads) else None


def _is_dice(head: str) -> bool:
    dice, rest = dice_in(head)
    return bool(dice) and rest in ("", "result")


def _place(line: Line) -> str:
    return f"line {line.number}"


def _without(cells: Sequence[str], columns: Sequence[int], between: str) -> str:
    return between.join(cell for n, cell in enumerate(cells) if cell and n not in columns)


def _weighted(line: Line, column: int, between: str, has_commas: bool) -> Written:
    """Beside decimal commas, a point before three digits may be of thousands."""
    cell = "".join(line.cells[column : column + 1])
    row = Written(_place(line), _without(line.cells, [column], between), weight=weight_in(cell))
    if row.weight is None or (has_commas and re.search(r"\.\d{3}\b", cell)):
        found = f"has {quoted(cell)} for its weight" if cell else "has no weight"
        raise UnreadableError(f"{row} {found}. Write a number, such as 3 or 2.5.")
    return row


def _listed(lines: list[Line], between: str, is_headed: bool) -> list[Written]:
    lasts = [cell_span(line.cells[-1]) for line in lines if len(line.cells) > 1]
    if len(lasts) == len(lines) > 1 and all(lasts):
        if any(span and span.low != span.high for span in lasts):
            return list(_ranged([], [len(lines[0].cells) - 1], lines, between))
        if not is_headed:
            raise UnreadableError(
                "Is the last column weights or rolls? Put a header above it, such as "
                "Result,Weight or Result,Roll."
            )
    rows = [Written(_place(line), _without(line.cells, [], between)) for line in lines]
    for pattern in (_PERCENT_FIRST, _PERCENT_LAST):
        shared = [_own_weight(row, pattern) for row in rows]
        if all(row.weight is not None for row in shared):
            if abs((whole := sum(float(row.weight or 0) for row in shared)) - 100) > 1:
                raise UnreadableError(f"The chances add up to {whole:g}%. Make that 100%.")
            return shared
    return [_own_weight(row, _WEIGHTED) for row in rows]


def _own_weight(row: Written, pattern: re.Pattern[str]) -> Written:
    found = pattern.fullmatch(row.text)
    weight = weight_in(found["weight"]) if found else None
    return row._replace(text=found["text"], weight=weight) if found and weight is not None else row


def _ranged(
    heads: list[str], columns: list[int], lines: list[Line], between: str
) -> Iterator[Written]:
    """A book saves room by putting a table's halves side by side, each under the same header."""
    first, *others = columns
    starts = [first, *(n for n in others if heads[n] == heads[first])]
    if len(starts) > 1:
        halves = zip(starts, [*starts[1:], None], strict=True)
        cut = (line._replace(cells=line.cells[a:b]) for a, b in halves for line in lines)
        lines, first = [line for line in cut if any(line.cells)], 0
    near = (n for n in (first + 1, first - 1) if 0 <= n < len(heads))
    ends = [first, *(n for n in near if heads[n] in HIGH_WORDS)][:2]
    if not heads and all(len(line.cells) > 2 and line.cells[1].isdecimal() for line in lines):
        ends.append(first + 1)
    last = 0
    for line in lines:
        span, text = _span_and_text(line, ends, between)
        span = span.after(last)
        last = span.high or last
        yield Written(_place(line), text, *span)


def _span_and_text(line: Line, columns: list[int], between: str) -> tuple[Span, str]:
    if len(line.cells) == 1:
        span, _, text = leading_span(line.text) or (Span(None, None), False, line.text)
        return span, text
    cell = "-".join(one for n in columns for one in line.cells[n : n + 1] if one)
    if found := cell_span(cell):
        return found, _without(line.cells, columns, between)
    if is_date(cell):
        raise UnreadableError(
            f"line {line.number} has the date {quoted(cell)} where a range is due. A spreadsheet "
            "does that to 1-2: format the column as text, and type it again."
        )
    return Span(None, None), _without(line.cells, [], between)


def rolling_more(text: str) -> str:
    """The calls that a row such as `Roll twice` stands for."""
    if not (found := _ROLL_MORE.fullmatch(text)):
        return ""
    count = 3 if found["thrice"] else 2 if found["twice"] else 1
    return "; ".join([f"[[{AGAIN if count == 1 else ANOTHER}]]"] * count)
