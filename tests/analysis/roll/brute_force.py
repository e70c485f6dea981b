"""One move the slow way: every face of every die, every physical keep, and nothing merged."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, permutations, product
from math import prod

from splitdice.dice.die import Die, ordered, without


def every_throw(pool, staying=()):
    """Each sorted roll with its chance."""
    dice = [
        [(Die(group.name, face), Fraction(n, sum(group.weights.values()))) for face, n in faces]
        for group in pool.less(staying).groups
        for faces in [group.weights.items()] * group.count
    ]
    rolls = Counter()
    for roll in product(*dice):
        rolls[ordered([*staying, *(die for die, _ in roll)])] += prod((p for _, p in roll), start=1)
    return rolls


def physical_options(now, dice, keep):
    faces = [die.face for die in keep] + [None] * (len(now.move.slots) - len(keep))
    readings = (now.read(dice, keep, placed) for placed in permutations(faces, len(now.move.slots)))
    return [now.scope(dice, one) for reading in readings for one in now.resolutions(reading)]


def physical_keeps(now, dice):
    return combinations(dice, now.keep_count(len(dice)))


def taken(now, preferences, dice, keeps=None):
    """The scopes of the options that are liked best, each with its chance."""

    def rank(scope):
        return [one.measure.run(scope) for one in preferences]

    options = [physical_options(now, dice, keep) for keep in keeps or physical_keeps(now, dice)]
    top = max(rank(scope) for own in options for scope in own)
    best = list(filter(None, ([s for s in own if rank(s) == top] for own in options)))
    return [(scope, Fraction(1, len(best) * len(own))) for own in best for scope in own]


def brute_outcomes(tactics, start, key):
    """The chance of each `key(scope)`."""
    found, now, staying = Counter(), tactics.situation(start), {(): 1}
    while staying:
        rolls = Counter()
        for held, chance in staying.items():
            rolls.update({dice: chance * p for dice, p in every_throw(now.pool, held).items()})
        staying = Counter()
        for dice, chance in rolls.items():
            offer = now.reroll_offer(dice)
            for scope, share in taken(now, tactics.preferences(start), dice):
                if offer and tactics.reroll and tactics.reroll.run(scope):
                    staying[offer.held] += chance * share
                else:
                    found[key(scope)] += chance * share
        now = now.again()
    return dict(found)


def brute_best(first, aim):
    """The highest mean of `aim`, over every keep and every reroll."""

    def situation(rerolls):
        return situation(rerolls - 1).again() if rerolls else first

    @cache
    def thrown(rerolls, staying):
        rolls = every_throw(situation(rerolls).pool, staying)
        return sum(chance * worth(rerolls, dice) for dice, chance in rolls.items())

    @cache
    def worth(rerolls, dice):
        now = situation(rerolls)
        keeps = physical_keeps(now, dice)
        values = [aim.run(scope) for keep in keeps for scope in physical_options(now, dice, keep)]
        if offer := now.reroll_offer(dice):
            most = len(offer.free)
            for count in range(min(1, most) if now.move.reroll.pick else most, most + 1):
                for staying in {
                    without(dice, picked) for picked in combinations(offer.free, count)
                }:
                    if now.again().pool.less(staying).size:
                        values.append(thrown(rerolls + 1, staying))
        return max(values)

    return thrown(0, ())


def possible(chances):
    return {outcome: chance for outcome, chance in chances.items() if chance}
