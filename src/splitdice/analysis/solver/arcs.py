"""How a story goes under a fixed strategy: its endings and its length."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property, partial
from math import isclose, lcm
from typing import Any, NamedTuple

import numpy as np

from splitdice.analysis import budgets
from splitdice.analysis.roll import counted, keeping
from splitdice.analysis.roll.menus import Weighted, kept_readings
from splitdice.analysis.roll.strategy import Strategy
from splitdice.analysis.solver import graphs, linear, solo
from splitdice.analysis.solver.grid import Grid, Mask, Move, live_tracks, move_of
from splitdice.analysis.solver.lengths import Lengths, story_lengths
from splitdice.analysis.solver.linear import Arithmetic, Number, Numbers
from splitdice.mechanics.split_only import effects
from splitdice.rulebook.rules import Rules

_NEGLIGIBLE = 1e-14


@dataclass(frozen=True)
class Arc:
    """One character's story. Chances and the mean are Fractions if exact, and otherwise floats."""

    strategy: str
    start: dict[str, int]
    endings: dict[str, Number]
    """The chance of each ending that can happen, likeliest first."""
    never: Number
    """The chance of no ending."""
    rolls: Number | None
    """The mean number of rolls, or None if that is infinite."""
    states: int
    _find_lengths: Callable[[], Lengths] = field(repr=False, compare=False)
    method: str = "solved"

    @cached_property
    def lengths(self) -> Lengths:
        """The distribution of the number of rolls. It costs more than all the rest, so it waits."""
        return self._find_lengths()


class _Flow(NamedTuple):
    """Where the chance that starts on a grid ends up."""

    grid: Grid
    endings: dict[str, Any]
    never: Any
    beyond: Any
    rolls: Any
    passing: Mask | None = None
    """The states that can be reached and can lead to an ending, or None for all of them."""


def solve_arc(
    rules: Rules,
    strategy: Strategy | None = None,
    start: Mapping[str, int] | None = None,
    *,
    exact: bool = False,
) -> Arc:
    """Follow one character from `start` to an ending."""
    solo.check_solo(rules)
    strategy, values = strategy or Strategy(), solo.starting(rules, start)
    tracks, moves = strategy_moves(rules, strategy)
    grid = Grid(rules, tracks, list(moves.weights), values, solo.FIRST_HORIZON)
    if grid.cut_short:
        flow = solo.widened(grid, lambda wider: _flow(wider, moves), _agree, exact=exact)
    else:
        flow = _flow(grid, moves, exact=exact)
    never = flow.never + (flow.beyond if flow.beyond > _NEGLIGIBLE else 0)
    endings = {name: linear.plain(chance) for name, chance in flow.endings.items()}
    rolls = None if never or not endings else linear.plain(flow.rolls)
    chances = np.array([weight / moves.denominator for weight in moves.weights.values()])
    ends = float(sum(endings.values()))
    return Arc(
        strategy=str(strategy),
        start=dict(zip(rules.tracks, values, strict=True)),
        endings=dict(
            sorted(endings.items(), key=lambda item: (-round(float(item[1]), 12), item[0]))
        ),
        never=linear.plain(never),
        rolls=rolls,
        states=flow.grid.size,
        _find_lengths=partial(story_lengths, flow.grid, chances, flow.passing, ends),
    )


def strategy_moves(rules: Rules, strategy: Strategy) -> tuple[tuple[str, ...], Weighted[Move]]:
    """The tracks that can end the story under `strategy`, and what one roll does to them."""
    if counted.suffices(rules):
        readings = keeping.kept(rules, strategy).reds.by(partial(counted.reading, rules))
    else:
        readings = kept_readings(rules, strategy)
    kept = [(effects(rules, reading), weight) for reading, weight in readings.weights.items()]
    tracks = live_tracks(rules, (effect for choice, _ in kept for effect in choice))
    scale = lcm(*(len(choice) for choice, _ in kept))
    weights: Counter[Move] = Counter()
    for choice, weight in kept:
        for effect in choice:
            weights[move_of(effect, tracks)] += weight * scale // len(choice)
    return tracks, Weighted.of(weights)


