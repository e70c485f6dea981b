"""Findings about whole stories: endings that cannot be reached, dodges, balance and length."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from splitdice.analysis.design.dodges import Offers, blind_dodge, steered_dodge
from splitdice.analysis.design.finding import Finding
from splitdice.analysis.design.reach import Reach, has_side_play, sides_with_endings
from splitdice.analysis.solver.arcs import arc_in
from splitdice.analysis.solver.general.match import parse_match
from splitdice.errors import LimitError
from splitdice.mechanics.tracking import position_text, track_label
from splitdice.rulebook.format2 import Players
from splitdice.rulebook.moves import Move
from splitdice.rulebook.rules import Rules
from splitdice.text import listed, quoted

_STATES_SOLVED = 250_000
_LOPSIDED = 0.75
_LONG_STORY = 500
_TOO_BIG = Finding(
    "skipped",
    "The game is too big to search for every unreachable ending, dodge, idle move and imbalance. "
    "Check it with shorter tracks or fewer dice, or use simulate.",
)


def of_endings(reach: Reach, offers: Offers, most: int) -> Iterator[Finding]:
    rules, endings = reach.rules, set(sides_with_endings(reach.rules).values())
    flows = has_side_play(rules)
    if not endings:
        if not flows and rules.tracks:
            text = "No track has an ending, so no story ends. Give one an at_max or an at_min."
            yield Finding("endless", text, key="tracks")
        return
    if not reach.moves or (flows and reach.graph and not reach.possible):
        text = "Endings were not checked, since they turn on more than one character's own rolls."
        yield Finding("skipped", f"{text} Use simulate.")
        return
    if reach.lacks_company and reach.graph:
        text = "Endings were checked for one player, since two have too many positions."
        yield Finding("skipped", f"{text} Use simulate for play with others.")
    widest = reach
    if endings - reach.possible and reach.has_facts:
        widest = Reach(rules, reach.moves, reach.players, most, any_inputs=True)
    possible = reach.possible | widest.possible
    unreachable = [] if flows or reach.lacks_company else list(_unreachable(widest, possible))
    yield from unreachable
    if flows and reach.graph and (unseen := sorted(endings - possible)):
        yield Finding(
            "skipped",
            f"One character's own rolls never reach {listed(map(quoted, unseen), 'or')}. What the "
            "GM and the other players can do was not checked. Use simulate.",
        )
    if len(unreachable) == len(endings):
        return
    dodge = _dodge(reach, offers)
    if dodge:
        yield dodge
    if reach.graph and not flows and (node := reach.stuck()) is not None:
        place = position_text(rules, reach.position(node))
        yield Finding("endless", f"A story can get stuck: at {place}, no move is on offer.")
    if not reach.graph or (not widest.graph and endings - possible):
        yield _TOO_BIG
    elif reach.players == 1 and (not flows or endings <= possible):
        try:
            yield from _of_balance(rules, reach.moves, possible, dodged=bool(dodge))
        except LimitError:
            yield _TOO_BIG


def _dodge(reach: Reach, offers: Offers) -> Finding | None:
    rules = reach.rules
    caveat = (
        " This leaves out what the GM and the other players can do." if has_side_play(rules) else ""
    )
    for move in reach.moves:
        if text := blind_dodge(reach, move, offers.get((move.name, 0), [])):
            key = f"moves.{move.name}" if rules.format > 1 else "score"
            return Finding("dodge", text + caveat, move.name, key)
    text = steered_dodge(reach, offers) if reach.graph else None
    return Finding("dodge", text + caveat) if text else None


def _unreachable(reach: Reach, possible: set[str]) -> Iterator[Finding]:
    rules, sides = reach.rules, sides_with_endings(reach.rules)
    moved = {track for move in rules.moves.values() for track in move.tracks_changed}
    neared = {(track, sign) for track, sign in sides if track in moved}
    if reach.forms and reach.forms.begun and (reach.complete or _is_always_alike(reach)):
        shifts = reach.forms.shifts
        neared = {
            (t, sign)
            for t, sign in sides
            if any(sign * s[row] > 0 for row in reach.rows(t) for s in shifts)
        }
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


def _is_always_alike(reach: Reach) -> bool:
    """Whether every move has been compiled, and does the same wherever the tracks stand."""
    return all(not m.tracks_read and m.is_one_roll and any(reach.starts(m, 0)) for m in reach.moves)


def _how_far(reach: Reach, track: str, sign: int) -> str:
    values, going_on = reach.values(track), reach.values(track, reach.is_between)
    assert values is not None and going_on is not None
    furthest = sign * int((sign * values).max())
    stops = f"{track_label(reach.rules, track)} never gets past {furthest:,}"
    return (
        stops
        if furthest in going_on or not reach.possible
        else f"another always comes first, and {stops}"
    )


def _of_balance(
    rules: Rules, moves: Sequence[Move], possible: set[str], *, dodged: bool
) -> Iterator[Finding]:
    match = parse_match(replace(rules, players=Players()), move=[move.name for move in moves])
    arc = arc_in(match, most_states=_STATES_SOLVED)
    habits = ["makes each move in turn"] if len(moves) > 1 else []
    habits.append(
        "keeps the highest total" + (", whatever its colours" if rules.format == 1 else "")
    )
    habits += ["never rerolls"] * any(s.reroll for m in moves for s in m.every_step)
    habits += ["leaves the inputs at their defaults"] * any(
        s.inputs for m in moves for s in m.every_step
    )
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
