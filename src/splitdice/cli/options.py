"""Arguments and options that mean the same in every command."""

from pathlib import Path

import click

from splitdice.rulebook.settings import parse_assignments

game_argument = click.argument("game")

settings_option = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="NAME=VALUE",
    callback=lambda _context, _option, assignments: parse_assignments(assignments),
    help="Change a setting. Repeat it for more.",
)

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON document.")

seed_option = click.option("--seed", type=int, help="Make the dice repeatable.")

db_option = click.option(
    "--db",
    envvar="SPLITDICE_DB",
    metavar="PATH|URL",
    help="A SQLite file or a postgresql:// URL. Default: SPLITDICE_DB, or your data folder.",
)

output_option = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write to this file instead of the screen.",
)

force_option = click.option("--force", is_flag=True, help="Replace the file if it exists.")
