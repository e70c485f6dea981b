"""The few regions of the tracks that best tell apart what a policy does: a small decision tree."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver.arithmetic import Numbers
from splitdice.analysis.solver.states.axes import Indices, Mask

_Values: TypeAlias = NDArray[np.int64]
_Feature: TypeAlias = tuple[str, ...]
"""A track, or two tracks, which stand for how far the first is ahead."""

NO_CHOICE = "The player has nothing to decide."
NO_DIFFERENCE = "Everywhere: no decision makes a difference, so long as play goes on."
UNREACHED = "no story comes here"
NEARLY_ALL = 0.95
_ALL = 0.999
_ANYWHERE = "wherever best play comes to a choice"
_DEPTH = 2
_WORTH_SAYING = 0.03
"""The share of rolls that one more region must put right."""


class Region(NamedTuple):
    where: str
    """Empty for everywhere."""
    habit: str
    right: float
    """The share of all the rolls that fall here and follow the habit."""


def regions(tracks: Mapping[str, _Values], habits: Sequence[str], weights: Numbers) -> list[Region]:
    """`tracks` has each track's values, by its label, at the positions that have these habits."""
    names, numbered = np.unique(habits, return_inverse=True)
    table = np.zeros((len(habits), len(names)))
    table[np.arange(len(habits)), numbered] = weights / weights.sum()
    features: dict[_Feature, _Values] = {(track,): values for track, values in tracks.items()}
    features |= {
        (one, other): tracks[one] - tracks[other] for one, other in combinations(tracks, 2)
    }

    def grown(within: Mask, bounds: dict[_Feature, tuple[int, int]], depth: int) -> list[Region]:
        shares = table[within].sum(axis=0)
        where = " and ".join(_words(one, *ends, features[one]) for one, ends in bounds.items())
        whole = [Region(where, str(names[shares.argmax()]), float(shares.max()))]
        cuts = {
            one: _cut(values[within], table[within]) for one, values in features.items() if depth
        }
        if not any(purity for purity, _ in cuts.values()):
            return whole
        # One track is easier to read than a difference, so it wins a near tie.
        feature = max(cuts, key=lambda one: cuts[one][0] * (1 - 0.01 * len(one)))
        values, most = features[feature], cuts[feature][1]
        low, high = bounds.get(feature, (int(values.min()), int(values.max())))
        parts = grown(within & (values <= most), bounds | {feature: (low, most)}, depth - 1)
        parts += grown(within & (values > most), bounds | {feature: (most + 1, high)}, depth - 1)
        return max(whole, parts, key=merit)

    return grown(np.ones(len(habits), bool), {}, _DEPTH)


def said(heading: Sequence[str], parts: Sequence[Region]) -> Iterator[str]:
    """A sentence for each habit, hedged unless the regions get all but a few rolls right."""
    usually = "usually " if sum(part.right for part in parts) < _ALL else ""
    for habit in dict.fromkeys(part.habit for part in parts):
        where = ", or ".join(part.where for part in parts if part.habit == habit)
        place = ", ".join([*heading, f"while {where}"] if where else heading) or _ANYWHERE
        yield f"{place[0].upper()}{place[1:]}: {usually}{habit}."


def haunt(tracks: Mapping[str, _Values], held: Mask, weights: Numbers) -> str:
    """Where a rare habit is mostly `held`, by the track that narrows that down the most."""
    found = []
    for label, values in tracks.items():
        ends = np.quantile(values[held], [0.1, 0.9], weights=weights[held], method="inverted_cdf")
        low, high = map(int, ends)
        share = float(weights[(low <= values) & (values <= high)].sum())
        found.append((share, _words((label,), low, high, values)))
    return f", mostly while {min(found)[1]}" if found and min(found)[0] < 0.5 else ""


def sample(visits: Numbers, count: int) -> tuple[Indices, Numbers]:
    """At most `count` places, each weighted by the share of all visits that it stands for."""
    shares = np.asarray(visits / visits.sum(), float)
    if np.count_nonzero(shares) <= count:
        return shares.nonzero()[0], shares[shares > 0]
    drawn = np.searchsorted(shares.cumsum(), (np.arange(count) + 0.5) / count)
    places, times = np.unique(drawn, return_counts=True)
    return places, times / count


def merit(parts: Sequence[Region]) -> float:
    """How much of a policy some regions get right, less the cost of reading them."""
    return sum(part.right - _WORTH_SAYING for part in parts)


def _cut(values: _Values, table: Numbers) -> tuple[float, int]:
    """How pure the purest cut is, by Gini's measure, and the highest value below it."""
    distinct, places = np.unique(values, return_inverse=True)
    if len(distinct) < 2:
        return 0, 0
    shares = np.zeros((len(distinct), table.shape[1]))
    np.add.at(shares, places, table)
    below, above = shares.cumsum(axis=0)[:-1], shares[::-1].cumsum(axis=0)[-2::-1]
    purity = sum((side**2).sum(axis=1) / (side.sum(axis=1) + 1e-300) for side in (below, above))
    return float(np.max(purity)), int(distinct[np.argmax(purity)])


def _words(feature: _Feature, low: int, high: int, values: _Values) -> str:
    """
    >>> seen = np.array([-5, 5])
    >>> _words(("Harm",), 2, 5, seen), _words(("Red", "Blue"), -5, -1, seen)
    ('Harm is 2 or more', 'Blue is ahead of Red')
    """
    least, most = low == values.min(), high == values.max()
    span = f"{low}" if low == high else f"{low} to {high}"
    if len(feature) == 1:
        open_ended = f"{high} or less" if least else f"{low} or more"
        return f"{feature[0]} is {open_ended if low < high and (least or most) else span}"
    if high < 0 or (most and low <= 0):
        return _words(feature[::-1], -high, -low, -values)
    if least:
        lead = f"not more than {high} " if high else "not "
    else:
        lead = (f"at least {low} " if low > 1 else "") if most else f"{span} "
    return f"{feature[0]} is {lead}ahead of {feature[1]}"
