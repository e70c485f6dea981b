"""All that a move can come to, whatever the dice show and whatever its player decides."""

from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import perm
from typing import NamedTuple, TypeVar

from splitdice.analysis.progress import watched
from splitdice.analysis.roll.options import Candidate, Key
from splitdice.analysis.roll.outcomes import menus
from splitdice.analysis.roll.sight import Reads
from splitdice.analysis.roll.throws import Throws
from splitdice.analysis.simulation.telling import Telling, sizing_cost
from splitdice.analysis.steps.throws import Falls
from splitdice.analysis.steps.walking import is_only_rolled
from splitdice.dice.die import Dice, ordered
from splitdice.dice.leans import Lean
from splitdice.errors import LimitError
from splitdice.mechanics.inputs import Setting, answers_to
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation, input_range
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.moves import Input, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes

K = TypeVar("K", bound=Hashable)

_LISTING = 200_000
"""About the steps that one move may spend on listing rolls, before it turns to counting them."""


class Allowance:
    """Work that may still be done, in steps of about a microsecond."""

    def __init__(self, steps: int) -> None:
        self.left = steps

    def spend(self, steps: int) -> None:
        if steps > self.left:
            raise LimitError("That is past the budget for findings.")
        self.left -= steps


class Seen(NamedTuple):
    """A reading, with one roll that it can come from."""

    now: Situation
    dice: Dice
    reading: Reading


class Way(NamedTuple):
    """What an option adds to each track, and then adds once that is clamped."""

    changes: Values
    afterwards: Values
    lean: Lean | None

    @property
    def steps(self) -> tuple[Values, Values]:
        return self.changes, self.afterwards


@dataclass(eq=False)
class Offer:
    """What a move offers in one situation. A menu holds the places of a roll's readings."""

    now: Situation
    seen: list[Seen] = field(default_factory=list)
    """Empty if the rolls were too many to list."""
    menus: set[tuple[int, ...]] = field(default_factory=set)
    """Those of the first roll."""
    later_menus: set[tuple[int, ...]] = field(default_factory=set)
    """Those that rerolls lead to."""

    @cached_property
    def ways_of(self) -> list[list[Way]]:
        """For each reading, a way for each of its alternatives."""
        readings, rules = (seen.reading for seen in self.seen), self.now.rules
        return [[_way(rules, one, changes) for changes in one.alternatives] for one in readings]

    @cached_property
    def ways(self) -> list[Way]:
        return list(dict.fromkeys(chain.from_iterable(self.ways_of)))

    @cached_property
    def way_menus(self) -> set[frozenset[Way]]:
        """What each first roll lets its player do."""
        numbers: dict[tuple[Way, ...], int] = {}
        kinds = [numbers.setdefault(tuple(ways), len(numbers)) for ways in self.ways_of]
        distinct, ways = {frozenset([kinds[n] for n in menu]) for menu in self.menus}, [*numbers]
        return {frozenset(way for kind in menu for way in ways[kind]) for menu in distinct}


