"""Styled text without Rich's console, whose import would be a third of a roll's time."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import count
from typing import TypeAlias

import click

from splitdice.text import printable

Spans: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with a style that Rich reads too: `bold`, `dim`, `underline`, a colour."""

_WEIGHTS = ("bold", "dim", "underline")


def span(text: object, style: str = "") -> Spans:
    return [(printable(str(text)), style)] if text != "" else []


def joined(parts: Iterable[Spans], between: str) -> Spans:
    return [piece for part in parts for piece in [(between, ""), *part]][1:]


def bare(spans: Spans) -> str:
    return "".join(text for text, _ in spans)


def cells_wide(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def screen_width() -> int:
    """As `shutil` finds it, which is slow to import."""
    with suppress(KeyError, ValueError):
        return int(os.environ["COLUMNS"]) or 80
    with suppress(OSError):
        return os.get_terminal_size().columns or 80
    return 80


def has_boxes() -> bool:
    return (sys.stdout.encoding or "").lower().startswith("utf")


def in_columns(
    rows: Sequence[Sequence[Spans]],
    to_the_right: Sequence[bool],
    indent: str = " ",
    gap: str = "  ",
) -> list[Spans]:
    """A last column of words is not measured, since nothing follows it."""
    measured = len(to_the_right) - (list(to_the_right[-1:]) == [False])
    widths = [max(cells_wide(bare(row[n])) for row in rows) for n in range(measured)]

    def padded(cell: Spans, n: int) -> Spans:
        blank = span(" " * (widths[n] - cells_wide(bare(cell)))) if n < measured else []
        return blank + cell if to_the_right[n] else cell + blank

    return [[(indent, ""), *joined(map(padded, row, count()), gap)] for row in rows]


def echo(lines: Iterable[Spans]) -> None:
    """Print them, heeding NO_COLOR and FORCE_COLOR as Rich does."""
    off = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    colour = False if off else True if os.environ.get("FORCE_COLOR") else None
    texts = ("".join([_styled(*piece) for piece in line]).rstrip() for line in lines)
    click.echo("".join(f"{text}\n" for text in texts), nl=False, color=colour)


def _styled(text: str, style: str) -> str:
    if not (words := style.split()):
        return text
    name = next((word for word in words if word not in _WEIGHTS), None)
    colour = int(name[6:-1]) if name and name.startswith("color(") else name
    bold, dim, underline = ((weight in words) or None for weight in _WEIGHTS)
    return click.style(text, colour, bold=bold, dim=dim, underline=underline)
