"""A SQLite file, shared safely between threads and processes."""

import errno
import os
import sqlite3
import time
from collections.abc import Callable, Collection, Generator, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from threading import Lock

from sqlalchemy import Connection, NullPool, QueuePool, create_engine
from sqlalchemy.exc import OperationalError, SQLAlchemyError

from splitdice.errors import StorageError
from splitdice.store.backends import protocol

_POLL_SECONDS = 0.1
_ROWS_AT_ONCE = 32
_WAL_BYTES = 4 << 20
_REWRITTEN_BYTES = 32 << 20
"""Every writer waits while the file is rewritten, so a larger one is left until it is closed."""
_READER_MILLISECONDS = 1000
# A number that is not its table's next becomes NULL, which fails the whole statement.
_IF_NEXT = (
    "(?, (SELECT ? WHERE ? = (SELECT coalesce(max(number) + 1, 0) FROM events WHERE table_id = ?)),"
    " ?, ?)"
)
_IF_NEXT_VALUES = ("table_id", "number", "number", "table_id", "kind", "body")
_PRAGMAS = (
    "synchronous = FULL",
    # On macOS, a plain fsync stops at the drive's cache.
    "fullfsync = ON",
    "foreign_keys = ON",
    "secure_delete = ON",
    "wal_autocheckpoint = 0",
    f"journal_size_limit = {_WAL_BYTES}",
)

_FULL = "cannot be written: the disk is full. Free some space, then try again."
_READ_ONLY = (
    "cannot be written: the file or its folder is read-only. "
    "Allow writing to both, or choose another file with --db."
)
_LOCKED = "is locked by another program. Close that program, then try again."
_DAMAGED = "is damaged. Keep the file, and restore a backup to a new one."
_PROBLEMS = {
    sqlite3.SQLITE_FULL: _FULL,
    sqlite3.SQLITE_IOERR: (
        "cannot be read or written: the disk is full, over a quota or failing. "
        "Free some space or check the disk, then try again."
    ),
    sqlite3.SQLITE_READONLY: _READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: (
        "cannot be opened. Check that it is there, and that you may read and write "
        "both the file and its folder."
    ),
    sqlite3.SQLITE_BUSY: _LOCKED,
    sqlite3.SQLITE_LOCKED: _LOCKED,
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: (
        "is not a SQLite file, or its start is damaged. Choose another file with --db. "
        "If this one is an export, read it with `splitdice import`."
    ),
}
_SYSTEM_PROBLEMS: dict[int | None, str] = {
    errno.ENOSPC: _FULL,
    errno.EDQUOT: _FULL,
    errno.EACCES: _READ_ONLY,
    errno.EPERM: _READ_ONLY,
    errno.EROFS: _READ_ONLY,
    errno.EISDIR: "is a folder. Name a file in it, such as tables.db.",
}


