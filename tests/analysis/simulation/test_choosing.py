"""The keeps drawn from one roll, against the physical keeps that a strategy likes best."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.dice.typed import read_dice
from splitdice.errors import LimitError
from tests.analysis.brute_keeps import liked_keeps, pool_rules

ROLLS = ["B1 B3 B3 B5 R3 R4 R6", "B2 B2 B4 B6 R1 R4 R4"]
STRATEGIES = "random total total,red red,total success success,blue blue,success success,total,red"


@pytest.mark.parametrize("strategy", STRATEGIES.split())
@pytest.mark.parametrize(
    "rules",
    [
        pool_rules(4, 3, 2, success=(6, 8)),
        pool_rules(4, 3, 3, success=(9, 11)),
        pool_rules(4, 3, 4, hit=4, success=(1, 2)),
    ],
    ids=["pairs", "totals", "hits"],
)
def test_tied_physical_keeps_are_equally_likely(rules, strategy):
    strategy, chance, draws = parse_strategy(strategy), np.random.default_rng(4), 600
    for dice in map(read_dice, ROLLS):
        faces = np.tile([die.face for die in dice], (draws, 1))
        kept = Chooser(rules, strategy).kept(faces, chance).tolist()
        seen = Counter(tuple(d for d, k in zip(dice, row, strict=True) if k) for row in kept)
        ways = liked_keeps(rules, strategy, dice)
        assert set(seen) == set(ways)
        expected = [draws * count / sum(ways.values()) for count in ways.values()]
        assert len(ways) == 1 or chisquare([seen[keep] for keep in ways], expected).pvalue > 1e-4


def test_too_many_totals_are_refused():
    with pytest.raises(LimitError, match="starts with total"):
        Chooser(pool_rules(100, 100, 100, 100), parse_strategy("success"))
