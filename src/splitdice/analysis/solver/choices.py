"""The choices that the dice give a player, cut down to what bears on an aim."""

from collections.abc import Iterable
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis import budgets
from splitdice.analysis.roll import counted
from splitdice.analysis.roll.menus import Weighted, lean_menus, menus
from splitdice.analysis.roll.strategy import succeeds
from splitdice.analysis.solver.grid import Indices, Mask, Move, live_tracks, move_of
from splitdice.analysis.solver.linear import Numbers
from splitdice.dice.leans import LEANS, Lean
from splitdice.dice.split_only import Reading, Share
from splitdice.mechanics.split_only import effects
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes

Ranks: TypeAlias = NDArray[np.int32]
"""A policy: each option's place (a row) in the order of preference at each state (a column)."""

_NO_SHARE = Share(0, 0, 0)
_SLAB = 1_000_000


class Offer(NamedTuple):
    """What one keep lets its player do."""

    lean: Lean | None
    effects: tuple[tuple[tuple[str, int], ...], ...]
    success: bool


class Option(NamedTuple):
    move: Move
    success: bool


class Choices:
    """Every roll as a menu of options. Successes are told apart only if `successes` count."""

    def __init__(self, rules: Rules, *, successes: bool) -> None:
        self._rules = rules
        self.offered = _offers(rules, successes)
        offers = {offer for menu in self.offered.weights for offer in menu}
        self.tracks = live_tracks(
            rules, (dict(effect) for offer in offers for effect in offer.effects)
        )
        self.options_of = {
            offer: [Option(move_of(dict(one), self.tracks), offer.success) for one in offer.effects]
            for offer in offers
        }
        collapsed = self.offered.by(self._undominated)
        options = {option for menu in collapsed.weights for option in menu}
        # Ties go to the later option, and waiting must lose them or it could go on for ever.
        self.options = sorted(options, key=lambda option: (any(option.move), option))
        self.still: Mask = np.array([not any(option.move) for option in self.options])
        self.moves = sorted({option.move for option in self.options})
        rows = {move: row for row, move in enumerate(self.moves)}
        self.move_rows: Indices = np.array([rows[option.move] for option in self.options])
        self.successes: Mask = np.array([option.success for option in self.options])
        self.denominator = collapsed.denominator
        kind = np.int64 if self.denominator < 2**53 else object
        self.weights: Numbers = np.array(list(collapsed.weights.values()), kind)
        numbers = {option: number for number, option in enumerate(self.options)}
        listed = [sorted(numbers[option] for option in menu) for menu in collapsed.weights]
        longest = max(map(len, listed))
        # A short menu repeats its first option, which changes no choice.
        self.menus: Indices = np.array([menu + menu[:1] * (longest - len(menu)) for menu in listed])

    def _undominated(self, menu: Iterable[Offer]) -> frozenset[Option]:
        options = {option for offer in menu for option in self.options_of[offer]}
        return frozenset(one for one in options if one.success or (one.move, True) not in options)

    @cached_property
    def offers(self) -> Mask:
        """Which moves (columns) each menu (a row) has."""
        size = len(self.menus) * len(self.moves)
        budgets.check_size(size, budgets.MENU_TABLE, "menu entries", "Use fewer or smaller dice")
        offers = np.zeros((len(self.menus), len(self.moves)), bool)
        np.put_along_axis(offers, self.move_rows[self.menus], True, axis=1)
        return offers

    def leans(self, move: Move) -> tuple[Lean, ...]:
        """The leans that can make `move`."""
        return tuple(lean for lean in LEANS if (lean, move) in self._made)

    @cached_property
    def _made(self) -> set[tuple[Lean | None, Move]]:
        return {(offer.lean, one.move) for offer, made in self.options_of.items() for one in made}

    def effect(self, move: Move) -> Changes:
        return {name: change for name, change in zip(self.tracks, move, strict=True) if change}

    def harmless(self, move: Move) -> bool:
        """Whether `move` brings no ending nearer, wherever the tracks stand."""
        return not live_tracks(self._rules, [self.effect(move)])

    def shares(self, ranks: Ranks) -> Numbers:
        """The weight of the rolls on which each option is taken at each state."""
        shares = np.empty(ranks.shape, self.weights.dtype)
        width = 1 + _SLAB // self.menus.size
        for first in range(0, ranks.shape[1], width):
            slab = ranks[:, first : first + width]
            states = slab.shape[1]
            taken = slab[self.menus].min(axis=1) * states + np.arange(states)
            by_rank = np.zeros(slab.size, self.weights.dtype)
            np.add.at(by_rank, taken.ravel(), self.weights.repeat(states))
            shares[:, first : first + width] = by_rank[slab * states + np.arange(states)]
        return shares


def ranked(worth: NDArray[Any], barred: Mask | None = None) -> Ranks:
    """The policy that prefers the options of most `worth`, and takes `barred` ones last."""
    order = np.argsort(worth, axis=0, kind="stable")[::-1]
    columns = np.arange(worth.shape[1])
    if barred is not None and barred.any():
        order = order[np.argsort(barred[order, columns], axis=0, kind="stable"), columns]
    ranks = np.empty(worth.shape, np.int32)
    ranks[order, columns] = np.arange(len(worth), dtype=np.int32)[:, None]
    return ranks


def _offers(rules: Rules, successes: bool) -> Weighted[frozenset[Offer]]:
    ending = {name for name, track in rules.tracks.items() if track.endings}
    tables = (rules.per_die, rules.per_pip, rules.per_hit)
    tallied = {name for table in tables for effect in table.values() for name in effect}

    def offer(reading: Reading, success: bool) -> Offer:
        changes = (
            tuple((name, n) for name, n in effect.items() if name in ending)
            for effect in effects(rules, reading)
        )
        return Offer(reading.lean, tuple(changes), success and successes)

    if counted.suffices(rules) and (rules.dice.hit or not successes):
        by_reds = counted.reds_menus(rules, successes=successes)
        known = {
            (reds, success): offer(counted.reading(rules, reds), success)
            for reds in range(rules.dice.keep + 1)
            for success in (False, True)
        }
        return by_reds.by(lambda menu: frozenset(known[entry] for entry in menu))
    if tallied & ending or rules.dice.keep != 2:
        return menus(rules, lambda reading: offer(reading, succeeds(rules, reading)))
    by_lean = {
        (lean, success): offer(Reading(0, lean, 0, _NO_SHARE, _NO_SHARE), success)
        for lean in (*LEANS, None)
        for success in (False, True)
    }
    leans = lean_menus(rules, successes=successes)
    return leans.by(lambda menu: frozenset(by_lean[entry] for entry in menu))
