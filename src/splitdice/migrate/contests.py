"""In the first edition, the higher total won an opposed roll, whatever each side needed."""

from splitdice.games.plain import Plain
from splitdice.mechanics.margins import Threshold, target_of
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.moves import Move


class FirstPlain(Plain):
    def target(self, known: Scope) -> Threshold:
        return Threshold()


def is_judged_differently(move: Move) -> bool:
    parts = (part for band in move.bands for part in (band.low, band.high, band.test) if part)
    return any(part.fixed is None for part in parts) or target_of(move, {}).is_under
