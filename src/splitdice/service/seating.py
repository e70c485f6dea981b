"""Seats taken, claimed and given back."""

from msgspec import Struct

from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError
from splitdice.service.open_table import OpenTable
from splitdice.service.refusals import RefusedError
from splitdice.service.service import Service
from splitdice.service.visit import Visit, check_seat
from splitdice.store.keys import digest_of
from splitdice.table.log import Join
from splitdice.text import folded

_SEAT_BACK = (
    "If that is you, open your own link to your seat, or ask the GM to make you a new one "
    "from the table's menu."
)


class SeatKey(Struct, frozen=True):
    seat: Seat
    name: str
    key: str


def unclaimed(table: OpenTable) -> list[Seat]:
    held = {grant.seat for grant in table.grants.values() if grant.status == "held"}
    return [seat for seat in table.story.state.seats if seat not in held]


async def join(table: OpenTable, name: str, key: str) -> SeatKey:
    """Seat a newcomer, whose seat `key` will open. With the same key, a retry acts once."""
    digest = digest_of(key)
    if digest not in table.grants:
        try:
            await table.submit(Join(key=f"join:{digest[:32]}", name=name), seat_key=key)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{error} {_way_back(table, name)}".strip()) from None
        await table.refresh()
    return _seat_of(table, key)


async def claim(service: Service, table: OpenTable, seat: Seat, key: str) -> SeatKey:
    """Make `key` the key to an unclaimed seat."""
    if digest_of(key) not in table.grants:
        check_seat(table, seat)
        await service.storage.write(service.storage.keys.claim, table.id, seat, key)
        await table.refresh()
    return _seat_of(table, key)


async def replace_key(service: Service, visit: Visit, seat: Seat) -> str:
    """A new key to a seat, in place of its old one. For the GM's seat, of every GM key."""
    table = visit.table
    if seat != GM:
        check_seat(table, seat)
        await visit.own_up([seat], "Made a new link to {name}'s seat")
    key = await service.storage.write(service.storage.keys.replace, table.id, seat)
    await table.refresh()
    return key


def _seat_of(table: OpenTable, key: str) -> SeatKey:
    if (grant := table.grants.get(digest_of(key))) is None:
        raise IllegalMoveError(f"Somebody has that seat. {_SEAT_BACK}")
    if objection := table.objection(grant):
        raise RefusedError("forbidden", str(objection))
    return SeatKey(grant.seat, table.story.state.player(grant.seat).name, key)


def _way_back(table: OpenTable, name: str) -> str:
    """Whoever joins under a name that is taken is most likely its owner, on another device."""
    state = table.story.state
    for seat in state.seats:
        if folded(name) in (folded(state.player(seat).name), folded(state.name(seat))):
            return "If that is you, claim that seat." if seat in unclaimed(table) else _SEAT_BACK
    return ""
