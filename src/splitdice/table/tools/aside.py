"""The scratch pad of a tool that is no move."""

from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

from msgspec.structs import asdict

from splitdice.engine import machine
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyField, Form
from splitdice.engine.state import Seat
from splitdice.engine.tools.forms import Values, tool
from splitdice.games.catalogue import game_for, rules_from
from splitdice.migrate.rules_text import from_a_log
from splitdice.rulebook.schema import SettingValue


class Aside(Pad[Any]):
    """It may also put other rules in play, or revise a line of the journal."""

    def __init__(self, position: Position, number: int) -> None:
        super().__init__(position.state)
        self.number = number
        """That of the event which it works out."""
        self._start, self.game = position, position.game
        self.afterwards: Callable[[], None] | None = None
        self.erases: tuple[int, ...] = ()
        """The events whose words no line will show any more."""
        self.copies: int | None = None
        """The event whose words its facts tell again."""

    @property
    def position(self) -> Position:
        same = self.game is self._start.game and self.state is self._start.state
        return self._start if same else machine.position_at(self.game, self.state)


class AsideForm(Form, frozen=True, kw_only=True):
    """A tool that is no move: nothing undoes it, and it stands in the way of no undo."""

    details: Callable[[Values], Iterable[str]] | None = None
    """What a dry run shows beside the lines for the journal."""


def aside(
    id: str,
    seat: Seat,
    label: str,
    then: Callable[[Aside, Values], None],
    *fields: AnyField,
    details: Callable[[Values], Iterable[str]] | None = None,
    **marks: Any,
) -> Form:
    def handle(pad: Pad[Any], form: Values) -> None:
        assert isinstance(pad, Aside)
        then(pad, form)

    return AsideForm(**asdict(tool(id, seat, label, handle, *fields, **marks)), details=details)


@lru_cache(maxsize=64)
def shared_game(
    source: str, game_id: str, settings: tuple[tuple[str, SettingValue], ...]
) -> Game[Any]:
    """Games hold no state, so tables with the same rules share one."""
    return game_for(rules_from(from_a_log(source), game_id, dict(settings)))
