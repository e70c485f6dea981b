"""What a flow gives its players to win, beyond successes and the endings on their tracks."""

from collections.abc import Sequence
from typing import Any

from splitdice.engine.facts import Fact
from splitdice.engine.game import Game
from splitdice.engine.state import GM, Seat, State
from splitdice.games.campaign import Parts
from splitdice.games.flows.force.duellists import Duels
from splitdice.games.flows.worlds import CHAMPION, CHAOS, LAW, Multiverse
from splitdice.games.stakes.play.state import Board

_A_WORLD, _A_TOKEN, _A_RANK = 12, 2, 0.3
_FEATS = {"duel-ended": 3, "character-made": 1, "trained": 1, "plot": 0.5}
"""In successes."""


def has_sides(state: State[Any]) -> bool:
    """Whether each seat plays for its own side to win, whatever the rules' aim."""
    return isinstance(state.flow, Multiverse)


def is_duelling(state: State[Any], seat: Seat) -> bool:
    """Whether a character plays only to win a duel, whatever the rules' aim."""
    return any(isinstance(flow, Duels) and flow.sides.get(seat) for flow in _flows(state))


def _flows(state: State[Any]) -> tuple[Any, ...]:
    return state.flow.flows if isinstance(state.flow, Parts) else (state.flow,)


def merit(game: Game[Any], state: State[Any], facts: Sequence[Fact], seat: Seat) -> float:
    """For `state`, which these facts have led to."""
    if isinstance(state.flow, Multiverse):
        lead = game.value(state, GM, "chaos") - game.value(state, GM, "law")
        won = sum(fact.what == "world-ended" and fact.seat == seat for fact in facts)
        lost = sum(fact.what == "world-ended" and fact.seat != seat for fact in facts)
        tokens = {CHAMPION: -abs(lead), CHAOS: lead, LAW: -lead}[seat]
        return _A_WORLD * (won - lost / 2) + _A_TOKEN * tokens
    stakes = sum(_outcomes(flow, seat) for flow in _flows(state) if isinstance(flow, Board))
    return stakes + sum(_worth(f) * (1 if f.seat == seat else -1) for f in facts if f.seat)


def _outcomes(board: Board, seat: Seat) -> int:
    """The good outcomes of a character's last attempt, less the bad."""
    rolled = (one for one in board.actions if one.seat == seat)
    happened = (
        o for one in rolled if one.total is not None for o in one.attempt.happening(one.total)
    )
    return sum(1 if outcome.side == "good" else -1 for outcome in happened)


def _worth(fact: Fact) -> float:
    """What a fact is worth to whoever it is about."""
    if fact.what == "struck" and isinstance(damage := fact.fields["damage"], int):
        return -_A_RANK * damage
    return _FEATS.get(fact.what, 0)
