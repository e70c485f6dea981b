"""Counts from simulated stories, and the 95% confidence intervals that they support."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from math import inf, sqrt
from typing import NamedTuple

from splitdice.mechanics.tracking import Values
from splitdice.rulebook.rules import Rules

_Z = 1.959963984540054


class Estimate(NamedTuple):
    """A simulated figure with its 95% confidence interval."""

    value: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        return max(self.value - self.low, self.high - self.value)


def share(fraction: float, trials: int) -> Estimate:
    """Wilson's interval, which stays honest for what was never or always seen.

    >>> [round(bound, 4) for bound in share(0, 100)]
    [0, 0.0, 0.037]
    """
    pull = _Z**2 / trials
    centre = (fraction + pull / 2) / (1 + pull)
    reach = _Z * sqrt((fraction * (1 - fraction) + pull / 4) / trials) / (1 + pull)
    low = max(0.0, centre - reach) if fraction else 0.0
    return Estimate(fraction, low, min(1.0, centre + reach) if fraction < 1 else 1.0)


def mean(counts: Mapping[int, int]) -> Estimate:
    """The mean of values seen so many times each. One value alone says nothing of the spread."""
    seen = sum(counts.values())
    total = sum(value * count for value, count in counts.items())
    if seen < 2:
        return Estimate(total / seen, -inf, inf)
    squares = sum(value * value * count for value, count in counts.items())
    reach = _student(seen - 1) * sqrt((squares * seen - total**2) / (seen**2 * (seen - 1)))
    return Estimate(total / seen, total / seen - reach, total / seen + reach)


def _student(freedom: int) -> float:
    if freedom >= 1_000:
        return _Z + (_Z**3 + _Z) / (4 * freedom)
    from scipy.special import stdtrit

    return float(stdtrit(freedom, 0.975))


@dataclass
class Tally:
    """What became of one seat's character, over all the stories so far."""

    endings: Counter[str] = field(default_factory=Counter)
    stages: Counter[str] = field(default_factory=Counter)
    successes: Counter[int] = field(default_factory=Counter)
    tracks: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))

    def add_peak(self, rules: Rules, track: str, peak: int, count: int = 1) -> None:
        """Count the stages that a track passed on its way to `peak`."""
        stages = rules.tracks[track].stages
        for at, name in zip(stages.at, stages.names, strict=True):
            self.stages[f"{track}: {name}"] += count * (peak >= at)


@dataclass
class Tallies:
    """All that is counted in a run."""

    seats: list[Tally]
    stories: int = 0
    lengths: Counter[int] = field(default_factory=Counter)
    """The stories that ended, by their number of rolls."""
    outcomes: Counter[str] = field(default_factory=Counter)
    shared: defaultdict[str, Counter[int]] = field(default_factory=lambda: defaultdict(Counter))
    anyone: Counter[str] = field(default_factory=Counter)
    everyone: Counter[str] = field(default_factory=Counter)
    """For each ending, the stories in which any of the party reached it, and all of them."""
    casts: Counter[tuple[str | None, ...]] = field(default_factory=Counter)
    """The stories by every seat's ending."""
    worths: Counter[int] = field(default_factory=Counter)
    """What stories came to for the first seat's aim, if it has one."""

    def add_characters(
        self, rules: Rules, ends: Sequence[tuple[str | None, Values, Values, int]]
    ) -> None:
        """One story, by each seat's ending, tracks, peaks and successes."""
        self.add_story([ending for ending, *_ in ends])
        for tally, (_, values, peaks, successes) in zip(self.seats, ends, strict=True):
            tally.successes[successes] += 1
            for name, value, peak in zip(rules.tracks, values, peaks, strict=True):
                if not rules.tracks[name].shared:
                    tally.tracks[name][value] += 1
                    tally.add_peak(rules, name, peak)
                elif tally is self.seats[0]:
                    self.shared[name][value] += 1

    def add_story(self, endings: Sequence[str | None], count: int = 1) -> None:
        self.stories += count
        self.casts[tuple(endings)] += count
        reached = [set(ending.split("+")) if ending else set() for ending in endings]
        for name in set[str]().union(*reached):
            self.anyone[name] += count
            self.everyone[name] += count * all(name in own for own in reached)
        for tally, ending in zip(self.seats, endings, strict=True):
            if ending:
                tally.endings[ending] += count
