"""All that the bot holds: the service, who sits where, and a feed for each channel."""

import logging
from collections.abc import Callable
from typing import TypeAlias

import discord

from splitdice.discord.feed import Feed
from splitdice.discord.seats import Seats
from splitdice.engine.state import ONLOOKER, Seat
from splitdice.errors import SplitdiceError
from splitdice.service.service import Service

Link: TypeAlias = Callable[[str, str], str]
"""The address at which a browser opens a table with a key."""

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

    async def follow(self, channel: str) -> None:
        """Show the channel's table there from where it left off, in place of any other."""
        self.unfollow(channel)
        if place := await self.seats.place(channel):
            visit = await self.service.tables.enter_as(place.table_id, ONLOOKER)
            there = self._client.get_partial_messageable(int(channel))
            feed = self._feeds[channel] = Feed(visit, place, there, self.seats, self._ended)
            await visit.table.follow(feed)

    def unfollow(self, channel: str) -> None:
        if feed := self._feeds.pop(channel, None):
            feed.stop()

    def note_mover(self, channel: int | None, seat: Seat) -> None:
        if feed := self._feeds.get(str(channel)):
            feed.last_mover = seat

    def close(self) -> None:
        for channel in list(self._feeds):
            self.unfollow(channel)

    async def _ended(self, feed: Feed, goes_on: bool) -> None:
        if self._feeds.get(feed.place.place) is feed:
            self.unfollow(feed.place.place)
            if goes_on:
                await self.follow(feed.place.place)
