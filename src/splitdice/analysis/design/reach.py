"""Everywhere that one character's tracks can get to, when any move may follow any other."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial
from operator import itemgetter
from typing import NamedTuple

from splitdice.analysis.design.survey import (
    Allowance,
    Offer,
    Survey,
    Way,
    bearing_on,
    effect_expressions,
)
from splitdice.errors import LimitError
from splitdice.mechanics import tracking
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.moves import Input, Move
from splitdice.rulebook.naming import vocabulary_of
from splitdice.rulebook.rules import Rules

_HORIZON = 32
"""How far a track is followed on a side where it has no bound."""


class Turn(NamedTuple):
    """A move made from one state, and the state that each of the offer's ways leads to."""

    offer: Offer
    targets: list[Values]


class Reach:
    """A search from the start, nearest states first, for as long as the allowance lasts.

    Tracks that bring no ending and that no move reads stay at their starts, so add no states.
    """

    def __init__(
        self, rules: Rules, surveys: Sequence[Survey], allowance: Allowance, *, any_inputs: bool
    ) -> None:
        """Inputs that are not the player's to choose keep their defaults, unless `any_inputs`."""
        self.rules, self.start = rules, tracking.start_values(rules)
        self.turns: dict[Values, list[Turn]] = {}
        self.offers: dict[Offer, None] = {}
        self.endings: dict[Values, str] = {}
        self.finished = False
        """Whether the allowance lasted."""
        self.bounded = True
        """Whether no track ran past the horizon."""
        self._allowance = allowance
        moves = [survey.move for survey in surveys]
        read = {track for move in moves for track in move.tracks_read}
        read &= {track for move in moves for track in move.tracks_changed}
        self.approachable = _approachable(rules, moves)
        followed = read | {track for track, _ in self.approachable}
        self._followed = [n for n, name in enumerate(rules.tracks) if name in followed]
        self._names = list(rules.tracks)
        self._moved: dict[tuple[int, int, Offer], list[int]] = {}
        self._ranges = [
            range(
                min(t.start, t.max or 0, 0) - _HORIZON if t.min is None else t.min,
                max(t.start, t.min or 0, 0) + _HORIZON + 1 if t.max is None else t.max + 1,
            )
            for t in rules.tracks.values()
        ]
        self._surveys = [
            (survey, varied_inputs(survey.move, any_inputs=any_inputs), self._key(survey.move))
            for survey in surveys
        ]
        self._offers_at: dict[tuple[str, object], list[Offer]] = {}
        with suppress(LimitError):
            if read or not self._is_a_race() or not self._dash_to_every_ending():
                self._search()
            self.finished = True

    @property
    def complete(self) -> bool:
        return self.finished and self.bounded

    @property
    def possible(self) -> set[str]:
        """The endings that have been reached, alone or with others."""
        return {name for result in set(self.endings.values()) for name in result.split("+")}

    def position(self, state: Values) -> dict[str, int]:
        return {self._names[n]: state[n] for n in self._followed}

    def followed_changes(self, way: Way) -> dict[str, int]:
        changes = {self._names[n]: way.changes[n] + way.afterwards[n] for n in self._followed}
        return {name: change for name, change in changes.items() if change}

    def leading_to(self, goals: Iterable[Values]) -> set[Values]:
        """The states from which some dice and some play get to one of `goals`."""
        found, sources = set(goals), self.sources
        waiting = list(found)
        while waiting:
            fresh = sources.get(waiting.pop(), set()) - found
            found |= fresh
            waiting += fresh
        return found

    @cached_property
    def sources(self) -> dict[Values, set[Values]]:
        """For each state, those that are one move before it."""
        sources: dict[Values, set[Values]] = {}
        for state, turns in self.turns.items():
            for turn in turns:
                for target in turn.targets:
                    sources.setdefault(target, set()).add(state)
        return sources

    def _search(self) -> None:
        met, waiting = {self.start}, deque([self.start])
        while waiting:
            state = waiting.popleft()
            for target in (target for target in self._next(state) if target not in met):
                met.add(target)
                if ending := tracking.ending_at(self.rules, target):
                    self.endings[target] = ending
                elif all(target[n] in self._ranges[n] for n in self._followed):
                    waiting.append(target)
                else:
                    self.bounded = False

    def _is_a_race(self) -> bool:
        """Whether tracks only ever near their endings, so that no state is special."""
        sides = sides_with_endings(self.rules)
        ways = [way for offer in self._offers(self.start) for way in offer.ways]
        moves = {
            (n, part[n] > 0) for w in ways for part in w.steps for n in self._followed if part[n]
        }
        one_way = len(moves) == len({n for n, _ in moves})
        return one_way and all((self._names[n], 1 if up else -1) in sides for n, up in moves)

    def _dash_to_every_ending(self) -> bool:
        """Go as straight as may be for each, which spares a race the search if it finds them."""
        sides = sides_with_endings(self.rules)
        for (name, sign), wanted in sides.items():
            place, state = self._names.index(name), self.start
            while wanted not in self.possible:
                nearer = {t for t in self._next(state) if sign * t[place] > sign * state[place]}
                ends = {t: end for t in nearer if (end := tracking.ending_at(self.rules, t))}
                self.endings |= ends
                if not nearer - ends.keys():
                    break
                state = max(sorted(nearer - ends.keys()), key=partial(_directness, state, place))
        return self.possible == set(sides.values())

    def _next(self, state: Values) -> Iterator[Values]:
        if state not in self.turns:
            self.turns[state] = [Turn(o, self._targets(state, o)) for o in self._offers(state)]
        return (target for turn in self.turns[state] for target in turn.targets)

    def _key(self, move: Move) -> Callable[[Values], object]:
        read = [n for n in self._followed if self._names[n] in move.tracks_read]
        return itemgetter(*read) if read else lambda _: None

    def _offers(self, state: Values) -> Iterator[Offer]:
        for survey, varied, key_of in self._surveys:
            key = survey.move.name, key_of(state)
            if key not in self._offers_at:
                self._offers_at[key] = list(dict.fromkeys(survey.offers(state, varied)))
                self.offers.update(dict.fromkeys(self._offers_at[key]))
            yield from self._offers_at[key]

    def _targets(self, state: Values, offer: Offer) -> list[Values]:
        count = len(offer.ways)
        self._allowance.spend(10 + len(state) + count * (2 + len(state) // 4))
        columns = [[value] * count for value in state]
        for n in self._followed:
            if (key := (n, state[n], offer)) not in self._moved:
                self._allowance.spend(count)
                track = self.rules.tracks[self._names[n]]
                self._moved[key] = [
                    tracking.moved(
                        track, tracking.moved(track, state[n], way.changes[n]), way.afterwards[n]
                    )
                    for way in offer.ways
                ]
            columns[n] = self._moved[key]
        return list(zip(*columns, strict=True)) if columns else [state] * count


def _directness(state: Values, place: int, target: Values) -> tuple[float, int]:
    steps = [abs(after - before) for before, after in zip(state, target, strict=True)]
    return steps[place] / sum(steps), steps[place]


def varied_inputs(move: Move, *, any_inputs: bool) -> tuple[Input, ...]:
    """The inputs that a player decides, and with `any_inputs` all that bear on the tracks."""
    bearing = bearing_on(move, effect_expressions(move)) if any_inputs and move.effects else ()
    return tuple(
        one for one in move.inputs if one.chosen or one.tracks or f"input.{one.name}" in bearing
    )


def has_flows(rules: Rules) -> bool:
    """Whether some move has an order of play, which can move tracks by rules of its own."""
    return any(move.flow != "split" for move in rules.moves.values())


def sides_with_endings(rules: Rules) -> dict[tuple[str, int], str]:
    """Each ending, by its track and the sign of a change that brings it nearer."""
    return {
        (name, sign): ending
        for name, track in rules.tracks.items()
        for ending, sign in ((track.at_min, -1), (track.at_max, 1))
        if ending
    }


def _approachable(rules: Rules, moves: Iterable[Move]) -> set[tuple[str, int]]:
    """Those sides that some amount could move toward, going by its bounds alone."""
    found = set()
    for move in moves:
        names = vocabulary_of(move, rules.values, rules.tracks, "after")
        for way in (way for effect in move.effects for way in effect.ways):
            for track, amount in way:
                low, high, *_ = names.span(amount)
                found |= {(track, sign) for sign, end in ((-1, low), (1, high)) if sign * end > 0}
    return found & sides_with_endings(rules).keys()
