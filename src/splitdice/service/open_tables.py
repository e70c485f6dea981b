"""The tables that are in memory: opened on demand, kept in step with the store, and let go."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import suppress
from time import monotonic

from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.errors import NotFoundError, StorageError
from splitdice.service.open_table import OpenTable
from splitdice.service.refusals import RefusedError
from splitdice.service.replaying import Replayer
from splitdice.service.storage import Storage
from splitdice.service.visit import Visit
from splitdice.store.keys import Grant, TableRole, digest_of
from splitdice.store.tables import GONE
from splitdice.table.log import is_table_id

IDLE_SECONDS = 300
IDLE_TABLES = 200
_TIDY_SECONDS = 5
_SWEEP_SLICE = 25
_SWEEP_PAUSE_SECONDS = 0.01
_WRONG_KEY = (
    "This link does not open this table. Open your own link to your seat again, or ask the GM "
    "to make you a new one from the table's menu."
)
_log = logging.getLogger("splitdice")


def checked_id(table_id: str) -> str:
    if not is_table_id(table_id):
        raise NotFoundError("There is no such table. Check the link.")
    return table_id


class OpenTables:
    def __init__(self, storage: Storage, on_change: Callable[[OpenTable], None]) -> None:
        """`on_change` hears of a table when it is opened, too."""
        self._storage, self._on_change = storage, on_change
        self._open: dict[str, OpenTable] = {}
        self._opening: dict[str, asyncio.Task[OpenTable]] = {}
        self.replayer = Replayer(storage)
        self._suspects: set[str | None] = set()
        self._woken = asyncio.Event()
        self._chores: set[asyncio.Task[None]] = set()
        self._refreshing: set[OpenTable] = set()
        """Those with a refresh that has not yet begun to read."""

    def __contains__(self, table_id: str) -> bool:
        return table_id in self._open

    async def enter(
        self, table_id: str, key: str, *, hurried: bool = False, claims: bool = True
    ) -> Visit:
        """The table as it stands in the store, and what `key` may do there.

        A move can be `hurried`. A table with followers is kept in step anyway, and if it is a
        moment behind, the log refuses the move's number. A key's first use `claims` its seat.
        """
        digest = digest_of(key)
        table = self._open.get(table_id)
        known = table.grants.get(digest) if table else None
        if table and known and (not (hurried and table.followers) or table.objection(known)):
            with suppress(NotFoundError):
                await table.refresh()
        if table is None or table.gone or digest not in table.grants:
            table = await self._opened(checked_id(table_id), digest)
        if claims and table.grants[digest].status == "spare":
            await self._storage.write(self._storage.keys.hold, table_id, digest)
            await table.refresh()
        grant = table.grants[digest]
        if objection := table.objection(grant):
            raise objection
        table.used = monotonic()
        return Visit(table, grant)

    async def enter_as(self, table_id: str, seat: Seat) -> Visit:
        """`enter` for a front end that knows its users itself, and so needs no key."""
        table = await self._opened(checked_id(table_id), None)
        role: TableRole = "gm" if seat == GM else "watch" if seat == ONLOOKER else "seat"
        grant = Grant("", role, seat, "held")
        if objection := table.objection(grant):
            raise objection
        table.used = monotonic()
        return Visit(table, grant)

    def suspect(self, table_id: str | None) -> None:
        """Note that another process may have changed a table, or any table if None."""
        self._suspects.add(table_id)
        self._woken.set()

    async def look_after(self) -> None:
        """Follow other processes' changes and let idle tables go, until cancelled."""
        tidy_at = monotonic()
        try:
            while True:
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TIDY_SECONDS):
                        await self._woken.wait()
                self._woken.clear()
                suspects, self._suspects = self._suspects, set()
                # The watcher soon asks for another sweep, which makes up for one that fails.
                with suppress(StorageError):
                    await self._sweep(suspects)
                if monotonic() > tidy_at:
                    tidy_at = monotonic() + _TIDY_SECONDS
                    self._begin(self.let_go(monotonic() - IDLE_SECONDS))
        finally:
            for chore in self._chores:
                chore.cancel()

    async def let_go(self, unused_since: float) -> None:
        """Drop the tables that nobody has open, if they are old or too many."""
        idle = [
            table for table in self._open.values() if not (table.followers or table.lock.locked())
        ]
        idle.sort(key=lambda table: table.used, reverse=True)
        dropped = []
        for place, table in enumerate(idle):
            # A request or a follower may be on its way in to a table that was only just used.
            crowded = place >= IDLE_TABLES and table.used < monotonic() - 10
            if table.gone or crowded or table.used < unused_since:
                dropped.append(self._open.pop(table.id))
        for table in dropped:
            await table.put_away()

    async def close(self) -> None:
        await self.replayer.close()
        for table in list(self._open.values()):
            # One that is in the middle of long work must not keep the server from stopping.
            if not table.lock.locked():
                await table.put_away()

    async def _opened(self, table_id: str, digest: str | None) -> OpenTable:
        # The key is checked first, so that a stranger cannot make the server replay a table.
        grants = await self._storage.read(self._storage.keys.grants, table_id)
        if digest and digest not in grants:
            raise RefusedError("unauthorized", _WRONG_KEY)
        if table := self._open.get(table_id):
            with suppress(NotFoundError):
                await table.refresh()
        if table is None or table.gone:
            if table_id not in self._opening:
                self._opening[table_id] = asyncio.create_task(self._load(table_id, grants))
            table = await asyncio.shield(self._opening[table_id])
            await table.refresh()
        if digest and digest not in table.grants:
            raise NotFoundError(GONE)
        return table

    async def _load(self, table_id: str, grants: dict[str, Grant]) -> OpenTable:
        try:
            stored = await self.replayer.open(table_id)
            table = OpenTable(stored, grants, self._storage, self._on_change, self._begin)
            self._open[table_id] = table
            self._on_change(table)
            return table
        finally:
            del self._opening[table_id]

    async def _sweep(self, suspects: set[str | None]) -> None:
        """Refresh the watched tables that have moved on. The others catch up when next asked."""
        if None not in suspects:
            for table_id in suspects:
                if (table := self._open.get(table_id or "")) and table.followers:
                    self._refresh_soon(table)
            return
        tables = [table for table in self._open.values() if table.followers]
        for start in range(0, len(tables), _SWEEP_SLICE):
            some = tables[start : start + _SWEEP_SLICE]
            before = [table.mark for table in some]
            marks = await self._storage.read(self._storage.keys.marks, [table.id for table in some])
            for table, earlier in zip(some, before, strict=True):
                if marks.get(table.id) not in (earlier, table.mark):
                    self._refresh_soon(table)
            # Reading takes turns with the event loop row by row, which moves would notice.
            await asyncio.sleep(_SWEEP_PAUSE_SECONDS)

    def _refresh_soon(self, table: OpenTable) -> None:
        """Each has a task of its own, so that a busy table keeps no other waiting."""
        if table not in self._refreshing:
            self._refreshing.add(table)
            self._begin(self._refreshed(table))

    async def _refreshed(self, table: OpenTable) -> None:
        async with table.lock:
            self._refreshing.discard(table)
        with suppress(NotFoundError, StorageError):
            await table.refresh()

    def _begin(self, work: Coroutine[None, None, None]) -> None:
        chore = asyncio.create_task(work)
        self._chores.add(chore)
        chore.add_done_callback(self._ended)

    def _ended(self, chore: asyncio.Task[None]) -> None:
        self._chores.discard(chore)
        if not chore.cancelled() and (error := chore.exception()):
            _log.error("A table could not be brought up to date.", exc_info=error)
