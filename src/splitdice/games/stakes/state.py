"""What a table of Multi-Outcome Resolution remembers between moves."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.prompts import Choose, Option
from splitdice.engine.state import Seat
from splitdice.engine.step import Step
from splitdice.games.stakes.attempt import Attempt, Outcome, Placement
from splitdice.text import folded

Holder: TypeAlias = Seat | str
"""What carries a tag: a seat's character, `SCENE`, or a thing or an NPC by its name."""


class LastingTag(Struct, frozen=True):
    holder: Holder
    name: str
    owner: Seat
    """Who picks the outcome that it counts on."""

    @property
    def key(self) -> str:
        return tag_key(self.holder, self.name)


class Action(Struct, frozen=True):
    """One character's attempt, from the stakes being set to the dice being read."""

    seat: Seat
    attempt: Attempt
    stage: Literal["approach", "trades", "roll", "over"] = "approach"
    ready: tuple[Seat, ...] = ()
    """Who has finished placing tags."""
    in_hand: tuple[tuple[Seat, str], ...] = ()
    """The tag that each seat has picked up and is about to place."""
    lowering: str = ""
    """The outcome that a half-made trade lowers."""
    total: int | None = None


class FollowUp(Struct, frozen=True):
    """One die that an outcome has called for."""

    seat: Seat
    kind: Literal["table", "high-low"]
    outcome: Outcome


class Board(Struct, frozen=True):
    """The tags in play, and the roll under way."""

    tags: tuple[LastingTag, ...] = ()
    npcs: tuple[str, ...] = ()
    """The folded names of the holders whose tags the GM always owns."""
    scene: str = ""
    """The title of the scene file last loaded."""
    action: Action | None = None
    follow_ups: tuple[FollowUp, ...] = ()

    @property
    def live(self) -> Action | None:
        """The action, unless it is over and only left on show."""
        return self.action if self.action and self.action.stage != "over" else None


def holder_key(holder: Holder) -> str:
    """An option's key for a holder. It is stored in logs."""
    return f"@{folded(holder)}" if isinstance(holder, str) else str(holder)


@lru_cache(maxsize=4096)
def tag_key(holder: Holder, name: str) -> str:
    return f"{holder_key(holder)}:{folded(name)}"


def placed_key(placement: Placement) -> str:
    return tag_key(placement.holder, placement.tag)


def choice(
    id: str, seat: Seat, text: str, waiting: str, options: Iterable[Option], then: Any
) -> Choose:
    """A choice that moves no track. It is blind, to spare every view a preview of each option."""
    options = tuple(options)
    return Choose(
        id=id, seat=seat, text=text, waiting=waiting, options=options, then=then, blind=True
    )


def action_of(step: Step[Board]) -> Action:
    action = step.state.flow.action
    assert action is not None
    return action


def update_action(step: Step[Board], **changes: object) -> None:
    step.update(action=replace(action_of(step), **changes))


def update_attempt(step: Step[Board], **changes: object) -> Attempt:
    attempt = replace(action_of(step).attempt, **changes)
    update_action(step, attempt=attempt)
    return attempt
