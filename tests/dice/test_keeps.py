from collections import Counter
from itertools import combinations, product
from random import SystemRandom

from hypothesis import given
from hypothesis import strategies as st

from splitdice.dice.die import Die, generator, ordered, spelled
from splitdice.dice.leans import lean_of
from splitdice.dice.pool import split_pool
from splitdice.dice.typed import read_dice
from splitdice.mechanics.keeps import distinct_keeps, listed_keeps


def test_the_worked_example():
    keeps = listed_keeps(read_dice("B2 B3 R3 R5"), 2, None, True)
    assert {spelled(keep): (sum(die.face for die in keep), lean_of(keep)) for keep in keeps} == {
        "B2 B3": (5, "blue-pair"),
        "B2 R3": (5, "red-high"),
        "B2 R5": (7, "red-high"),
        "B3 R3": (6, "tie"),
        "B3 R5": (8, "red-high"),
        "R3 R5": (8, "red-pair"),
    }


def test_how_many_options_the_rolls_offer():
    sizes = Counter()
    for faces in product(range(1, 7), repeat=4):
        dice = ordered(map(Die, ["blue", "blue", "red", "red"], faces))
        sizes[len(listed_keeps(dice, 2, None, True))] += 1
    assert sizes == {3: 6 * 6, 4: 2 * 6 * 30, 6: 30 * 30}


@given(st.integers(0, 5), st.integers(1, 5), st.integers(1, 6), st.integers())
def test_distinct_keeps_match_brute_force(blue, red, count, seed):
    dice = split_pool(blue, red, sides=3).roll(generator(seed))
    assert list(distinct_keeps(dice, count)) == sorted(set(combinations(dice, count)))


@given(st.integers(3, 50), st.integers())
def test_a_big_pool_offers_a_short_list_with_the_best_keeps(size, seed):
    dice = split_pool(size, size).roll(generator(seed))
    keeps = listed_keeps(dice, size, 4, True)
    assert len(keeps) <= 10
    assert {0, size} <= {sum(die.colour == "red" for die in keep) for keep in keeps}
    best = max(sum(die.face for die in keep) for keep in keeps)
    assert best == sum(sorted(die.face for die in dice)[size:])


def test_dice_come_from_the_system_unless_seeded():
    assert isinstance(generator(), SystemRandom)
    assert split_pool(9, 9).roll(generator(0)) == split_pool(9, 9).roll(generator(0))
