"""A policy of any size in a few plain sentences, true of most of the rolls that its player makes.

Each kind of decision is named at a sample of states, and `regions` finds where each name holds.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from splitdice.analysis.roll.options import alternative_count
from splitdice.analysis.solver.arithmetic import FLOATS, Numbers
from splitdice.analysis.solver.policies.conduct import Conduct
from splitdice.analysis.solver.policies.regions import regions
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.turns import Play, Turn, ranked
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.moves import Input, Move
from splitdice.text import listed

_SAMPLE = 2_000
_NEARLY_ALL = 0.95
_ROUNDING = 1e-9


def sentences(conduct: Conduct) -> list[str]:
    choices, rules = conduct.choices, conduct.grid.rules
    states, weights = conduct.sample(_SAMPLE)
    wishes, found = (
        conduct.wishes(choices, states),
        defaultdict[tuple[str, str], dict[int, str]](dict),
    )
    for turn, columns, allowed in choices.parts(states):
        play, places = (
            turn.play(wishes[:, columns], allowed, FLOATS),
            np.arange(len(states))[columns],
        )
        move = rules.moves[choices.moves[choices.turns.index(turn)]]
        for about, habits in _habits(choices, move, turn, play, states[columns], allowed):
            found[move.name, about].update(
                (n, one) for n, one in zip(places, habits, strict=True) if one
            )
    lines = []
    for (name, _), by_place in found.items():
        if not by_place:
            continue
        places = np.array(list(by_place))
        at = conduct.grid.coordinates(states[places])
        labelled = {track_label(rules, track): values for track, values in at.items()}
        parts = regions(labelled, list(by_place.values()), weights[places])
        right = sum(part.right for part in parts)
        heading = [rules.moves[name].title] if len(set(choices.moves)) > 1 else []
        by_habit = defaultdict[str, list[str]](list)
        for part in parts:
            by_habit[part.habit].append(" and ".join(part.conditions))
        for habit, conditions in by_habit.items():
            where = f"while {', or '.join(conditions)}" if any(conditions) else ""
            place = ", ".join([*heading, *filter(None, [where])]) or "everywhere"
            usually = "usually " * (right < _NEARLY_ALL)
            lines.append(f"{place[0].upper()}{place[1:]}: {usually}{habit}.")
    return lines or ["Everywhere: no decision makes a difference."]


def _habits(
    choices: Choices, move: Move, turn: Turn, play: Play, states: Indices, allowed: Mask | None
) -> Iterator[tuple[str, list[str]]]:
    """Each kind of decision, with what is done at each state, or nothing if there is no choice."""
    settings = np.array(choices.settings[choices.turns.index(turn)])
    allowed = np.ones((len(settings), len(states)), bool) if allowed is None else allowed
    for place, one in enumerate(choices.choosing.probes[move.name].open):
        if one in choices.choosing.tactics[move.name].open_inputs:
            yield f"input.{one.name}", _inputs(one, settings[:, place], play.opening, allowed)
    if move.reroll and len(choices.choosing.gifts.weights) == 1:
        yield "reroll", _rerolls(choices, move, turn, play)
    if move.keep or move.slots or alternative_count(move) > 1:
        yield "options", _options(choices, turn, play)


def _inputs(one: Input, values: Numbers, openings: Indices, allowed: Mask) -> list[str]:
    habits = []
    for value, may in zip(values[openings].tolist(), allowed.T, strict=True):
        low, high = values[may].min(), values[may].max()
        if one.tracks:
            way = {low: "the lowest track", high: "the highest track"}.get(value, "a middle track")
            habits.append(f"take {one.label} from {way}" * bool(low < high))
        else:
            way = "as high as it goes" if value == high else f"to {value}"
            habits.append(f"set {one.label} {way}" * bool(low < high))
    return habits


def _rerolls(choices: Choices, move: Move, turn: Turn, play: Play) -> list[str]:
    """By whether the option that the player would stand on is a success."""
    count, states = len(choices.options), len(play.opening)
    offered, made = np.zeros((2, states)), np.zeros((2, states))
    for stage in turn.stages:
        again, ranks = stage.entries >= count, ranked(play.wishes[stage.entries])
        succeeds = np.append(choices.successes, False)[stage.entries.clip(max=count)]
        # Twice the rank, and one more for a success, keeps both in a least number.
        standing = np.where(again[:, None], 2 * len(ranks), ranks * 2 + succeeds[:, None])
        standing, first = standing[stage.menus].min(axis=0), ranks[stage.menus].min(axis=0)
        mass = (
            stage.chances(FLOATS).T
            @ play.mass[stage.rows]
            * again[stage.menus.T].any(axis=1, keepdims=True)
        )
        for success in (0, 1):
            offered[success] += (mass * (standing % 2 == success)).sum(axis=0)
            made[success] += (mass * (standing % 2 == success) * (first < standing // 2)).sum(
                axis=0
            )
    return [_reroll_words(move, *pair) for pair in zip(offered.T, made.T, strict=True)]


def _reroll_words(move: Move, offered: Numbers, made: Numbers) -> str:
    if not offered.any():
        return ""
    if made.sum() < _ROUNDING:
        return "stand, and never reroll"
    if (offered - made).sum() < _ROUNDING:
        return "reroll whenever you may"
    if not move.can_succeed:
        return "reroll only the worse rolls"
    failures, successes = (
        f"no {one}"
        if some < _ROUNDING
        else f"every {one}"
        if every - some < _ROUNDING
        else f"some {many}"
        for every, some, one, many in zip(
            offered, made, ("failure", "success"), ("failures", "successes"), strict=True
        )
    )
    return f"reroll {failures}, and {successes}"


def _options(choices: Choices, turn: Turn, play: Play) -> list[str]:
    """By what the options taken come nearest to making the most of, or the least."""
    rules, count, states = choices.grid.rules, len(choices.options), len(play.opening)
    measures = {("succeed", "fail"): choices.successes.astype(float)}
    for track in choices.grid.tracks:
        label = track_label(rules, track)
        changes = np.array([one.shift.effect.get(track, 0) for one in choices.options], float)
        fall = f"lower {label}" if changes.min() < 0 else f"hold {label} down"
        measures[f"raise {label}" if changes.max() > 0 else f"hold {label} up", fall] = changes
    opened = np.arange(len(turn.openings))[:, None] == play.opening
    aims, scores = list[str](), []
    for words, measure in measures.items():
        table = measure[:, None].repeat(states, axis=1)
        most, least = turn.best(table, opened, FLOATS), -turn.best(-table, opened, FLOATS)
        room = most - least > _ROUNDING
        share = (measure @ play.mass[:count] - least) / np.where(room, most - least, 1)
        aims += words
        scores += [share * room, (1 - share) * room]
    habits = []
    for column in np.array(scores).T:
        whole = [
            aims[n]
            for n in np.argsort(-column.round(6), kind="stable")[:2]
            if column[n] >= _NEARLY_ALL
        ]
        habit = f"choose so as to {listed(sorted(whole, key=aims.index))}"
        habits.append(
            habit
            if whole
            else f"lean toward choices that {aims[column.argmax()]}" * bool(column.any())
        )
    return habits
