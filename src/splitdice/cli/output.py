"""Printing and saving, such that people's text can never act as markup or control codes."""

import os
from typing import TYPE_CHECKING

import click

from splitdice.errors import UnreadableError
from splitdice.text import printable

if TYPE_CHECKING:
    from pathlib import Path

    from rich.console import Console
    from rich.text import Text


def console(*, stderr: bool = False) -> "Console":
    """A console that reads no markup. It honours NO_COLOR. Wrap people's text in `plain`."""
    from rich.console import Console

    return Console(stderr=stderr, markup=False, emoji=False, highlight=False)


def plain(text: object, style: str = "") -> "Text":
    from rich.text import Text

    return Text(printable(str(text)), style)


def print_json(document: object) -> None:
    import json

    click.echo(json.dumps(document))


def deliver(text: str, path: "Path | None", *, force: bool = False, as_json: bool = False) -> None:
    """Print a document or save it. As JSON it is `{"text"}`, or `{"file"}` once saved."""
    if path is not None:
        save(text.encode(), path, force=force)
    if as_json:
        print_json({"text": text} if path is None else {"file": str(path)})
    elif path is None:
        click.echo(text.encode(), nl=False)
    else:
        click.echo(printable(f"Wrote {path}."), err=True)


def save(content: bytes, path: "Path", *, force: bool) -> None:
    """Write a file whole or not at all."""
    if path.exists() and not force:
        raise UnreadableError(f"{path} already exists. Pick another name, or add --force.")
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        try:
            with draft.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UnreadableError(f"{path} cannot be written: {error.strerror}.") from None
