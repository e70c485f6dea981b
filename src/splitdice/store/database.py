"""Open a database of either kind, and turn its failures into clear errors."""

import os
import re
import sqlite3
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs
from sqlalchemy import Connection
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from splitdice.errors import NotFoundError, StorageError
from splitdice.store import upgrading
from splitdice.store.backends.protocol import Backend, EventRow
from splitdice.store.backends.sqlite import SQLite

_LOCATIONS = "Give the path of a SQLite file, or a URL like postgresql://user@host/database."


def default_location() -> str:
    return os.environ.get("SPLITDICE_DB") or str(
        platformdirs.user_data_path("splitdice", appauthor=False) / "tables.db"
    )


class Database:
    """A database whose schema is up to date. Any thread may use it."""

    def __init__(self, location: str | Path | None = None, *, create: bool = True) -> None:
        self.location = str(location or default_location())
        """It may hold a password. Messages use `name`."""
        self._backend, failures = _backend_for(self.location)
        self._failures: tuple[type[Exception], ...] = (DBAPIError, PoolTimeoutError, *failures)
        self.name, self.address = self._backend.name, self._backend.address
        try:
            self._prepare(create)
        except BaseException:
            self.close()
            raise

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._explained(), self._backend.reading() as connection:
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A reader whose queries all see the same moment. It holds up no writer."""
        with self.reading() as connection:
            self._backend.begin_snapshot(connection)
            yield connection

    @contextmanager
    def writing(self, table_ids: Collection[str] = ()) -> Iterator[Connection]:
        """One transaction, which is on disk by the time the block ends. They do not nest.

        Other writers of `table_ids` wait for it, so what it reads of those tables stays true.
        """
        with self._explained(), self._backend.writing() as connection:
            if table_ids:
                self._backend.lock_tables(connection, table_ids)
            yield connection

    def append_at_once(self, rows: Sequence[EventRow], begun: Callable[[], None]) -> bool:
        """Whether a shortcut has added all of these events. If not, it has added none."""
        try:
            return self._backend.append_at_once(rows, begun)
        except self._failures as error:
            raise self._explanation(error) from error

    def add_events(
        self, connection: Connection, table_id: str, start: int, batch: Sequence[tuple[str, str]]
    ) -> None:
        if batch:
            self._backend.add_events(connection, table_id, start, batch)

    def notify(self, connection: Connection, *table_ids: str) -> None:
        """Wake other processes' watchers of these tables, if and when this transaction commits."""
        self._backend.announce(connection, table_ids)

    def owe_sweep(self, connection: Connection, moves_rows: bool = True) -> None:
        """Record, with this transaction, that it deletes something which must not linger.

        One that `moves_rows` of the log may leave copies of them, which takes a longer sweep.
        """
        self._backend.owe_sweep(connection, moves_rows)

    def sweep(self) -> None:
        """Rid the files of what was deleted, if that is owed. If it fails, it is still owed."""
        with suppress(StorageError), self._explained():
            self._backend.sweep()

    def listen(self) -> Generator[Collection[str | None], None, None]:
        """Several times a second, the tables that others changed. None stands for any table."""
        with self._explained():
            yield from self._backend.listen()

    def close(self) -> None:
        self._backend.close()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except self._failures as error:
            raise self._explanation(error) from error

    def _explanation(self, error: Exception) -> StorageError:
        if isinstance(error, PoolTimeoutError):
            return StorageError(f"The database {self.name} is too busy. Try again.")
        cause = error.orig if isinstance(error, DBAPIError) else None
        return self._backend.explain(cause or error)

    def _prepare(self, create: bool) -> None:
        missing = NotFoundError(f"There is no splitdice database at {self.name}. Check the name.")
        if isinstance(self._backend, SQLite):
            with self._explained():
                if not create and not self._backend.path.exists():
                    raise missing
                self._backend.create()
        with self.reading() as connection:
            revision = upgrading.revision(connection, self.name)
        if revision is None and not create:
            raise missing
        if revision != upgrading.REVISIONS[-1]:
            with self.writing() as connection:
                self._backend.lock_schema(connection)
                upgrading.upgrade(connection, self.name)


def _backend_for(location: str) -> tuple[Backend, tuple[type[Exception], ...]]:
    """The backend, and what its driver raises. A refused URL may hold a password: never show it."""
    if url := re.fullmatch(r"\s*postgres(?:ql)?://(.*?)\s*", location, re.I | re.S):
        try:
            import psycopg
        except ImportError:
            raise StorageError(
                "PostgreSQL needs splitdice's `postgres` extra. Install splitdice again as "
                "`splitdice[postgres]`, or add the driver with `pip install 'psycopg[binary]'`."
            ) from None
        from splitdice.store.backends.postgres import Postgres

        return Postgres(f"postgresql://{url[1]}"), (psycopg.Error,)
    if scheme := re.match(r"\s*([a-z][a-z0-9+.:-]+?)://", location, re.I):
        raise StorageError(f"splitdice cannot keep tables at a {scheme[1]}:// URL. {_LOCATIONS}")
    if re.search(r"^\s*postgres(ql)?(:|//)|://|\b(password|dbname)=|^:memory:$|\x00", location):
        raise StorageError(f"That does not name a database. {_LOCATIONS}")
    return SQLite(location), (sqlite3.Error, OSError)
