"""Simulated stories a second: beside a plain loop over d20, and for moves of other kinds.

Our clock covers reading the rules file too.
"""

import math
import sys
from functools import partial

from harness import arguments, duration, hardware, print_table, timed

GOAL = 10
OUR_STORIES = 10_000_000
THEIR_STORIES = 10_000
RATIO_TARGET = 1_000
SMALL_TARGET = 1_000_000

DIVE = """
format = 2
title = "Dive"
tracks.depth = { max = 5, at_max = "pearl" }
tracks.air = { start = 4, max = 4, at_min = "drowned" }

[moves.dive]
inputs.gulps = { max = "air - 1", chosen = true }
dice.plain.count = "2 + gulps"
reroll.hold.plain = [6]
keep = 2
slots = ["pace", "care"]
total = "pace"
bands = [{ name = "down", from = 4, success = true }, { name = "stuck" }]
effects = [{ change = { depth = "success", air = "-gulps - (care < 3 + rerolls)" } }]

[moves.float]
dice.plain.sides = 4
effects = [{ change.air = "total > 2" }]
"""
DIVING = {"move": "dive,dive,float", "inputs": {"gulps": "air > 3"}, "reroll": "not success"}
HORDE = DIVE.replace('"2 + gulps"', "30").replace("keep = 2", "keep = 10")
HORDE = HORDE.replace(
    'slots = ["pace", "care"]', 'let = { pace = "sum(all) // 14", care = "min(all) - 2" }'
)

# Each row's question, its game, its keywords, and the rate that it must reach.
ROWS = {
    "machine": (
        "`fight-the-machine`, `total,blue`",
        "fight-the-machine",
        {"strategy": "total,blue", "stories": OUR_STORIES},
        SMALL_TARGET,
    ),
    "moves": (
        "two moves with an input, a reroll and slots, which read the tracks",
        DIVE,
        {"strategy": "success,most:change.air", "stories": 3_000_000, **DIVING},
        SMALL_TARGET,
    ),
    "rolled": (
        "ten kept of 30 dice, each of them rolled",
        HORDE,
        {"strategy": "most:sum(all)", "stories": 500},
        0,
    ),
    "table": (
        "`skirmish`",
        "skirmish",
        {"strategy": "hits", "stories": 200_000},
        17_000,
    ),
    "duel": (
        "a `force-saga` duel",
        "force-saga",
        {"duel": ("The Pilot", "The Seer"), "stories": 10_000},
        2_700,
    ),
}


def ours(row):
    import numpy.random  # noqa: F401
    import scipy.special  # noqa: F401

    import splitdice.games.plain  # noqa: F401
    from splitdice.api.game import Game, load_game
    from splitdice.api.simulate import simulate
    from splitdice.games.catalogue import rules_from

    _, game, keywords, _ = ROWS[row]

    def work():
        loaded = Game(rules_from(game, row)) if "\n" in game else load_game(game)
        found = simulate(loaded, seed=1, **keywords)
        return {"rolls": found.rolls.value} | {end: p.value for end, p in found.endings.items()}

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


def main():
    given = arguments(list(ROWS), __doc__)
    print(f"{hardware()}\n")
    lines, verdicts = [], []
    for row in given.names:
        question, _, keywords, target = ROWS[row]
        timing = timed(partial(ours, row), runs=given.runs, cpu=given.cpu)
        rate, beside = keywords["stories"] / timing.seconds, ""
        verdicts.append("met" if rate >= target else "MISSED")
        if row == "machine":
            theirs = timed(d20_stories, runs=given.runs, cpu=given.cpu)
            their_rate = THEIR_STORIES / theirs.seconds
            beside = f"a loop over d20: {their_rate:,.0f}, so {rate / their_rate:,.0f}x"
            if not within_noise(timing.answer, theirs.answer):
                verdicts[-1] = "ANSWERS DIFFER"
            elif rate < RATIO_TARGET * their_rate:
                verdicts[-1] = f"MISSED {RATIO_TARGET:,}x"
        took = f"{duration(timing.seconds)}, {timing.megabytes:,.0f} MB"
        goal = f"{target:,}: {verdicts[-1]}" if target else ""
        lines.append(
            [question, f"{timing.answer['rolls']:.1f}", took, f"{rate:,.0f}", beside, goal]
        )
    print_table(["simulated", "rolls a story", "run", "stories a second", "peer", "target"], lines)
    sys.exit(0 if set(verdicts) == {"met"} else 1)


if __name__ == "__main__":
    main()
