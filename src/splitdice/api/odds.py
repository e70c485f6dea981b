"""The exact odds of one roll, and estimates of whole games."""

from pathlib import Path

from splitdice.analysis.odds import Odds, opponent, roll_odds
from splitdice.analysis.pools import with_pool
from splitdice.analysis.strategy import parse_strategy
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
