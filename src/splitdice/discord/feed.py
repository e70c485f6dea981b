"""What a channel sees of its table: just what an onlooker would, wherever the moves are made."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import discord
import msgspec
from msgspec import Struct
from msgspec.structs import replace

from splitdice.discord.controls import Order, button, mark, panel_of
from splitdice.discord.fitting import MESSAGE, as_file, clipped, messages, plain, quiet
from splitdice.discord.seats import Seats
from splitdice.discord.wording import line_text, status_lines
from splitdice.engine.state import ONLOOKER, Seat
from splitdice.errors import SplitdiceError
from splitdice.service.followers import Follower
from splitdice.service.refusals import RefusedError
from splitdice.service.visit import Visit
from splitdice.store.places import Place
from splitdice.table.view import View
from splitdice.text import counted

_MOST_MESSAGES = 5
"""More news than this at once goes as a file."""
_UNKNOWN_CHANNEL = 10003
_log = logging.getLogger("splitdice")


class Memo(Struct, frozen=True):
    lines: int = 0
    """How much of the journal the channel has."""
    board: int = 0
    """The message that says how things stand."""
    shown: str = ""
    awaited: tuple[Seat, ...] = ()


class Feed(Follower):
    def __init__(
        self,
        visit: Visit,
        place: Place,
        channel: discord.PartialMessageable,
        seats: Seats,
        ended: "Callable[[Feed, bool], Coroutine[Any, Any, None]]",
    ) -> None:
        """`ended` is told whether the table is still there to be followed again."""
        super().__init__(visit.grant)
        self.table, self.place, self._channel, self._seats = visit.table, place, channel, seats
        self._ended = ended
        self._memo = msgspec.json.decode(place.memo or "{}", type=Memo)
        self._news: View | None = None
        self._posting: asyncio.Task[None] | None = None
        self._ending: asyncio.Task[None] | None = None
        self.last_mover: Seat | None = None
        """Who has just acted from this channel, and so needs no ping."""

    def view_changed(self, view: View) -> None:
        self._news = view
        if self._posting is None or self._posting.done():
            self._posting = asyncio.create_task(self._post_all())

    def dismissed(self, reason: RefusedError | None) -> None:
        self._ending = asyncio.create_task(self._ended(self, reason is None))

    def stop(self) -> None:
        self.table.followers.remove(self)
        if self._posting and self._posting is not asyncio.current_task():
            self._posting.cancel()

    async def _post_all(self) -> None:
        while view := self._news:
            self._news = None
            try:
                await self._post(view)
            except discord.HTTPException as error:
                if error.code == _UNKNOWN_CHANNEL:
                    await self._seats.unbind(self.place.place)
                    await self._ended(self, False)
                    return
                # The memo stands, so the next move brings the channel up to date.
                _log.warning("The bot cannot post in channel %s: %s", self.place.place, error.text)
            except (SplitdiceError, OSError) as error:
                _log.warning("The bot could not post for table %s: %s", self.table.id, error)

    async def _post(self, view: View) -> None:
        first, stop = self._memo.lines, view.journal[-1].number + 1 if view.journal else 0
        lines = await self.table.consult(
            lambda: self.table.story.journal.lines(ONLOOKER, first, stop)
        )
        news = list(messages(line_text(line) for line in lines if not line.removed))
        if len(news) > _MOST_MESSAGES:
            file = as_file("\n".join(news), "meanwhile.md")
            await self._channel.send(
                f"{counted(len(lines), 'line')} of the story:", file=file, **quiet()
            )
        else:
            for text in news:
                await self._channel.send(text, **quiet())
        await self._remember(lines=stop)
        await self._show_board(view, moved=bool(news))

    async def _show_board(self, view: View, *, moved: bool) -> None:
        """It is sent anew, which keeps it in sight, wakes an archived thread, and can ping."""
        text, old = _board(view), self._memo.board
        if not moved and mark(text) == self._memo.shown:
            return
        awaited = tuple(one.seat for one in view.waiting)
        newly = set(awaited) - set(self._memo.awaited) - {self.last_mover}
        self.last_mover = None
        people = await self._seats.to_ping(self.table.id, newly) if newly else []
        pings = "".join(f"<@{person}> " for person in people)
        allowed = discord.AllowedMentions.none()
        allowed.users = [discord.Object(person) for person in people]
        board = await self._channel.send(
            clipped(f"{pings}Your go.\n{text}" if people else text, MESSAGE),
            view=panel_of(button(Order(self.table.id, ONLOOKER, "show"), "Play", 0, main=True)),
            allowed_mentions=allowed,
            suppress_embeds=True,
        )
        await self._remember(board=board.id, shown=mark(text), awaited=awaited)
        if old:
            with suppress(discord.HTTPException):
                await self._channel.get_partial_message(old).delete()

    async def _remember(self, **changes: object) -> None:
        if (memo := replace(self._memo, **changes)) != self._memo:
            self._memo = memo
            await self._seats.remember(self.place.place, msgspec.json.encode(memo).decode())


def _board(view: View) -> str:
    """What play waits for comes first, since a long board is cut at its end."""
    waits = [f"{one.text}." for one in view.waiting] + [view.outcome] * bool(view.outcome)
    if view.seats_to_fill:
        waits = [f"The game needs {counted(view.seats_to_fill, 'more player')}. Use /join."]
    heading = f"**{plain(view.name or view.title)}** {plain(' '.join(filter(None, waits)))}".strip()
    return "\n".join([heading, *status_lines(view)])
