"""The exact outcome of one move, by the cheapest method that fits it."""

from collections.abc import Callable, Hashable, Sequence
from typing import Generic, NamedTuple, TypeVar

from splitdice.analysis import budgets
from splitdice.analysis.roll import general
from splitdice.analysis.roll.cutting import DIVIDER_READS, Divider
from splitdice.analysis.roll.general import Again
from splitdice.analysis.roll.options import Key
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.roll.sight import Reads
from splitdice.analysis.roll.throws import Throws
from splitdice.analysis.roll.weights import Weighted
from splitdice.dice.die import Dice
from splitdice.mechanics.resolve import Situation

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)


class Job(NamedTuple, Generic[T]):
    """Work whose size is known before it starts."""

    cost: int
    """In steps of about a microsecond."""
    work: Callable[[], T]

    def run(self, budget: int = budgets.ROLL_STEPS) -> T:
        budgets.check_roll(self.cost, budget)
        return self.work()


def outcomes(tactics: Tactics, now: Situation, key: Key[K], reads: Reads) -> Job[Weighted[K]]:
    """The distribution of `key`, which reads only `reads`, over the options that are taken."""
    preferences, reroll = tactics.preferences(now.values), tactics.reroll
    reads = [*reads, *(one.measure for one in preferences), *filter(None, [reroll])]
    reads += DIVIDER_READS if tactics.divider else ()
    throws = Throws(now, reads, rerolls=reroll is not None)
    return Job(
        general.cost(throws),
        lambda: general.outcomes(throws, preferences, key, reroll, tactics.divider),
    )


def menus(
    now: Situation, key: Key[K], reads: Reads, divider: Divider | None = None
) -> Job[Weighted[frozenset[K]]]:
    """The sets of options that a throw offers if it stands, after any cut."""
    throws = Throws(now, [*reads, *(DIVIDER_READS if divider else ())], rerolls=False)
    return Job(general.cost(throws), lambda: general.menus(throws, key, divider))


def choices(
    now: Situation, key: Key[K], reads: Reads, divider: Divider | None = None, staying: Dice = ()
) -> Job[Sequence[Weighted[frozenset[K | Again]]]]:
    """Every decision that a move leaves open: the menus of the throw that joins the dice
    `staying`, and then those of each throw that a reroll leads to."""
    if not (now.move.reroll or staying):
        only: Job[Weighted[frozenset[K | Again]]] = menus(now, key, reads, divider)
        return Job(only.cost, lambda: [only.work()])
    throws = Throws(now, reads)
    return Job(general.cost(throws, picking=True), lambda: general.choices(throws, key, staying))
