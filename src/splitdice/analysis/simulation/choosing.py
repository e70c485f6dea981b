"""The option that a strategy takes from the dice in hand, however many options there are."""

from collections.abc import Sequence
from itertools import accumulate
from math import comb
from random import Random
from typing import NamedTuple

from splitdice.analysis.roll.general import resolving_cost
from splitdice.analysis.roll.options import Candidate, Judge
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.roll.sight import Sight
from splitdice.analysis.roll.strategies import Preference
from splitdice.analysis.simulation.sums import Sums
from splitdice.analysis.simulation.swaps import best_by_swaps, reading_cost
from splitdice.analysis.simulation.telling import Telling, sizing_cost
from splitdice.dice.die import Dice, ordered
from splitdice.mechanics.keeps import Placed
from splitdice.mechanics.resolve import Situation, track_scope
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.expressions.tree import Expr

_FEW_KEEPS = 30
_STEPS_A_CHOICE = 25_000
"""The most work that goes into weighing every option of one roll."""
_STEPS_REMEMBERED = 5_000_000


class Pick(NamedTuple):
    """One whole option. The changes are by track, in the file's order."""

    keep: Dice
    placed: Placed
    changes: Values
    afterwards: Values
    success: bool
    again: bool
    """Whether the reroll rule holds of it."""
    alternative: tuple[tuple[str, int], ...] = ()
    """All of a step's changes, the counterpart's too."""


class Chooser:
    """One move, made by one set of tactics. `work` counts its steps, of about a microsecond."""

    def __init__(self, tactics: Tactics, chance: Random) -> None:
        self.tactics, self._chance = tactics, chance
        self.work = 0
        self.guessed = False
        """Whether some roll had too many options to weigh them all."""
        self._tellings: dict[object, Telling] = {}
        self._weighers: dict[object, _Weigher] = {}
        self._forget_at = _STEPS_REMEMBERED

    def roll(self, values: Values) -> Pick:
        """Make the whole move, with its rerolls."""
        now = self.tactics.situation(values)
        staying: Dice = ()
        while True:
            pool = now.pool.less(staying) if staying else now.pool
            dice = ordered(staying + pool.roll(self._chance))
            self.work += 20 + 5 * len(dice) + len(values)
            pick = self.take(now, dice)
            offer = now.reroll_offer(dice) if pick.again else None
            if offer is None:
                return pick
            now, staying = now.again(), offer.held

    def take(self, now: Situation, dice: Dice, keeps: Sequence[Dice] | None = None) -> Pick:
        """An option of any keep, or of one of `keeps`."""
        weigher = self._weigher(now)
        picks, running = weigher.taken(dice, None if keeps is None else tuple(keeps))
        self.work, weigher.work = self.work + weigher.work, 0
        self.guessed |= weigher.guessed
        return picks[0] if len(picks) == 1 else self._chance.choices(picks, cum_weights=running)[0]

    def _weigher(self, now: Situation) -> "_Weigher":
        if self.work > self._forget_at:
            self._weighers.clear()
            self._forget_at = self.work + _STEPS_REMEMBERED
        # A flow may change the move from roll to roll, as it does to set a target.
        if now.move not in self._tellings:
            self._tellings[now.move] = Telling(now.move, self.tactics.expressions())
        telling = self._tellings[now.move]
        key = now.move, now.rerolls, telling.key(track_scope(now.rules, now.values) | now.known)
        self.work += 10 + telling.terms
        if key not in self._weighers:
            self._weighers[key] = _Weigher(self.tactics, now, self._chance)
        return self._weighers[key]


class _Weigher:
    """Rolls in situations that neither the move nor the tactics can tell apart."""

    def __init__(self, tactics: Tactics, now: Situation, chance: Random) -> None:
        self._now, self._chance, self._reroll = now, chance, tactics.reroll
        self._preferences: tuple[Preference, ...] = tactics.preferences(now.values)
        reads = {*now.move.reading_reads, *(n for e in tactics.expressions() for n in e.names)}
        sides = ["kept", *(["left"] if "left" in reads else [])]
        dice = [
            Expr(side, (), (group.name,), "dice") for side in sides for group in now.move.groups
        ]
        self._weighs_all = bool(now.move.require)
        # What is required, and what is left in a deck, depend on the dice that are not kept.
        sight = None if now.move.require or now.move.draws else Sight(now, dice)
        self.judge = Judge(now, self._preferences, self._pick, sight)
        is_plain = sight and not (now.pool.lying or now.pool.marks)
        self._sums = Sums.fitting(now, self._preferences) if is_plain else None
        self._cost = max(resolving_cost(now), reading_cost(now))
        self._known: dict[object, tuple[list[Pick], list[int]]] = {}
        self.work, self.guessed = sizing_cost(now) // 4, False

    def taken(self, dice: Dice, keeps: tuple[Dice, ...] | None) -> tuple[list[Pick], list[int]]:
        """The options that may be taken, with their weights added up."""
        if known := self._known.get((dice, keeps)):
            return known
        count, kinds = self._now.keep_count(len(dice)), len(set(dice))
        fewer = min(count, len(dice) - count)
        offered = len(keeps) if keeps else min(comb(len(dice), count), comb(kinds + fewer, fewer))
        if self._sums and offered > _FEW_KEEPS:
            self.work += self._sums.cost + self._cost
            return _running(self.judge.taken(dice, [self._sums.keep(dice, self._chance)]))
        if offered * self._cost > _STEPS_A_CHOICE and not self._weighs_all:
            self.work += max(_STEPS_A_CHOICE, reading_cost(self._now, 1))
            self.guessed = True
            keep = self._chance.choice(keeps) if keeps else None
            found = best_by_swaps(
                self._now, self._preferences, dice, keep, chance=self._chance, steps=_STEPS_A_CHOICE
            )
            return [self._pick(found)], [1]
        self.work += self._cost + offered * (self._cost + count) // 2
        self._known[dice, keeps] = _running(self.judge.taken(dice, keeps))
        return self._known[dice, keeps]

    def _pick(self, option: Candidate) -> Pick:
        (reading, changes, _), tracks = option.resolution, self._now.rules.tracks
        return Pick(
            reading.keep,
            reading.placed,
            tuple([changes.get(name, 0) for name in tracks]),
            tuple([reading.afterwards.get(name, 0) for name in tracks]),
            reading.success,
            bool(self._reroll and self._reroll.run(option.scope)),
            tuple(sorted(changes.items())),
        )


def _running(ways: dict[Pick, int]) -> tuple[list[Pick], list[int]]:
    return list(ways), list(accumulate(ways.values()))
