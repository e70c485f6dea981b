"""The odds of one move, against Icepool. Our clock includes reading and checking the rules file,
except in the rows that say otherwise."""

import sys
import tempfile
from fractions import Fraction
from functools import cache, partial
from pathlib import Path

from harness import Row, arguments, compare, duration, hardware, print_table, timed

SIZE = 20
MARKED = """
format = 2
title = "Marked dice"
[moves.roll]
dice.plain = { count = 25, sides = 10 }
dice.marked = { count = 5, sides = 10 }
total = "count(all, 6, 10)"
bands = [
    { name = "messy", if = "count(all, 10) >= 2 and count(marked, 10) >= 1" },
    { name = "clean" },
]
"""
MIXED = """
format = 2
title = "Five sizes"
[moves.roll]
total = "sum(highest(all, 3))"
[moves.roll.dice]
d4 = { count = 4, sides = 4 }
d6 = { count = 4, sides = 6 }
d8 = { count = 4, sides = 8 }
d10 = { count = 4, sides = 10 }
d12 = { count = 4, sides = 12 }
"""
CHALLENGE = """
format = 2
title = "An action die against two challenge dice"
tracks = { edge = { start = 1 }, iron = { start = 3 } }
[moves.act]
inputs.stat = { tracks = ["edge", "iron"] }
dice = { action = { sides = 6 }, challenge = { count = 2, sides = 10 } }
reroll = { pick = true }
let.score = "min(sum(action) + stat, 10)"
total = "count(challenge, 1, score - 1)"
bands = [
    { name = "none beaten", to = 0 },
    { name = "one beaten", to = 1, success = true },
    { name = "both beaten", success = true },
]
"""


def from_a_file(source, read, *, read_first=False, **keywords):
    from splitdice import load_game, odds

    folder = tempfile.TemporaryDirectory()
    (path := Path(folder.name) / "rules.toml").write_text(source)
    game = load_game(path) if read_first else path
    return lambda: folder and read(odds(game, **keywords))


def chances(die):
    return {outcome: Fraction(n, die.denominator()) for outcome, n in die.items()}


def our_marked(**how):
    return from_a_file(
        MARKED, lambda found: {"hits": found.total, "messy": found.bands["messy"]}, **how
    )


def icepool_vectors():
    """Each die is a vector of its hit, its ten and its marked ten."""
    import icepool

    def die(marked):
        return icepool.d10.map(
            lambda face: icepool.Vector((int(face >= 6), int(face == 10), marked * (face == 10)))
        )

    def work():
        summed = 25 @ die(0) + 5 @ die(1)
        messy = summed.map(lambda counts: counts[1] >= 2 and counts[2] >= 1)
        return {"hits": chances(summed.marginals[0]), "messy": chances(messy)[True]}

    return work


def icepool_apart():
    """The fastest that we found: the designer sees that the two questions come apart."""
    import icepool

    def work():
        ten = icepool.Die({0: 9, 1: 1})
        messy = icepool.map(lambda plain, own: own >= 1 and plain + own >= 2, 25 @ ten, 5 @ ten)
        return {"hits": chances(30 @ icepool.Die([0, 1])), "messy": chances(messy)[True]}

    return work


def our_mixed(**how):
    return from_a_file(MIXED, lambda found: found.total, **how)


def icepool_mixed():
    import icepool

    def work():
        pool = icepool.Pool({icepool.d(sides): 4 for sides in (4, 6, 8, 10, 12)})
        return chances(pool.highest(3).sum())

    return work


def our_warm_mixed():
    """Another file has been read, as on a server."""
    our_marked()()
    return our_mixed()


def icepool_warm_mixed():
    import icepool

    icepool_apart()()
    icepool.d(3).pool(2).highest(1).sum()
    return icepool_mixed()


def our_reroll():
    return from_a_file(CHALLENGE, lambda found: found.value, best="total")


def icepool_reroll(remembered=lambda mean: mean):
    """For each roll, the best mean of the eight choices of dice to roll again."""
    from itertools import product

    import icepool

    dice = (icepool.d6, icepool.d10, icepool.d10)

    def beaten(action, first, second):
        score = min(action + 1, 10)
        return (first < score) + (second < score)

    @remembered
    def mean(staying):
        thrown = (face or die for face, die in zip(staying, dice, strict=True))
        return icepool.map(beaten, *thrown).mean()

    def best(*faces):
        return max(map(mean, product(*((face, None) for face in faces))))

    return lambda: icepool.map(best, *dice).mean()


