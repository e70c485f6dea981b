"""Stories of any moves the slow way: every position, input, roll and reroll, none merged."""

from collections import Counter
from functools import cache
from itertools import combinations

from scipy.optimize import linprog
from scipy.sparse import dok_array

from splitdice.dice.die import without
from splitdice.mechanics import tracking
from splitdice.mechanics.resolve import resolve
from tests.analysis.roll.brute_force import brute_outcomes, every_throw

throws = cache(every_throw)


def landing(playing, phase, values):
    """An ending's name, or else the next state."""
    return tracking.ending_at(playing.rules, values) or ((phase + 1) % len(playing.cycle), values)


def strategy_steps(playing):
    """For `brute_stories.outcome`."""
    rules = playing.rules

    def steps(state):
        phase, values = state

        def key(scope):
            changes = {track: scope[f"change.{track}"] for track in rules.tracks}
            return landing(playing, phase, tracking.after(rules, values, changes)), scope["success"]

        found = brute_outcomes(playing.cycle[phase], values, key)
        return [(chance, result, success) for (result, success), chance in found.items()]

    return steps


class Tree:
    """`picks[node]` lists what a player may go on to, and `chances[node]` what the dice may bring.

    A node is a state, a throw, a menu, or an option as `("option", result, success)`.
    """

    def __init__(self, playing):
        self.playing, self.picks, self.chances = playing, {}, {}
        self.start, self.rolls, self._options = (0, playing.start), [], set()
        waiting = [self.start]
        while waiting:
            if (state := waiting.pop()) not in self.picks:
                ways = playing.cycle[state[0]].situations(state[1])
                self.picks[state] = [self._throw(state, now, ()) for now in ways]
                waiting += [one[1] for one in self._options if not isinstance(one[1], str)]

    def _throw(self, state, now, staying):
        node = ("throw", state, tuple(now.known.items()), staying)
        if node not in self.chances:
            self.chances[node] = Counter()
            for dice, chance in throws(now.pool, staying).items():
                self.chances[node][self._menu(state, now, dice)] += chance
        return node

    def _menu(self, state, now, dice):
        entries = {
            ("option", landing(self.playing, state[0], one.after), one.reading.success)
            for one in resolve(now, dice)
        }
        self._options |= entries
        if offer := now.reroll_offer(dice):
            most = len(offer.free)
            for count in range(min(1, most) if now.move.reroll.pick else most, most + 1):
                for staying in {without(dice, some) for some in combinations(offer.free, count)}:
                    if now.again().pool.less(staying).size:
                        entries.add(self._throw(state, now.again(), staying))
        self.picks[menu := frozenset(entries)] = list(entries)
        self.rolls.append((state, now, dice, menu))
        return menu

    def values(self, aim, *, everywhere=False):
        """Each node's value by a linear programme, which is right at the start or `everywhere`.
        None if that is infinite."""
        numbers = {node: n for n, node in enumerate([*self.picks, *self.chances, *self._options])}
        rows = [({pick: 1}, node, 0) for node, picks in self.picks.items() for pick in picks]
        rows += [(chances, node, 0) for node, chances in self.chances.items()]
        for node in self._options:
            _, result, success = node
            gain = {"successes": success, "longest": 1, "shortest": 1}.get(
                aim, aim == f"ending:{result}"
            )
            rows.append(({} if isinstance(result, str) else {result: 1}, node, gain))
        matrix, sign = dok_array((len(rows), len(numbers))), -1 if aim == "shortest" else 1
        for row, (terms, node, _) in enumerate(rows):
            for other, share in terms.items():
                matrix[row, numbers[other]] = sign * float(share)
            matrix[row, numbers[node]] = -sign
        cost = [sign * (everywhere or node == self.start) for node in numbers]
        solved = linprog(cost, matrix.tocsr(), [-sign * gain for _, _, gain in rows])
        return dict(zip(numbers, solved.x, strict=True)) if solved.success else None
