"""Stored tables: create, open, list and delete them, and append to their logs."""

import logging
import re
import time
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from random import Random
from typing import NamedTuple, Self, TypeVar

from sqlalchemy import Connection, bindparam, delete, insert, select

from splitdice.errors import NotFoundError, SplitdiceError, StorageError
from splitdice.store.backends.protocol import ConnectionLostError
from splitdice.store.bulk import adding, removing
from splitdice.store.caches import OPENING, Caches, Opening
from splitdice.store.database import Database
from splitdice.store.erasing import erase
from splitdice.store.rows import as_json, event_row, events_from, header_from, kind_and_body
from splitdice.store.schema import events, is_whole, last_number, tables, to_replay
from splitdice.store.summaries import Label, Summary, summaries
from splitdice.table.log import Event, Header, without_words
from splitdice.table.snapshots import EVERY, interval, restored
from splitdice.table.story import Story
from splitdice.table.table import Table
from splitdice.text import as_seen, folded, listed, quoted, unknown

T = TypeVar("T")
RECONNECT_SECONDS = 5.0
"""How long a move waits for a database that has gone away, which covers a restart."""

GONE = "There is no such table. It may have been deleted."
LONG_REPLAY = 1_000
"""More events than this take long enough for someone to wonder."""
_IDS_AT_ONCE = 500
_EVENTS_AT_ONCE = 200
# Anything else cannot be an id, and may not even be text that a database accepts.
_ID = re.compile(r"[!-~]{1,32}")
_log = logging.getLogger("splitdice")

# Built once, since building a statement costs more than running it.
_ADD_EVENTS = insert(events)
_LAST_NUMBERS = select(tables.c.id, last_number).where(
    tables.c.id.in_(bindparam("ids", expanding=True)), is_whole
)
_EVENTS_FROM = (
    select(events.c.number, events.c.body)
    .where(events.c.table_id == bindparam("id"), events.c.number >= bindparam("start"))
    .order_by(events.c.number)
)


class Resumed(NamedTuple):
    """A table's story as far as its snapshot has it, or at its start."""

    story: Story
    label: str | None
    snapshot_at: int
    length: int
    """That of its log."""


