"""One step, whose keys are compiled in the order that they run."""

from collections.abc import Iterable
from math import comb, perm

from msgspec.structs import replace

from splitdice import limits
from splitdice.rulebook.compiling.dice import compile_groups, compile_holds
from splitdice.rulebook.compiling.effects import compile_cost, compile_effects
from splitdice.rulebook.compiling.inputs import compile_input
from splitdice.rulebook.compiling.keys import NAME_FIX, Keys, is_a_name
from splitdice.rulebook.compiling.wording import compile_wording
from splitdice.rulebook.expressions.tree import ONE, Expr, kept
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.format2 import BandRule, Formula, RollRule, StepRule
from splitdice.rulebook.moves import Band, DiceGroup, Move, Reroll
from splitdice.rulebook.naming import RESERVED
from splitdice.text import quoted


def compile_step(keys: Keys, name: str, rule: RollRule) -> Move:
    """It leaves in `keys.names` all that the step knows by its end."""
    names = keys.names
    _check_names(keys, rule)
    names.expect_move(rule.inputs, rule.dice, rule.slots, rule.let)
    test = keys.optional(rule.test, "if") or ONE
    of_a_step = rule if isinstance(rule, StepRule) else StepRule()
    ask = compile_wording(keys, of_a_step.ask, "ask")
    inputs = tuple(compile_input(keys, key, one) for key, one in rule.inputs.items())
    cost = compile_cost(keys, rule)
    names.forget("rerolls", "after their number is settled")
    times = keys.bounded(rule.reroll.times if rule.reroll else 0, "reroll.times", limits.REROLLS)
    names.add_rerolls(times)
    groups = compile_groups(keys, rule.dice)
    # These are settled without a look at the dice.
    keep = keys.optional(rule.keep, "keep")
    hit = keys.optional(rule.hit, "hit")
    reroll = None
    if rule.reroll:
        most = keys.optional(rule.reroll.most, "reroll.most")
        hold = compile_holds(keys, rule.reroll, groups)
        reroll = Reroll(times, ONE, hold, rule.reroll.pick or most is not None, most)
    names.add_dice(groups)
    if reroll and rule.reroll:
        reroll = replace(reroll, test=keys.number(rule.reroll.test, "reroll.if"))
    names.add_keep(keep, rule.slots)
    _check_dice(keys, rule, keep, groups)
    lets = tuple((key, _let(keys, key, text)) for key, text in rule.let.items())
    total = keys.number(rule.total, "total")
    names.add_total(total, hit)
    bands = tuple(_band(keys, f"bands[{n}]", band) for n, band in enumerate(rule.bands, 1))
    names.add_bands(bands)
    step = Move(
        name=name,
        label=rule.label,
        text=rule.text,
        test=test,
        by=rule.by,
        inputs=inputs,
        groups=groups,
        reroll=reroll,
        keep=keep,
        slots=rule.slots,
        lets=lets,
        total=total,
        hit=hit,
        bands=bands,
        effects=compile_effects(keys, rule) + cost,
        leans=tuple(rule.leans.items()),
        lookup=tuple((key, tuple(table.items())) for key, table in rule.lookup.items()),
        lists_highest=keys.file.format == 1 or hit is not None,
        divides=of_a_step.divide,
        carries=of_a_step.carry,
        prompt=of_a_step.prompt or "",
        ask=ask,
        meaning=compile_wording(keys, rule.meaning, "meaning"),
    )
    names.add_changes(step)
    if step.divides and (keep is None or step.slots or step.most_alternatives > 1):
        keys.refuse("divide", "Give it a keep, for the size of one half, and no slots or choose.")
    if rule.require is None and not step.divides:
        return step
    _check_few_options(keys, step)
    return replace(step, require=keys.optional(rule.require, "require") or ONE)


def _check_names(keys: Keys, rule: RollRule) -> None:
    parts: list[tuple[str, Iterable[str], int]] = [
        ("inputs", rule.inputs, limits.INPUTS),
        ("dice", rule.dice, limits.GROUPS),
        ("slots", rule.slots, limits.SLOTS),
        ("let", rule.let, limits.LIST_LENGTH),
    ]
    for key, written, most in parts:
        spellings = list(map(schema_key, written))
        if len(spellings) > most:
            keys.refuse(key, f"There are {len(spellings)}, and the limit is {most}.")
        for word in spellings:
            if spellings.count(word) > 1:
                keys.refuse(key, f"{quoted(word)} is given twice. Rename one.")
            if word in RESERVED or (word == "hits" and rule.hit):
                keys.refuse(key, f"{quoted(word)} already has a meaning. Pick another name.")
            if not is_a_name(word):
                keys.refuse(key, f"{quoted(word)} cannot be a name. {NAME_FIX}")


def _check_dice(
    keys: Keys, rule: RollRule, keep: Expr | None, groups: tuple[DiceGroup, ...]
) -> None:
    names = keys.names
    for key in () if groups else ("reroll", "keep", "slots", "hit"):
        if getattr(rule, key):
            fix = "Add a group, as in dice.plain = { count = 2 }"
            keys.refuse("dice", f"This key is missing, and {key} needs dice. {fix}.")
    if rule.reroll and any(group.draw for group in groups):
        keys.refuse("reroll", "What is drawn cannot be rolled again. Draw again in a later step.")
    if keep and names.span(keep).high < 1:
        keys.refuse("keep", "No die would be kept. Keep at least one, or leave this key out.")
    every = names.span(kept(*names.groups))
    if len(rule.slots) > every.most:
        keys.refuse("slots", f"Each takes a different die, and at most {every.most} are kept.")
    coloured = sum(names.groups[g.name].most for g in groups if g.name in ("red", "blue"))
    has_lean = coloured >= 2 and every.fewest <= 2 <= every.most
    for key, table in (("score", rule.score), ("leans", rule.leans)):
        if table and not has_lean and keys.file.format > 1:
            keys.refuse(key, "Only a keep of two red or blue dice has a lean. Use effects.")


def _check_few_options(keys: Keys, step: Move) -> None:
    names = keys.names
    dice = sum(span.most for span in names.groups.values())
    sizes = range(min(names.fewest_kept, dice), min(names.most_kept, dice) + 1)
    keeps = max(comb(dice, size) * perm(size, min(size, len(step.slots))) for size in sizes)
    if keeps * step.most_alternatives > limits.REQUIRED_OPTIONS:
        problem = (
            f"It could have more than {limits.REQUIRED_OPTIONS:,} options of one roll to test."
        )
        keys.refuse("require", f"{problem} Use fewer dice, or a smaller keep.")


def _let(keys: Keys, name: str, text: Formula) -> Expr:
    expr = keys.parsed(text, f"let.{name}", None)
    keys.names.add_let(name, expr)
    return expr


def _band(keys: Keys, key: str, rule: BandRule) -> Band:
    low, high = keys.optional(rule.low, f"{key}.from"), keys.optional(rule.high, f"{key}.to")
    if low and high and keys.names.span(low).low > keys.names.span(high).high:
        keys.refuse(key, "Its from is above its to. Swap the two.")
    test = keys.optional(rule.test, f"{key}.if")
    return Band(rule.name, low, high, test, rule.success, rule.text)
