"""One round, as a game of two who each declare, roll and place their dice in secret.

A plan is a declaration with a placing for every roll. There are too many to list, so each side's
best reply to the other's mix joins a small game, until neither has a better one.
"""

from collections import defaultdict
from contextlib import suppress
from functools import lru_cache
from itertools import product
from math import comb
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.budgets import TooBigError, check_size
from splitdice.analysis.duels.sides import Answers, Footing, Stance
from splitdice.dice.die import Die
from splitdice.dice.pool import Pool
from splitdice.engine.prompts import Number
from splitdice.errors import IllegalMoveError
from splitdice.games.flows.force.duellists import placings
from splitdice.mechanics import tracking

Floats: TypeAlias = NDArray[np.float64]
Places: TypeAlias = NDArray[np.intp]

_MOST_PLACINGS = 20_000
_AMOUNTS = 4
"""Of a supply, only so many amounts are tried in a round, from the least up."""
_NO_ATTACK = -(10**9)
CLOSE = 1e-3
"""The most that either side could gain in a round by playing it otherwise."""
_ENDLESS = 1e-7
_TRIES = 200
_UNSETTLED = "Best play for this duel does not settle. Leave out the strategy."


class Plan(NamedTuple):
    stance: int
    placings: NDArray[np.uint8]
    """For each row of the menu."""


