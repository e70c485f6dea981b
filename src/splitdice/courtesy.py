"""Threads share one interpreter, so long work on one of them gives way to other tables' moves."""

import threading
import time

_HURRY_SECONDS = 0.002
_SHARE_SECONDS = 0.0005
"""What long work may do between two waits, so that it ends however busy the server is."""


class _Work(threading.local):
    is_long = False
    next_wait = 0.0


_work = _Work()
_hurry_until = 0.0


def hurry() -> None:
    """Short work is under way, for which long work should wait a moment."""
    global _hurry_until
    _hurry_until = time.monotonic() + _HURRY_SECONDS


def be_patient() -> None:
    """From now on, this thread's work is long."""
    _work.is_long = True


def give_way() -> None:
    """Call it often in a loop that may be long. Only a patient thread ever waits."""
    if _work.is_long and _work.next_wait < (now := time.monotonic()) < _hurry_until:
        time.sleep(_hurry_until - now)
        _work.next_wait = time.monotonic() + _SHARE_SECONDS
