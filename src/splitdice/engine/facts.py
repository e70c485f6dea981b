"""What happened, as data. A fact is put into words only when someone reads it."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from msgspec import Struct

from splitdice.dice.die import Dice, shown
from splitdice.engine.state import Seat
from splitdice.text import counted

Audience: TypeAlias = tuple[Seat, ...] | None
"""The only seats that may know a thing, or None for everyone. The GM is not implied."""

FactKind: TypeAlias = Literal["roll", "keep", "event", "ending", "note", "table"]

TELLS = "{name} tells"
"""How a wording asks someone to narrate."""


class Fact(Struct, frozen=True):
    kind: FactKind
    """How a journal shows it."""
    what: str
    """Which fact it is, such as `joined` or `undone`. Code and pages go by this."""
    wording: str
    """A template over `fields` and `dice`. Users' text goes in a field, and never here."""
    fields: Mapping[str, object]
    seat: Seat | None = None
    dice: Dice = ()
    only: Audience = None

    @property
    def text(self) -> str:
        return self.wording.format_map({"dice": shown(self.dice), **self.fields}).strip()

    @property
    def substance(self) -> object:
        """All of it but the wording."""
        return self.what, self.fields, self.seat, self.dice, self.only


class TrackChange(Struct, frozen=True):
    """A field for a change to one track."""

    label: str
    change: int
    toward: str = ""
    """The force that gains, on a track that runs both ways."""
    stops_at: int | None = None
    """Where a bound or a floor cut the change short. `change` is then what was left of it."""

    def __str__(self) -> str:
        if self.stops_at is not None and not self.change:
            return f"{self.label} holds at {self.stops_at}"
        return (
            f"{abs(self.change)} toward {self.toward}"
            if self.toward
            else f"{self.change:+} {self.label}"
        )


class TrackChanges(Struct, frozen=True):
    changes: tuple[TrackChange, ...]

    def __str__(self) -> str:
        return ", ".join(map(str, self.changes)) or "no change"


class Result(Struct, frozen=True):
    """A field for what a keep comes to, with nothing of its colours."""

    total: int
    hits: int | None
    band: str | None
    success: bool

    def __str__(self) -> str:
        measure = str(self.total) if self.hits is None else counted(self.hits, "hit")
        return f"{measure}, {self.band}" if self.band else measure


class Recalled(Struct, frozen=True):
    """A field for dice that were rolled earlier, and are only now shown."""

    dice: Dice

    def __str__(self) -> str:
        return shown(self.dice)


class Series(Struct, frozen=True):
    """A field for several things in a row, of which the empty ones are left out."""

    items: tuple[object, ...]
    between: str = "; "

    def __str__(self) -> str:
        return self.between.join(filter(None, map(str, self.items)))


def terms_told(terms: Iterable[tuple[str, int | str]]) -> Series:
    """Inputs by their labels, as in `Bonus 2, Target 9`."""
    return Series(tuple(Series(term, " ") for term in terms), ", ")


def hears(audience: Audience, seat: Seat) -> bool:
    return audience is None or seat in audience
