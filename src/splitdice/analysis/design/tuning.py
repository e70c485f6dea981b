"""The value of a setting that gives a wanted length, success rate or chance of an ending."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from math import inf
from statistics import fmean
from time import process_time
from typing import Any, Literal, NamedTuple, Unpack

from msgspec.structs import replace

from splitdice.analysis.design.knobs import (
    Edits,
    Knob,
    moves_endings,
    setting_knob,
    stretching_knob,
    track_edits,
)
from splitdice.analysis.design.seeking import Search
from splitdice.analysis.odds import move_odds
from splitdice.analysis.roll.outcomes import outcomes
from splitdice.analysis.roll.playing import How, Playing
from splitdice.analysis.solver import solo
from splitdice.analysis.solver.arcs import Arc, arc_in
from splitdice.analysis.solver.best import best_in
from splitdice.analysis.solver.general.idling import check_can_end
from splitdice.analysis.solver.general.match import Match, parse_match
from splitdice.engine.steps.script import first_pools
from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.results import Result
from splitdice.rulebook.aims import ending_names, parse_aim
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue
from splitdice.text import folded, listed, percent, quoted

LONGEST = 1_000_000
_SECONDS_EXPLORING = 1.0
_SECONDS_FOR_STEPS = 30.0
"""A game that is slow to solve has time for so many tries, within reason."""
_STEPS_A_STATE = 5
_SLOW_REFUSAL = 0.25
"""Seconds. A game that takes this long just to size up will not be solved at any value."""
_QUICK_ROLL = 200_000


class TriedValue(NamedTuple):
    goal: SettingValue
    rolls: float


class ChanceTrial(NamedTuple):
    goal: SettingValue
    chance: float


@dataclass(frozen=True)
class Tuning(Result):
    aim: str
    """`rolls`, `success` or `ending:NAME`."""
    wanted: float
    value: float
    """What the tuned rules come to."""
    reached: bool
    """False if even the nearest value is over 5% from a length, or 2 points from a chance."""
    setting: str | None
    """The setting that was tuned. None if tracks were stretched instead, in proportion."""
    goal: SettingValue
    """The setting's value, or else the distance from the start to the furthest ending."""
    changes: Edits
    """What to change: the setting, or keys of the rules file such as `tracks.doom.max`."""
    text: str
    arc: Arc | None
    """The stories that result. None for a success rate."""
    nearby: tuple[TriedValue | ChanceTrial, ...]
    """What this goal comes to, and those on either side."""
    _rules: Rules = field(repr=False, compare=False)

    def _document(self) -> dict[str, Any]:
        own = {name: value for name, value in super()._document().items() if name != "arc"}
        return {"game": self._rules.id, **own, **(self.arc._figures() if self.arc else {})}


class Wanted(NamedTuple):
    kind: Literal["rolls", "success", "ending"]
    wanted: float
    ending: str = ""

    @property
    def leeway(self) -> float:
        return max(0.5, self.wanted / 20) if self.kind == "rolls" else 0.02

    def hair(self, value: float) -> float:
        """A difference from `value` that is too small to be worth a larger change."""
        return value / 200 if self.kind == "rolls" else 0.0005

    @property
    def subject(self) -> str:
        ending = f"the chance of the ending {quoted(self.ending)}"
        return {"rolls": "the length of a story", "success": "the success rate"}.get(
            self.kind, ending
        )

    def text(self, value: float) -> str:
        if self.kind == "rolls":
            number = f"{value:,.1f}".removesuffix(".0")
            return f"{number} roll{'s' if number != '1' else ''}"
        what = "success" if self.kind == "success" else quoted(self.ending)
        return f"{percent(value, 1)} {what}".replace(".0%", "%")

    def measure(self, match: Match, most_states: int | None) -> float:
        if self.kind == "success":
            return _success_rate(match, most_states)
        arc = _stories(match, most_states)
        return float(arc.endings.get(self.ending, 0) if self.ending else arc.rolls or inf)


