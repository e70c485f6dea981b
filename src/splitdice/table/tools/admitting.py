"""The GM's yes or no to someone who asks for a seat that holds secrets."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from msgspec import Struct

from splitdice import limits
from splitdice.engine.facts import Fact
from splitdice.engine.prompts import Form
from splitdice.engine.state import GM, State
from splitdice.engine.tools.forms import Values, one_of
from splitdice.errors import IllegalMoveError
from splitdice.table.log import Knock
from splitdice.table.tools.aside import Aside, aside
from splitdice.text import checked

_MOST_WAITING = 5


class Door(Struct):
    """Knocks, and the GM's answers to them, by caller."""

    waiting: dict[str, Knock] = {}
    answers: dict[str, bool] = {}

    def hear(self, knock: Knock) -> None:
        self.waiting[knock.caller] = knock

    def answer(self, knock: Knock, let_in: bool) -> None:
        self.answers[knock.caller] = let_in
        for other in list(self.waiting.values()):
            if other is knock or (let_in and other.seat == knock.seat):
                self.answers.setdefault(self.waiting.pop(other.caller).caller, False)


def knocked(state: State[Any], knock: Knock) -> Fact:
    if knock.seat not in state.seats:
        raise IllegalMoveError(f"Nobody is in seat {knock.seat}.")
    who = checked(knock.name, "A name", limits.LINE_LENGTH)
    wording = "{who} asks for {name}'s seat, which holds secrets. Their screen shows {code}."
    fields = {"who": who, "name": state.player(knock.seat).name, "code": knock.code}
    return Fact("table", "knocked", wording, fields, knock.seat, only=(GM,))


def admissions(state: State[Any], door: Door) -> Iterator[Form]:
    for knock in list(door.waiting.values())[-_MOST_WAITING:]:
        if state.is_seated(knock.seat):
            name = state.player(knock.seat).name
            question = f"Does the real {name}'s screen show {knock.code}?"
            choices = {"yes": "Yes: give them the seat and its secrets", "no": "No: turn them away"}
            yield aside(
                f"admit-{knock.caller}",
                GM,
                f"Let {name} in? ({knock.code})",
                partial(_answer, door, knock),
                one_of("answer", question, choices),
            )


def _answer(door: Door, knock: Knock, pad: Aside, form: Values) -> None:
    """A yes is told to all, or a GM could take a seat to read its hidden notes."""
    name = pad.state.player(knock.seat).name
    if let_in := form["answer"] == "yes":
        pad.tell("let-in", "The GM lets someone take {name}'s seat.", GM, kind="table", name=name)
    else:
        wording = "The GM keeps someone out of {name}'s seat."
        pad.tell("kept-out", wording, GM, kind="table", only=(GM,), name=name)
    pad.afterwards = partial(door.answer, knock, let_in)
