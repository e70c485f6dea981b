"""A page as plain blocks of text, which the terminal, the browser and Markdown each draw."""

import re
from collections.abc import Sequence
from typing import TypeAlias

from msgspec import Struct

from splitdice.text import printable


class Heading(Struct, frozen=True, tag="heading"):
    text: str
    level: int = 2


class Paragraph(Struct, frozen=True, tag="paragraph"):
    text: str


class Items(Struct, frozen=True, tag="items"):
    items: tuple[str, ...]
    numbered: bool = False


class Grid(Struct, frozen=True, tag="grid"):
    columns: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


Block: TypeAlias = Heading | Paragraph | Items | Grid

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#]")
_BLOCK_MARK = re.compile(r"^(\d*)([-+=.):])")


def filled_grid(columns: tuple[str, ...], rows: Sequence[tuple[str, ...]]) -> Grid | None:
    """A grid without its empty columns, or None if it has no rows."""
    used = [n for n in range(len(columns)) if any(row[n] for row in rows)]
    if not used:
        return None
    return Grid(tuple(columns[n] for n in used), tuple(tuple(row[n] for n in used) for row in rows))


def escaped(text: str) -> str:
    r"""`text` as Markdown that shows just that text, on one line of the file.

    >>> print(escaped("# 1 *not* <b>"))
    \# 1 \*not\* \<b\>
    """
    lines = [_MARKUP.sub(r"\\\g<0>", line.strip()) for line in printable(text).splitlines()]
    return _BLOCK_MARK.sub(r"\1\\\2", "<br>".join(lines))


def markdown(blocks: list[Block]) -> str:
    return "\n\n".join(map(_block_markdown, blocks)) + "\n"


def _block_markdown(block: Block) -> str:
    match block:
        case Heading():
            return f"{'#' * block.level} {escaped(block.text)}"
        case Paragraph():
            return escaped(block.text)
        case Items():
            return "\n".join(
                f"{f'{n}.' if block.numbered else '-'} {escaped(item)}"
                for n, item in enumerate(block.items, 1)
            )
        case Grid():
            head, *rows = (
                f"| {' | '.join(map(escaped, row))} |" for row in (block.columns, *block.rows)
            )
            return "\n".join([head, "|---" * len(block.columns) + "|", *rows])
