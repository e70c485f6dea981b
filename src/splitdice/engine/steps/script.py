"""A move, run a step at a time: who makes the next, what it knows, and what it leaves behind."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from splitdice.dice.die import Dice
from splitdice.dice.pool import Pool
from splitdice.engine.steps.holdings import (
    Holding,
    holding_scope,
    sharing,
    start_holding,
    with_hands,
)
from splitdice.mechanics import tracking
from splitdice.mechanics.reading import Known
from splitdice.mechanics.resolve import Resolution, Situation, Wishes, readings, situation
from splitdice.rulebook.expressions import pools
from splitdice.rulebook.expressions.pools import Faces
from splitdice.rulebook.expressions.tree import Expr, Scope, kept, name
from splitdice.rulebook.moves import OTHER, Move, blanks_of
from splitdice.rulebook.rules import Rules

Side: TypeAlias = Literal[0, 1]
MOVER: Side = 0
COUNTERPART: Side = 1
_SIDES: dict[str, tuple[Side, ...]] = {
    "self": (MOVER,),
    "gm": (MOVER,),
    "other": (COUNTERPART,),
    "both": (MOVER, COUNTERPART),
}
_OF_A_HOLDING = ("track.", "hand.", OTHER)


class Pair(NamedTuple):
    """What the mover and the counterpart hold."""

    mover: Holding
    counterpart: Holding
    playing: bool = True
    """False if the counterpart is retired, or the GM stands in."""


class Making(NamedTuple):
    """A move under way. It holds only what something later reads."""

    place: int = 0
    """The step reached, which is past the last once the move has ended."""
    notes: Known = ()
    """What is read of earlier steps, as the mover reads it."""
    changes: Known = ()
    """The move's changes so far, before any clamping."""
    result: Known = ()
    is_banded: bool = False
    """Whether the result is that of a step with bands."""
    carried: Known = ()
    """What bounds cut off from the last step's changes to the mover's tracks, if it carries."""


class Made(NamedTuple):
    """What one side made of a step, as that side reads it."""

    changes: tuple[tuple[str, int], ...]
    swaps: tuple[tuple[str, Faces, Faces], ...]
    """For some hands, what leaves and what joins. So both sides can change one at once."""
    notes: Known
    result: Known


