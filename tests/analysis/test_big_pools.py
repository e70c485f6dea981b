"""The sweeps for big keeps, against brute force."""

from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

from splitdice.analysis.roll import keeping
from splitdice.analysis.roll.hit_pools import hits_and_reds
from splitdice.analysis.roll.menus import kept_readings
from splitdice.analysis.roll.strategy import Strategy, parse_strategy
from splitdice.errors import LimitError
from splitdice.games.catalogue import rules_from
from tests.analysis.brute_keeps import brute_readings, grouped, pool_rules

WISHES = ("total", "success", "hits", "red", "blue")
EVERY_STRATEGY = [Strategy(("random",))] + [
    Strategy(wishes) for length in (1, 2, 3) for wishes in permutations(WISHES, length)
]
TWO_WINDOWS = """
    [[bands]]
    name = "miss"
    from = 2
    to = 2
    [[bands]]
    name = "wild"
    from = 3
    to = 3
    success = true
"""


def split_bands():
    return rules_from(pool_rules(3, 3, 3, 4, 3, (1, 1)).source + TWO_WINDOWS, "split")


@pytest.mark.parametrize(
    "rules",
    [
        pool_rules(3, 3, 3, 4, 3, (2, 9)),
        pool_rules(2, 4, 3, 5, 3, (1, 2)),
        pool_rules(4, 1, 4, 3, 2, (0, 1)),
        pool_rules(2, 2, 1, 3, 1, (1, 1)),
        pool_rules(0, 4, 3, 4, 4, (1, 1)),
        pool_rules(2, 1, 3, 3, 3, (1, 3)),
        split_bands(),
    ],
)
def test_hit_pools_match_the_listed_rolls_for_every_strategy(rules):
    for strategy in EVERY_STRATEGY:
        listed = kept_readings(rules, strategy)
        hits, reds = hits_and_reds(rules, strategy)
        assert hits == listed.by(lambda reading: reading.hits), strategy
        assert reds == listed.by(lambda reading: reading.red.dice), strategy


@pytest.mark.parametrize("strategy", ["success,blue", "hits,red", "success,total,red", "success"])
def test_hit_pools_match_every_physical_keep(strategy):
    rules, strategy = pool_rules(3, 2, 3, 4, 3, (1, 2)), parse_strategy(strategy)
    expected = brute_readings(rules, strategy)
    hits, reds = hits_and_reds(rules, strategy)
    assert hits.chances() == grouped(expected, lambda reading: reading.hits)
    assert reds.chances() == grouped(expected, lambda reading: reading.red.dice)


@pytest.mark.parametrize("strategy", ["total", "total,blue", "total,success,red", "random"])
@pytest.mark.parametrize("shape", [(3, 2, 3, 4), (1, 3, 1, 6), (2, 2, 4, 2), (4, 0, 3, 5)])
def test_swept_totals_match_every_physical_keep(monkeypatch, shape, strategy):
    monkeypatch.setattr(keeping, "listable", lambda pool, keep: False)
    rules, strategy = pool_rules(*shape), parse_strategy(strategy)
    expected, found = brute_readings(rules, strategy), keeping.kept(rules, strategy)
    assert found.readings is None
    assert found.measure.chances() == grouped(expected, lambda reading: reading.total)
    assert found.reds.chances() == grouped(expected, lambda reading: reading.red.dice)


def test_fifty_dice_of_each_colour():
    rules = pool_rules(50, 50, 50, 6, 4, (25, 50))
    hits, reds = hits_and_reds(rules, parse_strategy("total,blue"))
    assert hits.chances()[40] == Fraction(comb(100, 40), 2**100)
    _, mirrored = hits_and_reds(rules, parse_strategy("total,red"))
    assert reds == mirrored.by(lambda count: 50 - count)
    _, loyal = hits_and_reds(rules, parse_strategy("success,blue"))
    assert loyal.chances()[0] == Fraction(sum(comb(50, n) for n in range(25, 51)), 2**50) + (
        Fraction(sum(comb(100, n) for n in range(25)), 2**100)
    )


@pytest.mark.parametrize(
    ("rules", "strategy"),
    [
        (pool_rules(100, 100, 100, 6, 4, (10, 20)), "success,total,blue"),
        (pool_rules(20, 20, 20), "success,blue"),
        (pool_rules(100, 100, 100, 100), "total"),
    ],
)
def test_a_pool_past_the_budget_points_to_simulate(rules, strategy):
    with pytest.raises(LimitError, match="simulate"):
        keeping.kept(rules, parse_strategy(strategy))
