"""A progress bar for long work, shown only to a person at a terminal."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Timer

from splitdice.analysis.progress import watched
from splitdice.cli.output import console

_SECONDS_UNSEEN = 0.5


@contextmanager
def progress_bar(label: str) -> Iterator[None]:
    """Show what the work within reports, once it has proved long. The bar goes when that ends."""
    if not sys.stderr.isatty():
        yield
        return
    from rich.progress import Progress

    bar = Progress(console=console(stderr=True), transient=True, redirect_stdout=False)
    task, timer = bar.add_task(label, total=None), Timer(_SECONDS_UNSEEN, bar.start)

    def show(done: float, total: int) -> None:
        bar.update(task, completed=done, total=total)

    timer.start()
    try:
        with watched(show):
            yield
    finally:
        timer.cancel()
        timer.join()
        if bar.live.is_started:
            bar.stop()
