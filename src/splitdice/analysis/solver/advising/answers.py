"""Every answer to a decision, each with its merit."""

from dataclasses import dataclass, field, replace
from itertools import islice
from math import perm
from typing import NamedTuple

from splitdice.analysis.budgets import check_roll, check_size
from splitdice.analysis.roll.playing import Tactics
from splitdice.analysis.solver import budgets
from splitdice.analysis.solver.advising.futures import Future, Merit
from splitdice.analysis.solver.arithmetic import Number
from splitdice.dice.die import Dice, ordered, spelled, without
from splitdice.errors import IllegalMoveError
from splitdice.games.arranging import placed_text
from splitdice.mechanics import tracking
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.keeps import distinct_keeps
from splitdice.mechanics.resolve import Resolution, Situation
from splitdice.mechanics.tracking import Values

_OPTIONS_LISTED = 252
_OPTIONS_WEIGHED = 10_000


@dataclass(frozen=True)
class KeepWorth:
    """One answer. Until it leads straight to an option, it has no keep, total or effect."""

    keep: Dice = ()
    total: int | None = None
    lean: str | None = None
    band: str | None = None
    effect: dict[str, int] = field(default_factory=dict)
    ending: str | None = None
    """The ending that it brings at once."""
    worth: Number | None = None
    """What this roll and best play after it come to. None if that is infinite."""
    success: Number = 0
    """The chance that this roll succeeds."""
    best: bool = False
    label: str = ""
    """The answer in words."""
    answer: str = ""
    """What to answer at a table. It is empty for inputs, and for a choice of effects."""
    inputs: dict[str, int | str] = field(default_factory=dict)
    odds: float | None = None
    """How often best play gives this answer, in a game of steps. In a step by both it may mix."""


class Weighed(NamedTuple):
    answer: KeepWorth
    merit: Merit
    action: str
    """How a sentence says to do it: `keep B3 R5`."""


def weighed_answers(decision: Decision, tactics: Tactics, future: Future) -> list[Weighed]:
    match decision.about:
        case "inputs":
            return _inputs(decision.situation, tactics, future)
        case "reroll":
            return _standing(decision, future) + _rerolls(decision, future)
    return _options(decision, future)


def too_many_keeps(decision: Decision) -> bool:
    """Whether only the highest dice are weighed, for each number of reds."""
    if decision.keep is not None or decision.about == "inputs":
        return False
    keeps = distinct_keeps(decision.dice, decision.situation.keep_count(len(decision.dice)))
    return next(islice(keeps, _OPTIONS_WEIGHED, None), None) is not None


def _keeps(decision: Decision) -> list[Dice]:
    dice, count = decision.dice, decision.situation.keep_count(len(decision.dice))
    if decision.keep is not None:
        return [decision.keep]
    if not too_many_keeps(decision):
        return list(distinct_keeps(dice, count))
    falling = sorted(dice, key=lambda die: -die.face)
    red, others = (
        [die for die in falling if (die.colour == "red") == own] for own in (True, False)
    )
    splits = range(max(0, count - len(others)), min(count, len(red)) + 1)
    return [ordered(red[:reds] + others[: count - reds]) for reds in splits]


def _resolutions(decision: Decision) -> list[Resolution]:
    """The options still open. Alternatives that leave the tracks alike are one."""
    now, dice, placed = decision.situation, decision.dice, decision.placed
    keeps, found = _keeps(decision), list[Resolution]()
    if placed is None:
        slots, faces = len(now.move.slots), len({die.face for die in dice}) + 1
        placings = min(perm(max(len(keeps[0]), slots), slots), faces**slots)
        check_size(
            len(keeps) * placings, _OPTIONS_WEIGHED * 5, "options", "Use fewer dice or slots"
        )
    for keep in keeps:
        readings = now.readings(dice, keep) if placed is None else [now.read(dice, keep, placed)]
        for reading in readings:
            by_result: dict[Values, Resolution] = {}
            for resolution in now.resolutions(reading):
                by_result.setdefault(resolution.after, resolution)
            found += by_result.values()
    if len(found) <= _OPTIONS_LISTED:
        return found
    rising = sorted(found, key=lambda resolution: resolution.reading.total)
    return list({(one.after, one.reading.success): one for one in rising}.values())


