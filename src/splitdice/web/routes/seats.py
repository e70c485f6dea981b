"""Getting people to the table: links, invitations, and seats taken or given back."""

import base64
import hmac

import segno
from starlette.requests import Request

from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.store.keys import digest_of
from splitdice.table.log import Join
from splitdice.web.address import table_link
from splitdice.web.endpoints import GM_ONLY, Endpoints, key_of
from splitdice.web.messages import (
    Invitation,
    Joining,
    Links,
    OpenSeat,
    SeatKey,
    SeatLink,
    SeatNumber,
)
from splitdice.web.refusals import RefusedError
from splitdice.web.room import Room
from splitdice.web.site import Site, site_of
from splitdice.web.visit import Visit

endpoints = Endpoints()


@endpoints("GET", "/api/tables/{table}/invitation", ("invite",))
async def get_invitation(visit: Visit) -> Invitation:
    """See what an invitation is to."""
    game, state, _ = visit.room.story.position
    return Invitation(
        title=game.rules.title,
        premise=game.rules.premise,
        players=tuple(state.player(seat).name for seat in state.seats),
        unclaimed=tuple(OpenSeat(seat, state.player(seat).name) for seat in _unclaimed(visit.room)),
        seats_free=game.max_players - len(state.seats),
    )


@endpoints("POST", "/api/tables/{table}/join", ("invite",))
async def join_table(request: Request, site: Site, visit: Visit, body: Joining) -> SeatKey:
    """Take a new seat, or claim an unclaimed one."""
    room = visit.room
    # The key follows from the request, so a retry finds it although only its digest is stored.
    mixed = hmac.digest(key_of(request).encode(), body.request.encode(), "sha256")
    key = base64.urlsafe_b64encode(mixed[:18]).decode()
    digest = digest_of(key)
    if digest not in room.grants:
        if body.name is not None and body.seat is None:
            await room.submit(Join(key=f"join:{digest[:32]}", name=body.name), seat_key=key)
        elif body.seat is not None and body.name is None:
            visit.check_seat(body.seat)
            await site.storage.write(site.storage.keys.claim, room.id, body.seat, key)
        else:
            raise UnreadableError("Give either `name`, for a new seat, or `seat`, to claim one.")
        await room.refresh()
    if (grant := room.grants.get(digest)) is None:
        raise IllegalMoveError("Somebody has that seat. If it is yours, ask the GM for its link.")
    if objection := room.objection(grant):
        raise RefusedError("forbidden", objection)
    return SeatKey(grant.seat, room.story.state.player(grant.seat).name, key)


@endpoints("GET", "/api/tables/{table}/links", GM_ONLY)
async def get_links(request: Request, site: Site, visit: Visit) -> Links:
    """Get the links that invite players and let others watch."""
    keys = await site.storage.write(site.storage.keys.links, visit.room.id)
    return _links(request, visit.room, *keys)


@endpoints("POST", "/api/tables/{table}/links", GM_ONLY)
async def replace_links(request: Request, site: Site, visit: Visit) -> Links:
    """Replace the invite and watch links. Seats already taken are kept."""
    keys = await site.storage.write(site.storage.keys.links, visit.room.id, replace=True)
    await visit.room.refresh()
    return _links(request, visit.room, *keys)


@endpoints("POST", "/api/tables/{table}/seats/{seat}/key", GM_ONLY)
async def replace_key(request: Request, site: Site, visit: Visit, seat: SeatNumber) -> SeatLink:
    """Give a lost seat back, and revoke its old key. For seat 0, that is every GM key."""
    room = visit.room
    if seat != GM:
        visit.check_seat(seat)
        if visit.is_kept_from_gm(seat):
            name = room.story.state.name(seat)
            await visit.own_up(f"Made a new link to {name}'s seat, secrets included.")
    key = await site.storage.write(site.storage.keys.replace, room.id, seat)
    await room.refresh()
    link = table_link(_base(request)[0], room.id, key)
    return SeatLink(seat, key, link, _qr(link))


def _unclaimed(room: Room) -> list[Seat]:
    held = {grant.seat for grant in room.grants.values() if grant.status == "held"}
    return [seat for seat in room.story.state.seats if seat not in held]


def _links(request: Request, room: Room, invite_key: str, watch_key: str) -> Links:
    base, reachable = _base(request)
    invite = table_link(base, room.id, invite_key)
    return Links(invite, table_link(base, room.id, watch_key), _qr(invite), reachable)


def _base(request: Request) -> tuple[str, bool]:
    host = request.headers["host"]
    shared = site_of(request).address.shared_url(host)
    return shared or f"http://{host}", shared is not None


def _qr(link: str) -> str:
    svg = segno.make(link, micro=False).svg_inline(light="#fff", omitsize=True)
    return svg.replace("<svg ", '<svg xmlns="http://www.w3.org/2000/svg" ', 1)
