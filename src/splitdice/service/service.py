"""All that one running server holds, whichever front ends it has."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from splitdice.service.computers import THINKING_MB, Computers
from splitdice.service.open_tables import OpenTables
from splitdice.service.storage import Storage
from splitdice.service.workers.pool import Workers
from splitdice.store.tables import Store
from splitdice.store.watching import Watcher


class Service:
    """Use it inside `async with service.running()`, on one event loop."""

    def __init__(self, store: Store) -> None:
        self.storage = Storage(store)
        self.workers = Workers()
        self.thinkers = Workers(THINKING_MB, ("splitdice.service.weighing",))
        """For the computer and advice, which keep solved games and must not wait for a study."""
        self._computers = Computers(self.thinkers)
        self.tables = OpenTables(self.storage, self._computers.notice)

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        caretaker = asyncio.create_task(self.tables.look_after())
        watcher = Watcher(
            self.storage.store,
            lambda table_id: loop.call_soon_threadsafe(self.tables.suspect, table_id),
        )
        watcher.start()
        try:
            yield
        finally:
            await asyncio.to_thread(watcher.stop)
            caretaker.cancel()
            await asyncio.wait([caretaker])
            await self._computers.close()
            await self.tables.close()
            await asyncio.gather(self.workers.close(), self.thinkers.close())
            self.storage.close()
