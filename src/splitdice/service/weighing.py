"""The work behind `advice`. This loads NumPy, so only a worker may import it."""

from splitdice.analysis.solver import solo
from splitdice.analysis.solver.advice import advice, worth_text
from splitdice.analysis.solver.aims import aims_of
from splitdice.dice.die import Dice, spelled
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.rules import Rules
from splitdice.service.advice import KeepAdvice, KeepWorth


def weigh(rules: Rules, values: Values, dice: Dice, aim: str | None) -> KeepAdvice:
    found = advice(rules, values, dice, aim)
    options = tuple(
        KeepWorth(
            keep=spelled(option.keep),
            effect=option.effect,
            ending=option.ending,
            worth=None if option.worth is None else float(option.worth),
            text=worth_text(found.measure, option.worth),
            best=option.best,
        )
        for option in found.options
    )
    text = f"{found.text} {solo.left_out(rules)}".strip()
    return KeepAdvice(found.aim, tuple(aims_of(rules)), found.measure, text, options)
