"""A policy of any size in a few plain sentences, true of most of the rolls that its player makes.

Each kind of decision is named at a sample of states, and `regions` finds where each name holds.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import TypeAlias

import numpy as np

from splitdice.analysis.solver.arithmetic import FLOATS, Numbers
from splitdice.analysis.solver.policies.conduct import Conduct
from splitdice.analysis.solver.policies.regions import (
    NEARLY_ALL,
    NO_DIFFERENCE,
    merit,
    regions,
    said,
    sample,
)
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.choices import Choices
from splitdice.analysis.solver.states.turns import Play, Turn, ranked
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.moves import Input, Move
from splitdice.text import listed

_Habit: TypeAlias = tuple[str, ...]
"""What is done, in each of the ways that it can be said. The way that says the most is used."""

_SAMPLE = 2_000
_ROUNDING = 1e-9


def sentences(conduct: Conduct) -> list[str]:
    rules, lines = conduct.grid.rules, list[str]()
    assert conduct.flow.visits is not None
    states, weights = sample(conduct.flow.visits, _SAMPLE)
    matters = ~conduct.is_level(states)
    if not matters.any():
        return [NO_DIFFERENCE]
    states, weights = states[matters], weights[matters]
    at = conduct.grid.coordinates(states)
    for (name, _), by_place in _decisions(conduct, states).items():
        places = np.array(list(by_place))
        tracks = {track_label(rules, track): values[places] for track, values in at.items()}
        wordings = zip(*by_place.values(), strict=True)
        parts = max((regions(tracks, habits, weights[places]) for habits in wordings), key=merit)
        has_others = len(set(conduct.choices.moves)) > 1
        lines += said([rules.moves[name].title] if has_others else [], parts)
    return lines or [NO_DIFFERENCE]


def _decisions(conduct: Conduct, states: Indices) -> dict[tuple[str, str], dict[int, _Habit]]:
    """By move and kind of decision, the habit at each place in `states` that has a choice."""
    choices, found = conduct.choices, defaultdict[tuple[str, str], dict[int, _Habit]](dict)
    wishes = conduct.wishes(choices, states)
    for turn, columns, allowed in choices.parts(states):
        play, places = turn.play(wishes[:, columns], allowed, FLOATS), np.arange(len(states))
        move = conduct.grid.rules.moves[choices.moves[choices.turns.index(turn)]]
        for about, habits in _habits(choices, move, turn, play, allowed):
            for place, habit in zip(places[columns].tolist(), habits, strict=True):
                if any(habit):
                    found[move.name, about][place] = habit
    return found


def _habits(
    choices: Choices, move: Move, turn: Turn, play: Play, allowed: Mask | None
) -> Iterator[tuple[str, list[_Habit]]]:
    settings = np.array(choices.settings[choices.turns.index(turn)])
    allowed = np.ones((len(settings), len(play.opening)), bool) if allowed is None else allowed
    for place, one in enumerate(choices.choosing.probes[move.name].open):
        if one in choices.choosing.tactics[move.name].open_inputs:
            values = settings[:, place]
            pairs = zip(values[play.opening].tolist(), allowed.T, strict=True)
            yield f"input.{one.name}", [_input(one, value, values[may]) for value, may in pairs]
    if move.reroll and len(choices.choosing.gifts.weights) == 1:
        yield "reroll", [(words,) for words in _rerolls(choices, move, turn, play)]
    if move.keep or move.slots or move.most_alternatives > 1:
        yield "options", [(words,) for words in _options(choices, turn, play)]


def _input(one: Input, value: int, allowed: Numbers) -> _Habit:
    low, high = int(allowed.min()), int(allowed.max())
    if low == high:
        return ()
    if one.tracks:
        track = {low: "the lowest track", high: "the highest track"}.get(value, "a middle track")
        return (f"take {one.label} from {track}",)
    plain, most = f"set {one.label} to {value}", f"set {one.label} as high as it goes"
    short = f"set {one.label} {high - value} below its highest" if value > low else plain
    return (plain, most, most) if value == high else (plain, plain, short)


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
            share = mass * (standing % 2 == success)
            offered[success] += share.sum(axis=0)
            made[success] += (share * (first < standing // 2)).sum(axis=0)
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
    failures = _how_many(made[0], offered[0], "failure", "failures")
    return f"reroll {failures}, and {_how_many(made[1], offered[1], 'success', 'successes')}"


def _how_many(part: float, whole: float, one: str, many: str) -> str:
    if part < _ROUNDING:
        return f"no {one}"
    return f"every {one}" if whole - part < _ROUNDING else f"some {many}"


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
    table = np.array(scores)
    firsts = np.argsort(-table.round(6), axis=0, kind="stable")[:2]
    wholes = np.where(np.take_along_axis(table, firsts, 0) >= NEARLY_ALL, firsts, -1)

    @cache
    def habit(one: int, other: int, nearest: int, has_room: bool) -> str:
        if whole := [aims[n] for n in sorted({one, other} - {-1})]:
            return f"choose so as to {listed(whole)}"
        return f"lean toward choices that {aims[nearest]}" if has_room else ""

    return list(map(habit, *wholes.tolist(), table.argmax(0).tolist(), map(any, table.T.tolist())))
