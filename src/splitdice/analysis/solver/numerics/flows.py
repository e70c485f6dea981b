"""Where the chance that starts a story ends up, and what it passes on the way."""

from fractions import Fraction
from functools import cache
from math import lcm
from typing import Any, NamedTuple

import numpy as np

from splitdice.analysis.progress import tracked
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS, FRACTIONS, Arithmetic, Numbers
from splitdice.analysis.solver.numerics import graphs, linear
from splitdice.analysis.solver.states.axes import Mask
from splitdice.analysis.solver.states.chains import Chain


class Flow(NamedTuple):
    chain: Chain
    endings: dict[str, Any]
    never: Any
    beyond: Any
    """The chance of passing a horizon."""
    rolls: Any
    successes: Any
    """None if a story can go on succeeding for ever."""
    passing: Mask | None = None
    """The states that can be reached and can lead to an ending, or None for all of them."""
    visits: Numbers | None = None
    """The rolls expected at each state, where states differ. Those that never end count as one."""


def flow_of(chain: Chain, *, exact: bool = False) -> Flow:
    grid = chain.grid
    moving = np.array([not shift.still for shift in grid.shifts])
    if grid.one_way and (chain.chances[moving] > 0).any(axis=0).all():
        if not exact:
            return _swept(chain.cast(FLOATS), moving)
        if chain.kinds is None:
            return _swept_exactly(chain, moving)
    if exact:
        denominator = max(lcm(*(one.denominator for one in kind)) for kind in chain.chances.T)
        linear.check_fractions(grid, denominator)
        return _circulated(chain, FRACTIONS)
    return linear.precisely(lambda arithmetic: _circulated(chain, arithmetic), grid)


def _swept(chain: Chain, moving: Mask) -> Flow:
    """Push the chance across one-way tracks, a wavefront at a time.

    A roll that moves nothing only takes time, so it is left out and the visits scaled up.
    """
    grid, chances = chain.grid, chain.chances[moving]
    stays = 1 / chances.sum(axis=0)
    chances *= stays
    targets = grid.targets if moving.all() else grid.targets[moving]
    mass = np.zeros(grid.nodes)
    mass[grid.start] = 1
    for states in tracked(grid.layers()):
        leaving = chain.at(chances, states) * mass[states]
        np.add.at(mass, targets[:, states].ravel(), leaving.ravel())
    states = np.arange(grid.size)
    visits = mass[: grid.size] * chain.at(stays, states)
    ended = dict(zip(grid.endings, mass[grid.size :].tolist(), strict=True))
    # Rounding must not leave a certain ending a hair short of 1, or over it.
    whole = sum(ended.values())
    endings = {name: chance / whole for name, chance in ended.items() if name and chance}
    successes = (visits * chain.at(chain.successes, states)).sum()
    beyond = ended.get(None, 0) / whole
    return Flow(chain, endings, 0.0, beyond, visits.sum(), successes, None, visits)


def _swept_exactly(chain: Chain, moving: Mask) -> Flow:
    """The same where all states are alike, in whole numbers, which spares every gcd."""
    grid, chances = chain.grid, chain.chances[moving, 0]
    scale = lcm(*(chance.denominator for chance in chances))
    weights = np.array([int(chance * scale) for chance in chances], object)
    total = int(weights.sum())
    bits = grid.most_rolls * total.bit_length()
    held = grid.size // max(grid.shape) * 2 * sum(axis.stride for axis in grid.axes)
    budgets.check_exact(bits, held, grid.size * (len(weights) * 2 + 6) * (bits // 30 + 50))
    # The chance at a level is over `total` to the power of the most rolls that can lead there.
    climbs = np.array(grid.climbs)[moving]
    landings = np.arange(grid.depth)[:, None] + climbs
    powers, landed = np.arange(grid.depth) // climbs.min(), landings // climbs.min()
    raised = np.frompyfunc(cache(lambda power: total**power), 1, 1)
    padding = raised(landed - powers[:, None] - 1)
    growth = raised(np.diff(landed, axis=0, prepend=0))
    targets = grid.targets[moving].astype(np.intp)
    # Shifts land at different powers, so each has its own slots for the endings.
    targets += (targets >= grid.size) * np.arange(len(weights))[:, None] * len(grid.endings)
    mass = np.zeros(grid.size + len(weights) * len(grid.endings), object)
    mass[grid.start], ended, visits = 1, mass[grid.size :].reshape(len(weights), -1), 0
    rises = raised(np.diff(powers, prepend=0))
    for level, states in enumerate(tracked(grid.layers())):
        here = mass[states]
        mass[states] = 0
        visits = visits * rises[level] + here.sum()
        ended *= growth[level, :, None]
        leaving = np.multiply.outer(weights * padding[level], here)
        np.add.at(mass, targets[:, states].ravel(), leaving.ravel())
    last = int(landed[-1].max())
    counts = (ended * raised(last - landed[-1])[:, None]).sum(axis=0).tolist()
    endings = {
        name: Fraction(count, total**last)
        for name, count in zip(grid.endings, counts, strict=True)
        if name and count
    }
    rolls = Fraction(visits * scale, total ** (int(powers[-1]) + 1))
    return Flow(chain, endings, Fraction(0), 0, rolls, rolls * chain.successes[0])


def _circulated(chain: Chain, arithmetic: Arithmetic) -> Flow:
    """Find the visits expected to each state, solving a layer's equations at a time."""
    grid, every, numbers = chain.grid, chain.targets, chain.cast(arithmetic)
    reached = graphs.reachable(every, grid.nodes, grid.start)
    can_end = np.isfinite(graphs.distances(every, np.arange(grid.nodes) >= grid.size))
    trapped = np.zeros(grid.size, bool)
    if (reached & ~can_end).any():
        ways = np.ones(every.shape, bool)
        trapped = graphs.closed(every.clip(max=grid.size), ways) & reached[: grid.size]
    transient = reached[: grid.size] & ~trapped
    mass, places = arithmetic.zeros(grid.nodes), linear.nowhere(grid)
    mass[grid.start] += 1
    visits, successes = arithmetic.zeros(grid.size), arithmetic.kind(0)
    for layer in tracked(linear.layers(arithmetic, grid)):
        states = layer[transient[layer]]
        if len(states):
            targets = every[:, states]
            chances = np.broadcast_to(numbers.at(numbers.chances, states), targets.shape)
            inside = linear.within(targets, states, places)
            here = linear.equations(arithmetic, grid, states, inside, chances).visits(mass[states])
            visits[states] = here
            successes += (here * numbers.at(numbers.successes, states)).sum()
            np.add.at(mass, targets.ravel(), (chances * here).ravel())
    rolls, stuck = visits.sum(), trapped.nonzero()[0]
    never = sum(mass[stuck].tolist(), arithmetic.kind(0))
    ended = {name: mass[slot] for slot, name in enumerate(grid.endings, grid.size) if reached[slot]}
    whole = never + sum(ended.values())
    endings = {name: chance / whole for name, chance in ended.items() if name}
    if len(stuck) and (chain.at(chain.successes, stuck) > 0).any():
        successes = None
    visits[stuck] += 1
    passing = (reached & can_end)[: grid.size]
    beyond = ended.get(None, 0) / whole
    return Flow(chain, endings, never / whole, beyond, rolls, successes, passing, visits)
