from pathlib import Path

import click

from splitdice.cli.characters import character_document
from splitdice.cli.options import db_option, force_option, json_option, output_option
from splitdice.cli.output import console, deliver
from splitdice.cli.render import drawing
from splitdice.engine.state import GM
from splitdice.engine.tools.character_files import character_text
from splitdice.reports.character import character_blocks
from splitdice.store.tables import Store
from splitdice.table.typed import typed_character


@click.command()
@click.argument("table")
@click.argument("name")
@output_option
@force_option
@db_option
@json_option
def command(
    table: str, name: str, output: Path | None, force: bool, db: str | None, as_json: bool
) -> None:
    """Show a character's sheet, or write it to a file.

    It holds all that its player knows. Write NAME.html to print, or NAME.json to bring into
    another table with /import.
    """
    with Store(db) as store:
        story = store.open(store.find(table)).story
    state = story.state
    seat = typed_character(state, name, GM)
    viewer = state.keeper(seat)
    if output is not None:
        text = character_document(story, seat, viewer, output)
        deliver(text, output, force=force, as_json=as_json)
    elif as_json:
        deliver(character_text(story.game, state, seat, viewer), None)
    else:
        console().print(*drawing.page(character_blocks(story, seat, viewer)), sep="\n")
