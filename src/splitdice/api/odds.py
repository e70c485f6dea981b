"""The exact odds of one roll, and estimates of whole games."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from splitdice.analysis.roll.odds import Odds, opponent, roll_odds
from splitdice.analysis.roll.pools import with_pool
from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.analysis.simulation.run import Simulation, simulate_stories
from splitdice.api.game import Game, rules_of


def odds(
    game: Game | str | Path,
    strategy: str = "total",
    *,
    pool: str | None = None,
    keep: int | None = None,
    divider: str | None = None,
    against: str | None = None,
    against_strategy: str | None = None,
) -> Odds:
    """The exact odds of one roll of `game` under `strategy`, as fractions.

    `pool` and `keep` change the roll, `divider` says who cuts it, and `against` is the pool of
    an opponent, who plays `against_strategy` or else the same strategy.

    >>> loyal = odds("classic", "success,blue")
    >>> print(loyal.success, loyal.lean["blue-pair"], loyal.temptation["blue"])
    119/144 85/144 287/1296
    >>> print(odds("classic", pool="2B1R").total[12])
    2/27
    >>> [(price.strategy, str(price.drift)) for price in loyal.loyalty][-1]
    ('blue,total', '2')
    """
    rules = rules_of(game)
    preferences = parse_strategy(strategy, rules)
    other_side = opponent(rules, preferences, against, against_strategy)
    return roll_odds(with_pool(rules, pool, keep), preferences, divider, other_side)


def simulate(
    game: Game | str | Path,
    strategy: str | Sequence[str] = "total",
    *,
    stories: int | None = None,
    pool: str | None = None,
    keep: int | None = None,
    players: int | None = None,
    max_rolls: int | None = None,
    divider: str | None = None,
    answers: Mapping[str, str] | None = None,
    actions: Sequence[str] = (),
    start: Mapping[str, int] | None = None,
    seed: int | None = None,
) -> Simulation:
    """Estimate how whole games go by playing `stories` of them, or as many as take seconds.

    Given several strategies, the seats take them in turn. `answers` fixes the reply to a game's
    own questions, `actions` such as `spend light=1` are taken before each roll, and `start` sets
    every character's tracks. Each estimate has a `value`, and the `low` and `high` of its 95%
    confidence interval.

    >>> found = simulate("fight-the-machine", "blue", stories=1000, seed=1)
    >>> found.method, found.endings["blue"].value, found.rolls.value
    ('simulated', 1.0, 5.0)
    >>> duel = simulate("skirmish", "hits", answers={"split": "6/0"}, stories=20, seed=1)
    >>> list(duel.outcomes)
    ['Seat 1 wins the skirmish']
    """
    rules = rules_of(game)
    texts = [strategy] if isinstance(strategy, str) else strategy
    return simulate_stories(
        rules,
        [parse_strategy(text, rules) for text in texts],
        stories=stories,
        pool=pool,
        keep=keep,
        players=players,
        max_rolls=max_rolls,
        divider=divider,
        answers=answers,
        actions=[actions] if isinstance(actions, str) else actions,
        start=start,
        seed=seed,
    )
