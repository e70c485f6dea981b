"""One table held in memory. Its log is the truth, and the room only ever follows it."""

import asyncio
from time import monotonic

from splitdice.errors import IllegalMoveError, NotFoundError
from splitdice.store.keys import Grant, Mark
from splitdice.table.log import Event, Undo
from splitdice.table.story import Change
from splitdice.table.table import Table
from splitdice.web.audience import Audience
from splitdice.web.storage import Storage

DELETED = "This table has been deleted."
REPLACED = "This link has been replaced. Ask the GM for the new one."
_REMOVED = "The GM has removed you from this table."
_REPLAY_SLICE = 100


class Room:
    def __init__(self, table: Table, grants: dict[str, Grant], storage: Storage) -> None:
        self.id = table.header.id
        self.story = table.story
        self.grants = grants
        self.audience = Audience(table.story)
        self.lock = asyncio.Lock()
        """Held from working out a change until it is adopted."""
        self.used = monotonic()
        self.gone = False
        self._table = table
        self._storage = storage

    @property
    def mark(self) -> Mark:
        return Mark(self.story.length, len(self.grants), max(self.grants, default=None))

    def objection(self, grant: Grant) -> str | None:
        """Why a key of this table no longer opens it, if it does not."""
        if self.gone or grant.digest not in self.grants:
            return DELETED
        if self.grants[grant.digest].status == "revoked":
            return REPLACED
        if grant.role == "seat" and grant.seat not in self.story.state.seats:
            return _REMOVED
        return None

    async def submit(self, request: Event, stamp: str | None = None, seat_key: str = "") -> None:
        """Make a move. When this returns it is on disk, and if it raises nothing has changed.

        `seat_key` is for a join: the key that the new seat is to have.
        """
        async with self.lock:
            while change := await self._proposed(request, stamp):
                if not self.gone and await self._kept(change, seat_key):
                    self.story.adopt(change)
                    self._tell(undone=isinstance(request, Undo))
                    return
                await self._catch_up()

    async def refresh(self) -> None:
        """Take up whatever has been stored since: moves, keys, or the table's deletion."""
        async with self.lock:
            await self._catch_up()

    def close(self, message: str | None) -> None:
        self.gone = True
        self.audience.disperse(message)

    async def _proposed(self, request: Event, stamp: str | None) -> Change | None:
        try:
            return self._table.propose(request, stamp)
        except IllegalMoveError:
            # It may follow from a move that another server has only just stored.
            await self._catch_up()
            return self._table.propose(request, stamp)

    async def _kept(self, change: Change, seat_key: str) -> bool:
        storage, row = self._storage, (self.id, self.story.length, change.event)
        if seat_key:
            seat = len(change.position.state.players)
            return await storage.write(storage.keys.seat_newcomer, *row, seat, seat_key)
        return await storage.append(*row)

    async def _catch_up(self) -> None:
        try:
            news = None if self.gone else await self._storage.read(self._news)
        except NotFoundError:
            self.close(DELETED)
            raise
        if news is None:
            self.close(None)
            raise NotFoundError("This table has been deleted or replaced. Open it again.")
        self.grants, events = news
        self.audience.dismiss(self.objection)
        for start in range(0, len(events), _REPLAY_SLICE):
            if start:
                await asyncio.sleep(0)
            self.story.replay(events[start : start + _REPLAY_SLICE])
        if events:
            self._tell(undone=any(isinstance(event, Undo) for event in events))

    def _news(self) -> tuple[dict[str, Grant], list[Event]] | None:
        """None if the store lacks what it once had: a backup or an import has taken its place."""
        overlap = min(self.story.length, 1)
        # Events come first, so that a seat is never seen without the key that came with it.
        events = self._storage.store.read(self.id, self.story.length - overlap)
        grants = self._storage.keys.grants(self.id)
        if len(events) < overlap or not self.grants.keys() <= grants.keys():
            return None
        return grants, events[overlap:]

    def _tell(self, *, undone: bool) -> None:
        self.used = monotonic()
        self.audience.dismiss(self.objection)
        self.audience.publish(undone=undone)
