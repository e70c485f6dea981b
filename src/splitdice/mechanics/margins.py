"""How well a roll did against its own target, which is what an opposed roll compares."""

from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from splitdice.mechanics.reading import band_for
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.moves import Move

_PROBED = range(-200, 1_201)


class Threshold(NamedTuple):
    """The worst total, or number of hits, that succeeds."""

    at: int = 0
    is_under: bool = False

    def margin(self, measure: int) -> int:
        return self.at - measure if self.is_under else measure - self.at

    def moved_by(self, margin: int) -> "Threshold":
        """What it takes to have that margin."""
        return self._replace(at=self.at - margin if self.is_under else self.at + margin)


def target_of(move: Move, scope: Scope) -> Threshold:
    """Found by trying the bands, since a test may say it. Those that read dice are left out."""
    known = (item for item in scope.items() if item[0].startswith(("track.", "input.")))
    return _target_of(move, tuple(known))


@lru_cache(maxsize=256)
def _target_of(move: Move, items: tuple[tuple[str, Any], ...]) -> Threshold:
    known = dict(items)
    for name, expr in move.lets:
        if expr.names <= known.keys():
            known[f"let.{name}"] = expr.run(known)
    key = "hits" if move.hit else "total"
    plain = tuple(
        band
        for band in move.bands
        if all(part.names <= {key, *known} for part in (band.low, band.high, band.test) if part)
    )
    if not any(band.success for band in plain):
        return Threshold()
    move = replace(move, bands=plain)
    bands = {n: band for n in _PROBED if (band := band_for(move, n, {**known, key: n}))}
    won = [n for n, band in bands.items() if band.success]
    if not won:
        highs = [band.high.run(known) for band in plain if band.success and band.high]
        return Threshold(max(highs), is_under=True) if highs else Threshold()
    is_under = won[0] == min(bands) and (won[-1] < max(bands) or won[0] == _PROBED[0])
    return (
        Threshold(won[-1], is_under=True)
        if is_under and won[-1] < _PROBED[-1]
        else Threshold(won[0])
    )
