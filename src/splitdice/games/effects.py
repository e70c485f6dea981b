"""A choice between effects, named by how they differ: `+red`, `-village`, `pass`."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

from msgspec.structs import replace

from splitdice.courtesy import give_way
from splitdice.engine.game import Game
from splitdice.engine.prompts import Option
from splitdice.engine.state import Seat, State
from splitdice.mechanics.tracking import Values, after, combined, effect_text
from splitdice.rulebook.schema import Changes

Frozen: TypeAlias = tuple[tuple[tuple[str, int], ...], ...]


def effect_options(
    game: Game[Any],
    state: State[Any],
    seat: Seat,
    effects: Sequence[Changes],
    choices: Sequence[Changes] = (),
) -> list[tuple[Option, Changes]]:
    """An option for each effect. Effects that would leave the tracks alike are one option.

    Each of `choices` is another way to name its effect.
    """
    give_way()
    names = game.rules.tracks
    labels = tuple((name, game.track_names(state, seat, name)[0]) for name in names)
    return _options(
        game, game.values(state, seat), labels, _frozen(effects), _frozen(choices or effects)
    )


def _frozen(effects: Sequence[Changes]) -> Frozen:
    return tuple(tuple(effect.items()) for effect in effects)


@lru_cache(maxsize=256)
def _options(
    game: Game[Any],
    values: Values,
    names: tuple[tuple[str, str], ...],
    frozen: Frozen,
    choices: Frozen,
) -> list[tuple[Option, Changes]]:
    """Cached because every position asks again of each seat that has yet to choose."""
    effects, labels = [dict(effect) for effect in frozen], dict(names)
    differences, aliases = _differences(effects), _differences([dict(one) for one in choices])
    signs = [_spelled(difference, {}, _sign) for difference in differences]
    by_result: dict[Values, tuple[Option, Changes]] = {}
    for effect, difference, alias, sign in zip(effects, differences, aliases, signs, strict=True):
        give_way()
        key = _spelled(difference, {}, _brief)
        # A bare sign names an effect only where no other has the same signs.
        amounts = [_brief, _full, *[_sign] * (signs.count(sign) == 1)]
        words = [
            _spelled(difference, names, amount) for names in ({}, labels) for amount in amounts
        ]
        words.append(_spelled(effect, {}, _full))
        if alias != difference:
            words += [_spelled(alias, {}, _brief), _spelled(alias, labels, _full)]
        result = after(game.rules, values, effect)
        if result in by_result:
            option, first = by_result[result]
            by_result[result] = replace(option, words=(*option.words, key, *words)), first
        else:
            label = effect_text(game.rules, effect, labels) if effect else "Pass"
            by_result[result] = Option(key, label, words=tuple(words)), effect
    return list(by_result.values())


def _differences(effects: Sequence[Changes]) -> list[Changes]:
    first, *others = effects
    common = {name: n for name, n in first.items() if all(one.get(name) == n for one in others)}
    return [combined(effect, common, -1) for effect in effects]


def _spelled(effect: Changes, labels: dict[str, str], amount: Callable[[int], str]) -> str:
    return " ".join(amount(n) + labels.get(name, name) for name, n in effect.items()) or "pass"


def _sign(change: int) -> str:
    return "+" if change > 0 else "-"


def _full(change: int) -> str:
    return f"{change:+} "


def _brief(change: int) -> str:
    return _sign(change) if abs(change) == 1 else _full(change)