class Survey:
    """One step, in as many situations as it is asked about. Those that it cannot tell apart
    share an offer."""

    def __init__(self, rules: Rules, move: Move, allowance: Allowance) -> None:
        self.rules, self.move, self._allowance = rules, move, allowance
        self._telling = Telling(move)
        self._offers: dict[object, Offer] = {}
        terms = sum(expr.terms for expr in move.reading_expressions())
        ways = move.most_alternatives
        self._reading_cost = 10 + terms // 3 + ways * (1 + len(rules.tracks) // 2)

    @property
    def listed(self) -> list[Offer]:
        """The offers so far whose rolls were listed."""
        return [offer for offer in self._offers.values() if offer.seen]

    def offers(self, setting: Setting, varied: Iterable[Input]) -> Iterator[Offer]:
        """One for each way to set the `varied` inputs, starting with their defaults."""
        for now in self._situations(setting, {}, tuple(varied)):
            self._allowance.spend(10 + self._telling.terms)
            key = self._telling.key(now.known), now.move.draws and now.pool
            if key not in self._offers:
                is_plain = is_only_rolled(now) and now.pool.size
                self._offers[key] = self._offer(now) if is_plain else self._fallen_offer(now)
            yield self._offers[key]

    def _situations(
        self, setting: Setting, wishes: dict[str, int | str], varied: tuple[Input, ...]
    ) -> Iterator[Situation]:
        now = setting(wishes)
        if not varied:
            yield now
            return
        one, usual = varied[0], now.inputs[varied[0].name]
        low, high = input_range(one, now.known)
        ends = dict.fromkeys((usual, low, high))
        between = (n for n in range(low, high) if n not in ends)
        is_number = not (one.tracks or one.options)
        for wish in chain(ends, between) if is_number else answers_to(one, now.known):
            yield from self._situations(setting, {**wishes, one.name: wish}, varied[1:])

    def _offer(self, now: Situation) -> Offer:
        self._allowance.spend(sizing_cost(now) * (1 + now.most_rerolls))
        throws = Throws(now, ["total", "hits", "band", "lean", *effect_expressions(self.move)])
        costs = [
            throws.count(n)
            * (stage.pool.size + throws.keeps_a_roll(n) + 25 * bool(self.move.reroll))
            for n, stage in enumerate(throws.stages)
        ]
        # Listing is for the first situations, which show most of what a move does.
        costly = sum(costs) + throws.keep_count() * self._reading_cost
        if (
            (costly > self._allowance.left // 2 or costly * len(self._offers) > _LISTING)
            and self.move.is_one_roll
            and not self.move.reroll
        ):
            with suppress(LimitError):
                return self._counted_offer(now)
        self._allowance.spend(sum(costs))
        offer = Offer(now)
        staying: set[Dice] = {()}
        for n, stage in enumerate(throws.stages):
            rolls: dict[Dice, int] = {}
            for held in sorted(staying):
                thrown = throws.rolls(n, held).weights
                self._allowance.spend(len(thrown) * len(held))
                rolls |= thrown
            (offer.later_menus if n else offer.menus).update(self._menus(stage, rolls, offer.seen))
            # Any dice that a player picks can come up again, so rolling them all reaches most.
            offered = map(stage.reroll_offer, rolls) if n + 1 < len(throws.stages) else ()
            staying = {reroll.held for reroll in offered if reroll}
        return offer

    def _fallen_offer(self, now: Situation) -> Offer:
        """Cards, dice that were taken, or none. Rerolls of those are not listed."""
        offer, falls = Offer(now), Falls(now.fresh, now, self.move.reading_expressions())
        if not self.move.reroll:
            self._allowance.spend(falls.count * (10 + now.pool.size))
            rolls = (ordered(now.pool.lying + dice) for dice, _ in falls)
            offer.menus.update(self._menus(now, rolls, offer.seen))
        return offer

    def counted(self, now: Situation, key: Key[K], reads: Reads) -> Collection[frozenset[K]]:
        """Each menu of what `key` makes of the options, for rolls that are too many to list."""
        job = menus(now, key, reads)
        self._allowance.spend(job.cost)
        with watched(None):
            return job.work().weights

    def _counted_offer(self, now: Situation) -> Offer:
        """Just what the rolls do to the tracks, which can be had without listing them."""

        def way_of(option: Candidate) -> Way:
            return _way(self.rules, option.resolution.reading, option.resolution.changes)

        reads = ["lean", *(f"change.{track}" for track in self.move.tracks_changed)]
        found = self.counted(now, way_of, reads)
        places = {way: n for n, way in enumerate(dict.fromkeys(chain.from_iterable(found)))}
        offer = Offer(now, menus={tuple(map(places.__getitem__, menu)) for menu in found})
        offer.ways_of = [[way] for way in places]
        return offer

    def _menus(
        self, now: Situation, rolls: Iterable[Dice], seen: list[Seen]
    ) -> Iterator[tuple[int, ...]]:
        reads_left = "left" in self.move.reading_reads or self.move.draws or self.move.require
        places: dict[object, range] = {}
        for dice in rolls:
            menu: list[int] = []
            for keep in now.keeps(dice):
                key = (keep, dice) if reads_left else keep
                if key not in places:
                    count = len(keep)
                    placings = perm(count, min(count, len(self.move.slots)))
                    self._allowance.spend(placings * (self._reading_cost + count))
                    first = len(seen)
                    seen.extend(Seen(now, dice, one) for one in now.readings(dice, keep))
                    places[key] = range(first, len(seen))
                menu += places[key]
            yield tuple(menu)


def _way(rules: Rules, reading: Reading, changes: Changes) -> Way:
    return Way(
        tuple([changes.get(name, 0) for name in rules.tracks]),
        tuple([reading.afterwards.get(name, 0) for name in rules.tracks]),
        reading.lean,
    )


def bearing_on(move: Move, expressions: Iterable[Expr], *, dice: bool = True) -> set[str]:
    """The keys of the scope that these depend on, through lets, the total and the bands, and
    through what is rolled and kept unless `dice` is false."""
    sources: dict[str, Iterable[Expr | None]] = {f"let.{n}": [expr] for n, expr in move.lets}
    sources |= {"total": [move.total], "hits": [move.hit]}
    sources["band"] = sources["success"] = [*band_expressions(move), move.hit or move.total]
    rolled: list[Expr | None] = [*move.pool_expressions(), move.keep]
    if move.reroll:
        rolled += [move.reroll.times, move.reroll.test]
        rolled += [face for _, faces in move.reroll.hold for face in faces]
    for one in move.inputs:
        sources[f"input.{one.name}"] = [one.low, one.high, one.default]
    found: set[str] = set()
    waiting: list[Expr | None] = [*expressions, *(rolled if dice else ())]
    while waiting:
        if expr := waiting.pop():
            for name in expr.names - found:
                found.add(name)
                waiting += sources.get(name, ())
    picked = (one for one in move.inputs if f"input.{one.name}" in found)
    return found | {f"track.{track}" for one in picked for track in one.tracks}


def band_expressions(move: Move) -> Iterator[Expr]:
    return (part for band in move.bands for part in (band.low, band.high, band.test) if part)


def effect_expressions(move: Move) -> Iterator[Expr]:
    for effect in move.effects:
        yield effect.test
        yield from (amount for way in effect.ways for _, amount in way)
