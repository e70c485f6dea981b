from pathlib import Path

import click

from splitdice.cli.options import db_option, force_option, json_option, output_option
from splitdice.cli.output import deliver
from splitdice.engine.state import ONLOOKER
from splitdice.reports.journal import journal_markdown, time_zone
from splitdice.store.tables import Store
from splitdice.table.typed import typed_seat


@click.command()
@click.argument("table")
@click.option("--as", "reader", metavar="NAME", help="Include what this player, or GM, knows.")
@click.option("--story", "story_only", is_flag=True, help="Leave out the bookkeeping.")
@click.option("--zone", metavar="ZONE", help="Whose days, such as Europe/Paris. Default: yours.")
@output_option
@force_option
@db_option
@json_option
def command(
    table: str,
    reader: str | None,
    story_only: bool,
    zone: str | None,
    output: Path | None,
    force: bool,
    db: str | None,
    as_json: bool,
) -> None:
    """Write a table's story as Markdown.

    It holds no secrets unless --as names someone who knows them.
    """
    with Store(db) as store:
        story = store.open(store.find(table)).story
    viewer = ONLOOKER if reader is None else typed_seat(story.state, reader)
    days = None if zone is None else time_zone(zone)
    text = journal_markdown(story, viewer, story_only=story_only, zone=days)
    deliver(text, output, force=force, as_json=as_json)
