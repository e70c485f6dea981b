"""Big keeps whose endings turn only on how many dice of each colour are kept."""

from collections import Counter
from itertools import product
from math import comb

from splitdice.analysis.roll.menus import Weighted
from splitdice.dice.split_only import Reading, Share
from splitdice.rulebook.rules import Rules


def suffices(rules: Rules) -> bool:
    """Whether the number of red dice kept settles all that a keep does toward an ending."""
    tracks = [
        rules.tracks[name]
        for table in (rules.per_pip, rules.per_hit)
        for effect in table.values()
        for name in effect
    ]
    by_faces = any(track.endings for track in tracks)
    return rules.dice.keep > 2 and not rules.dice.plain and not by_faces


def reading(rules: Rules, reds: int) -> Reading:
    """A stand-in for every keep with so many red dice."""
    return Reading(0, None, 0, Share(reds, 0, 0), Share(rules.dice.keep - reds, 0, 0))


def reds_menus(rules: Rules, *, successes: bool) -> Weighted[frozenset[tuple[int, bool]]]:
    """The numbers of red dice that can be kept, each with whether its hits can then succeed."""
    rule = rules.dice
    splits = range(max(0, rule.keep - rule.blue), min(rule.keep, rule.red) + 1)
    if not (successes and rule.hit):
        return Weighted.of({frozenset((reds, False) for reds in splits): 1})
    wins = [band for band in rules.bands if band.success]
    hitting, missing = rule.sides - rule.hit + 1, rule.hit - 1

    def can_succeed(reds: int, red_hits: int, blue_hits: int) -> bool:
        blues = rule.keep - reds
        most = min(reds, red_hits) + min(blues, blue_hits)
        least = max(0, reds - rule.red + red_hits) + max(0, blues - rule.blue + blue_hits)
        return any(band.low <= most and least <= band.high for band in wins)

    found: Counter[frozenset[tuple[int, bool]]] = Counter()
    for red_hits, blue_hits in product(range(rule.red + 1), range(rule.blue + 1)):
        hits = red_hits + blue_hits
        ways = comb(rule.red, red_hits) * comb(rule.blue, blue_hits)
        menu = frozenset((reds, can_succeed(reds, red_hits, blue_hits)) for reds in splits)
        found[menu] += ways * hitting**hits * missing ** (rule.pool.size - hits)
    return Weighted.of(found)
