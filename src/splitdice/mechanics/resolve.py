"""A move, resolved. Play offers these options, a preview is one, and analysis weighs them."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import Dice, generator, ordered, without
from splitdice.dice.pool import Pool
from splitdice.dice.typed import read_roll
from splitdice.errors import IllegalMoveError, NotFoundError
from splitdice.mechanics import tracking
from splitdice.mechanics.keeps import LONGEST_LIST, Placed, distinct_keeps, listed_keeps, placements
from splitdice.mechanics.pools import decks_after, pool_of
from splitdice.mechanics.reading import Known, Puts, Reading, read
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import OTHER, Input, Move, Word
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes
from splitdice.text import quoted, unknown

Wishes: TypeAlias = Mapping[str, int | str]
"""What some inputs are set to: a number, the name of a track, or options joined by a plus."""


class Resolution(NamedTuple):
    """One whole option: a keep, with its slots, and one of its alternatives."""

    reading: Reading
    changes: Changes
    after: Values
    """Where the tracks then stand, with the reading's `afterwards` too."""

    @property
    def all_changes(self) -> Changes:
        """All that it adds to the tracks, before any clamping."""
        return tracking.combined(self.changes, self.reading.afterwards)


class RerollOffer(NamedTuple):
    held: Dice
    free: Dice
    """The dice that are rolled again, or that the player picks from."""
    most: int | None = None
    """How many may be picked, if not all."""

    @property
    def lowest(self) -> Dice:
        """As many as may be rolled again, from the lowest up."""
        return ordered(sorted(self.free, key=lambda die: die.face)[: self.most])

    def picks(self, *, any_of_them: bool) -> Iterator[Dice]:
        """Each different set of dice that may be rolled again, the largest first."""
        if not (any_of_them and self.free):
            yield self.free
            return
        for count in range(self.most or len(self.free), 0, -1):
            yield from distinct_keeps(self.free, count)


class Situation(Struct, frozen=True):
    """A step about to be made: all that it depends on but the dice. `situation` makes one."""

    rules: Rules
    move: Move
    values: Values
    known: dict[str, Any]
    """Its inputs, `rerolls`, and what it reads of tracks, hands and earlier steps, by their keys
    in the scope."""

    @property
    def inputs(self) -> dict[str, Any]:
        return {one.name: self.known[f"input.{one.name}"] for one in self.move.inputs}

    @property
    def rerolls(self) -> int:
        return int(self.known["rerolls"])

    @property
    def most_rerolls(self) -> int:
        return max(0, int(self.move.reroll.times.run(self.known))) if self.move.reroll else 0

    @property
    def pool(self) -> Pool:
        """All the dice of this roll. Those that were taken, or stayed, are among them."""
        hands = tuple(self.rules.hands.values()) if self.move.draws else ()
        face_down = self.rules.face_down if hands else frozenset[str]()
        return pool_of(self.move, self._only(self.move.pool_reads), hands, face_down)

    @property
    def fresh(self) -> Pool:
        """What the first throw is of."""
        pool = self.pool
        return pool.less(pool.lying) if pool.lying else pool

    def drawn(self, dice: Dice) -> Puts:
        """What is left of each hand that `dice` were drawn from."""
        return decks_after(self.pool, dice) if self.move.draws else ()

    def reroll_offer(self, dice: Dice) -> RerollOffer | None:
        rule = self.move.reroll
        scope = {**self.known, "kept": dice, "left": ()}
        if rule is None or self.rerolls >= rule.times.run(scope) or not rule.test.run(scope):
            return None
        held = self.held(dice)
        most, free = rule.most.run(scope) if rule.most else limits.DICE, without(dice, held)
        later = self.again().pool
        if most < 1 or (later.size <= len(held) and not later.less(held).size):
            return None
        return RerollOffer(held, free, most if most < len(free) else None)

    def held(self, dice: Dice) -> Dice:
        """Those that a reroll must leave on the table."""
        if not (hold := self.move.reroll and self.move.reroll.hold):
            return ()
        holds = {(group, face.run(self.known)) for group, faces in hold for face in faces}
        return tuple(die for die in dice if (die.colour, int(die.face)) in holds)

    def again(self) -> "Situation":
        """The situation after a reroll. Its `pool.less(staying)` is what is thrown."""
        return replace(self, known={**self.known, "rerolls": self.rerolls + 1})

    def keep_count(self, rolled: int) -> int:
        keep = self.move.keep
        return rolled if keep is None else max(0, min(keep.run(self.known), rolled))

    def keeps(self, dice: Dice) -> Iterable[Dice]:
        """Every distinct keep that is allowed. Many steps keep every die, which needs no search."""
        count = self.keep_count(len(dice))
        if count == len(dice):
            return (dice,)
        return self.required_keeps(dice) or distinct_keeps(dice, count)

    def listed_keeps(self, dice: Dice) -> tuple[Dice, ...]:
        """The keeps worth showing. Any other of the same size is as legal."""
        if required := self.required_keeps(dice):
            return required[:LONGEST_LIST]
        hit = self.move.hit.run(self.known) if self.move.hit else None
        return listed_keeps(dice, self.keep_count(len(dice)), hit, self.move.lists_highest)

    def required_keeps(self, dice: Dice) -> tuple[Dice, ...]:
        """The only keeps allowed. If there are none, nothing is required of this roll."""
        if self.move.require is None:
            return ()
        return _meeting(self.move, self._read_with(dice), dice, self.keep_count(len(dice)))

    def read(self, dice: Dice, keep: Dice, placed: Placed = ()) -> Reading:
        """It has no alternatives if `require` rules it out."""
        left = without(dice, keep) if "left" in self.move.reading_reads else ()
        reading = read(self.move, self._read_with(dice), keep, left, placed)
        return reading.required if reading.required and self.required_keeps(dice) else reading

    def readings(self, dice: Dice, keep: Dice) -> Iterator[Reading]:
        """One for each way that the keep may be placed on the slots."""
        every = (self.read(dice, keep, placed) for placed in placements(keep, len(self.move.slots)))
        return (reading for reading in every if reading.alternatives)

    def resolutions(self, reading: Reading) -> Iterator[Resolution]:
        for changes in reading.alternatives:
            yield Resolution(reading, changes, reading.after(self.rules, self.values, changes))

    def scope(self, dice: Dice, resolution: Resolution) -> Scope:
        """Every name that a question about an option may use."""
        changes = resolution.all_changes
        theirs = {f"change.{OTHER}{name}": 0 for name in self.move.tracks_changed}
        return {
            **resolution.reading.scope,
            **track_scope(self.rules, self.values),
            **self.known,
            **{f"change.{name}": 0 for name in self.rules.tracks},
            **({} if self.move.is_one_roll else theirs),
            **{f"change.{name}": change for name, change in changes.items()},
            "left": without(dice, resolution.reading.keep),
        }

    def _read_with(self, dice: Dice) -> Known:
        """What was drawn has left its hand by the time that a keep is read."""
        known = self._only(self.move.reading_reads)
        if not self.move.draws:
            return known
        return tuple((dict(known) | {f"hand.{h}": cards for h, cards in self.drawn(dice)}).items())

    def _only(self, keys: tuple[str, ...]) -> Known:
        return tuple([(key, self.known[key]) for key in keys if key in self.known])


