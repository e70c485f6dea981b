"""Whole tables: made, imported, exported and deleted."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct

from splitdice import limits
from splitdice.engine.prompts import FieldValue
from splitdice.engine.state import GM
from splitdice.errors import StorageError
from splitdice.rulebook.files import decoded
from splitdice.service.open_table import DELETED
from splitdice.service.requests import NewTable
from splitdice.service.seating import SeatKey
from splitdice.service.sent_rules import sent_rules
from splitdice.service.service import Service
from splitdice.service.visit import Visit
from splitdice.store.bulk import removing
from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import Answer, Event, Header
from splitdice.table.story import Story
from splitdice.table.table import Table


class TableKeys(Struct, frozen=True):
    """`key` is the GM's. A seat stays open to invited players until its key is first used."""

    table: str
    key: str
    seats: tuple[SeatKey, ...] = ()


async def make_table(service: Service, wish: NewTable) -> TableKeys:
    return await store_table(service, await set_up(service, wish))


async def set_up(service: Service, wish: NewTable) -> Table:
    """The first half of `make_table`, which checks the wish and stores nothing."""
    return await service.storage.aside(lambda: _set_up(wish))


async def store_table(service: Service, table: Table) -> TableKeys:
    return await _stored(service, table.story, table.log.read())


async def import_table(service: Service, export: bytes) -> TableKeys:
    return await _stored(service, *await service.storage.aside(lambda: _unpacked(export)))


async def export_table(service: Service, visit: Visit) -> str:
    table, storage = visit.table, service.storage
    if any(map(visit.is_kept_from_gm, table.story.state.seats)):
        await visit.own_up("Exported the table, secrets included.")
    events = await storage.read(storage.store.read, table.id)
    return await storage.aside(lambda: export_text(table.story.header, events))


async def delete_table(service: Service, visit: Visit) -> None:
    async with visit.table.lock:
        await service.storage.stepwise(removing(service.storage.store.database, visit.table.id))
        visit.table.close(DELETED)


def _unpacked(export: bytes) -> tuple[Story, list[Event]]:
    archive, story = replay_export(decoded(export, "The file", limits.EXPORT_BYTES), "The file")
    return story, archive.events


def _set_up(wish: NewTable) -> Table:
    rules = sent_rules(wish.game, wish.rules, wish.settings)
    table = Table.in_memory(rules, wish.players)
    renamed: dict[str, FieldValue] = {
        colour: name
        for colour, name in (wish.forces or {}).items()
        if name.strip() not in ("", getattr(rules.forces, colour))
    }
    if renamed:
        table.submit(Answer(seat=GM, prompt="forces", value=renamed))
    return table


async def _stored(service: Service, story: Story, history: Sequence[Event]) -> TableKeys:
    storage, state = service.storage, story.state

    def store(header: Header) -> tuple[str, list[str]]:
        table_id = storage.store.create(header, history, story)
        try:
            return table_id, storage.keys.first_keys(table_id, state.seats)
        except StorageError:
            with suppress(StorageError):
                storage.store.delete(table_id)
            raise

    table_id, (gm, *keys) = await storage.write(store, story.header)
    seats = zip(state.seats, keys, strict=True)
    return TableKeys(table_id, gm, tuple(SeatKey(s, state.player(s).name, k) for s, k in seats))
