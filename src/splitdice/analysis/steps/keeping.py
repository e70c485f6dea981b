"""The main roll of a move of several steps, of which all can be said that is of a lone roll."""

from collections import Counter
from collections.abc import Hashable
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias, TypeVar

from msgspec.structs import replace

from splitdice.analysis import budgets
from splitdice.analysis.roll.general import resolving_cost
from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.odds.answers import Answers
from splitdice.analysis.roll.options import Candidate, Key, keep_ways, options_of
from splitdice.analysis.roll.playing import Playing, Tactics
from splitdice.analysis.roll.sight import Reads
from splitdice.analysis.roll.sites import main_place
from splitdice.analysis.roll.weights import Mixture, Weighted
from splitdice.analysis.steps.passing import Passing
from splitdice.analysis.steps.walking import Chances, Walk, is_only_rolled
from splitdice.dice.die import Dice
from splitdice.engine.steps.nodes import Chance, Choice, Position, Together
from splitdice.mechanics.resolve import Situation

K = TypeVar("K", bound=Hashable)
_Offer: TypeAlias = tuple[tuple[int, int], ...]
"""The keeps of one roll: the place of each in a list of all, and its physical ways."""


def main_roll(walk: Walk, playing: Playing) -> tuple[Chances, Answers | None]:
    """Where the move stands at its main step, and that step's roll. There is none unless the mover
    always comes to one throw there, or to a keep from as many dice of each kind."""
    game, habits, move = walk.game, walk.habits, playing.cycle[0].move
    start = {game.begun(habits.start, move.name, 1 if move.other else None): Fraction(1)}
    place = main_place(move)
    if place is None or move.every_step[place].by not in ("self", "both"):
        return start, None
    if passing := Passing.of(walk, _with_inputs_set(walk, *start), place):
        return _passed_on(passing)
    front = walk.ends(start, lambda at: bool(at.making and at.making.place >= place))
    if any(at.making and at.making.place > place for at in front):
        return front, None
    nodes = {_with_inputs_set(walk, at): chance for at, chance in front.items()}
    (first, node), *others = ((at, game.node(at)) for at in nodes)
    if not (isinstance(node, Chance | Choice) and (now := node.situation) and now.pool.size):
        return front, None
    tactics = habits.tactics(first, node.seat)
    if isinstance(node, Chance):
        is_one_throw = not others and is_only_rolled(now)
        return front, Answers(tactics, now) if is_one_throw else None
    offers, keeps = Mixture[_Offer](), list[list[Candidate]]()
    for at, one in ((first, node), *others):
        if not (isinstance(one, Choice) and one.situation and _is_alike(one.situation, now)):
            return front, None
        walk.spend(resolving_cost(now) * len(one.dice))
        own = list(one.situation.keeps(one.dice))
        offer = tuple((n, keep_ways(one.dice, keep)) for n, keep in enumerate(own, len(keeps)))
        keeps += [_options(one.situation, one.dice, keep) for keep in own]
        offers.put(offer, nodes[at].numerator, nodes[at].denominator)
    return front, _Lying(tactics, now, offers.weighted(), keeps)


def _passed_on(passing: Passing) -> tuple[Chances, Answers]:
    """A keep comes to the same whatever it is kept from, so each is resolved once. The move is
    left standing after its main step."""
    at, choice, now = passing.stops[-1]
    offers, places = Mixture[_Offer](), dict[Dice, int]()
    for own, weight, over in passing.offers():
        offer = [(places.setdefault(keep, len(places)), ways) for keep, ways in own]
        offers.put(tuple(offer), weight, over)
    passing.walk.spend(len(places) * resolving_cost(now))
    unbound = replace(now, move=replace(now.move, require=None))
    keeps = [_options(unbound, keep, keep) for keep in places]
    lying = _Lying(passing.walk.habits.tactics(at, choice.seat), now, offers.weighted(), keeps)
    return lying.outcomes(lambda option: choice.then(option.resolution), ()).work().chances(), lying


def _options(now: Situation, dice: Dice, keep: Dice) -> list[Candidate]:
    return [option for option, _ in options_of(now, dice, keep)]


def _with_inputs_set(walk: Walk, at: Position) -> Position:
    node = walk.game.node(at)
    if isinstance(node, Together):
        return _with_inputs_set(walk, node.one)
    if isinstance(node, Choice) and node.about == "inputs":
        return node.then(walk.habits.inputs(at, node))
    return at


def _is_alike(one: Situation, other: Situation) -> bool:
    """Whether it is a plain keep from as many dice, which bands judge in the same way."""
    bounds = (part for band in one.move.bands for part in (band.low, band.high, band.test) if part)
    read = {key for part in (*bounds, one.move.keep) if part for key in part.names}
    return (
        not (one.move.reroll or one.move.slots or one.fresh.size)
        and one.pool.counts == other.pool.counts
        and all(one.known.get(key) == other.known.get(key) for key in read)
    )


class _Lying(Answers):
    """A keep from dice that earlier steps threw. `keeps` holds the options of each."""

    def __init__(
        self,
        tactics: Tactics,
        now: Situation,
        offers: Weighted[_Offer],
        keeps: list[list[Candidate]],
        budget: int = budgets.ROLL_STEPS,
    ) -> None:
        super().__init__(tactics, now, budget)
        self._offers, self._keeps, self._big_keep = offers, keeps, None
        self._cost = sum(map(len, offers.weights)) + 10 * sum(map(len, keeps))

    def under(self, tactics: Tactics, budget: int) -> Answers:
        return _Lying(tactics, self.now, self._offers, self._keeps, budget)

    def outcomes(self, key: Key[K], reads: Reads) -> Method[Weighted[K]]:
        def work() -> Weighted[K]:
            mixture = Mixture[K]()
            for weight, best in self._taken:
                mixture.add(weight, Counter(map(key, best)))
            return mixture.weighted()

        return Method(self._cost, work)

    def menus(self, key: Key[K], reads: Reads) -> Method[Weighted[frozenset[K]]]:
        def work() -> Weighted[frozenset[K]]:
            keys = [list(map(key, options)) for options in self._keeps]
            return self._offers.by(lambda offer: frozenset([k for n, _ in offer for k in keys[n]]))

        return Method(self._cost, work)

    @cached_property
    def _taken(self) -> list[tuple[int, list[Candidate]]]:
        """How often each keep is taken, with those of its options that are liked best."""
        measures = [one.measure.run for one in self.tactics.preferences(self.now.values)]
        ranks = [[[run(one.scope) for run in measures] for one in own] for own in self._keeps]
        tops, taken = list(map(max, ranks)), Mixture[int]()
        for offer, weight in self._offers.weights.items():
            top = max([tops[n] for n, _ in offer])
            taken.add(weight, {n: ways for n, ways in offer if tops[n] == top})
        return [
            (
                weight,
                [
                    one
                    for one, rank in zip(self._keeps[n], ranks[n], strict=True)
                    if rank == tops[n]
                ],
            )
            for n, weight in taken.scaled()[0].items()
        ]
