"""One answer being worked out: the state it leads to, and the facts it adds to the story."""

from typing import Generic

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.facts import Audience, Fact, FactKind
from splitdice.engine.state import Flow, Seat, State


class Pad(Generic[Flow]):
    """The scratch pad that a prompt's handler writes on. The state it began with is untouched."""

    __slots__ = ("facts", "state", "unheard")

    def __init__(self, state: State[Flow], *, unheard: bool = False) -> None:
        self.state = state
        self.unheard = unheard
        """Whether the facts will be thrown away, so that gathering them can be skipped."""
        self.facts: list[Fact] = []

    def tell(
        self,
        what: str,
        wording: str,
        seat: Seat | None = None,
        /,
        *,
        kind: FactKind = "event",
        dice: Dice = (),
        only: Audience = None,
        **fields: object,
    ) -> None:
        """Add a fact. `{name}` in the wording is the seat's name, unless a field says otherwise."""
        if seat is not None:
            fields.setdefault("name", self.state.name(seat))
        self.facts.append(Fact(kind, what, wording, fields, seat, dice, only))

    def update(self, **changes: object) -> None:
        """Change fields of the game's own part of the state."""
        self.state = replace(self.state, flow=replace(self.state.flow, **changes))  # type: ignore[type-var]
