"""The thread that puts events on disk. Those that arrive during one commit share the next."""

import asyncio
from collections.abc import Callable, Sequence
from queue import SimpleQueue
from threading import Lock, Thread
from typing import NamedTuple, TypeAlias

from splitdice.table.log import Event

Row: TypeAlias = tuple[str, int, Event]
_WAKING_SECONDS = 0.001


class _Append(NamedTuple):
    row: Row
    kept: asyncio.Future[bool]


class Committer:
    """It takes each batch itself, so the disk never waits for a busy event loop."""

    def __init__(self, commit: Callable[[list[Row], Callable[[], None]], list[bool]]) -> None:
        self._commit = commit
        self._waiting: SimpleQueue[_Append | None] = SimpleQueue()
        self._idle = True
        self._starting = Lock()
        self._thread = Thread(target=self._run, name="committer", daemon=True)
        self._thread.start()

    def append(self, row: Row) -> asyncio.Future[bool]:
        kept: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        was_idle, self._idle = self._idle, False
        self._starting.acquire(blocking=False)
        self._waiting.put(_Append(row, kept))
        if was_idle:
            # Once the commit has begun, the caller can work out its pushes while the disk syncs.
            self._starting.acquire(timeout=_WAKING_SECONDS)
        return kept

    def close(self) -> None:
        """Commit what is waiting, and stop."""
        self._waiting.put(None)
        self._thread.join()

    def _begun(self) -> None:
        if self._starting.locked():
            self._starting.release()

    def _run(self) -> None:
        while True:
            self._idle = self._waiting.empty()
            taken = [self._waiting.get()]
            taken += [self._waiting.get() for _ in range(self._waiting.qsize())]
            if batch := [one for one in taken if one]:
                outcomes: Sequence[bool | Exception]
                try:
                    outcomes = self._commit([one.row for one in batch], self._begun)
                except Exception as error:
                    outcomes = [error] * len(batch)
                batch[0].kept.get_loop().call_soon_threadsafe(_settle, batch, outcomes)
            if len(batch) < len(taken):
                return


def _settle(batch: Sequence[_Append], outcomes: Sequence[bool | Exception]) -> None:
    for (_, kept), outcome in zip(batch, outcomes, strict=True):
        if kept.cancelled():
            continue
        if isinstance(outcome, Exception):
            kept.set_exception(outcome)
        else:
            kept.set_result(outcome)
