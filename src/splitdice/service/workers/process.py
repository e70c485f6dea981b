"""One of the `Workers`: it reads jobs from standard input and answers on standard output."""

import os
import pickle
import pkgutil
import signal
import struct
import sys
import traceback
from contextlib import suppress
from fractions import Fraction
from importlib import import_module
from math import ceil
from pathlib import Path
from typing import Any, Literal, NamedTuple

import msgspec

from splitdice import errors

LENGTH = struct.Struct("!I")


class Job(NamedTuple):
    function: str
    args: tuple[object, ...]
    seconds: float


class Reply(NamedTuple):
    outcome: Literal["done", "refused", "exhausted", "failed"]
    result: bytes = b""
    error: str = ""
    """The name of a class in `splitdice.errors`."""
    message: str = ""
    details: dict[str, Any] | None = None


def framed(message: Job | Reply) -> bytes:
    data = pickle.dumps(message)
    return LENGTH.pack(len(data)) + data


def main(memory_mb: int, preloaded: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    jobs, replies = sys.stdin.buffer, os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    for module in preloaded:
        import_module(module)
    _confine(memory_mb)
    reply = Reply("done")
    with suppress(BrokenPipeError), replies:
        while True:
            replies.write(framed(reply))
            replies.flush()
            if not (size := jobs.read(LENGTH.size)):
                return
            job = pickle.loads(jobs.read(*LENGTH.unpack(size)))
            # If the server is killed, nobody else is left to end a job that runs on.
            _die_after(ceil(job.seconds) + 5)
            reply = _outcome(job)
            _die_after(0)


def _outcome(job: Job) -> Reply:
    try:
        result = pkgutil.resolve_name(job.function)(*job.args)
        return Reply("done", msgspec.json.encode(result, enc_hook=_plain))
    except MemoryError:
        return Reply("exhausted")
    except errors.SplitdiceError as error:
        kind = next(kind for kind in type(error).__mro__ if kind.__module__ == errors.__name__)
        details = vars(error) if kind is type(error) else None
        return Reply("refused", error=kind.__name__, message=str(error), details=details)
    except Exception:
        return Reply("failed", message=traceback.format_exc())


def _plain(value: Any) -> object:
    return float(value) if isinstance(value, Fraction) else value.tolist()


def _die_after(seconds: int) -> None:
    if sys.platform != "win32":
        signal.alarm(seconds)


def _confine(memory_mb: int) -> None:
    if sys.platform != "win32":
        import resource

        os.nice(10)
        # The limit is on address space, of which the libraries have already taken their share.
        with suppress(OSError, ValueError):
            pages = int(Path("/proc/self/statm").read_text().split()[0])
            most = pages * resource.getpagesize() + (memory_mb << 20)
            resource.setrlimit(resource.RLIMIT_AS, (most, most))


if __name__ == "__main__":
    # Under its own name, so that what it pickles names a module that the server can find.
    import_module("splitdice.service.workers.process").main(int(sys.argv[1]), sys.argv[2:])
