"""Big graphs, in compiled loops: each set of nodes that lead round to one another is swept until
its values stop moving. Numba takes a moment to load, so a small game never comes here."""

from typing import Any

import numpy as np
from numba import njit

from splitdice.analysis.progress import report
from splitdice.analysis.solver.general.forms import FORM_MASK, HIGH, ROLL
from splitdice.analysis.solver.general.graph import Graph
from splitdice.analysis.solver.general.levels import Play
from splitdice.analysis.solver.general.paths import Ints
from splitdice.analysis.steps.mixing import Floats

_SETTLED = 1e-12
"""The share of a value that all the sweeps still to come may add, going by the last two."""
_BETTER = 1e-14
_SWEEPS = 4_000
_SLOWEST = 0.996
_WORK_A_REPORT = 50_000_000


def settled(graph: Graph, prizes: Floats, gains: Floats, bound: float) -> Play | None:
    """Sweep each loop from a `bound` on its values. `prizes` are by form. None if values move too
    slowly to settle, as infinite ones do."""
    play = Play(np.zeros(graph.size), np.zeros(graph.size, np.int32))
    order, bounds = components(graph.firsts, graph.targets)
    paths, floor, state = graph.paths, float(-min(prizes.min(), 0)), np.zeros(3)
    nodes = graph.firsts, graph.targets, graph.tallies, graph.keys, play.values, play.picks
    forms = paths.kinds.all, paths.starts.all, paths.chances.all, prizes, gains
    # Only as much of this is written to as the biggest loop needs.
    size, edges = graph.size + 2, len(graph.targets) + graph.size
    loop = (
        *(np.empty(size, kind) for kind in (np.uint32, np.int8, np.float64, np.uint32)),
        *(np.empty(edges, kind) for kind in (np.uint32, np.float64)),
    )
    places = np.zeros(graph.size, np.uint32)
    while 0 <= (part := int(state[0])) < len(bounds) - 1:
        # Within one great loop, progress is the share of the digits that have settled.
        digits = np.log(state[2]) / np.log(_SETTLED) if 0 < state[2] < 1 else 0
        report(bounds[part] + min(digits, 1) * (bounds[part + 1] - bounds[part]), graph.size)
        _work(order, bounds, nodes, forms, loop, places, bound, floor, state)
    return play if part >= 0 else None


