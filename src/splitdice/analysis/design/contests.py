"""Findings that take best play: a move that is never worth making, and an edge for going first."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from math import isclose

import numpy as np

from splitdice.analysis.design.dilemmas import Tastes
from splitdice.analysis.design.finding import Finding
from splitdice.analysis.design.reach import sides_with_endings
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.general.forms import Topic
from splitdice.analysis.solver.general.match import Match
from splitdice.analysis.solver.general.solution import Solution, solve
from splitdice.analysis.solver.general.valuing import TIE
from splitdice.errors import LimitError
from splitdice.rulebook.aims import Aim, own_aim, parse_aim
from splitdice.rulebook.moves import OTHER, Move
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, percent, quoted

_EDGE = 0.02
"""The gap between the two seats' chances of winning that is worth a finding."""


def of_contest(
    rules: Rules, moves: Sequence[Move], players: int, tastes: Tastes, most: int
) -> Iterator[Finding]:
    """A game that takes over `most` transitions to solve is passed over, and says so."""
    playing = parse_playing(rules, move="|".join(move.name for move in moves))
    is_race = rules.ends == "first" and (rules.turns or players > 1)
    sought = ["moves not worth making"] if len(moves) > 1 else []
    sought += ["an advantage in going first"] if is_race and rules.turns else []
    if not sought:
        return
    with suppress(LimitError):
        if is_race:
            race = solve(Match(playing, winning(rules), 2, detail="endings"), most=most)
            solutions, goals = [race], ["winning"]
            yield from _advantage(race) if rules.turns else ()
        else:
            aims = _aims(rules, tastes)
            matches = (
                Match(
                    playing,
                    aim,
                    players,
                    detail="successes" if aim.kind == "successes" else "endings",
                )
                for aim in aims
            )
            solutions, goals = [solve(one, most=most) for one in matches], [a.text for a in aims]
        yield from _idle_moves(rules, solutions, goals, most)
        return
    text = f"Best play is too much to solve here, to look for {listed(sought)}."
    yield Finding("skipped", f"{text} Check it with shorter tracks.")


def _aims(rules: Rules, tastes: Tastes) -> list[Aim]:
    """The rules' own, and each ending that a player may want."""
    if rules.aim:
        return [own_aim(rules)]
    sides = sides_with_endings(rules).items()
    wanted = (end for (track, sign), end in sides if tastes.signs.get(track, sign) == sign)
    return [*(Aim("ending", ending) for ending in dict.fromkeys(wanted)), own_aim(rules)]


def _is_a_win(rules: Rules, track: str, sign: int) -> bool:
    """Reaching an ending wins, unless it is running out or somebody else drives you to it."""
    if rules.aim and (aim := own_aim(rules)).ending:
        return sides_with_endings(rules)[track, sign] in aim.ending.split("+")
    steps = (step for move in rules.moves.values() for step in move.every_step)
    changes = ((s.by, key) for s in steps for e in s.effects for way in e.ways for key, _ in way)
    return sign > 0 and not any(
        key == OTHER + track or (key == track and by in ("other", "both")) for by, key in changes
    )


def winning(rules: Rules) -> Aim:
    """For two who play to the first ending."""
    if rules.aim and (aim := own_aim(rules)).worth:
        return aim

    def lead(track: str, sign: int) -> str:
        bound = rules.tracks[track].max if sign > 0 else rules.tracks[track].min
        own, theirs = (f"({who}{track} == {bound or 0})" for who in ("track.", OTHER))
        return f"{own} - {theirs}" if _is_a_win(rules, track, sign) else f"{theirs} - {own}"

    leads = " + ".join(lead(*side) for side in sides_with_endings(rules))
    can_tie = len(sides_with_endings(rules)) > 1 or any(move.other for move in rules.moves.values())
    # With no losses to count, a big game takes one pass and not two.
    return parse_aim(f"end:max({-1 if can_tie else 0}, min({leads}, 1))", rules)


def _advantage(race: Solution) -> Iterator[Finding]:
    rules, first, second = race.match.rules, 0.0, 0.0
    sides = sides_with_endings(rules)
    signs = {ending: 1 if _is_a_win(rules, *side) else -1 for side, ending in sides.items()}
    for outcome, chance in race.stories.outcomes.items():
        if outcome and outcome.endings:
            own, theirs = (
                sum(signs.get(e, 0) for e in (one or "").split("+")) for one in outcome.endings
            )
            first, second = first + chance * (own > theirs), second + chance * (own < theirs)
    if abs(first - second) >= _EDGE:
        ends = [
            f"{quoted(end)} is a {'win' if sign > 0 else 'loss'}" for end, sign in signs.items()
        ]
        yield Finding(
            "advantage",
            f"The {'first' if first > second else 'second'} player has an advantage: with best "
            f"play by both, the first wins {percent(first, 1)} of games and the second "
            f"{percent(second, 1)}, if {listed(ends)}.",
            key="turns",
        )


def _idle_moves(
    rules: Rules, solutions: list[Solution], goals: list[str], most: int
) -> Iterator[Finding]:
    """Those that are somewhere worse than another, and nowhere better than all the rest."""
    worse, needed = set[str](), set[str]()
    for solution in solutions:
        graph, sign = solution.graph, solution.match.leaning(0)
        for number, form in enumerate(solution.forms.forms):
            if form.topic != Topic(0, "move"):
                continue
            firsts = graph.firsts[:-1][graph.form_of == number]
            edges = firsts + np.arange(len(form.ways))[:, None]
            worths = (
                solution.play.values[graph.targets[edges]] + solution.gains[graph.tallies[edges]]
            )
            is_best = np.isclose(sign * worths, (sign * worths).max(axis=0), TIE, 1e-15)
            for way, best in zip(form.ways, is_best, strict=True):
                move = solution.forms.words[number][way]
                worse.update([] if best.all() else [move])
                needed.update([move] if (best & (is_best.sum(axis=0) == 1)).any() else [])
    # Where play can stall, the one move that gets anywhere may only tie with waiting.
    left = [tactics.move.name for tactics in solutions[0].match.playing.cycle]
    for move in [rules.moves[key] for key in reversed(left) if key in worse - needed]:
        rest = [key for key in left if key != move.name]
        playing = parse_playing(rules, move="|".join(rest))
        pairs = ((solve(replace(one.match, playing=playing), most=most), one) for one in solutions)
        if all(isclose(without.value(), one.value(), rel_tol=TIE) for without, one in pairs):
            left = rest
            text = (
                f"The move {quoted(move.title)} is never worth making: wherever it is on offer, "
                f"another does at least as well for {listed(goals)}."
            )
            yield Finding("move", text, move.name, f"moves.{move.name}")
