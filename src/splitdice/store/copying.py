"""Copy tables between databases. A copy never revives a revoked key, or an erased note."""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple, TypeAlias, get_args

from msgspec.structs import replace
from sqlalchemy import Connection, Table, delete, insert, select, update

from splitdice.errors import StorageError, UnreadableError
from splitdice.store.backends.protocol import ConnectionLostError, DamagedTableError
from splitdice.store.database import Database
from splitdice.store.erasing import erase
from splitdice.store.keys import Status
from splitdice.store.rows import event_row, header_from
from splitdice.store.schema import events, is_whole, keys, members, places, tables
from splitdice.store.tables import events_in
from splitdice.table.log import Event, Header, erased

CopyStatus: TypeAlias = Literal["added", "updated", "unchanged", "ahead", "diverged", "damaged"]
_KeyRows: TypeAlias = dict[str, dict[str, Any]]
"""Rows of the `keys` table, by digest."""


class Copied(NamedTuple):
    table: str
    outcome: CopyStatus
    problem: str = ""
    """Why the table could not be copied, if it could not."""


class _Whole(NamedTuple):
    """All that a database holds of one table."""

    listing: dict[str, Any]
    """Its row of `tables`."""
    header: Header
    events: list[Event]
    keys: _KeyRows
    places: list[dict[str, Any]]
    members: list[dict[str, Any]]


def copy_tables(source: Database, target: Database) -> Iterator[Copied]:
    """Copy each table as it stands at one moment, whole or not at all. Both may be in use."""
    if source.address == target.address:
        raise UnreadableError(
            f"{target.name} is the database being copied. Name the source with --db, "
            "and another database after it."
        )
    with source.reading() as connection:
        table_ids = connection.scalars(
            select(tables.c.id).where(is_whole).order_by(tables.c.id)
        ).all()
    for table_id in table_ids:
        try:
            with source.snapshot() as connection:
                original = _read(connection, table_id)
        except ConnectionLostError:
            raise
        except StorageError as error:
            # Whatever is sound in a damaged file is still worth having.
            yield Copied(table_id, "damaged", f"Reading table {table_id} failed: {error}")
            continue
        if original is not None and original.listing["hidden_since"] is None:
            yield _copy(table_id, original, target)
    target.sweep()


def _copy(table_id: str, original: _Whole, target: Database) -> Copied:
    try:
        with target.writing([table_id]) as connection:
            present = _read(connection, table_id)
            outcome = _compare(original, present)
            if outcome in ("added", "updated"):
                _write(connection, table_id, original, present)
                erase(target, connection, table_id, _since_erased(original, present))
                target.notify(connection, table_id)
    except DamagedTableError as error:
        return Copied(table_id, "damaged", f"In {target.name}: {error}")
    if outcome != "diverged":
        return Copied(table_id, outcome)
    problem = (
        f"Table {table_id} tells another story in {target.name}, and was left as it is. "
        f"To keep both, `splitdice export {table_id}` and import it there."
    )
    return Copied(table_id, outcome, problem)


def _read(connection: Connection, table_id: str) -> _Whole | None:
    row = connection.execute(select(tables).where(tables.c.id == table_id)).first()
    if row is None:
        return None
    own_keys = select(keys).where(keys.c.table_id == table_id)
    return _Whole(
        row._asdict(),
        header_from(table_id, row.header),
        events_in(connection, table_id),
        {key["digest"]: dict(key) for key in connection.execute(own_keys).mappings()},
        _rows(connection, places, table_id),
        _rows(connection, members, table_id),
    )


def _rows(connection: Connection, among: Table, table_id: str) -> list[dict[str, Any]]:
    own = select(among).where(among.c.table_id == table_id).order_by(*among.primary_key)
    return [dict(row) for row in connection.execute(own).mappings()]


def _compare(original: _Whole, present: _Whole | None) -> CopyStatus:
    if present is None:
        return "added"
    if present.header != original.header or not _agree(original.events, present.events):
        return "diverged"
    if len(present.events) > len(original.events):
        return "ahead"
    same = (
        len(present.events) == len(original.events)
        and _merged(original.keys, present.keys) == present.keys
        and all(member in present.members for member in original.members)
    )
    return "unchanged" if same else "updated"


def _agree(ours: Sequence[Event], theirs: Sequence[Event]) -> bool:
    """Whether one story begins with the other. An imported one has lost its request keys."""
    return all(one == other or _alike(one, other) for one, other in zip(ours, theirs, strict=False))


def _alike(one: Event, other: Event) -> bool:
    one, other = replace(one, key=""), replace(other, key="")
    return one in (other, erased(other)) or erased(one) == other


def _since_erased(original: _Whole, present: _Whole | None) -> list[int]:
    pairs = enumerate(zip(original.events, present.events if present else (), strict=False))
    return [n for n, (ours, theirs) in pairs if ours == erased(ours) and theirs != erased(theirs)]


def _merged(original: _KeyRows, present: _KeyRows) -> _KeyRows:
    """The keys of both. A key goes from spare to held to revoked, so the later status is true."""
    merged, stage = dict(present), get_args(Status).index
    for digest in original.keys() & present.keys():
        merged[digest] = max(present[digest], original[digest], key=lambda k: stage(k["status"]))
    # Where each side has given a seat its own key, the one that works there goes on working.
    taken = {(key["role"], key["seat"]) for key in merged.values() if key["status"] != "revoked"}
    for digest in original.keys() - present.keys():
        key = original[digest]
        rival = key["role"] != "gm" and (key["role"], key["seat"]) in taken
        merged[digest] = key | {"status": "revoked"} if rival else key
    return merged


def _write(connection: Connection, table_id: str, original: _Whole, present: _Whole | None) -> None:
    if present is None:
        connection.execute(insert(tables), original.listing)
    else:
        own = update(tables).where(tables.c.id == table_id)
        connection.execute(own.values(label=original.listing["label"]))
    for among, found in ((places, original.places), (members, original.members)):
        for row in found:
            same = {column.name: row[column.name] for column in among.primary_key}
            there = select(among.c.table_id).filter_by(**same)
            # A place that shows another table there goes on showing it.
            if connection.scalar(there) in (None, table_id):
                connection.execute(delete(among).filter_by(**same))
                connection.execute(insert(among), row)
    start = len(present.events) if present else 0
    if rows := [event_row(table_id, n, e) for n, e in enumerate(original.events[start:], start)]:
        connection.execute(insert(events), rows)
    connection.execute(delete(keys).where(keys.c.table_id == table_id))
    if merged := _merged(original.keys, present.keys if present else {}):
        connection.execute(insert(keys), list(merged.values()))
