"""The same search as a wave's, in a compiled loop, for a big game.

The loop looks up what happens at a place by what the rules can see of the tracks there. It notes
whatever it cannot find, which is then compiled, and goes over those edges again.
"""

from math import prod
from typing import Any

import numpy as np
from numba import njit

from splitdice.analysis.solver.general.board import Board
from splitdice.analysis.solver.general.exploring import Frontier, UntabledError
from splitdice.analysis.solver.general.forms import FORM_BITS, FORM_MASK, ROLL
from splitdice.analysis.solver.general.index import LEAP, home
from splitdice.analysis.solver.general.paths import Growing, Ints, Site, distinct

_CELLS, _CONTEXTS = 8_000_000, 100_000_000
_STRIDE = 4_000_000
"""The edges between reports of progress."""
_QUESTIONS, _PATIENCE = 4_096, 50_000
"""The most contexts that are asked about at once, and the edges that the first may wait for."""
_UNASKED, _ASKED = -1, -2
_FIRST_NODES = 3_000_000
_home = njit(home)
"""Numba renews its cache only when this file changes, so change it along with what it imports."""


class Sprint:
    """It goes deep first, so nodes that lead to one another lie close together."""

    def __init__(self, found: Frontier) -> None:
        self._found, self._paths, board = found, found.paths, found.paths.board
        if sum(board.sizes) > _CELLS // 10:
            raise UntabledError
        self._rows, self._stack = _rows(board), Growing(np.int32)
        self._offsets, self._labels = Growing(np.int32, sum(board.sizes)), Growing(np.int32)
        self._sites: list[tuple[int, int, bool]] = []
        """For each: where its labels start, how many differ, and whether it dismisses."""
        self._places, self._known = Growing(np.int32, 4), Growing(np.int32)
        """For a place: its site if that has two labels, where its labels and its contexts start,
        and whether it dismisses. For a context: its way on."""
        self._owners = Growing(np.int32)
        """For a roll: the first way from a decision that came to it with the tracks unmoved. That
        way's nodes are always new, so they skip the index, which is what waits on memory."""

    def run(self) -> None:
        """From the start. A node has its edges as soon as it is met, and they first lead to -1."""
        found, paths, index, stack = self._found, self._paths, self._found.index, self._stack
        asked, stuck = np.empty((_QUESTIONS, 3), np.int64), np.empty(_STRIDE + 1, np.int32)
        found.firsts.add([first := paths.counts.all[index.keys.all[1] & FORM_MASK]])
        found.targets.add([-1] * first)
        stack.add([0])
        while stack.size:
            self._catch_up()
            self._make_room()
            questions = _advance(
                (index.keys.room, index.slots, found.firsts.room, stack.room, stuck),
                (found.targets.room, found.tallies.room),
                (
                    paths.starts.all,
                    paths.counts.all,
                    paths.kinds.all,
                    self._owners.all,
                    paths.forms.beyond,
                ),
                (paths.shifts.all, paths.moves.all, paths.targets.all, paths.tallies.all),
                (self._places.all, self._offsets.all, self._labels.all, self._known.all),
                self._rows,
                tops := np.array([index.keys.size, stack.size, 0]),
                asked,
            )
            index.keys.size, stack.size, waiting = tops.tolist()
            found.firsts.size, before = index.keys.size, found.targets.size
            found.targets.size = found.tallies.size = int(found.firsts.all[-1])
            stack.add(stuck[:waiting][::-1])
            found.spend(found.targets.size - before, stack.size)
            self._answer(*asked[:questions].T)

    def _make_room(self) -> None:
        found, index = self._found, self._found.index
        for edges in (found.targets, found.tallies):
            edges.reserve(found.targets.size + _STRIDE // 4 + int(self._paths.counts.all.max()))
        if 2 * index.keys.size >= len(index.slots):
            likely = min(3 * self._paths.board.size, _FIRST_NODES)
            index.clear(max(index.keys.size, likely))
            _enter(index.keys.all, index.slots)
        for nodes in (index.keys, found.firsts, self._stack):
            nodes.reserve(len(index.slots) // 2 + 1)

    def _answer(self, contexts: Ints, places: Ints, codes: Ints) -> None:
        for site, own in self._paths.by_site(places):
            marks = self._paths.board.decode(codes[own])
            ways, kinds = self._paths.resolve(site, places[own], marks)
            self._known.all[contexts[own]] = ways[kinds]

    def _catch_up(self) -> None:
        self._owners.add(np.full(self._paths.kinds.size - self._owners.size, -1))
        for site in self._paths.sites[len(self._sites) :]:
            offsets, labels = _labelled(self._paths.board, site)
            self._sites.append((self._labels.size, int(labels.max()) + 1, site.dismisses))
            self._offsets.add([offsets])
            self._labels.add(labels)
        if len(sites := self._paths.site_of.all[self._places.size :]):
            starts, counts, dismisses = np.array(self._sites)[sites].T
            if self._known.size + counts.sum() > _CONTEXTS:
                raise UntabledError
            firsts = self._known.size + counts.cumsum() - counts
            sites = np.where(counts > 1, sites, -1)
            self._places.add(np.stack([sites, starts, firsts, dismisses], axis=1))
            self._known.add(np.full(counts.sum(), _UNASKED, np.int32))


def _rows(board: Board) -> tuple[Ints, Ints]:
    """Each value of each row has a column, and counts from 0. For a row: its size, its first
    column, its two horizons and its value once dismissed, or -1. For a column: its floor."""
    rows, floors = [], [np.zeros(0, np.int32)]
    for row, size in zip(board.rows, board.sizes, strict=True):
        track = board.rules.tracks[row.track]
        ends = 0 if track.min is None else -1, size - 1 if track.max is None else -1
        dismissed = track.start - row.low if row.seat == board.gm else -1
        rows.append((size, sum(map(len, floors)), *ends, dismissed))
        lows = board.floors(row, np.arange(row.low, row.high + 1)) - row.low
        floors.append(np.broadcast_to(lows, size).astype(np.int32))
    return np.array(rows, np.int32).reshape(-1, 5), np.concatenate(floors)


def _labelled(board: Board, site: Site) -> tuple[Ints, Ints]:
    """An offset for each column, whose sum over the rows is a cell, and for each cell a label.
    Cells with the same label probe alike."""
    offsets, examples = [np.zeros(0, np.intp)], list[Ints]()
    reads = [board.rows_read(probe) for probe in site.probes]
    for number, row in enumerate(board.rows):
        values = np.arange(row.low, row.high + 1)
        own = [one for one, rows in zip(site.probes, reads, strict=True) if number in rows]
        if any(number in rows and len(rows) > 1 for rows in reads):
            seen = [values]
        else:
            seen = [0 * values, *(board.read(probe, {number: values}) for probe in own)]
        some, kinds = distinct(seen)
        offsets.append(kinds * prod(map(len, examples)))
        examples.append(values[some])
    if prod(shape := [len(some) for some in reversed(examples)]) > _CELLS:
        raise UntabledError
    marks = dict(enumerate(np.ix_(*reversed(examples))[::-1]))
    seen = [np.zeros(shape, np.int8), *(board.read(probe, marks) for probe in site.probes)]
    return np.concatenate(offsets), distinct(seen)[1]


@njit(cache=True, nogil=True)
def _enter(keys: Ints, slots: Ints) -> None:
    for number in range(1, len(keys)):
        slot = _home(keys[number], len(slots) - 1)
        while slots[slot]:
            slot = (slot + LEAP) & (len(slots) - 1)
        slots[slot] = number


@njit(cache=True, nogil=True, error_model="numpy")
def _advance(
    nodes: Any, edges: Any, forms: Any, ways: Any, sites: Any, board: Any, tops: Ints, asked: Ints
) -> int:
    """Work from the top of the stack, and give the number of contexts that were `asked` about.
    `tops` counts the keys, the stack, and the nodes that are stuck until those are answered."""
    (keys, slots, firsts, stack, stuck), (targets, tallies) = nodes, edges
    (starts, counts, kinds, owners, beyond), (shifts, moves, way_targets, way_tallies) = forms, ways
    (places, offsets, labels, known), (rows, floors) = sites, board
    size, top, waiting, questions, left, u = tops[0], tops[1], 0, 0, _STRIDE, np.uint64
    mask, width, marks = len(slots) - 1, u(len(rows)), np.empty((2, len(rows)), np.int64)
    while top and left > 0:
        top -= 1
        node, below, is_stuck = u(stack[top]), top, False
        code, form = keys[node + u(1)] >> FORM_BITS, u(keys[node + u(1)] & FORM_MASK)
        rest = u(code)
        for row in range(len(rows) - 1, -1, -1):
            rest, marks[0, row] = divmod(rest, u(rows[row, 0]))
        for edge in range(u(firsts[node]), u(firsts[node + u(1)])):
            if targets[edge] >= 0:
                continue
            way, tally, now, reached = starts[form] + np.int64(edge) - firsts[node], 0, u(0), code
            while way >= 0:
                target, tally = way_targets[u(way)], tally | way_tallies[u(way)]
                dismisses = target < 0 and places[u(~target), 3]
                if moves[u(way)] or dismisses:
                    reached = 0
                    for row in range(width):
                        low = floors[u(rows[row, 1] + marks[now, row])]
                        mark = min(
                            max(marks[now, row] + shifts[u(way), row], low), rows[row, 0] - 1
                        )
                        if mark == rows[row, 2] or mark == rows[row, 3]:
                            target = beyond
                        if dismisses and rows[row, 4] >= 0:
                            mark = rows[row, 4]
                        marks[1, row], reached = mark, reached * rows[row, 0] + mark
                    now = u(1)
                if target >= 0:
                    break
                place = u(~target)
                site, cell = places[place, 0], np.int64(places[place, 1])
                for row in range(width if site >= 0 else u(0)):
                    cell += offsets[u(site), u(rows[row, 1] + marks[now, row])]
                context = u(places[place, 2] + labels[u(cell)])
                way = known[context]
            if way < 0:
                if way == _UNASKED and questions < len(asked):
                    known[context], asked[questions, 0] = _ASKED, context
                    asked[questions, 1], asked[questions, 2] = place, reached
                    questions, left = questions + 1, min(left, _PATIENCE)
                is_stuck = True
                continue
            key, first = reached << FORM_BITS | target, starts[form] + np.int64(edge) - firsts[node]
            if (
                not now
                and kinds[u(target)] == ROLL
                and kinds[form] != ROLL
                and owners[u(target)] < 0
            ):
                owners[u(target)] = first
            slot, found = u(_home(key, mask)), 0
            is_owned = not now and owners[u(target)] == first
            while not is_owned and slots[slot] and not found:
                if keys[u(slots[slot])] == key:
                    found = slots[slot]
                else:
                    slot = (slot + u(LEAP)) & u(mask)
            if not found:
                stop = firsts[u(size - 1)] + counts[u(target)]
                if 2 * size > mask or stop > len(targets):
                    is_stuck, left = True, 0
                    break
                if not is_owned:
                    slots[slot] = size
                found, keys[u(size)], stack[u(top)], firsts[u(size)] = size, key, size - 1, stop
                for fresh in range(u(firsts[u(size - 1)]), u(stop)):
                    targets[fresh] = -1
                size, top = size + 1, top + 1
            targets[edge], tallies[edge] = found - 1, tally
        for turn in range((top - below) // 2):
            stack[below + turn], stack[top - 1 - turn] = stack[top - 1 - turn], stack[below + turn]
        stuck[waiting], waiting, left = node, waiting + is_stuck, left - counts[form] - 1
    tops[0], tops[1], tops[2] = size, top, waiting
    return questions
