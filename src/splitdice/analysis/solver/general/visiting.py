"""Where the stories of a big game go, in compiled loops."""

from collections.abc import Iterator

import numpy as np
from numba import njit

from splitdice.analysis.solver.general.forms import ROLL
from splitdice.analysis.solver.general.paths import Ints, runs
from splitdice.analysis.solver.general.sweeps import components
from splitdice.analysis.steps.mixing import Floats

_SWEEPS = 4_000
_UNSEEN = 1e-20


class Passage:
    """A chain whose edges are in the order of their tails, and whose node 0 leads to all. Within,
    nodes are numbered as stories come to them, so that a pass reads straight through."""

    def __init__(self, tails: Ints, heads: Ints, chances: Floats, size: int) -> None:
        counts = np.bincount(tails, minlength=size)
        firsts = _firsts(counts)
        order, bounds = components(firsts, heads)
        self._order, self._bounds = order[::-1], len(order) - bounds[::-1]
        self._places = np.full(size, len(order), np.int32)
        self._places[self._order] = np.arange(len(order), dtype=np.int32)
        self._edges = runs(firsts[self._order], counts := counts[self._order])
        starts = _firsts(counts)
        self._chain = self._bounds, starts, self._places[heads[self._edges]], chances[self._edges]

    @property
    def loops(self) -> Ints:
        """A label for each node, which it shares with those that it leads to and back from."""
        sizes = np.diff(self._bounds)
        return np.arange(len(sizes), dtype=np.int32).repeat(sizes)[self._places]

    def visits(self) -> Floats | None:
        """The mean for each node, unless they are slow to settle."""
        found, due, stops = self._empty(), self._start(), np.zeros(len(self._edges), bool)
        is_done = _pass(*self._chain, stops, due, found, due) >= 0
        return found[self._places] if is_done else None

    def stages(self, stops: Ints, ends: Ints) -> Iterator[tuple[float, float]]:
        """Between one edge that `stops` stories and the next: the share of them that comes to the
        nodes `ends`, and the share that goes on."""
        stops, ends = stops[self._edges], self._places[ends]
        found, due, later = self._empty(), self._start(), self._empty()
        while (left := _pass(*self._chain, stops, due, found, later)) >= 0:
            yield float(found[ends].sum()), left
            found[ends], due, later = 0, later, due

    def _empty(self) -> Floats:
        return np.zeros(len(self._order) + 1)

    def _start(self) -> Floats:
        return np.asarray(np.eye(1, len(self._order) + 1, self._places[0])[0])


def _firsts(counts: Ints) -> Ints:
    """Where each node's edges start, and where the last one's end."""
    return np.append(0, counts.cumsum()).astype(np.int32)


@njit(cache=True, nogil=True)
def reached(firsts: Ints, targets: Ints, kinds: Ints, picks: Ints) -> Ints:
    """Whether play comes to each node, where none of it is mixed."""
    is_met, stack, top = np.zeros(len(kinds), np.bool_), np.zeros(len(kinds), np.int32), 1
    is_met[0] = True
    while top:
        top -= 1
        node = stack[top]
        for edge in range(firsts[node], firsts[node + 1]):
            is_taken = kinds[node] == ROLL or edge == firsts[node] + picks[node]
            if is_taken and not is_met[targets[edge]]:
                is_met[targets[edge]], stack[top] = True, targets[edge]
                top += 1
    return is_met


@njit(cache=True, nogil=True)
def _pass(
    bounds: Ints,
    firsts: Ints,
    heads: Ints,
    chances: Floats,
    stops: Ints,
    due: Floats,
    found: Floats,
    later: Floats,
) -> float:
    """Move what is `due` on, and give how much is left for `later`, or -1 if it will not go."""
    u, left = np.uint32, 0.0
    for part in range(len(bounds) - 1):
        whole = 0.0
        for sweep in range(_SWEEPS + 1):
            moving = 0.0
            for node in range(u(bounds[part]), u(bounds[part + 1])):
                mass = due[node]
                if mass == 0:
                    continue
                due[node] = 0
                found[node] += mass
                moving += mass
                for edge in range(u(firsts[node]), u(firsts[node + 1])):
                    if not stops[edge]:
                        due[u(heads[edge])] += mass * chances[edge]
                    elif mass > _UNSEEN:
                        later[u(heads[edge])] += mass * chances[edge]
                        left += mass * chances[edge]
            whole += moving
            if moving <= 1e-14 * whole:
                break
            if sweep == _SWEEPS:
                return -1.0
    return left
