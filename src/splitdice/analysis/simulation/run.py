"""Plan a simulation, size it from a few trial stories, run it, and state what it found."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice
from math import gcd
from random import Random, SystemRandom
from typing import Any, TypeAlias

import numpy as np

from splitdice.analysis.roll.dividers import DIVIDER_TEXTS, parse_divider
from splitdice.analysis.roll.pools import pool_notation, with_pool
from splitdice.analysis.roll.strategy import Strategy
from splitdice.analysis.simulation.actions import Routine, read_action
from splitdice.analysis.simulation.estimates import Estimate, Tallies, Tally, mean, share
from splitdice.analysis.simulation.players import Players
from splitdice.analysis.simulation.solo import SoloStories
from splitdice.analysis.simulation.tables import TableStories
from splitdice.analysis.solver.lengths import Span
from splitdice.analysis.solver.solo import starting
from splitdice.engine.game import Game
from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.games.catalogue import game_for
from splitdice.rulebook.rules import Rules
from splitdice.text import counted

Progress: TypeAlias = Callable[[float, int], None]
"""Told how many stories are done, and of how many."""

MOST_ROLLS = 1_000_000
SESSION_ROLLS = 20
"""The length of a story in a game that has no ending."""
_STORIES_TO_MEET_EVERY_QUESTION = 200


@dataclass(frozen=True, kw_only=True)
class SeatEstimates:
    """What becomes of the character in one seat."""

    strategy: str
    endings: dict[str, Estimate]
    stages: dict[str, Estimate]
    """The share who reach each stage, named as `track: stage`."""
    successes: Estimate
    """The mean number of keeps that succeed in a story."""
    tracks: dict[str, Estimate]
    """Each of its own tracks' mean value when the story stops."""


