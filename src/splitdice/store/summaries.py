"""A line about each table, read without replaying any of them."""

from collections import defaultdict
from typing import NamedTuple

import msgspec
from msgspec import Struct
from sqlalchemy import Connection, select

from splitdice.store.schema import events, is_join, last_number, tables


class Summary(NamedTuple):
    id: str
    game: str
    title: str
    players: list[str]
    events: int
    updated: str


class _Glance(Struct):
    """The few fields of a header or an event that a summary needs."""

    game: str = "?"
    created: str = "1970-01-02T00:00:00Z"
    name: str = "?"
    at: str = ""


def summaries(connection: Connection) -> list[Summary]:
    players = defaultdict(list)
    joins = select(events.c.table_id, events.c.body).where(is_join)
    for table_id, body in connection.execute(joins.order_by(events.c.table_id, events.c.number)):
        players[table_id].append(_glance(body).name)
    latest = select(events.c.body).where(events.c.table_id == tables.c.id)
    latest = latest.order_by(events.c.number.desc()).limit(1)
    found = []
    query = select(tables, last_number, latest.scalar_subquery())
    for table_id, title, stored, last, body in connection.execute(query):
        header, length = _glance(stored), 0 if last is None else last + 1
        updated = _glance(body).at or header.created
        found.append(Summary(table_id, header.game, title, players[table_id], length, updated))
    return sorted(found, key=lambda summary: summary.updated, reverse=True)


def _glance(stored: object) -> _Glance:
    """One damaged table must not hide the others. Opening it says what is wrong."""
    try:
        return msgspec.json.decode(str(stored), type=_Glance)
    except msgspec.DecodeError:
        return _Glance()
