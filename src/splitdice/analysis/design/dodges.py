"""Ways to play for ever without reaching an ending, put into words."""

from collections.abc import Callable, Collection, Iterator
from functools import cache
from itertools import combinations

from splitdice.analysis.design.reach import Reach, sides_with_endings
from splitdice.analysis.design.survey import Offer, Way
from splitdice.analysis.solver.solo import position_text
from splitdice.dice.leans import LEANS
from splitdice.mechanics.tracking import Values, effect_text
from splitdice.rulebook.moves import Move
from splitdice.text import listed, quoted

_PAIRS = frozenset({"red-pair", "blue-pair"})
_MIXED = frozenset({"red-high", "tie", "blue-high"})
_OPENING = "Every ending can be dodged"
_STATES_FOR_NAMING_LEANS = 2_000


def blind_dodge(reach: Reach, move: Move) -> str | None:
    """A dodge by one move, blind to the tracks: every roll has a way that nears no ending."""
    rules = reach.rules
    sides = [(list(rules.tracks).index(name), sign) for name, sign in sides_with_endings(rules)]

    def harmless(way: Way) -> bool:
        return not any(sign * part[n] > 0 for part in way.steps for n, sign in sides)

    @cache
    def safe(offer: Offer) -> bool:
        return all(any(map(harmless, menu)) for menu in offer.way_menus)

    settled = not any(track in move.tracks_read for track in reach.position(reach.start))
    states = [reach.start] if settled else reach.turns if reach.complete else []
    habits = [
        next((o for o, _ in reach.turns.get(state, ()) if o.now.move is move and safe(o)), None)
        for state in states
    ]
    offers = [offer for offer in dict.fromkeys(habits) if offer]
    if not habits or None in habits:
        return None
    endings = listed(map(quoted, dict.fromkeys(sides_with_endings(rules).values())), "or")
    stalls = f"stalls the story for ever and never reaches {endings}."
    if all(harmless(way) for offer in offers for way in offer.ways) and len(rules.moves) > 1:
        return f"{_OPENING}: a player who makes only the move {quoted(move.title)} {stalls}"
    which = f" of {quoted(move.title)}" * (len(rules.moves) > 1)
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


def steered_dodge(reach: Reach) -> str | None:
    """A dodge by playing to suit the tracks, from the start or from somewhere later."""
    haven = _haven(reach, set(reach.turns), lambda _: True)
    state = next((state for state in reach.turns if state in haven), None)
    if state is None:
        return None
    opening = f"{_OPENING}: a player"
    if state != reach.start:
        place = position_text(reach.rules, reach.position(state))
        opening = f"{_OPENING} with luck: a player who gets to {place}"
    unsearched = reach.sources.keys() - reach.turns.keys()
    if state not in reach.leading_to(unsearched):
        return f"{opening} can no longer reach any ending, whatever they keep."
    if len(reach.rules.moves) > 1:
        return f"{opening} can stall the story for ever, by picking moves to suit the tracks."
    how = next(_by_leans(reach, haven, state), ", since each roll has a way that steers clear")
    return f"{opening} can stall the story for ever{how}. arc --best longest shows how."


def _by_leans(reach: Reach, haven: set[Values], state: Values) -> Iterator[str]:
    sets = (group for size in range(1, len(LEANS)) for group in combinations(LEANS, size))
    for leans in map(frozenset, sets if len(haven) <= _STATES_FOR_NAMING_LEANS else ()):
        if _always_offered(reach.offers, leans) and state in _haven(
            reach, haven, leans.__contains__
        ):
            ways = (way for offer in reach.offers for way in offer.ways if way.lean in leans)
            effects = dict.fromkeys(
                effect_text(reach.rules, reach.followed_changes(w)) for w in ways
            )
            taking = listed(effects, "or") if len(effects) <= 4 else "whichever effect"
            yield f" by keeping only {_named(leans)}, and taking {taking} as the tracks require"


def _haven(reach: Reach, within: set[Values], allowed: Callable[[object], bool]) -> set[Values]:
    """The most of `within` that a player can stay in, whatever the dice show, with some leans."""

    @cache
    def covers(offer: Offer, staying: tuple[bool, ...]) -> bool:
        ways = {
            w for w, stays in zip(offer.ways, staying, strict=True) if stays and allowed(w.lean)
        }
        return not any(ways.isdisjoint(menu) for menu in offer.way_menus)

    haven, doubtful, sources = set(within), set(within), reach.sources
    while doubtful:
        state = doubtful.pop()
        turns = reach.turns[state]
        if not any(covers(offer, tuple([t in haven for t in targets])) for offer, targets in turns):
            haven.remove(state)
            doubtful |= sources.get(state, set()) & haven
    return haven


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