@dataclass(frozen=True, kw_only=True)
class Simulation:
    """Estimates from random play. A story is one whole game, of one player or of several."""

    strategy: str
    seed: int
    stories: int
    max_rolls: int
    assumptions: list[str]
    endings: dict[str, Estimate]
    """The share of all characters who reach each ending, likeliest first."""
    never: Estimate
    """The share of stories that had not ended after `max_rolls`."""
    rolls: Estimate | None
    """The mean rolls of the stories that ended, or None if none did."""
    lengths: dict[int, float]
    """The share of all stories that ended on each roll."""
    outcomes: dict[str, Estimate]
    """How the whole game came out, where it has a result of its own."""
    shared: dict[str, Estimate]
    """Each shared track's mean value when the story stops."""
    values: dict[str, dict[int, float]]
    """For each track, the share of all characters or tables that stop on each value."""
    seats: list[SeatEstimates]
    method: str = "simulated"

    def ended_by(self, fraction: float) -> int | None:
        """The roll by which `fraction` of all stories have ended, or None if so many did not."""
        at = bisect_left(list(accumulate(self.lengths.values())), fraction - 1e-12)
        return list(self.lengths)[at] if at < len(self.lengths) else None

    def binned(self, count: int) -> list[Span]:
        """The lengths in at most `count` even spans, without the longest 0.1% of stories."""
        if not self.lengths:
            return []
        # Where everyone rolls each round, only whole rounds happen, and so a span holds them.
        unit, first = gcd(*self.lengths), min(self.lengths)
        last = self.ended_by(0.999 * (1 - self.never.value)) or first
        width = unit * ((last - first) // (unit * count) + 1)
        shares = dict.fromkeys(range(first, last + 1, width), 0.0)
        for rolls, chance in self.lengths.items():
            if (low := rolls - (rolls - first) % width) in shares:
                shares[low] += chance
        return [Span(low, low + width - unit, chance) for low, chance in shares.items()]


def simulate_stories(
    rules: Rules,
    strategies: Sequence[Strategy] = (Strategy(),),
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
    progress: Progress | None = None,
) -> Simulation:
    """Play `stories` games, or as many as take a few seconds. Seats take `strategies` in turn."""
    if pool is not None or keep is not None:
        if rules.flow == "duel" or rules.procedure == "lesson":
            raise UnreadableError(
                f"{rules.title} makes its own pools. Leave out --pool and --keep."
            )
        rules = with_pool(rules, pool, keep)
    game, cutter = game_for(rules), parse_divider(divider, rules)
    seats = _seats(game, players, len(strategies))
    strategies = list(islice(cycle(strategies), seats))
    seed = SystemRandom().randrange(10**9) if seed is None else seed
    chance = Random(seed)
    alone = seats == 1 and not (answers or actions) and (game.solo_arc or cutter is not None)
    limit = _limit(game, max_rolls, seats, alone=alone)
    assumptions, table, habits = [], None, list(map(read_action, actions))
    source: SoloStories | TableStories
    if alone:
        generator = np.random.default_rng(chance.getrandbits(128))
        source = SoloStories(rules, strategies[0], cutter, starting(rules, start), limit, generator)
        if cutter:
            assumptions.append(f"The divider is {cutter}: {DIVIDER_TEXTS[cutter]}.")
        if any(isinstance(choice, tuple) for choice in rules.score.values()):
            assumptions.append("Where a keep has several effects, players pick at random.")
    else:
        table = Players(rules, strategies, cutter, answers or {}, chance)
        source = TableStories(
            game, table, Routine(habits, table), seats, starting(rules, start), limit
        )
    if max_rolls is None:
        limit = source.limit = min(limit, source.longest)
    tallies = _run(source, stories, progress)
    if table:
        assumptions += table.assumptions()
    if pool is not None or keep is not None:
        assumptions.append(
            f"Each roll is {pool_notation(rules.dice.pool)}, keeping {rules.dice.keep}."
        )
    if habits:
        assumptions.append(f"Before each roll, where allowed: {', then '.join(map(str, habits))}.")
    elif rules.flow != "split":
        stop = ", and a story stops at its first ending" if alone else ""
        assumptions.append(f"Nobody takes a side action{stop}.")
    return _estimates(tallies, strategies, seed, limit, assumptions, own_result=_has_result(game))


def can_end(game: Game[Any]) -> bool:
    """Whether the game has any ending to play to."""
    return _has_result(game) or bool(game.rules.ending_distances)


def _has_result(game: Game[Any]) -> bool:
    return type(game).outcome is not Game.outcome


def _seats(game: Game[Any], players: int | None, strategies: int) -> int:
    title, fewest, most = game.rules.title, game.min_players, game.max_players
    if game.rules.flow == "stakes":
        raise IllegalMoveError(
            f"{title} is one roll against targets, which is solved exactly. "
            "Use stakes for its odds, such as: stakes 5+ 8-"
        )
    seats = min(max(fewest, strategies), most) if players is None else players
    if not fewest <= seats <= most:
        span = f"{fewest} to {most} players" if fewest < most else counted(most, "player")
        raise IllegalMoveError(f"{title} takes {span}, not {seats:,}.")
    if not 1 <= strategies <= seats:
        raise UnreadableError(
            f"That is {counted(strategies, 'strategy', 'strategies')} for "
            f"{counted(seats, 'player')}. Give one for all, or one for each."
        )
    return seats


def _limit(game: Game[Any], max_rolls: int | None, seats: int, *, alone: bool) -> int:
    if max_rolls is not None:
        if not 1 <= max_rolls <= MOST_ROLLS:
            raise LimitError(
                f"A story can stop after 1 to {MOST_ROLLS:,} rolls, not {max_rolls:,}."
            )
        return max_rolls
    if not can_end(game):
        return SESSION_ROLLS
    ample = 10 * max(game.rules.ending_distances, default=0)
    return min(MOST_ROLLS, max(10_000, ample)) if alone else seats * max(500, ample)


def _run(
    source: SoloStories | TableStories,
    stories: int | None,
    progress: Progress | None,
) -> Tallies:
    if stories is not None and stories < 1:
        raise UnreadableError(f"Simulate at least one story, not {stories:,}.")
    if source.limit > source.longest:
        raise LimitError(
            f"Even a few stories of {source.limit:,} rolls could be past the budget. "
            f"Keep --max-rolls to {source.longest:,} or less."
        )
    report = progress or (lambda done, total: None)
    tallies = Tallies([Tally() for _ in range(source.seats)])
    trial = min(source.trial, stories or source.trial)
    source.play(trial, tallies, lambda done: report(done, stories or trial))
    each = max(1.0, tallies.work / trial)
    total = stories or max(trial, min(source.usual, _rounded(source.usual_work / each)))
    if total > source.budget / each:
        raise LimitError(
            f"{total:,} stories of this game are past the budget, which allows about "
            f"{_rounded(source.budget / each):,}. Ask for fewer, or stop them sooner with "
            "--max-rolls."
        )
    for stop in (min(total, _STORIES_TO_MEET_EVERY_QUESTION), total):
        source.play(stop - tallies.stories, tallies, lambda done: report(done, total))
        if isinstance(source, TableStories):
            source.check()
    return tallies


def _rounded(count: float) -> int:
    """Down to one significant digit."""
    scale: int = 10 ** (len(str(int(count))) - 1)
    return int(count) // scale * scale


def _spread(counts: Counter[int]) -> dict[int, float]:
    total = counts.total()
    return {value: count / total for value, count in sorted(counts.items())}


def _estimates(
    tallies: Tallies,
    strategies: Sequence[Strategy],
    seed: int,
    limit: int,
    assumptions: list[str],
    *,
    own_result: bool,
) -> Simulation:
    stories, ended = tallies.stories, tallies.lengths.total()
    values: dict[str, Counter[int]] = dict(tallies.shared)
    for name in tallies.seats[0].tracks:
        values[name] = sum((tally.tracks[name] for tally in tallies.seats), Counter())

    def shares(counts: Mapping[str, int], each: int = 1) -> dict[str, Estimate]:
        # Characters at one table are not independent, so only whole stories count as trials.
        likeliest = sorted(counts, key=lambda name: (-counts[name], name))
        return {name: share(counts[name] / (stories * each), stories) for name in likeliest}

    endings = sum((tally.endings for tally in tallies.seats), Counter[str]())
    names = [str(strategy) for strategy in strategies]
    return Simulation(
        strategy=" / ".join(names) if len(set(names)) > 1 else names[0],
        seed=seed,
        stories=stories,
        max_rolls=limit,
        assumptions=assumptions,
        endings=shares(endings, len(tallies.seats)),
        never=share((stories - ended) / stories, stories),
        rolls=mean(tallies.lengths) if ended else None,
        lengths={rolls: count / stories for rolls, count in sorted(tallies.lengths.items())},
        outcomes=shares(tallies.outcomes) if own_result else {},
        shared={name: mean(counts) for name, counts in tallies.shared.items()},
        values={name: _spread(counts) for name, counts in values.items()},
        seats=[
            SeatEstimates(
                strategy=name,
                endings=shares(tally.endings),
                stages={stage: share(n / stories, stories) for stage, n in tally.stages.items()},
                successes=mean(tally.successes),
                tracks={track: mean(counts) for track, counts in tally.tracks.items()},
            )
            for name, tally in zip(names, tallies.seats, strict=True)
        ],
    )
