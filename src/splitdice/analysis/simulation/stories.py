"""What all ways of playing stories share: how long a story may run, and how many are played."""

from abc import ABC, abstractmethod
from math import inf

from splitdice.analysis import progress
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.analysis.simulation.estimates import Tallies, Tally
from splitdice.errors import LimitError, UnreadableError

USUAL_WORK = 900_000
"""A run of no stated size stops at about this many steps, of about a microsecond each."""
BUDGET = 600_000_000
_BUDGET_UNASKED = 60_000_000
_STORIES_TO_MEET_EVERY_QUESTION = 200


class UncompiledError(LimitError):
    """A game whose steps take more work to compile than its stories are worth."""


class Stories(ABC):
    """A run begins with a trial of a few stories, whose cost sizes the rest."""

    trial: int
    """The most stories in the trial."""
    usual: int
    """The most stories in a run of no stated size."""
    usual_work = USUAL_WORK
    fewest = 1
    """The stories that a run of no stated size or effort plays, however costly they are."""

    def __init__(self, seats: int, limit: int) -> None:
        self.seats, self.limit = seats, limit
        self.choosers: list[Chooser] = []
        self.is_trial = self.shortened = False
        self._may_shorten, self.patience, self._total = False, 0.0, 1

    @property
    @abstractmethod
    def work(self) -> float:
        """The steps so far. They are counted and not timed, so that a seed repeats a run."""

    @property
    def tabling(self) -> float:
        """Further steps that went into tables of odds, and that no story is cut short for."""
        return 0

    @property
    def recurring_work(self) -> float:
        """The part of the work that as many stories again would take."""
        return self.work

    @abstractmethod
    def play(self, count: int, tallies: Tallies) -> None:
        """Add `count` stories to `tallies`, or in a trial as many of them as are cheap."""

    def check(self) -> None:
        """Refuse any instruction that the stories so far had no use for."""
        return

    def run(self, stories: int | None, *, may_shorten: bool, effort: int | None = None) -> Tallies:
        """With `may_shorten`, stories that prove costly are stopped before the limit."""
        if stories is not None and stories < 1:
            raise UnreadableError(f"Simulate at least one story, not {stories:,}.")
        fewest = self.fewest if effort is None else 1
        effort = self.usual_work if effort is None else effort
        tallies = Tallies([Tally() for _ in range(self.seats)])
        self._may_shorten, self.patience = may_shorten, min(effort, USUAL_WORK) / 2
        self._total = stories or self.usual
        self.is_trial = True
        self.play(min(self.trial, self._total), tallies)
        self.is_trial = False
        for stop in (_STORIES_TO_MEET_EVERY_QUESTION, inf):
            each = max(self.recurring_work / tallies.stories, 0.01)
            left = max(effort - self.tabling, effort / 3) - self.work
            affordable = _rounded(tallies.stories + max(0, left) / each)
            self._total = stories or max(tallies.stories, fewest, min(self.usual, affordable))
            if not stories and fewest > tallies.stories and fewest * each > _BUDGET_UNASKED:
                raise LimitError(
                    f"These stories are too long for players who look ahead to finish {fewest} of "
                    "them soon. Shorten the tracks, or simulate with --stories."
                )
            if self._total * each > BUDGET:
                raise LimitError(
                    f"{self._total:,} stories of this game are past the budget, which allows about "
                    f"{_rounded(BUDGET / each):,}. Ask for fewer, or stop them sooner with "
                    "--max-rolls."
                )
            self.play(max(0, int(min(stop, self._total)) - tallies.stories), tallies)
            self.check()
        return tallies

    def watch(self, rolls: int, work: float) -> None:
        """Told, in the trial, of stories still going after so many rolls and so much work."""
        if work < self.patience:
            return
        if self._may_shorten:
            self.shortened |= rolls < self.limit
            self.limit = min(self.limit, max(1, rolls))
        elif work * self.limit > BUDGET / 4 * max(1, rolls):
            raise LimitError(
                f"Even a few stories of {self.limit:,} rolls could be past the budget. Keep "
                f"--max-rolls to {_rounded(max(1, BUDGET / 4 * rolls / work)):,} or less."
            )

    def report(self, done: float) -> None:
        progress.report(done, self._total)


class StoriesInTurn(Stories):
    """Stories that are played one after another."""

    @abstractmethod
    def play_one(self, tallies: Tallies) -> None: ...

    def must_stop(self, rolls: int, work: float, tallies: Tallies) -> bool:
        """Whether a story that has come so far, for that much work, is to be left unfinished."""
        if self.is_trial and rolls >= max(tallies.lengths, default=0):
            self.watch(rolls, work)
        return rolls >= self.limit

    def play(self, count: int, tallies: Tallies) -> None:
        for _ in range(count):
            self.play_one(tallies)
            self.report(tallies.stories)
            if self.is_trial and self.work > self.patience:
                return


def _rounded(count: float) -> int:
    """Down to one significant digit."""
    scale: int = 10 ** (len(str(int(count))) - 1)
    return int(count) // scale * scale
