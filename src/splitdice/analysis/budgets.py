"""How big a job the solver takes on. Each size is known before the work starts."""

from splitdice.errors import LimitError

ROLL_STEPS = 15_000_000
"""The work of weighing one move's rolls, in steps of about a microsecond."""
ASIDE_STEPS = 4_000_000
"""The same, for each other strategy in the price of loyalty."""
CHOSEN_INPUTS = 1_000
"""The ways to set a move's chosen inputs that best play for one roll compares."""
SWEEP_POINTS = 1_000
STATES = 4_000_000
"""Combinations of values on the tracks that can end a story."""
TRANSITIONS = 25_000_000
"""States times the different things that a keep can do to those tracks."""
COMPARISONS = 2_000_000_000
"""States times the keeps on all menus, for best play."""
MENUS = 50_000
"""Different sets of choices that a roll can offer."""
MENU_TABLE = 20_000_000
"""Those menus times the different things that a keep can do."""
ELIMINATION = 40_000_000_000
"""States times the square of the bandwidth, where tracks move both ways."""
STEPS_AN_ITERATION = 100
"""What iterating costs instead, in those steps, for each transition and each value on a track."""
POLICY_ENTRIES = 2_000_000
"""States times the keeps in each order of preference, when a whole policy is printed."""
EXACT_BITS = 500_000
"""The length of one exact number."""
EXACT_BYTES = 400_000_000
"""All the exact numbers held at once."""
EXACT_STEPS = 10_000_000_000
"""Operations on 30-bit pieces of exact numbers."""


class TooBigError(LimitError):
    """A job past a budget."""


def check_size(size: int, budget: int, what: str, fix: str = "Shorten the tracks") -> None:
    if size > budget:
        raise TooBigError(
            f"Solving this takes {_rounded(size)} {what}, and the budget is {budget:,}. "
            f"{fix}, or estimate with simulate."
        )


def check_roll(steps: int, budget: int = ROLL_STEPS) -> None:
    if steps > budget:
        raise TooBigError(
            f"This move has too many different rolls to weigh: {_rounded(-(-steps // budget))} "
            "times as much work as the budget allows. Use fewer or smaller dice, a smaller keep or "
            "fewer rerolls, start the strategy with total, or estimate with simulate."
        )


def check_exact(bits: int, held: int, steps: int) -> None:
    """Refuse to work with numbers of `bits`, `held` at a time, for `steps` in all."""
    if bits > EXACT_BITS or held * bits // 8 > EXACT_BYTES or steps > EXACT_STEPS:
        raise TooBigError(
            f"An exact answer works with fractions of up to {_rounded(bits * 3 // 10)} digits, "
            "which is past the budget for a game of this size. Leave out --exact, or shorten "
            "the tracks."
        )


def _rounded(size: int) -> str:
    return f"{size:,}" if size < 10**15 else f"about 10^{len(str(size)) - 1}"
