"""Where the stories of a big game go, in compiled loops."""

import numpy as np
from numba import njit

from splitdice.analysis.solver.general.forms import ROLL
from splitdice.analysis.solver.general.paths import Ints
from splitdice.analysis.solver.general.sweeps import components
from splitdice.analysis.steps.mixing import Floats

_SWEEPS = 4_000
_UNSEEN = 1e-22


class Passage:
    """A chain whose edges are in the order of their tails, and whose node 0 leads to all."""

    def __init__(self, tails: Ints, heads: Ints, chances: Floats, size: int) -> None:
        firsts = np.append(0, np.bincount(tails, minlength=size).cumsum()).astype(np.int32)
        self._order, self._bounds = components(firsts, heads)
        self._edges = firsts, heads, chances

    @property
    def loops(self) -> Ints:
        """A label for each node, which it shares with those that it leads to and back from."""
        labels, sizes = np.empty_like(self._order), np.diff(self._bounds)
        labels[self._order] = np.arange(len(sizes), dtype=np.int32).repeat(sizes)
        return labels

    def passed(self, mass: Floats, stops: Ints) -> tuple[Floats, Floats] | None:
        """The visits that `mass` makes to each node until it takes an edge that `stops` it, and
        where it then is. None if that takes too long."""
        found, later = np.zeros(len(mass)), np.zeros(len(mass))
        is_done = _pass(self._order, self._bounds, *self._edges, stops, mass.copy(), found, later)
        return (found, later) if is_done else None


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
    order: Ints,
    bounds: Ints,
    firsts: Ints,
    heads: Ints,
    chances: Floats,
    stops: Ints,
    due: Floats,
    found: Floats,
    later: Floats,
) -> bool:
    u = np.uint32
    for part in range(len(bounds) - 2, -1, -1):
        whole = 0.0
        for sweep in range(_SWEEPS + 1):
            moving = 0.0
            for place in range(bounds[part + 1] - 1, bounds[part] - 1, -1):
                node = u(order[u(place)])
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
            whole += moving
            if moving <= 1e-14 * whole:
                break
            if sweep == _SWEEPS:
                return False
    return True
