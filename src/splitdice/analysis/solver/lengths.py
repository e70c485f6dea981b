"""How long stories last: the whole distribution of the number of rolls, in floats."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import exp, inf, log1p
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.arithmetic import FLOATS
from splitdice.analysis.solver.numerics import linear
from splitdice.analysis.solver.numerics.sparse import ImpreciseError, SparseLU
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.chains import Chain

_Floats: TypeAlias = NDArray[np.float64]
_Tail: TypeAlias = Callable[[int], float]
"""The chance that the story ends, but not within so many more rolls."""

_UNLISTED = 1e-12
_DROPPED, _DROPPED_AT_A_GLANCE = 1e-19, 1e-9
_SHARES = (0.1, 0.5, 0.9)
# Work is counted in transitions, and a roll has a fixed cost besides.
_ROLL_COST = 2_000
_EFFORTS = (20_000_000, 100_000_000, 400_000_000)
_TAIL_SPANS = 1_000
_KRYLOV_SIZES = (40, 60)
_KRYLOV_STATES = 300_000
_KRYLOV_STAY = 1e10
_PEAKED = 0.03


class Span(NamedTuple):
    """The chance that the story ends on a roll from `first` to `last`."""

    first: int
    last: int
    chance: float


@dataclass(frozen=True)
class Lengths:
    """`low`, `median` and `high` are the rolls by which 10%, 50% and 90% of all stories have
    ended. Each is None if so many never do, or if it lies past the last span."""

    low: int | None
    median: int | None
    high: int | None
    spans: tuple[Span, ...]
    """A span for each roll, and wider ones in the tail of stories of many thousand rolls."""
    later: float
    """The chance of an ending after the last span: under 1e-12 unless the budget ran out."""

    def binned(self, count: int = 20, cover: float = 0.999) -> list[Span]:
        """About `count` even spans, over the middle `cover` of the stories that end."""
        if not self.spans:
            return []
        sums = list(accumulate(span.chance for span in self.spans))
        edge = sums[-1] * (1 - cover) / 2
        first = self.spans[bisect_left(sums, edge)].first
        last = self.spans[bisect_left(sums, sums[-1] - edge)].last
        width = _round_up(-(-(last - first + 1) // count))
        return self.between(range((first - 1) // width * width, last + width, width))

    def between(self, edges: Sequence[int]) -> list[Span]:
        """A span from each edge to the next. Within a wider span, each roll is as likely."""
        sums = accumulate(span.chance for span in self.spans)
        start = self.spans[0].first - 1.0 if self.spans else 0.0
        rolls = [start, *(float(span.last) for span in self.spans)]
        ended = np.interp([float(edge) for edge in edges], rolls, [0, *sums]).tolist()
        return [
            Span(low + 1, high, after - before)
            for (low, high), (before, after) in zip(pairwise(edges), pairwise(ended), strict=True)
        ]


def story_lengths(chain: Chain, passing: Mask | None, ends: float) -> Lengths:
    """The lengths of a chain's stories, of which `ends` end, all by way of `passing` states."""
    grid, walk = chain.grid, _Walk(chain.cast(FLOATS), passing)
    tail = None
    # On one-way tracks the walk's work is in proportion to the states, so it may run its course.
    allowance = 150 * grid.targets.size if grid.one_way else 0
    for effort in _EFFORTS:
        if walk.run(effort + allowance):
            break
        if walk.is_far_from_ending(_EFFORTS[-1] + allowance):
            break
        tail = walk.steady_tail() or walk.projected_tail()
        if tail and abs(sum(walk.ended) + tail(0) - ends) < 1e-7:
            break
        tail = None
    sums = list(accumulate(walk.ended))
    done, rolls = sums[-1], len(walk.ended) - 1
    first = next((roll for roll, chance in enumerate(walk.ended) if chance), rolls + 1)
    spans = [Span(roll, roll, walk.ended[roll]) for roll in range(first, rolls + 1)]
    later = min(walk.left, max(ends - done, 0.0))
    if tail:
        width = _round_up((_first(tail, _UNLISTED) or 1) // _TAIL_SPANS + 1)
        edges = [0, *range(width - rolls % width, width * (_TAIL_SPANS + 2), width)]
        left = np.minimum.accumulate([max(tail(edge), 0.0) for edge in edges]).tolist()
        for (low, high), (before, later) in zip(pairwise(edges), pairwise(left), strict=True):
            spans.append(Span(rolls + low + 1, rolls + high, before - later))
            if later < _UNLISTED:
                break

    def quantile(share: float) -> int | None:
        if done >= share - _UNLISTED:
            return bisect_left(sums, share - _UNLISTED)
        more = _first(tail, ends - share) if tail and ends > share else None
        return None if more is None else rolls + more

    low, median, high = map(quantile, _SHARES)
    return Lengths(low, median, high, tuple(spans), later)


def quantiles_at_a_glance(chain: Chain, passing: Mask | None) -> tuple[int, ...]:
    """`low`, `median` and `high`, from a walk that leaves out the unlikely states, which are most
    of them. Empty unless they would be the same whenever the stories left out were to end."""
    if not chain.grid.one_way:
        return ()
    walk = _Walk(chain.cast(FLOATS), passing, _DROPPED_AT_A_GLANCE)
    walk.run(_EFFORTS[-1], until=_SHARES[-1])
    sums = list(accumulate(walk.ended))
    unknown = 1 - sums[-1] - walk.left + _UNLISTED
    found = tuple(bisect_left(sums, share) for share in _SHARES)
    earliest = tuple(bisect_left(sums, share - unknown - _UNLISTED) for share in _SHARES)
    return found if found == earliest and sums[-1] >= _SHARES[-1] else ()


class _Walk:
    """The chance of being at each state, roll by roll. Only states that hold some are visited."""

    def __init__(self, chain: Chain, passing: Mask | None, dropped: float = _DROPPED) -> None:
        self._chain, self._grid, grid = chain, chain.grid, chain.grid
        self._passing = np.zeros(grid.size + len(grid.endings), bool)
        self._passing[: grid.size] = True if passing is None else passing
        self._endings = np.array(
            [slot for slot, name in enumerate(grid.endings, grid.size) if name], np.intp
        )
        self._states: Indices = np.array([grid.start])[self._passing[[grid.start]]]
        self._mass = np.ones(len(self._states))
        self._sums = np.zeros(len(self._passing))
        self._marks = np.zeros(len(self._passing), bool)
        self._work, self._done = 0, 0.0
        # Where play loops, a state that is rare on any one roll may still be the only way out.
        self._least = dropped if grid.one_way else 1e-300
        self.ended = [0.0]
        self.left = float(self._mass.sum())

    def run(self, effort: int, until: float = inf) -> bool:
        """Roll on until the stories have ended, which is success, or `effort` is spent, or the
        share `until` of them has ended."""
        while self.left > _UNLISTED and self._work < effort and self._done < until:
            targets = self._chain.targets.take(self._states, axis=1).ravel().astype(np.intp)
            np.add.at(self._sums, targets, (self._chances * self._mass).ravel())
            self.ended.append(float(self._sums[self._endings].sum()))
            self._done += self.ended[-1]
            states = self._distinct(targets)
            mass = self._sums[states]
            self._sums[states] = 0
            kept = self._passing[states] & (mass > self._least)
            self._states, self._mass = states[kept], mass[kept]
            self.left = float(self._mass.sum())
            self._work += len(targets) + _ROLL_COST
        return self.left <= _UNLISTED

    def _distinct(self, targets: Indices) -> Indices:
        """Each target once, in rising order, which keeps the next roll's reads close together."""
        self._marks[targets] = True
        first = targets.min()
        states = self._marks[first : targets.max() + 1].nonzero()[0] + first
        self._marks[states] = False
        return np.asarray(states)

    @property
    def _chances(self) -> _Floats:
        return self._chain.at(self._chain.chances, self._states)

    def steady_tail(self) -> _Tail | None:
        """The tail, if the chance of ending on the next roll has stopped changing."""
        targets = self._chain.targets[:, self._states]
        leaving = float((self._chances * self._mass * ~self._passing[targets]).sum()) / self.left
        half = len(self.ended) // 2
        if not 0 < leaving < 1 or half < 50 or not self.ended[-1]:
            return None
        # Two rolls at a time, since some endings can come only on odd rolls or only on even ones.
        now, before = sum(self.ended[-2:]), sum(self.ended[-2 - half : -half])
        decay = log1p(-leaving)
        if abs(before * exp(decay * half) - now) > 1e-9 * now:
            return None
        coming = self.ended[-1] * (1 - leaving) / leaving
        return lambda rolls: coming * exp(decay * rolls)

    def is_far_from_ending(self, effort: int) -> bool:
        """Whether the stories all end at about one time, which `effort` is too little to reach."""
        return self._work + self._rolls_to_a_peak * len(self._states) * len(self._chances) > effort

    @property
    def _rolls_to_a_peak(self) -> float:
        """The mean rolls to come, if they hardly vary, and else 0. No tail projects past a peak."""
        if not self._system:
            return 0
        states, equations, stays, _ = self._system
        places, shares = np.searchsorted(states, self._states), self._mass / self.left
        mean, square = (one[places] @ shares for one in (stays, equations.values(2 * stays - 1)))
        return float(mean) if square < (1 + _PEAKED**2) * mean**2 else 0

    @cached_property
    def _system(self) -> tuple[Indices, SparseLU, _Floats, _Floats] | None:
        """The states, their equations, and for each the mean rolls to come and chance of ending."""
        grid, states = self._grid, self._passing.nonzero()[0]
        # This factors all layers at once, so the band spans every track but the longest.
        band = grid.size // max(grid.shape) * max((one.stride for one in grid.axes), default=1)
        if len(states) > _KRYLOV_STATES or grid.size * band**2 > budgets.ELIMINATION:
            return None
        targets = self._chain.targets[:, states]
        chances = self._chain.at(self._chain.chances, states)
        inside = linear.within(targets, states, linear.nowhere(grid))
        try:
            equations = SparseLU(inside, np.broadcast_to(chances, targets.shape))
        except ImpreciseError:
            return None
        stays = equations.values(np.ones(len(states)))
        if not ((stays > 0) & (stays < _KRYLOV_STAY)).all():
            return None
        will_end = equations.values((chances * np.isin(targets, self._endings)).sum(axis=0))
        return states, equations, stays, will_end

    def projected_tail(self) -> _Tail | None:
        """The tail from the chain's slowest modes, found by Arnoldi's method on its inverse.

        It is trusted only if two sizes of projection agree.
        """
        if not self._system or self._rolls_to_a_peak:
            return None
        states, equations, _, will_end = self._system
        mass = np.zeros(len(states))
        mass[np.searchsorted(states, self._states)] = self._mass
        basis, projection = _arnoldi(equations.visits, mass, _KRYLOV_SIZES[-1])
        seen = basis @ will_end * np.linalg.norm(mass)
        rough, fine = (_modes(projection[:size, :size], seen[:size]) for size in _KRYLOV_SIZES)
        reach = _first(fine, _UNLISTED)
        if reach is None:
            return None
        probes = [reach >> shift for shift in range(reach.bit_length() + 1)]
        return fine if all(abs(rough(n) - fine(n)) < 1e-9 for n in probes) else None


def _arnoldi(
    apply: Callable[[_Floats], _Floats], first: _Floats, size: int
) -> tuple[_Floats, _Floats]:
    basis, projection = np.zeros((size + 1, len(first))), np.zeros((size + 1, size))
    basis[0] = first / np.linalg.norm(first)
    for step in range(size):
        vector = apply(basis[step])
        length = np.linalg.norm(vector)
        for _ in range(2):
            along = basis[: step + 1] @ vector
            projection[: step + 1, step] += along
            vector -= along @ basis[: step + 1]
        projection[step + 1, step] = np.linalg.norm(vector)
        if projection[step + 1, step] <= 1e-13 * length:
            size = step + 1
            break
        basis[step + 1] = vector / projection[step + 1, step]
    return basis[:size], projection[:size, :size]


def _modes(projection: _Floats, seen: _Floats) -> _Tail:
    stays, shapes = np.linalg.eig(projection)
    sizes = seen @ shapes * np.linalg.pinv(shapes)[:, 0]
    with np.errstate(all="ignore"):
        decays = np.log(1 - 1 / stays.astype(complex))
    fading = np.isfinite(decays) & (decays.real < 0)
    return lambda rolls: float((sizes[fading] @ np.exp(decays[fading] * float(rolls))).real)


def _first(tail: _Tail, level: float) -> int | None:
    """The fewest rolls after which `tail` is down to `level`."""
    low, high = 0, 1
    while tail(high) > level:
        low, high = high, high * 2
        if high > 10**300:
            return None
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if tail(middle) > level else (low, middle)
    return high


def _round_up(number: int) -> int:
    """The first of 1, 2, 5, 10, 20... that is at least `number`."""
    scale: int = 10 ** (len(str(number)) - 1)
    return next(step * scale for step in (1, 2, 5, 10) if step * scale >= number)
