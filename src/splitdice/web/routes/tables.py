"""Whole tables: made, imported, listed, exported and deleted."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from starlette.requests import Request

from splitdice import limits
from splitdice.engine.prompts import FieldValue
from splitdice.engine.state import GM
from splitdice.errors import StorageError
from splitdice.rulebook.files import decoded
from splitdice.table.archive import export_text, replay_export
from splitdice.table.log import Answer, Event, Header
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.web.endpoints import GM_ONLY, Download, Endpoints, Upload
from splitdice.web.guard import client_of
from splitdice.web.messages import NewTable, SeatKey, TableEntry, TableKeys
from splitdice.web.refusals import RefusedError
from splitdice.web.room import DELETED
from splitdice.web.rooms import checked_id
from splitdice.web.sent_rules import sent_rules
from splitdice.web.site import Site
from splitdice.web.visit import Visit

endpoints = Endpoints()


@endpoints("POST", "/api/tables", status=201)
async def create_table(request: Request, site: Site, body: NewTable) -> TableKeys:
    """Make a table."""
    table = await asyncio.to_thread(_set_up, body)
    site.new_tables.spend(client_of(request.scope))
    return await _stored(site, table.story, table.log.read())


@endpoints("POST", "/api/tables/import", status=201)
async def import_table(request: Request, site: Site, upload: Upload) -> TableKeys:
    """Make a table from an export."""
    if site.importing.locked():
        raise RefusedError("too-fast", "The server is busy with other imports. Try again soon.")
    site.new_tables.spend(client_of(request.scope))
    async with site.importing:
        return await _stored(site, *await asyncio.to_thread(_unpacked, await upload()))


@endpoints("GET", "/api/tables", ("owner",))
async def list_tables(site: Site) -> list[TableEntry]:
    """List every table in the database, the most recently played first."""
    summaries = await site.storage.read(site.storage.store.summaries)
    return [TableEntry(**summary._asdict()) for summary in summaries]


@endpoints("POST", "/api/tables/{table}/keys", ("owner",), status=201)
async def add_gm_key(site: Site, table: str) -> TableKeys:
    """Get a GM key for any table, such as one begun in the terminal."""
    return TableKeys(table, await site.storage.write(site.storage.keys.gm_key, checked_id(table)))


@endpoints("GET", "/api/tables/{table}/export", GM_ONLY)
async def export_table(site: Site, visit: Visit) -> Download:
    """Download the whole table, game secrets included."""
    room, store = visit.room, site.storage.store
    if any(map(visit.is_kept_from_gm, room.story.state.seats)):
        await visit.own_up("Exported the table, secrets included.")
    events = await site.storage.read(store.read, room.id)
    text = await asyncio.to_thread(export_text, room.story.header, events)
    return Download(f"splitdice-{room.id}.json", text)


@endpoints("DELETE", "/api/tables/{table}", GM_ONLY, status=204)
async def delete_table(site: Site, visit: Visit) -> None:
    """Delete the table for good."""
    async with visit.room.lock:
        await site.storage.write(site.storage.store.delete, visit.room.id)
        visit.room.close(DELETED)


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


async def _stored(site: Site, story: Story, history: Sequence[Event]) -> TableKeys:
    storage, state = site.storage, story.state

    def store(header: Header) -> tuple[str, list[str]]:
        table_id = storage.store.create(header, history)
        try:
            return table_id, storage.keys.first_keys(table_id, state.seats)
        except StorageError:
            with suppress(StorageError):
                storage.store.delete(table_id)
            raise

    table_id, (gm, *keys) = await storage.write(store, story.header)
    seats = zip(state.seats, keys, strict=True)
    return TableKeys(table_id, gm, tuple(SeatKey(s, state.player(s).name, k) for s, k in seats))
