from datetime import datetime

import click

from splitdice.cli.options import db_option, json_option
from splitdice.cli.output import console, print_json
from splitdice.cli.render.drawing import grid
from splitdice.cli.resuming import resume_command
from splitdice.store.summaries import Summary
from splitdice.store.tables import Store


@click.command()
@db_option
@json_option
def command(db: str | None, as_json: bool) -> None:
    """List your saved tables, the latest first."""
    with Store(db) as store:
        tables = store.summaries()
    if as_json:
        print_json([table._asdict() for table in tables])
        return
    out = console()
    if not tables:
        out.print("There are no tables yet. Start one with `splitdice play GAME`.")
        return
    rows = [
        (t.id, _called(t), ", ".join(t.players), str(t.events), _local_time(t.updated))
        for t in tables
    ]
    out.print(grid(("table", "name", "players", "moves", "last played"), rows))
    click.echo(f"\nPick one up with `{resume_command(tables[0].id, db, store)}`.")


def _called(table: Summary) -> str:
    return table.name if table.name.startswith(table.title) else f"{table.name} ({table.title})"


def _local_time(stored: str) -> str:
    return datetime.fromisoformat(stored).astimezone().strftime("%Y-%m-%d %H:%M")
