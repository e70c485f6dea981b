"""The odds of a race between two tracks, from every roll and keep and none of splitdice's code."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations, product

CLASSIC = {
    "red-pair": (2, 0),
    "red-high": (1, 0),
    "tie": (1, 1),
    "blue-high": (0, 1),
    "blue-pair": (0, 2),
}


@cache
def highest_keeps(sides=6):
    """The chance of each total and lean, for a player who keeps the highest total."""
    chances = Counter()
    for faces in product(range(1, sides + 1), repeat=4):
        keeps = list(combinations(zip("rrbb", faces, strict=True), 2))
        top = max(a + b for (_, a), (_, b) in keeps)
        best = [keep for keep in keeps if keep[0][1] + keep[1][1] == top]
        for (first, red), (second, blue) in best:
            mixed = "tie" if red == blue else "red-high" if red > blue else "blue-high"
            lean = {"rr": "red-pair", "bb": "blue-pair"}.get(first + second, mixed)
            chances[top, lean] += Fraction(1, len(best) * sides**4)
    return chances


def at_least(target, sides=6):
    return sum(p for (total, _), p in highest_keeps(sides).items() if total >= target)


def race(red_goal, blue_goal, points=CLASSIC, sides=6):
    """The chances of `red`, `blue` and `both`, and the mean `rolls`."""
    leans = Counter()
    for (_, lean), chance in highest_keeps(sides).items():
        leans[lean] += chance

    @cache
    def onward(red, blue):
        if red >= red_goal or blue >= blue_goal:
            return {"blue" if red < red_goal else "red" if blue < blue_goal else "both": 1}
        found = Counter(rolls=1)
        for lean, chance in leans.items():
            for name, value in onward(red + points[lean][0], blue + points[lean][1]).items():
                found[name] += chance * value
        return found

    return {name: float(value) for name, value in onward(0, 0).items()}
