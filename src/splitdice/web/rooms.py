"""The tables that are in memory: opened on demand, kept in step with the store, and let go."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from time import monotonic

from splitdice.errors import NotFoundError, StorageError
from splitdice.store.keys import Grant, digest_of
from splitdice.store.tables import GONE
from splitdice.table.log import is_table_id
from splitdice.web.refusals import RefusedError
from splitdice.web.room import Room
from splitdice.web.storage import Storage

IDLE_SECONDS = 300
IDLE_ROOMS = 200
_SWEEP_SLICE = 500
_log = logging.getLogger("splitdice")


def checked_id(table_id: str) -> str:
    if not is_table_id(table_id):
        raise NotFoundError("There is no such table. Check the link.")
    return table_id


class Rooms:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._open: dict[str, Room] = {}
        self._opening: dict[str, asyncio.Task[Room]] = {}
        # Replays have threads of their own, so that long ones cannot starve small reads.
        self._replaying = ThreadPoolExecutor(4, "replay")
        self._suspects: set[str | None] = set()
        self._woken = asyncio.Event()

    def __contains__(self, table_id: str) -> bool:
        return table_id in self._open

    async def enter(self, table_id: str, key: str, *, hurried: bool = False) -> tuple[Room, Grant]:
        """The table as it stands in the store, and what `key` may do there.

        A move can be `hurried`. A table with sockets is kept in step anyway, and if it is a
        moment behind, the log refuses the move's number.
        """
        digest = digest_of(key)
        room = self._open.get(table_id)
        known = room.grants.get(digest) if room else None
        if room and known and (not (hurried and room.audience) or room.objection(known)):
            with suppress(NotFoundError):
                await room.refresh()
        if room is None or room.gone or digest not in room.grants:
            room = await self._opened(checked_id(table_id), digest)
        if room.grants[digest].status == "spare":
            await self._storage.write(self._storage.keys.hold, table_id, digest)
            await room.refresh()
        grant = room.grants[digest]
        if objection := room.objection(grant):
            raise RefusedError("unauthorized", objection)
        room.used = monotonic()
        return room, grant

    def suspect(self, table_id: str | None) -> None:
        """Note that another process may have changed a table, or any table if None."""
        self._suspects.add(table_id)
        self._woken.set()

    async def look_after(self) -> None:
        """Follow other processes' changes and let idle tables go, until cancelled."""
        try:
            while True:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._woken.wait(), IDLE_SECONDS / 10)
                self._woken.clear()
                self.let_go(monotonic() - IDLE_SECONDS)
                suspects, self._suspects = self._suspects, set()
                # The watcher soon asks for another sweep, which makes up for one that fails.
                with suppress(StorageError):
                    await self._sweep(suspects)
        finally:
            self._replaying.shutdown(wait=False, cancel_futures=True)

    def let_go(self, unused_since: float) -> None:
        """Drop the tables that nobody has open, if they are old or too many."""
        idle = [room for room in self._open.values() if not (room.audience or room.lock.locked())]
        idle.sort(key=lambda room: room.used, reverse=True)
        for place, room in enumerate(idle):
            # A request or a socket may be on its way in to a room that was only just used.
            crowded = place >= IDLE_ROOMS and room.used < monotonic() - 10
            if room.gone or crowded or room.used < unused_since:
                del self._open[room.id]

    async def _opened(self, table_id: str, digest: str) -> Room:
        # The key is checked first, so that a stranger cannot make the server replay a table.
        grants = await self._storage.read(self._storage.keys.grants, table_id)
        if digest not in grants:
            raise RefusedError("unauthorized", "This link does not open this table. Check it.")
        if room := self._open.get(table_id):
            with suppress(NotFoundError):
                await room.refresh()
        if room is None or room.gone:
            if table_id not in self._opening:
                self._opening[table_id] = asyncio.create_task(self._load(table_id, grants))
            room = await asyncio.shield(self._opening[table_id])
            await room.refresh()
        if digest not in room.grants:
            raise NotFoundError(GONE)
        return room

    async def _load(self, table_id: str, grants: dict[str, Grant]) -> Room:
        try:
            table = await self._storage.on(self._replaying, self._storage.store.open, table_id)
            room = self._open[table_id] = Room(table, grants, self._storage)
            return room
        finally:
            del self._opening[table_id]

    async def _sweep(self, suspects: set[str | None]) -> None:
        """Refresh the watched tables that have moved on. The others catch up when next asked."""
        rooms = [
            room
            for room in self._open.values()
            if room.audience and (None in suspects or room.id in suspects)
        ]
        for start in range(0, len(rooms), _SWEEP_SLICE):
            some = rooms[start : start + _SWEEP_SLICE]
            before = [room.mark for room in some]
            marks = await self._storage.read(self._storage.keys.marks, [room.id for room in some])
            for room, earlier in zip(some, before, strict=True):
                if marks.get(room.id) not in (earlier, room.mark):
                    await _refreshed(room)


async def _refreshed(room: Room) -> None:
    try:
        await room.refresh()
    except (NotFoundError, StorageError):
        pass
    except Exception:
        # One table's trouble must not stop the others from being followed.
        _log.exception("Table %s could not be brought up to date.", room.id)
