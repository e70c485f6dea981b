"""Estimates of whole games, from random play."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from splitdice.analysis.simulation.duels import BEST
from splitdice.analysis.simulation.run import Simulation, simulate_duel, simulate_stories
from splitdice.api.game import Game, rules_of
from splitdice.errors import UnreadableError
from splitdice.text import folded


def simulate(
    game: Game | str | Path,
    strategy: str | Sequence[str] = "total",
    *,
    stories: int | None = None,
    pool: str | None = None,
    keep: int | None = None,
    players: int | None = None,
    max_rolls: int | None = None,
    divider: str | None = None,
    answers: Mapping[str, str] | None = None,
    actions: Sequence[str] = (),
    start: Mapping[str, int] | None = None,
    seed: int | None = None,
    move: str | Sequence[str] | None = None,
    inputs: Mapping[str, int | str] | None = None,
    reroll: str | None = None,
    duel: Sequence[str | Path] | None = None,
    others: str | None = None,
) -> Simulation:
    """Estimate how whole games go by playing `stories` of them, or as many as take seconds.

    Given several strategies, the seats take them in turn. `answers` fixes the reply to a game's
    own questions, `actions` such as `spend light=1` are taken before each roll, and `start` sets
    every character's tracks. `move` is a move or a cycle of them, `inputs` sets its inputs, and
    `reroll` says when to take a reroll. Each estimate has a `value`, and the `low` and `high` of
    its 95% confidence interval.

    A strategy may be `best:AIM`, which is solved where it can be, and otherwise looks ahead. The
    other seats may then `oppose` or `help` the first, as `others` says.

    With `duel`, each story is a duel between two ready characters or character files. With
    the strategy `best:win`, both play to win.

    >>> found = simulate("fight-the-machine", "blue", stories=1000, seed=1)
    >>> found.method, found.endings["blue"].value, found.rolls.value
    ('simulated', 1.0, 5.0)
    >>> duel = simulate("skirmish", "hits", answers={"split": "6/0"}, stories=20, seed=1)
    >>> list(duel.outcomes)[0]
    'Seat 1 wins the skirmish'
    """
    strategies = [strategy] if isinstance(strategy, str) else list(strategy)
    if duel:
        rest = (others, pool, keep, players, divider, actions, start, move, inputs, reroll)
        named = {*map(folded, strategies)}
        if any(rest) or named not in ({"total"}, {BEST}):
            raise UnreadableError(
                "A duel between sheets takes only a number of stories, a limit on rolls, a seed, "
                f"settings, answers such as attack=3/1, and the strategy {BEST}. Leave out the "
                "rest."
            )
        return simulate_duel(
            rules_of(game),
            duel,
            is_best=BEST in named,
            stories=stories,
            max_rolls=max_rolls,
            answers=answers,
            seed=seed,
        )
    return simulate_stories(
        rules_of(game),
        strategies,
        stories=stories,
        players=players,
        max_rolls=max_rolls,
        answers=answers,
        actions=[actions] if isinstance(actions, str) else actions,
        seed=seed,
        move=move,
        inputs=inputs,
        start=start,
        reroll=reroll,
        pool=pool,
        keep=keep,
        divider=divider,
        others=others,
    )
