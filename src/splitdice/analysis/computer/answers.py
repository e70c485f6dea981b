"""The answers that a prompt takes, whatever its game."""

from collections.abc import Iterator
from itertools import chain, combinations, islice, product
from math import prod
from random import Random
from typing import NamedTuple

from splitdice.dice.die import spelled
from splitdice.engine.answers import checked_option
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
    Pick,
    PickMany,
    Reroll,
    Text,
    Throw,
    Value,
)
from splitdice.engine.state import GM
from splitdice.rulebook.moves import Input
from splitdice.rulebook.rules import Rules
from splitdice.text import listed

MOST = 32
"""Of more answers than this, a sample is weighed."""
_UNSAID = "Unsaid"
_TRIES = 3


class Reply(NamedTuple):
    prompt: str
    value: Value


def answers_to(rules: Rules, prompt: AnyPrompt, chance: Random) -> list[Value]:
    """The usual answer comes first. A form's may be such that the game refuses them."""
    if isinstance(prompt, Throw):
        return [""]
    if isinstance(prompt, Form):
        return _fillings(rules, prompt, chance)
    keys = list(_keys(prompt))
    return [*keys] if len(keys) <= MOST else [keys[0], *chance.sample(keys[1:], MOST - 1)]


def offhand(rules: Rules, prompt: AnyPrompt, chance: Random) -> Value:
    """An answer without thought: any choice at all, and the better of a few keeps."""
    match prompt:
        case Throw():
            return spelled(prompt.pool.roll(chance))
        case Keep():
            some = map(prompt.describe, chance.choices(prompt.keeps, k=_TRIES))
            return max(some, key=lambda one: (one.success, one.hits or one.total or 0)).key
        case Choose():
            return chance.choice([one.key for one in prompt.options if not one.barred])
        case Form():
            return {one.id: chance.choice(_values(rules, prompt, one)) for one in prompt.fields}


def is_a_decision(position: Position, prompt: AnyPrompt) -> bool:
    """Whether the rules make one answer better than another. The GM's rulings are not such."""
    if prompt.decision:
        return prompt.decision.is_open
    if prompt.urgency == "side" or (prompt.actor == GM and not position.state.moves):
        return False
    if isinstance(prompt, Form):
        return any(_is_tactics(position.game.rules, prompt, one) for one in prompt.fields)
    return not isinstance(prompt, Throw)


def answer_text(prompt: AnyPrompt, answer: Value) -> str:
    """A form's has only the fields that are off their defaults, unless it has just one."""
    if isinstance(prompt, Choose | Keep):
        return checked_option(prompt, str(answer)).label
    assert isinstance(prompt, Form)
    assert isinstance(answer, dict)
    fields = [one for one in prompt.fields if answer.get(one.id) not in (None, _default(one))]
    shown = prompt.fields if len(prompt.fields) == 1 else fields
    return "; ".join(_field_text(one, answer.get(one.id, "")) for one in shown) or "As it stands"


def _field_text(field: AnyField, value: FieldValue) -> str:
    if not isinstance(field, Pick | PickMany):
        return f"{field.label}: {value}"
    keys = value if isinstance(value, list) else [value]
    return f"{field.label}: {listed(o.label for o in field.options if o.key in keys) or 'none'}"


def _default(field: AnyField) -> FieldValue | None:
    return list(field.default) if isinstance(field.default, tuple) else field.default


def needs_words(prompt: AnyPrompt) -> bool:
    fields = prompt.fields if isinstance(prompt, Form) else ()
    return any(isinstance(one, Text | File) and not one.default for one in fields)


def _keys(prompt: Choose | Keep) -> Iterator[str]:
    if isinstance(prompt, Keep):
        yield from map(spelled, prompt.keeps)
        return
    yield from (option.key for option in prompt.options if not option.barred)
    if isinstance(prompt, Reroll) and prompt.picks:
        rising = sorted(prompt.free, key=lambda die: die.face)
        counts = range(1, min(prompt.most or len(rising), len(rising) - 1) + 1)
        yield from (f"reroll {spelled(tuple(sorted(rising[:count])))}" for count in counts)


def _fillings(rules: Rules, form: Form, chance: Random) -> list[Value]:
    ids, each = [one.id for one in form.fields], [_values(rules, form, one) for one in form.fields]
    if prod(map(len, each)) <= MOST:
        return [dict(zip(ids, values, strict=True)) for values in product(*each)]
    usual = {id: values[0] for id, values in zip(ids, each, strict=True)}
    near = [usual | {id: v} for id, values in zip(ids, each, strict=True) for v in values[1:]]
    return [usual, *chance.sample(near, min(len(near), MOST - 1))]


def _values(rules: Rules, form: Form, field: AnyField) -> list[FieldValue]:
    """The default first. What only states a fact, such as a target, is never made easier."""
    default = _default(field)
    if default is not None and not _is_tactics(rules, form, field):
        return [default]
    values: list[FieldValue]
    match field:
        case Number():
            span = range(field.min, field.max + 1)
            values = [*span[:: len(span) // MOST + 1], field.max]
        case Pick():
            values = [one.key for one in field.options if not one.barred]
        case PickMany():
            keys = [one.key for one in field.options if not one.barred]
            # It has no story in which several Fortes, say, would all apply.
            is_a_claim = form.deed == "inputs" and not _inputs_of(rules, form, field)
            sizes = range(field.min, (max(1, field.min) if is_a_claim else field.max) + 1)
            values = [*islice((list(c) for n in sizes for c in combinations(keys, n)), MOST)]
        case _:
            values = [_UNSAID if default is None else default]
    values = values if default is None else [default, *values]
    return [value for place, value in enumerate(values) if value not in values[:place]]


def _is_tactics(rules: Rules, form: Form, field: AnyField) -> bool:
    if not (form.is_tactic or form.deed in ("inputs", "declaration")):
        return False
    inputs = _inputs_of(rules, form, field)
    return any(one.chosen or one.of_characters for one in inputs) or not inputs


def _inputs_of(rules: Rules, form: Form, field: AnyField) -> list[Input]:
    actions = (one.step for move in rules.moves.values() for one in move.actions)
    steps = chain(rules.every_step, actions if form.is_tactic else ())
    return [one for step in steps for one in step.inputs if one.name == field.id]
