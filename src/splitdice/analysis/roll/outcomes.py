"""The exact outcome of one move, by the cheapest method that fits it.

Kernels are imported once they are reached, and those that use NumPy only if they repay its load.
"""

import sys
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, TypeVar

from splitdice.analysis.roll import general
from splitdice.analysis.roll.general import Again, Offers, judging_cost
from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.kernels import marginals
from splitdice.analysis.roll.kernels.alike import Alike, bonus_on_sum
from splitdice.analysis.roll.kernels.hit_pools import HitPool
from splitdice.analysis.roll.kernels.tally import tallied
from splitdice.analysis.roll.options import Judge, Key
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.roll.sight import Reads, Sight
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.roll.throws import Throws
from splitdice.analysis.roll.weights import Mixture, Weighted
from splitdice.dice.die import Dice, ordered
from splitdice.mechanics.resolve import Situation

if TYPE_CHECKING:
    from splitdice.analysis.roll.kernels.listing import Listing

__all__ = ["Again", "Method", "choices", "menus", "outcomes"]

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)
Methods = Iterator[tuple[str, Method[T]]]
"""Each way to answer one question, by name."""
_Candidates = Iterator[tuple[str, Method[T]] | None]
"""The same, with a None before those that need NumPy."""

_NOT_WORTH_BETTERING = 2_000
_WORTH_LOADING_NUMPY = 20_000
_WORTH_SWEEPING = 500_000


def outcomes(tactics: Tactics, now: Situation, key: Key[K], reads: Reads) -> Method[Weighted[K]]:
    """The distribution of `key`, which reads only `reads`, over the options that are taken."""
    return _cheapest(outcome_methods(tactics, now, key, reads))


def menus(now: Situation, key: Key[K], reads: Reads) -> Method[Weighted[frozenset[K]]]:
    """The sets of options that a throw offers if it stands.

    From a very big pool, an option that fails is left out beside one that differs only in
    succeeding.
    """
    reads = list(reads)
    whole = _cheapest(menu_methods(now, key, reads))
    if whole.cost < _WORTH_SWEEPING:
        return whole
    return _cheapest(iter([("whole", whole), *winning_menu_methods(now, key, reads)]))


def choices(
    now: Situation, key: Key[K], reads: Reads, staying: Dice = ()
) -> Method[Sequence[Weighted[frozenset[K | Again]]]]:
    """Every decision that a move leaves open: the menus of the throw that joins the dice
    `staying`, and then those of each throw that a reroll leads to."""
    if not (now.move.reroll or staying):
        only: Method[Weighted[frozenset[K | Again]]] = menus(now, key, reads)
        return only.then(lambda found: [found])
    throws = Throws(now, reads)
    return Method(general.cost(throws, picking=True), lambda: general.choices(throws, key, staying))


def outcome_methods(
    tactics: Tactics, now: Situation, key: Key[K], reads: Reads
) -> Methods[Weighted[K]]:
    return _worthwhile(_outcome_methods(tactics, now, key, reads))


def menu_methods(now: Situation, key: Key[K], reads: Reads) -> Methods[Weighted[frozenset[K]]]:
    return _worthwhile(_menu_methods(now, key, reads))


def _outcome_methods(
    tactics: Tactics, now: Situation, key: Key[K], reads: Reads
) -> _Candidates[Weighted[K]]:
    asked, reroll = list(reads), tactics.reroll
    keep, size = now.keep_count(now.pool.size), now.pool.size
    preferences, aim = tactics.preferences(now.values), tactics.aim
    rerolls = bool(reroll or (aim and now.move.reroll))
    if not now.move.slots and (now.move.keep is None or (keep == size and not rerolls)):
        # With one keep, only what tells its alternatives apart can matter.
        has_choice = any(len(effect.ways) > 1 for effect in now.move.effects)
        preferences = tuple(one for one in preferences if has_choice and ":" in one.word)
    seen = [*asked, *(one.measure for one in preferences), *filter(None, [reroll, aim])]
    throws = Throws(now, seen, rerolls=rerolls)
    whole = partial(general.outcomes, throws, preferences, key, reroll, aim)
    judge, is_one_throw = Judge(now, preferences, key, throws.sights[0]), len(throws.stages) == 1
    is_settled = is_one_throw and (keep == size or _keeps_highest(now, preferences))
    if is_settled and (rolls := tallied(throws, keep)):
        resolving = throws.look_count() * general.resolving_cost(now)
        yield "tally", rolls.then(partial(_highest_shared_out, judge, keep), resolving)
    yield "general", Method(general.cost(throws, picking=bool(aim)), whole)
    if not is_one_throw or throws.reads_left:
        return

    def judged(job: Method[Weighted[Dice]], keeps: int) -> Method[Weighted[K]]:
        return job.then(partial(_shared_out, judge), judging_cost(throws, keeps))

    fewer = None
    if pool := Alike.of(now, preferences):
        if keep == 2:
            from splitdice.analysis.roll.kernels import pairs

            if job := pairs.kept_pairs(pool, lambda keep: judge.verdict(keep).rank):
                yield "pairs", judged(job, 3 * pool.sides**2)
            else:
                fewer = pairs.simplified(pool)[0]
        sight = Sight(now, asked)
        if pool.reads_measure(sight) and (counted := marginals.measures(pool)):
            measured = counted.then(lambda n: n.by(pool.measuring))
            yield "measures", judged(measured, len(pool.measures))
        if pool.reads_colours(sight) and (counted := marginals.reds(pool)):
            with_reds = partial(pool.measuring, pool.measures[0])
            yield "reds", judged(counted.then(lambda reds: reds.by(with_reds)), keep + 1)
    yield None
    for name, counts in (("listing", now.pool.counts), ("fewer", fewer)):
        if counts and (listing := _listing(throws, counts)):
            work = partial(listing.kept, lambda keep: judge.verdict(keep).rank)
            yield name, judged(Method(listing.cost, work), throws.keep_count())


