"""A choice between effects, named by how they differ: `+red`, `-village`, `pass`."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from splitdice.engine.game import Game
from splitdice.engine.prompts import Option
from splitdice.engine.state import Seat, State
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Situation
from splitdice.mechanics.tracking import Values, after, combined, effect_text
from splitdice.rulebook.schema import Changes

Names: TypeAlias = tuple[tuple[str, str], ...]
_Way: TypeAlias = tuple[Option, Changes]


class EffectMenu(NamedTuple):
    """An option for each effect. Effects that would leave the tracks alike are one option."""

    options: tuple[Option, ...]
    by_key: dict[str, Changes]


class _Standing(NamedTuple):
    """All that says whether two effects come to the same."""

    values: Values | None
    """None in a step by both, where the other side's changes may yet tell them apart."""
    cut_off: tuple[tuple[str, int], ...]
    is_a_step: bool


def reading_menu(
    game: Game[Any],
    state: State[Any],
    seat: Seat,
    now: Situation,
    reading: Reading,
    cut_off: Changes | None = None,
) -> EffectMenu:
    values = None if now.move.by == "both" else now.values
    standing = _Standing(values, tuple((cut_off or {}).items()), not now.move.is_one_roll)
    if not state.is_tracked(seat):
        felt = [game.felt(state, seat, effect) for effect in reading.alternatives]
        return _menu(game, standing, _options(game, _names(game, state, seat), felt, felt))
    return _reading_menu(game, standing, _names(game, state, seat), reading)


@lru_cache(maxsize=256)
def _reading_menu(
    game: Game[Any], standing: _Standing, names: Names, reading: Reading
) -> EffectMenu:
    """Cached because every position asks again of each seat that has yet to choose."""
    return _menu(game, standing, _reading_options(game, names, reading))


@lru_cache(maxsize=256)
def _reading_options(game: Game[Any], names: Names, reading: Reading) -> list[_Way]:
    return _options(game, names, reading.alternatives, reading.choices)


def _names(game: Game[Any], state: State[Any], seat: Seat) -> Names:
    return tuple((name, game.track_names(state, seat, name)[0]) for name in game.rules.tracks)


def _options(
    game: Game[Any], names: Names, effects: Sequence[Changes], choices: Sequence[Changes]
) -> list[_Way]:
    """Each of `choices` is another way to name its effect."""
    labels, differences = dict(names), list(_differences(effects))
    signs = [_spelled(difference, {}, _sign) for difference in differences]
    sharing, found = Counter(signs), []
    for effect, difference, alias, sign in zip(
        effects, differences, _differences(choices), signs, strict=True
    ):
        # A bare sign names an effect only where no other has the same signs.
        words = spellings(difference, labels, signs=sharing[sign] == 1)
        key = words[0]
        words.append(_spelled(effect, {}, _full))
        if alias != difference:
            words += [_spelled(alias, {}, _brief), _spelled(alias, labels, _full)]
        label = effect_text(game.rules, effect, labels) if effect else "Pass"
        found.append((Option(key, label, words=tuple(words)), effect))
    return found


def _menu(game: Game[Any], standing: _Standing, every: list[_Way]) -> EffectMenu:
    by_result: dict[object, _Way] = {}
    for way in every:
        option, effect = way
        if (result := _result(game, standing, effect)) in by_result:
            # A step's goes by the least of them. Logs hold the key of a roll's first.
            is_less = standing.is_a_step and len(effect) < len(by_result[result][1])
            ways = [by_result.pop(result) if is_less else by_result[result], way]
            (option, effect), (other, _) = reversed(ways) if is_less else ways
            option = replace(option, words=(*option.words, other.key, *other.words))
        by_result[result] = option, effect
    found = by_result.values()
    return EffectMenu(tuple(one for one, _ in found), {one.key: effect for one, effect in found})


def _result(game: Game[Any], standing: _Standing, effect: Changes) -> object:
    if standing.values is None:
        return frozenset(effect.items())
    theirs = sorted(change for change in effect.items() if change[0] not in game.rules.tracks)
    return after(game.rules, standing.values, combined(effect, dict(standing.cut_off))), *theirs


def _differences(effects: Sequence[Changes]) -> Iterator[Changes]:
    first, *others = effects
    common = {name: n for name, n in first.items() if all(one.get(name) == n for one in others)}
    for effect in effects:
        yield combined(effect, common, -1)


def spellings(effect: Changes, labels: dict[str, str], *, signs: bool = False) -> list[str]:
    """The ways to type an effect, its key first. With `signs`, its amounts may be left out."""
    amounts = [_brief, _full, *[_sign] * signs]
    return [_spelled(effect, names, amount) for names in ({}, labels) for amount in amounts]


def _spelled(effect: Changes, labels: dict[str, str], amount: Callable[[int], str]) -> str:
    return " ".join(amount(n) + labels.get(name, name) for name, n in effect.items()) or "pass"


def _sign(change: int) -> str:
    return "+" if change > 0 else "-"


def _full(change: int) -> str:
    return f"{change:+} "


def _brief(change: int) -> str:
    return _sign(change) if abs(change) == 1 else _full(change)
