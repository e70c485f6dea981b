"""The store, as the event loop uses it: all work is on threads, and moves share their commits."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from time import monotonic
from typing import NamedTuple, ParamSpec, TypeVar

from splitdice.errors import StorageError
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import Event

P = ParamSpec("P")
T = TypeVar("T")
_log = logging.getLogger("splitdice")


class _Append(NamedTuple):
    row: tuple[str, int, Event]
    kept: asyncio.Future[bool]


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.keys = Keys(store.database)
        self._readers = ThreadPoolExecutor(4, "reader")
        # Writes queue here, since SQLite makes rival writers sleep and try again.
        self._writer = ThreadPoolExecutor(1, "writer")
        self._thinkers = ThreadPoolExecutor(8, "aside")
        self._waiting: deque[_Append] = deque()
        self._quiet_until = 0.0

    async def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._readers, work, *args, **kwargs)

    async def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._writer, work, *args, **kwargs)

    async def stepwise(self, steps: Iterator[T]) -> T | None:
        """Take steps that each write a little, with other writes between them. The last result."""
        last = None
        while taken := await self.write(lambda: list(islice(steps, 1))):
            [last] = taken
        return last

    async def aside(self, work: Callable[[], T]) -> T:
        """Do work that may keep a processor busy, off the event loop."""
        return await self.on(self._thinkers, work)

    def append(self, table_id: str, number: int, event: Event) -> Awaitable[bool]:
        """Like `Store.append`. Events that arrive during a commit share the next."""
        loop = asyncio.get_running_loop()
        kept: asyncio.Future[bool] = loop.create_future()
        self._waiting.append(_Append((table_id, number, event), kept))
        self._writer.submit(self._commit, loop)
        return kept

    async def on(
        self, threads: ThreadPoolExecutor, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        with self._logged():
            return await asyncio.wrap_future(threads.submit(work, *args, **kwargs))

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._thinkers.shutdown(cancel_futures=True)
        self._writer.shutdown()

    def _commit(self, loop: asyncio.AbstractEventLoop) -> None:
        """The writer takes each batch itself, so the disk never waits for a busy event loop."""
        if batch := [self._waiting.popleft() for _ in range(len(self._waiting))]:
            outcomes: Sequence[bool | Exception]
            try:
                with self._logged():
                    outcomes = self.store.append_many([one.row for one in batch])
            except Exception as error:
                outcomes = [error] * len(batch)
            loop.call_soon_threadsafe(_settle, batch, outcomes)

    @contextmanager
    def _logged(self) -> Iterator[None]:
        try:
            yield
        except StorageError as error:
            # A full disk fails every request, and need not fill the log too.
            if monotonic() > self._quiet_until:
                self._quiet_until = monotonic() + 10
                _log.error("%s", error)
            raise


def _settle(batch: Sequence[_Append], outcomes: Sequence[bool | Exception]) -> None:
    for (_, kept), outcome in zip(batch, outcomes, strict=True):
        if kept.cancelled():
            continue
        if isinstance(outcome, Exception):
            kept.set_exception(outcome)
        else:
            kept.set_result(outcome)
