"""A chart beside its twin for the pinned rules."""

from typing import TYPE_CHECKING

from msgspec import convert, to_builtins
from msgspec.structs import replace

from splitdice.reports.charts import Bar, Chart, Numbers
from splitdice.reports.figures import csv_text
from splitdice.reports.results.report import Figure
from splitdice.reports.results.stories import span_text
from splitdice.web.workshop.messages.studies import Exhibit

if TYPE_CHECKING:
    from splitdice.analysis.solver.lengths import Lengths

_SHARED_BARS = 24
_NOTHING = 1e-12
"""What rounding leaves of a sum of chances that should come to 0."""


def beside_pinned(figure: Figure, pinned: list[Figure]) -> Figure:
    twin = next((other for other in pinned if other.label == figure.label), None)
    if twin is None:
        return figure
    # Shares such as 60% / 40% mean nothing under other names than their own.
    renamed = "/" in twin.value + figure.value and twin.note != figure.note
    return replace(figure, pinned=f"{twin.value} {twin.note}" if renamed else twin.value)


def exhibit(chart: Chart, pinned: Chart | None = None) -> Exhibit:
    table = chart.numbers()
    if pinned:
        versions = {"now": table, "pinned": pinned.numbers()}
        columns = tuple(dict.fromkeys(name for one in versions.values() for name in _named(one)))
        rows = tuple(
            (version, *map(dict(zip(_named(numbers), row, strict=True)).get, columns))
            for version, numbers in versions.items()
            for row in numbers.rows
        )
        table = Numbers(("Version", *(name for name, _ in columns)), rows, table.percents)
    csv = csv_text([(*table.columns, "Assumes"), *((*row, chart.strategy) for row in table.rows)])
    return convert(to_builtins(Exhibit(chart, pinned, table, csv), enc_hook=float), Exhibit)


def _named(numbers: Numbers) -> list[tuple[str, int]]:
    """The columns, told apart even where two tracks have one label."""
    return [(name, numbers.columns[:n].count(name)) for n, name in enumerate(numbers.columns)]


def shared_bars(now: "Lengths", before: "Lengths") -> list[tuple[Bar, ...]]:
    """Both versions' story lengths, gathered into the same bars."""
    spans = now.binned(cover=0.99) + before.binned(cover=0.99)
    first, last = min(span.first for span in spans), max(span.last for span in spans)
    width = -(-(last - first + 1) // _SHARED_BARS)
    edges = range((first - 1) // width * width, last + width, width)

    # The first and last bars hold the rest, and are left off where neither version has any.
    pairs = zip(_bars(now, edges), _bars(before, edges), strict=True)
    shorter, *_, longer = (one.chance + other.chance > _NOTHING for one, other in pairs)
    shown = slice(0 if shorter else 1, None if longer else -1)
    return [_bars(lengths, edges)[shown] for lengths in (now, before)]


def _bars(lengths: "Lengths", edges: range) -> tuple[Bar, ...]:
    below, *spans = lengths.between([-1, *edges])
    bars = [Bar(f"under {edges[0] + 1:,}", below.chance)]
    bars += (Bar(span_text(first, last), chance) for first, last, chance in spans)
    whole = lengths.later + sum(span.chance for span in lengths.spans)
    return *bars, Bar(f"over {edges[-1]:,}", max(0, whole - sum(one.chance for one in bars)))
