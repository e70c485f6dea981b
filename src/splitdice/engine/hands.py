"""The dice and cards that a table holds between moves."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.pool import Group, Pool
from splitdice.dice.typed import dice_as_typed
from splitdice.engine.game import Game
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Held
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.steps.holdings import Hands, Holding, with_hands
from splitdice.errors import IllegalMoveError
from splitdice.rulebook.expressions.pools import Faces
from splitdice.rulebook.rules import Rules


def holding_of(game: Game[Any], state: State[Any], seat: Seat) -> Holding:
    """Every track and hand as `seat` has it, shared ones included."""
    if not game.rules.hands or seat == GM:
        return Holding(game.values(state, seat), state.hands)
    each = zip(game.rules.hands.values(), state.character(seat).hands, state.hands, strict=True)
    hands = tuple(shared if hand.shared else own for hand, own, shared in each)
    return Holding(game.values(state, seat), hands)


def set_hands(game: Game[Any], pad: Pad[Any], seat: Seat, hands: Hands) -> None:
    """A character gets no copy of a shared hand, which may lie face down."""
    each = list(zip(game.rules.hands.values(), hands, strict=True))
    pad.state = replace(pad.state, hands=tuple(new if h.shared else h.start for h, new in each))
    if seat != GM:
        own = tuple(hand.start if hand.shared else new for hand, new in each)
        pad.state = pad.state.with_character(seat, hands=own)


def seen_hands(
    game: Game[Any], state: State[Any], seat: Seat, held: Hands, viewer: Seat
) -> dict[str, Faces]:
    """Those of a character's hands, or the table's for the GM, whose faces `viewer` may know."""
    knows = seat != GM and viewer in knowers(game, state, seat)
    return {
        name: faces
        for (name, hand), faces in zip(game.rules.hands.items(), held, strict=True)
        if hand.shared == (seat == GM)
        and not hand.hidden
        and (knows or name not in game.rules.face_down)
    }


def shared_hands(game: Game[Any], state: State[Any]) -> dict[str, Faces]:
    """For whoever holds the whole table, so face down or not."""
    each = zip(game.rules.hands.items(), state.hands, strict=True)
    return {name: faces for (name, hand), faces in each if hand.shared and not hand.hidden}


def hand_panels(game: Game[Any], state: State[Any], seat: Seat, viewer: Seat) -> Iterator[Held]:
    """Of a hand that is face down, only the size is seen."""
    if not game.rules.hands:
        return
    held = holding_of(game, state, seat).hands
    seen = seen_hands(game, state, seat, held, viewer)
    for (name, hand), faces in zip(game.rules.hands.items(), held, strict=True):
        # Hands under one label are parts of one thing, of which an empty part is not shown.
        is_a_part = sum(one.label == hand.label for one in game.rules.hands.values()) > 1
        if hand.shared == (seat == GM) and not hand.hidden and (faces or not is_a_part):
            yield Held(hand.label, game.rules.hand_groups[name], len(faces), seen.get(name, ()))


def knowers(game: Game[Any], state: State[Any], seat: Seat) -> tuple[Seat, ...]:
    """Who may see what is in a seat's secret hand."""
    return tuple(one for one in dict.fromkeys((GM, state.keeper(seat))) if one != GM or game.has_gm)


def read_faces(rules: Rules, text: str) -> Faces:
    """Numbers, and the labels of any faces in the rules."""
    dice = (group for step in rules.every_step for group in step.groups)
    every = [face.value for group in dice for face in group.faces]
    every += [face for hand in rules.hands.values() for face in hand.start]
    # With a face below 0 in the group, such a number can be typed.
    faces = (*dict.fromkeys(face for face in every if isinstance(face, int)), -limits.NUMBER)
    pool = Pool((Group("plain", 1, faces),))
    return tuple(die.face for die in dice_as_typed(text, pool)) if text.strip() else ()


def refill(game: Game[Any], pad: Pad[Any], seat: Seat, name: str, faces: Faces) -> None:
    """Set a hand from outside a move. The bounds on every expression rest on what it can hold."""
    hand, state = game.rules.hands[name], pad.state
    if any((seat or None, name) in underway.holds for underway in state.moves):
        raise IllegalMoveError(f"A move is using {hand.label}. Wait until it has ended.")
    if len(faces) > hand.max:
        raise IllegalMoveError(f"{hand.label} holds at most {hand.max}, not {len(faces)}.")
    for face in (face for face in faces if not hand.faces.low <= face <= hand.faces.high):
        raise IllegalMoveError(
            f"{hand.label} holds faces from {hand.faces.low} to {hand.faces.high}, not {face}."
        )
    holding = holding_of(game, state, seat)
    set_hands(game, pad, seat, with_hands(game.rules, holding, [(name, (*sorted(faces),))]).hands)
