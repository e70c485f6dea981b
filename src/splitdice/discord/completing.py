"""What a command's options offer as they are typed. Each offers only what its user may know."""

from collections.abc import Awaitable, Callable, Coroutine, Iterable
from typing import Any, TypeAlias

from discord import app_commands

from splitdice.discord.asking import Asked
from splitdice.discord.fitting import MENU
from splitdice.discord.seats import Seats
from splitdice.engine.state import GM
from splitdice.errors import SplitdiceError
from splitdice.games.catalogue import GAME_IDS
from splitdice.service import seating
from splitdice.service.visit import Visit
from splitdice.table import notebook
from splitdice.text import as_seen

Choices: TypeAlias = list[app_commands.Choice[str]]
_CHOICE_LENGTH = 100


def _completing(
    names: Callable[[Asked], Awaitable[Iterable[str]]],
) -> Callable[[Asked, str], Coroutine[Any, Any, Choices]]:
    async def complete(interaction: Asked, typed: str) -> Choices:
        try:
            known = dict.fromkeys(await names(interaction))
        except SplitdiceError:
            return []
        fit = (n for n in known if as_seen(typed) in as_seen(n) and len(n) <= _CHOICE_LENGTH)
        return [app_commands.Choice(name=name, value=name) for name in fit][:MENU]

    return complete


async def _visit(interaction: Asked) -> Visit:
    seats: Seats = interaction.client.desk.seats
    return await seats.visit(interaction, seated=False)


@_completing
async def games(_: Asked) -> Iterable[str]:
    return GAME_IDS


@_completing
async def characters(interaction: Asked) -> Iterable[str]:
    table, grant = await _visit(interaction)
    return map(table.story.state.name, table.story.state.known_to(grant.seat))


@_completing
async def pages(interaction: Asked) -> Iterable[str]:
    table, grant = await _visit(interaction)
    known = await table.consult(lambda: notebook.pages(table.story.journal, grant.seat))
    return (page.title for page in known)


@_completing
async def moves(interaction: Asked) -> Iterable[str]:
    return (await _visit(interaction)).table.story.game.rules.moves


@_completing
async def hearers(interaction: Asked) -> Iterable[str]:
    table, grant = await _visit(interaction)
    state = table.story.state
    return map(state.name, state.seats) if grant.seat == GM else ["GM"]


@_completing
async def free_seats(interaction: Asked) -> Iterable[str]:
    table, _ = await _visit(interaction)
    state, own = (
        table.story.state,
        await interaction.client.desk.seats.held(table.id, interaction.user.id),
    )
    players = (seat for seat in state.seats if seat in own or seat in seating.unclaimed(table))
    return [*(state.player(seat).name for seat in players), *(["GM"] if GM in own else [])]
