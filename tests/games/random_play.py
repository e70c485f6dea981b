"""Legal-looking answers to any prompt, for playing a game at random."""

from splitdice.engine.prompts import Choose, File, Form, Keep, Number, Pick, PickMany, Text
from splitdice.table.log import Answer

WORDS = ["Rope", "Ünïcödé 語", "<b>*x*</b>", "Lantern", "Old debt", "Fog"]


def random_answer(prompt, chance):
    return Answer(seat=prompt.seat, prompt=prompt.id, value=random_value(prompt, chance))


def random_value(prompt, chance):
    match prompt:
        case Form():
            return {field.id: random_field(field, chance) for field in prompt.fields}
        case Keep() if not prompt.listed_only and chance.random() < 0.3:
            return " ".join(map(str, chance.sample(prompt.dice, prompt.count)))
        case Choose() | Keep():
            return chance.choice(open_keys(prompt))
    return ""


def open_keys(holder):
    return [option.key for option in holder.options if not option.barred]


def random_field(field, chance):
    if field.default is not None and chance.random() < 0.6:
        return list(field.default) if isinstance(field.default, tuple) else field.default
    match field:
        case Text():
            return chance.choice(WORDS)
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
