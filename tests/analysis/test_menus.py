"""The sweeps over faces must equal a plain list of every roll."""

from collections import Counter
from fractions import Fraction
from itertools import product

import pytest

from splitdice.analysis.roll import sweeps
from splitdice.analysis.roll.menus import Weighted, kept_readings, lean_menus, menus
from splitdice.analysis.roll.strategy import parse_strategy
from splitdice.dice.die import Die, ordered
from splitdice.dice.split_only import read_keep
from splitdice.errors import LimitError, UnreadableError
from tests.analysis.brute_keeps import liked_keeps
from tests.analysis.house_rules import house


def pool(dice, wins="from = 5"):
    return house(f"dice = {{ {dice} }}", f'bands = [{{ name = "win", {wins}, success = true }}]')


@pytest.mark.parametrize("wins", ["from = 5", "from = 3, to = 4"])
@pytest.mark.parametrize(
    "dice", ["red = 3, blue = 2", "red = 4, blue = 1", "red = 0, blue = 0, plain = 5"]
)
def test_kept_readings_equal_each_roll_played_out(dice, wins):
    rules = pool(f"{dice}, sides = 3", wins)
    colours = [colour for colour, n in rules.dice.pool.counts.items() for _ in range(n)]
    rolls = Counter(ordered(map(Die, colours, faces)) for faces in product((1, 2, 3), repeat=5))
    for text in ["total", "total,blue", "random,red", "blue,total", "success,total,red", "red"]:
        strategy, expected = parse_strategy(text), Counter()
        for roll, count in rolls.items():
            keeps = liked_keeps(rules, strategy, roll)
            for keep, ways in keeps.items():
                expected[read_keep(keep)] += Fraction(count * ways, 3**5 * sum(keeps.values()))
        assert kept_readings(rules, strategy).chances() == expected, text


@pytest.mark.parametrize("dice", ["red = 3, blue = 3", "red = 1, blue = 4", "red = 0, blue = 3"])
def test_swept_leans_equal_listed_ones(dice):
    rules = pool(f"{dice}, sides = 5", "from = 7")
    assert Weighted.of(sweeps.lean_menus(rules, rules.dice.pool)) == lean_menus(rules)


def test_a_big_pool_is_swept_or_refused():
    rules = pool("red = 10, blue = 10, sides = 20")
    totals = kept_readings(rules, parse_strategy("total,red")).by(lambda kept: kept.total)
    assert totals.chances()[40] == 1 - Fraction(19, 20) ** 20 - Fraction(19, 20) ** 19
    with pytest.raises(LimitError, match="Start the strategy with total"):
        kept_readings(rules, parse_strategy("success"))
    with pytest.raises(LimitError, match="too many rolls"):
        menus(rules, lambda kept: kept.total)


@pytest.mark.parametrize(
    ("text", "words"), [("totl", 'Did you mean "total"'), (" ,", "empty"), ("hits", "count hits")]
)
def test_a_bad_strategy_is_refused(text, words):
    with pytest.raises(UnreadableError, match=words):
        parse_strategy(text, house())
