"""The server itself."""

from splitdice.web.http.endpoints import Endpoints
from splitdice.web.http.messages import Health, Terms
from splitdice.web.site import Site

endpoints = Endpoints()


@endpoints("GET", "/health")
async def check_health(site: Site) -> Health:
    """Check that the server is up and can read its database."""
    await site.service.storage.read(site.service.storage.keys.marks, [""])
    return Health("ok")


@endpoints("GET", "/api/site")
async def get_terms(site: Site) -> Terms:
    """Learn whether anyone may make tables here."""
    return Terms(site.closed)
