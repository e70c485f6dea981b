"""One table held in memory. Its log is the truth, and the copy in memory only follows it."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Coroutine
from functools import cache, partial
from time import monotonic, thread_time
from typing import NamedTuple, TypeVar

from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError, NotFoundError
from splitdice.games.catalogue import GAME_IDS, builtin_source
from splitdice.service.followers import Follower, Followers
from splitdice.service.refusals import RefusedError
from splitdice.service.storage import Storage, sliced
from splitdice.service.views import OPENING, Views
from splitdice.store.caches import Caches
from splitdice.store.keys import Grant, Mark
from splitdice.store.tables import StoredTable
from splitdice.table.journal import Line
from splitdice.table.log import Answer, Event, Undo
from splitdice.table.pieces import Pieces, one_piece, whole
from splitdice.table.story import Change
from splitdice.table.view import View

T = TypeVar("T")
U = TypeVar("U")
DELETED = "This table has been deleted."
_REPLACED = "This link has been replaced. Ask the GM for the new one."
_REMOVED = "The GM has removed you from this table."
_LIGHT_SECONDS = 0.005
"""A table whose work has lately taken longer is kept off the event loop, where all others wait."""


class NewKey(NamedTuple):
    key: str
    seat: Seat | None = None
    """None for the seat that a join makes."""


class OpenTable:
    def __init__(
        self,
        table: StoredTable,
        grants: dict[str, Grant],
        storage: Storage,
        on_change: Callable[["OpenTable"], None],
        begin: Callable[[Coroutine[None, None, None]], None],
    ) -> None:
        """`begin` takes work that no request need wait for."""
        self._on_change, self._begin = on_change, begin
        self.id = table.header.id
        self.story = table.story
        self.grants = grants
        self._views = Views(table.story)
        self.followers = Followers(table.story, self._views)
        self.lock = asyncio.Lock()
        """While it is held, nobody else changes the story."""
        self.used = monotonic()
        self.gone = False
        self._table = table
        self._storage = storage
        self._seconds = _LIGHT_SECONDS * 1.2
        """What its recent work has cost. A table counts as heavy until it has shown otherwise."""

    @property
    def mark(self) -> Mark:
        return Mark(self.story.length, len(self.grants), max(self.grants, default=None))

    def objection(self, grant: Grant) -> RefusedError | None:
        """Why a grant no longer opens this table, if it does not."""
        if self.gone or (grant.digest and grant.digest not in self.grants):
            return RefusedError("unauthorized", DELETED)
        if grant.digest and self.grants[grant.digest].status == "revoked":
            return RefusedError("unauthorized", _REPLACED)
        if grant.role == "seat" and not self.story.state.is_seated(grant.seat):
            return RefusedError("unauthorized", _REMOVED, removed=True)
        return None

    async def view(self, seat: Seat, lines: int = OPENING) -> View:
        if self.lock.locked() or not self._views.has(seat):
            async with self.lock:
                await self._work_out([seat])
                return self._views.of(seat, lines)
        return self._views.of(seat, lines)

    async def follow(self, follower: Follower) -> None:
        """Tell `follower` of its seat's view, and of each change, until `followers.remove`."""
        async with self.lock:
            await self._work_out([follower.grant.seat])
            self.followers.add(follower)
            self.followers.dismiss(self.objection)

    async def consult(self, work: Callable[[], T]) -> T:
        """Do work that reads the story and may be long, on a thread, while the story waits."""
        async with self.lock:
            return await self._storage.aside(work)

    async def dry_run(self, answer: Answer) -> list[Line]:
        return await self.consult(lambda: self._table.dry_run(answer))

    async def submit(
        self, request: Event, stamp: str | None = None, seat_key: NewKey | None = None
    ) -> None:
        """Add an event. When this returns it is on disk, and if it raises nothing has changed.

        `seat_key` is stored with it, or not at all.
        """
        async with self.lock:
            while change := await self._proposed(request, stamp):
                if not self.gone and await self._adopted(change, seat_key):
                    await self._tell()
                    if self._table.label_is_behind:
                        await self._save_caches(snapshot=False)
                    break
                await self._catch_up()
        if change and change.erases:
            await self._storage.sweep()
        if self._table.snapshot_is_behind and self._storage.claim_snapshot_turn():
            self._begin(self._save_snapshot())

    async def refresh(self) -> None:
        """Take up whatever has been stored since: events, keys, or the table's deletion."""
        async with self.lock:
            await self._catch_up()

    async def put_away(self) -> None:
        """Call it as the table leaves memory."""
        if not self.gone:
            await self.consult(self._table.put_away)

    def close(self, message: str | None) -> None:
        self.gone = True
        self.followers.disperse(RefusedError("unauthorized", message) if message else None)

    async def _paced(self, work: Pieces[T]) -> T:
        """Work with the lock held: at once if it is known to be light, and in slices if not.

        Nobody can say what a stranger's rules will cost next, so they never run on the event loop.
        """
        spent = 0.0

        def timed(do: Callable[[], U]) -> U:
            nonlocal spent
            spent -= thread_time()
            try:
                return do()
            finally:
                spent += thread_time()

        try:
            if self._seconds < _LIGHT_SECONDS and self.story.game.rules.source in _own_rules():
                return timed(partial(whole, work))
            while not (result := await self._storage.aside(partial(timed, partial(sliced, work)))):
                await self._storage.give_way()
            return result[0]
        finally:
            self._seconds = max(spent, self._seconds * 0.95)

    def _prepared(self, event: Event, work: Callable[[], T]) -> Awaitable[T]:
        """A form may bring new rules or edit an old line, and an undo replays later moves."""
        long = isinstance(event, Undo) or (
            isinstance(event, Answer) and isinstance(event.value, dict)
        )
        return self._storage.aside(work) if long else self._paced(one_piece(work))

    async def _work_out(self, seats: Collection[Seat]) -> None:
        if not all(map(self._views.has, seats)):
            await self._paced(self._views.work_out(seats))

    async def _expect(self, views: dict[Seat, View]) -> None:
        pieces = self.followers.expect(views)
        while not sliced(pieces):
            await self._storage.give_way()

    async def _proposed(self, request: Event, stamp: str | None) -> Change | None:
        propose = partial(self._table.propose, request, stamp)
        try:
            return await self._prepared(request, propose)
        except IllegalMoveError:
            # It may follow from an event that another server has only just stored.
            await self._catch_up()
            return await self._prepared(request, propose)

    async def _adopted(self, change: Change, seat_key: NewKey | None) -> bool:
        """Whether the log took the change. Its pushes are worked out while the disk syncs."""
        storage, row = self._storage, (self.id, self.story.length, change.event)
        kept: Awaitable[bool]
        if seat_key:
            seat = seat_key.seat or len(change.position.state.players)
            kept = storage.write(storage.keys.append_with, *row, seat, seat_key.key)
        elif change.erases:
            kept = storage.write(storage.store.append, *row, change.erases)
        else:
            kept = storage.append(*row)
        unseats = self.story.state.seats != change.position.state.seats
        views = await self._paced(self._views.after(change, self.followers.seats))
        await self._expect(views)
        if not await kept:
            return False
        self.story.adopt(change)
        self._views.take(views)
        if unseats:
            self.followers.dismiss(self.objection)
        return True

    async def _save_snapshot(self) -> None:
        async with self.lock:
            if self._table.snapshot_is_behind and not self.gone:
                await self._save_caches(snapshot=True)

    async def _save_caches(self, *, snapshot: bool) -> None:
        caches = await self._storage.aside(partial(Caches.of, self.story, snapshot=snapshot))
        await self._storage.write(self._table.save_caches, caches)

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
        self.followers.dismiss(self.objection)
        pause_at = monotonic() + _LIGHT_SECONDS / 5
        for event in events:
            self.story.adopt(await self._prepared(event, partial(self.story.replayed, event)))
            if monotonic() > pause_at:
                await asyncio.sleep(0)
                pause_at = monotonic() + _LIGHT_SECONDS / 5
        if events:
            self.followers.dismiss(self.objection)
            await self._tell()

    def _news(self) -> tuple[dict[str, Grant], list[Event]] | None:
        """None if the store lacks what it once had: a backup or an import has taken its place."""
        overlap = min(self.story.length, 1)
        events, grants = self._storage.keys.news(self.id, self.story.length - overlap)
        if len(events) < overlap or not self.grants.keys() <= grants.keys():
            return None
        return grants, events[overlap:]

    async def _tell(self) -> None:
        self.used = monotonic()
        self._on_change(self)
        if seats := self.followers.seats:
            if not all(map(self._views.has, seats)):
                await self._work_out(seats)
                await self._expect({seat: self._views.of(seat) for seat in seats})
            self.followers.publish()
            # The pushes go before anything else: one turn of the loop writes them, another sends.
            await asyncio.sleep(0)
            await asyncio.sleep(0)


@cache
def _own_rules() -> frozenset[str]:
    return frozenset(map(builtin_source, GAME_IDS))