def situation(
    rules: Rules,
    move: Move | None = None,
    values: Values | None = None,
    wishes: Wishes | None = None,
    rerolls: int = 0,
    beside: Scope | None = None,
) -> Situation:
    """The first move at the tracks' start, unless told otherwise. Inputs are clamped to their
    ranges, and those that no wish names take their defaults. A step reads hands, the counterpart
    and earlier steps from `beside`."""
    move, wishes = move or rules.move(), wishes or {}
    values = tracking.start_values(rules) if values is None else values
    known: dict[str, Any] = track_scope(rules, values) if move.tracks_read else {}
    if beside:
        known |= beside
    known["rerolls"] = 0
    for name in wishes:
        if name not in (names := [one.name for one in move.inputs]):
            raise NotFoundError(unknown("input", name, names))
    for one in move.inputs:
        known[f"input.{one.name}"] = _input_value(one, wishes.get(one.name), known)
        if one.tracks and not move.is_one_roll:
            known[f"picked.{one.name}"] = _picked_track(one, wishes.get(one.name))
    known["rerolls"] = rerolls
    return Situation(rules, move, values, known)


def resolve(situation: Situation, dice: Dice) -> Iterator[Resolution]:
    """Every option that the ordered `dice` offer, once any rerolls are over."""
    for keep in situation.keeps(dice):
        for reading in situation.readings(dice, keep):
            yield from situation.resolutions(reading)


def thrown(situation: Situation, real: str | None, seed: int | None) -> Dice:
    """The dice on the table after a first throw, away from any game in play."""
    fresh = situation.fresh
    dice = fresh.roll(generator(seed)) if real is None else read_roll(real, fresh)
    return ordered(situation.pool.lying + dice)


def track_scope(rules: Rules, values: Values) -> dict[str, int]:
    return dict(zip(_track_keys(*rules.tracks), readings(values), strict=True))


def readings(values: Values) -> Values:
    """The tracks as an expression reads them."""
    far = limits.TRACK_READING
    if values and (min(values) < -far or max(values) > far):
        return tuple(max(-far, min(value, far)) for value in values)
    return values


@lru_cache(maxsize=256)
def _track_keys(*names: str) -> tuple[str, ...]:
    return tuple(f"track.{name}" for name in names)


def input_range(one: Input, scope: Scope) -> tuple[int, int]:
    """The least and the most that a number may be set to. The least wins if they cross."""
    low = one.low.run(scope)
    return low, max(low, one.high.run(scope))


def words_on_offer(one: Input, scope: Scope) -> tuple[list[Word], int]:
    """The options that may be picked, and how many of them are."""
    words = [word for word in one.options if word.test.run(scope)]
    return words, max(0, min(one.pick.run(scope), len(words)))


def _input_value(one: Input, wish: int | str | None, scope: Scope) -> int | str:
    if one.options:
        words, count = words_on_offer(one, scope)
        wanted = set(map(schema_key, str(wish or one.default.run(scope)).split("+")))
        picked = sorted(words, key=lambda word: schema_key(word.name) not in wanted)[:count]
        return "+".join(word.name for word in words if word in picked)
    if isinstance(wish, str) or (one.tracks and wish is None):
        value: int = scope[f"track.{_picked_track(one, wish)}"]
        return value
    low, high = input_range(one, scope)
    value = one.default.run(scope) if wish is None else wish
    return value if one.tracks else max(low, min(value, high))


def _picked_track(one: Input, wish: int | str | None) -> str:
    if not isinstance(wish, str):
        return one.tracks[0]
    for track in one.tracks:
        if schema_key(track) == schema_key(wish):
            return track
    number = f"{one.label} is a number, not {quoted(wish)}."
    raise IllegalMoveError(unknown("choice", wish, one.tracks) if one.tracks else number)


@lru_cache(maxsize=1024)
def _meeting(move: Move, known: Known, dice: Dice, count: int) -> tuple[Dice, ...]:
    def meets(keep: Dice) -> bool:
        left, ways = without(dice, keep), placements(keep, len(move.slots))
        readings = (read(move, known, keep, left, placed).required for placed in ways)
        return any(reading and reading.alternatives for reading in readings)

    return tuple(filter(meets, distinct_keeps(dice, count)))
