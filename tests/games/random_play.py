"""Legal-looking answers to any prompt, for playing a game at random."""

from splitdice.dice.die import spelled
from splitdice.engine.prompts import Choose, File, Form, Keep, Number, Pick, PickMany, Text
from splitdice.table.log import Answer

WORDS = ["Rope", "Ünïcödé 語", "<b>*x*</b>", "Lantern", "Old debt", "Fog"]
SHAPED = {"dice": ["2d6+1", "4dF", "2B2Rk2"]}
"""Answers for the fields of text that must have a certain shape."""


def random_answer(prompt, chance):
    return Answer(seat=prompt.seat, prompt=prompt.id, value=random_value(prompt, chance))


def random_value(prompt, chance):
    match prompt:
        case Form():
            return {field.id: random_field(field, chance) for field in prompt.fields}
        case Keep() if not prompt.listed_only and chance.random() < 0.3:
            return spelled(sorted(chance.sample(prompt.dice, prompt.count)))
        case Choose() | Keep():
            return chance.choice(open_keys(prompt))
    return ""


def open_keys(holder):
    return [option.key for option in holder.options if not option.barred]


def random_field(field, chance):
    if field.unasked or (field.default is not None and chance.random() < 0.6):
        return list(field.default) if isinstance(field.default, tuple) else field.default
    match field:
        case Text():
            word = f"{chance.choice(WORDS)} {chance.randint(1, 99)}"
            return chance.choice(SHAPED.get(field.id, [word, word, str(chance.randint(2, 12))]))
        case Number():
            low = max(field.min, min(field.max, 0))
            return chance.randint(low, min(field.max, low + 12))
        case Pick():
            return chance.choice(open_keys(field) or [""])
        case PickMany():
            keys = open_keys(field)
            return chance.sample(keys, chance.randint(field.min, min(field.max, len(keys))))
        case File():
            return chance.choice(list(field.samples))