class Script:
    """Any expressions that are `asked` can be read when the move ends, and those that are `watched`
    at any step."""

    def __init__(
        self, rules: Rules, move: Move, asked: Sequence[Expr] = (), watched: Sequence[Expr] = ()
    ) -> None:
        self.rules, self.move, self.steps = rules, move, move.every_step
        at_the_end = [move.again, *asked]
        # A table asks again and again within one answer and its previews.
        self.scope, self._situation = lru_cache(64)(self._scope), lru_cache(64)(self._set_up)
        self._reads_only_tracks = move.is_one_roll and not watched
        self._blanks = blanks_of([*move.expressions(), *at_the_end, *watched])
        own = holding_scope(rules, start_holding(rules))
        self._held = (*own, *(OTHER + key for key in own))
        self._by_both = tuple(f"step.{step.name}." for step in move.steps if step.by == "both")
        read = {key for expr in at_the_end for key in expr.names}
        self._counted = sorted(key for key in read if key.startswith("change."))
        self._result = sorted(
            k for k in read if not k.startswith((*_OF_A_HOLDING, "step.", "change."))
        )
        self._read_after: list[list[str]] = []
        read |= {key for expr in watched for key in expr.names}
        for step in reversed(self.steps):
            keys = {key.removeprefix(OTHER) for key in read}
            self._read_after.insert(0, sorted(key for key in keys if key.startswith("step.")))
            read |= {key for expr in step.expressions() for key in expr.names}

    def is_offered(self, pair: Pair) -> bool:
        test = self.move.test
        return bool(
            test.run(self.scope(Making(), pair, MOVER)) if test.fixed is None else test.fixed
        )

    def begin(self, pair: Pair) -> Making:
        return self.onward(Making(), pair)

    def has_ended(self, making: Making) -> bool:
        return making.place == len(self.steps)

    def sides(self, making: Making, pair: Pair) -> tuple[Side, ...]:
        """Those from whose side the step is made. The GM makes one from the mover's."""
        step = self.steps[making.place]
        if step is self.move or step.test.fixed:
            return _SIDES[step.by]
        return tuple(s for s in _SIDES[step.by] if step.test.run(self.scope(making, pair, s)))

    def _scope(self, making: Making, pair: Pair, side: Side) -> dict[str, Any]:
        """What a side knows between steps. It is shared, so copy it to change it."""
        own, theirs = pair[:2] if side == MOVER else pair[1::-1]
        scope = self._blanks.copy()
        held = (*readings(own.values), *own.hands, *readings(theirs.values), *theirs.hands)
        scope.update(zip(self._held, held, strict=True))
        scope["other.playing"] = int(pair.playing or side == COUNTERPART)
        scope["rerolls"] = 0
        for key, value in making.notes:
            scope[key if side == MOVER else self._turned(key)] = value
        return scope

    def situation(
        self, making: Making, pair: Pair, side: Side, wishes: Wishes, rerolls: int = 0
    ) -> Situation:
        return self._situation(making, pair, side, (*wishes.items(),), rerolls)

    def _set_up(
        self, making: Making, pair: Pair, side: Side, wishes: Known, rerolls: int
    ) -> Situation:
        step = self.steps[making.place]
        beside = None if self._reads_only_tracks else self.scope(making, pair, side)
        return situation(self.rules, step, pair[side].values, dict(wishes), rerolls, beside)

    def thrown(self, pair: Pair, side: Side, now: Situation, dice: Dice) -> Pair:
        """Cards leave their hand at once, so that the other side cannot draw them too."""
        if not (drawn := now.drawn(dice)):
            return pair
        return self._with(pair, side, with_hands(self.rules, pair[side], drawn))

    def reads(self, place: int) -> list[Expr]:
        """All of a step's own names on which `made` depends."""
        step = self.steps[place]
        keys = [key for _, key in self._noted(place)] + self._result_of(place)
        changed = (f"change.{track}" for e in step.effects for way in e.ways for track, _ in way)
        puts = (part for e in step.effects for _, dice in e.puts for part in (dice, e.test))
        every = kept(*(group.name for group in step.groups))
        return [*(_own(key, every) for key in (*keys, *changed)), *puts]

    def made(self, making: Making, now: Situation, scope: Scope, option: Resolution) -> Made:
        """`scope` is the option's."""
        swaps = []
        for hand, faces in option.reading.puts:
            key = f"{OTHER}hand.{hand[len(OTHER) :]}" if hand.startswith(OTHER) else f"hand.{hand}"
            held = option.reading.scope.get(key, now.known[key])
            swaps.append((hand, pools.less(held, faces), pools.less(faces, held)))
        return Made(
            tuple(sorted(option.all_changes.items())),
            tuple(swaps),
            tuple([(later, _value(scope, key)) for later, key in self._noted(making.place)]),
            tuple([(key, scope[key]) for key in self._result_of(making.place)]),
        )

    def after(self, making: Making, pair: Pair, made: Mapping[Side, Made]) -> tuple[Making, Pair]:
        """The step's changes apply together, and the move goes on to the next step that is made."""
        step, changes = self.steps[making.place], self.changes(made)
        before, own = pair.mover.values, tracking.combined(changes[MOVER], dict(making.carried))
        for side, some in ((MOVER, own), (COUNTERPART, changes[COUNTERPART])):
            if some:
                values = tracking.after(self.rules, pair[side].values, some)
                pair = self._with(pair, side, Holding(values, pair[side].hands))
        carried: Known = ()
        if step.carries:
            moves = zip(self.rules.tracks, before, pair.mover.values, strict=True)
            carried = tuple((t, cut) for t, was, now in moves if (cut := was + own.get(t, 0) - now))
        for side, hand, faces in self.refilled(pair, made):
            most = self.rules.hands[hand].max
            pair = self._with(
                pair, side, with_hands(self.rules, pair[side], [(hand, faces[-most:])])
            )
        later = self._read_after[making.place]
        notes = [note for note in making.notes if note[0].removeprefix(OTHER) in later]
        for side, one in made.items():
            notes += one.notes if side == MOVER else [(self._turned(k), v) for k, v in one.notes]
        counted = Counter(dict(making.changes))
        for key in self._counted:
            track = key.removeprefix("change.")
            is_theirs = track not in self.rules.tracks
            counted[key] += changes[is_theirs].get(track[len(OTHER) :] if is_theirs else track, 0)
        result, is_banded = making.result, making.is_banded
        makers = made.get(COUNTERPART if step.by == "other" else MOVER)
        if makers and self._result and (step.bands or not is_banded):
            result, is_banded = makers.result, bool(step.bands)
        making = Making(
            making.place + 1, (*sorted(notes),), (*counted.items(),), result, is_banded, carried
        )
        return self.onward(making, pair), pair

    def changes(self, made: Mapping[Side, Made]) -> tuple[dict[str, int], dict[str, int]]:
        """What a step adds to each side's tracks. Shared ones count as the mover's."""
        found: tuple[dict[str, int], dict[str, int]] = {}, {}
        for side, one in made.items():
            for key, change in one.changes:
                track = key if key in self.rules.tracks else key[len(OTHER) :]
                whose = MOVER if self.rules.tracks[track].shared else side ^ (track != key)
                found[whose][track] = found[whose].get(track, 0) + change
        return found

    def refilled(self, pair: Pair, made: Mapping[Side, Made]) -> Iterator[tuple[Side, str, Faces]]:
        """What a step puts in each hand. One that is given too many keeps the highest."""
        held: dict[tuple[Side, str], Faces] = {}
        for side, one in made.items():
            for key, leaving, joining in one.swaps:
                hand = key.removeprefix(OTHER)
                is_theirs = side ^ (hand != key) and not self.rules.hands[hand].shared
                whose = COUNTERPART if is_theirs else MOVER
                before = pair[whose].hands[list(self.rules.hands).index(hand)]
                faces = pools.less(held.get((whose, hand), before), leaving) + joining
                held[whose, hand] = tuple(sorted(faces))
        return ((side, hand, faces) for (side, hand), faces in held.items())

    def result(self, making: Making, pair: Pair) -> Scope:
        """The names of a move that has ended, beside the tracks and hands of `pair`."""
        blank = {"band": "", "lean": "", "kept": (), "left": ()}
        unmade = {key: blank.get(key, 0) for key in (*self._result, *self._counted)}
        return {**self.scope(making, pair, MOVER), **unmade, **dict(making.changes + making.result)}

    def goes_again(self, making: Making, pair: Pair) -> bool:
        again = self.move.again
        return bool(again.run(self.result(making, pair)) if again.fixed is None else again.fixed)

    def onward(self, making: Making, pair: Pair) -> Making:
        """Past any steps that are skipped."""
        while not (self.has_ended(making) or self.sides(making, pair)):
            later = self._read_after[making.place]
            notes = tuple(note for note in making.notes if note[0].removeprefix(OTHER) in later)
            making = making._replace(place=making.place + 1, notes=notes)
        return making

    def _result_of(self, place: int) -> list[str]:
        """Nothing, if a step that is always made will take its place."""
        step = self.steps[place]
        sure = (later for later in self.steps[place + 1 :] if later.test.fixed)
        return [] if any(later.bands or not step.bands for later in sure) else self._result

    def _noted(self, place: int) -> Iterator[tuple[str, str]]:
        """Each key by which something later reads this step, with the step's own key for it."""
        home = f"step.{self.steps[place].name}."
        return ((key, key[len(home) :]) for key in self._read_after[place] if key.startswith(home))

    def _turned(self, key: str) -> str:
        """A note's key as the other side reads it."""
        if key.startswith(OTHER):
            return key[len(OTHER) :]
        return OTHER + key if key.startswith(self._by_both) else key

    def _with(self, pair: Pair, side: Side, holding: Holding) -> Pair:
        if side == MOVER:
            return Pair(holding, sharing(self.rules, pair.counterpart, holding), pair.playing)
        return Pair(sharing(self.rules, pair.mover, holding), holding, pair.playing)


def first_pools(rules: Rules, move: Move) -> Iterator[Pool]:
    """The kinds of dice in each step, as they are where a story starts."""
    script, start = Script(rules, move), start_holding(rules)
    for place in range(len(script.steps)):
        yield script.situation(Making(place), Pair(start, start), MOVER, {}).pool


def _own(key: str, every: Expr) -> Expr:
    part, _, group = key.partition(".")
    if part in ("kept", "left"):
        return Expr(part, (), (group,) if group else every.value, "dice")
    return name(key)


def _value(scope: Scope, key: str) -> Any:
    part, _, group = key.partition(".")
    if part in ("kept", "left"):
        return tuple([die.face for die in scope[part] if die.colour == group])
    return scope.get(key, 0)
