"""Which table a channel shows, and which seats its people hold."""

import re
from collections.abc import Collection
from typing import Any

import discord

from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.errors import NotFoundError, UnreadableError
from splitdice.service import seating
from splitdice.service.refusals import RefusedError
from splitdice.service.service import Service
from splitdice.service.visit import Visit
from splitdice.store.keys import new_key
from splitdice.store.places import Member, Places, Venue
from splitdice.text import as_seen

_LINK = re.compile(r"/t/(?P<table>\w+)/?#key=(?P<key>[\w-]+)")


def channel_of(place: str) -> int:
    """A channel's present table goes by its id, and those that it had before by `ID/MORE`."""
    return int(place.partition("/")[0])


class Seats:
    """A person may hold several seats, as a host who also plays does, and speaks from one."""

    def __init__(self, service: Service) -> None:
        self._service, self._storage = service, service.storage
        self._places = Places(service.storage.store.database, "discord")

    async def places(self) -> list[Venue]:
        return await self._storage.read(self._places.every)

    async def place(self, channel: int | str | None) -> Venue | None:
        return await self._storage.read(self._places.find, str(channel))

    async def bind(self, channel: str, table_id: str, memo: str) -> None:
        await self._storage.write(self._places.bind, channel, table_id, memo)

    async def unbind(self, channel: str) -> None:
        await self._storage.write(self._places.unbind, channel)

    async def remember(self, channel: str, memo: str) -> None:
        await self._storage.write(self._places.remember, channel, memo)

    async def visit(self, interaction: discord.Interaction[Any], *, seated: bool = True) -> Visit:
        """The channel's table, from the seat of whoever is asking, or else as an onlooker."""
        table_id = await self._table_in(interaction.channel_id)
        member = await self._member(table_id, interaction.user.id)
        if member is None and seated:
            raise RefusedError("forbidden", "You have no seat at this table. Take one with /join.")
        return await self._service.tables.enter_as(table_id, member.seat if member else ONLOOKER)

    async def held(self, table_id: str, person: int) -> set[Seat]:
        members = await self._members(table_id)
        return {one.seat for key, one in members.items() if key.partition("/")[0] == str(person)}

    async def give(self, table_id: str, person: int, seat: Seat, ping: bool | None = None) -> None:
        before = await self._member(table_id, person) or Member("", seat)
        member = before._replace(seat=seat, ping=before.ping if ping is None else ping)
        # In this order, so that whoever holds a seat always has a current one.
        for key in (str(person), f"{person}/{seat}"):
            await self._storage.write(self._places.seat, table_id, member._replace(person=key))

    async def advice_wanted(self, table_id: str, person: int) -> str | None:
        member = await self._member(table_id, person)
        return member.advice if member else None

    async def want_advice(self, table_id: str, person: int, aim: str | None) -> None:
        if member := await self._member(table_id, person):
            await self._storage.write(self._places.seat, table_id, member._replace(advice=aim))

    async def join(self, interaction: discord.Interaction[Any], name: str | None) -> str:
        """Go back to a seat of one's own, claim one that nobody has, or sit down anew."""
        table_id = await self._table_in(interaction.channel_id)
        table = (await self._service.tables.enter_as(table_id, ONLOOKER)).table
        state, person = table.story.state, interaction.user.id
        own = await self.held(table.id, person) & {GM, *state.seats}
        called = {as_seen(state.player(seat).name): seat for seat in state.seats} | {"gm": GM}
        seat = called.get(as_seen(name)) if name else max(own - {GM}, default=None)
        if seat is None or seat not in own:
            if seat in seating.unclaimed(table):
                caller = seating.Caller(f"discord {person}", f"{interaction.user.name} on Discord")
                seat = (await seating.claim(self._service, table, seat, new_key(), caller)).seat
            elif name and own - {GM}:
                raise RefusedError("forbidden", "You have a seat here. Add a character from /play.")
            else:
                seat = (
                    await seating.join(table, name or interaction.user.display_name, new_key())
                ).seat
        await self.give(table.id, person, seat)
        return "the GM" if seat == GM else table.story.state.player(seat).name

    async def take(self, interaction: discord.Interaction[Any], link: str) -> str:
        """Sit in the seat that a browser's link opens."""
        table, grant = await self.visit_by(link)
        if table.id != await self._table_in(interaction.channel_id):
            raise RefusedError("forbidden", "That link is to another table than this channel's.")
        if grant.role not in ("gm", "seat"):
            raise RefusedError("forbidden", "That link is to no seat. Use /join without it.")
        await self.give(table.id, interaction.user.id, grant.seat)
        return "the GM" if grant.seat == GM else table.story.state.player(grant.seat).name

    async def visit_by(self, link: str) -> Visit:
        if not (found := _LINK.search(link)):
            raise UnreadableError("Paste the whole link to the table, with its #key= part.")
        return await self._service.tables.enter(found["table"], found["key"])

    async def holders(
        self, table_id: str, seats: Collection[Seat], *, willing: bool = False
    ) -> list[int]:
        """Those who are `willing` have asked to be pinged."""
        members = await self._members(table_id)
        holders = {key.partition("/")[0] for key, one in members.items() if one.seat in seats}
        return sorted(int(person) for person in holders if members[person].ping or not willing)

    async def name_of(self, channel: int | None, person: int) -> str:
        """What the channel's table calls someone, if they have a seat at it."""
        if (place := await self.place(channel)) is None:
            return ""
        state = (await self._service.tables.enter_as(place.table_id, ONLOOKER)).table.story.state
        own = await self.held(place.table_id, person)
        if seats := own & {*state.seats}:
            return state.name(max(seats))
        return "GM" if GM in own else ""

    async def _table_in(self, channel: int | None) -> str:
        if (place := await self.place(channel)) is None:
            raise NotFoundError("There is no table in this channel. Begin one with /start.")
        return place.table_id

    async def _member(self, table_id: str, person: int) -> Member | None:
        return (await self._members(table_id)).get(str(person))

    async def _members(self, table_id: str) -> dict[str, Member]:
        return await self._storage.read(self._places.members, table_id)
