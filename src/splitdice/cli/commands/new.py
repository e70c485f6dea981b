from pathlib import Path

import click

from splitdice.cli.options import force_option, json_option, output_option
from splitdice.cli.output import deliver
from splitdice.games.catalogue import builtin_source
from splitdice.text import folded

_ADVICE = """\
# House rules for splitdice, begun from {game}. Change anything, then:
#   splitdice check FILE    finds mistakes and loopholes
#   splitdice arc FILE      tells how stories end, and how long they last
#   splitdice play FILE     opens a table
"""


@click.command()
@click.argument("game", default="classic")
@output_option
@force_option
@json_option
def command(game: str, output: Path | None, force: bool, as_json: bool) -> None:
    """Write a commented rules file, starting from a built-in GAME."""
    source = builtin_source(folded(game))
    deliver(_ADVICE.format(game=folded(game)) + source, output, force=force, as_json=as_json)
