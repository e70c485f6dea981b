"""Best play: the most that a clever player can get from the rules, and how."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import isclose

from splitdice.analysis.solver import solo
from splitdice.analysis.solver.aims import Aim, parse_aim
from splitdice.analysis.solver.choices import Choices
from splitdice.analysis.solver.grid import Grid
from splitdice.analysis.solver.linear import Number
from splitdice.analysis.solver.optimum import Optimum, optimum
from splitdice.analysis.solver.policy import Policy
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.rules import Rules


@dataclass(frozen=True)
class Best:
    """What best play for an aim comes to."""

    aim: str
    start: dict[str, int]
    value: Number | None
    """Mean rolls, mean successes or a chance. None if it is infinite."""
    policy: Policy
    states: int
    method: str = "solved"


def solve_best(
    rules: Rules, aim: str, start: Mapping[str, int] | None = None, *, exact: bool = False
) -> Best:
    """Best play for `aim`: `longest`, `shortest`, `successes` or `ending:NAME`."""
    solo.check_solo(rules)
    wanted, values = parse_aim(aim, rules), solo.starting(rules, start)
    solved = solve_from(rules, wanted, values, exact=exact)
    return Best(
        aim=str(wanted),
        start=dict(zip(rules.tracks, values, strict=True)),
        value=solved.value(solved.grid.start),
        policy=Policy(solved),
        states=solved.grid.size,
    )


def solve_from(rules: Rules, aim: Aim, values: Values, *, exact: bool = False) -> Optimum:
    choices = Choices(rules, successes=aim.kind == "successes")
    grid = Grid(rules, choices.tracks, choices.moves, values, solo.FIRST_HORIZON)
    if not grid.cut_short:
        return optimum(grid, choices, aim, exact=exact)

    def agree(first: Optimum, second: Optimum) -> bool:
        if aim.ending and len(grid.tracks) > 1:
            # Another track may end the story past the horizon, so bound that from above too.
            first = optimum(second.grid, choices, aim, beyond=1)
        one, two = first.value(first.grid.start), second.value(second.grid.start)
        if one is None or two is None:
            return one is two
        return isclose(one, two, rel_tol=1e-11, abs_tol=1e-14)

    return solo.widened(grid, lambda wider: optimum(wider, choices, aim), agree, exact=exact)
