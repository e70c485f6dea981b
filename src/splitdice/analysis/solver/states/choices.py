"""The choices that a story gives its player at every state, cut down to what bears on an aim."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from splitdice.analysis.roll import options as rolled
from splitdice.analysis.roll.general import Again
from splitdice.analysis.roll.outcomes import Method, choices
from splitdice.analysis.roll.playing import Playing, Tactics
from splitdice.analysis.roll.weights import Weighted
from splitdice.analysis.solver.arithmetic import FLOATS, Arithmetic, Numbers
from splitdice.analysis.solver.earning import Earnings
from splitdice.analysis.solver.states.axes import Indices, Mask
from splitdice.analysis.solver.states.contexts import Probes
from splitdice.analysis.solver.states.shifts import Displacement, Offer, live_tracks
from splitdice.analysis.solver.states.survey import Setting, Survey, Surveyor, wishes_of
from splitdice.analysis.solver.states.turns import Throw, Turn
from splitdice.dice.leans import LEANS, Lean
from splitdice.mechanics.resolve import Situation
from splitdice.mechanics.tracking import Values

Throws: TypeAlias = Sequence[Weighted[frozenset[Offer | Again]]]

_SLAB = 500_000


class Pick(NamedTuple):
    shift: Displacement
    success: bool


class Choosing(Surveyor[Throws]):
    """A player who decides everything. Successes are told apart only if `successes` count."""

    def __init__(
        self,
        playing: Playing,
        earnings: Earnings,
        most_states: int | None = None,
        *,
        successes: bool,
    ) -> None:
        super().__init__(playing, earnings, most_states)
        self.counts_successes = successes

    def probes_of(self, tactics: Tactics) -> Probes:
        chosen = [one.name for one in tactics.open_inputs]
        return Probes(self.rules, tactics.move, wishes_of(tactics), chosen)

    def situations(self, tactics: Tactics, values: Values) -> Iterable[Situation]:
        return tactics.situations(values)

    def weigh(self, tactics: Tactics, now: Situation) -> Method[Throws]:
        # A lean only names an option, so it is left out where it would not be read anyway.
        scores_leans = any(effect.lean for effect in now.move.effects) or now.move.is_split_roll

        def key(option: rolled.Candidate) -> Offer:
            reading = option.resolution.reading
            lean = reading.lean if scores_leans else None
            return Offer(self.shift(option), reading.success and self.counts_successes, lean)

        reads = self.changes_read + ["success"] * self.counts_successes + ["lean"] * scores_leans
        return choices(now, key, reads)

    def shifts_in(self, weighed: Throws) -> Iterable[Displacement]:
        return {offer.shift for offer in _offers(weighed)}


class Slab(NamedTuple):
    """The states, among some, that have one turn."""

    turn: Turn
    columns: Indices | slice
    allowed: Mask | None


class Choices:
    """Its tables have a row for each of `options`, and a column for each of some states."""

    def __init__(self, choosing: Choosing, survey: Survey) -> None:
        self.choosing, self.grid, self.contexts, self._context_of = choosing, *survey
        settings: dict[tuple[str, Hashable], dict[Setting, None]] = {}
        for roll, allowed in self.contexts:
            settings.setdefault(roll, {}).update(dict.fromkeys(allowed))
        self.moves = [move for move, _ in settings]
        self.settings = [list(found) for found in settings.values()]
        """For each of `turns`: the name of its move, and what sets up each of its openings."""
        throws = [[choosing.weighed[roll, one] for one in ones] for roll, ones in settings.items()]
        self._offers = {offer for turn in throws for one in turn for offer in _offers(one)}
        self._number_options(throws)
        self.turns = [self._turn(openings) for openings in throws]
        numbers = {roll: number for number, roll in enumerate(settings)}
        self._turn_of: Indices = np.array([numbers[roll] for roll, _ in self.contexts])
        self._allowed = [self._allowed_in(number) for number in range(len(self.turns))]

    @property
    def plain(self) -> bool:
        """Whether every state has the same one throw."""
        return len(self.turns) == 1 and self.turns[0].single

    @property
    def comparisons(self) -> int:
        """The work of deciding at every state."""
        if self._context_of is None:
            return self.grid.size * self.turns[0].size
        counts = np.bincount(self._turn_of[self._context_of], minlength=len(self.turns)).tolist()
        return sum(count * turn.size for count, turn in zip(counts, self.turns, strict=True))

    @cached_property
    def states(self) -> Indices:
        return np.arange(self.grid.size)

    @cached_property
    def targets(self) -> NDArray[np.int32]:
        """Where each option leads from every state. One that is not on offer leads nowhere."""
        targets = self.grid.targets[self.rows]
        if self._context_of is None:
            return targets
        return np.where(self.offered(self.states), targets, self.states.astype(np.int32))

    def state_at(self, values: Values, phase: int = 0) -> int | None:
        """The state with these values, unless a track that is read and never moved is elsewhere."""
        grid = self.grid
        for track, value, start in zip(grid.rules.tracks, values, grid.origin, strict=True):
            if value != start and track in self.choosing.read and track not in grid.tracks:
                return None
        return grid.state_at(values, phase)

    def offered(self, states: Indices) -> Mask:
        return self._offered[:, self.context_at(states)]

    def context_at(self, states: Indices) -> Indices:
        return (
            np.zeros(len(states), np.intp) if self._context_of is None else self._context_of[states]
        )

    def best(self, worth: Numbers, states: Indices, arithmetic: Arithmetic = FLOATS) -> Numbers:
        found = np.empty(len(states), worth.dtype)
        for turn, columns, allowed in self.parts(states):
            found[columns] = turn.best(worth[:, columns], allowed, arithmetic)
        return found

    def shares(self, wishes: Numbers, states: Indices, arithmetic: Arithmetic = FLOATS) -> Numbers:
        """The chance that each option is taken, by a player who decides for the most `wishes`."""
        found = arithmetic.zeros(wishes.shape)
        for turn, columns, allowed in self.parts(states):
            play = turn.play(wishes[:, columns], allowed, arithmetic)
            found[:, columns] = play.mass[: len(found)]
        return found

    def safe(self, fine: Mask, states: Indices) -> Mask:
        """Whether a player can be sure to take an option that is `fine`."""
        found = np.empty(len(states), bool)
        for turn, columns, allowed in self.parts(states):
            found[columns] = turn.safe(fine[:, columns], allowed)
        return found

    def usable(self, fine: Mask, states: Indices) -> Mask:
        """The options that such a player has some chance to take."""
        found = np.empty(fine.shape, bool)
        for turn, columns, allowed in self.parts(states):
            found[:, columns] = turn.usable(fine[:, columns], allowed)
        return found

    def parts(self, states: Indices) -> Iterator[Slab]:
        """The states by turn, in slabs that fit in the processor's cache."""
        contexts = self.context_at(states)
        groups: list[tuple[int, Indices | None]] = [(0, None)]
        if len(self.turns) > 1:
            turns = self._turn_of[contexts]
            order = np.argsort(turns, kind="stable")
            present, firsts = np.unique(turns[order], return_index=True)
            groups = list(zip(present.tolist(), np.split(order, firsts[1:]), strict=False))
        for number, members in groups:
            turn, allowed = self.turns[number], self._allowed[number]
            width = 1 + _SLAB // turn.size
            for first in range(0, len(states if members is None else members), width):
                slab = slice(first, first + width)
                columns = slab if members is None else members[slab]
                yield Slab(
                    turn, columns, None if allowed is None else allowed[:, contexts[columns]]
                )

    def leans(self, shift: Displacement) -> tuple[Lean, ...]:
        """The leans that can make `shift`."""
        return tuple(lean for lean in LEANS if (lean, shift) in self._made)

    def harmless(self, shift: Displacement) -> bool:
        """Whether `shift` brings no ending nearer, wherever the tracks stand."""
        return not live_tracks(self.grid.rules, [shift])

    @cached_property
    def examples(self) -> Indices:
        """A state of each context."""
        found = np.zeros(len(self.contexts), np.intp)
        if self._context_of is not None:
            found[self._context_of] = self.states
        return found

    @cached_property
    def _offered(self) -> Mask:
        return self.usable(np.ones((len(self.options), len(self.contexts)), bool), self.examples)

    @cached_property
    def _made(self) -> set[tuple[Lean | None, Displacement]]:
        return {(offer.lean, offer.shift.only(self.grid.tracks)) for offer in self._offers}

    def _with_gifts(self, option: Pick) -> Weighted[Pick]:
        return self.choosing.gifts.by(
            lambda gift: Pick(option.shift.then(dict(gift)).only(self.grid.tracks), option.success)
        )

    def _number_options(self, turns: list[list[Throws]]) -> None:
        tracks = self.grid.tracks
        plain = {offer: Pick(offer.shift.only(tracks), offer.success) for offer in self._offers}
        self._undominated: dict[frozenset[Offer | Again], frozenset[Pick]] = {}
        for menu in {m for turn in turns for one in turn for throw in one for m in throw.weights}:
            found = {plain[entry] for entry in menu if isinstance(entry, Offer)}
            kept = (one for one in found if one.success or (one.shift, True) not in found)
            self._undominated[menu] = frozenset(kept)
        self._gifted = {
            one: self._with_gifts(one)
            for one in frozenset[Pick]().union(*self._undominated.values())
        }
        rows = {shift: row for row, shift in enumerate(self.grid.shifts)}
        # Ties go to the later option, and waiting must lose them or it could go on for ever.
        self.options = sorted(
            {option for gifted in self._gifted.values() for option in gifted.weights},
            key=lambda option: (not option.shift.still, rows[option.shift], option.success),
        )
        self.rows: Indices = np.array([rows[option.shift] for option in self.options])
        """Each option's row among the grid's shifts."""
        self.still: Mask = np.array([option.shift.still for option in self.options])
        self.successes: Mask = np.array([option.success for option in self.options])

    def _turn(self, openings: list[Throws]) -> Turn:
        """Throws that offer the same come once, however the dice came to them."""
        numbers = {option: number for number, option in enumerate(self.options)}
        distinct: dict[frozenset[tuple[frozenset[int], int]], int] = {}

        def row(throw: Throw) -> int:
            return distinct.setdefault(
                frozenset(throw.weights.items()), len(numbers) + len(distinct)
            )

        @cache
        def entry(option: Pick) -> int:
            gifted = self._gifted[option].by(lambda one: frozenset([numbers[one]]))
            return row(gifted) if len(gifted.weights) > 1 else min(min(gifted.weights))

        firsts = []
        for throws in openings:
            rows: dict[int, int] = {}
            menus: dict[frozenset[Offer | Again], frozenset[int]] = {}
            for place, throw in reversed(list(enumerate(throws))):
                weights = Counter[frozenset[int]]()
                for menu, weight in throw.weights.items():
                    if menu not in menus:
                        again = (rows[one.place] for one in menu if isinstance(one, Again))
                        menus[menu] = frozenset([*map(entry, self._undominated[menu]), *again])
                    weights[menus[menu]] += weight
                rows[place] = row(Weighted.of(weights))
            firsts.append(rows[0])
        return Turn([Weighted.of(dict(throw)) for throw in distinct], firsts, len(numbers))

    def _allowed_in(self, number: int) -> Mask | None:
        """Which openings (rows) of a turn each context may use, or None if all may use all."""
        own, places = (self._turn_of == number).nonzero()[0].tolist(), self.settings[number]
        if all(len(self.contexts[context].settings) == len(places) for context in own):
            return None
        rows = {setting: row for row, setting in enumerate(places)}
        allowed = np.zeros((len(places), len(self.contexts)), bool)
        for context in own:
            allowed[[rows[setting] for setting in self.contexts[context].settings], context] = True
        return allowed


def _offers(throws: Throws) -> set[Offer]:
    menus = {menu for throw in throws for menu in throw.weights}
    return {entry for menu in menus for entry in menu if isinstance(entry, Offer)}
