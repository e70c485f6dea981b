"""All that one seat may see of a table. Nothing leaves this layer with a secret still in it."""

from functools import lru_cache
from typing import Any, Literal, NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.dice.pool import Group, Pool
from splitdice.engine.answers import checked_option
from splitdice.engine.facts import hears
from splitdice.engine.game import Game
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    File,
    Form,
    Keep,
    Option,
    Place,
    Reroll,
    Throw,
    Urgency,
)
from splitdice.engine.state import Seat
from splitdice.mechanics.resolve import situation
from splitdice.rulebook.schema import Forces
from splitdice.table.characters import CharacterView, character_views, clock_meters, shared_meters
from splitdice.table.journal import Line
from splitdice.table.previews import Preview, previews
from splitdice.table.stamps import prompt_stamp, stamp_of_mover
from splitdice.table.story import Story

_LINES = 30


class SplitPool(NamedTuple):
    """How many of a pool's dice are blue, red and neither, and the most sides that any has."""

    blue: int
    red: int
    plain: int
    sides: int


class OptionView(Struct, frozen=True, omit_defaults=True):
    option: Option
    previews: tuple[Preview, ...]
    more: bool = False
    """Whether it can lead to more than these previews show."""


class PromptView(Struct, frozen=True, omit_defaults=True):
    type: Literal["throw", "keep", "choose", "form", "reroll", "place"]
    id: str
    stamp: str
    """Send it back with the answer."""
    text: str
    label: str
    urgency: Urgency
    move: str = ""
    """The move that it belongs to, at a table that has several."""
    character: Seat | None = None
    """Which of the seat's further characters it is for. The seat still answers it."""
    place: str = ""
    """`menu`, `ending`, or `direct` for a tool that opens from what it works on. Else with play."""
    group: str = ""
    """The heading that a tool goes under."""
    screen: str = ""
    """A screen of its own, such as `ladder`."""
    at_once: bool = False
    """Whether it may be answered without asking twice."""
    advisable: bool = False
    """Whether advice can weigh it, at a table where advice is possible."""
    previewed: bool = False
    """Whether to show its dry run before answering."""
    pool: SplitPool | None = None
    groups: tuple[Group, ...] = ()
    """The dice to throw, or the kinds of those in `dice`."""
    dice: Dice = ()
    count: int = 0
    listed_only: bool = False
    """Whether a keep must be one of `options`, rather than any `count` of `dice`."""
    free: Dice = ()
    """The dice that a reroll takes up."""
    picks: bool = False
    """Whether it may take up only some: answer `reroll` and those dice."""
    slots: tuple[str, ...] = ()
    """What to place `dice` on: answer like `goal 5, guard 3`."""
    leads_to_throw: bool = False
    """Whether the seat's throw comes next, so that a screen may make both one action."""
    options: tuple[OptionView, ...] = ()
    fields: tuple[AnyField, ...] = ()


class Waiting(Struct, frozen=True):
    seat: Seat
    text: str


class RollView(Struct, frozen=True):
    seat: Seat
    dice: Dice
    pairs: tuple[Dice, ...]
    keep: Dice
    groups: tuple[Group, ...]


class UndoView(Struct, frozen=True):
    text: str
    stamp: str
    seat: Seat
    what: str
    """Whose move it would take back, and what that was, such as `keep`."""


class View(Struct, frozen=True):
    table: str
    game: str
    title: str
    seat: Seat
    has_gm: bool
    secretive: bool
    sides: int
    groups: tuple[Group, ...]
    """Each kind of die in the rules, by which to draw those in the journal."""
    forces: Forces
    seats_to_fill: int
    """How many more players the game needs before it can begin."""
    seats_free: int
    characters: tuple[CharacterView, ...]
    panels: tuple[Panel, ...]
    rolls: tuple[RollView, ...]
    prompts: tuple[PromptView, ...]
    """What this seat may do, the most pressing first."""
    waiting: tuple[Waiting, ...]
    """The other seats that play is waiting for."""
    outcome: str | None
    undo: UndoView | None
    advice_possible: bool
    """Whether the game is one whose keeps the solver can weigh."""
    advice_allowed: bool
    journal: tuple[Line, ...]
    """The latest lines. Their numbers tell how many came before."""
    name: str
    """What the table calls itself, if anything."""
    revision: int
    """It rises when a line that this seat has already read is edited, removed or undone."""


def view_of(story: Story, viewer: Seat, lines: int = _LINES) -> View:
    position, game, state = story.position, story.game, story.state
    rolls = tuple(
        RollView(seat, roll.dice, roll.pairs, roll.keep or (), game.groups_in_hand(state, seat))
        for seat, roll in state.rolls.items
        if hears(game.confidants(state, seat), viewer)
    )
    meters = [meter for meter in shared_meters(position) if meter.track not in game.draws_tracks]
    return View(
        table=story.header.id,
        game=story.header.game,
        title=game.rules.title,
        seat=viewer,
        has_gm=game.has_gm,
        secretive=game.secretive or _awaits_a_secret(story),
        sides=Pool(_groups_of(game)).sides,
        groups=_groups_of(game),
        forces=state.forces,
        seats_to_fill=position.seats_to_fill,
        seats_free=game.max_players - len(state.seats),
        characters=character_views(position, viewer),
        panels=()
        if position.seats_to_fill
        else (*game.panels(state, viewer), *meters, *clock_meters(position, viewer)),
        rolls=rolls,
        prompts=_prompt_views(story, viewer),
        waiting=_waiting(story, viewer),
        outcome=position.outcome,
        undo=_undo_view(story, viewer),
        advice_possible=game.solo_arc or game.rules.procedure != "plain",
        advice_allowed=story.advice_allowed,
        journal=tuple(story.journal.lines(viewer, story.journal.length(viewer) - lines)),
        name=state.title,
        revision=story.journal.revision(viewer),
    )


