"""Find the value of one knob at which a measure comes nearest to what is wanted."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from math import ceil, exp, isfinite, log
from time import process_time

from splitdice.analysis import progress
from splitdice.analysis.design.knobs import Knob
from splitdice.errors import LimitError, SplitdiceError
from splitdice.rulebook.rules import Rules

Measure = Callable[[Rules, int | None], float]
"""The measure of some rules, solving at most so many states. It may be infinite."""

_FEW_VALUES = 24
_STATES_EXPLORED = 60_000
_USUAL_TRIALS = 20
_STILL_GROWING = 1.001
_NEARLY_STRAIGHT = 0.2


class Search:
    """Values are known by their places among the knob's.

    It strides out from the present value, on games that are quick to solve, until two values lie
    on either side of what is wanted. Only closing in between those may take long.
    """

    def __init__(self, knob: Knob, measure: Measure, wanted: float, deadline: float) -> None:
        self.knob, self._measure, self._wanted, self._deadline = knob, measure, wanted, deadline
        self.found: dict[int, float] = {}
        self.refusals: dict[int, SplitdiceError] = {}
        self.cut_short = False
        """Whether values that might have come nearer were too big to solve, or too slow."""
        self.trend: float | None = None
        """The value that the largest games solved point to."""

    def run(self, *, by_trend: bool) -> None:
        """With `by_trend`, follow a measure that grows as a power out to games that are slow."""
        here, count = self.knob.here, len(self.knob.values)
        self._try(here, None)
        if here in self.refusals and process_time() < self._deadline:
            self._try(0, None)
        if count <= _FEW_VALUES or not isinstance(self.knob.values, range):
            for place in sorted(range(count), key=lambda place: abs(place - here)):
                self._explore(place)
            return
        for side in self._sides():
            for place in self._strides(side):
                if self._bracket() or not self._explore(place):
                    break
        if by_trend and self.cut_short and not self._bracket():
            self._follow_trend()
        if self._close_in():
            self.cut_short = False

    def nearest(self, tolerance: Callable[[float], float]) -> int | None:
        """Where no value gets there, the least change that comes within `tolerance` of the best."""
        misses = {
            p: abs(found - self._wanted) for p, found in self.found.items() if isfinite(found)
        }
        if not misses:
            return None
        least = min(misses.values())
        slack = tolerance(self.found[min(misses, key=misses.__getitem__)])
        enough = least + (0 if self._bracket() or misses.get(0) == least else slack) + 1e-12
        here = self.knob.here
        best = min((p for p, miss in misses.items() if miss <= enough), key=lambda p: abs(p - here))
        short = [
            p
            for p in self.found
            if abs(p - here) < abs(best - here) and (p - here) * (best - here) >= 0
        ]
        poor = min(short, key=lambda p: abs(p - best), default=best)
        while abs(best - poor) > 1:
            middle = (best + poor) // 2
            found = self._try(middle, None)
            good = found is not None and abs(found - self._wanted) <= enough
            best, poor = (middle, poor) if good else (best, middle)
        return best

    def around(self, place: int) -> Iterator[tuple[int, float]]:
        """A value and its neighbours, or all of a setting's choices, with their measures."""
        ordered = isinstance(self.knob.values, range)
        count = len(self.knob.values)
        for near in (
            range(max(place - 1, 0), min(place + 2, count)) if ordered else sorted(self.found)
        ):
            if (found := self._try(near, None)) is not None and isfinite(found):
                yield near, found

    @property
    def is_flat(self) -> bool:
        values = self.found.values()
        return len(values) > 1 and not max(values) > min(values) * (1 + 1e-9) + 1e-12

    def _try(self, place: int, most_states: int | None) -> float | None:
        if place not in self.found and (place not in self.refusals or most_states is None):
            try:
                with progress.watched(None):
                    self.found[place] = self._measure(
                        self.knob.turned(self.knob.values[place]), most_states
                    )
                self.refusals.pop(place, None)
            except SplitdiceError as refusal:
                self.refusals[place] = refusal
            progress.report(len(self.found), max(_USUAL_TRIALS, len(self.found) + 2))
        return self.found.get(place)

    def _explore(self, place: int) -> bool:
        """Whether there is any use in going further that way."""
        late = place not in self.found and process_time() > self._deadline
        if not late:
            below = any(known > place for known in self.found)
            self._try(place, None if below else _STATES_EXPLORED)
        stopped = late or isinstance(self.refusals.get(place), LimitError)
        self.cut_short |= stopped
        return not stopped

    def _sides(self) -> tuple[int, int]:
        """Up and down, with the more promising first."""
        here = self.knob.here
        if here not in self.found:
            return -1, 1
        beside = self._try(here + 1, None) if here + 1 < len(self.knob.values) else None
        rising = beside is None or beside >= self.found[here] * (1 - 1e-9)
        return (1, -1) if rising == (self.found[here] < self._wanted) else (-1, 1)

    def _strides(self, side: int) -> Iterator[int]:
        """Places further and further one way, up to the last."""
        start = self.knob.here
        if start not in self.found:
            # The game is too big as it stands, so work up from the bottom.
            start, side = (0, 1) if side < 0 else (start, 0)
        room, stride = (len(self.knob.values) - 1 - start if side > 0 else start) * abs(side), 1
        while stride < room:
            yield start + side * stride
            stride *= 2 if stride < 256 else 8
        if room:
            yield start + side * room

    def _bracket(self) -> tuple[int, int] | None:
        """The nearest two neighbours that lie on either side of what is wanted."""
        pairs = [
            (low, high)
            for low, high in pairwise(sorted(self.found))
            if (self.found[low] < self._wanted) != (self.found[high] < self._wanted)
        ]
        return min(pairs, key=lambda pair: abs(sum(pair) - 2 * self.knob.here), default=None)

    def _follow_trend(self) -> None:
        for _ in range(3):
            if len(self.found) < 2 or self._bracket():
                return
            lower, upper = sorted(self.found)[-2:]
            near, far = int(self.knob.values[lower]), int(self.knob.values[upper])
            less, more = self.found[lower], self.found[upper]
            if not (near > 0 and 0 < less * _STILL_GROWING < more < self._wanted):
                return
            power = log(more / less) / log(far / near)
            self.trend = far * exp(min(log(self._wanted / more) / power, 20))
            if abs(power - 1) < _NEARLY_STRAIGHT:
                self.trend = far + (self._wanted - more) * (far - near) / (more - less)
            place = upper + ceil(self.trend * 1.01) - far
            if self._try(min(place, len(self.knob.values) - 1), None) is None:
                return

    def _close_in(self) -> bool:
        """By straight lines, and by halves when those gain little."""
        width = 0
        while (bracket := self._bracket()) and bracket[1] - bracket[0] > 1:
            low, high = bracket
            below, above = self.found[low], self.found[high]
            straight = isfinite(above - below) and not 0 < width < 2 * (high - low)
            share = (self._wanted - below) / (above - below) if straight else 0.5
            width = high - low if straight else 0
            guess = min(max(low + round(share * (high - low)), low + 1), high - 1)
            # Some values may be against the rules, as every even one is where it must be odd.
            between = (p for p in (guess, guess + 1, guess - 1, guess + 2) if low < p < high)
            if not any(self._try(place, None) is not None for place in between):
                break
            if straight:
                # A good guess is next to the crossing, so its neighbour may close the bracket.
                short = (self.found.get(guess, below) < self._wanted) == (below < self._wanted)
                self._try(guess + 1 if short else guess - 1, None)
        for place in (bracket[0] - 1, bracket[1] + 1) if bracket else ():
            if 0 <= place < len(self.knob.values):
                self._try(place, None)
        return bracket is not None
