"""Take a writer's words out of a stored log, and out of all that was made from it."""

from collections.abc import Iterable

from sqlalchemy import Connection, bindparam, delete, select, update

from splitdice.store.database import Database
from splitdice.store.rows import as_json, events_from
from splitdice.store.schema import events, snapshots
from splitdice.table.log import erased

_ONE = (events.c.table_id == bindparam("id")) & (events.c.number == bindparam("place"))
_ON_ONE_PAGE_BYTES = 400
"""SQLite keeps at least this much of any row on its page, so one no longer takes its place."""


def erase(
    database: Database, connection: Connection, table_id: str, numbers: Iterable[int]
) -> None:
    """Call `Database.sweep` once the transaction is committed."""
    rows, moves_rows = [], False
    for number in numbers:
        one = {"id": table_id, "place": number}
        stored = connection.execute(select(events.c.number, events.c.body).where(_ONE), one)
        for row in stored.all():
            body = as_json(erased(events_from(table_id, number, [row])[0]))
            moves_rows |= len(body.encode()) > min(len(row.body.encode()), _ON_ONE_PAGE_BYTES)
            rows.append(one | {"body": body})
    if rows:
        connection.execute(update(events).where(_ONE), rows)
        connection.execute(delete(snapshots).where(snapshots.c.table_id == table_id))
        database.owe_sweep(connection, moves_rows)
