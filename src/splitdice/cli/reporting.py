"""What commands that answer with a `Report` share: the ways to ask for it, and its delivery."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import wraps
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from splitdice.cli.options import FilePath, json_option
from splitdice.cli.output import print_json, save
from splitdice.cli.render.progress import progress_bar
from splitdice.errors import UnreadableError
from splitdice.text import printable, quoted

if TYPE_CHECKING:
    from pathlib import Path

    from splitdice.reports.results.report import Report

AIMS = "longest, shortest, successes, ending:NAME or end:EXPR"

_PLOTS = ("png", "svg", "pdf")
_OPTIONS = {
    "exact": click.option("--exact", is_flag=True, help="Give fractions such as 119/144."),
    "json": json_option,
    "csv": click.option("--csv", "as_csv", is_flag=True, help="Print the numbers as CSV."),
    "plot": click.option(
        "--plot",
        type=FilePath(),
        help="Also draw the charts in a .png, .svg or .pdf file, replacing any of that name.",
    ),
}


class Wanted(NamedTuple):
    """The form in which a report is wanted."""

    exact: bool = False
    as_json: bool = False
    as_csv: bool = False
    plot: "Path | None" = None


def reported(
    doing: str | None, *options: str
) -> Callable[[Callable[..., "Report | None"]], Callable[..., None]]:
    """Give a command those of `exact`, `json`, `csv` and `plot`. It takes them as its first
    argument, works under a progress bar that says `doing`, and returns the report to deliver."""

    def decorated(answer: Callable[..., "Report | None"]) -> Callable[..., None]:
        @wraps(answer)
        def command(**given: Any) -> None:
            wanted = Wanted(**{name: given.pop(name) for name in Wanted._fields if name in given})
            _check(wanted)
            with progress_bar(doing) if doing else nullcontext():
                report = answer(wanted, **given)
            if report:
                _deliver(report, wanted)

        for name in reversed(options):
            _OPTIONS[name](command)
        return command

    return decorated


def _check(wanted: Wanted) -> None:
    """Refuse what cannot be delivered before any long work is done."""
    if wanted.as_json and wanted.as_csv:
        raise UnreadableError("--json and --csv are two formats for one answer. Give only one.")
    if (path := wanted.plot) and path.suffix[1:].lower() not in _PLOTS:
        raise UnreadableError(
            f"{quoted(path.name)} does not say what to draw. End it with .png, .svg or .pdf."
        )
    if path and not path.parent.is_dir():
        raise UnreadableError(f"There is no folder {path.parent}. Make it, or pick another.")


def _deliver(report: "Report", wanted: Wanted) -> None:
    if wanted.as_json or wanted.as_csv:
        from splitdice.reports.results.data import jsonable, report_csv

        if wanted.as_json:
            print_json(jsonable(report.document(), exact=wanted.exact))
        else:
            click.echo(report_csv(report, exact=wanted.exact), nl=False)
    else:
        from splitdice.cli.render.report import report_lines
        from splitdice.cli.render.spans import echo

        echo(report_lines(report, exact=wanted.exact))
    if path := wanted.plot:
        from splitdice.reports.plots import page

        save(page(report).saved(path.suffix[1:].lower()), path, force=True)
        click.echo(printable(f"Wrote {path}."), err=True)
