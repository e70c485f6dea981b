"""All that one seat may see of a table. Nothing leaves this layer with a secret still in it."""

from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice, Pool
from splitdice.engine.answers import checked_keep
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    File,
    Form,
    Keep,
    Option,
    Throw,
    Urgency,
)
from splitdice.engine.state import Seat
from splitdice.engine.step import hears
from splitdice.rulebook.schema import Forces
from splitdice.table.characters import CharacterView, character_views, shared_meters
from splitdice.table.journal import Line
from splitdice.table.previews import Preview, previews
from splitdice.table.stamps import prompt_stamp, undo_stamp
from splitdice.table.story import Story


class OptionView(Struct, frozen=True):
    option: Option
    previews: tuple[Preview, ...]


class PromptView(Struct, frozen=True, omit_defaults=True):
    type: Literal["throw", "keep", "choose", "form"]
    id: str
    stamp: str
    """Send it back with the answer."""
    text: str
    label: str
    urgency: Urgency
    pool: Pool | None = None
    dice: Dice = ()
    count: int = 0
    listed_only: bool = False
    """Whether a keep must be one of `options`, rather than any `count` of `dice`."""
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


class UndoView(Struct, frozen=True):
    text: str
    stamp: str


class View(Struct, frozen=True):
    table: str
    game: str
    title: str
    seat: Seat
    has_gm: bool
    secretive: bool
    sides: int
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


def view_of(story: Story, viewer: Seat, lines: int = 30) -> View:
    position, game, state = story.position, story.game, story.state
    rolls = tuple(
        RollView(seat, roll.dice, roll.pairs, roll.keep)
        for seat, roll in enumerate(state.rolls)
        if roll and hears(game.confidants(state, seat), viewer)
    )
    meters = [meter for meter in shared_meters(position) if meter.track not in game.draws_tracks]
    return View(
        table=story.header.id,
        game=story.header.game,
        title=game.rules.title,
        seat=viewer,
        has_gm=game.has_gm,
        secretive=game.secretive,
        sides=game.rules.dice.sides,
        forces=state.forces,
        seats_to_fill=position.seats_to_fill,
        seats_free=game.max_players - len(state.seats),
        characters=character_views(position, viewer),
        panels=() if position.seats_to_fill else (*game.panels(state, viewer), *meters),
        rolls=rolls,
        prompts=_prompt_views(story, viewer),
        waiting=_waiting(story, viewer),
        outcome=position.outcome,
        undo=_undo_view(story, viewer),
        advice_possible=game.solo_arc,
        advice_allowed=story.advice_allowed,
        journal=tuple(story.journal.lines(viewer, story.journal.length(viewer) - lines)),
    )


def view_beside(story: Story, viewer: Seat, other: View) -> View:
    """`view_of` in a game without secrets, where most of it is as in `other`, another seat's."""
    assert not story.game.secretive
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
    view = PromptView("form", prompt.id, stamp, prompt.text, label, prompt.urgency)
    match prompt:
        case Throw():
            return replace(view, type="throw", pool=prompt.pool)
        case Form():
            return replace(view, fields=tuple(map(_field_view, prompt.fields)))
        case Keep():
            view = replace(view, type="keep", dice=prompt.dice, count=prompt.count)
            view = replace(view, listed_only=prompt.listed_only)
        case Choose():
            view = replace(view, type="choose")
    return replace(view, options=tuple(_option_view(story, prompt, o) for o in prompt.options))


def keep_view(story: Story, prompt: Keep, keep: str) -> OptionView:
    """A keep that a player picked die by die, shown like a listed one."""
    return _option_view(story, prompt, prompt.describe(checked_keep(prompt, keep)))


def _prompt_views(story: Story, viewer: Seat) -> tuple[PromptView, ...]:
    return tuple(prompt_view(story, prompt) for prompt in story.position.offered(viewer))


def _waiting(story: Story, viewer: Seat) -> tuple[Waiting, ...]:
    due, state = story.position.due, story.state
    waits = (
        Waiting(prompt.seat, f"{state.name(prompt.seat)} is {prompt.waiting or 'to decide'}")
        for prompt in due
        # A prompt that the viewer may answer too waits for nobody else.
        if replace(prompt, seat=viewer) not in due
    )
    return tuple(dict.fromkeys(waits))


def _option_view(story: Story, prompt: Choose | Keep, option: Option) -> OptionView:
    return OptionView(option, () if option.barred else previews(story.position, prompt, option.key))


def _field_view(field: AnyField) -> AnyField:
    """Samples go by their names alone, which are enough to answer with."""
    if isinstance(field, File):
        return replace(field, samples=dict.fromkeys(field.samples, ""))
    return field


def _undo_view(story: Story, viewer: Seat) -> UndoView | None:
    found, stamp = story.undoable(viewer), undo_stamp(story, viewer)
    if found is None or stamp is None:
        return None
    _, answer, what = found
    whose = "your" if answer.seat == viewer else f"{story.state.name(answer.seat)}'s"
    return UndoView(f"Undo {whose} {what}", stamp)