class Menu:
    """All that one side can do in a round. It has a row for each stance and keep, which leads by
    each placing to an end: an attack, a defence and the footing that its spending leaves."""

    def __init__(self, footing: Footing) -> None:
        game, given = footing.side.game, footing.answers
        chosen = {"attack", *(one.name for one in game.move.inputs if one.chosen)} - given.keys()
        spans = {
            field.id: range(field.min, field.max + 1)
            for field in footing.form.fields
            if field.id in chosen and isinstance(field, Number)
        }
        tried = {key: span if key == "attack" else span[:_AMOUNTS] for key, span in spans.items()}
        self.is_whole = tried == spans and chosen.isdisjoint(
            {field.id for field in footing.form.fields} - spans.keys()
        )
        self.stances: list[Stance] = []
        for numbers in product(*tried.values()):
            choices: Answers = dict(zip(tried, numbers, strict=True))
            with suppress(IllegalMoveError):
                self.stances.append(Stance(footing, choices | given))
        self.stances = self.stances or [footing.usual]
        spent: dict[Footing, int] = {}
        ends, chances = [], list[float]()
        self.rows: dict[tuple[int, tuple[int, ...]], int] = {}
        widest = comb(game.dice, game.dice // 2)
        for place, stance in enumerate(self.stances):
            declared, first = stance.declared, len(self.rows)
            keeps, sums = _placed(stance.pool, game.dice, declared.attack, widest)
            self.rows |= {(place, keep): first + row for row, keep in enumerate(keeps)}
            chances += keeps.values()
            after = spent.setdefault(_after_spending(footing, stance), len(spent))
            bonuses = map(stance.sheet.bonus, (declared.attack_with, declared.defend_with))
            ends.append(sums + np.array([*bonuses, after]))
        every, leads = np.unique(np.concatenate(ends).reshape(-1, 3), axis=0, return_inverse=True)
        self.attack, self.defence, self.after = every.T
        self._leads, self._chances = leads.reshape(-1, widest), np.array(chances)
        self._owners = np.array([place for place, _ in self.rows])
        self.ahead = [[one.struck(n) for n in range(footing.ranks + 1)] for one in spent]
        """By what is spent, and then by the damage that is taken."""

    def worths(self, ends: Floats) -> Floats:
        """Those of the stances, given those of the ends."""
        best = ends[self._leads].max(axis=1)
        return np.asarray(np.bincount(self._owners, self._chances * best), float)

    def best(self, ends: Floats) -> Plan:
        picks = ends[self._leads].argmax(axis=1).astype(np.uint8)
        return Plan(int(self.worths(ends).argmax()), picks)

    def spread(self, plan: Plan) -> Floats:
        """The chance of each end."""
        rows = np.flatnonzero(self._owners == plan.stance)
        ends = self._leads[rows, plan.placings[rows]]
        return np.asarray(np.bincount(ends, self._chances[rows], len(self.after)), float)

    def reached(self, ahead: Places, attacks: Places) -> Places:
        """For each end and each of the other side's attacks, that place in `ahead`."""
        distinct, columns = np.unique(attacks, return_inverse=True)
        damage = (distinct - self.defence[:, None]).clip(0, ahead.shape[1] - 1)
        return np.asarray(ahead[self.after[:, None], damage].take(columns, axis=1))


class Mix(NamedTuple):
    """One side's best play."""

    menu: Menu
    plans: list[Plan]
    odds: list[float]
    worths: Floats
    """Each stance's wins less losses, against the other side's best play."""

    @property
    def shares(self) -> Floats:
        """How often each stance is taken."""
        stances = [plan.stance for plan in self.plans]
        return np.asarray(np.bincount(stances, self.odds, len(self.worths)), float)

    def declarations(self) -> list[tuple[str, float]]:
        """Those that it makes, in words, the likeliest first."""
        shares = self.shares
        return [(str(self.menu.stances[n]), shares[n]) for n in np.argsort(-shares) if shares[n]]


def solve_round(
    menus: tuple[Menu, Menu], ends: Floats, stays: Floats, guess: float, known: list[list[Plan]]
) -> tuple[float, tuple[Mix, Mix]]:
    """The first side's wins less losses. For each pair of ends, `ends` has that from then on, or
    else `stays` is 1 and the same round is played again. `known` are plans to begin from."""
    game = _SmallGame(menus, ends, stays, known)
    low, high, worth, found = -1.0, 1.0, guess, None
    for _ in range(_TRIES):
        gain, again, mixes = game.solve(worth)
        # A duel that never ends is a draw, so a side that is ahead must not play for that.
        is_endless = again > 1 - _ENDLESS
        better = 0 if is_endless else gain / (1 - again)
        found = found if found and is_endless and worth else mixes
        low, high = (worth, high) if better > worth else (low, worth)
        if abs(better - worth) < CLOSE:
            return better, found
        if high - low < CLOSE:
            return worth, found
        worth = better if low <= better <= high and better not in game.tried else (low + high) / 2
    raise TooBigError(_UNSETTLED)


class _SmallGame:
    def __init__(
        self, menus: tuple[Menu, Menu], ends: Floats, stays: Floats, known: list[list[Plan]]
    ) -> None:
        self._menus, self._both = menus, np.stack([ends, stays])
        self._plans: tuple[list[Plan], list[Plan]] = [], []
        self._spreads: tuple[list[Floats], list[Floats]] = [], []
        self._met: tuple[list[Floats], list[Floats]] = [], []
        """For each plan, what each of the other side's ends gains against it, and if it stays."""
        self.tried: set[float] = set()
        for side, plans in enumerate(known):
            for plan in plans or [menus[side].best(menus[side].attack.astype(float))]:
                self._add(side, plan)

    def solve(self, worth: float) -> tuple[float, float, tuple[Mix, Mix]]:
        """If playing again is worth that: the gain, the chance of playing again, and the play."""
        self.tried.add(worth)
        for _ in range(_TRIES):
            small = np.array(self._met[1]) @ np.array(self._spreads[0]).T
            odds = _mixes((small[:, 0] + worth * small[:, 1]).T)
            gain, again = np.einsum("jki,i,j->k", small, *odds)
            met = (np.einsum("j,jke->ke", odds[1 - n], self._met[1 - n]) for n in (0, 1))
            ends = [
                sign * (own[0] + worth * own[1]) for sign, own in zip((1, -1), met, strict=True)
            ]
            worths = [menu.worths(own) for menu, own in zip(self._menus, ends, strict=True)]
            value = gain + worth * again
            behind = [n for n in (0, 1) if worths[n].max() - (value, -value)[n] > CLOSE]
            for side in behind:
                self._add(side, self._menus[side].best(ends[side]))
            if not behind:
                break
        else:
            raise TooBigError(_UNSETTLED)
        first, second = (
            Mix(menu, [plans[n] for n in np.flatnonzero(own)], own[own > 0].tolist(), each)
            for menu, plans, own, each in zip(self._menus, self._plans, odds, worths, strict=True)
        )
        return float(gain), float(again), (first, second)

    def _add(self, side: int, plan: Plan) -> None:
        self._plans[side].append(plan)
        self._spreads[side].append(spread := self._menus[side].spread(plan))
        self._met[side].append(self._both @ spread if side else spread @ self._both)


def _mixes(gains: Floats) -> tuple[Floats, Floats]:
    """A matrix game, by the simplex method. SciPy's takes twenty times as long on one so small."""
    rows, columns = gains.shape
    table = np.zeros((rows + 1, columns + rows + 1))
    table[:rows, :columns] = 1 + (gains - gains.min()) / (np.ptp(gains) or 1)
    table[:rows, columns:-1], table[:rows, -1], table[-1, :columns] = np.eye(rows), 1, -1
    basis = np.arange(columns, columns + rows)
    for _ in range(_TRIES):
        if table[-1, column := table[-1, :-1].argmin()] > -1e-13:
            break
        entering = table[:, column].copy()
        row = ((table[:rows, -1] + 1e-15) / np.maximum(entering[:rows], 1e-30)).argmin()
        pivot = table[row] / entering[row]
        table -= entering[:, None] * pivot
        table[row], basis[row] = pivot, column
    theirs = np.bincount(basis, table[:rows, -1], columns)[:columns]
    own, other = (np.where(one > 1e-12, one, 0) for one in (table[-1, columns:-1], theirs))
    return own / own.sum(), other / other.sum()


def _after_spending(footing: Footing, stance: Stance) -> Footing:
    groups = stance.pool.groups
    dice = tuple(sorted(Die(g.name, g.faces[0]) for g in groups for _ in range(g.count)))
    changes = stance.changes(dice, stance.keep(dice))
    return footing.at(tracking.after(stance.now.rules, footing.values, changes))


@lru_cache(maxsize=256)
def _placed(
    pool: Pool, count: int, attack: int, widest: int
) -> tuple[dict[tuple[int, ...], float], Places]:
    """The chance of each highest keep, and its attack and defence by each of `widest` placings."""
    faces = len({face for group in pool.groups for face in group.weights})
    size = comb(faces + count - 1, count) * widest
    check_size(size, _MOST_PLACINGS, "ways to place a keep", "Keep fewer dice, or smaller ones")
    keeps: dict[tuple[int, ...], float] = {(): 1.0}
    for die in (group.weights for group in pool.groups for _ in range(group.count)):
        earlier, keeps, total = keeps, defaultdict(float), sum(die.values())
        for (keep, chance), (face, ways) in product(earlier.items(), die.items()):
            keeps[tuple(sorted((*keep, face))[-count:])] += chance * ways / total
    sums = []
    for keep in keeps:
        ways_up = placings(tuple(Die("", face) for face in keep), attack)
        totals = [sum(die.face for die in dice) for dice in ways_up]
        totals += totals[:1] * (widest - len(totals))
        sums.append([(n if ways_up[0] else _NO_ATTACK, sum(keep) - n, 0) for n in totals])
    return keeps, np.array(sums)
