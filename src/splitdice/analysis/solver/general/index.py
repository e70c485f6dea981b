"""Numbers for keys, in the order that they come: a hash table that takes them in bulk."""

from typing import Any

import numpy as np

from splitdice.analysis.solver.general.board import Codes
from splitdice.analysis.solver.general.forms import FORM_BITS
from splitdice.analysis.solver.general.paths import Growing, Ints

_SPREAD = 0x9E3779B97F4A7C15 - 2**64
LEAP = 0x9E3779B1
"""How far on the next slot to try is."""


def home(keys: Any, mask: int) -> Any:
    """The first slot to try. Nearby tracks get nearby slots, which keeps them in the cache."""
    near = (keys >> FORM_BITS) & (mask >> 2)
    mixed = (keys - (near << FORM_BITS)) * _SPREAD
    return (((mixed ^ (mixed >> 32)) * _SPREAD >> 32) + near) & mask


class Index:
    """A slot holds a place among the `keys`, or 0. At most half of the slots are used."""

    def __init__(self) -> None:
        self.keys = Growing(np.int64)
        self.keys.add([-1])
        self.clear(1_000)

    def clear(self, size: int) -> None:
        """Make empty slots for so many keys."""
        self.slots = np.zeros(1 << (2 * size).bit_length(), np.int32)
        self._mask = len(self.slots) - 1

    def find(self, keys: Codes) -> Ints:
        """-1 for a key that has not come."""
        known, slots = self.keys.all, home(keys, self._mask)
        found = self.slots.take(slots)
        open_ = ((known.take(found) != keys) & (found > 0)).nonzero()[0]
        while len(open_):
            slots[open_] = tried = (slots[open_] + LEAP) & self._mask
            found[open_] = held = self.slots.take(tried)
            open_ = open_[(known.take(held) != keys[open_]) & (held > 0)]
        return np.asarray(found - 1)

    def number(self, keys: Codes) -> Ints:
        found = self.find(keys)
        if len(missing := (found < 0).nonzero()[0]):
            fresh, places = np.unique(keys[missing], return_inverse=True)
            first = self.keys.size
            found[missing] = first - 1 + places
            self.keys.add(fresh)
            if 2 * self.keys.size > len(self.slots):
                self.clear(2 * self.keys.size)
                first = 1
            self._enter(np.arange(first, self.keys.size, dtype=np.int32))
        return found

    def _enter(self, numbers: Ints) -> None:
        slots = home(self.keys.all[numbers], self._mask)
        while len(numbers):
            free = self.slots.take(slots) == 0
            self.slots[slots[free]] = numbers[free]
            left = self.slots.take(slots) != numbers
            numbers, slots = numbers[left], (slots[left] + LEAP) & self._mask