def tune(
    rules: Rules,
    rolls: float | None = None,
    strategy: str = "total",
    setting: str | None = None,
    *,
    success: float | None = None,
    ending: tuple[str, float] | None = None,
    players: int = 1,
    others: str | None = None,
    **how: Unpack[How],
) -> Tuning:
    """Turn `setting`, or else the first that gets there, or else the one that comes nearest.
    Where no setting moves a length or an ending, stretch the tracks themselves. The strategy may be
    `best:AIM`."""
    strategy = strategy or "total"

    kind, _, aim = strategy.partition(":")

    def match_of(turned: Rules) -> Match:
        # Turning a setting reads the file afresh, and the rules may have been left to one player.
        turned = replace(turned, players=rules.players)
        plan = (None, aim) if folded(kind) == "best" else (strategy, None)
        return parse_match(turned, *plan, players=players, others=others, **how)

    target = _target(match_of(rules).playing, rolls, success, ending)
    if target.kind != "success":
        check_can_end(match_of(rules))

    def measure(turned: Rules, most_states: int | None) -> float:
        if isinstance(as_it_is, LimitError):
            # Another value may be small enough to solve, but is worth trying only if it is quick.
            if turned is rules or _roll_cost(match_of(turned).playing) > _QUICK_ROLL:
                raise as_it_is
        elif turned is rules:
            return as_it_is
        return target.measure(match_of(turned), most_states)

    # The first answer pays for the solver's imports, so the clock starts after it.
    as_it_is: float | LimitError
    began = process_time()
    try:
        as_it_is = target.measure(match_of(rules), None)
    except LimitError as refusal:
        if process_time() - began > _SLOW_REFUSAL:
            raise
        as_it_is = refusal
    seconds = _SECONDS_EXPLORING if match_of(rules).is_plain else _SECONDS_FOR_STEPS
    seconds = _SECONDS_EXPLORING / 4 if isinstance(as_it_is, LimitError) else seconds
    deadline = process_time() + seconds
    searches: list[Search] = []
    tunings: list[tuple[float, Search, int]] = []
    knobs = _knobs(rules, target, deadline) if setting is None else [setting_knob(rules, setting)]
    for knob in knobs:
        now, got_there = process_time(), any(miss <= target.leeway for miss, _, _ in tunings)
        if (got_there and not knob.setting) or (searches and knob.setting and now > deadline):
            continue
        # One slow setting must leave time for the next.
        until = deadline if setting else now + max((deadline - now) / 2, _SECONDS_EXPLORING / 4)
        searches.append(search := Search(knob, measure, target.wanted, until))
        search.run(by_trend=target.kind == "rolls")
        place = None if search.is_flat else search.nearest(target.hair)
        if place is not None:
            tunings.append((abs(search.found[place] - target.wanted), search, place))
            if tunings[-1][0] <= target.leeway and (
                target.kind != "rolls" or knob.setting == "goal"
            ):
                break
        elif not search.found:
            raise search.refusals[knob.here]
    if not tunings:
        raise _nothing_to_turn(rules, target, searches, strategy)
    _, search, place = min(tunings, key=lambda tuning: tuning[0])
    tried = [one.knob.setting for one in searches if one is not search and one.knob.setting]
    return _tuning(rules, target, search, place, match_of, tried)


def _target(
    playing: Playing, rolls: float | None, success: float | None, ending: tuple[str, float] | None
) -> Wanted:
    rules = playing.rules
    if sum(aim is not None for aim in (rolls, success, ending)) != 1:
        raise UnreadableError("Tune toward one thing: --rolls, --success or --ending.")
    chance = ending[1] if ending else success
    if chance is not None and not 0 <= chance <= 1:
        raise UnreadableError(f"A chance is from 0 to 1, such as 0.6 or 60%, not {chance:g}.")
    if success is not None:
        if not any(tactics.move.can_succeed for tactics in playing.cycle):
            raise IllegalMoveError(
                "No band of this roll is a success. Mark one with success = true."
            )
        return Wanted("success", success)
    solo.check_solvable(playing)
    if rolls is not None and not 1 <= rolls <= LONGEST:
        raise LimitError(f"A story cannot be tuned to {rolls} rolls. Use 1 to {LONGEST:,}.")
    if not rules.ending_distances:
        raise IllegalMoveError(
            f"{rules.title} has no ending to tune. Give a track an at_max or an at_min."
        )
    if ending:
        return Wanted("ending", ending[1], parse_aim(f"ending:{ending[0]}", rules).ending)
    return Wanted("rolls", rolls or 1)


def _stories(match: Match, most_states: int | None = None) -> Arc:
    if match.aim:
        return best_in(match, most_states=most_states).arc
    return arc_in(match, most_states=most_states)


