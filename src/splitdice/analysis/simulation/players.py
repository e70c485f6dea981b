"""Players who are not people. They answer any prompt by its kind, and say what they assumed."""

from collections.abc import Mapping, Sequence
from random import Random

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.simulation.choosing import Chooser, Pick
from splitdice.dice.die import Dice, spelled
from splitdice.engine.machine import Position
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    FieldValue,
    File,
    Form,
    Keep,
    Number,
    Option,
    PickMany,
    Text,
    Throw,
    Value,
)
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.games.arranging import placed_text
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.tracking import after
from splitdice.rulebook.moves import Input, Move
from splitdice.text import folded, quoted, unknown


class Players:
    """The whole table, at which one move is under way at a time. The GM plays as the first seat."""

    def __init__(
        self, seats: Sequence[Playing], answers: Mapping[str, str], chance: Random
    ) -> None:
        self._seats, self._chance = [seats[0], *seats], chance
        self._choosers = {
            (playing.strategy, tactics.move.name): Chooser(tactics, chance)
            for playing in seats
            for tactics in playing.cycle
        }
        self.cycle = [tactics.move.name for tactics in seats[0].cycle]
        self.move = self.cycle[0]
        self._meant: dict[Seat, tuple[Dice, Pick]] = {}
        """The option that each seat has in mind, between the steps that it takes to answer."""
        self._answers = {
            folded(name): [*map(folded, keys.split("/"))] for name, keys in answers.items()
        }
        self._fitted: set[tuple[str, str]] = set()
        self._offered: dict[str, dict[str, None]] = {}
        self._assumed: dict[str, str] = {}
        self._unset = {
            one.name
            for tactics in seats[0].cycle
            for one in tactics.move.inputs
            if one.name in dict(tactics.inputs) and (one.list or _is_set_aside(tactics.move, one))
        }
        """The inputs that were given, and that a table may never ask for as numbers."""

    @property
    def choosers(self) -> list[Chooser]:
        return list(self._choosers.values())

    def answer(self, prompt: AnyPrompt, position: Position) -> Value:
        match prompt:
            case Throw():
                self._meant.clear()
                return spelled(prompt.pool.roll(self._chance))
            case Keep():
                return spelled(self._keep(prompt))
            case Choose():
                return self._choose(prompt)
            case Form():
                inputs = self._inputs(prompt, position)
                return {
                    f.id: inputs[f.id] if f.id in inputs else self.fill(f) for f in prompt.fields
                }

    def assumptions(self) -> list[str]:
        """How each kind of question that has come up was answered."""
        return list(self._assumed.values())

    def check(self) -> None:
        """Refuse a fixed answer that has fitted no question, or an input that nobody could set."""
        for name, keys in self._answers.items():
            if name not in self._offered:
                raise UnreadableError(unknown("question", name, self._offered))
            for key in keys:
                if (name, key) not in self._fitted:
                    problem = unknown("answer", key, self._offered[name])
                    raise UnreadableError(f"The question {name} was never answered so. {problem}")
        if self._unset:
            name = min(self._unset)
            raise UnreadableError(
                f"At a table of this game, nobody is asked for the input {quoted(name)} as a "
                "number. Simulate one player with no --action or --answer, or set it with those."
            )

    def _chooser(self, seat: Seat) -> Chooser:
        return self._choosers[self._seats[seat].strategy, self.move]

    def _inputs(self, form: Form, position: Position) -> dict[str, FieldValue]:
        """The inputs as the tactics have them, and not as they were last left."""
        tactics, fields = self._chooser(form.seat).tactics, {f.id: f for f in form.fields}
        values = position.game.values(position.state, form.seat)
        wishes, numbers = tactics.wishes(values), tactics.situation(values).inputs
        found: dict[str, FieldValue] = {}
        for one in tactics.move.inputs if form.leads_to_throw else ():
            # What a side action sets stands, unless the input was given.
            if one.name not in fields or (
                _is_set_aside(tactics.move, one) and one.name not in wishes
            ):
                continue
            if one.tracks:
                found[one.name] = wishes.get(one.name, one.tracks[0])
            elif isinstance(fields[one.name], Number):
                found[one.name] = numbers[one.name]
        self._unset -= found.keys()
        return found

    def _keep(self, prompt: Keep) -> Dice:
        if prompt.decision is None:
            self._assume(prompt.id)
            return self._chance.choice(prompt.keeps)
        return self._pick(prompt.seat, prompt.decision).keep

    def _pick(self, seat: Seat, decision: Decision) -> Pick:
        dice, pick = self._meant.get(seat, ((), None))
        if pick is None or dice != decision.dice or decision.keep not in (None, pick.keep):
            keeps = None if decision.keep is None else [decision.keep]
            pick = self._chooser(seat).take(decision.situation, decision.dice, keeps)
            self._meant[seat] = decision.dice, pick
        return pick

    def _choose(self, prompt: Choose) -> str:
        options = [option for option in prompt.options if not option.barred]
        decision = prompt.decision
        if fixed := self._fixed(prompt.id, prompt.seat, options):
            return fixed
        match decision:
            case Decision(about="reroll"):
                return "reroll" if self._pick(prompt.seat, decision).again else "stand"
            case Decision(about="place", situation=now):
                return placed_text(now.move.slots, self._pick(prompt.seat, decision).placed)
            case Decision(about="effect"):
                return options[_place_of_effect(decision, self._pick(prompt.seat, decision))].key
        self._assume(prompt.id)
        return self._chance.choice(options).key

    def _fixed(self, name: str, seat: Seat, options: Sequence[Option]) -> str | None:
        """The answer that was given for this question and seat, if it is among the options."""
        self._offered.setdefault(name, {}).update(dict.fromkeys(o.key for o in options))
        if name not in self._answers:
            return None
        keys = self._answers[name]
        wanted = keys[max(0, seat - 1) % len(keys)]
        self._assumed[name] = answered_text(name, keys)
        for option in options:
            if wanted in map(folded, (option.key, option.label, *option.words)):
                self._fitted.add((name, wanted))
                return option.key
        return None

    def fill(self, field: AnyField) -> FieldValue:
        """A field's default, or else anything that it takes."""
        if isinstance(field, Text | File):
            return field.label if field.default is None else field.default
        if field.default is not None:
            return list(field.default) if isinstance(field.default, tuple) else field.default
        self._assume(field.label)
        if isinstance(field, Number):
            return self._chance.randint(field.min, field.max)
        keys = [option.key for option in field.options if not option.barred]
        if isinstance(field, PickMany):
            return self._chance.sample(keys, field.min)
        if not keys:
            raise IllegalMoveError(f"{quoted(field.label)} has no answer that is allowed.")
        return self._chance.choice(keys)

    def _assume(self, name: str) -> None:
        self._assumed.setdefault(name, f'Asked "{name}", players pick at random.')


def _is_set_aside(move: Move, one: Input) -> bool:
    return move.has_flow or one.name in move.settable


def answered_text(name: str, keys: Sequence[str]) -> str:
    whose = " by seat" if len(keys) > 1 else ""
    return f'Asked "{name}", players answer {" / ".join(keys)}{whose} where they can.'


def _place_of_effect(decision: Decision, pick: Pick) -> int:
    """A choice lists the alternatives in order, with those that leave the tracks alike as one."""
    now = decision.situation
    reading = now.read(decision.dice, pick.keep, pick.placed)
    results = dict.fromkeys(after(now.rules, now.values, one) for one in reading.alternatives)
    wanted = dict(zip(now.rules.tracks, pick.changes, strict=True))
    return list(results).index(after(now.rules, now.values, wanted))
