"""Help for a designer: what is amiss in some rules, and which setting gives what is wanted."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from splitdice.analysis.design import tuning
from splitdice.analysis.design.finding import Finding
from splitdice.analysis.design.findings import findings as findings_of
from splitdice.api.game import Game, rules_of
from splitdice.results import plain_data


class Findings(list[Finding]):
    """A list that a notebook shows as a report."""

    _title = ""

    def to_dict(self) -> dict[str, Any]:
        return {"findings": plain_data(self)}

    def _repr_html_(self) -> str:
        from splitdice.reports.results.design import findings_report
        from splitdice.reports.results.notebook import report_html

        return report_html(findings_report(self, self._title, "This game"))


def findings(game: Game | str | Path) -> Findings:
    """What `check` says of the rules, in plain words.

    >>> [finding.kind for finding in findings("mutant-angst")]
    ['dodge']
    """
    found = Findings(findings_of(rules := rules_of(game)))
    found._title = rules.title
    return found


def tune(
    game: Game | str | Path,
    rolls: float | None = None,
    strategy: str = "total",
    *,
    setting: str | None = None,
    success: float | None = None,
    ending: tuple[str, float] | None = None,
    move: str | Sequence[str] | None = None,
    inputs: Mapping[str, int | str] | None = None,
    start: Mapping[str, int] | None = None,
    reroll: str | None = None,
    players: int = 1,
    others: str | None = None,
) -> tuning.Tuning:
    """The value of `setting`, or of one that matters, that comes nearest to one of three aims:
    a mean story of `rolls`, a roll's chance of `success`, or an `ending` with its chance.
    The `strategy` may be `best:AIM`, and `players` and `others` are as for `best`.

    >>> tuned = tune("fight-the-machine", 25)
    >>> tuned.changes, round(tuned.arc.rolls, 1)
    ({'goal': 22}, 25.2)
    >>> tune("classic", success=0.9).text
    'seven=success gives 91% success.'
    """
    return tuning.tune(
        rules_of(game),
        rolls,
        strategy,
        setting,
        success=success,
        ending=ending,
        move=move,
        inputs=inputs,
        start=start,
        reroll=reroll,
        players=players,
        others=others,
    )
