"""Stories the slow way: play every roll, keep and effect through the engine, then solve plainly."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import combinations, product

import numpy as np
from scipy.optimize import linprog

from splitdice.dice.die import Die, spelled
from splitdice.engine import machine
from splitdice.engine.prompts import Choose, Keep
from splitdice.games.catalogue import game_for
from splitdice.games.rolling import reading_option
from splitdice.mechanics.resolve import situation


class Explored:
    """`rolls[tracks]` lists `(dice, chance, keeps)`, and each physical keep is `(option, results)`.

    A result is the next tracks, or the name of an ending.
    """

    def __init__(self, rules):
        self.rules = rules
        first = machine.join(machine.start(game_for(rules)), "Ann").position
        pool = situation(rules).pool
        colours = [group.name for group in pool.groups for _ in range(group.count)]
        faces = product(range(1, pool.sides + 1), repeat=pool.size)
        counts = Counter(tuple(sorted(map(Die, colours, roll))) for roll in faces)
        self.start, self.rolls = first.state.character(1).tracks, {}
        self._waiting = {self.start: first}
        while self._waiting:
            tracks, position = self._waiting.popitem()
            self.rolls[tracks] = []
            for dice, count in counts.items():
                chance = Fraction(count, pool.sides**pool.size)
                self.rolls[tracks].append((dice, chance, self._keeps(position, dice)))

    def _keeps(self, position, dice):
        now = position.game.situation(position.state, 1)
        rolled = machine.apply(position, position.find(1, "roll"), spelled(dice)).position
        physical = list(combinations(dice, now.keep_count(len(dice))))
        played = {}
        for keep in set(physical):
            kept = rolled
            if rolled.due and isinstance(rolled.due[0], Keep):
                kept = machine.apply(rolled, rolled.due[0], spelled(keep)).position
            ends = [kept]
            if kept.due and isinstance(choice := kept.due[0], Choose):
                ends = [machine.apply(kept, choice, one.key).position for one in choice.options]
            played[keep] = reading_option(now.read(dice, keep)), list(map(self._result, ends))
        return [played[keep] for keep in physical]

    def _result(self, position):
        character = position.state.character(1)
        if not character.ending and character.tracks not in self.rolls:
            self._waiting[character.tracks] = position
        return character.ending or character.tracks


def outcome(start, steps):
    """Endings, the chance of none, and mean rolls and successes (None if infinite), exactly.

    `steps(tracks)` lists `(chance, result, success)`. States are eliminated one at a time.
    """
    rows, waiting = {}, [start]
    while waiting:
        if (state := waiting.pop()) not in rows:
            rows[state] = row = defaultdict(Fraction, {ROLLS: Fraction(1)})
            for chance, result, success in steps(state):
                row[result] += chance
                row[SUCCESSES] += chance * success
                if not isinstance(result, str):
                    waiting.append(result)
    rows[None] = defaultdict(Fraction, {start: Fraction(1)})
    for state in [state for state in rows if state is not None]:
        row = rows.pop(state)
        leaving = 1 - row.pop(state, 0)
        if not leaving:
            row, leaving = {NEVER: 1, FOR_EVER: int(row[SUCCESSES] > 0)}, 1
        for other in rows.values():
            if share := other.pop(state, 0):
                for result, amount in row.items():
                    other[result] += share * amount / leaving
    row = rows[None]
    endings = {name: chance for name, chance in row.items() if isinstance(name, str) and chance}
    rolls = None if row[NEVER] else row[ROLLS]
    return endings, row[NEVER], rolls, None if row[FOR_EVER] else row[SUCCESSES]


ROLLS, SUCCESSES, NEVER, FOR_EVER = range(4)


def lengths(start, steps, count):
    """The chance of ending on each of the first `count` rolls."""
    mass, ended = {start: 1.0}, []
    for _ in range(count):
        following = Counter()
        for state, held in mass.items():
            for chance, result, _ in steps(state):
                following[result] += held * chance
        mass = {state: held for state, held in following.items() if not isinstance(state, str)}
        ended.append(sum(following.values()) - sum(mass.values()))
    return ended


def best_value(explored, aim):
    """The optimum as a linear programme, with a variable for each state and each menu in it."""
    sign = -1 if aim == "shortest" else 1
    numbers = {state: number for number, state in enumerate(explored.rolls)}
    constraints = []
    for state, rolls in explored.rolls.items():
        menus = Counter()
        for _, chance, keeps in rolls:
            wins = aim == "successes"
            menu = frozenset((one, keep.success and wins) for keep, ends in keeps for one in ends)
            menus[menu] += float(chance)
        average = Counter({numbers[state]: -1})
        for menu, chance in menus.items():
            slot = numbers.setdefault(menu, len(numbers))
            average[slot] += chance
            for result, success in menu:
                if isinstance(result, str):
                    constraints.append(({slot: -1}, success + (aim == f"ending:{result}")))
                else:
                    constraints.append(({slot: -1, numbers[result]: 1}, success))
        constraints.append((average, aim in ("longest", "shortest")))
    matrix = np.zeros((len(constraints), len(numbers)))
    for row, (terms, _) in zip(matrix, constraints, strict=True):
        row[list(terms)] = list(terms.values())
    gains = np.array([gain for _, gain in constraints], float)
    cost = np.eye(len(numbers))[numbers[explored.start]]
    solved = linprog(sign * cost, sign * matrix, -sign * gains)
    return sign * solved.fun if solved.success else None
