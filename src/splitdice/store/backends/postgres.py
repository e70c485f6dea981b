"""A PostgreSQL database, shared between servers."""

import os
import re
import secrets
from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import AbstractContextManager, closing
from typing import Any, cast

import psycopg
from psycopg.conninfo import conninfo_to_dict
from sqlalchemy import Connection, QueuePool, create_engine

from splitdice.errors import StorageError
from splitdice.store.backends import protocol
from splitdice.store.backends.protocol import ConnectionLostError

_CHANNEL = "splitdice"
_SCHEMA_LOCK = int.from_bytes(b"splitdic")
_TICK_SECONDS = 0.2

# A host that vanishes is noticed in seconds, rather than after the system's two hours.
_DEFAULTS = {
    "connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "5"),
    "fallback_application_name": "splitdice",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}

# One round trip locks, checks, adds and announces. A number that does not follow its table's last
# becomes NULL, which fails the whole statement.
_APPEND = """
BEGIN ISOLATION LEVEL READ COMMITTED;
SELECT FROM tables WHERE id = ANY(%(table_id)s::text[]) ORDER BY id FOR NO KEY UPDATE;
INSERT INTO events (table_id, number, kind, body)
SELECT table_id, (
    SELECT number FROM tables WHERE id = table_id AND hidden_since IS NULL AND number = (
        SELECT coalesce(max(number) + 1, 0) FROM events WHERE table_id = batch.table_id
    )
), kind, body
FROM unnest(%(table_id)s::text[], %(number)s::int[], %(kind)s::text[], %(body)s::text[])
    AS batch (table_id, number, kind, body);
SELECT pg_notify(%(channel)s, %(origin)s || ' ' || id) FROM unnest(%(table_id)s::text[]) AS id
"""

_DAMAGED = "is damaged ({}). Restore a backup to a new database."
_PROBLEMS = {
    "22P05": "cannot hold this text ({}). Use a database whose encoding is UTF8.",
    "25006": "is read-only ({}). Connect to the primary server, and let it accept writes.",
    "3F000": "has no schema to keep tables in ({}). Create one, or grant the use of one.",
    "42501": "refused this user ({}). Make the user the database's owner.",
    "42703": _DAMAGED,
    "42P01": _DAMAGED,
    "53100": "cannot be written: its disk is full ({}). Free some space, then try again.",
    "55P03": "is locked by another program ({}). End its transaction, then try again.",
    "XX001": _DAMAGED,
    "XX002": _DAMAGED,
}


