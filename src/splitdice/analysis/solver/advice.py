"""What each keep on the table is worth to a player with an aim."""

from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import comb
from threading import Lock

import numpy as np
from msgspec import json

from splitdice.analysis.roll.strategy import succeeds
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.aims import Aim, parse_aim
from splitdice.analysis.solver.best import solve_from
from splitdice.analysis.solver.choices import Option
from splitdice.analysis.solver.grid import move_of
from splitdice.analysis.solver.linear import Number
from splitdice.analysis.solver.optimum import Optimum
from splitdice.dice.die import Dice, ordered, spelled
from splitdice.dice.split_only import read_keep
from splitdice.mechanics import split_only, tracking
from splitdice.mechanics.keeps import distinct_keeps
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes
from splitdice.text import listed

_KEEPS_WEIGHED = 252
_SOLUTIONS_KEPT = 32
_STATES_KEPT = 2_000_000


@dataclass(frozen=True)
class KeepWorth:
    """A keep, with one of its effects if it offers several."""

    keep: Dice
    total: int
    lean: str | None
    band: str | None
    effect: dict[str, int]
    ending: str | None
    """The ending that it brings at once."""
    worth: Number | None
    """What this roll and best play after it come to. None if that is infinite."""
    best: bool


@dataclass(frozen=True)
class Advice:
    aim: str
    start: dict[str, int]
    dice: Dice
    measure: str
    """What worth counts: `rolls`, `successes` or `chance`."""
    options: tuple[KeepWorth, ...]
    """Best first."""
    text: str
    """The advice in a sentence."""


def default_aim(rules: Rules) -> str:
    """Successes where the game has them, and otherwise a long story."""
    return "successes" if rules.can_succeed else "longest"


def advice(
    rules: Rules, values: Values, dice: Dice, aim: str | None = None, *, exact: bool = False
) -> Advice:
    """Weigh the keeps of `dice` for a character whose tracks stand at `values`.

    The game is solved on the first call and remembered. `dice` may hold more than the usual pool.
    """
    solo.check_solo(rules)
    wanted = parse_aim(aim or default_aim(rules), rules)
    start = dict(zip(rules.tracks, values, strict=True))
    solo.starting(rules, start)
    weighed = [
        entry
        for keep in _keeps(dice, rules.dice.keep)
        for entry in _weighed(rules, wanted, values, keep, exact)
    ]
    sign = -1 if wanted.kind == "shortest" else 1

    def merit(entry: tuple[KeepWorth, int]) -> tuple[Number, int, int]:
        option, rank = entry
        return sign * (np.inf if option.worth is None else option.worth), -rank, option.total

    weighed.sort(key=merit, reverse=True)
    top = weighed[0][0].worth
    level = [entry for entry in weighed if _alike(entry[0].worth, top)]
    # Where play can loop, only the policy tells a keep that gets on from one that merely waits.
    foremost = min(rank for _, rank in level)
    best = [option for option, rank in level if rank == foremost]
    options = [replace(option, best=True) for option in best]
    options += [option for option, _ in weighed if option not in best]
    text = _sentence(rules, wanted, options)
    return Advice(str(wanted), start, dice, wanted.measure, tuple(options), text)


def worth_text(measure: str, worth: Number | None) -> str:
    """
    >>> worth_text("chance", 0.25), worth_text("rolls", 7.125), worth_text("successes", None)
    ('25.0%', '7.12 rolls', 'unlimited successes')
    """
    if worth is None:
        return f"unlimited {measure}"
    return f"{float(worth):.1%}" if measure == "chance" else f"{float(worth):,.2f} {measure}"


def _keeps(dice: Dice, count: int) -> list[Dice]:
    """Every distinct keep, or from a big pool the highest dice for each number of reds."""
    if count <= 2 or comb(len(dice), count) <= _KEEPS_WEIGHED:
        return list(distinct_keeps(dice, count))
    red = [die for die in reversed(dice) if die.colour == "red"]
    others = [die for die in reversed(dice) if die.colour != "red"]
    splits = range(max(0, count - len(others)), min(count, len(red)) + 1)
    return [ordered(red[:reds] + others[: count - reds]) for reds in splits]