def icepool_cached_reroll():
    return icepool_reroll(cache)


def icepool_parted_reroll():
    """The fastest that we found: the designer sees that each challenge die has its own mean."""
    from icepool import Die, d6, d10, map

    @cache
    def most(action, challenge):
        score = (Die([action]) if action else d6) + 1
        return max((score > challenge).probability(True), again(action))

    @cache
    def again(action):
        return ((Die([action]) if action else d6) + 1 > d10).probability(True)

    def best(action, first, second):
        return max(most(one, first) + most(one, second) for one in (action, None))

    return lambda: map(best, d6, d10, d10).mean()


def our_pool(*, read_first=False):
    from splitdice import load_game, odds

    game = load_game("dice-pool", {"size": SIZE}) if read_first else None

    def work():
        found = odds(game or load_game("dice-pool", {"size": SIZE}), "total,blue")
        return {"hits": found.hits, "reds": found.reds}

    return work


def icepool_pool():
    """One sorted pool, in which a blue face ranks just above the same red face.

    Each answer is a sum of its own, which beats their joint distribution, an evaluator over two
    pools, and `keep_outcomes`.
    """
    import icepool

    def work():
        red, blue = icepool.d6 * 2, icepool.d6 * 2 + 1
        kept = icepool.Pool({red: SIZE, blue: SIZE}).highest(SIZE)
        reds = kept.sum(lambda rank: 1 - rank % 2)
        hits = (icepool.d6 >= 4).pool(2 * SIZE).highest(SIZE).sum()
        return {"hits": chances(hits), "reds": chances(reds)}

    return work


TENS = "30 d10, five marked: hits, and two tens with one marked"
HIGHEST = "the highest three of four each of d4, d6, d8, d10 and d12"
REROLL = "`--best total` for a d6 against 2d10, rerolling any once"
POOL = f"exact `dice-pool` odds, size {SIZE}, `total,blue`"
READ = "the same, with the rules read beforehand"
FASTEST = "icepool, our fastest"
ROWS = [
    Row("marked", TENS, our_marked, icepool_vectors, "icepool, summing vectors", 10),
    Row("apart", "the same", our_marked, icepool_apart, FASTEST, 2),
    Row("apart-read", READ, partial(our_marked, read_first=True), icepool_apart, FASTEST, 2),
    Row("mixed", HIGHEST, our_mixed, icepool_mixed, "icepool, `Pool.highest`", 2),
    Row("mixed-read", READ, partial(our_mixed, read_first=True), icepool_mixed, "the same", 2),
    Row("warm", "the same, as a second file", our_warm_mixed, icepool_warm_mixed, "the same", 2),
    Row("reroll", REROLL, our_reroll, icepool_reroll, "icepool, nested `map`", 5),
    Row("cached", "the same", our_reroll, icepool_cached_reroll, "icepool, each mean cached", 2),
    Row("parted", "the same", our_reroll, icepool_parted_reroll, FASTEST, 2),
    Row("pool", POOL, our_pool, icepool_pool, "icepool", 2),
    Row("loaded", READ, partial(our_pool, read_first=True), icepool_pool, "icepool", 50),
]


def our_marked_at_the_limit():
    source = MARKED.replace("count = 25", "count = 167").replace("count = 5", "count = 33")
    return from_a_file(source, lambda found: found.mean)


def our_mixed_at_the_limit():
    return from_a_file(MIXED.replace("count = 4", "count = 40"), lambda found: found.mean)


def growth(*, runs, cpu):
    """The same questions of 200 dice, which is the most that a roll can have."""
    for question, dice, side in [
        ("marked tens", 30, our_marked),
        ("marked tens", 200, our_marked_at_the_limit),
        ("the highest three", 20, our_mixed),
        ("the highest three", 200, our_mixed_at_the_limit),
    ]:
        timing = timed(side, runs=runs, cpu=cpu)
        yield [question, str(dice), duration(timing.seconds), f"{timing.megabytes:,.0f} MB"]


if __name__ == "__main__":
    given = arguments([*(row.name for row in ROWS), "growth"], __doc__)
    print(f"{hardware()}\n")
    held = compare([row for row in ROWS if row.name in given.names], runs=given.runs, cpu=given.cpu)
    if "growth" in given.names:
        print()
        print_table(["question", "dice", "time", "memory"], growth(runs=given.runs, cpu=given.cpu))
    sys.exit(0 if held else 1)
