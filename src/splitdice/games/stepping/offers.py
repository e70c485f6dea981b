"""Choices that are better shown as whole options than as numbers or dice."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from msgspec.structs import replace

from splitdice.dice.die import Dice, spelled, without
from splitdice.dice.leans import lean_of
from splitdice.engine.facts import Result
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Choose, Keep, Number, Option
from splitdice.engine.state import State
from splitdice.errors import SplitdiceError
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.moves import Move


def splits_its_dice(step: Move) -> bool:
    """Whether its only input is how many of its dice are red, and the rest are blue."""
    counts = {group.name: group.count for group in step.groups}
    if len(step.inputs) != 1 or counts.keys() != {"red", "blue"} or step.inputs[0].low.fixed != 0:
        return False
    key = f"input.{step.inputs[0].name}"
    return counts["red"].value == key and key in counts["blue"].names


def splits(field: Number, blue_with: Callable[[int], int]) -> Iterator[tuple[Option, int]]:
    """With no red dice last, every other option's place in the list is its number of reds."""
    for red in (*range(1, field.max + 1), 0):
        blue = blue_with(red)
        words = [f"{red}", f"{red} red", f"{blue} blue", f"{red}r", f"{blue}b"]
        words += [f"{blue}b{red}r", f"{blue} blue {red} red"]
        words += [f"all {colour}" for colour, rest in (("red", blue), ("blue", red)) if not rest]
        yield Option(f"{red}R{blue}B", f"{red} red, {blue} blue", words=tuple(words)), red


def as_halves(keep: Keep, now: Situation, detail: Callable[[Dice], str]) -> Choose:
    halves = {
        f"{spelled(half)} / {spelled(rest)}": (half, rest)
        for half in now.required_keeps(keep.dice)
        for rest in [without(keep.dice, half)]
    }
    return Choose(
        id="divide",
        seat=keep.seat,
        text="Divide the dice in two",
        waiting="to divide the dice",
        stake=keep.dice,
        blind=True,
        options=tuple(Option(key, key, dice=two) for key, two in halves.items()),
        elaborate=lambda option: replace(option, detail=detail(option.dice[0])),
        then=lambda pad, key: keep.then(pad, halves[key][0]),
    )


def with_results(choice: Choose, state: State[Any]) -> Choose:
    """An option that settles a keep with no more said shows that keep, and what it comes to."""

    @cache
    def tried(key: str) -> Pad[Any]:
        choice.then(trial := Pad(state), key)
        return trial

    def shown(option: Option) -> Option:
        try:
            facts = tried(option.key).facts
        except SplitdiceError:
            return option
        for fact in facts:
            if isinstance(result := fact.fields.get("result"), Result) and fact.dice:
                return replace(
                    option,
                    dice=(fact.dice,),
                    total=result.total,
                    hits=result.hits,
                    lean=lean_of(fact.dice),
                    band=result.band,
                    success=result.success,
                )
        return option

    return replace(choice, elaborate=shown, foresee=lambda option: [tried(option.key).state])
