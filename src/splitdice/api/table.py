"""Run a table from Python, in memory or in a database."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from splitdice.api.game import Game, rules_of
from splitdice.dice.die import generator
from splitdice.engine import prompts
from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.errors import IllegalMoveError
from splitdice.reports.journal import journal_markdown
from splitdice.table import table as engine
from splitdice.table.archive import export_text
from splitdice.table.characters import standings
from splitdice.table.log import Answer, Note, Undo
from splitdice.table.turns import main_prompt, next_seat
from splitdice.table.typed import typed_choice, typed_fields, typed_seat

if TYPE_CHECKING:
    from splitdice.store.tables import Store


@dataclass(frozen=True, kw_only=True)
class Prompt:
    """Something that a player, or "GM", may answer."""

    player: str
    id: str
    kind: str
    """`throw`, `keep`, `choose` or `form`."""
    text: str
    options: tuple[str, ...]
    """Answers to a keep or a choice."""
    fields: tuple[str, ...]
    """The names of a form's fields."""


@dataclass(frozen=True, kw_only=True)
class Character:
    name: str
    player: str
    tracks: dict[str, int]
    ending: str | None


class Table:
    """A game in play. With `db`, each answer is saved before the call returns.

    >>> table = Table("classic", ["Ann"])
    >>> table.answer("B2 B3 R3 R5")
    >>> table.answer("B3 R5")
    >>> table.characters[0].tracks
    {'red': 1, 'blue': 0}
    """

    def __init__(
        self,
        game: Game | str | Path,
        players: Sequence[str],
        *,
        db: str | Path | None = None,
        seed: int | None = None,
    ) -> None:
        if isinstance(players, str):
            raise TypeError('players is a list of names, such as ["Ann", "Bo"].')
        self._table = engine.seated(rules_of(game), players, generator(seed))
        self._seat: Seat = GM
        self._store: Store | None = None
        if db is not None:
            self._store = _open_store(db)
            table_id = self._store.create(self._table.header, self._table.log.read())
            self._table = self._store.open(table_id, generator(seed))

    @classmethod
    def resume(
        cls, table_id: str, *, db: str | Path | None = None, seed: int | None = None
    ) -> Self:
        """A saved table. Without `db` it comes from where `splitdice play` saves."""
        table = cls.__new__(cls)
        table._store = _open_store(db)
        table._table = table._store.open(table._store.find(table_id), generator(seed))
        table._seat = GM
        return table

    @property
    def id(self) -> str:
        return self._table.header.id

    @property
    def characters(self) -> list[Character]:
        """Every character so far, with secrets, as the GM sees them."""
        self._table.catch_up()
        return [
            Character(name=one.name, player=one.player, tracks=one.tracks, ending=one.ending)
            for one in standings(self._table.story.position)
        ]

    def prompt(self, player: str | None = None) -> Prompt | None:
        """What is asked of `player`, or of whoever's go it is. None if nothing is."""
        prompt = main_prompt(self._table.story, self._seat_of(player))
        return self._described(prompt) if prompt else None

    def actions(self, player: str) -> list[Prompt]:
        """All that `player` may do now, side actions included."""
        seat = self._seat_of(player)
        return list(map(self._described, self._table.story.position.offered(seat)))

    def answer(
        self,
        answer: str | Mapping[str, str | int] = "",
        *,
        player: str | None = None,
        action: str | None = None,
    ) -> None:
        """Answer a player's prompt, or the action with this id, as one would in the terminal.

        Where dice are due, an empty answer rolls them. A form takes a mapping of its fields.
        """
        seat, story = self._seat_of(player), self._table.story
        prompt = main_prompt(story, seat) if action is None else story.position.find(seat, action)
        if prompt is None:
            raise IllegalMoveError(story.position.why_idle(seat))
        value: prompts.Value
        if not isinstance(answer, str):
            value = typed_fields(prompt, {name: str(text) for name, text in answer.items()})
        elif isinstance(prompt, prompts.Choose | prompts.Keep):
            value = typed_choice(prompt, answer)
        else:
            value = answer.strip()
        self._table.submit(Answer(seat=seat, prompt=prompt.id, value=value))
        self._seat = seat

    def note(self, text: str, *, player: str = "GM") -> None:
        """Add narration to the story."""
        self._table.submit(Note(seat=self._seat_of(player), text=text))

    def undo(self) -> None:
        """Take back the last move."""
        self._table.submit(Undo(seat=self._seat_of("GM")))

    def journal(self, reader: str | None = None) -> str:
        """The story as Markdown, with no secrets but those that `reader` knows."""
        self._table.catch_up()
        viewer = ONLOOKER if reader is None else self._seat_of(reader)
        return journal_markdown(self._table.story, viewer)

    def export(self) -> str:
        """The whole table as the JSON that `splitdice import` reads."""
        return export_text(self._table.header, self._table.log.read())

    def close(self) -> None:
        """Let go of the database, if there is one."""
        if self._store is not None:
            self._store.database.close()

    def _seat_of(self, player: str | None) -> Seat:
        self._table.catch_up()
        story = self._table.story
        return next_seat(story, self._seat) if player is None else typed_seat(story.state, player)

    def _described(self, prompt: prompts.AnyPrompt) -> Prompt:
        state = self._table.story.state
        options = prompt.options if isinstance(prompt, prompts.Choose | prompts.Keep) else ()
        fields = prompt.fields if isinstance(prompt, prompts.Form) else ()
        return Prompt(
            player="GM" if prompt.seat == GM else state.player(prompt.seat).name,
            id=prompt.id,
            kind=type(prompt).__name__.lower(),
            text=prompt.text,
            # A key of digits would be read back as a place in the list.
            options=tuple(o.label if o.key.isdecimal() else o.key for o in options if not o.barred),
            fields=tuple(field.id for field in fields),
        )


def _open_store(db: str | Path | None) -> "Store":
    from splitdice.store.tables import Store

    return Store(db)
