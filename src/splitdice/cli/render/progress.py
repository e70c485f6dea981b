"""A progress bar for long work, shown only to a person at a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer
from typing import TYPE_CHECKING

from splitdice.analysis.progress import watched
from splitdice.cli.output import console

if TYPE_CHECKING:
    from rich.progress import Progress

_SECONDS_UNSEEN = 0.5


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """Show what the work within reports, once it has proved long. The bar goes when that ends."""
    if not sys.stderr.isatty():
        yield
        return
    bars: list[Progress] = []

    def begin() -> None:
        from rich.progress import Progress

        bar = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
        bar.add_task(label, total=None)
        bars.append(bar)
        bar.start()

    def show(done: float, total: int) -> None:
        for bar in bars:
            bar.update(bar.task_ids[0], completed=done, total=total)

    timer = Timer(_SECONDS_UNSEEN, begin)
    timer.start()
    try:
        with watched(show):
            yield
    finally:
        timer.cancel()
        timer.join()
        for bar in bars:
            bar.stop()