def _weighed(
    rules: Rules, aim: Aim, values: Values, keep: Dice, exact: bool
) -> Iterable[tuple[KeepWorth, int]]:
    reading = read_keep(keep, rules.dice.hit)
    band = split_only.band_of(rules, reading)
    success = aim.kind == "successes" and succeeds(rules, reading)
    here, state = _solution(rules, aim, values, exact)
    results: dict[Values, Changes] = {}
    for effect in split_only.effects(rules, reading):
        results.setdefault(tracking.after(rules, values, effect), effect)
    for result, effect in results.items():
        ending = tracking.ending_at(rules, result)
        worth: Number | None
        if ending:
            worth = Fraction(ending == aim.ending) if exact else float(ending == aim.ending)
        elif (target := here.grid.state_at(result)) is not None:
            worth = here.value(target)
        else:
            there, target = _solution(rules, aim, result, exact)
            worth = there.value(target)
        if worth is not None:
            worth += success + (aim.measure == "rolls")
        name = band.name if band else None
        option = KeepWorth(keep, reading.total, reading.lean, name, effect, ending, worth, False)
        yield option, _rank(here, state, Option(move_of(effect, here.grid.tracks), success), worth)


def _rank(solved: Optimum, state: int, option: Option, worth: Number | None) -> int:
    """The option's place in the policy, where that says more than its worth does."""
    options = solved.choices.options
    if worth == 0 or (worth and solved.aim.measure == "rolls"):
        return 0
    if solved.policy is None:
        return int(not any(option.move))
    return int(solved.policy[options.index(option), state]) if option in options else len(options)


def _alike(first: Number | None, second: Number | None) -> bool:
    if isinstance(first, float) and isinstance(second, float):
        return abs(first - second) <= 1e-12 * abs(second)
    return first == second


def _sentence(rules: Rules, aim: Aim, options: list[KeepWorth]) -> str:
    def named(option: KeepWorth) -> str:
        several = sum(other.keep == option.keep for other in options) > 1
        choice = f" ({tracking.effect_text(rules, option.effect)})" if several else ""
        return spelled(option.keep) + choice

    best = [option for option in options if option.best]
    worth = worth_text(aim.measure, best[0].worth)
    if len(best) == len(options) > 1:
        return f"For {aim.text}, every keep is worth the same: {worth}."
    return f"For {aim.text}, keep {listed(map(named, best[:3]), 'or')}: {worth}."


_solutions: OrderedDict[tuple[bytes, Aim, bool, Values], Optimum] = OrderedDict()
_solutions_lock = Lock()


def _solution(rules: Rules, aim: Aim, values: Values, exact: bool) -> tuple[Optimum, int]:
    """A solution that covers `values`, and their state in it."""
    scored = (rules.dice, rules.tracks, rules.score, rules.per_die, rules.per_pip, rules.per_hit)
    question = (json.encode((*scored, rules.bands)), aim, exact)
    with _solutions_lock:
        for key, solved in _solutions.items():
            # A boundless track was followed far enough only for the start it was solved from.
            fits = key[:3] == question and (key[3] == values or not solved.grid.cut_short)
            if fits and (state := solved.grid.state_at(values)) is not None:
                _solutions.move_to_end(key)
                return solved, state
    solved = solve_from(rules, aim, values, exact=exact)
    with _solutions_lock:
        _solutions[*question, values] = solved
        while len(_solutions) > 1 and (
            len(_solutions) > _SOLUTIONS_KEPT
            or sum(kept.grid.size for kept in _solutions.values()) > _STATES_KEPT
        ):
            _solutions.popitem(last=False)
    return solved, solved.grid.start
