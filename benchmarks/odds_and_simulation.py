"""A big hit pool against Icepool, and simulated stories against a plain loop over d20.

Our clock covers everything after the rules file is read.
"""

import math
import sys
from fractions import Fraction

from harness import Row, arguments, compare, hardware, print_table, timed

SIZE = 20
GOAL = 10
OUR_STORIES = 10_000_000
THEIR_STORIES = 10_000
STORIES_TARGET = 1_000


def our_pool():
    from splitdice.api.game import load_game
    from splitdice.api.odds import odds

    game = load_game("dice-pool", {"size": SIZE})

    def work():
        found = odds(game, "total,blue")
        return {"hits": found.hits, "reds": found.reds}

    return work


def icepool_pool():
    """One sorted pool, in which a blue face ranks just above the same red face.

    Each answer is a sum of its own, which beats their joint distribution, an evaluator over two
    pools, and `keep_outcomes`.
    """
    import icepool

    def chances(die):
        return {n: Fraction(die.quantity(n), die.denominator()) for n in range(SIZE + 1)}

    def work():
        red, blue = icepool.d6 * 2, icepool.d6 * 2 + 1
        kept = icepool.Pool({red: SIZE, blue: SIZE}).highest(SIZE)
        reds = kept.sum(lambda rank: 1 - rank % 2)
        hits = (icepool.d6 >= 4).pool(2 * SIZE).highest(SIZE).sum()
        return {"hits": chances(hits), "reds": chances(reds)}

    return work


def our_stories():
    import numpy.random  # noqa: F401
    import splitdice.games.split  # noqa: F401

    from splitdice.api.game import load_game
    from splitdice.api.odds import simulate

    game = load_game("fight-the-machine", {"goal": GOAL})

    def work():
        found = simulate(game, "total,blue", stories=OUR_STORIES, seed=1)
        return {"blue": found.endings["blue"].value, "rolls": found.rolls.value}

    return work


def d20_stories():
    """The expression is parsed once, and one call rolls all four dice."""
    import random

    import d20

    def points(first, second):
        """The red and blue points of a pair of (face, is blue) dice."""
        if first[1] == second[1]:
            return (0, 2) if first[1] else (2, 0)
        red, blue = (second, first) if first[1] else (first, second)
        return int(red[0] >= blue[0]), int(blue[0] >= red[0])

    def work():
        random.seed(1)
        roller, expression = d20.Roller(), d20.parse("4d6")
        rolls = blue_endings = 0
        for _ in range(THEIR_STORIES):
            red = blue = 0
            while red < GOAL and blue < GOAL:
                faces = [die.number for die in roller.roll(expression).expr.roll.values]
                more_red, more_blue = points(*sorted(zip(faces, (0, 0, 1, 1), strict=True))[2:])
                red, blue, rolls = red + more_red, blue + more_blue, rolls + 1
            blue_endings += red < GOAL
        return {"blue": blue_endings / THEIR_STORIES, "rolls": rolls / THEIR_STORIES}

    return work


def within_noise(ours, theirs):
    """Whether the estimates are within four standard errors of the smaller sample."""
    spreads = {"blue": 0.5, "rolls": 2.0}
    return all(
        abs(ours[name] - theirs[name]) < 4 * spread / math.sqrt(THEIR_STORIES)
        for name, spread in spreads.items()
    )


def compare_stories(*, runs, cpu):
    """Print both rates. True if the estimates agree and the target is met."""
    ours, theirs = (timed(side, runs=runs, cpu=cpu) for side in (our_stories, d20_stories))
    our_rate, their_rate = OUR_STORIES / ours.seconds, THEIR_STORIES / theirs.seconds
    verdict = "agree" if our_rate >= STORIES_TARGET * their_rate else "agree, target missed"
    if not within_noise(ours.answer, theirs.answer):
        verdict = "ANSWERS DIFFER"
    row = [
        "simulated `fight-the-machine` stories a second, `total,blue`",
        f"{our_rate:,.0f}, {ours.megabytes:,.0f} MB",
        "a loop over d20",
        f"{their_rate:,.0f}, {theirs.megabytes:,.0f} MB",
        f"{our_rate / their_rate:,.0f}x",
        f"{STORIES_TARGET:,}x",
        verdict,
    ]
    print_table(["question", "splitdice", "peer", "its rate", "ratio", "target", "answers"], [row])
    return verdict == "agree"


if __name__ == "__main__":
    given = arguments(["pool", "stories"], __doc__)
    print(f"{hardware()}\n")
    held = True
    if "pool" in given.names:
        question = f"exact `dice-pool` odds, size {SIZE}, `total,blue`"
        row = Row("pool", question, our_pool, icepool_pool, "icepool", target=50)
        held &= compare([row], runs=given.runs, cpu=given.cpu)
        print()
    if "stories" in given.names:
        held &= compare_stories(runs=given.runs, cpu=given.cpu)
    sys.exit(0 if held else 1)
