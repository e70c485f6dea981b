"""The `--plot FILE` option."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import click

from splitdice.cli.output import save
from splitdice.errors import UnreadableError
from splitdice.text import printable, quoted

if TYPE_CHECKING:
    from splitdice.reports.charts import Chart

_FORMATS = ("png", "svg", "pdf")


def _checked(_context: click.Context, _option: click.Parameter, path: Path | None) -> Path | None:
    """Refuse a path that cannot take a chart before any long work is done."""
    if path is None:
        return None
    if path.suffix[1:].lower() not in _FORMATS:
        raise UnreadableError(
            f"{quoted(path.name)} does not say what to draw. End it with .png, .svg or .pdf."
        )
    if not path.parent.is_dir():
        raise UnreadableError(f"There is no folder {path.parent}. Make it, or pick another.")
    return path


plot_option = click.option(
    "--plot",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_checked,
    help="Also draw the charts in a .png, .svg or .pdf file, replacing any of that name.",
)


def write_plot(title: str, charts: Sequence["Chart"], path: Path) -> None:
    if not charts:
        raise UnreadableError(f"{title} gives nothing to draw here. Leave out --plot.")
    from splitdice.reports.plots import drawn

    save(drawn(title, charts, path.suffix[1:].lower()), path, force=True)
    click.echo(printable(f"Wrote {path}."), err=True)