def stages(table_id: str, start: int, length: int) -> Iterator[range]:
    """A long replay in tenths, each of which is announced."""
    size = max(LONG_REPLAY, -(-(length - start) // 10))
    for first in range(start, length, size):
        done = 100 * (first - start) // (length - start)
        _log.warning("Bringing table %s up to date: %d%%", table_id, done)
        yield range(first, min(first + size, length))


class Store:
    def __init__(self, location: str | Path | None = None, *, create: bool = True) -> None:
        self.database = Database(location, create=create)
        self._finish_up()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()

    def create(
        self, header: Header, history: Sequence[Event] = (), story: Story | None = None
    ) -> str:
        """Store a whole table. Its id, which is a new one if its own was taken.

        Give the `story` of this history if it is at hand, to save replaying it.
        """
        story = story or Story(header, history)
        rows = map(kind_and_body, without_words(history, story.erased))
        *_, table_id = _politely(adding(self.database, header, Label.of(story), rows))
        if table_id == header.id and story.length >= EVERY:
            with suppress(StorageError):
                Caches.of(story).save(self.database, table_id)
        return table_id

    def open(self, table_id: str, dice: Random | None = None) -> "StoredTable":
        return StoredTable(self, self._replayed(self.resume(table_id)), dice)

    def resume(self, table_id: str) -> Resumed:
        row = self.opening(table_id)
        header = header_from(table_id, row.header)
        story = (restored(header, row.snapshot) if row.snapshot else None) or Story(header)
        length = 0 if row.last_number is None else row.last_number + 1
        return Resumed(story, row.label, story.length, length)

    def _replayed(self, resumed: Resumed) -> Resumed:
        story = resumed.story
        if resumed.length - story.length > LONG_REPLAY:
            for stage in stages(story.header.id, story.length, resumed.length):
                story.replay(self.events(story.header.id, stage.stop, stage.start))
        return resumed

    def header(self, table_id: str) -> Header:
        return header_from(table_id, self.opening(table_id).header)

    def opening(self, table_id: str) -> Opening:
        """A table's header and caches, as they are stored."""
        row = None
        if _ID.fullmatch(table_id):
            with self.database.reading() as connection:
                row = connection.execute(OPENING, {"id": table_id}).first()
        if row is None:
            raise NotFoundError(GONE)
        return Opening.of(*row)

    def find(self, typed: str) -> str:
        """The id of the one table that a person means: by its id, its name, or its id's start."""
        start, ids = folded(typed), select(tables.c.id).where(is_whole).order_by(tables.c.id)
        matches: Sequence[str] = []
        with self.database.reading() as connection:
            if _ID.fullmatch(start):
                like = ids.where(tables.c.id.startswith(start, autoescape=True))
                matches = connection.scalars(like.limit(4)).all()
            if start in matches:
                return start
            known = summaries(connection)
        named = [one.id for one in known if as_seen(one.name) == as_seen(typed)]
        if len(named or matches) == 1:
            return (named or matches)[0]
        if named:
            problem = f"{len(named)} tables are called {quoted(typed)}. Give its id."
        elif matches:
            problem = f"{quoted(typed)} could be {listed(matches, 'or')}. Type more of it."
        else:
            problem = unknown("table", typed, (n for one in known[:10] for n in (one.id, one.name)))
        raise NotFoundError(f"{problem} `splitdice tables` lists them.")

    def read(self, table_id: str, start: int = 0) -> list[Event]:
        with self.database.reading() as connection:
            return events_in(connection, table_id, start)

    def events(self, table_id: str, length: int, first: int = 0) -> Iterator[Event]:
        """The events from `first` up to `length`, read a few at a time."""
        for start in range(first, length, _EVENTS_AT_ONCE):
            count = min(_EVENTS_AT_ONCE, length - start)
            with self.database.reading() as connection:
                query = _EVENTS_FROM.limit(count)
                rows = connection.execute(query, {"id": table_id, "start": start}).all()
            if len(rows) < count:
                raise NotFoundError(GONE)
            yield from events_from(table_id, start, rows)

    def lengths(self, table_ids: Iterable[str]) -> dict[str, int]:
        """How many events each table has. A table that is gone is left out."""
        with self.database.reading() as connection:
            return lengths_in(connection, set(filter(_ID.fullmatch, table_ids)))

    def append(self, table_id: str, number: int, event: Event, erases: Sequence[int] = ()) -> bool:
        """Whether the event went in, which it does not if another writer has taken its number.

        Earlier events that it `erases` lose their words in the same transaction.
        """
        batch = [(table_id, number, event)]
        if (self._commit(batch, erases) if erases else self.append_many(batch))[0]:
            return True
        # A table that is shorter than its writer knows it to be was deleted and made again.
        if self.lengths([table_id]).get(table_id, 0) <= number:
            raise NotFoundError(
                f"Table {table_id} has been deleted or replaced, so that move was not saved."
            )
        return False

    def append_many(
        self, batch: Sequence[tuple[str, int, Event]], begun: Callable[[], None] = lambda: None
    ) -> list[bool]:
        """Append (table, number, event) in one durable transaction. Whether each went in.

        One stays out if its number is not its table's next, if the table is gone, or if an
        earlier one of the same table stayed out. The rest go in regardless. `begun` may be called
        just before the wait for the database.
        """
        rows = [event_row(*entry) for entry in batch]
        try:
            if not batch or self.database.append_at_once(rows, begun):
                return [True] * len(batch)
        except ConnectionLostError:
            return self._commit(batch, in_doubt=True)
        return self._commit(batch)

    def _commit(
        self,
        batch: Sequence[tuple[str, int, Event]],
        erases: Sequence[int] = (),
        *,
        in_doubt: bool = False,
    ) -> list[bool]:
        deadline = time.monotonic() + RECONNECT_SECONDS
        while True:
            try:
                with self.database.writing({table_id for table_id, _, _ in batch}) as connection:
                    outcomes = self._append(connection, batch, in_doubt)
                    if erases and outcomes[0]:
                        erase(self.database, connection, batch[0][0], erases)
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

    def summary(self, table_id: str) -> Summary:
        with self.database.reading() as connection:
            found = summaries(connection, tables.c.id == table_id)
        if not found:
            raise NotFoundError(GONE)
        return found[0]

    def delete(self, table_id: str) -> None:
        list(_politely(removing(self.database, table_id)))
        self.database.sweep()

    def _finish_up(self) -> None:
        """Do what an upgrade or a kill has left. A table that cannot be read is tried again."""
        table_ids: Sequence[str] = ()
        with suppress(StorageError), self.database.reading() as connection:
            table_ids = connection.scalars(select(to_replay.c.table_id)).all()
        for table_id in table_ids:
            with suppress(SplitdiceError):
                story = self.open(table_id).story
                with self.database.writing([table_id]) as connection:
                    erase(self.database, connection, table_id, story.erased)
                    connection.execute(delete(to_replay).where(to_replay.c.table_id == table_id))
                Caches.of(story).save(self.database, table_id)
        self.database.sweep()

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

    def append(self, number: int, event: Event, erases: Sequence[int] = ()) -> bool:
        kept = self.store.append(self.table_id, number, event, erases)
        if erases:
            self.store.database.sweep()
        return kept


class StoredTable(Table):
    """A table whose log is in a store. It opens from its snapshot, and keeps its caches fresh."""

    def __init__(self, store: Store, resumed: Resumed, dice: Random | None = None) -> None:
        story, self._label, self._snapshot_at, _ = resumed
        self._store = store
        self._erased_by_then = len(story.erased)
        super().__init__(story.header, StoredLog(store, story.header.id), dice, story)
        self._update_caches()

    def submit(self, request: Event, stamp: str | None = None) -> None:
        super().submit(request, stamp)
        self._update_caches()

    @property
    def snapshot_is_behind(self) -> bool:
        return self.story.length - self._stored_snapshot_at >= interval(self.story.length)

    @property
    def _stored_snapshot_at(self) -> int:
        """An erasure deletes the snapshot."""
        return self._snapshot_at if len(self.story.erased) == self._erased_by_then else 0

    @property
    def label_is_behind(self) -> bool:
        return as_json(Label.of(self.story)) != self._label

    def put_away(self) -> None:
        """Leave a snapshot of the very end, so that there is nothing to replay next time."""
        if self.story.length > max(self._stored_snapshot_at, EVERY):
            self.save_caches(Caches.of(self.story))

    def save_caches(self, caches: Caches) -> None:
        """The log is the truth, so a failure here is no loss."""
        if caches.snapshot:
            self._snapshot_at, self._erased_by_then = caches.length, len(self.story.erased)
        with suppress(StorageError):
            self._label = (
                caches.label if caches.save(self._store.database, self.header.id) else None
            )

    def _update_caches(self) -> None:
        if self.snapshot_is_behind or self.label_is_behind:
            self.save_caches(Caches.of(self.story, snapshot=self.snapshot_is_behind))


def _politely(steps: Iterator[T]) -> Iterator[T]:
    """SQLite has no queue of writers, so another process gets in only during a pause."""
    for count, step in enumerate(steps):
        if count:
            time.sleep(0.003)
        yield step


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
