"""A progress bar for long work, shown only to a person at a terminal."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from splitdice.cli.output import console


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[float, int], None] | None]:
    """Yield what to tell of the work done and the work in all. The bar goes when that ends."""
    screen = console(stderr=True)
    if not screen.is_terminal:
        yield None
        return
    from rich.progress import Progress

    with Progress(console=screen, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
