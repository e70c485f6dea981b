"""All that one running server holds. Routes reach it with `site_of`."""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.requests import HTTPConnection

from splitdice.store.tables import Store
from splitdice.store.watching import Watcher
from splitdice.web.address import Address
from splitdice.web.quotas import Quotas, Rate
from splitdice.web.rooms import Rooms
from splitdice.web.storage import Storage
from splitdice.web.worker import Worker


class Site:
    def __init__(self, store: Store, address: Address, quotas: Quotas, owner_key: str) -> None:
        self.address = address
        self.quotas = quotas
        self.owner_key = owner_key
        self.storage = Storage(store)
        self.rooms = Rooms(self.storage)
        self.worker = Worker()
        self.new_tables = Rate(quotas.tables, "new table")
        self.importing = asyncio.Semaphore(2)
        """An import is held in memory whole, so only so many may be under way."""
        self.sockets: Counter[str] = Counter()
        """How many are open, by client address."""

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        loop = asyncio.get_running_loop()
        caretaker = asyncio.create_task(self.rooms.look_after())
        watcher = Watcher(
            self.storage.store,
            lambda table_id: loop.call_soon_threadsafe(self.rooms.suspect, table_id),
        )
        watcher.start()
        try:
            yield
        finally:
            await asyncio.to_thread(watcher.stop)
            caretaker.cancel()
            await asyncio.wait([caretaker])
            await self.worker.close()
            self.storage.close()


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.app.state.site
    return site
