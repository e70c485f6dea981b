"""Ways to play for ever without reaching an ending, put into words."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from functools import cache
from operator import add
from typing import TypeAlias

from splitdice.analysis.design.reach import Reach, sides_with_endings
from splitdice.analysis.design.survey import Offer, Way
from splitdice.dice.leans import LEANS
from splitdice.mechanics.tracking import effect_text, position_text
from splitdice.rulebook.moves import Move
from splitdice.text import listed, quoted

_PAIRS = frozenset({"red-pair", "blue-pair"})
_MIXED = frozenset({"red-high", "tie", "blue-high"})
_OPENING = "Every ending can be dodged"


Offers: TypeAlias = Mapping[tuple[str, int], list[list[Offer]]]
"""By move and step: for each different way that it begins, what each setting of inputs offers."""


def blind_dodge(reach: Reach, move: Move, starts: list[list[Offer]]) -> str | None:
    """A dodge by one move, blind to the tracks: every roll has a way that nears no ending."""
    rules = reach.rules
    sides = [(list(rules.tracks).index(name), sign) for name, sign in sides_with_endings(rules)]

    def harmless(way: Way) -> bool:
        return not any(sign * part[n] > 0 for part in way.steps for n, sign in sides)

    @cache
    def safe(offer: Offer) -> bool:
        return all(any(map(harmless, menu)) for menu in offer.way_menus)

    is_known = reach.complete or reach.reads_no_moving_track(move)
    if not (is_known and move.is_one_roll and move.test.fixed and not move.require):
        return None
    habits = [next(filter(safe, offers), None) for offers in starts]
    offers = [offer for offer in dict.fromkeys(habits) if offer]
    if not habits or None in habits:
        return None
    endings = listed(map(quoted, dict.fromkeys(sides_with_endings(rules).values())), "or")
    stalls = f"stalls the story for ever and never reaches {endings}."
    if all(harmless(way) for offer in offers for way in offer.ways) and len(rules.moves) > 1:
        return f"{_OPENING}: a player who makes only the move {quoted(move.title)} {stalls}"
    which = f" of {quoted(move.title)}" if len(rules.moves) > 1 else ""
    verdicts: dict[str | None, list[list[bool]]] = {}
    for ways in (ways for offer in offers for ways in offer.ways_of):
        verdicts.setdefault(ways[0].lean, []).append([harmless(way) for way in ways])
    leans = [lean for lean in LEANS if lean in verdicts and all(map(any, verdicts[lean]))]
    if not _always_offered(offers, leans):
        if move.reroll and all(_needs_no_choice(offer, harmless) for offer in offers):
            return f"{_OPENING}: a player who never takes the reroll{which} {stalls}"
        answer = "an answer" if move.slots or not move.keep else "a keep"
        return f"{_OPENING}: each roll{which} has {answer} that brings none of them nearer."
    kind = next(
        (kind for kind in (_PAIRS, _MIXED) if kind <= {*leans} and _always_offered(offers, kind)),
        frozenset(leans),
    )
    picks = not all(all(map(all, verdicts[lean])) for lean in leans if lean in kind)
    text = (
        f"{_OPENING}: a player who always keeps {_named(kind)}{which and f' on rolls{which}'}"
        f"{', and picks the harmless effect,' if picks else ''} {stalls}"
    )
    if others := [lean for lean in leans if lean not in kind]:
        text += f" A {listed(others, 'or')} can be just as safe."
    return text


def steered_dodge(reach: Reach, offers: Offers) -> str | None:
    """A dodge by playing to suit the tracks, from the start or from somewhere later."""
    node = next(iter((reach.haven() & reach.is_between).nonzero()[0].tolist()), None)
    if node is None:
        return None
    who = "a player" if reach.players == 1 else "a pair of players"
    opening = f"{_OPENING}: {who}"
    if node:
        place = position_text(reach.rules, reach.position(node))
        opening = f"{_OPENING} with luck: {who} who gets to {place}"
    if not reach.can_stop()[node]:
        return f"{opening} can no longer reach any ending, whatever they keep."
    if len(reach.rules.moves) > 1:
        return f"{opening} can stall the story for ever, by picking moves to suit the tracks."
    met = [offer for starts in offers.values() for some in starts for offer in some]
    how = next(_by_leans(reach, met, node), ", since each roll has a way that steers clear")
    together = "" if reach.players == 1 else " --players 2 --others help"
    return f"{opening} can stall the story for ever{how}. See arc --best longest{together}."


def _by_leans(reach: Reach, offers: list[Offer], node: int) -> Iterator[str]:
    """Where what some leans do to the tracks is theirs alone, and is enough to steer by."""
    assert reach.graph
    rules, board, leans_of = reach.rules, reach.graph.board, defaultdict(set)
    for way in (way for offer in offers for way in offer.ways):
        changes = dict(zip(rules.tracks, map(add, *way.steps), strict=True))
        leans_of[board.shift([(0, changes)])].add(way.lean)
    for leans in (_PAIRS, _MIXED) if offers and reach.moves[0].is_one_roll else ():
        shifts = [shift for shift, own in leans_of.items() if own <= leans]
        if reach.haven(frozenset(shifts))[node]:
            rows = [row.track for row in board.rows]
            effects = [effect_text(rules, dict(zip(rows, one, strict=True))) for one in shifts]
            taking = listed(effects, "or") if len(effects) <= 4 else "whichever effect"
            yield f" by keeping only {_named(leans)}, and taking {taking} as the tracks require"


def _needs_no_choice(offer: Offer, harmless: Callable[[Way], bool]) -> bool:
    return all(all(map(harmless, menu)) for menu in offer.way_menus)


def _always_offered(offers: Collection[Offer], leans: Collection[str]) -> bool:
    menus = (menu for offer in offers for menu in offer.way_menus)
    return all(any(way.lean in leans for way in menu) for menu in menus)


def _named(leans: frozenset[str]) -> str:
    names = listed([lean for lean in LEANS if lean in leans], "or")
    if leans == _PAIRS:
        return f"pairs ({names})"
    return f"mixed dice ({names})" if leans == _MIXED else names
