"""Tallies, and the sweep that makes one by dealing the faces out from the highest down."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from math import comb, prod
from typing import Any, NamedTuple, TypeAlias

from splitdice.analysis.progress import tracked
from splitdice.dice.die import Dice, Die

Tally: TypeAlias = dict[int, list[Any]]
"""A weight and some dice for each set of values, which are fields of bits in one number."""
FIELD = 32


class Window(NamedTuple):
    """The dice of some groups from `first` to before `last`, counting from the highest."""

    groups: frozenset[str]
    first: int
    last: int


class Addend(NamedTuple):
    window: Window
    shift: int
    worth: Callable[[int], int] | None
    """What a face adds to the field. Without it, the field is the most dice on one face."""


class Kind(NamedTuple):
    """Dice that no part tells apart, and the faces that they may still show."""

    parts: tuple[int, ...]
    faces: tuple[tuple[int, int], ...]


class FaceSweep:
    """A state is how many dice of each kind are still to show a face, and the largest sets."""

    def __init__(
        self,
        parts: list[Addend],
        kinds: dict[Kind, tuple[str, int]],
        sizes: Mapping[str, int],
        groups: frozenset[str],
    ) -> None:
        names, counts = zip(*kinds.values(), strict=True)
        self._parts, self._kinds, self._names = parts, list(kinds), list(names)
        self._sizes = [sum(sizes[name] for name in part.window.groups & groups) for part in parts]
        self._states: dict[tuple[tuple[int, ...], int], Tally] = {(counts, 0): {0: [1, ()]}}
        self._done: Tally = {}

    def tally(self) -> Tally:
        faces = sorted({face for kind in self._kinds for face, _ in kind.faces}, reverse=True)
        for face in tracked(faces):
            for place, kind in enumerate(self._kinds):
                if kind.faces and kind.faces[-1][0] == face:
                    self._show(place)
            self._merge()
        return self._done

    def _show(self, place: int) -> None:
        """Let each number of one kind's dice show its highest face."""
        kind = self._kinds[place]
        (face, weight), lower = kind.faces[-1], kind.faces[:-1]
        self._kinds[place] = kind._replace(faces=lower)
        die, states = Die(self._names[place], face), self._states
        self._states = defaultdict(dict)
        spare = [sum(ways for _, ways in one.faces) for one in self._kinds]
        for (waiting, sets), tally in states.items():
            seen, count = self._seen(waiting), waiting[place]
            undecided = (spare[place] + weight) ** count
            for shown in range(count + 1) if lower else [count]:
                worth, larger, is_over = 0, sets, True
                for number, ((_, first, last), shift, value) in enumerate(self._parts):
                    reached = seen[number] + shown * (number in kind.parts)
                    is_over &= reached >= min(last, self._sizes[number])
                    inside = max(0, min(reached, last) - max(seen[number], first))
                    if value:
                        worth += inside and inside * value(face) << shift
                    else:
                        larger += max(0, inside - (sets >> shift) % 2**FIELD) << shift
                later = (*waiting[:place], count - shown, *waiting[place + 1 :])
                if is_over:
                    # Every window is full, so more dice on this face come to the same.
                    others = map(pow, spare, (*waiting[:place], 0, *waiting[place + 1 :]))
                    dice = (die,) * shown + self._any_dice(later)
                    pour(self._done, tally, worth + larger, undecided * prod(others), dice)
                    break
                ways = comb(count, shown) * weight**shown
                undecided -= ways * spare[place] ** (count - shown)
                pour(self._states[later, larger], tally, worth, ways, (die,) * shown)

    def _seen(self, waiting: tuple[int, ...]) -> list[int]:
        seen = self._sizes.copy()
        for kind, count in zip(self._kinds, waiting, strict=True):
            for number in kind.parts:
                seen[number] -= count
        return seen

    def _any_dice(self, waiting: tuple[int, ...]) -> Dice:
        named = zip(self._names, self._kinds, waiting, strict=True)
        return sum(((Die(name, kind.faces[0][0]),) * n for name, kind, n in named if n), ())

    def _merge(self) -> None:
        """A d8 that shows no 7 or 8 is a d6."""
        names = dict(zip(self._kinds, self._names, strict=True))
        if len(names) < len(self._kinds):
            states, self._states = self._states, defaultdict(dict)
            for (waiting, sets), tally in states.items():
                counts = dict.fromkeys(names, 0)
                for kind, count in zip(self._kinds, waiting, strict=True):
                    counts[kind] += count
                pour(self._states[tuple(counts.values()), sets], tally, 0, 1, ())
            self._kinds, self._names = list(names), list(names.values())


def pour(into: Tally, tally: Tally, worth: int, ways: int, dice: Dice) -> None:
    for values, (weight, earlier) in tally.items():
        if entry := into.get(values + worth):
            entry[0] += weight * ways
        else:
            into[values + worth] = [weight * ways, earlier + dice]
