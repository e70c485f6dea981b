"""The solver against Storm on the same questions, and how its time grows with the states.

Our clock covers everything after the rules file is read, collapsing the dice included.
"""

import sys
from functools import partial
from importlib import import_module

from harness import Row, arguments, compare, duration, hardware, print_table, timed

# The product imports these only when it first needs them, and imports are not timed.
LAZY = ("splitdice.games.split", "scipy.sparse.csgraph", "scipy.sparse.linalg")
MOST_GROWTH = 1.25
"""How much the time per state may rise from the smallest game to the largest, for noise."""


def loaded(game, **settings):
    from splitdice.games.catalogue import load_rules

    for module in LAZY:
        import_module(module)
    return load_rules(game, settings)


def our_arc(game, strategy, *, exact=False, lengths=False, **settings):
    from splitdice import Game, arc

    ready = Game(loaded(game, **settings))

    def work():
        story = arc(ready, strategy, exact=exact)
        return story.lengths.median if lengths else {**story.endings, "rolls": story.rolls}

    return work


def our_best(game, aim, *, exact=False, **settings):
    from splitdice import Game, best

    ready = Game(loaded(game, **settings))
    return lambda: best(ready, aim, exact=exact).value


def storm_arc(game, strategy, **settings):
    import storm_peer

    return storm_peer.exact_arc(loaded(game, **settings), strategy)


def storm_best(game, aim, *, exact=False, **settings):
    import storm_peer

    return storm_peer.best(loaded(game, **settings), aim, exact=exact)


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
]

GROWTH = {
    f"`{MACHINE}`, with all lengths": (
        partial(our_arc, MACHINE, "total", lengths=True),
        {goal: goal**2 for goal in (250, 500, 1000)},
    ),
    f"`{MACHINE}`, `--best successes`": (
        partial(our_best, MACHINE, "successes"),
        {goal: goal**2 for goal in (250, 500, 1000)},
    ),
    "`mutant-angst`, `mixed=higher`, `--best shortest`": (
        partial(our_best, "mutant-angst", "shortest", mixed="higher"),
        {goal: 2 * goal - 1 for goal in (6_250, 25_000, 100_000)},
    ),
}


def growth(runs, cpu):
    """Print the time per state as games grow. True if it does not rise."""
    linear = []

    def rows():
        for question, (side, sizes) in GROWTH.items():
            each, sides = [], [partial(side, goal=goal) for goal in sizes]
            # The sizes take turns, so that a slow spell of the machine does not look like growth.
            rounds = [[timed(one, runs=1, cpu=cpu).seconds for one in sides] for _ in range(runs)]
            for states, seconds in zip(
                sizes.values(), map(min, zip(*rounds, strict=True)), strict=True
            ):
                each.append(seconds / states)
                yield question, f"{states:,}", duration(seconds), f"{each[-1] * 1e9:,.0f} ns"
            linear.append(each[-1] <= each[0] * MOST_GROWTH)

    print_table(["question", "states", "time", "per state"], rows())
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
