"""Add or remove a whole table in short transactions, so that no other writer waits for long.

Each function yields between transactions. Until the last one, the table is hidden from everyone.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec.structs import replace
from sqlalchemy import delete, insert, select, update

from splitdice.errors import StorageError
from splitdice.store.database import Database
from splitdice.store.rows import as_json
from splitdice.store.schema import events, keys, last_number, tables
from splitdice.store.summaries import Label
from splitdice.table.log import Header, new_table_id

_ROWS = 240
"""With four values a row, this stays within the 999 that any SQLite takes in one statement."""
_CHARACTERS = 100_000
_ABANDONED_SECONDS = 3600


def adding(
    database: Database,
    header: Header,
    label: Label,
    history: Iterable[tuple[str, str]],
    spare_id: str = "",
) -> Iterator[str]:
    """Store a table from each event's kind and JSON. It yields the id, a new one if it is taken."""
    yield from (header.id for _ in _clearing_abandoned(database))
    batches = _batches(history)
    batch, following = next(batches), next(batches, None)
    with database.writing() as connection:
        row: dict[str, object] = {"title": label.title, "label": as_json(label)}
        while connection.scalar(select(tables.c.id).where(tables.c.id == header.id)):
            header, row["copied_as"] = replace(header, id=spare_id or new_table_id()), label.name
            spare_id = ""
        if following:
            row["hidden_since"] = int(time.time())
        connection.execute(insert(tables), row | {"id": header.id, "header": as_json(header)})
        database.add_events(connection, header.id, 0, batch)
    count = len(batch)
    try:
        while following:
            yield header.id
            batch, following = following, next(batches, None)
            with database.writing() as connection:
                database.add_events(connection, header.id, count, batch)
                if not following:
                    own = update(tables).where(tables.c.id == header.id)
                    connection.execute(own.values(hidden_since=None))
            count += len(batch)
    except StorageError:
        with suppress(StorageError):
            yield from (header.id for _ in removing(database, header.id))
        raise
    yield header.id


def removing(database: Database, table_id: str) -> Iterator[None]:
    """The newest events go first, so that from the start no writer's number fits the log."""
    own = tables.c.id == table_id
    while True:
        with database.writing([table_id]) as connection:
            last = connection.scalar(select(last_number).select_from(tables).where(own))
            kept = (last or 0) - 4 * _ROWS
            database.notify(connection, table_id)
            database.owe_sweep(connection)
            if kept <= 0:
                connection.execute(delete(tables).where(own))
                return
            connection.execute(update(tables).where(own).values(hidden_since=int(time.time())))
            connection.execute(delete(keys).where(keys.c.table_id == table_id))
            connection.execute(
                delete(events).where(events.c.table_id == table_id, events.c.number >= kept)
            )
        yield None


def _clearing_abandoned(database: Database) -> Iterator[None]:
    """Remove what a process left hidden when it was killed."""
    old = tables.c.hidden_since < int(time.time()) - _ABANDONED_SECONDS
    with database.reading() as connection:
        abandoned = connection.scalars(select(tables.c.id).where(old)).all()
    for table_id in abandoned:
        yield from removing(database, table_id)


def _batches(history: Iterable[tuple[str, str]]) -> Iterator[list[tuple[str, str]]]:
    """There is always a first, though it may be empty."""
    batch: list[tuple[str, str]] = []
    size = 0
    for kind, body in history:
        if len(batch) == _ROWS or size > _CHARACTERS:
            yield batch
            batch, size = [], 0
        batch.append((kind, body))
        size += len(body)
    yield batch
