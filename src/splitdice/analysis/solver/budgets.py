"""How big a story the solver takes on."""

from collections.abc import Iterable

from splitdice.analysis.budgets import TooBigError, TooManyStatesError, check_size
from splitdice.text import listed

__all__ = ["TooBigError", "TooManyStatesError", "UnsolvedError", "check_size"]


class UnsolvedError(TooBigError):
    """A game of steps that only players who look ahead can give a figure for."""

    def __init__(self, reason: str, fix: str = "Estimate with simulate.") -> None:
        super().__init__(f"{reason} {fix}")
        self.reason = reason


def boundless(tracks: Iterable[str]) -> TooBigError:
    return TooBigError(
        f"The track {listed(tracks)} can run on without bound, and the answer "
        "depends on how far. Give it both a min and a max, or estimate with simulate."
    )


STATES = 4_000_000
"""Combinations of values on the tracks that bear on a story, for each move of its cycle."""
TRANSITIONS = 25_000_000
"""States times the different things that a roll can do to those tracks."""
CONTEXTS = 5_000
"""Different ways that the tracks and inputs can set up a roll."""
SETTINGS = 100_000
"""The values that chosen inputs can take, over all positions that differ in them."""
COMPARISONS = 2_000_000_000
"""States times the options on all their menus, for best play."""
MENU_TABLE = 20_000_000
"""The menus of one move times its throws, where rerolls or inputs make several."""
ELIMINATION = 40_000_000_000
"""States times the square of the bandwidth, where tracks move both ways."""
STEPS_AN_ITERATION = 100
"""What iterating costs instead, in those steps, for each transition and each value on a track."""
POLICY_ENTRIES = 2_000_000
"""States times the options in each order of preference, when a whole policy is printed."""
WAYS = 250_000_000
"""In a game of steps or of several seats: the ways on from all the positions that it can reach."""
TRIAL = 5_000_000
"""After so many ways, or steps of compiling, a game is judged by how widely it has spread."""
COMPILED_WAYS = 250_000
"""Past this many, compiled loops repay the time that they take to load."""
FORM_STEPS = 120_000_000
"""The work of running the interpreter on all the steps that differ, in about microseconds."""
FACTORED_WAYS = 4_000_000
"""The most ways on among positions whose equations are solved together."""
SECRET_STEPS = 20_000
"""Positions at which two sides make a step in secret. Each is a linear program."""
SECRET_OPTIONS = 3_000
"""All the options that one side can have in such a step, over all of its rolls."""
EXACT_POLICY_STATES = 1_000
"""Past this, how stories go under best play is worked out in floats, even with an exact value."""
EXACT_BITS = 500_000
"""The length of one exact number."""
EXACT_BYTES = 400_000_000
"""All the exact numbers held at once."""
EXACT_STEPS = 10_000_000_000
"""Operations on 30-bit pieces of exact numbers."""


def check_exact(bits: int, held: int, steps: int) -> None:
    """Refuse to work with numbers of `bits`, `held` at a time, for `steps` in all."""
    if bits > EXACT_BITS or held * bits // 8 > EXACT_BYTES or steps > EXACT_STEPS:
        raise TooBigError(
            f"An exact answer works with fractions of up to {bits * 3 // 10:,} digits, "
            "which is past the budget for a game of this size. Leave out --exact, or shorten "
            "the tracks."
        )
