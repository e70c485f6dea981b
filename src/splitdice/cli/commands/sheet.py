from pathlib import Path

import click

from splitdice.cli.options import (
    force_option,
    game_argument,
    json_option,
    output_option,
    settings_option,
)
from splitdice.cli.output import deliver
from splitdice.errors import UnreadableError
from splitdice.games.catalogue import load_rules
from splitdice.rulebook.schema import SettingValue


@click.command()
@game_argument
@settings_option
@output_option
@force_option
@json_option
def command(
    game: str, settings: dict[str, SettingValue], output: Path | None, force: bool, as_json: bool
) -> None:
    """Write a one-page sheet for pencil play, as HTML to print.

    \b
      splitdice sheet fight-the-machine -o sheet.html
    """
    from splitdice.reports.sheet import sheet_page

    if output and output.suffix.lower() in (".pdf", ".toml"):
        raise UnreadableError(
            f"A sheet is HTML, so name it {output.with_suffix('.html')}. "
            "For a PDF, open that in a browser and print it to a file."
        )
    deliver(sheet_page(load_rules(game, settings)), output, force=force, as_json=as_json)
