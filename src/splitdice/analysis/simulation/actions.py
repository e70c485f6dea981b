"""Side actions that simulated players take before each roll, such as `spend light=1`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from splitdice.analysis.simulation.players import Players
from splitdice.engine import machine
from splitdice.engine.machine import Position
from splitdice.engine.prompts import FieldValue, Form, Pick
from splitdice.engine.state import GM, Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.text import folded, quoted, unknown


class Action(NamedTuple):
    id: str
    fields: dict[str, str]

    def __str__(self) -> str:
        return " ".join([self.id, *(f"{name}={value}" for name, value in self.fields.items())])


def read_action(text: str) -> Action:
    """
    >>> print(read_action("/Spend light = 1, dark=2"))
    spend light=1 dark=2
    """
    name, *parts = re.sub(" ?= ?", "=", folded(text)).replace(",", " ").split() or [""]
    pairs = [part.partition("=")[::2] for part in parts]
    if not name or "=" in name or not all(field and value for field, value in pairs):
        raise UnreadableError(
            f"Write an action as its name and any fields, like spend light=1, not {quoted(text)}."
        )
    return Action(name.removeprefix("/"), dict(pairs))


class Routine:
    """The actions, in order. Each is taken by the roller, or else by the GM, if the rules allow."""

    def __init__(self, actions: Sequence[Action], players: Players) -> None:
        self.actions, self._players = actions, players
        self._taken: set[str] = set()
        self._refusals: dict[str, str] = {}
        self._offered: set[str] = set()

    def take(self, action: Action, position: Position, roller: Seat) -> Position:
        for form in self._forms(position, roller):
            if form.id != action.id:
                continue
            try:
                if form.barred:
                    raise IllegalMoveError(form.barred)
                position = machine.apply(position, form, self._filled(form, action, roller))[0]
            except IllegalMoveError as refusal:
                self._refusals[str(action)] = str(refusal)
            else:
                self._taken.add(str(action))
                break
        return position

    def check(self) -> None:
        """Refuse an action that nobody has been able to take."""
        for action in self.actions:
            if action.id not in self._offered:
                raise UnreadableError(unknown("side action", action.id, sorted(self._offered)))
            if str(action) not in self._taken:
                reason = self._refusals[str(action)]
                raise IllegalMoveError(f"Nobody could ever take {quoted(action)}. {reason}")

    def _forms(self, position: Position, roller: Seat) -> Iterator[Form]:
        for seat in dict.fromkeys((roller, GM)):
            for prompt in position.prompts:
                if isinstance(prompt, Form) and prompt.urgency == "side" and prompt.seat == seat:
                    self._offered.add(prompt.id)
                    yield prompt

    def _filled(self, form: Form, action: Action, roller: Seat) -> dict[str, FieldValue]:
        values: dict[str, FieldValue] = dict(action.fields)
        for field in form.fields:
            if field.id in values:
                continue
            aimed = form.seat == GM != roller and isinstance(field, Pick) and field.id == "who"
            values[field.id] = str(roller) if aimed else self._players.fill(field)
        return values
