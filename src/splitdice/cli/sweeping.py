"""The `--sweep` option, and the one report that it gives for any command."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import click

from splitdice.errors import UnreadableError
from splitdice.text import quoted

if TYPE_CHECKING:
    from splitdice.reports.results.report import Report
    from splitdice.rulebook.rules import Rules


def _sweeps(_context: object, _option: object, texts: Iterable[str]) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts:
        name, _, values = (side.strip() for side in text.partition("="))
        if name in found:
            raise UnreadableError(f"{quoted(name)} is given twice. Remove one.")
        found[name] = values
    return found


sweep_option = click.option(
    "--sweep",
    "sweeps",
    multiple=True,
    metavar="NAME=VALUES",
    callback=_sweeps,
    help="Ask at each value of a setting, input or track: goal=6..14, 10..90:20 or 2,4,8.",
)


def swept(
    question: Callable[..., Any],
    rules: "Rules",
    sweeps: Mapping[str, str],
    strategies: Sequence[str],
    /,
    **keywords: Any,
) -> "Report":
    """`question` is a function of the API, which is given `keywords`."""
    from splitdice.api.game import Game
    from splitdice.api.sweeps import sweep
    from splitdice.reports.results.sweeps import sweep_report
    from splitdice.rulebook.fitting import schema_key

    for name in rules.changed_settings:
        if schema_key(name) in map(schema_key, sweeps):
            raise UnreadableError(f"{quoted(name)} is given twice. Remove --set or --sweep.")
    found = sweep(question, Game(rules), sweeps, strategies=strategies, **keywords)
    keywords.pop("exact", None)
    return sweep_report(
        found, {"strategy": strategies[0], **keywords} if len(strategies) == 1 else keywords
    )
