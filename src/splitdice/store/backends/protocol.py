"""What the store needs from a kind of database, beyond the SQL that they share."""

from collections.abc import Callable, Collection, Generator, Sequence
from contextlib import AbstractContextManager
from typing import Protocol, TypeAlias

from sqlalchemy import Connection

from splitdice.errors import StorageError

LOCK_SECONDS = 10.0
"""How long a write waits for another writer."""

EventRow: TypeAlias = dict[str, object]
"""A row of `events`, with its columns in order."""


class ConnectionLostError(StorageError):
    """The database went out of reach. A commit that was under way may have gone in."""


class DamagedTableError(StorageError):
    """One table cannot be read. The others may be sound."""


class Backend(Protocol):
    name: str
    """The database as messages name it, which is never with a password."""
    address: object
    """Equal for two backends that lead to the same tables."""

    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[Connection]: ...

    def append_at_once(self, rows: Sequence[EventRow], begun: Callable[[], None]) -> bool:
        """Add events durably by a shortcut, if there is one and each is its table's next."""

    def add_events(
        self, connection: Connection, table_id: str, start: int, batch: Sequence[tuple[str, str]]
    ) -> None:
        """Insert kinds and bodies, numbered from `start`, in one statement."""

    def begin_snapshot(self, connection: Connection) -> None:
        """Have a reader see one moment, until it is closed."""

    def lock_schema(self, connection: Connection) -> None:
        """Keep other processes from migrating until this transaction ends."""

    def lock_tables(self, connection: Connection, table_ids: Collection[str]) -> None:
        """Keep other writers off these tables until this transaction ends."""

    def announce(self, connection: Connection, table_ids: Collection[str]) -> None: ...

    def owe_sweep(self, connection: Connection, moves_rows: bool) -> None:
        """Record, with this transaction, that it deletes something which must not linger."""

    def sweep(self) -> None:
        """Rid the files of what was deleted, if that is owed. If it fails, it is still owed."""

    def listen(self) -> Generator[Collection[str | None], None, None]:
        """Several times a second, the tables that others changed. None stands for any table."""

    def explain(self, cause: BaseException) -> StorageError:
        """A failure of the driver, as its cause and its fix."""

    def close(self) -> None: ...