def option_answer(
    now: Situation, option: Resolution, *, keeps: bool, places: bool
) -> tuple[KeepWorth, str]:
    """An option, named by those parts of it that are to be decided, and how a sentence says to
    take it."""
    reading, steps = option.reading, []
    if keeps:
        steps.append(("keep", spelled(reading.keep) or "no dice", spelled(reading.keep)))
    if places:
        placed = placed_text(now.move.slots, reading.placed)
        steps.append(("place", placed, placed))
    effect = tracking.effect_text(now.rules, option.changes)
    verb, _, key = steps[0] if steps else ("choose", "", "")
    label = "; ".join(words for _, words, _ in steps)
    if len(reading.alternatives) > 1 or not steps:
        label = f"{label} ({effect})" if steps else effect
    answer = KeepWorth(
        keep=reading.keep,
        total=reading.total,
        lean=reading.lean,
        band=reading.band.name if reading.band else None,
        effect=tracking.shown(now.rules, option.all_changes),
        success=float(reading.success),
        label=label,
        answer=key,
    )
    return answer, f"{verb} {label}"


def reroll_answer(now: Situation, thrown: Dice) -> tuple[KeepWorth, str]:
    picks = now.move.reroll and now.move.reroll.pick
    action = f"reroll {spelled(thrown)}" if picks and thrown else "reroll"
    return KeepWorth(label=f"R{action[1:]}", answer=action), action


def _options(decision: Decision, future: Future) -> list[Weighed]:
    now, found = decision.situation, []
    keeps = decision.keep is None and bool(now.move.keep or not now.move.slots)
    places = decision.placed is None and bool(now.move.slots)
    for option in _resolutions(decision):
        answer, action = option_answer(now, option, keeps=keeps, places=places)
        answer = replace(answer, ending=tracking.ending_at(now.rules, option.after))
        found.append(Weighed(answer, future.of_option(now, option), action))
    return found


def _standing(decision: Decision, future: Future) -> list[Weighed]:
    options = _options(decision, future)
    return [
        Weighed(
            replace(one, label="Stand" + f": {one.label}" * (len(options) > 1), answer="stand"),
            merit,
            "stand" + f" and {action}" * (len(options) > 1),
        )
        for one, merit, action in options
    ]


def _rerolls(decision: Decision, future: Future) -> list[Weighed]:
    now, dice, rule = decision.situation, decision.dice, decision.situation.move.reroll
    offer = now.reroll_offer(dice)
    assert offer and rule
    counts = range(1, len(offer.free)) if rule.pick else ()
    some = (pick for count in counts for pick in distinct_keeps(offer.free, count))
    picks = [*islice(some, _OPTIONS_WEIGHED), offer.free]
    check_size(len(picks), _OPTIONS_WEIGHED, "ways to reroll, or more", "Use fewer dice")
    picks = [pick for pick in picks if now.again().pool.less(without(dice, pick)).size]
    merits = future.of_throws(now.again(), (without(dice, pick) for pick in picks))
    found = []
    for pick, merit in zip(picks, merits, strict=True):
        answer, action = reroll_answer(now, pick)
        key = "reroll" if pick == offer.free else answer.answer
        found.append(Weighed(replace(answer, answer=key), merit, action))
    return found


def _inputs(now: Situation, tactics: Tactics, future: Future) -> list[Weighed]:
    if not tactics.open_inputs:
        raise IllegalMoveError(f"{now.move.title} has no input to choose. Roll, and ask again.")
    ways = list(islice(tactics.situations(now.values), budgets.CONTEXTS + 1))
    check_size(len(ways), budgets.CONTEXTS, "settings of inputs, or more", "Narrow their ranges")
    jobs = [future.of_roll(way) for way in ways]
    check_roll(sum(job.cost for job in jobs))
    found = {}
    for way, job in zip(ways, jobs, strict=True):
        inputs = {one.name: way.inputs[one.name] for one in tactics.open_inputs}
        label = ", ".join(_input_words(way, one.name) for one in tactics.open_inputs)
        found[label] = Weighed(
            KeepWorth(label=label, inputs=inputs), job.work(), f"roll with {label}"
        )
    return list(found.values())


def _input_words(now: Situation, name: str) -> str:
    one, value = next(one for one in now.move.inputs if one.name == name), now.inputs[name]
    tracks = (track for track in one.tracks if now.known[f"track.{track}"] == value)
    return f"{next((tracking.track_label(now.rules, t) for t in tracks), one.label)} {value}"