def view_beside(story: Story, viewer: Seat, other: View, lines: int = _LINES) -> View:
    """`view_of`, sharing all that it can with `other`, another seat's view of the same moment."""
    if story.has_secrets:
        return view_of(story, viewer, lines)
    return replace(
        other,
        seat=viewer,
        prompts=_prompt_views(story, viewer),
        waiting=_waiting(story, viewer),
        undo=_undo_view(story, viewer),
    )


def prompt_view(story: Story, prompt: AnyPrompt) -> PromptView:
    label = prompt.label or prompt.text
    stamp = prompt_stamp(story, prompt)
    view = PromptView(
        "form",
        prompt.id,
        stamp,
        prompt.text,
        label,
        prompt.urgency,
        prompt.move,
        prompt.character,
        prompt.place,
        prompt.group,
        prompt.screen,
        prompt.at_once,
        bool(prompt.decision and prompt.decision.is_open),
    )
    match prompt:
        case Throw():
            return replace(view, type="throw", pool=_split(prompt.pool), groups=prompt.pool.groups)
        case Form():
            fields = tuple(map(_field_view, prompt.fields))
            return replace(
                view,
                fields=fields,
                leads_to_throw=prompt.leads_to_throw,
                previewed=prompt.previewed,
            )
        case Keep():
            view = replace(view, type="keep", count=prompt.count, listed_only=prompt.listed_only)
        case Reroll():
            view = replace(view, type="reroll", free=prompt.free, picks=prompt.picks)
        case Place():
            view = replace(view, type="place", slots=prompt.slots)
        case Choose():
            view = replace(view, type="choose")
    if isinstance(prompt, Keep | Reroll | Place):
        view = replace(view, dice=prompt.dice, groups=prompt.pool.groups)
    return replace(view, options=tuple(_option_view(story, prompt, o) for o in prompt.options))


def tool_views(story: Story, seat: Seat) -> tuple[PromptView, ...]:
    """All that `seat` may do beside its prompts. Each is a form, answered like any other."""
    return tuple(prompt_view(story, tool) for tool in story.tools(seat))


def answer_view(story: Story, prompt: Choose | Keep, answer: str) -> OptionView:
    """An answer that a player put together die by die, shown like a listed one."""
    return _option_view(story, prompt, checked_option(prompt, answer))


@lru_cache(maxsize=64)
def _groups_of(game: Game[Any]) -> tuple[Group, ...]:
    pools = [situation(game.rules, move).pool for move in game.rules.moves.values()]
    return tuple({g.name: g for pool in reversed(pools) for g in pool.groups}.values())


def _awaits_a_secret(story: Story) -> bool:
    """Whether play waits for a choice that a shared screen must be handed over for."""
    game, state = story.game, story.state
    actors = (p.actor for p in story.position.due if not state.is_hidden(p.character))
    return any(game.confidants(state, actor) is not None for actor in actors)


def _split(pool: Pool) -> SplitPool:
    blue, red = pool.counts.get("blue", 0), pool.counts.get("red", 0)
    return SplitPool(blue, red, pool.size - blue - red, pool.sides)


def _prompt_views(story: Story, viewer: Seat) -> tuple[PromptView, ...]:
    return tuple(prompt_view(story, prompt) for prompt in story.position.offered(viewer))


def _waiting(story: Story, viewer: Seat) -> tuple[Waiting, ...]:
    due, state = story.position.due, story.state
    waits = (
        Waiting(prompt.seat, f"{state.name(prompt.actor)} is {prompt.waiting or 'to decide'}")
        for prompt in due
        # A prompt that the viewer may answer too waits for nobody else.
        if not any(own.seat == viewer and _handler(own) is _handler(prompt) for own in due)
        and not state.is_hidden(prompt.character)
    )
    return tuple(dict.fromkeys(waits))


def _handler(prompt: AnyPrompt) -> object:
    return getattr(prompt.then, "__wrapped__", prompt.then)


def _option_view(story: Story, prompt: Choose | Keep, option: Option) -> OptionView:
    return OptionView(option, *previews(story.position, prompt, option))


def _field_view(field: AnyField) -> AnyField:
    """Samples go by their names alone, which are enough to answer with."""
    if isinstance(field, File):
        return replace(field, samples=dict.fromkeys(field.samples, ""))
    return field


def _undo_view(story: Story, viewer: Seat) -> UndoView | None:
    if (found := story.last_move(viewer)) is None:
        return None
    stamp = stamp_of_mover(story, found.seat)
    whose = "your" if found.seat == viewer else f"{story.state.name(found.seat)}'s"
    return UndoView(f"Undo {whose} {found.what}", stamp, found.seat, found.what)
