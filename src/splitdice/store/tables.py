"""Stored tables: create, open, list and delete them, and append to their logs."""

import re
import time
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

from msgspec.structs import replace
from sqlalchemy import Connection, bindparam, delete, insert, select

from splitdice.errors import NotFoundError
from splitdice.store.backend import ConnectionLostError
from splitdice.store.database import Database
from splitdice.store.rows import as_json, event_row, events_from, header_from
from splitdice.store.schema import events, last_number, tables
from splitdice.store.summaries import Summary, summaries
from splitdice.table.log import Event, Header, new_table_id
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.text import folded, listed, quoted, unknown

RECONNECT_SECONDS = 5.0
"""How long a move waits for a database that has gone away, which covers a restart."""

GONE = "There is no such table. It may have been deleted."
_IDS_AT_ONCE = 500
# Anything else cannot be an id, and may not even be text that a database accepts.
_ID = re.compile(r"[!-~]{1,32}")

# Built once, since building a statement costs more than running it.
_ADD_EVENTS = insert(events)
_LAST_NUMBERS = select(tables.c.id, last_number).where(
    tables.c.id.in_(bindparam("ids", expanding=True))
)
_EVENTS_FROM = (
    select(events.c.number, events.c.body)
    .where(events.c.table_id == bindparam("id"), events.c.number >= bindparam("start"))
    .order_by(events.c.number)
)


class Store:
    def __init__(self, location: str | Path | None = None, *, create: bool = True) -> None:
        self.database = Database(location, create=create)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def create(self, header: Header, history: Sequence[Event] = ()) -> str:
        """Store a whole table at once. Its id, which is a new one if its own was taken."""
        title = Story(header).game.rules.title
        with self.database.writing() as connection:
            while lengths_in(connection, [header.id]):
                header = replace(header, id=new_table_id())
            row = {"id": header.id, "title": title, "header": as_json(header)}
            connection.execute(insert(tables), row)
            if history:
                rows = [event_row(header.id, n, event) for n, event in enumerate(history)]
                connection.execute(_ADD_EVENTS, rows)
        return header.id

    def open(self, table_id: str, dice: Random | None = None) -> Table:
        return Table(self.header(table_id), StoredLog(self, table_id), dice)

    def header(self, table_id: str) -> Header:
        if not _ID.fullmatch(table_id):
            raise NotFoundError(GONE)
        with self.database.reading() as connection:
            header = connection.scalar(select(tables.c.header).where(tables.c.id == table_id))
        if header is None:
            raise NotFoundError(GONE)
        return header_from(table_id, header)

    def find(self, typed_id: str) -> str:
        """The id of the one table that starts with what a person typed."""
        start, ids = folded(typed_id), select(tables.c.id).order_by(tables.c.id)
        matches: Sequence[str] = []
        with self.database.reading() as connection:
            if _ID.fullmatch(start):
                like = ids.where(tables.c.id.startswith(start, autoescape=True))
                matches = connection.scalars(like.limit(4)).all()
            if len(matches) == 1 or start in matches:
                return matches[0]
            if matches:
                problem = f"{quoted(typed_id)} could be {listed(matches, 'or')}. Type more of it."
            else:
                problem = unknown("table", typed_id, connection.scalars(ids.limit(10)))
        raise NotFoundError(f"{problem} `splitdice tables` lists them.")

    def read(self, table_id: str, start: int = 0) -> list[Event]:
        with self.database.reading() as connection:
            return events_in(connection, table_id, start)

    def lengths(self, table_ids: Iterable[str]) -> dict[str, int]:
        """How many events each table has. A table that is gone is left out."""
        with self.database.reading() as connection:
            return lengths_in(connection, set(filter(_ID.fullmatch, table_ids)))

    def append(self, table_id: str, number: int, event: Event) -> bool:
        """Whether the event went in, which it does not if another writer has taken its number."""
        if self.append_many([(table_id, number, event)])[0]:
            return True
        # A table that is shorter than its writer knows it to be was deleted and made again.
        if self.lengths([table_id]).get(table_id, 0) <= number:
            raise NotFoundError(
                f"Table {table_id} has been deleted or replaced, so that move was not saved."
            )
        return False

    def append_many(self, batch: Sequence[tuple[str, int, Event]]) -> list[bool]:
        """Append (table, number, event) in one durable transaction. Whether each went in.

        One stays out if its number is not its table's next, if the table is gone, or if an
        earlier one of the same table stayed out. The rest go in regardless.
        """
        if not batch or self.database.append_at_once([event_row(*entry) for entry in batch]):
            return [True] * len(batch)
        deadline, in_doubt = time.monotonic() + RECONNECT_SECONDS, False
        while True:
            try:
                with self.database.writing({table_id for table_id, _, _ in batch}) as connection:
                    outcomes = self._append(connection, batch, in_doubt)
                    # If the connection fails from here on, the commit may have gone in.
                    in_doubt = True
            except ConnectionLostError as error:
                if time.monotonic() < deadline:
                    time.sleep(0.1)
                elif in_doubt:
                    doubt = "The last move may have been saved: look before you repeat it."
                    raise ConnectionLostError(f"{error} {doubt}") from error
                else:
                    raise
            else:
                return outcomes

    def summaries(self) -> list[Summary]:
        """Every table, the most recently played first."""
        with self.database.reading() as connection:
            return summaries(connection)

    def delete(self, table_id: str) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(tables).where(tables.c.id == table_id))
            self.database.notify(connection, table_id)

    def _append(
        self, connection: Connection, batch: Sequence[tuple[str, int, Event]], in_doubt: bool
    ) -> list[bool]:
        lengths = lengths_in(connection, {table_id for table_id, _, _ in batch})
        outcomes, rows, changed = [], [], set()
        for table_id, number, event in batch:
            if kept := lengths.get(table_id) == number:
                lengths[table_id] += 1
                rows.append(event_row(table_id, number, event))
                changed.add(table_id)
            elif in_doubt and table_id in lengths:
                stored = connection.execute(
                    _EVENTS_FROM.limit(1), {"id": table_id, "start": number}
                )
                kept = [tuple(row) for row in stored] == [(number, as_json(event))]
            if not kept:
                lengths.pop(table_id, None)
            outcomes.append(kept)
        if rows:
            connection.execute(_ADD_EVENTS, rows)
            self.database.notify(connection, *changed)
        return outcomes


class StoredLog(NamedTuple):
    store: Store
    table_id: str

    def read(self, start: int = 0) -> Sequence[Event]:
        return self.store.read(self.table_id, start)

    def append(self, number: int, event: Event) -> bool:
        return self.store.append(self.table_id, number, event)


def events_in(connection: Connection, table_id: str, start: int = 0) -> list[Event]:
    rows = connection.execute(_EVENTS_FROM, {"id": table_id, "start": start})
    return events_from(table_id, start, rows.all())


def lengths_in(connection: Connection, table_ids: Collection[str]) -> dict[str, int]:
    ids = list(table_ids)
    lengths: dict[str, int] = {}
    for first in range(0, len(ids), _IDS_AT_ONCE):
        rows = connection.execute(_LAST_NUMBERS, {"ids": ids[first : first + _IDS_AT_ONCE]})
        lengths |= {table_id: 0 if last is None else last + 1 for table_id, last in rows.all()}
    return lengths