@njit(cache=True, nogil=True)
def components(firsts: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """The nodes that node 0 leads to, with each loop together and after all that it leads to, and
    where each loop starts. This is Pearce's form of Tarjan's method."""
    size, u = len(firsts) - 1, np.uint32
    ranks, held = np.zeros(size, np.int32), np.empty(size, np.int32)
    path = np.empty((size, 3), np.int32)
    order, bounds = np.empty(size, np.int32), np.empty(size + 1, np.int32)
    depth, holding, placed, parts, met = 0, 0, 0, 0, 1
    node, edge, rank, ranks[0], bounds[0] = 0, firsts[0], 1, 1, 0
    while depth >= 0:
        least, stop = ranks[u(node)], firsts[u(node + 1)]
        while edge < stop and ranks[u(targets[u(edge)])]:
            least, edge = min(least, ranks[u(targets[u(edge)])]), edge + 1
        ranks[u(node)] = least
        if edge < stop:
            path[depth, 0], path[depth, 1], path[depth, 2] = node, edge, rank
            node, met, depth = targets[u(edge)], met + 1, depth + 1
            edge, rank, ranks[u(node)] = firsts[u(node)], met, met
            continue
        held[holding], first = node, holding
        holding += 1
        if least == rank:
            while first and ranks[u(held[first - 1])] >= rank:
                first -= 1
            for place in range(first, holding):
                order[placed], ranks[u(held[place])] = held[place], size + 1
                placed += 1
            holding, parts = first, parts + 1
            bounds[parts] = placed
        depth -= 1
        node, edge, rank = path[depth, 0], path[depth, 1], path[depth, 2]
    return order[:placed], bounds[: parts + 1]


@njit(cache=True, nogil=True)
def _work(
    order: Ints,
    bounds: Ints,
    nodes: Any,
    forms: Any,
    loop: Any,
    places: Ints,
    bound: float,
    floor: float,
    state: Floats,
) -> None:
    """Work on for a while. `state` is the loop reached, its sweeps, and its last change. Indices
    are unsigned, which spares each a test."""
    firsts, targets, tallies, keys, values, picks = nodes
    kinds, starts, chances, prizes, gains = forms
    part, sweeps, last, work, u = int(state[0]), int(state[1]), state[2], 0, np.uint32
    while part < len(bounds) - 1 and work < _WORK_A_REPORT:
        low, high = bounds[part], bounds[part + 1]
        node, loops = u(order[low]), high - low > 1
        if not loops:
            form, first, stop = u(keys[node] & FORM_MASK), firsts[node], firsts[node + 1]
            sign, value = 1.0 if kinds[form] == HIGH else -1.0, prizes[form]
            for edge in range(first, stop):
                loops |= targets[u(edge)] == node
                worth = values[u(targets[u(edge)])] + gains[tallies[u(edge)]]
                if kinds[form] == ROLL:
                    value += chances[u(starts[form] + edge - first)] * worth
                elif edge == first or sign * (worth - value) > _BETTER * (abs(value) + floor):
                    value, picks[node] = worth, edge - first
            values[node], work = value, work + 10 * (stop - first)
        if loops:
            if not sweeps:
                _lay_out(order[low:high], nodes, forms, loop, places, bound)
            change = _sweep(high - low, loop, floor)
            sweeps, work = sweeps + 1, work + loop[0][high - low]
            if change >= _BETTER and change * max(change, last / 2) >= _SETTLED * (last - change):
                if sweeps > _SWEEPS or (sweeps > _SWEEPS // 8 and last * _SLOWEST < change <= last):
                    part = -1
                    break
                last = change
                continue
            for place in range(high - low):
                node = u(order[low + place])
                values[node], picks[node] = loop[2][place], loop[3][place] - loop[0][place]
        part, sweeps, last = part + 1, 0, 0.0
    state[0], state[1], state[2] = part, sweeps, last


@njit(cache=True, nogil=True)
def _lay_out(members: Ints, nodes: Any, forms: Any, loop: Any, places: Ints, bound: float) -> None:
    """Copy a loop so that a sweep reads straight through it. A roll's edge has its chance, and a
    decision's its gain. What lies outside comes in by two more values, which are 0 and 1."""
    firsts, targets, tallies, keys, values, _ = nodes
    kinds, starts, chances, _, gains = forms
    own_firsts, own_kinds, own_values, own_picks, heads, amounts = loop
    size, laid, u = len(members), 0, np.uint32
    for place in range(size):
        places[u(members[place])] = place + 1
    for place in range(size):
        node = u(members[place])
        form, outside = u(keys[node] & FORM_MASK), 0.0
        own_firsts[place], own_picks[place] = laid, laid
        own_kinds[place], own_values[place] = kinds[form], bound
        for edge in range(firsts[node], firsts[node + 1]):
            head = places[u(targets[u(edge)])]
            amount = gains[tallies[u(edge)]] + (0 if head else values[u(targets[u(edge)])])
            if kinds[form] == ROLL:
                chance = chances[u(starts[form] + edge - firsts[node])]
                outside, amount = outside + chance * amount, chance
            if head or kinds[form] != ROLL:
                heads[laid], amounts[laid] = head - 1 if head else size, amount
                laid += 1
        if outside:
            heads[laid], amounts[laid] = size + 1, outside
            laid += 1
    own_firsts[size], own_values[size], own_values[size + 1] = laid, 0, 1
    for place in range(size):
        places[u(members[place])] = 0


@njit(cache=True, nogil=True)
def _sweep(size: int, loop: Any, floor: float) -> float:
    """The greatest change, as a share of the value plus `floor`."""
    firsts, kinds, values, picks, heads, amounts = loop
    change = 0.0
    for node in range(np.uint64(size)):
        first, stop = np.uint64(firsts[node]), np.uint64(firsts[node + np.uint64(1)])
        if kinds[node] == ROLL:
            value = 0.0
            for edge in range(first, stop):
                value += amounts[edge] * values[heads[edge]]
        else:
            # An option is left only for a better one, so play never settles for going round.
            sign = 1.0 if kinds[node] == HIGH else -1.0
            value = values[heads[picks[node]]] + amounts[picks[node]]
            least = _BETTER * (abs(value) + floor)
            for edge in range(first, stop):
                worth = values[heads[edge]] + amounts[edge]
                if sign * (worth - value) > least:
                    value, picks[node] = worth, edge
        moved, scale = abs(value - values[node]), abs(value) + floor + 1e-300
        if moved > change * scale:
            change = moved / scale
        values[node] = value
    return change
