"""The exact chance of each way that one move can end."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import comb
from typing import TYPE_CHECKING, Any, TypeAlias

from splitdice.analysis import budgets
from splitdice.analysis.roll.outcomes import outcomes
from splitdice.analysis.steps.habits import Habits
from splitdice.analysis.steps.throws import Falls
from splitdice.engine.steps.nodes import Chance, Choice, Moved, Position, Together
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr, Scope

if TYPE_CHECKING:
    from splitdice.analysis.steps.guessing import Guessing

Chances: TypeAlias = Mapping[Position, Fraction]
_STEPS_AN_OPTION, _STEPS_A_GUESS = 40, 200
_STEPS_A_CUT = 400


class Walk:
    """Seats follow their habits. Positions that nothing later tells apart are followed once."""

    def __init__(self, habits: Habits, budget: int = budgets.ROLL_STEPS) -> None:
        self.habits, self.game = habits, habits.game
        self.counterpart: Walk = self
        """Who makes the other side of a step by both."""
        self.reached: set[int] = set()
        """The places of the steps that have been made."""
        self.spent, self._budget = 0, budget

    def ends(self, front: Chances, until: Callable[[Position], bool] | None = None) -> Chances:
        """The positions at which the move has ended, one side of a step is sealed, or `until`
        holds."""
        done = defaultdict[Position, Fraction](Fraction)
        while front:
            following: defaultdict[Position, Fraction] = defaultdict(Fraction)
            for at, chance in front.items():
                if (onward := None if until and until(at) else self.onward(at)) is None:
                    done[at] += chance
                elif at.making:
                    self.reached.add(at.making.place)
                for then, share in (onward or {}).items():
                    following[then] += chance * share
            front = following
        return done

    def onward(self, at: Position) -> Chances | None:
        match node := self.game.node(at):
            case Chance():
                return self._thrown(at, node)
            case Choice():
                return _shares(self._chosen(at, node))
            case Together():
                return self._together(node)
        return None

    def spend(self, steps: int) -> None:
        self.spent += steps
        budgets.check_roll(self.spent, self._budget)

    def _chosen(self, at: Position, choice: Choice[Any]) -> Mapping[Position, int]:
        if choice.about == "option":
            return self.habits.options(at, choice)
        return {choice.then(self.habits.inputs(at, choice)): 1}

    def _thrown(self, at: Position, chance: Chance) -> Chances:
        """The kernels of one roll settle the throw and its keep together, for pools of any size."""
        now = chance.situation
        if divided := self._dividing_cost(at, now):
            throws = Falls(chance.pool, now, self.reads(at)).count
            budgets.check_roll(self.spent + throws * divided, self._budget)
        if not is_only_rolled(now):
            return self.fallen(at, chance)
        job = outcomes(
            self.habits.tactics(at, chance.seat),
            now,
            lambda option: chance.settle(option.scope, option.resolution),
            self.reads(at),
        )
        self.spend(job.cost + _STEPS_AN_OPTION * 10)
        return job.work().chances()

    def _dividing_cost(self, at: Position, now: Situation) -> int:
        """What each throw will cost in a later step that divides it, to refuse too many at once."""
        later = self.game.scripts[at.move].steps[self.game.place(at)[0].place + 1 :]
        size = now.pool.size
        return sum(_STEPS_A_CUT * comb(size, size // 2) for step in later if step.divides)

    def fallen(self, at: Position, chance: Chance, *also: Expr) -> Chances:
        own = self.habits.tactics(at, chance.seat)
        liked = own.expressions() if own.move.has_options else filter(None, [own.reroll])
        now = chance.situation
        falls = Falls(chance.pool, now, [*self.reads(at), *liked, *also])
        keeps = comb(now.pool.size, now.keep_count(now.pool.size))
        self.spend(falls.count * _STEPS_AN_OPTION * (1 + keeps * now.move.most_alternatives))
        return _shares({chance.then(dice): weight for dice, weight in falls})

    def reads(self, at: Position) -> list[Expr]:
        return self.game.scripts[at.move].reads(self.game.place(at)[0].place)

    def _together(self, both: Together) -> Chances:
        found: defaultdict[Position, Fraction] = defaultdict(Fraction)
        theirs: dict[Position, Chances] = {}
        for one, chance in self.ends({both.one: Fraction(1)}).items():
            if (start := both.other(one)) not in theirs:
                theirs[start] = self.counterpart.ends({start: Fraction(1)})
            self.spend(len(theirs[start]) * _STEPS_AN_OPTION)
            for other, share in theirs[start].items():
                found[both.then(one, other)] += chance * share
        return found


class BestWalk(Walk):
    """The first seat plays for the highest mean of `worth`, and any other seat for the lowest.

    Habits set the inputs that are given, or not chosen, and settle ties.
    """

    def __init__(self, habits: Habits, worth: Callable[[Scope], int | Fraction]) -> None:
        super().__init__(habits)
        self._worth = worth
        self.guesses: dict[Position, Guessing] = {}
        self._known: dict[Position, tuple[Fraction, Chances | None]] = {}

    def value(self, start: Position) -> Fraction:
        """A list takes the place of recursion, which rerolls could take too deep."""
        due: list[tuple[Position, Chances | None]] = [(start, None)]
        while due:
            at, ways = due.pop()
            if at in self._known:
                continue
            if ways is not None:
                self._known[at] = self._weighed(at, ways)
            elif isinstance(node := self.game.node(at), Moved):
                self._known[at] = Fraction(self._worth(node.result)), None
            else:
                ways = self._ways(at, node)
                due += [(at, ways), *((then, None) for then in ways)]
        return self._known[start][0]

    def onward(self, at: Position) -> Chances | None:
        self.value(at)
        return self._known[at][1]

    def _ways(self, at: Position, node: object) -> Chances:
        if isinstance(node, Together):
            from splitdice.analysis.steps.guessing import Guessing

            self.guesses[at] = Guessing(node, self.game.node, self._ways)
            self.spend(len(self.guesses[at].outcomes) * _STEPS_AN_OPTION + _STEPS_A_GUESS)
            return dict.fromkeys(self.guesses[at].outcomes, Fraction(1))
        if isinstance(node, Chance):
            return self.fallen(at, node)
        assert isinstance(node, Choice)
        tactics = self.habits.tactics(at, node.seat)
        if tactics.is_answered and node.about == "option":
            return _shares(self._chosen(at, node))
        given = tactics.wishes(()) if node.about == "inputs" else None
        ways = {}
        for option in node.options():
            self.spend(_STEPS_AN_OPTION)
            if given is None or node.allows(option := {**option, **given}):
                ways[node.then(option)] = Fraction(1)
        return ways or _shares(self._chosen(at, node))

    def _weighed(self, at: Position, ways: Chances) -> tuple[Fraction, Chances]:
        node = self.game.node(at)
        if at in self.guesses and len(ways) > 1:
            ways = self.guesses[at].chances(lambda then: self._known[then][0])
        is_open = isinstance(node, Choice) and (
            node.about != "option" or not self.habits.tactics(at, node.seat).is_answered
        )
        if not (isinstance(node, Choice) and is_open):
            return sum((self._known[then][0] * p for then, p in ways.items()), Fraction(0)), ways
        best = (max if node.seat == 0 else min)(self._known[then][0] for then in ways)
        tied = [then for then in ways if self._known[then][0] == best]
        liked = self._chosen(at, node) if len(tied) > 1 and node.about == "option" else {}
        return best, _shares({then: liked[then] for then in tied if then in liked} or {tied[0]: 1})


def is_only_rolled(now: Situation) -> bool:
    """Whether all that a step does with dice is what a move of one roll can do."""
    step = now.move
    is_special = step.require or step.draws or (step.reroll and step.reroll.most)
    return not (is_special or now.rerolls or now.pool.lying or now.pool.marks)


def _shares(weights: Mapping[Position, int]) -> Chances:
    whole = sum(weights.values())
    return {at: Fraction(weight, whole) for at, weight in weights.items()}