class Postgres:
    def __init__(self, url: str) -> None:
        given = _parameters(url)
        user = f"{given['user']}@" if "user" in given else ""
        port = f":{given['port']}" if "port" in given else ""
        self.name = f"postgresql://{user}{given.get('host', '')}{port}/{given.get('dbname', '')}"
        self.address: object = self.name, given.get("options")
        self._parameters: dict[str, Any] = _DEFAULTS | given | {"client_encoding": "utf8"}
        self._origin = secrets.token_hex(8)
        self._owes_sweep = False
        self._engine = create_engine(
            "postgresql+psycopg://",
            creator=self._connect,
            # Appending rests on a statement seeing what was committed while it waited for a lock.
            isolation_level="READ COMMITTED",
            pool_pre_ping=True,
            use_native_hstore=False,
        )
        # To begin and end a transaction would be two more round trips for each read.
        self._readers = self._engine.execution_options(isolation_level="AUTOCOMMIT")
        # These are not pinged first: an append that fails on a stale one is made the long way.
        self._appenders = QueuePool(cast("Any", self._connect))

    def reading(self) -> Connection:
        return self._readers.connect()

    def writing(self) -> AbstractContextManager[Connection]:
        return self._engine.begin()

    def append_at_once(self, rows: Sequence[protocol.EventRow], begun: Callable[[], None]) -> bool:
        """The commit is a second round trip, so that only a failure in that one leaves a doubt."""
        columns = {name: [row[name] for row in rows] for name in rows[0]}
        try:
            held = self._appenders.connect()
        except psycopg.OperationalError:
            return False
        with closing(held):
            connection = cast("psycopg.Connection[Any]", held.dbapi_connection)
            is_committing = False
            try:
                connection.autocommit = True
                names = {"channel": _CHANNEL, "origin": self._origin}
                begun()
                psycopg.ClientCursor(connection).execute(_APPEND, columns | names)
                is_committing = True
                connection.commit()
            except psycopg.Error as error:
                if connection.closed:
                    held.invalidate()
                can_retry = connection.closed or isinstance(error, psycopg.IntegrityError)
                if is_committing or not can_retry:
                    raise
                return False
        return True

    def add_events(
        self, connection: Connection, table_id: str, start: int, batch: Sequence[tuple[str, str]]
    ) -> None:
        connection.exec_driver_sql(
            "INSERT INTO events (table_id, number, kind, body)"
            " SELECT %s, %s + place - 1, kind, body"
            " FROM unnest(%s::text[], %s::text[]) WITH ORDINALITY AS batch (kind, body, place)",
            (table_id, start, *map(list, zip(*batch, strict=True))),
        )

    def begin_snapshot(self, connection: Connection) -> None:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL REPEATABLE READ")

    def lock_schema(self, connection: Connection) -> None:
        connection.exec_driver_sql("SET LOCAL lock_timeout = 0")
        connection.exec_driver_sql("SELECT pg_advisory_xact_lock(%s)", (_SCHEMA_LOCK,))

    def lock_tables(self, connection: Connection, table_ids: Collection[str]) -> None:
        # In order of id, so that two batches cannot wait for each other.
        connection.exec_driver_sql(
            "SELECT FROM tables WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE",
            (list(table_ids),),
        )

    def announce(self, connection: Connection, table_ids: Collection[str]) -> None:
        connection.exec_driver_sql(
            "SELECT pg_notify(%s, payload) FROM unnest(%s::text[]) AS payload",
            (_CHANNEL, [f"{self._origin} {table_id}" for table_id in table_ids]),
        )

    def owe_sweep(self, connection: Connection, moves_rows: bool) -> None:
        """One that a kill interrupts is left to the next, or to PostgreSQL's own vacuuming."""
        self._owes_sweep = True

    def sweep(self) -> None:
        """This frees the dead rows and holds up no writer, which cutting the files short would."""
        if self._owes_sweep:
            self._owes_sweep = False
            with self.reading() as connection:
                connection.exec_driver_sql("VACUUM (SKIP_LOCKED, TRUNCATE false) events, snapshots")

    def listen(self) -> Generator[Collection[str | None], None, None]:
        with psycopg.connect(**self._parameters, autocommit=True) as connection:
            connection.execute(f"LISTEN {_CHANNEL}")
            # Whatever happened while nobody listened was not queued.
            yield (None,)
            while True:
                notices = connection.notifies(timeout=_TICK_SECONDS, stop_after=1)
                heard = [notice.payload.partition(" ") for notice in notices]
                yield {table_id or None for origin, _, table_id in heard if origin != self._origin}

    def explain(self, cause: BaseException) -> StorageError:
        reason = " ".join(str(cause).partition("\n")[0].split()).rstrip(".")
        reason = reason.rpartition("failed: ")[2].removeprefix("FATAL: ")
        state = getattr(cause, "sqlstate", None) or ""
        if state in _PROBLEMS:
            return StorageError(f"The database {self.name} {_PROBLEMS[state].format(reason)}")
        if state.startswith(("08", "57P", "25P03")) or (
            not state and isinstance(cause, psycopg.OperationalError)
        ):
            return ConnectionLostError(
                f"The database {self.name} cannot be reached ({reason}). {_connection_fix(reason)}"
            )
        return StorageError(f"The database {self.name} failed: {reason}.")

    def close(self) -> None:
        self._appenders.dispose()
        self._engine.dispose()

    def _connect(self) -> psycopg.Connection[Any]:
        connection = psycopg.connect(**self._parameters)
        # A frozen process must not hold a table for ever, nor a commit return before it is on disk.
        connection.execute(
            f"SET lock_timeout = {round(protocol.LOCK_SECONDS * 1000)};"
            "SET idle_in_transaction_session_timeout = '60s';"
            "SELECT set_config('synchronous_commit', 'on', false)"
            " WHERE current_setting('synchronous_commit') = 'off'"
        )
        connection.commit()
        return connection


def _parameters(url: str) -> dict[str, Any]:
    """A URL's parts. The parser's own complaints quote the password, so they are not passed on."""
    try:
        given = conninfo_to_dict(url)
    except (psycopg.Error, UnicodeError):
        given = None
    # An unescaped @ or / in a password spills the rest of it into the parts that messages show.
    if (
        given is None
        or "@" in f"{given.get('host')}{given.get('dbname')}"
        or not re.fullmatch("[0-9,]*", str(given.get("port", "")))
    ):
        raise StorageError(
            "That PostgreSQL URL cannot be read. Write it like "
            "postgresql://user:password@host:5432/database, "
            "with %40 for @, %2F for /, %20 for a space and %25 for % in the password."
        )
    return given


def _connection_fix(reason: str) -> str:
    if re.search("database .* does not exist", reason):
        return "Create it with `createdb`, or correct the URL."
    if re.search("password|role .* does not exist|pg_hba", reason):
        return "Check the user and the password."
    return "Check that PostgreSQL is running there, then try again."
