"""The keys to a table: who holds which role there. Rows are added and revoked, never removed."""

import hashlib
import secrets
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple, TypeAlias

from sqlalchemy import ColumnElement, Connection, bindparam, func, insert, null, select, update

from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.errors import NotFoundError
from splitdice.store.database import Database
from splitdice.store.rows import event_row, events_from
from splitdice.store.schema import events, is_whole, keys, last_number, tables
from splitdice.store.tables import GONE, lengths_in
from splitdice.table.log import Event

TableRole: TypeAlias = Literal["gm", "seat", "invite", "watch"]
Status: TypeAlias = Literal["spare", "held", "revoked"]
"""A spare key was made at set-up and has not been used, so its seat can still be claimed."""

_SHOWN: tuple[TableRole, ...] = ("invite", "watch")
_GRANTS = select(keys.c.digest, keys.c.role, keys.c.seat, keys.c.status).where(
    keys.c.table_id == bindparam("id")
)
_NEWS = _GRANTS.union_all(
    select(events.c.body, null(), events.c.number, null()).where(
        events.c.table_id == bindparam("id"), events.c.number >= bindparam("start")
    )
)
_MARKS = (
    select(
        tables.c.id,
        func.coalesce(last_number + 1, 0),
        func.count(keys.c.digest),
        func.max(keys.c.digest),
    )
    .select_from(tables.outerjoin(keys))
    .where(tables.c.id.in_(bindparam("ids", expanding=True)), is_whole)
    .group_by(tables.c.id)
)


class Grant(NamedTuple):
    digest: str
    role: TableRole
    seat: Seat
    status: Status


class Mark(NamedTuple):
    """How far a table has come. Both counts only rise, so a change in either is news."""

    events: int
    keys: int
    last_digest: str | None
    """Tells a table from another that was imported under the same id."""


def new_key() -> str:
    return secrets.token_urlsafe(16)


def digest_of(key: str) -> str:
    return hashlib.sha256(key.encode(errors="replace")).hexdigest()


class Keys:
    def __init__(self, database: Database) -> None:
        self._database = database

    def grants(self, table_id: str) -> dict[str, Grant]:
        """Every key that the table has had, by digest."""
        with self._database.reading() as connection:
            rows = connection.execute(_GRANTS, {"id": table_id}).all()
            if not rows:
                check_table(connection, table_id)
        return {row.digest: Grant(*row) for row in rows}

    def news(self, table_id: str, start: int) -> tuple[list[Event], dict[str, Grant]]:
        """The events from `start` and the `grants`, as of one moment and in one round trip."""
        with self._database.reading() as connection:
            rows = connection.execute(_NEWS, {"id": table_id, "start": start}).all()
            if not (grants := {row.digest: Grant(*row) for row in rows if row.role}):
                check_table(connection, table_id)
        logged = sorted((number, body) for body, role, number, _ in rows if not role)
        return events_from(table_id, start, logged), grants

    def marks(self, table_ids: Collection[str]) -> dict[str, Mark]:
        """The mark of each of these tables that still exists."""
        with self._database.reading() as connection:
            rows = connection.execute(_MARKS, {"ids": list(table_ids)}).all()
        return {row[0]: Mark(*row[1:]) for row in rows}

    def first_keys(self, table_id: str, seats: Sequence[Seat] = ()) -> list[str]:
        """A GM key, then a spare key for each of `seats`."""
        with self._changing(table_id) as connection:
            gm = _add(connection, table_id, "gm", GM, new_key())
            return [gm, *(_add(connection, table_id, "seat", s, new_key(), "spare") for s in seats)]

    def gm_key(self, table_id: str) -> str:
        """One more key for the GM. Earlier ones go on working."""
        return self.first_keys(table_id)[0]

    def hold(self, table_id: str, digest: str) -> None:
        """Take a spare key into use, unless its seat was claimed first."""
        usable = update(keys).where(keys.c.digest == digest, keys.c.status != "revoked")
        with self._changing(table_id) as connection:
            connection.execute(usable.values(status="held"))

    def claim(self, table_id: str, seat: Seat, key: str) -> None:
        """Make `key` the seat's, unless somebody holds that seat already."""
        own = _live(table_id, "seat", seat)
        with self._changing(table_id) as connection:
            spare = update(keys).where(own, keys.c.status == "spare")
            connection.execute(spare.values(status="revoked"))
            if not connection.scalar(select(keys.c.digest).where(own)):
                _add(connection, table_id, "seat", seat, key)

    def append_with(self, table_id: str, number: int, event: Event, seat: Seat, key: str) -> bool:
        """Like `Store.append`, but `key` becomes the seat's only one in the same transaction."""
        with self._changing(table_id) as connection:
            if lengths_in(connection, [table_id])[table_id] != number:
                return False
            connection.execute(insert(events), event_row(table_id, number, event))
            _replace(connection, table_id, "seat", seat, key)
        return True

    def replace(self, table_id: str, seat: Seat) -> str:
        """A new key for a seat, or for the GM, in place of all that it had."""
        with self._changing(table_id) as connection:
            return _replace(connection, table_id, "gm" if seat == GM else "seat", seat)

    def links(self, table_id: str, *, replace: bool = False) -> tuple[str, str]:
        """The invite key and the watch key, which are made when first asked for."""
        if not replace:
            with self._database.reading() as connection:
                if shown := _shown(connection, table_id):
                    return shown
        with self._changing(table_id) as connection:
            if not replace and (shown := _shown(connection, table_id)):
                return shown
            invite, watch = (_replace(connection, table_id, role, ONLOOKER) for role in _SHOWN)
        return invite, watch

    @contextmanager
    def _changing(self, table_id: str) -> Iterator[Connection]:
        with self._database.writing([table_id]) as connection:
            check_table(connection, table_id)
            yield connection
            self._database.notify(connection, table_id)


def check_table(connection: Connection, table_id: str) -> None:
    if connection.scalar(select(tables.c.id).where(tables.c.id == table_id, is_whole)) is None:
        raise NotFoundError(GONE)


def _live(table_id: str, role: TableRole, seat: Seat) -> ColumnElement[bool]:
    own = (keys.c.table_id == table_id) & (keys.c.role == role) & (keys.c.seat == seat)
    return own & (keys.c.status != "revoked")


def _shown(connection: Connection, table_id: str) -> tuple[str, str] | None:
    invite, watch = (
        connection.scalar(select(keys.c.secret).where(_live(table_id, role, ONLOOKER)))
        for role in _SHOWN
    )
    return (invite, watch) if invite and watch else None


def _replace(
    connection: Connection, table_id: str, role: TableRole, seat: Seat, key: str = ""
) -> str:
    connection.execute(update(keys).where(_live(table_id, role, seat)).values(status="revoked"))
    return _add(connection, table_id, role, seat, key or new_key())


def _add(
    connection: Connection,
    table_id: str,
    role: TableRole,
    seat: Seat,
    key: str,
    status: Status = "held",
) -> str:
    row = {"digest": digest_of(key), "table_id": table_id, "role": role, "seat": seat}
    secret = key if role in _SHOWN else None
    connection.execute(insert(keys), row | {"status": status, "secret": secret})
    return key
