import sys
from collections import Counter

import click

from splitdice.cli.options import db_option, json_option
from splitdice.cli.output import print_json
from splitdice.errors import UnreadableError
from splitdice.store.copying import CopyStatus, copy_tables
from splitdice.store.tables import Store
from splitdice.text import counted, listed, printable

_WORDS: dict[CopyStatus, str] = {
    "added": "added",
    "updated": "brought up to date",
    "unchanged": "already up to date",
    "ahead": "further on there and left alone",
    "diverged": "diverged",
    "damaged": "damaged",
}


@click.command()
@click.argument("to")
@db_option
@json_option
def command(to: str, db: str | None, as_json: bool) -> None:
    """Copy every table to another database, to back up, restore or move.

    TO is a SQLite file or a postgresql:// URL. Links keep working in the copy, and a server may
    be running. Repeat it to bring the copy up to date: it adds to stories, and erases what their
    authors have edited or removed.
    """
    if not to.strip():
        raise UnreadableError("Name the database to copy to, such as backup.db.")
    with Store(db, create=False) as source, Store(to) as target:
        copies = list(copy_tables(source.database, target.database))
    if as_json:
        print_json([{"table": copy.table, "outcome": copy.outcome} for copy in copies])
    else:
        counts = Counter(copy.outcome for copy in copies)
        parts = [f"{counts[outcome]} {word}" for outcome, word in _WORDS.items() if counts[outcome]]
        route = f"From {source.database.name} to {target.database.name}"
        summary = f"{counted(len(copies), 'table')}: {listed(parts)}" if copies else "no tables"
        click.echo(printable(f"{route}, {summary}."))
    if problems := [copy.problem for copy in copies if copy.problem]:
        click.echo(printable("\n".join(problems)), err=True)
        sys.exit(1)
