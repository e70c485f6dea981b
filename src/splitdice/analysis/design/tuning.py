"""The goal that gives stories of a wanted length."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from math import inf, isfinite
from typing import NamedTuple, TypeAlias

from msgspec.structs import replace

from splitdice import limits
from splitdice.analysis.roll.strategy import Strategy
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.arcs import Arc, solve_arc
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError, RulesError
from splitdice.games.catalogue import rules_from
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Track
from splitdice.text import folded, unknown

Changes: TypeAlias = dict[str, int | tuple[int, ...]]

LONGEST = 1_000_000


class Trial(NamedTuple):
    goal: int
    rolls: float


@dataclass(frozen=True)
class Tuning:
    wanted: float
    setting: str | None
    """The setting that was tuned. None if the tracks were stretched instead, all in proportion."""
    goal: int
    """The setting's value, or else the distance from the start to the furthest ending."""
    changes: Changes
    """What to change: the setting, or keys of the rules file such as `tracks.doom.max`."""
    arc: Arc
    """The stories that result."""
    nearby: tuple[Trial, ...]
    """The mean length at this goal and at those on either side."""


class _Knob(NamedTuple):
    setting: str | None
    goals: Sequence[int]
    now: int
    turned: Callable[[int], Rules]


def tune(
    rules: Rules, rolls: float, strategy: Strategy | None = None, setting: str | None = None
) -> Tuning:
    """Find the goal whose mean story is nearest to `rolls`.

    It turns `setting`, or else `goal`, or else whichever setting moves the endings and comes
    nearest. If none does, it stretches the tracks themselves.
    """
    solo.check_solo(rules)
    if not 1 <= rolls <= LONGEST:
        raise LimitError(f"A story cannot be tuned to {rolls} rolls. Use 1 to {LONGEST:,}.")
    if not rules.ending_distances:
        raise IllegalMoveError(
            f"{rules.title} has no ending to tune. Give a track an at_max or an at_min."
        )
    strategy = strategy or Strategy()
    tunings = [_tuned(rules, knob, rolls, strategy) for knob in _knobs(rules, setting)]
    return min(tunings, key=lambda tuning: abs((tuning.arc.rolls or inf) - rolls))


def _knobs(rules: Rules, wanted: str | None) -> list[_Knob]:
    knobs = {}
    for name, setting in rules.settings.items():
        now = rules.values[name]
        numbers = sorted(choice for choice in setting.choices if isinstance(choice, int))
        if isinstance(now, int):
            goals = numbers or range(setting.min, setting.max + 1)
            knobs[folded(name)] = _Knob(name, goals, now, partial(_with_setting, rules, name))
    if wanted is not None:
        if folded(wanted) not in knobs:
            raise NotFoundError(unknown("numeric setting", wanted, knobs))
        return [knobs[folded(wanted)]]
    moving = {name: knob for name, knob in knobs.items() if _moves_endings(rules, knob)}
    if moving:
        return [moving["goal"]] if "goal" in moving else list(moving.values())
    furthest = max(rules.ending_distances)
    return [_Knob(None, range(1, limits.NUMBER + 1), furthest, partial(_stretched, rules))]


def _with_setting(rules: Rules, name: str, value: int) -> Rules:
    return rules_from(rules.source, rules.id, {**rules.values, name: value})


def _moves_endings(rules: Rules, knob: _Knob) -> bool:
    at = knob.goals.index(knob.now)
    for goal in knob.goals[max(at - 1, 0) : at + 2]:
        with suppress(RulesError):
            if knob.turned(goal).ending_distances != rules.ending_distances:
                return True
    return False


def _stretched(rules: Rules, goal: int) -> Rules:
    furthest = max(rules.ending_distances)

    def stretch(track: Track) -> Track:
        def place(value: int) -> int:
            if not (track.at_max if value > track.start else track.at_min) or value == track.start:
                return value
            distance = max(1, (2 * abs(value - track.start) * goal + furthest) // (2 * furthest))
            moved = track.start + (distance if value > track.start else -distance)
            if abs(moved) > limits.NUMBER:
                raise RulesError(f"A track cannot pass {limits.NUMBER:,}.")
            return moved

        low, high = (bound if bound is None else place(bound) for bound in (track.min, track.max))
        at = tuple(dict.fromkeys(map(place, track.stages.at)))
        return replace(track, min=low, max=high, stages=replace(track.stages, at=at))

    return replace(rules, tracks={name: stretch(track) for name, track in rules.tracks.items()})


def _tuned(rules: Rules, knob: _Knob, rolls: float, strategy: Strategy) -> Tuning:
    here, last = knob.goals.index(knob.now), len(knob.goals) - 1
    refusals: dict[int, LimitError] = {}

    @cache
    def mean(index: int) -> float | None:
        """None where the rules are not valid, and infinite where they are endless or too big."""
        try:
            return float(solve_arc(knob.turned(knob.goals[index]), strategy).rolls or inf)
        except RulesError:
            return None
        except LimitError as error:
            refusals[index] = error
            return inf

    if isinstance(knob.goals, range):
        around = _crossing(mean, here, last, rolls)
        tried = range(max(around - 2, 0), min(around + 2, last + 1))
    else:
        tried = range(last + 1)
    lengths = {index: length for index in tried if (length := mean(index)) and isfinite(length)}
    if tried[0] in refusals or (refusals and max(lengths.values(), default=0) < rolls):
        raise refusals[min(refusals)]
    if not lengths:
        raise IllegalMoveError(
            f"With the strategy {strategy}, some stories of {rules.title} never end, so they "
            "have no mean length. Try another strategy, or run check to see why."
        )
    nearest = min(lengths, key=lambda index: abs(lengths[index] - rolls))
    goal = knob.goals[nearest]
    tuned = knob.turned(goal)
    beside = range(max(nearest - 1, 0), min(nearest + 1, last) + 1)
    return Tuning(
        wanted=rolls,
        setting=knob.setting,
        goal=goal,
        changes={knob.setting: goal} if knob.setting else _track_changes(rules, tuned),
        arc=solve_arc(tuned, strategy),
        nearby=tuple(
            Trial(knob.goals[n], length) for n in beside if (length := mean(n)) and isfinite(length)
        ),
    )


def _crossing(mean: Callable[[int], float | None], here: int, last: int, rolls: float) -> int:
    """The first index at which the mean has passed `rolls`, by galloping and then halving."""
    now, beside = mean(here) or inf, mean(min(here + 1, last)) or inf
    rising = beside >= now * (1 - 1e-9)

    def passed(index: int) -> bool:
        length = mean(index)
        return index > here if length is None else (length >= rolls) == rising

    low, high, step = -1, here, 1
    while high <= last and not passed(high):
        low, high, step = high, min(high + step, last + 1), step * 2
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if passed(middle) else (middle, high)
    return high


def _track_changes(before: Rules, after: Rules) -> Changes:
    changes: Changes = {}
    for (name, old), new in zip(before.tracks.items(), after.tracks.values(), strict=True):
        for key, was, now in (
            ("min", old.min, new.min),
            ("max", old.max, new.max),
            ("stages.at", old.stages.at, new.stages.at),
        ):
            if now != was and now is not None:
                changes[f"tracks.{name}.{key}"] = now
    return changes
