"""Odds the slow way: every ordered roll, and every physical keep of it."""

from collections import Counter
from fractions import Fraction
from itertools import combinations, product

from splitdice.dice.die import Die
from splitdice.dice.split_only import read_keep
from splitdice.games.catalogue import rules_from


def pool_rules(blue, red, keep, sides=6, hit=None, success=(8, 99), extra=""):
    source = f"""
        format = 1
        title = "Pool"
        {extra}
        [dice]
        blue = {blue}
        red = {red}
        keep = {keep}
        sides = {sides}
        {f"hit = {hit}" if hit else ""}
        [[bands]]
        name = "success"
        from = {success[0]}
        to = {success[1]}
        success = true
    """
    return rules_from(source, "pool")


def every_roll(rules):
    """Each sorted roll with its chance."""
    rule = rules.dice
    colours = [colour for colour, count in rule.pool.counts.items() for _ in range(count)]
    faces = product(range(1, rule.sides + 1), repeat=len(colours))
    rolls = Counter(tuple(sorted(map(Die, colours, roll))) for roll in faces)
    return {dice: Fraction(n, rule.sides ** len(colours)) for dice, n in rolls.items()}


def best_of(items, key):
    top = max(map(key, items))
    return [item for item in items if key(item) == top]


def liked_keeps(rules, strategy, dice):
    """The keeps of one roll that a strategy may pick, each with its number of physical ways."""
    keeps = list(combinations(dice, rules.dice.keep))
    return Counter(best_of(keeps, lambda k: strategy.rank(rules, read_keep(k, rules.dice.hit))))


def brute_readings(rules, strategy):
    chances = Counter()
    for dice, chance in every_roll(rules).items():
        readings = [read_keep(keep, rules.dice.hit) for keep in combinations(dice, rules.dice.keep)]
        best = best_of(readings, lambda reading: strategy.rank(rules, reading))
        for reading, count in Counter(best).items():
            chances[reading] += chance * count / len(best)
    return chances


def grouped(chances, key):
    groups = Counter()
    for outcome, chance in chances.items():
        groups[key(outcome)] += chance
    return dict(groups)


def possible(chances):
    return {outcome: chance for outcome, chance in chances.items() if chance}
