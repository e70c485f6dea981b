"""The cut: how a divider who is not a person splits the dice, and what the roller then keeps."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll.menus import Weighted
from splitdice.analysis.roll.rolls import Rolls, all_rolls
from splitdice.analysis.roll.strategy import Strategy, succeeds
from splitdice.dice.leans import LEANS, Lean
from splitdice.dice.split_only import Reading
from splitdice.errors import UnreadableError
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, unknown

Divider: TypeAlias = Literal["spiteful", "generous", "red", "blue", "random"]
DIVIDERS: tuple[Divider, ...] = get_args(Divider)
DIVIDER_TEXTS: dict[Divider, str] = {
    "spiteful": "leaves the lowest best total",
    "generous": "leaves the highest best total",
    "red": "makes the bluer pair as red as can be",
    "blue": "makes the redder pair as blue as can be",
    "random": "cuts at random",
}
# The columns of `all_rolls` run from both blues to both reds, so each one's other pair mirrors it.
_CUTS = np.array([(0, 5), (1, 4), (2, 3)])
_SHARES = 6


def parse_divider(text: str | None, rules: Rules) -> Divider | None:
    """The divider that `text` names: spiteful unless it says, and None without a cut."""
    if rules.procedure != "cut":
        if text is None:
            return None
        fix = "Set procedure=cut, or leave" if "procedure" in rules.settings else "Leave"
        raise UnreadableError(f"Nobody cuts the dice in {rules.title}. {fix} out the divider.")
    for divider in DIVIDERS:
        if text is None or divider == folded(text):
            return divider
    raise UnreadableError(unknown("divider", str(text), DIVIDERS))


def dislike(divider: Divider, reading: Reading) -> int:
    """A divider picks a cut whose most disliked pair is the least so. Generous turns that round."""
    if divider in ("spiteful", "generous"):
        return reading.total
    blueness = LEANS.index(reading.lean) if reading.lean else 0
    return {"red": blueness, "blue": -blueness, "random": 0}[divider]


def cut_rank(divider: Divider, pairs: Sequence[Reading]) -> int:
    """A key that is greatest for the cuts that the divider likes best."""
    worst = max(dislike(divider, pair) for pair in pairs)
    return worst if divider == "generous" else -worst


def kept_after_cut(rules: Rules, strategy: Strategy, divider: Divider) -> Weighted[Reading]:
    """What one roll comes to. Equally liked physical cuts, and pairs, are equally likely."""
    rolls, pairs, weights = _cuts(rules, divider)
    ranks = [strategy.rank(rules, reading) for reading in rolls.readings]
    places = {rank: place for place, rank in enumerate(sorted(set(ranks)))}
    liked = np.array([places[rank] for rank in ranks])[pairs]
    halves = 1 + np.sign(liked - liked[:, ::-1])
    kept = np.zeros(len(ranks), np.int64)
    np.add.at(kept, pairs, halves * weights[:, None])
    return Weighted.of(dict(zip(rolls.readings, kept.tolist(), strict=True)))


def lean_menus_after_cut(
    rules: Rules, divider: Divider
) -> Weighted[frozenset[tuple[Lean | None, bool]]]:
    """The leans of the two pairs that the roller is left, each with whether it succeeds."""
    rolls, pairs, weights = _cuts(rules, divider)
    kinds = [(reading.lean, succeeds(rules, reading)) for reading in rolls.readings]
    distinct = list(dict.fromkeys(kinds))
    numbered = np.array([distinct.index(kind) for kind in kinds])[pairs]
    grid = np.zeros((len(distinct), len(distinct)), np.int64)
    np.add.at(grid, (numbered[:, 0], numbered[:, 1]), weights)
    found: Counter[frozenset[tuple[Lean | None, bool]]] = Counter()
    for (one, two), weight in np.ndenumerate(grid):
        found[frozenset((distinct[one], distinct[two]))] += int(weight)
    return Weighted.of(found)


def _cuts(rules: Rules, divider: Divider) -> tuple[Rolls, NDArray[np.int32], NDArray[np.int64]]:
    """Each cut that may be made, as its two readings' numbers, with its weight."""
    rolls = all_rolls(rules.dice.pool, 2, rules.dice.hit)
    pairs = rolls.offers[:, _CUTS]
    dislikes = np.array([dislike(divider, reading) for reading in rolls.readings], np.int16)
    ranks = dislikes[pairs].max(axis=2) * (1 if divider == "generous" else -1)
    best = ranks == ranks.max(axis=1, keepdims=True)
    ties = best.sum(axis=1)
    return rolls, pairs[best], (rolls.weights * _SHARES // ties).repeat(ties)
