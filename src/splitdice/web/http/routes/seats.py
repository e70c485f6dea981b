"""Getting people to the table: links, invitations, and seats taken or given back."""

import base64
import hmac

import segno
from starlette.requests import Request

from splitdice.engine.state import Seat
from splitdice.errors import UnreadableError
from splitdice.service import seating
from splitdice.service.requests import SeatNumber
from splitdice.service.seating import SeatKey
from splitdice.service.visit import Visit
from splitdice.store.summaries import Label
from splitdice.web.address import table_link
from splitdice.web.http.endpoints import GM_ONLY, PLAYERS, Endpoints, key_of
from splitdice.web.http.messages import Invitation, Joining, Links, OpenSeat, SeatLink
from splitdice.web.site import Site, site_of

endpoints = Endpoints()


@endpoints("GET", "/api/tables/{table}/invitation", ("invite",))
async def get_invitation(visit: Visit) -> Invitation:
    """See what an invitation is to."""
    game, state, _ = visit.table.story.position
    return Invitation(
        title=game.rules.title,
        premise=game.rules.premise,
        players=tuple(state.player(seat).name for seat in state.seats),
        unclaimed=tuple(OpenSeat(s, state.player(s).name) for s in seating.unclaimed(visit.table)),
        seats_free=game.max_players - len(state.seats),
        name=Label.of(visit.table.story).name,
    )


@endpoints("POST", "/api/tables/{table}/join", ("invite",))
async def join_table(request: Request, site: Site, visit: Visit, body: Joining) -> SeatKey:
    """Take a new seat, or claim an unclaimed one."""
    # The key follows from the request, so a retry finds it although only its digest is stored.
    mixed = hmac.digest(key_of(request).encode(), body.request.encode(), "sha256")
    key = base64.urlsafe_b64encode(mixed[:18]).decode()
    if body.name is not None and body.seat is None:
        return await seating.join(visit.table, body.name, key)
    if body.seat is not None and body.name is None:
        return await seating.claim(site.service, visit.table, body.seat, key)
    raise UnreadableError("Give either `name`, for a new seat, or `seat`, to claim one.")


@endpoints("GET", "/api/tables/{table}/link", PLAYERS)
async def get_own_link(request: Request, visit: Visit) -> SeatLink:
    """Get the link to this key's own seat, for another device."""
    return await _seat_link(request, visit, visit.grant.seat, key_of(request))


@endpoints("GET", "/api/tables/{table}/links", GM_ONLY)
async def get_links(request: Request, site: Site, visit: Visit) -> Links:
    """Get the links that invite players and let others watch."""
    storage = site.service.storage
    return await _links(request, visit, *await storage.write(storage.keys.links, visit.table.id))


@endpoints("POST", "/api/tables/{table}/links", GM_ONLY)
async def replace_links(request: Request, site: Site, visit: Visit) -> Links:
    """Replace the invite and watch links. Seats already taken are kept."""
    storage = site.service.storage
    keys = await storage.write(storage.keys.links, visit.table.id, replace=True)
    await visit.table.refresh()
    return await _links(request, visit, *keys)


@endpoints("POST", "/api/tables/{table}/seats/{seat}/key", GM_ONLY)
async def replace_key(request: Request, site: Site, visit: Visit, seat: SeatNumber) -> SeatLink:
    """Give a lost seat back, and revoke its old key. For seat 0, that is every GM key."""
    key = await seating.replace_key(site.service, visit, seat)
    return await _seat_link(request, visit, seat, key)


async def _seat_link(request: Request, visit: Visit, seat: Seat, key: str) -> SeatLink:
    base, reachable = _base(request)
    link = table_link(base, visit.table.id, key)
    return SeatLink(seat, key, link, await _qr(request, link), reachable)


async def _links(request: Request, visit: Visit, invite_key: str, watch_key: str) -> Links:
    base, reachable = _base(request)
    invite, watch = (table_link(base, visit.table.id, key) for key in (invite_key, watch_key))
    return Links(invite, watch, await _qr(request, invite), reachable)


def _base(request: Request) -> tuple[str, bool]:
    host = request.headers["host"]
    shared = site_of(request).address.shared_url(host)
    return shared or f"http://{host}", shared is not None


async def _qr(request: Request, link: str) -> str:
    code = await site_of(request).service.storage.aside(lambda: segno.make(link, micro=False))
    svg = code.svg_inline(light="#fff", omitsize=True)
    return svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