def _agree(first: _Flow, second: _Flow) -> bool:
    # Passing the horizon is as good as never only if no other track could end the story later.
    if second.beyond > _NEGLIGIBLE and len(second.grid.tracks) > 1:
        return False
    settled = second.beyond < _NEGLIGIBLE and isclose(first.rolls, second.rolls, rel_tol=1e-11)
    escapes = second.beyond > _NEGLIGIBLE and isclose(first.beyond, second.beyond, rel_tol=1e-11)
    return settled or escapes


def _flow(grid: Grid, moves: Weighted[Move], *, exact: bool = False) -> _Flow:
    if grid.one_way and grid.tracks:
        return _swept(grid, moves, exact)
    if exact:
        linear.check_fractions(grid, moves.denominator)
        return _circulated(grid, moves, linear.FRACTIONS)
    return linear.precisely(lambda arithmetic: _circulated(grid, moves, arithmetic), grid)


def _swept(grid: Grid, moves: Weighted[Move], exact: bool) -> _Flow:
    """Push the chance across one-way tracks, a wavefront at a time.

    A roll that moves nothing only takes time, so it is left out and the mean scaled up. Exact
    chances are whole numbers over one denominator, which spares every gcd.
    """
    moving = [row for row, move in enumerate(grid.moves) if any(move)]
    weights = [moves.weights[grid.moves[row]] for row in moving]
    total = sum(weights)
    if exact:
        bits = grid.most_rolls * total.bit_length()
        held = grid.size // max(grid.shape) * 2 * sum(axis.stride for axis in grid.axes)
        budgets.check_exact(bits, held, grid.size * (len(moving) * 2 + 6) * (bits // 30 + 50))
    whole = total**grid.most_rolls if exact else 1
    shares = np.array(weights, object) if exact else np.array([n / total for n in weights])
    targets = grid.targets if len(moving) == len(grid.moves) else grid.targets[moving]
    mass = np.zeros(grid.size + len(grid.endings), shares.dtype)
    mass[grid.start] = whole
    visits = 0
    for states in grid.layers():
        here = mass[states]
        mass[states] = 0
        visits += here.sum()
        leaving = np.multiply.outer(shares, here // total if exact else here)
        np.add.at(mass, targets[:, states].ravel(), leaving.ravel())
    unit: Number = Fraction(1, whole) if exact else 1.0
    ended = dict(zip(grid.endings, mass[grid.size :].tolist(), strict=True))
    # Rounding must not leave a certain ending a hair short of 1, or over it.
    each = unit if exact else sum(ended.values())
    endings = {name: n * each if exact else n / each for name, n in ended.items() if name and n}
    rolls = visits * unit * Fraction(moves.denominator, total)
    return _Flow(grid, endings, 0 * unit, 0, rolls)


def _circulated(grid: Grid, moves: Weighted[Move], arithmetic: Arithmetic) -> _Flow:
    """Find the visits expected to each state, solving a layer's equations at a time."""
    nodes = grid.size + len(grid.endings)
    reached = graphs.reachable(grid.targets, nodes, grid.start)
    can_end = np.isfinite(graphs.distances(grid.targets, np.arange(nodes) >= grid.size))
    passing = reached & can_end
    chances = arithmetic.chances(np.array(list(moves.weights.values()), object), moves.denominator)
    mass, places = arithmetic.zeros(nodes), np.full(nodes, -1)
    mass[grid.start] += 1
    rolls = arithmetic.kind(0)
    for layer in arithmetic.layers(grid):
        states = layer[passing[layer]]
        if len(states):
            targets = grid.targets[:, states]
            each: Numbers = np.broadcast_to(chances[:, None], targets.shape)
            equations = arithmetic.equations(linear.within(targets, states, places), each)
            visits = equations.visits(mass[states])
            rolls += visits.sum()
            np.add.at(mass, targets.ravel(), (each * visits).ravel())
    never = sum(mass[reached & ~can_end].tolist(), arithmetic.kind(0))
    ended = {name: mass[slot] for slot, name in enumerate(grid.endings, grid.size) if reached[slot]}
    whole = never + sum(ended.values())
    endings = {name: chance / whole for name, chance in ended.items() if name}
    beyond = ended.get(None, 0) / whole
    return _Flow(grid, endings, never / whole, beyond, rolls, passing[: grid.size])
