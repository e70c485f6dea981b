"""The hits and the red dice that any strategy keeps from a hit pool, without listing rolls.

A preference for success or hits only narrows how many hits are kept, and so does one for the
total, since swapping a miss for a hit always raises it. So a roll matters only by its hits of
each colour, except where a colour breaks ties between equal faces.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import comb, gcd, lcm

from splitdice.analysis.roll.highest import favoured_among_highest
from splitdice.analysis.roll.menus import Weighted
from splitdice.analysis.roll.strategy import Preference, Strategy
from splitdice.errors import LimitError
from splitdice.rulebook.rules import Rules

_TWO_THRESHOLDS_WORK = 10_000_000


def hits_and_reds(rules: Rules, strategy: Strategy) -> tuple[Weighted[int], Weighted[int]]:
    """The distributions of kept hits and of kept red dice."""
    pool, keep = HitPool(rules, strategy), rules.dice.keep
    if pool.colour is None:
        return pool.colour_blind_hits(), colour_blind_reds(rules)
    if pool.is_loyal:
        hits, kept = pool.loyal()
    else:
        hits, kept = pool.colour_blind_hits(), pool.favoured_on_ties()
    return hits, kept if pool.colour == "red" else kept.by(lambda blues: keep - blues)


def colour_blind_reds(rules: Rules) -> Weighted[int]:
    """A keep chosen by its faces alone is as red as one drawn from a bag."""
    red, keep = rules.dice.red, rules.dice.keep
    others = rules.dice.pool.size - red
    return Weighted.of({n: comb(red, n) * comb(others, keep - n) for n in range(keep + 1)})


class HitPool:
    """A hit pool as one strategy sees it: dice of its favoured colour, and the others."""

    def __init__(self, rules: Rules, strategy: Strategy) -> None:
        rule, wishes = rules.dice, strategy.deciding
        colours = [wish for wish in wishes if wish in ("red", "blue") and rule.red and rule.blue]
        self.colour = colours[0] if colours else None
        at = wishes.index(self.colour) if self.colour else len(wishes)
        self.is_loyal = bool(self.colour) and "total" not in wishes[:at]
        """Whether colour counts for more than the total."""
        self.size, self.keep, self.sides = rule.pool.size, rule.keep, rule.sides
        self.favoured = rule.red if self.colour == "red" else self.size - rule.red
        self.others = self.size - self.favoured
        self.miss_faces = min((rule.hit or 1) - 1, rule.sides)
        self.hit_faces = rule.sides - self.miss_faces
        self.successes = {
            hits
            for hits, band in product(range(rule.keep + 1), rules.bands)
            if band.success and band.low <= hits <= band.high
        }
        self._after_colour = wishes[at + 1 :]
        self._before_colour = [
            self._narrowed(self._possible(rolled), wishes[:at]) for rolled in range(self.size + 1)
        ]

    def ways(self, our_hits: int, their_hits: int) -> dict[int, int]:
        """For a roll with these hits: the physical keeps liked best, by the hits they hold."""
        keep, rolled = self.keep, our_hits + their_hits
        counts = self._before_colour[rolled]
        if not self.is_loyal:
            return {n: comb(rolled, n) * comb(self.size - rolled, keep - n) for n in counts}
        loyalty = {hits: self._most_favoured(our_hits, hits) for hits in counts}
        most = max(loyalty.values())
        counts = [hits for hits in counts if loyalty[hits] == most]
        return {
            hits: _ways(hits, our_hits, their_hits)
            * _ways(keep - hits, self.favoured - our_hits, self.others - their_hits)
            for hits in self._narrowed(counts, self._after_colour)
        }

    def colour_blind_hits(self) -> Weighted[int]:
        mixture = _Mixture()
        for rolled, weight in self._rolled_hits(self.size):
            mixture.add(weight, self.ways(rolled, 0))
        return mixture.weighted()

    def loyal(self) -> tuple[Weighted[int], Weighted[int]]:
        """Hits and favoured dice, when colour counts for more than the total."""
        mixture, favoured = _Mixture(), Counter[int]()
        for (our_hits, ours), (their_hits, theirs) in product(
            self._rolled_hits(self.favoured), self._rolled_hits(self.others)
        ):
            ways = self.ways(our_hits, their_hits)
            mixture.add(ours * theirs, ways)
            favoured[self._most_favoured(our_hits, min(ways))] += ours * theirs
        return mixture.weighted(), Weighted.of(favoured)

    def favoured_on_ties(self) -> Weighted[int]:
        """Favoured dice, when colour only settles which of some equal faces are kept."""
        keep, kept = self.keep, [counts[0] for counts in self._before_colour]
        if all(hits == min(keep, rolled) for rolled, hits in enumerate(kept)):
            highest = favoured_among_highest(self.favoured, self.others, keep, self.sides)
            return Weighted.of(dict(enumerate(highest)))
        # Too many hits can fail, so the keep is the highest hits and the highest misses.
        states = (self.favoured + 1) * (self.others + 1)
        if states * keep * (keep // 4 + self.sides) > _TWO_THRESHOLDS_WORK:
            raise LimitError(
                f"Keeping {keep} of {self.size} dice is past the budget for this strategy when "
                "more hits can fail. Use fewer dice, or estimate with simulate."
            )
        weights = Counter[int]()
        for ours, theirs in product(range(self.favoured + 1), range(self.others + 1)):
            hits = kept[ours + theirs]
            of_hits = favoured_among_highest(ours, theirs, hits, self.hit_faces)
            of_misses = favoured_among_highest(
                self.favoured - ours, self.others - theirs, keep - hits, self.miss_faces
            )
            orders = comb(self.favoured, ours) * comb(self.others, theirs)
            for (one, first), (two, second) in product(enumerate(of_hits), enumerate(of_misses)):
                if first and second:
                    weights[one + two] += orders * first * second
        return Weighted.of(weights)

    def _most_favoured(self, our_hits: int, kept_hits: int) -> int:
        return min(kept_hits, our_hits) + min(self.keep - kept_hits, self.favoured - our_hits)

    def _rolled_hits(self, dice: int) -> Iterator[tuple[int, int]]:
        for hits in range(dice + 1):
            if weight := comb(dice, hits) * self.hit_faces**hits * self.miss_faces ** (dice - hits):
                yield hits, weight

    def _possible(self, rolled: int) -> Sequence[int]:
        return range(max(0, self.keep - self.size + rolled), min(self.keep, rolled) + 1)

    def _narrowed(self, counts: Sequence[int], wishes: Sequence[Preference]) -> Sequence[int]:
        """Which of these rising counts of kept hits the wishes leave."""
        for wish in wishes:
            if wish == "success":
                counts = [hits for hits in counts if hits in self.successes] or counts
            elif wish in ("hits", "total"):
                counts = counts[-1:]
        return counts


def _ways(wanted: int, favoured: int, others: int) -> int:
    """The physical ways to take `wanted` dice, using favoured ones first."""
    return comb(favoured, wanted) if wanted <= favoured else comb(others, wanted - favoured)


class _Mixture:
    """Rolls that each share their weight among tied keeps. Like denominators are added first."""

    def __init__(self) -> None:
        self._by_denominator: defaultdict[int, Counter[int]] = defaultdict(Counter)

    def add(self, weight: int, ways: dict[int, int]) -> None:
        common = gcd(*ways.values())
        shares = self._by_denominator[sum(ways.values()) // common]
        for outcome, count in ways.items():
            shares[outcome] += weight * (count // common)

    def weighted(self) -> Weighted[int]:
        scale, weights = lcm(*self._by_denominator), Counter[int]()
        for denominator, shares in self._by_denominator.items():
            factor = scale // denominator
            for outcome, share in shares.items():
                weights[outcome] += share * factor
        return Weighted.of(weights)
