"""The GM puts a hand right."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from splitdice.engine.game import Game
from splitdice.engine.hands import holding_of, knowers, read_faces, refill
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.engine.tools.forms import Values, one_of, tool, whom
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.rulebook.expressions import pools
from splitdice.text import listed


def hand_tools(game: Game[Any], state: State[Any], seat: Seat) -> Iterator[Form]:
    hands = game.rules.hands
    if seat == GM and hands and state.seats:
        are_shared = all(hand.shared for hand in hands.values())
        yield tool(
            "correct-hand",
            GM,
            "Correct a hand",
            partial(_correct, game),
            *([] if are_shared else [whom(state, state.known_to(GM), label="Whose")]),
            one_of("hand", "Hand", {name: hand.label for name, hand in hands.items()}),
            Text(id="add", label="Put in (numbers or labels)", default=""),
            Text(id="remove", label="Take out (numbers or labels)", default=""),
            group="Dice",
        )


def _correct(game: Game[Any], pad: Pad[Any], form: Values) -> None:
    state, rules, hand = pad.state, game.rules, game.rules.hands[form["hand"]]
    seat = GM if hand.shared else int(form["who"])
    added, removed = (read_faces(rules, form[key]) for key in ("add", "remove"))
    if not (added or removed):
        raise UnreadableError("Name something to put in, or to take out.")
    held = holding_of(game, state, seat).hands[list(rules.hands).index(hand.name)]
    # First, since while a move uses the hand even the GM may not learn what it lacks.
    refill(game, pad, seat, hand.name, pools.less(held, removed))
    if missing := pools.less(removed, held):
        raise IllegalMoveError(f"{hand.label} has no {listed(missing, 'or')} to take out.")
    refill(game, pad, seat, hand.name, pools.less(held, removed) + added)
    changes = {"gains": added, "loses": removed}
    pad.tell(
        "hand-corrected",
        "Correction: {hand} {changes}.",
        GM,
        kind="table",
        hand=hand.label if hand.shared else f"{state.name(seat)}'s {hand.label}",
        changes=listed(
            f"{verb} {' '.join(map(str, some))}" for verb, some in changes.items() if some
        ),
        only=knowers(game, state, seat)
        if hand.name in rules.face_down or state.is_hidden(seat)
        else None,
    )
