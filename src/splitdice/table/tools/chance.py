"""Dice that move no track: free rolls and the oracle."""

import re
from collections.abc import Iterator
from functools import partial
from random import Random
from typing import Any

from splitdice import limits
from splitdice.dice.notation.grammar import read_formula
from splitdice.dice.notation.real import read_real
from splitdice.dice.notation.rolled import Rolled
from splitdice.dice.notation.rolling import replay, roll
from splitdice.dice.pool import split_pool
from splitdice.dice.typed import read_roll
from splitdice.engine.facts import Series
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, yes_or_no
from splitdice.table.tools.aside import Aside, aside
from splitdice.text import whole_number

_ODDS = {"certain": 90, "likely": 75, "even": 50, "unlikely": 25, "slim": 10}
_ODDS_LABELS = {"certain": "Almost certain", "slim": "A slim chance"}
_PERCENTILE = split_pool(plain=1, sides=100)
FACES = Text(id="faces", label="Real dice, if you rolled them", default="")


def chance_tools(position: Position, seat: Seat) -> Iterator[Form]:
    game, rolled = position.game, partial(aside, group="Dice")
    yield rolled(
        "free-roll",
        seat,
        "Roll any dice",
        partial(_free_roll, seat, audience_of(game, seat)),
        Text(id="dice", label="Dice, such as 2d6+1"),
        Text(id="comment", label="What for", default=""),
        secret_field(game, seat),
        FACES,
        Text(id="thrown", label="Every face", default="", limit=limits.NOTE_LENGTH, unasked=True),
        complete=_throw_free,
    )
    odds = tuple(
        Option(key, _ODDS_LABELS.get(key, key.title()), f"{n}%") for key, n in _ODDS.items()
    )
    yield rolled(
        "oracle",
        seat,
        "Ask the oracle",
        partial(_oracle, seat),
        Text(id="question", label="A question that yes or no will answer"),
        Pick(id="odds", label="Odds of yes", options=odds, default="even"),
        FACES,
        complete=_throw_percentile,
    )


def secret_field(game: Game[Any], seat: Seat) -> Pick:
    readers = "you and the GM" if game.has_gm and seat != GM else "you"
    return yes_or_no("secret", "In secret", f"In secret, only {readers} can see it.")


def audience_of(game: Game[Any], seat: Seat) -> tuple[Seat, ...]:
    """Who sees a roll that is made in secret."""
    return (seat, GM) if game.has_gm else (seat,)


def _thrown(notation: str, faces: str, chance: Random) -> Rolled:
    formula = read_formula(notation)
    return read_real(formula, faces) if faces else roll(formula, chance)


def _throw_free(form: Values, chance: Random) -> Values:
    rolled = _thrown(form["dice"], form["faces"], chance)
    return form | {"thrown": " ".join(map(str, rolled.thrown))}


def _free_roll(seat: Seat, audience: tuple[Seat, ...], pad: Aside, form: Values) -> None:
    formula = read_formula(form["dice"])
    rolled = replay(formula, map(whole_number, form["thrown"].split()))
    comment = ", ".join(filter(None, [re.sub("^for ", "", formula.comment), form["comment"]]))
    reads_on = " for " in comment or comment.lower().startswith("to ")
    reason = ", {comment}" if reads_on else " for {comment}" if comment else ""
    pad.tell(
        "free-roll",
        f"{{name}} rolls {{notation}}{reason}: {{rolled}}. {{notes}}",
        seat,
        kind="roll",
        dice=rolled.dice,
        only=audience if form["secret"] == "yes" else None,
        notation=formula.text,
        comment=comment,
        rolled=rolled,
        notes=Series(rolled.notes, " "),
        pool=formula.pool,
    )


def _throw_percentile(form: Values, chance: Random) -> Values:
    return form | {"faces": str(_thrown("d100", form["faces"], chance).total)}


def _oracle(seat: Seat, pad: Aside, form: Values) -> None:
    """A d100 at or under the odds is yes, and doubles bring a twist."""
    (die,), odds = read_roll(form["faces"], _PERCENTILE), _ODDS[form["odds"]]
    answer = ("Yes" if die.face <= odds else "No") + (
        ", with a twist" if die.face % 11 == 0 or die.face == 100 else ""
    )
    wording = "{name} asks the oracle: {question} {answer} ({face} against {odds}%)."
    pad.tell(
        "oracle", wording, seat, question=form["question"], answer=answer, face=die.face, odds=odds
    )
