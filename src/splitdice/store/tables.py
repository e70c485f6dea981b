"""Stored tables: create, open, list and delete them, and append to their logs."""

from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import NamedTuple, Self

import msgspec
from msgspec.structs import replace
from sqlalchemy import delete, func, insert, select

from splitdice.errors import NotFoundError
from splitdice.store.database import Database
from splitdice.store.schema import events, tables
from splitdice.table.log import Event, Header, Join, new_table_id
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.text import folded, unknown

_EVENT = msgspec.json.Decoder(Event)


class Summary(NamedTuple):
    id: str
    game: str
    title: str
    players: list[str]
    events: int
    updated: str


class Store:
    def __init__(self, location: str | Path | None = None) -> None:
        self.database = Database(location)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def create(self, header: Header, history: Sequence[Event] = ()) -> str:
        """Store a whole table at once. Its id, which is a new one if its own was taken."""
        title = Story(header).game.rules.title
        with self.database.writing() as connection:
            while connection.scalar(select(tables.c.id).where(tables.c.id == header.id)):
                header = replace(header, id=new_table_id())
            row = {"id": header.id, "title": title, "header": _json(header)}
            connection.execute(insert(tables), row)
            if history:
                rows = [_event_row(header.id, n, event) for n, event in enumerate(history)]
                connection.execute(insert(events), rows)
        return header.id

    def open(self, table_id: str, dice: Random | None = None) -> Table:
        return Table(self.header(table_id), StoredLog(self, table_id), dice)

    def header(self, table_id: str) -> Header:
        with self.database.reading() as connection:
            header = connection.scalar(select(tables.c.header).where(tables.c.id == table_id))
        if header is None:
            raise NotFoundError("There is no such table. It may have been deleted.")
        return msgspec.json.decode(header, type=Header)

    def find(self, typed_id: str) -> str:
        """The id of the one table that starts with what a person typed."""
        with self.database.reading() as connection:
            ids: list[str] = list(connection.scalars(select(tables.c.id)))
        matches = [known for known in ids if typed_id and known.startswith(folded(typed_id))]
        if len(matches) == 1:
            return matches[0]
        problem = unknown("table", typed_id, matches or ids[:10])
        raise NotFoundError(f"{problem} `splitdice tables` lists them.")

    def read(self, table_id: str, start: int = 0) -> list[Event]:
        query = select(events.c.body).where(events.c.table_id == table_id, events.c.number >= start)
        with self.database.reading() as connection:
            bodies = connection.scalars(query.order_by(events.c.number)).all()
        return [_EVENT.decode(body) for body in bodies]

    def append(self, table_id: str, number: int, event: Event) -> bool:
        """Whether the event went in, which it does not if another writer has taken its number."""
        last = select(func.max(events.c.number)).where(events.c.table_id == table_id)
        with self.database.writing() as connection:
            if (taken := connection.scalar(last)) is not None and taken >= number:
                return False
            connection.execute(insert(events), _event_row(table_id, number, event))
        return True

    def summaries(self) -> list[Summary]:
        """Every table, the most recently played first."""
        found = []
        with self.database.reading() as connection:
            for table_id, title, stored in connection.execute(select(tables)).all():
                header = msgspec.json.decode(stored, type=Header)
                own = select(events.c.number, events.c.body).where(events.c.table_id == table_id)
                joins = connection.execute(own.where(events.c.kind == "join").order_by("number"))
                players = [msgspec.json.decode(body, type=Join).name for _, body in joins]
                last = connection.execute(own.order_by(events.c.number.desc()).limit(1)).first()
                length, at = (last[0] + 1, _EVENT.decode(last[1]).at) if last else (0, "")
                found.append(
                    Summary(table_id, header.game, title, players, length, at or header.created)
                )
        return sorted(found, key=lambda summary: summary.updated, reverse=True)

    def delete(self, table_id: str) -> None:
        with self.database.writing() as connection:
            connection.execute(delete(tables).where(tables.c.id == table_id))


class StoredLog(NamedTuple):
    store: Store
    table_id: str

    def read(self, start: int = 0) -> Sequence[Event]:
        return self.store.read(self.table_id, start)

    def append(self, number: int, event: Event) -> bool:
        return self.store.append(self.table_id, number, event)


def _json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def _event_row(table_id: str, number: int, event: Event) -> dict[str, object]:
    kind = event.__struct_config__.tag
    return {"table_id": table_id, "number": number, "kind": kind, "body": _json(event)}
