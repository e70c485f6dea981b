"""The solver against Storm on the same questions, and how its time grows with the states.

Our clock covers one call of the API, from reading the rules file to the answer.
"""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path

from harness import Row, arguments, compare, duration, hardware, print_table, timed

# The product imports these only when it first needs them, and imports are not timed.
LAZY = ("scipy.sparse.csgraph", "scipy.sparse.linalg")
MOST_GROWTH = 1.25
"""How much the time or the memory per state may rise from the smallest game to the largest."""
EMBERS, SPELLED_OUT = (
    Path(__file__).with_name("rules") / f"{n}.toml" for n in ("embers", "machine")
)


def our_arc(game, strategy, *, exact=False, lengths=False, **settings):
    from splitdice import arc, load_game

    list(map(import_module, LAZY))

    def work():
        story = arc(load_game(game, settings), strategy, exact=exact)
        return story.lengths.median if lengths else {**story.endings, "rolls": story.rolls}

    return work


def our_best(game, aim, *, exact=False, **settings):
    from splitdice import best, load_game

    list(map(import_module, LAZY))
    return lambda: best(load_game(game, settings), aim, exact=exact).value


def storm_arc(game, strategy, **settings):
    import storm_peer

    from splitdice.games.catalogue import load_rules

    return storm_peer.exact_arc(load_rules(game, settings), strategy)


def storm_best(game, aim, *, exact=False, **settings):
    import storm_peer

    from splitdice.games.catalogue import load_rules

    return storm_peer.best(load_rules(game, settings), aim, exact=exact)


def best_row(name, question, target, game, aim, *, megabytes=float("inf"), **options):
    ours, theirs = (partial(side, game, aim, **options) for side in (our_best, storm_best))
    peer = "stormpy, exact" if options.get("exact") else "stormpy"
    return Row(name, question, ours, theirs, peer, target, megabytes=megabytes)


MACHINE = "fight-the-machine"
ROWS = [
    Row(
        "arc",
        f"exact endings and mean length, `{MACHINE}`, goal 100, `total,blue`",
        partial(our_arc, MACHINE, "total,blue", exact=True, goal=100),
        partial(storm_arc, MACHINE, "total,blue", goal=100),
        "stormpy, exact",
        target=25,
    ),
    best_row(
        "best", "`--best successes`, goal 300", 25, MACHINE, "successes", goal=300, megabytes=150
    ),
    best_row(
        "best-exact",
        "`--best successes --exact`, goal 100",
        20,
        MACHINE,
        "successes",
        goal=100,
        exact=True,
    ),
    best_row(
        "loops",
        "`mutant-angst`, `mixed=higher`, goal 1,000, `--best shortest`",
        2,
        "mutant-angst",
        "shortest",
        goal=1000,
        mixed="higher",
    ),
    best_row(
        "spend",
        "`embers.toml`, 60 by 100 by 7 states with dice to spend, `--best ending:legend`",
        10,
        EMBERS,
        "ending:legend",
    ),
    Row(
        "spelled",
        f"`{MACHINE}` spelled out with `effects`, goal 600, `--best successes`",
        partial(our_best, SPELLED_OUT, "successes", goal=600),
        partial(our_best, MACHINE, "successes", goal=600),
        "the built-in game",
        target=0.67,
    ),
]

GROWTH = {
    f"`{MACHINE}`, with all lengths": (
        partial(our_arc, MACHINE, "total", lengths=True),
        {goal**2: {"goal": goal} for goal in (316, 1000)},
    ),
    f"`{MACHINE}` spelled out, `--best successes`": (
        partial(our_best, SPELLED_OUT, "successes"),
        {goal**2: {"goal": goal} for goal in (600, 1900)},
    ),
    "`embers.toml`, `--best ending:legend`": (
        partial(our_best, EMBERS, "ending:legend"),
        {
            falls * goal * 7: {"falls": falls, "goal": goal}
            for falls, goal in ((60, 100), (190, 316))
        },
    ),
    "`mutant-angst`, `mixed=higher`, `--best shortest`": (
        partial(our_best, "mutant-angst", "shortest", mixed="higher"),
        {2 * goal - 1: {"goal": goal} for goal in (10_000, 100_000)},
    ),
}


def growth(runs, cpu):
    """Print the time and the memory per state as games grow tenfold. True if neither rises."""
    linear = []

    def rows():
        for question, (side, sizes) in GROWTH.items():
            each, sides = [], [partial(side, **settings) for settings in sizes.values()]
            # The sizes take turns, so that a slow spell of the machine does not look like growth.
            rounds = [[timed(one, runs=1, cpu=cpu) for one in sides] for _ in range(min(runs, 3))]
            for states, timings in zip(sizes, zip(*rounds, strict=True), strict=True):
                _, seconds, megabytes = min(timings, key=lambda timing: timing.seconds)[:3]
                each.append((seconds / states, megabytes / states))
                per_state = f"{each[-1][0] * 1e9:,.0f} ns"
                yield question, f"{states:,}", duration(seconds), per_state, f"{megabytes:,.0f} MB"
            linear.extend(large <= small * MOST_GROWTH for small, large in zip(*each, strict=True))

    print_table(["question", "states", "time", "per state", "peak memory"], rows())
    return all(linear)


if __name__ == "__main__":
    given = arguments([*(row.name for row in ROWS), "growth"], __doc__)
    print(hardware())
    held = True
    if chosen := [row for row in ROWS if row.name in given.names]:
        print()
        held &= compare(chosen, runs=given.runs, cpu=given.cpu)
    if "growth" in given.names:
        print()
        held &= growth(given.runs, given.cpu)
    sys.exit(0 if held else 1)
