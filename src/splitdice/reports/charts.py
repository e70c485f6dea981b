"""Charts as plain data, so that every screen draws the very same ones."""

from fractions import Fraction
from typing import TYPE_CHECKING, Literal, TypeAlias

from msgspec import Struct

from splitdice.dice.leans import LEANS

if TYPE_CHECKING:
    Number: TypeAlias = Fraction | float
else:
    Number = float  # As it travels, and as its schema says.

Tone: TypeAlias = Literal["red", "blue", "good", "neutral", "muted"]
"""A hint at a mark's colour. Its label always says the same."""

LEAN_TONES: dict[str, Tone] = dict(
    zip(LEANS, ("red", "red", "neutral", "blue", "blue"), strict=True)
)


class Numbers(Struct, frozen=True):
    """A chart's numbers as a table. The columns named in `percents` hold chances."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | int | float | None, ...], ...]
    percents: tuple[str, ...] = ()


class _Chart(Struct, frozen=True, kw_only=True, tag_field="kind"):
    id: str
    """What it shows, such as `totals` or `endings`. Charts with one id can be compared."""
    title: str
    strategy: str = ""
    """A line that says what it assumes."""
    note: str = ""

    def numbers(self) -> Numbers:
        raise NotImplementedError


class Bar(Struct, frozen=True):
    label: str
    chance: Number
    tone: Tone = "neutral"
    group: str = ""
    """What the bar belongs to, such as a total's band."""
    interval: tuple[float, float] | None = None
    """The 95% confidence interval of an estimate."""

    @property
    def margin(self) -> float:
        return max((abs(end - float(self.chance)) for end in self.interval or ()), default=0)


class BarChart(_Chart, frozen=True, kw_only=True, tag="bars"):
    axis: str
    """What the labels are."""
    bars: tuple[Bar, ...]
    numeric: bool = False
    """Whether the labels are numbers or ranges in order, which run along the bottom."""

    def numbers(self) -> Numbers:
        groups = ("Band",) if any(bar.group for bar in self.bars) else ()
        bounds = ("Low", "High") if any(bar.interval for bar in self.bars) else ()
        rows = tuple(
            (bar.label, *((bar.group,) if groups else ()), float(bar.chance), *(bar.interval or ()))
            for bar in self.bars
        )
        return Numbers((self.axis, *groups, "Chance", *bounds), rows, ("Chance", *bounds))


class Loyalty(Struct, frozen=True):
    strategy: str
    success: float | None
    """None in a game where no band succeeds."""
    mean: float
    drift: float
    """Toward blue if positive, and toward red if negative."""
    chosen: bool = False
    """Whether the other charts use this strategy."""


class LoyaltyChart(_Chart, frozen=True, kw_only=True, tag="loyalty"):
    mean_label: str
    drift_label: str
    red: str
    blue: str
    """The names of the forces."""
    rows: tuple[Loyalty, ...]

    def numbers(self) -> Numbers:
        columns = ("Strategy", "Success", self.mean_label, self.drift_label)
        rows = tuple((row.strategy, row.success, row.mean, row.drift) for row in self.rows)
        return Numbers(columns, rows, ("Success",))


class MapKey(Struct, frozen=True):
    symbol: str
    text: str
    tone: Tone


class MapCell(Struct, frozen=True):
    key: int
    """Its place in the legend."""
    sacrifice: bool
    """Whether it is right there, on some rolls, to pass over a success."""
    value: float | None
    """What best play comes to from there, or None if that is infinite."""


class MapChart(_Chart, frozen=True, kw_only=True, tag="map"):
    """The keep to hope for at each position. `cells` is indexed `[down][across]`."""

    across_label: str
    across: tuple[int, ...]
    down_label: str = ""
    down: tuple[int, ...] = ()
    """Empty where only one track matters, and there is one row."""
    legend: tuple[MapKey, ...]
    cells: tuple[tuple[MapCell, ...], ...]

    def numbers(self) -> Numbers:
        tracks = (self.across_label, self.down_label)[: 2 if self.down else 1]
        rows = tuple(
            (
                across,
                *self.down[index : index + 1],
                self.legend[cell.key].text,
                "yes" if cell.sacrifice else "no",
                cell.value,
            )
            for index, row in enumerate(self.cells)
            for across, cell in zip(self.across, row, strict=True)
        )
        return Numbers((*tracks, "Best keep", "May pass over a success", "Value"), rows)


class Line(Struct, frozen=True):
    label: str
    values: tuple[float | None, ...]
    """One for each of the chart's `across`. None is infinite, or past a budget."""


class LineChart(_Chart, frozen=True, kw_only=True, tag="lines"):
    axis: str
    across: tuple[int | str, ...]
    """Numbers are joined by lines. Words have a row of bars each."""
    lines: tuple[Line, ...]
    chances: bool = False

    def numbers(self) -> Numbers:
        labels = tuple(line.label for line in self.lines)
        rows = tuple(zip(self.across, *(line.values for line in self.lines), strict=True))
        return Numbers((self.axis, *labels), rows, labels if self.chances else ())


Chart: TypeAlias = BarChart | LineChart | LoyaltyChart | MapChart
