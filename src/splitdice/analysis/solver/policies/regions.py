"""The few regions of the tracks that best tell apart what a policy does: a small decision tree."""

from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.solver.arithmetic import Numbers
from splitdice.analysis.solver.states.axes import Mask

_DEPTH = 2
_WORTH_SAYING = 0.03
"""The share of rolls that one more region must put right."""


class Region(NamedTuple):
    conditions: tuple[str, ...]
    habit: str
    right: float
    """The share of all the rolls that fall here and follow the habit."""


class _Feature(NamedTuple):
    values: NDArray[np.int64]
    track: str
    against: str = ""
    """If there is one, the values are how far the track is ahead of it."""

    def words(self, most: int) -> tuple[str, str]:
        """Being at most `most`, and being above it."""
        if not self.against:
            low = "" if most == self.values.min() else " or less"
            high = "" if most + 1 == self.values.max() else " or more"
            return f"{self.track} is {most}{low}", f"{self.track} is {most + 1}{high}"
        if most < 0:
            return _Feature(-self.values, self.against, self.track).words(-most - 1)[::-1]
        lead = f"more than {most} " if most else ""
        return tuple(f"{self.track} is {no}{lead}ahead of {self.against}" for no in ("not ", ""))  # type: ignore[return-value]


def regions(
    tracks: Mapping[str, NDArray[np.int64]], habits: Sequence[str], weights: Numbers
) -> list[Region]:
    """`tracks` has each track's values, by its label, at the positions that have these habits."""
    names, numbered = np.unique(habits, return_inverse=True)
    table = np.zeros((len(habits), len(names)))
    table[np.arange(len(habits)), numbered] = weights / weights.sum()
    features = [_Feature(values, track) for track, values in tracks.items()]
    features += [_Feature(tracks[a] - tracks[b], a, b) for a, b in combinations(tracks, 2)]

    def grown(within: Mask, conditions: tuple[str, ...]) -> list[Region]:
        shares = table[within].sum(axis=0)
        whole = [Region(conditions, str(names[shares.argmax()]), float(shares.max()))]
        splits = [found for one in features if (found := _split(one, within, table))]
        if len(conditions) == _DEPTH or not splits:
            return whole
        _, feature, most = max(splits, key=lambda split: split[0])
        sides = zip(
            (feature.values <= most, feature.values > most), feature.words(most), strict=True
        )
        parts = [
            part for side, words in sides for part in grown(within & side, (*conditions, words))
        ]
        gain = sum(part.right for part in parts) - whole[0].right
        return parts if gain > _WORTH_SAYING * (len(parts) - 1) else whole

    return grown(np.ones(len(habits), bool), ())


def _split(feature: _Feature, within: Mask, table: Numbers) -> tuple[float, _Feature, int] | None:
    """The purest cut along one feature, by Gini's measure."""
    values, places = np.unique(feature.values[within], return_inverse=True)
    if len(values) < 2:
        return None
    shares = np.zeros((len(values), table.shape[1]))
    np.add.at(shares, places, table[within])
    below, above = shares.cumsum(axis=0)[:-1], shares[::-1].cumsum(axis=0)[-2::-1]
    purity = sum((side**2).sum(axis=1) / (side.sum(axis=1) + 1e-300) for side in (below, above))
    # One track is easier to read than a difference, so it wins a near tie.
    return (
        float(np.max(purity)) - 0.01 * bool(feature.against),
        feature,
        int(values[np.argmax(purity)]),
    )
