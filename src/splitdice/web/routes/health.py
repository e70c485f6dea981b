"""For a supervisor or a load balancer."""

from splitdice.web.endpoints import Endpoints
from splitdice.web.messages import Health
from splitdice.web.site import Site

endpoints = Endpoints()


@endpoints("GET", "/health")
async def check_health(site: Site) -> Health:
    """Check that the server is up and can read its database."""
    await site.storage.read(site.storage.keys.marks, [""])
    return Health("ok")
