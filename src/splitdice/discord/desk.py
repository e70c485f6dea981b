"""All that the bot holds: the service, who sits where, and a feed for each channel."""

import logging
from collections.abc import Callable
from typing import TypeAlias

import discord

from splitdice.discord.feed import Feed
from splitdice.discord.memo import Memo
from splitdice.discord.seats import Seats
from splitdice.engine.state import ONLOOKER, Seat
from splitdice.errors import SplitdiceError
from splitdice.service.service import Service

Link: TypeAlias = Callable[[str, str], str | None]
"""The address at which a browser opens a table with a key, if other devices can reach it."""

_LINES_RETOLD = 20
_log = logging.getLogger("splitdice")


class Desk:
    def __init__(self, client: discord.Client, service: Service, link: Link) -> None:
        self.service, self.link, self.seats = service, link, Seats(service)
        self._client = client
        self._feeds: dict[str, Feed] = {}

    async def follow_all(self) -> None:
        for place in await self.seats.places():
            try:
                await self.follow(place.place)
            except SplitdiceError as error:
                _log.error("The bot cannot open table %s: %s", place.table_id, error)

    async def show_at(self, channel: str, table_id: str) -> None:
        """Show a table in this channel and no other, in place of any that is there."""
        for place in await self.seats.places():
            if place.place == channel or (place.table_id == table_id and place.place.isdecimal()):
                await self._retire(place.place)
        table = (await self.service.tables.enter_as(table_id, ONLOOKER)).table
        told = max(0, table.story.journal.length(ONLOOKER) - _LINES_RETOLD)
        await self.seats.bind(channel, table_id, Memo(lines=told).text())
        await self.follow(channel)

    async def follow(self, channel: str) -> None:
        """Show the channel's table there from where it left off."""
        self.unfollow(channel)
        if place := await self.seats.place(channel):
            visit = await self.service.tables.enter_as(place.table_id, ONLOOKER)
            feed = self._feeds[channel] = Feed(visit, place, self._client, self.seats, self._ended)
            await visit.table.follow(feed)

    def feed(self, channel: int | None) -> Feed | None:
        return self._feeds.get(str(channel))

    def unfollow(self, channel: str) -> None:
        if feed := self._feeds.pop(channel, None):
            feed.stop()

    def note_mover(self, channel: int | None, seat: Seat) -> None:
        if feed := self.feed(channel):
            feed.last_mover = seat

    def close(self) -> None:
        for channel in list(self._feeds):
            self.unfollow(channel)

    async def _retire(self, channel: str) -> None:
        """Its notes stay in the channel, so it is still followed, under a name of its own."""
        self.unfollow(channel)
        if place := await self.seats.place(channel):
            if sent := [one for post in Memo.read(place.memo).posts for one in post.messages]:
                name = f"{channel}/{sent[0]}"
                await self.seats.bind(name, place.table_id, place.memo)
                await self.follow(name)
            await self.seats.unbind(channel)

    async def _ended(self, feed: Feed, goes_on: bool) -> None:
        if self._feeds.get(feed.place) is feed:
            self.unfollow(feed.place)
            if goes_on:
                await self.follow(feed.place)
