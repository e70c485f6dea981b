"""Questions about what rules do, and their answers."""

from typing import Annotated, Literal, TypeAlias

from msgspec import Meta, Struct

from splitdice import limits
from splitdice.reports.charts import Chart, Numbers
from splitdice.reports.results.report import Figure
from splitdice.web.workshop.messages.common import Choice, Commission

Number: TypeAlias = Annotated[int, Meta(ge=-limits.NUMBER, le=limits.NUMBER)]


class Assumptions(Commission, frozen=True, kw_only=True):
    """Rules, and how they are played. A `move` or a `strategy` that the `Study` does not list gives
    way to its first. `typed` is a strategy in its place, and `cycle`, `inputs` and `reroll` are as
    `--move`, `--with` and `--reroll` of `splitdice arc`. With no `players`, stories are of two only
    where they fight each other."""

    rules: str
    move: str = ""
    cycle: str = ""
    strategy: str = "total"
    typed: str = ""
    inputs: dict[str, str] = {}
    reroll: str = ""
    players: Literal[1, 2] | None = None


class Inquiry(Assumptions, frozen=True, kw_only=True):
    """An aim that is not among those of the `Study` gives way to its first."""

    pinned: str | None = None
    aim: str = ""


class Check(Commission, frozen=True, kw_only=True):
    rules: str


class OpenInput(Struct, frozen=True):
    """An input that `Assumptions` may set: to one of its `tracks`, if it has any."""

    name: str
    label: str
    tracks: tuple[Choice, ...]


class Remark(Struct, frozen=True):
    """A finding of `splitdice check`."""

    kind: str
    text: str


class Exhibit(Struct, frozen=True):
    """A chart, its twin for the pinned rules, and the numbers of both."""

    chart: Chart
    pinned: Chart | None
    numbers: Numbers
    csv: str


class Study(Struct, frozen=True):
    """What rules do. `gaps` say which charts are missing, and why. `words` tell the move,
    `best_play` tells how to play for the aim, and `measures` are what a `TuningWish` may name."""

    strategy: str
    strategies: tuple[Choice, ...]
    aim: str
    aims: tuple[Choice, ...]
    figures: tuple[Figure, ...]
    exhibits: tuple[Exhibit, ...]
    gaps: tuple[str, ...]
    move: str
    moves: tuple[Choice, ...]
    words: tuple[str, ...]
    best_play: tuple[str, ...]
    inputs: tuple[OpenInput, ...]
    usual_story: str
    """Which moves a story has with no `cycle`, unless that is only the first."""
    players: int
    """How many its stories are of, or 0 if the game gives no choice of that."""
    has_reroll: bool
    measures: tuple[Choice, ...]
    settings: tuple[str, ...]


class SweepWish(Assumptions, frozen=True, kw_only=True):
    """A setting with choices goes through them, and any other from `low` to `high`."""

    setting: str
    low: Number | None = None
    high: Number | None = None


class Sweep(Struct, frozen=True):
    exhibits: tuple[Exhibit, ...]
    low: int | None
    high: int | None
    gaps: tuple[str, ...]


class TuningWish(Assumptions, frozen=True, kw_only=True):
    """`measure` is `rolls`, `success` or `ending:NAME`. With no `setting`, one is found."""

    measure: str
    target: Annotated[float, Meta(ge=0, le=limits.NUMBER)]
    setting: str = ""


class Tuned(Struct, frozen=True):
    """If the target is out of reach, the rules are as they were, and `nearest` has those that
    come closest, unless they are the same."""

    rules: str
    text: str
    nearest: str | None = None


class Notation(Commission, frozen=True, kw_only=True):
    dice: Annotated[str, Meta(max_length=limits.LINE_LENGTH)]


class NotationOdds(Struct, frozen=True):
    figures: tuple[Figure, ...]
    exhibits: tuple[Exhibit, ...]
    notes: tuple[str, ...]
