"""Learn that another process changed a table. It is only a wake-up: the log is the truth."""

import logging
import time
from collections.abc import Callable
from contextlib import closing
from threading import Event, Thread

from splitdice.errors import StorageError
from splitdice.store.tables import Store

_RECONNECT_SECONDS = 0.5
_log = logging.getLogger(__name__)


class Watcher:
    """Calls `on_change`, on a thread of its own, when a table's events or keys may have changed.

    It passes the table's id, or None for "check them all": on each connection, every
    `check_seconds` in case a notification was lost, and on SQLite, which does not say what changed.
    Writes through `store` itself cause no call.
    """

    def __init__(
        self, store: Store, on_change: Callable[[str | None], object], check_seconds: float = 5
    ) -> None:
        self._database = store.database
        self._on_change = on_change
        self._check_seconds = check_seconds
        self._connected = True
        self._stopping = Event()
        self._thread = Thread(target=self._run, name="splitdice-watcher", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        """Once this returns there are no more calls."""
        self._stopping.set()
        if self._thread.is_alive():
            self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            try:
                self._listen()
            except StorageError as error:
                if self._connected:
                    _log.warning("%s", error)
                self._connected = False
                self._stopping.wait(_RECONNECT_SECONDS)

    def _listen(self) -> None:
        checked = time.monotonic()
        with closing(self._database.listen()) as rounds:
            for changed in rounds:
                if self._stopping.is_set():
                    return
                if not self._connected:
                    _log.warning("The database %s is back.", self._database.name)
                self._connected = True
                if None in changed or time.monotonic() - checked > self._check_seconds:
                    changed, checked = (None,), time.monotonic()
                for table_id in changed:
                    self._tell(table_id)

    def _tell(self, table_id: str | None) -> None:
        try:
            self._on_change(table_id)
        except Exception:
            # The next check of them all makes up for it, as long as this thread lives.
            _log.exception("A change to a table was not taken up.")
