"""The service as the web reaches it: at an address, within quotas. Routes get it by `site_of`."""

import asyncio
from collections import Counter

from starlette.requests import HTTPConnection

from splitdice.service.service import Service
from splitdice.web.address import Address
from splitdice.web.quotas import Quotas, Rate


class Site:
    def __init__(
        self,
        service: Service,
        address: Address,
        quotas: Quotas,
        owner_key: str,
        *,
        closed: bool = False,
    ) -> None:
        self.service = service
        self.address = address
        self.quotas = quotas
        self.owner_key = owner_key
        self.closed = closed
        """Whether only the owner may make tables, and have rules read or analysed."""
        self.new_tables = Rate(quotas.tables, "new table")
        self.importing = asyncio.Semaphore(2)
        """Each takes disk space and a process, so only so many may be under way."""
        self.sockets: Counter[str] = Counter()
        """How many are open, by client address."""


def site_of(connection: HTTPConnection) -> Site:
    site: Site = connection.scope["site"]
    return site
