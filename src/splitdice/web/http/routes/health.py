"""For a supervisor or a load balancer."""

from splitdice.web.http.endpoints import Endpoints
from splitdice.web.http.messages import Health
from splitdice.web.site import Site

endpoints = Endpoints()


@endpoints("GET", "/health")
async def check_health(site: Site) -> Health:
    """Check that the server is up and can read its database."""
    await site.service.storage.read(site.service.storage.keys.marks, [""])
    return Health("ok")
