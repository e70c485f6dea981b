"""One interpreter serves every table, so long work gives way to other tables' moves."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")
_HURRY_SECONDS = 0.002
"""About how long the rest of a move takes: its commit, and its pushes."""
_SHARE_SECONDS = 0.0005
"""What long work may do between two waits, so that it ends however busy the server is."""


class TooLongError(Exception):
    """Work that was to be brief is not. It can begin again on a patient thread."""


class _Work(threading.local):
    is_patient = False
    next_wait = 0.0
    deadline = 0.0


_work = _Work()
_hurry_until = 0.0


def briefly(work: Callable[[], T], seconds: float) -> T:
    """Do work ahead of the patient threads. It may be cut short, so it must change nothing."""
    global _hurry_until
    now = time.monotonic()
    _hurry_until, _work.deadline = now + _HURRY_SECONDS, now + seconds
    try:
        return work()
    finally:
        _work.deadline = 0.0


def be_patient() -> None:
    """From now on, this thread waits for brief work."""
    _work.is_patient = True


def give_way() -> None:
    """Call it often in work that may be long. Outside a server it does nothing."""
    if _work.deadline and time.monotonic() > _work.deadline:
        raise TooLongError
    if _work.is_patient and _work.next_wait < (now := time.monotonic()) < _hurry_until:
        time.sleep(min(_hurry_until - now, _HURRY_SECONDS))
        _work.next_wait = time.monotonic() + _SHARE_SECONDS
