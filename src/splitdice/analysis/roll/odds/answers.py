"""Several questions about one move. They are weighed together, or apart where that is cheaper."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from operator import itemgetter
from typing import Any, TypeVar

from splitdice.analysis import budgets
from splitdice.analysis.roll.jobs import Method
from splitdice.analysis.roll.kernels import marginals
from splitdice.analysis.roll.kernels.alike import Alike, total_and_bonus
from splitdice.analysis.roll.kernels.packed import added_up
from splitdice.analysis.roll.options import Key
from splitdice.analysis.roll.outcomes import menus, outcomes
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.roll.sight import Reads, Sight
from splitdice.analysis.roll.weights import Weighted, mean
from splitdice.dice.notation.odds import weights_of
from splitdice.errors import LimitError
from splitdice.mechanics.reading import band_for
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr, call, kept, name
from splitdice.rulebook.moves import Band

K = TypeVar("K", bound=Hashable)
TOTAL, HITS, SUCCESS = map(name, ("total", "hits", "success"))
BAND = name("band", "word")
REDS, BLUES = call("count", kept("red")), call("count", kept("blue"))
_NOT_WORTH_SPLITTING = 10_000


class Answers:
    def __init__(self, tactics: Tactics, now: Situation, budget: int = budgets.ROLL_STEPS) -> None:
        self.tactics, self.now, self._budget = tactics, now, budget
        self.measure = HITS if now.move.hit else TOTAL
        """What the ends of the bands are compared with."""
        self.changes = {track: name(f"change.{track}") for track in now.move.tracks_changed}
        self.band_at = self._plain_bands()
        """The band of each measure, unless bands read more than that."""
        self.spent = 0
        """The steps taken so far."""
        self._found: dict[Expr, Weighted[Any]] = {}
        if (formula := now.move.formula) and not (now.rules.source or now.move.keep):
            # Bare dice know their own total. The kernels may still manage one that is too big.
            with suppress(LimitError):
                self._found[TOTAL] = Weighted.of(weights_of(formula))

    def __getitem__(self, question: Expr) -> Weighted[Any]:
        if question not in self._found:
            self.work_out([question])
        return self._found[question]

    def under(self, tactics: Tactics, budget: int) -> "Answers":
        """The same roll, made another way."""
        return Answers(tactics, self.now, budget)

    def outcomes(self, key: Key[K], reads: Reads) -> Method[Weighted[K]]:
        return outcomes(self.tactics, self.now, key, reads)

    def menus(self, key: Key[K], reads: Reads) -> Method[Weighted[frozenset[K]]]:
        return menus(self.now, key, reads)

    def work_out(self, questions: Iterable[Expr], also: Iterable[Expr] = ()) -> None:
        """Answer the questions or refuse at once. Those in `also` come along if that is cheap."""
        questions = list(questions)
        asked = self._unanswered(self._source(one) for one in questions)
        jobs = [job for one in list(asked) if (job := self._closed_form(one, asked))]
        if asked:
            jobs += self._cheapest(asked, self._unanswered(also))
        cost = sum(job.cost for job in jobs)
        budgets.check_roll(cost, self._budget)
        self.spent += cost
        for job in jobs:
            self._found |= job.work()
        if (band_at := self.band_at) and {BAND, SUCCESS} & set(questions):
            bands = self._found[self.measure].by(band_at)
            self._found[BAND] = bands.by(lambda band: band.name if band else "")
            self._found[SUCCESS] = bands.by(lambda band: int(bool(band and band.success)))

    def can_answer(self, questions: Iterable[Expr]) -> bool:
        """Work them out, unless that is past the budget."""
        try:
            self.work_out(questions)
        except budgets.TooBigError:
            return False
        return True

    def mean_changes(self) -> dict[str, Fraction]:
        """Each track's mean change, before its bounds. Empty if that is past the budget."""
        if not self.can_answer(self.changes.values()):
            return {}
        means = {track: mean(self[change]) for track, change in self.changes.items()}
        return {track: means.get(track, Fraction(0)) for track in self.now.rules.shown_tracks}

    def _unanswered(self, questions: Iterable[Expr]) -> list[Expr]:
        return [one for one in dict.fromkeys(questions) if one not in self._found]

    def _source(self, question: Expr) -> Expr:
        return self.measure if self.band_at and question in (BAND, SUCCESS) else question

    def _plain_bands(self) -> Callable[[int], Band | None] | None:
        move, key = self.now.move, self.measure.value
        known = {name: n for name, n in self.now.known.items() if name != "rerolls"}
        parts = (part for band in move.bands for part in (band.low, band.high, band.test) if part)
        if any(part.names - {key, *known} for part in parts):
            return None
        return lambda measure: band_for(move, measure, {**known, key: measure})

    @cached_property
    def _big_keep(self) -> Alike | None:
        tactics, now = self.tactics, self.now
        if tactics.reroll or tactics.aim or now.keep_count(now.pool.size) == 2:
            return None
        return Alike.of(now, tactics.preferences(now.values))

    def _closed_form(
        self, question: Expr, asked: list[Expr]
    ) -> Method[dict[Expr, Weighted[Any]]] | None:
        """A job that needs no keep resolved. Its question is taken off `asked`."""
        if question not in (self.measure, REDS):
            return None
        job = self._of_every_die(question) or self._of_a_big_keep(question)
        if job is None or job.cost > self._budget:
            return None
        asked.remove(question)
        return job.then(lambda found: {question: found})

    def _of_a_big_keep(self, question: Expr) -> Method[Weighted[int]] | None:
        if (pool := self._big_keep) is None:
            return None
        bonus = pool.bonus if question == TOTAL else 0
        job = marginals.reds(pool) if question == REDS else marginals.measures(pool)
        if job is None or bonus is None:
            return None
        return job.then(lambda found: found.by(bonus.__add__)) if bonus else job

    def _of_every_die(self, question: Expr) -> Method[Weighted[int]] | None:
        """A total that just adds up a small roll with nothing to choose."""
        now = self.now
        if question != TOTAL or now.move.keep or self.tactics.reroll or self.tactics.aim:
            return None
        job = added_up(now.pool, *total_and_bonus(now))
        return job if job and job.cost < _NOT_WORTH_SPLITTING else None

    def _cheapest(
        self, asked: list[Expr], also: list[Expr]
    ) -> list[Method[dict[Expr, Weighted[Any]]]]:
        whole = self._together(list(dict.fromkeys([*asked, *also])))
        if whole.cost < _NOT_WORTH_SPLITTING:
            return [whole]
        plans = [[self._together(asked)]] if also else []
        # Jobs apart could break ties between the best rerolls in different ways.
        if len(asked) > 1 and not (self.tactics.aim and self.now.move.reroll):
            plans.append([self._together(some) for some in self._grouped(asked)])
        best = min(plans, key=lambda jobs: sum(job.cost for job in jobs), default=[whole])
        worth = min(self._budget, 2 * sum(job.cost for job in best))
        return [whole] if whole.cost <= worth else best

    def _grouped(self, asked: list[Expr]) -> list[list[Expr]]:
        """The questions, each with one that sees all that it does."""
        seen = {one: frozenset(Sight(self.now, [one]).features) for one in asked}
        groups: dict[frozenset[Expr], list[Expr]] = {}
        for one in sorted(asked, key=lambda one: -len(seen[one])):
            wider = next((other for other in groups if seen[one] <= other), seen[one])
            groups.setdefault(wider, []).append(one)
        return list(groups.values())

    def _together(self, asked: Sequence[Expr]) -> Method[dict[Expr, Weighted[Any]]]:
        runs = [one.run for one in asked]
        job = self.outcomes(lambda one: tuple([run(one.scope) for run in runs]), asked)
        return job.then(lambda found: {one: found.by(itemgetter(n)) for n, one in enumerate(asked)})
