"""What each declaration in a duel is worth, with the Fortes that the duellist has said apply."""

from functools import partial
from typing import Any, NamedTuple

from splitdice.analysis.computer.policies import POLICIES, StillSolvingError
from splitdice.analysis.duels.rounds import CLOSE, Mix
from splitdice.analysis.duels.sides import SIDES, Answers, Footing, Side
from splitdice.analysis.duels.solving import BestDuel
from splitdice.engine.prompts import Form
from splitdice.engine.state import Seat, State
from splitdice.games.flows.force.clash import Clash
from splitdice.games.flows.force.fortes import named
from splitdice.text import listed


class Counsel(NamedTuple):
    mix: Mix
    is_solved: bool
    is_solving: bool
    note: str


def counsel(game: Clash, state: State[Any], seat: Seat, until: float | None) -> Counsel:
    both = sorted((seat, state.flow.side(seat).rival))
    picks = _own_picks(game, state, seat)

    def footings() -> list[Footing]:
        """Made anew for each use, since one is solved on another thread."""
        return [_footing(game, state, one, picks if one == seat else {}) for one in both]

    now, is_solving = footings(), False
    kind = game, (both.index(seat), repr(picks)) if picks else None
    try:
        best = POLICIES.duel(kind, now, lambda: BestDuel(*footings()), until)
    except StillSolvingError:
        best, is_solving = None, True
    best = best if best and best.is_solved else BestDuel(*now, most=0)
    own = now[both.index(seat)]
    attack, defence = (
        listed(map(named, keys)) or "nothing"
        for keys in (own.usual.declared.attack_with, own.usual.declared.defend_with)
    )
    how = "This looks only one round ahead" + (", until the duel is solved" if is_solving else "")
    how = f"This is solved to within {CLOSE:.1%} a round" if best.is_solved else how
    note = f"Attack with {attack}, and defend with {defence}. {how}."
    return Counsel(best.round(*now)[1][both.index(seat)], best.is_solved, is_solving, note)


def _footing(game: Clash, state: State[Any], seat: Seat, picks: Answers) -> Footing:
    return Side(game, seat, state.flow.side(seat).rival, partial(_among, picks)).footing(state)


def _among(picks: Answers, form: Form) -> Answers:
    return {field.id: picks[field.id] for field in form.fields if field.id in picks}


def _own_picks(game: Clash, state: State[Any], seat: Seat) -> Answers:
    """Those of its last declaration, unless they are the usual ones."""
    last, usual = state.flow.side(seat).last, _footing(game, state, seat, {})
    keys, held = (*SIDES, "dice_from"), usual.sheet.bonuses
    if not last or all(getattr(last, key) == getattr(usual.usual.declared, key) for key in keys):
        return {}
    return {key: [one for one in getattr(last, key) if one in held] for key in keys}
