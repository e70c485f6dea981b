"""The exact odds of a Multi-Outcome Resolution roll."""

from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path

from splitdice.games.stakes.question import Question, pose
from splitdice.results import Result


@dataclass(frozen=True, kw_only=True)
class StakesOdds(Result):
    targets: dict[str, str]
    """Each outcome's final target, by the outcome's name."""
    odds: dict[tuple[str, ...], Fraction]
    """The chance of each set of outcomes that can happen together, by their names."""
    _question: Question = field(repr=False, compare=False)


def stakes(
    *targets_or_scene: str | Path,
    approach: str | None = None,
    escalate: bool = False,
    **settings: int | str,
) -> StakesOdds:
    """The odds of some targets, of a shipped scene, or of a scene file.

    With `escalate`, the roll is retried while nothing happens, and every bad target rises by 1
    each time. With `dice="split"`, the odds assume that the highest total is kept.

    >>> roll = stakes("6+", "7-", approach="reckless")
    >>> roll.targets
    {'Good': '5+', 'Bad': '8-'}
    >>> roll.odds["Good", "Bad"]
    Fraction(5, 9)
    >>> stakes("lock", approach="careful").targets
    {'Open the lock': '10+', 'The patrol arrives': '2-'}
    """
    question = pose(targets_or_scene, approach, escalate, settings)
    names = [outcome.name for outcome in question.attempt.outcomes]
    return StakesOdds(
        targets=dict(zip(names, map(str, question.attempt.targets), strict=True)),
        odds={tuple(names[n] for n in places): p for places, p in question.odds().items()},
        _question=question,
    )
