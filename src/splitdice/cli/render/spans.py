"""Styled text without Rich's console, whose import would be a third of a roll's time."""

import os
from collections.abc import Iterable, Sequence
from typing import TypeAlias

import click
from rich.cells import cell_len

from splitdice.text import printable

Spans: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with a style that Rich reads too: `bold`, `dim`, and a colour."""


def span(text: object, style: str = "") -> Spans:
    return [(printable(str(text)), style)] if text != "" else []


def joined(parts: Iterable[Spans], between: str) -> Spans:
    return [piece for part in parts for piece in [(between, ""), *part]][1:]


def bare(spans: Spans) -> str:
    return "".join(text for text, _ in spans)


def in_columns(rows: Sequence[Sequence[Spans]], to_the_right: Sequence[bool]) -> list[Spans]:
    widths = [max(cell_len(bare(cell)) for cell in column) for column in zip(*rows, strict=True)]

    def padded(cell: Spans, width: int, right: bool) -> Spans:
        gap = span(" " * (width - cell_len(bare(cell))))
        return gap + cell if right else cell + gap

    return [[(" ", ""), *joined(map(padded, row, widths, to_the_right), "  ")] for row in rows]


def echo(lines: Iterable[Spans]) -> None:
    """Print them, heeding NO_COLOR and FORCE_COLOR as Rich does."""
    off = os.environ.get("NO_COLOR") or os.environ.get("TERM") == "dumb"
    colour = False if off else True if os.environ.get("FORCE_COLOR") else None
    for line in lines:
        click.echo("".join(_styled(*piece) for piece in line).rstrip(), color=colour)


def _styled(text: str, style: str) -> str:
    words = style.split()
    name = next((word for word in words if word not in ("bold", "dim")), None)
    colour = int(name[6:-1]) if name and name.startswith("color(") else name
    bold, dim = ("bold" in words) or None, ("dim" in words) or None
    return click.style(text, colour, bold=bold, dim=dim) if words else text
