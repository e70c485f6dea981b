"""The rerolls that give the highest mean of one number."""

from collections.abc import Callable
from math import prod

from splitdice.analysis.roll.throws import Throws
from splitdice.dice.die import Dice


class BestRerolls:
    """Every worth is a whole number: a mean times the weight of all the throws after the first.

    Dice are thrown one at a time, so that sets of staying dice share their work.
    """

    def __init__(self, throws: Throws, standing: Callable[[int, Dice], int]) -> None:
        """`standing` gives what a roll is worth if it stands."""
        self._throws, self._standing = throws, standing
        self._counts = [stage.pool.counts for stage in throws.stages]
        self._scale = prod(
            sum(weight for _, weight in faces) ** counts[group]
            for stage, counts in enumerate(self._counts[1:], 1)
            for group, faces in throws.faces(stage).items()
        )
        self._decided: list[dict[Dice, tuple[int, Dice | None]]] = [{} for _ in self._counts]
        self._means: list[dict[Dice, int]] = [{} for _ in self._counts]
        # From the last stage back, which keeps the recursion as shallow as one throw.
        for stage in range(len(self._counts) - 1, 0, -1):
            self._mean(stage, ())

    def staying(self, stage: int, dice: Dice) -> Dice | None:
        """The dice to leave on the table, or None to stand. A tie is for standing."""
        return self._decision(stage, dice)[1] if stage + 1 < len(self._counts) else None

    def _decision(self, stage: int, dice: Dice) -> tuple[int, Dice | None]:
        if dice not in self._decided[stage]:
            most, best = self._standing(stage, dice) * self._scale, None
            for staying in reversed(self._throws.stayings(stage, dice)):
                if (mean := self._mean(stage + 1, staying)) > most:
                    most, best = mean, staying
            self._decided[stage][dice] = most, best
        return self._decided[stage][dice]

    def _mean(self, stage: int, dice: Dice) -> int:
        """What these dice are worth before the rest of the stage's are thrown."""
        means = self._means[stage]
        if dice not in means:
            colours = [die.colour for die in dice]
            due = next((g for g, n in self._counts[stage].items() if colours.count(g) < n), None)
            if due is None:
                means[dice] = self._decision(stage, dice)[0]
            else:
                summed = every = 0
                for die, weight in self._throws.faces(stage)[due]:
                    summed += weight * self._mean(stage, tuple(sorted((*dice, die))))
                    every += weight
                means[dice] = summed // every
        return means[dice]
