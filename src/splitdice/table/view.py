"""All that one seat may see of a table. Nothing leaves this layer with a secret still in it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.dice.pool import Group, Pool
from splitdice.engine.facts import hears
from splitdice.engine.game import Game
from splitdice.engine.hands import hand_panels
from splitdice.engine.panels import Panel
from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.engine.steps.script import first_pools
from splitdice.rulebook.schema import Forces
from splitdice.table.characters import CharacterView, character_views, clock_meters, shared_meters
from splitdice.table.computers import is_left, why_paused
from splitdice.table.journal import Line
from splitdice.table.pieces import whole
from splitdice.table.prompt_views import PromptView, prompt_views
from splitdice.table.retelling import is_veiled
from splitdice.table.stamps import stamp_of_mover
from splitdice.table.story import Story

_LINES = 30


class Waiting(Struct, frozen=True, omit_defaults=True):
    seat: Seat
    text: str
    computer: bool = False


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
    advice_allowed: bool
    journal: tuple[Line, ...]
    """The latest lines. Their numbers tell how many came before."""
    name: str
    """What the table calls itself, if anything."""
    revision: int
    """It rises when a line that this seat has already read is edited, removed or undone."""
    confided: bool = False
    """Whether any line of its journal is secret, however far back."""


def view_of(
    story: Story,
    viewer: Seat,
    lines: int = _LINES,
    earlier: View | None = None,
    prompts: tuple[PromptView, ...] | None = None,
) -> View:
    """`earlier` is a view that this seat had with as many lines, which need no wording again.

    `prompts` are the seat's, if they have been worked out already.
    """
    position, game, state = story.position, story.game, story.state
    revision = story.journal.revision(viewer)
    worded = earlier.journal if earlier and earlier.revision == revision else ()
    rolls = tuple(
        RollView(whose, roll.dice, roll.pairs, roll.keep or (), game.groups_in_hand(state, seat))
        for seat, roll in state.rolls.items
        for whose, audience in [game.shown_dice(state, seat)]
        if roll.dice and hears(audience, viewer)
        if not is_veiled(position, story.memory.computers, whose)
    )
    meters = [meter for meter in shared_meters(position) if meter.track not in game.draws_tracks]
    return View(
        table=story.header.id,
        game=story.header.game,
        title=game.rules.title,
        seat=viewer,
        has_gm=game.has_gm,
        secretive=game.secretive or _awaits_a_secret(story),
        groups=_all_dice(game).groups,
        forces=state.forces,
        seats_to_fill=position.seats_to_fill,
        seats_free=game.max_players - len(state.seats),
        characters=character_views(position, viewer, story.memory.computers),
        panels=()
        if position.seats_to_fill
        else (
            *game.panels(state, viewer),
            *meters,
            *hand_panels(game, state, GM, viewer),
            *clock_meters(position, viewer),
        ),
        rolls=rolls,
        prompts=whole(prompt_views(story, viewer)) if prompts is None else prompts,
        waiting=_waiting(story, viewer),
        outcome=position.outcome,
        undo=_undo_view(story, viewer),
        advice_allowed=story.advice_allowed,
        journal=story.journal.latest(viewer, lines, worded),
        name=state.title,
        revision=revision,
        confided=story.journal.length(viewer) > story.journal.length(ONLOOKER),
    )


def view_beside(story: Story, viewer: Seat, other: View, prompts: tuple[PromptView, ...]) -> View:
    """`view_of` for a story that has no secrets, given another seat's view of the same moment."""
    return replace(
        other,
        seat=viewer,
        prompts=prompts,
        waiting=_waiting(story, viewer),
        undo=_undo_view(story, viewer),
    )


@lru_cache(maxsize=64)
def _all_dice(game: Game[Any]) -> Pool:
    pools = [pool for move in game.rules.moves.values() for pool in first_pools(game.rules, move)]
    groups = {g.name: g for pool in reversed(pools) for g in pool.groups}
    return Pool(tuple(replace(g, cards=n in game.rules.card_groups) for n, g in groups.items()))


def _awaits_a_secret(story: Story) -> bool:
    """Whether play waits for a choice that a shared screen must be handed over for."""
    game, state = story.game, story.state
    actors = (p.actor for p in story.position.due if not state.is_hidden(p.character))
    return any(game.confidants(state, actor) is not None for actor in actors)


def _waiting(story: Story, viewer: Seat) -> tuple[Waiting, ...]:
    due, state = story.position.due, story.state
    paused = why_paused(story)
    own = {one.id: one for one in due if one.seat == viewer and not story.computer_at(one)}
    waits = (
        Waiting(
            prompt.seat,
            f"{state.name(prompt.actor)} is {prompt.waiting or 'to decide'}",
            bool(story.computer_at(prompt)),
        )
        for prompt in due
        # A prompt that the viewer may answer too waits for nobody else.
        if not (prompt.id in own and (prompt.for_party or prompt is own[prompt.id]))
        and not (story.computer_at(prompt) and (paused or is_left(story, prompt)))
        and not state.is_hidden(prompt.character)
    )
    return (*dict.fromkeys(waits), *([Waiting(GM, paused, computer=True)] if paused else []))


def _undo_view(story: Story, viewer: Seat) -> UndoView | None:
    found = story.last_move(viewer)
    if found is None or story.memory.history.is_last_needed(viewer, story.game):
        return None
    stamp = stamp_of_mover(story, found.seat)
    whose = "your" if found.seat == viewer else f"{story.state.name(found.seat)}'s"
    return UndoView(f"Undo {whose} {found.what}", stamp, found.seat, found.what)
