"""Players who are not people. They answer any prompt by its kind, and say what they assumed."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate, combinations
from math import comb
from random import Random

import numpy as np
from msgspec.structs import replace

from splitdice.analysis.roll.dividers import DIVIDER_TEXTS, Divider, cut_rank
from splitdice.analysis.roll.menus import kept_readings
from splitdice.analysis.roll.strategy import Strategy
from splitdice.analysis.simulation.choosing import Chooser
from splitdice.dice.die import Dice, spelled
from splitdice.dice.split_only import pool_of, read_keep
from splitdice.engine.prompts import (
    AnyField,
    AnyPrompt,
    Choose,
    FieldValue,
    File,
    Form,
    Keep,
    Number,
    Option,
    PickMany,
    Text,
    Throw,
    Value,
)
from splitdice.engine.state import Seat
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.rulebook.rules import Rules
from splitdice.text import folded, quoted, unknown

_KEEPS_WEIGHED = 30
_ROLLS_REMEMBERED = 20_000


class Keeper:
    """One strategy at the table."""

    def __init__(self, rules: Rules, strategy: Strategy, chance: Random) -> None:
        self._rules, self._strategy, self._chance = rules, strategy, chance
        self._generator = np.random.default_rng(chance.getrandbits(64))
        self._best: dict[tuple[Dice, int], list[Dice]] = {}
        self._choosers: dict[object, Chooser] = {}

    def rank(self, keep: Dice) -> tuple[int, ...]:
        return self._strategy.rank(self._rules, read_keep(keep, self._rules.dice.hit))

    def keep(self, prompt: Keep) -> Dice:
        dice, count = prompt.dice, prompt.count
        if prompt.listed_only:
            return self._chance.choice(self._liked(prompt.keeps))
        if comb(len(dice), count) > _KEEPS_WEIGHED:
            return self._keep_of_many(dice, count)
        if (dice, count) not in self._best:
            if len(self._best) >= _ROLLS_REMEMBERED:
                self._best.clear()
            self._best[dice, count] = self._liked(list(combinations(dice, count)))
        return self._chance.choice(self._best[dice, count])

    def settles_for(self, keep: Dice) -> bool:
        """Whether a fresh roll would beat this keep no more than half of the time."""
        return self.rank(keep) >= self._median_rank

    @cached_property
    def _median_rank(self) -> tuple[int, ...]:
        fresh = kept_readings(self._rules, self._strategy)
        ranks = fresh.by(lambda reading: self._strategy.rank(self._rules, reading))
        rising = sorted(ranks.weights)
        running = accumulate(ranks.weights[rank] for rank in rising)
        return next(r for r, n in zip(rising, running, strict=True) if 2 * n >= ranks.denominator)

    def _liked(self, keeps: Sequence[Dice]) -> list[Dice]:
        ranks = [self.rank(keep) for keep in keeps]
        best = max(ranks)
        return [keep for keep, rank in zip(keeps, ranks, strict=True) if rank == best]

    def _keep_of_many(self, dice: Dice, count: int) -> Dice:
        pool = pool_of(dice, self._rules.dice.sides)
        if (pool, count) not in self._choosers:
            rule = replace(self._rules.dice, **pool._asdict(), keep=count)
            self._choosers[pool, count] = Chooser(replace(self._rules, dice=rule), self._strategy)
        faces = np.array([[die.face for die in dice]])
        kept = self._choosers[pool, count].kept(faces, self._generator)[0].tolist()
        return tuple(die for die, taken in zip(dice, kept, strict=True) if taken)


class Players:
    """The whole table. The GM, if asked to keep, does as the first seat would."""

    def __init__(
        self,
        rules: Rules,
        strategies: Sequence[Strategy],
        divider: Divider | None,
        answers: Mapping[str, str],
        chance: Random,
    ) -> None:
        self._rules, self._divider, self._chance = rules, divider, chance
        keepers = {each: Keeper(rules, each, chance) for each in dict.fromkeys(strategies)}
        self._keepers = [keepers[strategy] for strategy in (strategies[0], *strategies)]
        self._answers = {
            folded(name): [*map(folded, keys.split("/"))] for name, keys in answers.items()
        }
        self._fitted: set[tuple[str, str]] = set()
        self._offered: dict[str, dict[str, None]] = {}
        self._assumed: dict[str, str] = {}

    def answer(self, prompt: AnyPrompt) -> Value:
        match prompt:
            case Throw():
                return spelled(prompt.pool.roll(self._chance))
            case Keep():
                return spelled(self._keepers[prompt.seat].keep(prompt))
            case Choose():
                return self._choose(prompt)
            case Form():
                return {field.id: self.fill(field) for field in prompt.fields}

    def assumptions(self) -> list[str]:
        """How each kind of question that has come up was answered."""
        return list(self._assumed.values())

    def check_answers(self) -> None:
        """Refuse a fixed answer that has fitted no question."""
        for name, keys in self._answers.items():
            if name not in self._offered:
                raise UnreadableError(unknown("question", name, self._offered))
            for key in keys:
                if (name, key) not in self._fitted:
                    problem = unknown("answer", key, self._offered[name])
                    raise UnreadableError(f"The question {name} was never answered so. {problem}")

    def _choose(self, prompt: Choose) -> str:
        options = [option for option in prompt.options if not option.barred]
        if self._divider and all(len(option.dice) == 2 for option in options):
            return self._cut(self._divider, options)
        if fixed := self._fixed(prompt.id, prompt.seat, options):
            return fixed
        keeps = [option for option in options if option.dice]
        others = [option for option in options if not option.dice]
        if len(keeps) == 1 and others:
            habit = f"{keeps[0].key} unless a fresh roll would more often than not suit them better"
            self._assume(prompt.id, habit)
            options = keeps if self._keepers[prompt.seat].settles_for(keeps[0].dice[0]) else others
        else:
            self._assume(prompt.id, "pick at random")
        return self._chance.choice(options).key

    def _cut(self, divider: Divider, options: list[Option]) -> str:
        self._assumed.setdefault("cut", f"The divider is {divider}: {DIVIDER_TEXTS[divider]}.")
        dice = tuple(sorted(die for pair in options[0].dice for die in pair))
        ways = Counter[Dice](combinations(dice, 2))
        hit = self._rules.dice.hit
        ranks = [cut_rank(divider, [read_keep(pair, hit) for pair in o.dice]) for o in options]
        # Each physical cut holds two pairs, so counting pairs weighs the cuts.
        weights = [
            sum(ways[pair] for pair in set(option.dice)) * (rank == max(ranks))
            for option, rank in zip(options, ranks, strict=True)
        ]
        return self._chance.choices(options, weights)[0].key

    def _fixed(self, name: str, seat: Seat, options: Sequence[Option]) -> str | None:
        """The answer that was given for this question and seat, if it is among the options."""
        self._offered.setdefault(name, {}).update(dict.fromkeys(o.key for o in options))
        if name not in self._answers:
            return None
        keys = self._answers[name]
        wanted = keys[max(0, seat - 1) % len(keys)]
        self._assumed[name] = (
            f'Asked "{name}", players answer {" / ".join(keys)}{" by seat" * (len(keys) > 1)} '
            "where they can."
        )
        for option in options:
            if wanted in map(folded, (option.key, option.label, *option.words)):
                self._fitted.add((name, wanted))
                return option.key
        return None

    def fill(self, field: AnyField) -> FieldValue:
        """A field's default, or else anything that it takes."""
        if isinstance(field, Text | File):
            return "Something" if field.default is None else field.default
        if field.default is not None:
            return list(field.default) if isinstance(field.default, tuple) else field.default
        self._assume(field.label, "pick at random")
        if isinstance(field, Number):
            return self._chance.randint(field.min, field.max)
        keys = [option.key for option in field.options if not option.barred]
        if not keys and not isinstance(field, PickMany):
            raise IllegalMoveError(f"{quoted(field.label)} has no answer that is allowed.")
        if isinstance(field, PickMany):
            return self._chance.sample(keys, field.min)
        return self._chance.choice(keys)

    def _assume(self, name: str, habit: str) -> None:
        if name not in self._assumed:
            self._assumed[name] = f'Asked "{name}", players {habit}.'
