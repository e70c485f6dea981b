"""Many positions led on at once, each along its own way, to the next roll or decision."""

from collections.abc import Hashable, Iterator
from itertools import count
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.progress import report
from splitdice.analysis.solver.general.board import Marks, Probe
from splitdice.analysis.solver.general.compiler import Compiler
from splitdice.analysis.solver.general.forms import Numbered, Way

Ints: TypeAlias = NDArray[Any]

_DENSE = 1 << 16


class Growing:
    """An array that is added to at its end. Its `room` past `size` is not yet filled."""

    def __init__(self, kind: type[Any], *width: int) -> None:
        self.room, self.size = np.empty((64, *width), kind), 0

    @property
    def all(self) -> Ints:
        return self.room[: self.size]

    def reserve(self, size: int) -> None:
        # Memory costs nothing until it is written to, and a copy writes to it.
        if size > len(self.room):
            held = self.all
            self.room = np.empty((3 * size, *held.shape[1:]), held.dtype)
            self.room[: self.size] = held

    def add(self, more: Any) -> None:
        self.reserve(end := self.size + len(more))
        self.room[self.size : end] = more
        self.size = end


class Site(NamedTuple):
    """What some places share: how the rules see the tracks there."""

    probes: list[Probe]
    dismisses: bool
    """Whether the GM's stand-in goes back to its starting values."""


class Paths:
    """Every way has a number. Those of form `n` are `counts[n]` in a row, from `starts[n]`."""

    def __init__(self, forms: Compiler) -> None:
        self.forms, self.board = forms, forms.board
        self.shifts, self.targets = Growing(np.int32, len(self.board.rows)), Growing(np.int32)
        self.tallies, self.chances, self.moves = Growing(np.uint8), Growing(float), Growing(bool)
        self.kinds, self.starts, self.counts = (Growing(k) for k in (np.int8, np.int32, np.int32))
        self.sites: list[Site] = []
        self.site_of = Growing(np.int32)
        self.progress: tuple[int, int] | None = None
        """What is reported while compiling, so that whoever watches can still stop the work."""
        self._site_keys = Numbered[Hashable]()
        self._given: dict[Way, int] = {}
        self._contexts: dict[tuple[int, ...], int] = {}

    def numbers(self, ways: list[Way]) -> Ints:
        fresh = [way for way in dict.fromkeys(ways) if way not in self._given]
        self._given.update(zip(fresh, count(self.targets.size)))
        self._add(fresh)
        self._catch_up()
        return np.array([self._given[way] for way in ways])

    def lead(self, marks: Marks, ways: Ints) -> tuple[Ints, Ints]:
        """Move each column along its way. Gives the form that it comes to, and the tally."""
        targets, tallies = self.targets.all.take(ways), self.tallies.all.take(ways)
        targets[self.board.move(marks, self.shifts.all.take(ways, 0).T)] = self.forms.beyond
        open_ = (targets < 0).nonzero()[0]
        while len(open_):
            places = ~targets.take(open_)
            for site, own in self.by_site(places):
                some = open_[own]
                here = marks.take(some, axis=1)
                if site.dismisses:
                    self.board.dismiss_stand_in(here)
                found, contexts = self.resolve(site, places[own], here)
                then = self.targets.all[found].take(contexts)
                if self.moves.all[found].any() or site.dismisses:
                    shifts = self.shifts.all[found].T.take(contexts, axis=1)
                    then[self.board.move(here, shifts)] = self.forms.beyond
                    marks[:, some] = here
                if (counted := self.tallies.all[found]).any():
                    tallies[some] |= counted.take(contexts)
                targets[some] = then
            open_ = open_[targets.take(open_) < 0]
        return targets, tallies

    def by_site(self, places: Ints) -> Iterator[tuple[Site, Ints | slice]]:
        sites = self.site_of.all.take(places)
        present = np.bincount(sites).nonzero()[0].tolist()
        for site in present:
            yield self.sites[site], (sites == site).nonzero()[0] if present[1:] else slice(None)

    def resolve(self, site: Site, places: Ints, marks: Marks) -> tuple[Ints, Ints]:
        """The way on from each context, and each column's context. Only a new one is compiled."""
        seen = [places, *(self.board.read(probe, marks) for probe in site.probes)]
        examples, contexts = distinct(seen)
        keys = list(zip(*(column[examples].tolist() for column in seen), strict=True))
        if unmet := [n for n, key in enumerate(keys) if key not in self._contexts]:
            columns = zip(unmet, marks[:, examples[unmet]].T.tolist(), strict=True)
            ways = []
            for n, column in columns:
                if self.progress:
                    report(*self.progress)
                ways.append(self.forms.way_from(self.forms.places[keys[n][0]], column))
            numbers = self.numbers(ways).tolist()
            self._contexts.update(zip(map(keys.__getitem__, unmet), numbers, strict=True))
        return np.array([self._contexts[key] for key in keys]), contexts

    def _add(self, ways: list[Way], chances: list[float] | None = None) -> None:
        if ways:
            columns = self.shifts, self.targets, self.tallies, self.chances
            every = *zip(*ways, strict=True), chances or np.zeros(len(ways))
            for column, more in zip(columns, every, strict=True):
                column.add(more)
            self.moves.add(self.shifts.all[self.moves.size :].any(axis=1))

    def _catch_up(self) -> None:
        """With the forms and places that have been compiled."""
        if fresh := self.forms.forms[self.kinds.size :]:
            counts = np.array([len(form.ways) for form in fresh])
            self.kinds.add([form.kind for form in fresh])
            self.counts.add(counts)
            self.starts.add(self.targets.size + counts.cumsum() - counts)
            ways = [way for form in fresh for way in form.ways]
            self._add(ways, [chance for form in fresh for chance in form.chances])
        numbers = []
        for place in self.forms.places[self.site_of.size :]:
            numbers.append(self._site_keys.number(place.site))
            if numbers[-1] == len(self.sites):
                dismisses = not place.at.move and self.board.has_stand_in
                self.sites.append(Site(self.forms.probing.probes(place), dismisses))
        self.site_of.add(numbers)


def runs(starts: Ints, counts: Ints) -> Ints:
    """
    >>> runs(np.array([7, 0]), np.array([2, 3])).tolist()
    [7, 8, 0, 1, 2]
    """
    ends = counts.cumsum()
    return np.asarray((starts - ends + counts).repeat(counts) + np.arange(counts.sum()))


def distinct(columns: list[Ints]) -> tuple[Ints, Ints]:
    """An example of each distinct row, and the number of each row's example. The columns may
    be of any shape that broadcasts to the first's."""
    labels: Ints = np.zeros(columns[0].shape, np.int64)
    span = 1
    for column in columns:
        low, high = int(column.min()), int(column.max())
        if high - low >= _DENSE:
            values, column = np.unique(column, return_inverse=True)
            low, high = 0, len(values) - 1
        if high > low:
            labels *= high - low + 1
            labels += column - low if low else column
            span *= high - low + 1
        if span > _DENSE:
            values, labels = np.unique(labels, return_inverse=True)
            span = len(values)
    examples, labels = np.full(span, -1), labels.ravel()
    examples[labels] = np.arange(len(labels))
    is_met = examples >= 0
    return examples[is_met], (is_met.cumsum() - 1).take(labels)
