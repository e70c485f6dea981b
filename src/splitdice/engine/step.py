"""One move being worked out: the state it leads to, and the facts it adds to the story."""

from typing import Generic, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.state import Flow, Seat, State

Audience: TypeAlias = tuple[Seat, ...] | None
"""The only seats that may know a thing, or None for everyone. The GM is not implied."""

FactKind: TypeAlias = Literal["roll", "keep", "event", "ending", "note", "table"]


class Fact(Struct, frozen=True):
    """Something that happened, as a plain sentence."""

    kind: FactKind
    text: str
    seat: Seat | None = None
    dice: Dice = ()
    only: Audience = None


class Step(Generic[Flow]):
    """The scratch pad that a prompt's handler writes on. The state it began with is untouched."""

    __slots__ = ("facts", "state", "unheard")

    def __init__(self, state: State[Flow], *, unheard: bool = False) -> None:
        self.state = state
        self.unheard = unheard
        """Whether the facts will be thrown away, so that wording them can be skipped."""
        self.facts: list[Fact] = []

    def tell(
        self,
        text: str,
        seat: Seat | None = None,
        kind: FactKind = "event",
        dice: Dice = (),
        only: Audience = None,
    ) -> None:
        self.facts.append(Fact(kind, text, seat, dice, only))

    def update(self, **changes: object) -> None:
        """Change fields of the game's own part of the state."""
        self.state = replace(self.state, flow=replace(self.state.flow, **changes))  # type: ignore[type-var]


def hears(audience: Audience, seat: Seat) -> bool:
    return audience is None or seat in audience
