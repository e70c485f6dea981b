"""What a designer should know about rules that are valid but may not do what was meant."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from splitdice.analysis.design.dodges import blind_dodge, steered_dodge
from splitdice.analysis.solver import graphs, solo
from splitdice.analysis.solver.aims import ending_names
from splitdice.analysis.solver.arcs import solve_arc
from splitdice.analysis.solver.choices import Choices
from splitdice.analysis.solver.grid import Grid
from splitdice.errors import LimitError
from splitdice.games.catalogue import game_for
from splitdice.mechanics.tracking import start_values, track_label
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, quoted

STATES_CHECKED = 250_000
"""Findings follow every edit in the workshop, so they have a smaller budget than `arc`."""
_LOPSIDED = 0.75
_LONG_STORY = 500


@dataclass(frozen=True)
class Finding:
    kind: str
    """`unreachable`, `dodge`, `endless`, `lopsided`, `long`, `band`, `unused` or `skipped`."""
    text: str


def findings(rules: Rules) -> list[Finding]:
    """Everything worth a second look. What is too big to work out is reported as skipped."""
    found: list[Finding] = []
    try:
        found.extend(_of_stories(rules))
    except LimitError:
        text = (
            "The game is too big to search for every unreachable ending, dodge and imbalance. "
            "Check it with shorter tracks, or use arc or simulate."
        )
        found.append(Finding("skipped", text))
    return [*found, *_of_bands(rules), *_of_unused_parts(rules)]


def _of_stories(rules: Rules) -> Iterator[Finding]:
    if not ending_names(rules):
        if rules.flow == "split" and rules.tracks:
            text = "No track has an ending, so no story ends. Give one an at_max or an at_min."
            yield Finding("endless", text)
        return
    alone = replace(rules, procedure="plain")
    if not game_for(alone).solo_arc:
        text = "Endings were not checked, since they turn on more than one character's rolls."
        yield Finding("skipped", f"{text} Use simulate.")
        return
    if rules.procedure != "plain":
        text = f"Endings were checked for plain rolls, without the {rules.procedure} procedure."
        yield Finding("skipped", f"{text} Use simulate for play with it.")
    yield from _of_solo_stories(alone)


def _of_solo_stories(rules: Rules) -> Iterator[Finding]:
    choices = Choices(rules, successes=False)
    stranded = _never_approached(rules, choices)
    if rules.flow != "split" and not choices.tracks:
        text = "Endings were not checked, since the basic roll alone brings none nearer."
        yield Finding("skipped", f"{text} Use simulate.")
        return
    for name, tracks in stranded.items():
        text = f"The ending {quoted(name)} cannot be reached: no keep moves {tracks} toward it."
        yield Finding("unreachable", text)
    if not choices.tracks:
        return
    caveat = f" {note}" if (note := solo.left_out(rules)) else ""
    if dodge := blind_dodge(rules, choices):
        yield Finding("dodge", dodge + caveat)

    grid = Grid(rules, choices.tracks, choices.moves, start_values(rules), solo.FIRST_HORIZON)
    if grid.size > STATES_CHECKED or grid.size * len(choices.menus) > 400 * STATES_CHECKED:
        raise LimitError
    reached = graphs.reachable(grid.targets, grid.size + len(grid.endings), grid.start)
    results = [name for slot, name in enumerate(grid.endings, grid.size) if reached[slot]]
    possible = {name for result in results if result for name in result.split("+")}
    for name in ending_names(rules):
        if name not in possible and name not in stranded and None not in results:
            why = "another always comes first" if possible else "its track never gets that far"
            if possible and _held_up(rules, name):
                why = "a floor stops its track, or another ending comes first"
            yield Finding("unreachable", f"The ending {quoted(name)} cannot be reached: {why}.")
    if not possible and None not in results:
        return
    if not dodge and not grid.one_way and (dodge := steered_dodge(grid, choices, reached)):
        yield Finding("dodge", dodge + caveat)
    yield from _of_balance(rules, possible)


def _never_approached(rules: Rules, choices: Choices) -> dict[str, str]:
    """The endings that no keep moves toward, each with the tracks that bring it."""
    effects = [choices.effect(move) for move in choices.moves]
    sides: dict[str, list[tuple[str, int]]] = {}
    for name, track in rules.tracks.items():
        for ending, sign in ((track.at_min, -1), (track.at_max, 1)):
            if ending:
                sides.setdefault(ending, []).append((name, sign))
    return {
        ending: listed(dict.fromkeys(track_label(rules, name) for name, _ in ways), "or")
        for ending, ways in sides.items()
        if not any(effect.get(name, 0) * sign > 0 for effect in effects for name, sign in ways)
    }


def _held_up(rules: Rules, ending: str) -> bool:
    return any(track.at_min == ending and track.stages.floor for track in rules.tracks.values())


def _of_balance(rules: Rules, possible: set[str]) -> Iterator[Finding]:
    arc = solve_arc(rules)
    player = "a player who keeps the highest total, whatever its colours"
    if len(possible) > 1 and arc.endings:
        name, chance = next(iter(arc.endings.items()))
        if chance >= _LOPSIDED:
            share = "over 99%" if chance > 0.99 else f"{float(chance):.0%}"
            text = f"The game is lopsided: {share} of stories end in {quoted(name)} for {player}."
            yield Finding("lopsided", text)
    if arc.never >= 0.005:
        yield Finding("endless", f"{float(arc.never):.0%} of stories never end for {player}.")
    elif arc.rolls and arc.rolls > _LONG_STORY:
        rolls = f"{float(arc.rolls):,.0f}" if arc.rolls < 1e9 else "over a billion"
        text = f"A story takes {rolls} rolls on average for {player}. Use tune to shorten it."
        yield Finding("long", text)


def _of_bands(rules: Rules) -> Iterator[Finding]:
    rule = rules.dice
    if rule.hit:
        what, low, high = "hits", rule.keep if rule.hit == 1 else 0, rule.keep
    else:
        what, low, high = "totals", rule.keep, rule.keep * rule.sides
    for band in rules.bands:
        if band.high < low or band.low > high:
            text = f"The band {quoted(band.name)} never comes up: {what} run from {low} to {high}."
            yield Finding("band", text)
    gaps = [
        list(run)
        for banded, run in groupby(
            range(low, high + 1), lambda n: any(b.low <= n <= b.high for b in rules.bands)
        )
        if not banded
    ]
    if rules.bands and gaps:
        spans = listed(f"{run[0]} to {run[-1]}" if len(run) > 1 else run[0] for run in gaps[:10])
        yield Finding("band", f"No band holds these {what}: {spans}.")


def _of_unused_parts(rules: Rules) -> Iterator[Finding]:
    # Other flows add dice, move tracks and bring endings by rules of their own.
    if rules.flow != "split":
        return
    for name in rules.endings:
        if name not in ending_names(rules):
            text = f"The ending {quoted(name)} cannot be reached: no at_min or at_max names it."
            yield Finding("unreachable", text)
    red, blue = rules.dice.red, rules.dice.blue
    for lean in rules.score:
        if {"red-pair": red < 2, "blue-pair": blue < 2}.get(lean, not (red and blue)):
            text = f"The lean {lean} is scored, but never comes up on {rules.dice.pool}."
            yield Finding("unused", text)
