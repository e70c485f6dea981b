"""Duels between two sheets, played through the flow that tables use."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.stories import USUAL_WORK, StoriesInTurn
from splitdice.analysis.simulation.tables import count_characters, seated
from splitdice.dice.die import spelled
from splitdice.engine import machine
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    FieldValue,
    Form,
    Keep,
    Number,
    PickMany,
    Throw,
    Value,
)
from splitdice.engine.tools.character_files import (
    CharacterFile,
    read_character,
    ready_characters,
)
from splitdice.engine.tools.importing import bring_in
from splitdice.errors import IllegalMoveError, NotFoundError, SplitdiceError, UnreadableError
from splitdice.games.catalogue import game_for, part_of
from splitdice.games.flows.force.duellists import usual_declaration
from splitdice.games.flows.force.fortes import Sheet, named
from splitdice.rulebook.files import read_file
from splitdice.rulebook.rules import Rules
from splitdice.text import checked, folded, quoted, unknown, whole_number

HABITS = (
    "Each round a duellist attacks with most of the dice and the best Forte, defends with the next "
    "best, adds 1 for each Technique tied to those, and spends no dice. The highest dice attack, "
    "damage goes first to Fortes that are not in use, and nobody yields."
)
_ANSWER_COST = 250
_SIDES = ("attack_with", "defend_with")


def duel_game(rules: Rules) -> Game[Any]:
    for game in (game_for(part_of(rules, name)) for name in rules.moves):
        if game.duels_by_sheet:
            return game
    raise IllegalMoveError(f"{rules.title} has no duel between sheets. Try force-saga.")


def duellist(rules: Rules, given: str | Path) -> CharacterFile:
    """A ready character by its name, or else the one in a file."""
    ready = ready_characters(rules)
    for name in (folded(str(given)), folded(f"the {given}")):
        if isinstance(given, str) and name in ready:
            return read_character(ready[name])
    if isinstance(given, str) and not any(mark in given for mark in "./\\"):
        problem = unknown("ready character", given, rules.ready)
        raise NotFoundError(f"{problem} A file needs its extension or its folder.")
    text = read_file(Path(given))
    try:
        file = read_character(text)
        name = checked(file.name, "A name", limits.NAME_LENGTH)
    except SplitdiceError as error:
        raise UnreadableError(f"{given}: {error}") from None
    return replace(file, name=name or Path(given).stem)


class DuelStories(StoriesInTurn):
    trial = 10
    usual = 10_000
    usual_work = 4 * USUAL_WORK

    def __init__(
        self,
        game: Game[Any],
        files: Sequence[CharacterFile],
        answers: Mapping[str, str],
        limit: int,
        chance: Random,
    ) -> None:
        """`answers` fix fields of the declaration, with a slash between the two duellists'."""
        super().__init__(2, limit)
        self._game, self._chance, self._work, self.choosers = game, chance, 0, []
        self._answers = {
            folded(name).replace("-", "_"): t.split("/") for name, t in answers.items()
        }
        self.rounds: Counter[int] = Counter()
        alike = folded(files[0].name) == folded(files[1].name)
        self.names = [
            f"{file.name} ({n})" if alike else file.name for n, file in enumerate(files, 1)
        ]
        pad = Pad(seated(game, 2).state)
        for seat, file in enumerate(files, 1):
            bring_in(game, pad, seat, file)
            pad.state = pad.state.with_character(seat, name=file.name)
        self.left_out = [fact.text for fact in pad.facts if fact.what == "left-out"]
        ready = machine.position_at(game, pad.state)
        self._start = machine.apply(ready, ready.find(1, "rival"), "2").position
        fields = {f.id for form in self._start.due if isinstance(form, Form) for f in form.fields}
        for name, parts in self._answers.items():
            if name not in fields:
                raise UnreadableError(unknown("part of a declaration", name, sorted(fields)))
            if len(parts) > 2:
                raise UnreadableError(f"Give {name} one answer, or one for each duellist: 3/1.")

    @property
    def work(self) -> float:
        return self._work

    def play_one(self, tallies: Tallies) -> None:
        position, rolls, began, ended = self._start, 0, self.work, None
        while ended is None:
            prompt = position.due[0]
            if isinstance(prompt, Form) and not rolls % 2:
                if self.is_trial and rolls >= max(tallies.lengths, default=0):
                    self.watch(rolls, self.work - began)
                if rolls >= self.limit:
                    break
            rolls, self._work = rolls + isinstance(prompt, Throw), self._work + _ANSWER_COST
            position, facts = machine.apply(position, prompt, self._answer(position, prompt))
            ended = next((fact for fact in facts if fact.what == "duel-ended"), None)
        if ended:
            tallies.lengths[rolls] += 1
            self.rounds[rolls // 2] += 1
            winner = f"{self.names[ended.seat - 1]} wins" if ended.seat else "Both are out"
            tallies.outcomes[winner] += 1
        count_characters(self._game, position.state, Counter(), tallies)

    def _answer(self, position: Position, prompt: AnyPrompt) -> Value:
        match prompt:
            case Throw():
                return spelled(prompt.pool.roll(self._chance))
            case Keep():
                return spelled(max(prompt.keeps, key=lambda keep: sum(die.face for die in keep)))
            case Choose():
                return prompt.options[0].key
            case Form():
                return self._declaration(position, prompt)

    def _declaration(self, position: Position, form: Form) -> dict[str, FieldValue]:
        given: dict[str, FieldValue] = {}
        for field in (field for field in form.fields if field.id in self._answers):
            parts = self._answers[field.id]
            if text := parts[(form.seat - 1) % len(parts)].strip():
                given[field.id] = _read(field, text)
        taken = {key for keys in given.values() if isinstance(keys, list) for key in keys}
        usual = usual_declaration(Sheet(self._game.rules, position.state, form.seat), 0)
        for field in form.fields:
            if isinstance(field, PickMany) and field.id in _SIDES and field.id not in given:
                fortes = getattr(usual, field.id)
                ties = tuple(folded(f"({named(key)})") for key in fortes)
                keys = (
                    o.key for o in field.options if o.key in fortes or folded(o.key).endswith(ties)
                )
                given[field.id] = free = [key for key in keys if key not in taken]
                taken.update(free)
        return given


def _read(field: AnyField, text: str) -> FieldValue:
    """A number, as far as it can be met, or names with + between them."""
    if isinstance(field, PickMany):
        keys = {folded(named(option.key)): option.key for option in field.options}
        names = [] if folded(text) == "none" else text.split("+")
        for name in names:
            if folded(name) not in keys:
                known = [named(key) for key in keys.values()]
                raise UnreadableError(unknown("Forte or Technique", name.strip(), known))
        return [keys[folded(name)] for name in names]
    number = whole_number(text)
    if number is None or not isinstance(field, Number):
        raise UnreadableError(f"{quoted(field.label)} takes a whole number, not {quoted(text)}.")
    return number if field.id == "attack" else min(number, field.max)
