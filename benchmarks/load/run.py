"""Time a move from its sending until all four seats have it, beside boardgame.io.

    python -m benchmarks.load.run [crowd] [postgres] [neighbours] [reopen] [revise]

With no part named all are run, in about half an hour. In a round of the default length, every table
takes a snapshot. It needs Linux, Node and PostgreSQL, and runs `npm install` in this folder the
first time. All load goes to servers that it starts itself on loopback. Keep --folder on a real
disk, or a sync costs nothing.
"""

import tempfile
from pathlib import Path

import click

from benchmarks.harness import hardware
from benchmarks.load import crowds, long_stories, neighbours
from benchmarks.load.driving import install
from splitdice.table.snapshots import EVERY

PARTS = ("crowd", "postgres", "neighbours", "reopen", "revise")


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--tables", "sizes", multiple=True, default=(100, 500), type=click.IntRange(1, 1000))
@click.option("--seconds", default=EVERY, type=click.IntRange(2, 600), help="For each round.")
@click.option("--rounds", default=2, type=click.IntRange(1, 20), help="Servers take turns in each.")
@click.option(
    "--server",
    "servers",
    multiple=True,
    default=("socket", "file"),
    type=click.Choice(crowds.SERVERS),
    help="For `crowd`.",
)
@click.option("--events", default=20_000, type=click.IntRange(100, 200_000), help="In a long log.")
@click.option("--import-mb", default=64, help="For `neighbours`.")
@click.option("--folder", type=click.Path(exists=True, file_okay=False), help="For the databases.")
def main(parts, sizes, seconds, rounds, servers, events, import_mb, folder):
    install()
    print(hardware())
    for part in parts or PARTS:
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            match part:
                case "crowd":
                    crowds.compare(sizes, servers, seconds, rounds, scratch)
                case "postgres":
                    crowds.compare(sizes, ("pg-by-table", "pg-apart"), seconds, 1, scratch)
                case "neighbours":
                    neighbours.disturb(min(seconds, 16), import_mb, Path(scratch))
                case "reopen":
                    long_stories.reopen(events, Path(scratch))
                case "revise":
                    long_stories.revise(events, Path(scratch))


if __name__ == "__main__":
    main()
