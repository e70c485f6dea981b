"""Findings about whole stories: endings that cannot be reached, dodges, balance and length."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from splitdice.analysis.design.dodges import blind_dodge, steered_dodge
from splitdice.analysis.design.finding import Finding
from splitdice.analysis.design.reach import Reach, has_flows, sides_with_endings, varied_inputs
from splitdice.analysis.design.survey import Allowance, Survey
from splitdice.analysis.roll.playing import parse_playing
from splitdice.analysis.solver.arcs import arc_of
from splitdice.errors import LimitError
from splitdice.mechanics.tracking import track_label
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, quoted

_STATES_SOLVED = 250_000
_LOPSIDED = 0.75
_LONG_STORY = 500
_TOO_BIG = Finding(
    "skipped",
    "The game is too big to search for every unreachable ending, dodge and imbalance. "
    "Check it with shorter tracks or fewer dice, or use arc or simulate.",
)


def of_endings(reach: Reach, surveys: Sequence[Survey], allowance: Allowance) -> Iterator[Finding]:
    """`surveys` are those of the moves that one character makes alone, which `reach` followed."""
    rules, endings = reach.rules, set(sides_with_endings(reach.rules).values())
    flows = has_flows(rules)
    if not endings:
        if not flows and rules.tracks:
            text = "No track has an ending, so no story ends. Give one an at_max or an at_min."
            yield Finding("endless", text, key="tracks")
        return
    if not surveys or (flows and reach.finished and not reach.possible):
        text = "Endings were not checked, since they turn on more than one character's own rolls."
        yield Finding("skipped", f"{text} Use simulate.")
        return
    if rules.procedure != "plain":
        text = f"Endings were checked for plain rolls, without the {rules.procedure} procedure."
        yield Finding("skipped", f"{text} Use simulate for play with it.")
    widest = reach
    if endings - reach.possible and any(
        varied_inputs(one.move, any_inputs=True) != varied_inputs(one.move, any_inputs=False)
        for one in surveys
    ):
        widest = Reach(rules, surveys, allowance, any_inputs=True)
    possible = reach.possible | widest.possible
    unreachable = [] if flows else list(_unreachable(widest, possible))
    yield from unreachable
    if flows and reach.finished and (unseen := sorted(endings - possible)):
        yield Finding(
            "skipped",
            f"One character's own rolls never reach {listed(map(quoted, unseen), 'or')}. What the "
            "GM and the other players can do was not checked. Use simulate.",
        )
    if len(unreachable) == len(endings):
        return
    dodge = _dodge(reach, surveys)
    if dodge:
        yield dodge
    if not reach.finished or (not widest.finished and endings - possible):
        yield _TOO_BIG
    elif not flows or endings <= possible:
        try:
            yield from _of_balance(rules, surveys, possible, dodged=bool(dodge))
        except LimitError:
            yield _TOO_BIG


def _dodge(reach: Reach, surveys: Sequence[Survey]) -> Finding | None:
    rules = reach.rules
    caveat = " This leaves out what the GM and the other players can do." * has_flows(rules)
    for move in (survey.move for survey in surveys):
        if text := blind_dodge(reach, move):
            key = f"moves.{move.name}" if rules.format > 1 else "score"
            return Finding("dodge", text + caveat, move.name, key)
    text = steered_dodge(reach) if reach.finished else None
    return Finding("dodge", text + caveat) if text else None


def _unreachable(reach: Reach, possible: set[str]) -> Iterator[Finding]:
    rules, sides = reach.rules, sides_with_endings(reach.rules)
    moves = rules.moves.values()
    neared = set(reach.approachable)
    if reach.complete or (reach.turns and not any(move.tracks_read for move in moves)):
        ways = (way for offer in reach.offers for way in offer.ways)
        changes = {c for way in ways for part in way.steps for c in enumerate(part)}
        names = list(rules.tracks)
        neared &= {(names[n], 1 if change > 0 else -1) for n, change in changes if change}
    for ending in dict.fromkeys(name for name in sides.values() if name not in possible):
        own = [side for side, name in sides.items() if name == ending]
        if neared.isdisjoint(own):
            labels = listed(dict.fromkeys(track_label(rules, track) for track, _ in own), "or")
            why = f"no {'keep' if rules.format == 1 else 'roll'} moves {labels} toward it"
        elif not reach.complete:
            continue
        elif any(sign < 0 and rules.tracks[track].stages.floor for track, sign in own) and possible:
            why = "a floor stops its track, or another ending comes first"
        else:
            why = _how_far(reach, *own[0])
        track, sign = own[0]
        key = f"tracks.{track}.{'at_max' if sign > 0 else 'at_min'}"
        yield Finding(
            "unreachable", f"The ending {quoted(ending)} cannot be reached: {why}.", key=key
        )


def _how_far(reach: Reach, track: str, sign: int) -> str:
    place = list(reach.rules.tracks).index(track)
    furthest = sign * max(sign * state[place] for state in reach.sources.keys() | {reach.start})
    stops = f"{track_label(reach.rules, track)} never gets past {furthest:,}"
    there = [state for state in reach.turns if state[place] == furthest]
    return stops if there or not reach.endings else f"another always comes first, and {stops}"


def _of_balance(
    rules: Rules, surveys: Sequence[Survey], possible: set[str], *, dodged: bool
) -> Iterator[Finding]:
    moves = [survey.move for survey in surveys]
    playing = parse_playing(replace(rules, procedure="plain"), move=[move.name for move in moves])
    arc = arc_of(playing, most_states=_STATES_SOLVED)
    habits = ["makes each move in turn"] * (len(moves) > 1)
    habits.append("keeps the highest total" + ", whatever its colours" * (rules.format == 1))
    habits += ["never rerolls"] * any(move.reroll for move in moves)
    habits += ["leaves the inputs at their defaults"] * any(move.inputs for move in moves)
    player = f"a player who {listed(habits)}"
    if len(possible) > 1 and arc.endings:
        name, chance = next(iter(arc.endings.items()))
        if chance >= _LOPSIDED:
            share = "over 99%" if chance > 0.99 else f"{float(chance):.0%}"
            text = f"The game is lopsided: {share} of stories end in {quoted(name)} for {player}."
            yield Finding("lopsided", text)
    if arc.never >= 0.005 and (arc.endings or not dodged):
        yield Finding("endless", f"{float(arc.never):.0%} of stories never end for {player}.")
    elif arc.rolls and arc.rolls > _LONG_STORY:
        rolls = f"{float(arc.rolls):,.0f}" if arc.rolls < 1e9 else "over a billion"
        text = f"A story takes {rolls} rolls on average for {player}. Use tune to shorten it."
        yield Finding("long", text)
