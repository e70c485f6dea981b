"""What is kept beside a table's log only to save time: its label for lists, and a snapshot."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from splitdice.store.database import Database
from splitdice.store.rows import as_json
from splitdice.store.schema import is_whole, last_number, snapshots, tables
from splitdice.store.summaries import Label
from splitdice.table.snapshots import EVERY, snapshot_of
from splitdice.table.story import Story

_BLANK = bytes(4096)
"""What a snapshot's row begins with. SQLite may move that much of it, and leave a copy behind."""
# A snapshot of more events than the log has is of some other story.
_FITS = (snapshots.c.table_id == tables.c.id) & (
    snapshots.c.length <= last_number.correlate(tables) + 1
)
OPENING = (
    select(tables.c.header, tables.c.label, snapshots.c.data, last_number.correlate(tables))
    .select_from(tables.outerjoin(snapshots, _FITS))
    .where(tables.c.id == bindparam("id"), is_whole)
)


class Opening(NamedTuple):
    header: str
    label: str | None
    snapshot: bytes | None
    last_number: int | None

    @classmethod
    def of(cls, header: str, label: str | None, data: bytes | None, last: int | None) -> "Opening":
        return cls(header, label, data and data[len(_BLANK) :], last)


class Caches(NamedTuple):
    """Those of a story at one `length`."""

    length: int
    label: str
    snapshot: bytes | None

    @classmethod
    def of(cls, story: Story, *, snapshot: bool = True) -> "Caches":
        """A short story gets no snapshot, since it replays at once."""
        due = snapshot and story.length >= EVERY
        return cls(story.length, as_json(Label.of(story)), snapshot_of(story) if due else None)

    def save(self, database: Database, table_id: str) -> bool:
        """False if the log is not of that length: whoever has played on has newer ones."""
        latest = update(tables).where(tables.c.id == table_id, last_number == self.length - 1)
        with database.writing([table_id]) as connection:
            if not connection.execute(latest.values(label=self.label)).rowcount:
                return False
            if self.snapshot:
                _replace_snapshot(connection, table_id, self.length, _BLANK + self.snapshot)
        return True


def _replace_snapshot(connection: Connection, table_id: str, length: int, data: bytes) -> None:
    connection.execute(delete(snapshots).where(snapshots.c.table_id == table_id))
    connection.execute(insert(snapshots), {"table_id": table_id, "length": length, "data": data})
