"""What a table of Multi-Outcome Resolution remembers between moves."""

from collections.abc import Iterable
from functools import lru_cache
from typing import Any, Literal, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Choose, Option, Pick
from splitdice.engine.state import Seat
from splitdice.games.stakes.attempt import Attempt, Outcome, Placement, stakes_text
from splitdice.games.stakes.mentions import SCENE
from splitdice.games.stakes.targets import Tone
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
    suffix: str = ""
    """What tells the ids of its prompts from those of an attempt that was open before it."""
    stage: Literal["approach", "trades", "roll", "over"] = "approach"
    ready: tuple[Seat, ...] = ()
    """Who has finished placing tags."""
    in_hand: tuple[tuple[Seat, str], ...] = ()
    """The tag that each seat has picked up and is about to place."""
    lowering: str = ""
    """The outcome that a half-made trade lowers."""
    held: bool = False
    """Whether the GM is holding the roll, to finish setting it up."""
    dice: Dice = ()
    """The last that were kept, on a miss too."""
    total: int | None = None


class FollowUp(Struct, frozen=True):
    """One die that an outcome has called for."""

    seat: Seat
    kind: Literal["table", "high-low"]
    outcome: Outcome
    roller: Seat


class Board(Struct, frozen=True):
    """The tags in play, and the rolls under way."""

    tone: Tone = "standard"
    shift: int = 0
    tags: tuple[LastingTag, ...] = ()
    hidden: tuple[LastingTag, ...] = ()
    """Kept apart, so that no count, limit or refusal about the others can give one away."""
    npcs: tuple[str, ...] = ()
    """The folded names of the holders whose tags the GM always owns."""
    scene: str = ""
    story: str = ""
    """The title and the opening text of the scene file last loaded."""
    situation: tuple[str, ...] = ()
    """The keys of the tags, and of the things, that leave with that scene as its own tags do."""
    shelf: tuple[tuple[str, str], ...] = ()
    """The title and the file of each scene that the GM has prepared."""
    upcoming: tuple[tuple[Seat, str], ...] = ()
    """The scenes that outcomes have led to, which open once their follow-ups are rolled."""
    checks_names: bool = True
    """Whether such a scene stays shut if it would name a hidden character."""
    actions: tuple[Action, ...] = ()
    """At most one for each character, the oldest first. Those that are over stay on show."""
    follow_ups: tuple[FollowUp, ...] = ()

    @property
    def live(self) -> list[Action]:
        return [action for action in self.actions if action.stage != "over"]

    def action(self, seat: Seat) -> Action:
        return next(action for action in self.actions if action.seat == seat)

    def is_of_the_scene(self, tag: LastingTag) -> bool:
        keys = {tag.key, tag_key(tag.holder, "")}
        return tag.holder == SCENE or not keys.isdisjoint(self.situation)

    def is_attempting(self, seat: Seat) -> bool:
        return any(action.seat == seat for action in self.live)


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


def outcome_picker(
    outcomes: Iterable[Outcome], id: str = "outcome", label: str = "Outcome"
) -> Pick:
    return Pick(id=id, label=label, options=tuple(Option(one.name, one.name) for one in outcomes))


def begin(pad: Pad[Board], seat: Seat, attempt: Attempt) -> None:
    board = pad.state.flow
    attempt = replace(attempt, shift=board.shift)
    suffix = f"-{seat}" if any(not action.suffix for action in board.live) else ""
    pad.update(actions=(*board.live, Action(seat, attempt, suffix)))
    pad.tell("stakes-set", "At stake for {name}: {stakes}.", seat, stakes=stakes_text(attempt))


def tell_moved_targets(pad: Pad[Board], roller: Seat, before: Attempt) -> None:
    """Keep the journal true to the targets, after a change that moves them in passing."""
    attempt = attempt_of(pad, roller)
    if any(attempt.target(one) != before.target(one) for one in attempt.outcomes):
        wording = "Now at stake for {name}: {stakes}."
        pad.tell("targets-moved", wording, roller, stakes=stakes_text(attempt))


def update_action(pad: Pad[Board], roller: Seat, **changes: object) -> None:
    actions = pad.state.flow.actions
    pad.update(actions=tuple(replace(a, **changes) if a.seat == roller else a for a in actions))


def attempt_of(pad: Pad[Board], roller: Seat) -> Attempt:
    return pad.state.flow.action(roller).attempt


def update_attempt(pad: Pad[Board], roller: Seat, **changes: object) -> Attempt:
    attempt = replace(attempt_of(pad, roller), **changes)
    update_action(pad, roller, attempt=attempt)
    return attempt
