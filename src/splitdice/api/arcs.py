"""Whole stories, solved: their endings and lengths, best play, advice, tuning and findings."""

from collections.abc import Mapping
from pathlib import Path

from splitdice.analysis.design import tuning
from splitdice.analysis.design.findings import Finding
from splitdice.analysis.design.findings import findings as findings_of
from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.analysis.solver.advice import Advice, advice
from splitdice.analysis.solver.arcs import Arc, solve_arc
from splitdice.analysis.solver.best import Best, solve_best
from splitdice.analysis.solver.solo import check_solo, starting
from splitdice.api.game import Game, rules_of
from splitdice.dice.typed import read_roll
from splitdice.mechanics.resolve import situation


def arc(
    game: Game | str | Path,
    strategy: str = "total",
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
) -> Arc:
    """How one character's story goes under `strategy`, from the track values in `start`.

    >>> story = arc("mutant-angst", exact=True)
    >>> print(story.endings["red"], story.never, story.rolls)
    1/2 0 75
    >>> story.lengths.low, story.lengths.median, story.lengths.high
    (20, 57, 155)
    >>> print(arc("mutant-angst", start={"allegiance": 6}, exact=True).endings["blue"])
    4/5
    """
    rules = rules_of(game)
    return solve_arc(rules, parse_strategy(strategy, rules), start, exact=exact)


def best(
    game: Game | str | Path,
    aim: str,
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
) -> Best:
    """Best play for `aim`: `longest`, `shortest`, `successes` or `ending:NAME`.

    >>> longest = best("fight-the-machine", "longest")
    >>> round(longest.value, 3)
    18.617
    >>> longest.policy.order({"red": 9, "blue": 2})[0].text
    'blue-high (+1 Attachment)'
    >>> best("mutant-angst", "longest").value is None
    True
    """
    return solve_best(rules_of(game), aim, start, exact=exact)


def advise(
    game: Game | str | Path,
    dice: str,
    aim: str | None = None,
    *,
    start: Mapping[str, int] | None = None,
    exact: bool = False,
) -> Advice:
    """What each keep of `dice` is worth. The aim is `successes`, or `longest` without any.

    >>> advise("fight-the-machine", "B2 B3 R3 R5", "successes", start={"red": 6}).text
    'For the most successes, keep B3 R5: 8.14 successes.'
    >>> [str(die) for die in advise("classic", "B1 B2 R5 R6", start={"red": 9}).options[0].keep]
    ['B1', 'B2']
    """
    rules = rules_of(game)
    check_solo(rules)
    return advice(
        rules, starting(rules, start), read_roll(dice, situation(rules).pool), aim, exact=exact
    )


def tune(
    game: Game | str | Path, rolls: float, strategy: str = "total", *, setting: str | None = None
) -> tuning.Tuning:
    """The goal, or the value of `setting`, that brings the mean story nearest to `rolls`.

    >>> tuned = tune("fight-the-machine", 25)
    >>> tuned.changes, round(tuned.arc.rolls, 1)
    ({'goal': 22}, 25.2)
    """
    rules = rules_of(game)
    return tuning.tune(rules, rolls, parse_strategy(strategy, rules), setting)


def findings(game: Game | str | Path) -> list[Finding]:
    """What `check` says of the rules, in plain words.

    >>> [finding.kind for finding in findings("mutant-angst")]
    ['dodge']
    """
    return findings_of(rules_of(game))
