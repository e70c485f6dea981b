from collections import Counter
from itertools import combinations, product
from random import SystemRandom

from hypothesis import given
from hypothesis import strategies as st

from splitdice.dice.die import Die, Pool, generator, ordered, spelled
from splitdice.dice.keeps import cuts, distinct_keeps, offered_keeps, read_keep
from splitdice.dice.notation import read_dice


def test_the_worked_example():
    keeps = offered_keeps(read_dice("B2 B3 R3 R5"), 2)
    assert {spelled(keep): read_keep(keep)[:2] for keep in keeps} == {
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
        sizes[len(offered_keeps(dice, 2))] += 1
    assert sizes == {3: 6 * 6, 4: 2 * 6 * 30, 6: 30 * 30}


@given(st.integers(0, 5), st.integers(1, 5), st.integers(1, 6), st.integers())
def test_distinct_keeps_match_brute_force(blue, red, count, seed):
    dice = Pool(blue, red, sides=3).roll(generator(seed))
    assert list(distinct_keeps(dice, count)) == sorted(set(combinations(dice, count)))


@given(st.integers(3, 50), st.integers())
def test_a_big_pool_offers_a_short_list_with_the_best_keeps(size, seed):
    dice = Pool(size, size).roll(generator(seed))
    readings = [read_keep(keep, 4) for keep in offered_keeps(dice, size, 4)]
    assert len(readings) <= 10
    assert {0, size} <= {reading.red.dice for reading in readings}
    assert max(r.total for r in readings) == sum(sorted(die.face for die in dice)[size:])


def test_cuts_that_look_alike_come_once():
    assert len(cuts(read_dice("B2 B3 R3 R5"))) == 3
    assert len(cuts(read_dice("B1 B1 R6 R6"))) == 2


def test_dice_come_from_the_system_unless_seeded():
    assert isinstance(generator(), SystemRandom)
    assert Pool(9, 9).roll(generator(0)) == Pool(9, 9).roll(generator(0))
