"""Games that go in turns, or that the first ending settles."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from splitdice.engine.game import Game
from splitdice.engine.housekeeping import side_action
from splitdice.engine.labels import ending_name
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form
from splitdice.engine.state import GM, ONLOOKER, Seat, State
from splitdice.engine.steps.holdings import start_holding
from splitdice.engine.steps.seating import following
from splitdice.rulebook.aims import own_aim
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Forces
from splitdice.text import listed


def whose_turn(state: State[Any], able: Collection[Seat]) -> Seat | None:
    """Nobody's while a move is under way. A seat that is not `able` to move is passed over."""
    seats = sorted(seat for seat in state.active if seat in able)
    return None if state.moves else following(state.turn - 1, seats)


def may_begin(state: State[Any], seat: Seat, turn: Seat | None) -> bool:
    """The GM's characters have no place in the order, and may move between any two turns."""
    return seat == turn or (state.keeper(seat) == GM and not state.moves)


def outcome(game: Game[Any], state: State[Any], latecomers: Collection[Seat]) -> str:
    """A latecomer's seat goes by the character that it had before, if any."""
    before = {one.seat: one for one in state.past}
    seats = state.known_to(ONLOOKER)
    cast = filter(None, (before.get(s) if s in latecomers else state.character(s) for s in seats))
    endings = [(one.name, one.ending) for one in cast if one.ending or one.seat != state.yielded]
    return outcome_of(game.rules, endings, state.forces)


def outcome_of(rules: Rules, endings: Sequence[tuple[str, str | None]], forces: Forces) -> str:
    """Whoever reaches the ending that the rules aim at has won, or else whoever is left."""
    words, wanted = rules.outcome, own_aim(rules).ending
    reached = [name for name, ending in endings if wanted and ending == wanted]
    winners = reached or [name for name, ending in endings if words.win and not ending]
    if len(winners) == 1:
        return (words.win or "{name} wins.").replace("{name}", winners[0])
    told = listed(f"{name} reaches {ending_name(to, forces)}" for name, to in endings if to)
    return words.draw or f"The game is over: {told}."


def yieldings(game: Game[Any], state: State[Any]) -> Iterator[Form]:
    """Where two play and one is to win, either may give up."""
    for seat in state.active if game.rules.outcome.win and len(state.rollers) == 2 else ():
        winner = next(one for one in state.rollers if one != seat)
        yield yielding(state, seat, winner, partial(_yield, game, seat))


def yielding(state: State[Any], seat: Seat, winner: Seat, then: Callable[[Pad[Any]], None]) -> Form:
    def yielded(pad: Pad[Any], _: object) -> None:
        pad.tell("yielded", "{name} yields.", seat)
        then(pad)

    whom = "the other side" if state.is_hidden(winner) else state.name(winner)
    form = side_action("yield", seat, "Yield", yielded)
    return replace(form, text=f"Give up, so that {whom} wins")


def _yield(game: Game[Any], seat: Seat, pad: Pad[Any]) -> None:
    pad.state = replace(pad.state, yielded=seat)
    for one in pad.state.rollers:
        game.left(pad, one)


def rematches(game: Game[Any], state: State[Any]) -> Iterator[Form]:
    for seat in state.seats:
        yield side_action("rematch", seat, "Play again", partial(_rematch, game, seat))


def _rematch(game: Game[Any], caller: Seat, pad: Pad[Any], _: object) -> None:
    values, hands = start_holding(game.rules)
    for seat in pad.state.known_to(GM):
        game.left(pad, seat)
    for seat in pad.state.known_to(GM):
        pad.state = pad.state.with_roll(seat, None).with_character(
            seat, tracks=values, peaks=values, hands=hands, ending=None, retired=False
        )
    pad.state = replace(pad.state, shared=values, hands=hands, turn=0, yielded=None)
    pad.state = replace(pad.state, flow=game.opening())
    pad.tell("rematch", "{name} calls for a rematch, and everyone begins afresh.", caller)