def _menu_methods(now: Situation, key: Key[K], reads: Reads) -> _Candidates[Weighted[frozenset[K]]]:
    asked = list(reads)
    throws = Throws(now, asked, rerolls=False)
    yield "general", Method(general.cost(throws), lambda: general.menus(throws, key))
    offers, size = Offers(throws, key), now.pool.size
    if now.keep_count(size) == size and (rolls := tallied(throws, size)):
        cost = judging_cost(throws, throws.look_count())
        yield "tally", rolls.then(lambda found: found.by(partial(offers.menu, 0)), cost)
    yield None
    if listing := _listing(throws, now.pool.counts):
        work = partial(listing.menus, lambda k: offers.of_keep(0, k, k))
        # Where the keys are many, so are the menus, and each is built in Python.
        rest = Throws(now, [one for one in asked if one != "success"], rerolls=False)
        building = min(throws.count(), 2 ** min(rest.look_count() // 2, 40)) * 2
        yield (
            "listing",
            Method(listing.cost + building + judging_cost(throws, throws.keep_count()), work),
        )


def winning_menu_methods(
    now: Situation, key: Key[K], reads: Reads
) -> Methods[Weighted[frozenset[K]]]:
    """For a key that reads only the colours of a keep, and whether it succeeds."""
    asked, pool = list(reads), Alike.of(now, ())
    rest = Sight(now, [one for one in asked if one != "success"])
    if pool is None or not pool.reads_colours(rest, lean=True):
        return
    offers = Offers(Throws(now, asked, rerolls=False), key)

    def keyed(keeps: Callable[[T], Dice], found: Weighted[frozenset[T]]) -> Weighted[frozenset[K]]:
        keys = {one: offers.menu(0, keeps(one)) for one in frozenset[T]().union(*found.weights)}
        return found.by(lambda menu: frozenset[K]().union(*(keys[one] for one in menu)))

    if pool.hit and pool.reads_colours(rest) and pool.bands_read_measure:
        by_reds = HitPool(pool).menus()
        yield "hits", by_reds.then(partial(keyed, lambda one: pool.measuring(one[1], one[0])))
    if pool.keep == 2:
        from splitdice.analysis.roll.kernels.leans import lean_menus

        if leans := lean_menus(pool, successes="success" in asked):
            yield "leans", leans.then(partial(keyed, tuple))


def _worthwhile(candidates: _Candidates[T]) -> Methods[T]:
    is_quick = False
    for named in candidates:
        if named:
            is_quick |= named[1].cost < _WORTH_LOADING_NUMPY
            yield named
        elif is_quick and "numpy" not in sys.modules:
            return


def _cheapest(methods: Methods[T]) -> Method[T]:
    jobs = []
    for _, job in methods:
        jobs.append(job)
        if job.cost < _NOT_WORTH_BETTERING:
            break
    return min(jobs, key=attrgetter("cost"))


def _listing(throws: Throws, counts: Mapping[str, int]) -> "Listing | None":
    now = throws.stages[0]
    if throws.reads_left or (keep := now.keep_count(now.pool.size)) == now.pool.size:
        return None
    from splitdice.analysis.roll.kernels.listing import Listing

    listing = Listing(throws.faces(), counts, keep)
    return listing if listing.fits else None


def _keeps_highest(now: Situation, preferences: tuple[Preference, ...]) -> bool:
    return [one.word for one in preferences[:1]] == ["total"] and bonus_on_sum(now) is not None


def _shared_out(judge: Judge[K], keeps: Weighted[Dice]) -> Weighted[K]:
    mixture: Mixture[K] = Mixture()
    for keep, weight in keeps.weights.items():
        mixture.add(weight, judge.verdict(keep).ways)
    return mixture.weighted()


def _highest_shared_out(judge: Judge[K], count: int, rolls: Weighted[Dice]) -> Weighted[K]:
    mixture: Mixture[K] = Mixture()
    for dice, weight in rolls.weights.items():
        keep = dice
        if count < len(dice):
            keep = ordered(sorted(dice, key=attrgetter("face"), reverse=True)[:count])
        mixture.add(weight, judge.verdict(keep, dice).ways)
    return mixture.weighted()