class SQLite:
    def __init__(self, location: str) -> None:
        self.name = location
        # Unlike Path's own methods, these do not raise on an unknown ~user or a loop of links.
        self.path = Path(os.path.realpath(os.path.expanduser(location)))  # noqa: PTH111
        self.address: object = self.path
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=QueuePool)
        self._read_only = create_engine(
            "sqlite://", creator=self._connect_read_only, poolclass=NullPool
        )
        # Every write goes through one connection, so its data_version counts only other people's.
        self._writer: Connection | None = None
        self._turn = Lock()
        self._inode: int | None = None
        self._commits = 0

    def create(self) -> None:
        """Make the file unless it is there. It holds secrets, so it is private to its owner."""
        if self.path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if not self.path.parent.exists():
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            self.path.touch(0o600, exist_ok=False)
        # SQLite takes a file of one byte for an empty one, and would write over it.
        if (found := self.path.stat()).st_size == 1:
            raise StorageError(f"The database {self.name} {_PROBLEMS[sqlite3.SQLITE_NOTADB]}")
        self._inode = found.st_ino

    def reading(self) -> Connection:
        try:
            return self._engine.connect()
        except (OperationalError, PermissionError) as error:
            if _code(getattr(error, "orig", error)) == sqlite3.SQLITE_BUSY:
                raise
            return self._read_only.connect()

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        self._check_in_place()
        with self._as_writer() as connection:
            driver = _driver(connection)
            try:
                with connection.begin():
                    driver.execute("BEGIN IMMEDIATE")
                    yield connection
            finally:
                # A failed COMMIT can leave the transaction open, and the file locked.
                if not connection.invalidated and driver.in_transaction:
                    driver.rollback()
            self._checkpoint_if_due(connection)

    def append_at_once(self, rows: Sequence[protocol.EventRow], begun: Callable[[], None]) -> bool:
        """One statement is its own transaction. Each more would wait for the interpreter's lock."""
        if len(rows) > _ROWS_AT_ONCE:
            return False
        self._check_in_place()
        with self._as_writer() as connection:
            try:
                values = [row[name] for row in rows for name in _IF_NEXT_VALUES]
                driver, statement = _driver(connection), _inserting(_IF_NEXT, len(rows))
                begun()
                driver.execute(statement, values)
            except sqlite3.IntegrityError:
                return False
            self._checkpoint_if_due(connection)
        return True

    def add_events(
        self, connection: Connection, table_id: str, start: int, batch: Sequence[tuple[str, str]]
    ) -> None:
        rows = [(table_id, number, *event) for number, event in enumerate(batch, start)]
        _driver(connection).execute(_inserting("(?, ?, ?, ?)", len(rows)), [*chain(*rows)])

    def begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN")

    def lock_schema(self, connection: Connection) -> None:
        """A writer holds the whole file already."""

    def lock_tables(self, connection: Connection, table_ids: Collection[str]) -> None:
        """A writer holds the whole file already."""

    def announce(self, connection: Connection, table_ids: Collection[str]) -> None:
        """Listeners see the commit itself."""

    def owe_sweep(self, connection: Connection, moves_rows: bool) -> None:
        """The file's own header counts them in twos, so one outlasts a kill. Odd owes a rewrite."""
        driver = _driver(connection)
        driver.execute(f"PRAGMA user_version = {(_sweeps_owed(driver) + 2) | moves_rows}")

    def sweep(self) -> None:
        with self.reading() as connection:
            owed = _sweeps_owed(_driver(connection))
        if owed:
            with self._as_writer() as writer:
                self._sweep(writer, may_rewrite=self.path.stat().st_size <= _REWRITTEN_BYTES)

    def listen(self) -> Generator[Collection[str | None], None, None]:
        seen = None
        while True:
            with self._as_writer() as connection:
                version = (
                    connection,
                    _driver(connection).execute("PRAGMA data_version").fetchall(),
                )
            yield () if version == seen else (None,)
            seen = version
            time.sleep(_POLL_SECONDS)

    def explain(self, cause: BaseException) -> StorageError:
        if isinstance(cause, OSError):
            problem = _SYSTEM_PROBLEMS.get(
                cause.errno, f"cannot be opened: {cause.strerror}. Choose another file with --db."
            )
        elif str(cause).startswith(("Could not decode", "no such table", "no such column")):
            problem = _DAMAGED
        else:
            problem = _PROBLEMS.get(_code(cause), f"failed: {cause}.")
        return StorageError(f"The database {self.name} {problem}")

    def close(self) -> None:
        with self._turn:
            if self._writer is not None:
                with suppress(sqlite3.Error, OSError, SQLAlchemyError):
                    self._sweep(self._writer, may_rewrite=True)
                # Even if another process has it open, the file itself then holds every table.
                self._checkpoint(self._writer)
                self._writer.close()
                self._writer = None
        self._engine.dispose()

    def _sweep(self, writer: Connection, *, may_rewrite: bool) -> None:
        """`secure_delete` zeroes a row, but not the copies that rows leave when they are moved.

        Only rewriting the file clears those. The write-ahead log holds old pages until it is cut.
        """
        driver = _driver(writer)
        if not (owed := _sweeps_owed(driver)):
            return
        if owed % 2 and may_rewrite:
            driver.execute("VACUUM")
        self._checkpoint(writer)
        with closing(self._connect()) as other:
            other.execute(f"PRAGMA busy_timeout = {_READER_MILLISECONDS}")
            [(held_up, _, _)] = other.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if not held_up and (may_rewrite or owed % 2 == 0):
            with driver:
                driver.execute("BEGIN IMMEDIATE")
                if _sweeps_owed(driver) == owed:
                    driver.execute("PRAGMA user_version = 0")

    def _checkpoint_if_due(self, writer: Connection) -> None:
        self._commits += 1
        if self._commits % 16 == 0:
            with suppress(OSError):
                if Path(f"{self.path}-wal").stat().st_size > _WAL_BYTES:
                    self._checkpoint(writer)

    def _checkpoint(self, writer: Connection) -> None:
        """Move the write-ahead log into the file, while holding the lock that all writers need.

        Before 3.51.3, SQLite can lose a commit that races a checkpoint, and its own checkpoints
        take no such lock. If this one fails nothing is lost, and a later one makes up for it.
        """
        with suppress(sqlite3.Error, OSError, SQLAlchemyError), closing(self._connect()) as other:
            _driver(writer).execute("BEGIN IMMEDIATE")
            try:
                other.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
            finally:
                _driver(writer).rollback()

    def _check_in_place(self) -> None:
        """SQLite would go on writing to a file that nobody can open again."""
        with suppress(FileNotFoundError):
            if self.path.stat().st_ino == self._inode:
                return
        raise StorageError(
            f"The database {self.name} was moved, replaced or deleted while in use. "
            "Put it back, or start splitdice again."
        )

    @contextmanager
    def _as_writer(self) -> Iterator[Connection]:
        if not self._turn.acquire(timeout=protocol.LOCK_SECONDS):
            raise StorageError(f"The database {self.name} {_LOCKED}")
        try:
            if self._writer is None or self._writer.invalidated:
                self._writer = self._new_writer()
            yield self._writer
        finally:
            self._turn.release()

    def _new_writer(self) -> Connection:
        """Only a writer turns on the write-ahead log, so someone else's file is never altered."""
        deadline = time.monotonic() + protocol.LOCK_SECONDS
        while True:
            connection = self._engine.connect()
            try:
                _driver(connection).execute("PRAGMA journal_mode = WAL").fetchall()
            except sqlite3.Error as error:
                connection.close()
                # This is the one statement for which SQLite does not wait its turn.
                if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.02)
            else:
                return connection

    def _connect(self) -> sqlite3.Connection:
        # SQLite would open it anyway, and leave read-only side files that outlast the fix.
        if self.path.exists() and not os.access(self.path, os.W_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        connection = self._open("mode=rw")
        try:
            for pragma in _PRAGMAS:
                connection.execute(f"PRAGMA {pragma}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _connect_read_only(self) -> sqlite3.Connection:
        """Read without side files, which a full or read-only disk has no room for."""
        logs = (Path(f"{self.path}-{suffix}") for suffix in ("wal", "journal"))
        whole = not any(log.exists() and log.stat().st_size for log in logs)
        return self._open("immutable=1&mode=ro" if whole else "mode=ro")

    def _open(self, options: str) -> sqlite3.Connection:
        return sqlite3.connect(
            f"{self.path.as_uri()}?{options}",
            uri=True,
            timeout=protocol.LOCK_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )


def _inserting(row: str, count: int) -> str:
    return f"INSERT INTO events (table_id, number, kind, body) VALUES {', '.join([row] * count)}"


def _sweeps_owed(driver: sqlite3.Connection) -> int:
    [(owed,)] = driver.execute("PRAGMA user_version")
    return int(owed)


def _driver(connection: Connection) -> sqlite3.Connection:
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    return driver


def _code(error: BaseException) -> int:
    """SQLite's primary result code, which is the low byte of the extended one."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