def _success_rate(match: Match, most_states: int | None) -> float:
    """Of a roll from the start. For a cycle, the mean over those of its moves that can succeed."""
    playing, rates = match.playing, {}
    if match.aim:
        raise UnreadableError("A success rate is of one roll. Give a strategy, and not best play.")
    for name, tactics in {t.move.name: t for t in playing.cycle if t.move.can_succeed}.items():
        pools = first_pools(playing.rules, tactics.move)
        if playing.rules.hands and not any(pool.size for pool in pools):
            raise IllegalMoveError(
                f"A success rate is of one roll from the start, where {tactics.move.title} has no "
                "dice in hand. Tune the chance of an ending instead, with --ending."
            )
        if not tactics.move.is_one_roll:
            rates[name] = float(move_odds(replace(playing, cycle=(tactics,), picks=False)).success)
            continue
        now = tactics.situation(playing.start)
        job = outcomes(tactics, now, lambda option: option.resolution.reading.success, ["success"])
        found = job.run(most_states * _STEPS_A_STATE) if most_states else job.run()
        rates[name] = float(found.chances().get(True, 0))
    return fmean([rates[t.move.name] for t in playing.cycle if t.move.name in rates] or [0])


def _roll_cost(playing: Playing) -> int:
    reads = ["success", *(f"change.{track}" for track in playing.rules.tracks)]
    moves = {tactics.move.name: tactics for tactics in playing.cycle}.values()
    rolls = (one for one in moves if one.move.is_one_roll and one.move.groups)
    return sum(outcomes(one, one.situation(playing.start), id, reads).cost for one in rolls)


def _knobs(rules: Rules, target: Wanted, deadline: float) -> Iterator[Knob]:
    """Numbers before words, and for a length those that move the endings before all others."""
    knobs = [setting_knob(rules, name) for name in rules.settings if name != "procedure"]
    knobs.sort(key=lambda knob: (isinstance(knob.now, str), knob.setting != "goal"))
    moved = False
    if target.kind == "rolls":
        for knob in (
            knob for knob in knobs if process_time() < deadline and moves_endings(rules, knob)
        ):
            moved = True
            yield knob
        if moved:
            return
    yield from knobs
    if target.kind != "success":
        yield stretching_knob(
            rules, target.ending.split("+") if target.ending else ending_names(rules)
        )


def _nothing_to_turn(
    rules: Rules, target: Wanted, searches: list[Search], strategy: str
) -> Exception:
    values = [value for search in searches for value in search.found.values()]
    if values and min(values) == inf:
        return IllegalMoveError(
            f"With the strategy {strategy}, some stories of {rules.title} never end, so they "
            "have no mean length. Try another strategy, or run check to see why."
        )
    names = [search.knob.setting for search in searches if search.knob.setting]
    stays = f", which stays at {target.text(values[0])}" if values else ""
    tried = f"No value of {listed(names, 'or')}" if names else f"No setting of {rules.title}"
    return IllegalMoveError(
        f"{tried} changes {target.subject}{stays}. Tune a setting that bears on it, or make one: "
        'declare it under [settings], and write "$name" in place of a number.'
        + " To vary an input, use --sweep."
        * any(move.inputs for move in rules.moves.values())
    )


def _tuning(
    rules: Rules,
    target: Wanted,
    search: Search,
    place: int,
    match_of: Callable[[Rules], Match],
    others_tried: list[str],
) -> Tuning:
    knob, value = search.knob, search.found[place]
    goal, reached = knob.values[place], abs(value - target.wanted) <= target.leeway
    tuned = knob.turned(goal)
    changes: Edits = {knob.setting: goal} if knob.setting else track_edits(rules, tuned)
    if knob.setting:
        edits = f"{knob.setting}={goal}"
    else:
        edits = listed(
            f"{k} = {list(v) if isinstance(v, tuple) else v}" for k, v in changes.items()
        )
    text = f"{edits or 'The file as it is'} gives {target.text(value)}."
    if reached and others_tried and not knob.setting:
        text = f"No allowed value of {listed(others_tried, 'or')} gets there. {text}"
    if not reached:
        what = f"value of {knob.setting}" if knob.setting else "length of the tracks"
        others = ", nor any other that was tried," if others_tried else ""
        solved = " that is quick enough to solve" if search.cut_short else ""
        text = (
            f"No {what}{solved}{others} gives {target.text(target.wanted)}. The nearest is "
            f"{edits or 'the file as it is'}, with {target.text(value)}."
        )
        if search.cut_short and search.trend:
            text += f" Going by the trend, it would take about {float(f'{search.trend:.2g}'):,.0f}."
    trial = TriedValue if target.kind == "rolls" else ChanceTrial
    return Tuning(
        aim=f"ending:{target.ending}" if target.ending else target.kind,
        wanted=target.wanted,
        value=value,
        reached=reached,
        setting=knob.setting,
        goal=goal,
        changes=changes,
        text=text,
        arc=None if target.kind == "success" else _stories(match_of(tuned)),
        nearby=tuple(trial(knob.values[near], found) for near, found in search.around(place)),
        _rules=tuned,
    )
