"""The store, as the event loop uses it: all work is on threads, and moves share their commits."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from time import monotonic
from typing import ParamSpec, TypeVar

from splitdice.errors import StorageError
from splitdice.store.keys import Keys
from splitdice.store.tables import Store
from splitdice.table.log import Event

P = ParamSpec("P")
T = TypeVar("T")
_log = logging.getLogger("splitdice")


class Storage:
    def __init__(self, store: Store) -> None:
        self.store = store
        self.keys = Keys(store.database)
        self._readers = ThreadPoolExecutor(4, "reader")
        # Writes queue here, since SQLite makes rival writers sleep and try again.
        self._writer = ThreadPoolExecutor(1, "writer")
        self._waiting: list[tuple[tuple[str, int, Event], asyncio.Future[bool]]] = []
        self._committing: asyncio.Task[None] | None = None
        self._quiet_until = 0.0

    async def read(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._readers, work, *args, **kwargs)

    async def write(self, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await self.on(self._writer, work, *args, **kwargs)

    async def append(self, table_id: str, number: int, event: Event) -> bool:
        """Like `Store.append`. Events that arrive during one commit all go in the next."""
        kept: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.append(((table_id, number, event), kept))
        if self._committing is None:
            self._committing = asyncio.create_task(self._commit())
        return await kept

    def close(self) -> None:
        self._readers.shutdown(cancel_futures=True)
        self._writer.shutdown()

    async def _commit(self) -> None:
        while batch := self._waiting:
            self._waiting = []
            try:
                results = await self.write(self.store.append_many, [row for row, _ in batch])
            except Exception as error:
                for _, kept in batch:
                    if not kept.done():
                        kept.set_exception(error)
            else:
                for (_, kept), result in zip(batch, results, strict=True):
                    if not kept.done():
                        kept.set_result(result)
        self._committing = None

    async def on(
        self, threads: ThreadPoolExecutor, work: Callable[P, T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        try:
            return await asyncio.wrap_future(threads.submit(work, *args, **kwargs))
        except StorageError as error:
            # A full disk fails every request, and need not fill the log too.
            if monotonic() > self._quiet_until:
                self._quiet_until = monotonic() + 10
                _log.error("%s", error)
            raise
