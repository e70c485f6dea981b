"""What a report is made of. Its numbers may be fractions, which a screen rounds unless asked."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.reports.charts import Bar, BarChart, Chart, Number
from splitdice.reports.figures import Cell

if TYPE_CHECKING:
    from splitdice.rulebook.rules import Rules

How: TypeAlias = Mapping[str, Any]
"""The keywords with which the API was asked."""

_NOT_IN_A_CAPTION = ("Dice", "Move", "Assumed")


class Tabulation(Struct, frozen=True):
    """Rows that start with their label. The columns named in `percents` hold chances."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    percents: Sequence[str] = ()
    heads: int = 0
    """If the screen is too narrow, it comes in parts that each repeat so many columns."""


class Figures(Struct, frozen=True):
    """Single values by label. The labels named in `percents` hold chances."""

    title: str
    values: Mapping[str, Cell]
    percents: Sequence[str] = ()


class Figure(Struct, frozen=True):
    """A headline number. In the workshop, `pinned` is the same for the pinned rules."""

    label: str
    value: str
    note: str
    pinned: str = ""


Section: TypeAlias = Chart | Tabulation | Figures | list[str] | str
"""A string is a note, and a list is of points. Text shows bars and maps. Other charts picture a
table that stands beside them, so text leaves them out."""


class Report(Struct, frozen=True):
    title: str
    about: Mapping[str, str | None]
    """What was asked and assumed, such as the strategy. Empty entries are not shown."""
    sections: Sequence[Section]
    document: Callable[[], Any] = dict
    """What `--json` prints."""
    headlines: Sequence[Figure] = ()
    """The gist, for a page that shows the charts without the tables."""
    sheet: Tabulation | None = None
    """Its CSV, where that is one table rather than a value a row."""

    @property
    def head(self) -> dict[str, str]:
        return {label: text for label, text in self.about.items() if text}

    @property
    def charts(self) -> list[Chart]:
        """Each with a line that says what it assumes."""
        lines = (f"{k}: {text}" for k, text in self.head.items() if k not in _NOT_IN_A_CAPTION)
        caption = "; ".join(lines)
        charts = (one for one in self.sections if isinstance(one, Chart))
        return [replace(chart, strategy=chart.strategy or caption) for chart in charts]


def bars(
    name: str, title: str, axis: str, marks: Mapping[Any, Number] | Iterable[Bar], **more: Any
) -> BarChart:
    if isinstance(marks, Mapping):
        marks = (Bar(str(label), chance) for label, chance in marks.items())
    return BarChart(id=name, title=title, axis=axis, bars=tuple(marks), **more)


def assigned(values: Mapping[str, object] | None) -> str:
    return ", ".join(f"{name}={value}" for name, value in (values or {}).items())


def settings_line(rules: "Rules") -> dict[str, str]:
    return {"Settings": assigned(rules.changed_settings)}
