"""What a channel sees of its table: just what an onlooker would, wherever the moves are made."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from typing import Any

import aiohttp
import discord

from splitdice.discord.controls import Order, button, mark, panel_of
from splitdice.discord.fitting import one_message, plain, quiet
from splitdice.discord.idle import IdleHands
from splitdice.discord.memo import Memo
from splitdice.discord.posts import UNKNOWN_CHANNEL, Posts
from splitdice.discord.seats import Seats, channel_of
from splitdice.discord.whispers import Whispers
from splitdice.discord.wording import status_lines
from splitdice.engine.state import ONLOOKER, Seat
from splitdice.errors import SplitdiceError
from splitdice.service.followers import Follower
from splitdice.service.refusals import RefusedError
from splitdice.service.visit import Visit
from splitdice.store.places import Venue
from splitdice.table.view import View
from splitdice.text import counted

_FIRST_WAIT_SECONDS = 2.0
_LONGEST_WAIT_SECONDS = 120.0
_SETBACKS = (discord.HTTPException, aiohttp.ClientError, OSError, SplitdiceError)
_log = logging.getLogger("splitdice")


class Feed(Follower):
    """Each pass does whatever the memo says is still undone, so a failed one is just run again."""

    def __init__(
        self,
        visit: Visit,
        place: Venue,
        client: discord.Client,
        seats: Seats,
        ended: "Callable[[Feed, bool], Coroutine[Any, Any, None]]",
    ) -> None:
        """`ended` is told whether the table is still there to be followed again."""
        super().__init__(visit.grant)
        self.table, self.place, self._seats, self._ended = visit.table, place.place, seats, ended
        self._channel = client.get_partial_messageable(channel_of(place.place))
        self._memo, self._saved = Memo.read(place.memo), place.memo
        self._saving = asyncio.Lock()
        self._posts = Posts(self.table, self._channel, self._memo, self.save)
        self.whispers = Whispers(self.table, self._memo, seats, client)
        self.idle_hands = IdleHands()
        self._is_behind = False
        self._wait = _FIRST_WAIT_SECONDS
        self._retry: asyncio.TimerHandle | None = None
        self._posting: asyncio.Task[None] | None = None
        self._ending: asyncio.Task[None] | None = None
        self.last_mover: Seat | None = None
        """Who has just acted from this channel, and so needs no ping."""

    def story_grew(self) -> None:
        self._is_behind = True
        self.idle_hands.wake()
        if self._retry:
            self._retry.cancel()
        if self._posting is None or self._posting.done():
            self._posting = asyncio.create_task(self._catch_up())

    def dismissed(self, reason: RefusedError | None) -> None:
        self._ending = asyncio.create_task(self._ended(self, reason is None))

    def stop(self) -> None:
        self.table.followers.remove(self)
        self.idle_hands.close()
        if self._retry:
            self._retry.cancel()
        if self._posting and self._posting is not asyncio.current_task():
            self._posting.cancel()

    async def settled(self) -> None:
        if self._posting:
            await asyncio.wait([self._posting])

    async def save(self) -> None:
        async with self._saving:
            if (text := self._memo.text()) != self._saved:
                await self._seats.remember(self.place, text)
                self._saved = text

    async def _catch_up(self) -> None:
        setbacks: list[Exception] = []
        while self._is_behind:
            self._is_behind = False
            setbacks = await self._pass(await self.table.view(ONLOOKER))
        if not setbacks:
            self._wait = _FIRST_WAIT_SECONDS
        elif any(getattr(error, "code", None) == UNKNOWN_CHANNEL for error in setbacks):
            await self._seats.unbind(self.place)
            await self._ended(self, False)
        else:
            if self._wait == _FIRST_WAIT_SECONDS:
                _log.warning("The bot will try channel %s again: %s", self._channel.id, setbacks[0])
            self._retry = asyncio.get_running_loop().call_later(self._wait, self.story_grew)
            self._wait = min(self._wait * 2, _LONGEST_WAIT_SECONDS)

    async def _pass(self, view: View) -> list[Exception]:
        """No job waits on another's success, and so a removed note never waits on the news."""
        jobs: list[Callable[[], Awaitable[None]]] = [lambda: self._posts.mend(view.revision)]
        if self.place == str(self._channel.id):
            jobs += [lambda: self.whispers.deliver(self._channel.id), lambda: self._post(view)]
        setbacks: list[Exception] = []
        for job in (*jobs, self.save):
            try:
                await job()
            except _SETBACKS as error:
                setbacks.append(error)
        return setbacks

    async def _post(self, view: View) -> None:
        await self._posts.add(view.journal[-1].number + 1 if view.journal else 0)
        await self._ping(view)
        await self._show_board(view)

    async def _ping(self, view: View) -> None:
        """It has a message of its own, since deleting one takes its mention away."""
        awaited, mover = tuple(w.seat for w in view.waiting if not w.computer), self.last_mover
        newly = set(awaited) - set(self._memo.awaited) - {mover}
        if newly and (people := await self._seats.holders(self.table.id, newly, willing=True)):
            allowed = discord.AllowedMentions.none()
            allowed.users = [discord.Object(person) for person in people]
            await self._channel.send(
                " ".join([*(f"<@{person}>" for person in people), "Your go."]),
                allowed_mentions=allowed,
            )
        self._memo.awaited = awaited
        if not self._is_behind:
            self.last_mover = None

    async def _show_board(self, view: View) -> None:
        """It is sent anew, which keeps it in sight and wakes an archived thread."""
        memo, text = self._memo, _board(view)
        if (shown := mark(text, str(memo.lines))) == memo.shown:
            return
        content, whole = one_message(text)
        play = button(Order(self.table.id, ONLOOKER, "show"), "Play", 0, main=True)
        board = await self._channel.send(content, files=whole, view=panel_of(play), **quiet())
        old, memo.board, memo.shown = memo.board, board.id, shown
        if old:
            with suppress(discord.HTTPException):
                await self._channel.get_partial_message(old).delete()


def _board(view: View) -> str:
    """What play waits for comes first, since the end of a long board is only in its file."""
    waits = [*(f"{one.text}." for one in view.waiting), view.outcome]
    if view.seats_to_fill:
        waits = [f"The game needs {counted(view.seats_to_fill, 'more player')}. Use /join."]
    heading = f"**{plain(view.name or view.title)}** {plain(' '.join(filter(None, waits)))}".strip()
    return "\n".join([heading, *status_lines(view)])
