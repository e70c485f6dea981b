"""The store, as the event loop uses it: all work is on threads, and moves share their commits."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from time import monotonic, thread_time
from typing import ParamSpec, TypeVar

from splitdice.errors import StorageError
from splitdice.service.committer import Committer
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import Event
from splitdice.table.pieces import Pieces

P = ParamSpec("P")
T = TypeVar("T")
_SECONDS_BETWEEN_SNAPSHOTS = 0.1
_SLICE_SECONDS = 0.002
"""All tables share one interpreter, so long work has it for so long, and then rests as long."""
_log = logging.getLogger("splitdice")


def sliced(pieces: Pieces[T]) -> list[T]:
    """Do one slice of long work, and `give_way` before the next. The last holds the result."""
    end = thread_time() + _SLICE_SECONDS
    try:
        next(pieces)
        while thread_time() < end:
            next(pieces)
    except StopIteration as last:
        return [last.value]
    return []


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.keys = Keys(store.database)
        self._readers = ThreadPoolExecutor(4, "reader")
        # Other writes queue here, since SQLite makes rival writers sleep and try again.
        self._writer = ThreadPoolExecutor(1, "writer")
        self._thinkers = ThreadPoolExecutor(8, "aside")
        self._committer = Committer(lambda *batch: self._logged(store.append_many, *batch))
        self._quiet_until = self._next_snapshot = self._next_sweep = self._next_slice = 0.0
        self._sweeping = asyncio.Lock()

    async def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._readers, work, *args, **kwargs)

    async def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._writer, work, *args, **kwargs)

    async def stepwise(self, steps: Iterator[T]) -> T | None:
        """Take steps that each write a little, with other writes between them. The last result."""
        last = None
        while taken := await self.write(lambda: list(islice(steps, 1))):
            [last] = taken
            await self.give_way()
        return last

    async def aside(self, work: Callable[[], T]) -> T:
        """Do work that may keep a processor busy, off the event loop."""
        return await self.on(self._thinkers, work)

    async def give_way(self) -> None:
        """Rest after a slice. All long work takes turns, however many tables have some."""
        start = max(monotonic() + _SLICE_SECONDS, self._next_slice)
        self._next_slice = start + 2 * _SLICE_SECONDS
        await asyncio.sleep(start - monotonic())

    def append(self, table_id: str, number: int, event: Event) -> Awaitable[bool]:
        """Like `Store.append`. It is under way before it is awaited."""
        return self._committer.append((table_id, number, event))

    async def sweep(self) -> None:
        """Like `Database.sweep`. Moves wait for one, so they get four parts in five of the time."""
        async with self._sweeping:
            await asyncio.sleep(self._next_sweep - monotonic())
            start = monotonic()
            await self.write(self.store.database.sweep)
            self._next_sweep = start + 5 * (monotonic() - start)

    def claim_snapshot_turn(self) -> bool:
        """Many snapshots at once would hold up every move, and one can wait for a later move."""
        if free := monotonic() >= self._next_snapshot:
            self._next_snapshot = monotonic() + _SECONDS_BETWEEN_SNAPSHOTS
        return free

    async def on(
        self, threads: ThreadPoolExecutor, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        return await asyncio.wrap_future(threads.submit(self._logged, work, *args, **kwargs))

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._thinkers.shutdown(cancel_futures=True)
        self._writer.shutdown()
        self._committer.close()

    def _logged(self, work: Callable[P, T], /, *args: P.args, **kwargs: P.kwargs) -> T:
        try:
            return work(*args, **kwargs)
        except StorageError as error:
            # A full disk fails every request, and need not fill the log too.
            if monotonic() > self._quiet_until:
                self._quiet_until = monotonic() + 10
                _log.error("%s", error)
            raise
