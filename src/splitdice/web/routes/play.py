"""Play: a seat's view, its moves, and the story so far."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from splitdice.engine.answers import chosen
from splitdice.engine.prompts import Choose, Keep
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError, StaleMoveError
from splitdice.reports.document import Block
from splitdice.reports.journal import journal_markdown
from splitdice.reports.manual import manual_page
from splitdice.table.view import OptionView, answer_view, prompt_view
from splitdice.text import quoted
from splitdice.web.endpoints import PLAYERS, READERS, Download, Endpoints
from splitdice.web.messages import (
    AsSeat,
    Faces,
    JournalPage,
    JournalRange,
    Move,
    Moved,
    Seen,
    Trial,
)
from splitdice.web.refusals import RefusedError
from splitdice.web.room import Room
from splitdice.web.visit import Visit

T = TypeVar("T")
endpoints = Endpoints()


@endpoints("POST", "/api/tables/{table}/moves", PLAYERS, hurried=True)
async def make_move(visit: Visit, body: Move) -> Moved:
    """Make a move.

    A `request` that the seat has used before changes nothing, so a retry is always safe.
    """
    audience, seat = visit.room.audience, await visit.seat(body.seat)
    try:
        await visit.make(body, seat)
    except StaleMoveError as error:
        raise RefusedError("stale", str(error), audience.view(seat)) from None
    # The whole table is waiting for the pushes, so they go out before the reply.
    await asyncio.sleep(0)
    return Moved(audience.view(seat))


@endpoints("GET", "/api/tables/{table}/view", READERS)
async def get_view(visit: Visit, query: AsSeat) -> Seen:
    """See the table as one seat does."""
    return Seen(visit.grant.role, visit.room.audience.view(await visit.seat(query.seat)))


@endpoints("POST", "/api/tables/{table}/preview", PLAYERS)
async def preview_answer(visit: Visit, body: Trial) -> OptionView:
    """See what a keep or a choice would do, without making it."""
    story, seat = visit.room.story, await visit.seat(body.seat)
    prompt = story.position.find(seat, body.prompt)
    if isinstance(prompt, Keep):
        return answer_view(story, prompt, body.value)
    if isinstance(prompt, Choose):
        place = prompt.options.index(chosen(prompt.options, body.value))
        return prompt_view(story, prompt).options[place]
    raise IllegalMoveError(
        f"Only a keep or a choice has a preview, and {quoted(prompt.id)} is not."
    )


@endpoints("GET", "/api/tables/{table}/journal", READERS)
async def get_journal(visit: Visit, query: JournalRange) -> JournalPage:
    """Page back through the journal: the last `limit` lines numbered below `before`."""
    journal, seat = visit.room.story.journal, await visit.seat(query.seat)
    length = journal.length(seat)
    stop = length if query.before is None else min(query.before, length)
    return JournalPage(journal.lines(seat, stop - query.limit, stop))


@endpoints("GET", "/api/tables/{table}/journal.md", READERS, media_type="text/markdown")
async def download_journal(visit: Visit, query: AsSeat) -> Download:
    """Download the journal as Markdown."""
    room, seat = visit.room, await visit.seat(query.seat)
    text = await _from_whole_journal(room, seat, lambda: journal_markdown(room.story, seat))
    return Download(f"splitdice-{room.id}.md", text)


@endpoints("GET", "/api/tables/{table}/faces", READERS)
async def count_faces(visit: Visit, query: AsSeat) -> Faces:
    """Count the faces that the table has rolled where this seat could see them."""
    room, seat = visit.room, await visit.seat(query.seat)
    sides = room.story.game.rules.dice.sides
    counts = await _from_whole_journal(room, seat, lambda: room.story.journal.faces(seat, sides))
    return Faces(sides, counts)


@endpoints("GET", "/api/tables/{table}/manual", (*READERS, "invite"))
async def table_manual(visit: Visit) -> list[Block]:
    """Get the page that teaches this table's game, under its settings."""
    return manual_page(visit.room.story.game.rules)


async def _from_whole_journal(room: Room, seat: Seat, work: Callable[[], T]) -> T:
    """A long journal is read on a thread while its table stands still, so that others need not."""
    async with room.lock:
        # This sifts the seat's lines now, which leaves the thread nothing to change.
        room.story.journal.length(seat)
        return await asyncio.to_thread(work)
