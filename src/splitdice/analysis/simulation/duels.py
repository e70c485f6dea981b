"""Duels between two sheets."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, Self, TypeAlias

from msgspec.structs import replace

from splitdice import limits
from splitdice.analysis.duels.sides import Answers, Footing, Side, Stance
from splitdice.analysis.simulation.estimates import Tallies
from splitdice.analysis.simulation.stories import USUAL_WORK, StoriesInTurn
from splitdice.analysis.simulation.tables import seated
from splitdice.dice.die import Dice
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import AnyField, FieldValue, Form, Number, PickMany
from splitdice.engine.state import Seat, State
from splitdice.engine.tools.character_files import (
    CharacterFile,
    read_character,
    ready_characters,
)
from splitdice.engine.tools.importing import bring_in
from splitdice.errors import IllegalMoveError, NotFoundError, SplitdiceError, UnreadableError
from splitdice.games.catalogue import game_for, part_of
from splitdice.games.flows.force.clash import Clash
from splitdice.games.flows.force.duellists import Blow
from splitdice.games.flows.force.fortes import named
from splitdice.games.flows.force.saga import BEATEN
from splitdice.mechanics.tracking import Values, ending_at
from splitdice.rulebook.files import read_file
from splitdice.rulebook.rules import Rules
from splitdice.text import checked, folded, listed, percent, quoted, unknown, whole_number

if TYPE_CHECKING:
    from splitdice.analysis.duels.solving import BestDuel

_Changes: TypeAlias = tuple[tuple[str, int], ...]
HABITS = "Most of the dice attack, and the highest, and nobody spends a die."
BEST = "best:win"
_A_ROLL = 40


def duel_game(rules: Rules) -> Clash:
    for game in (game_for(part_of(rules, name)) for name in rules.moves):
        if isinstance(game, Clash):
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
    usual_work = 2 * USUAL_WORK

    def __init__(
        self,
        game: Clash,
        files: Sequence[CharacterFile],
        answers: Mapping[str, str],
        limit: int,
        chance: Random,
    ) -> None:
        """`answers` fix fields of the declaration, with a slash between the two duellists'."""
        super().__init__(2, limit)
        self._game, self._chance, self._work = game, chance, 0
        self._best: BestDuel | None = None
        self._rolled = lru_cache(maxsize=100_000)(_rolled)
        self._scored = lru_cache(maxsize=100_000)(self._score)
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
        sides = (Side(game, seat, 3 - seat, self._fixed) for seat in (1, 2))
        self._state, self._start = pad.state, [side.footing(pad.state) for side in sides]
        self._tracks = _Tracks.at(game, pad.state)
        fields = {field.id for one in self._start for field in one.form.fields}
        for name, parts in self._answers.items():
            if name not in fields:
                raise UnreadableError(unknown("part of a declaration", name, sorted(fields)))
            if len(parts) > 2:
                raise UnreadableError(f"Give {name} one answer, or one for each duellist: 3/1.")

    @property
    def work(self) -> float:
        return self._work + (self._best.work if self._best else 0)

    def play_best(self) -> str:
        """Have both sides play to win, and say what that comes to."""
        from splitdice.analysis.duels.rounds import CLOSE
        from splitdice.analysis.duels.solving import BestDuel

        self._best = best = BestDuel(self._start[0], self._start[1])
        if not best.is_solved:
            return "Best play is not solved, but found a round at a time, for a lead in ranks."
        worth, mixes = best.round(*self._start)
        openings = (
            f"{name} opens with {listed((f'{said} ({percent(p, 1)})' for said, p in ways), 'or')}."
            for name, mix in zip(self.names, mixes, strict=True)
            for ways in [mix.declarations()]
        )
        lead = (
            f"Best play is solved, to within {CLOSE:.1%} a round. For {self.names[0]}, wins less "
            f"losses come to {worth:+z.1%}."
        )
        return " ".join((lead, *openings))

    def play_one(self, tallies: Tallies) -> None:
        footings, rolls, began = self._start, 0, self.work
        tracks = self._tracks
        standing: list[Seat] | None = None
        endings: list[str | None] = [None, None]
        while standing is None and not self.must_stop(rolls, self.work - began, tallies):
            rolls, self._work = rolls + 2, self._work + 2 * _A_ROLL
            (first, changes), (second, theirs) = self._round(footings)
            tracks = self._scored(tracks, changes, theirs)
            after = (
                footings[0].struck(second.against(first)),
                footings[1].struck(first.against(second)),
            )
            endings = [
                BEATEN if was.sheet.squad and not now else ending
                for was, now, ending in zip(footings, after, tracks.endings, strict=True)
            ]
            if not all(after):
                standing = [seat for seat, one in enumerate(after, 1) if one]
            elif any(endings):
                standing = [seat for seat, ending in enumerate(endings, 1) if not ending]
            footings = [one.at(at) for one, at in zip(after, tracks.values, strict=True) if one]
        if standing is not None:
            tallies.lengths[rolls] += 1
            self.rounds[rolls // 2] += 1
            winner = f"{self.names[standing[0] - 1]} wins" if standing else "Both are out"
            tallies.outcomes[winner] += 1
        ends = zip(endings, tracks.values, tracks.peaks, (0, 0), strict=True)
        tallies.add_characters(self._game.rules, list(ends))

    def _round(self, footings: list[Footing]) -> Iterator[tuple[Blow, _Changes]]:
        chance = self._chance
        if not self._best:
            for one in footings:
                yield self._rolled(one.usual, one.usual.pool.roll(chance))
            return
        for mix in self._best.round(*footings)[1]:
            (plan,) = chance.choices(mix.plans, mix.odds)
            stance = mix.menu.stances[plan.stance]
            dice = stance.pool.roll(chance)
            faces = tuple(sorted(die.face for die in dice)[-self._game.dice :])
            yield self._rolled(stance, dice, plan.placings[mix.menu.rows[plan.stance, faces]])

    def _score(self, tracks: "_Tracks", *changes: _Changes) -> "_Tracks":
        game, pad = self._game, Pad(self._state)
        for seat, values, peaks in zip((1, 2), tracks.values, tracks.peaks, strict=True):
            pad.state = pad.state.with_character(seat, tracks=values, peaks=peaks)
        pad.state = replace(pad.state, shared=tracks.values[1])
        for seat, own in enumerate(changes, 1):
            game.change(pad, seat, dict(own))
        return _Tracks.at(game, pad.state)

    def _fixed(self, form: Form) -> Answers:
        given: Answers = {}
        for field in (field for field in form.fields if field.id in self._answers):
            parts = self._answers[field.id]
            if text := parts[(form.seat - 1) % len(parts)].strip():
                given[field.id] = _read(field, text)
        return given


class _Tracks(NamedTuple):
    """Both sides'."""

    values: tuple[Values, ...]
    peaks: tuple[Values, ...]
    endings: tuple[str | None, ...]

    @classmethod
    def at(cls, game: Clash, state: State[Any]) -> Self:
        values = tuple(game.values(state, seat) for seat in (1, 2))
        peaks = tuple(state.character(seat).peaks for seat in (1, 2))
        return cls(values, peaks, tuple(ending_at(game.rules, own) for own in values))


def _rolled(stance: Stance, dice: Dice, placing: int = 0) -> tuple[Blow, _Changes]:
    keep = stance.keep(dice)
    return stance.blow(keep, placing), tuple(stance.changes(dice, keep).items())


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
