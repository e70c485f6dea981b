"""How big a job one move or one sweep may be. Each size is known before the work starts."""

from splitdice.errors import LimitError

ROLL_STEPS = 15_000_000
"""The work of weighing one move's rolls, in steps of about a microsecond."""
ASIDE_STEPS = 12_000_000
"""The same, for all the other strategies in the price of loyalty."""
CHOSEN_INPUTS = 1_000
"""The ways to set a move's chosen inputs that best play for one roll compares."""
SWEEP_POINTS = 1_000


class TooBigError(LimitError):
    """A job past a budget."""


class TooManyStatesError(TooBigError):
    """A story past a budget for its size."""

    what = ""
    """What there are too many of."""


def check_size(size: int, budget: int, what: str, fix: str = "Shorten the tracks") -> None:
    if size > budget:
        refusal = TooManyStatesError(
            f"Solving this takes {_rounded(size)} {what}, and the budget is {budget:,}. "
            f"{fix}, or estimate with simulate."
        )
        refusal.what = what
        raise refusal


def check_roll(steps: int, budget: int = ROLL_STEPS) -> None:
    if steps > budget:
        raise TooBigError(
            f"This move has too many different rolls to weigh: {_rounded(-(-steps // budget))} "
            "times as much work as the budget allows. Use fewer or smaller dice, a smaller keep or "
            "fewer rerolls, start the strategy with total, or estimate with simulate."
        )


def _rounded(size: int) -> str:
    return f"{size:,}" if size < 10**15 else f"about 10^{len(str(size)) - 1}"
