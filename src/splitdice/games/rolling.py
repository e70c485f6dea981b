"""A move at the table: throw, reroll, keep, place, pick an effect, score."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import Any

from msgspec.structs import replace

from splitdice.dice.die import Dice, ordered, shown, spelled, without
from splitdice.dice.pool import Group, Pool
from splitdice.engine.facts import Audience, Result, Series
from splitdice.engine.game import Game
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import (
    AnyPrompt,
    Choose,
    Foreseen,
    Form,
    Keep,
    Option,
    Place,
    Reroll,
    Throw,
    Urgency,
)
from splitdice.engine.state import Flow, Roll, Seat, State
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.games import arranging
from splitdice.games.effects import reading_menu
from splitdice.games.rerolls import sure_ending
from splitdice.mechanics.decision import Decision
from splitdice.mechanics.keeps import LONGEST_LIST
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import RerollOffer, Situation, Wishes, situation
from splitdice.rulebook.moves import Move
from splitdice.rulebook.schema import Changes
from splitdice.text import counted, listed

_MOST_FORESEEN = 60


class Rolling(Game[Flow]):
    """Anyone may roll whenever the story calls for it. A flow changes the order, sets the move's
    inputs or adds to its effects. It never scores by itself."""

    def prompts(self, state: State[Flow]) -> Iterable[AnyPrompt]:
        for seat in state.rollers:
            yield from self.roll_prompts(state, seat)

    def move_for(self, state: State[Flow], seat: Seat) -> Move:
        """The move as this seat makes it now. Only its bands and effects may differ."""
        return self.move

    def wishes(self, state: State[Flow], seat: Seat) -> Wishes:
        """The inputs that are off their defaults."""
        return {}

    def cut_off(self, state: State[Flow], seat: Seat) -> Changes:
        """What bounds cut off from earlier changes, that joins this roll's."""
        return {}

    def scored(self, pad: Pad[Flow], seat: Seat, roll: Roll, reading: Reading) -> None:
        """The keep has moved the tracks and the dice are off the table."""
        self.check_endings(pad, seat)

    def situation(self, state: State[Flow], seat: Seat) -> Situation:
        roll, move = state.rolls[seat], self.move_for(state, seat)
        values, wishes = self.values(state, seat), self.wishes(state, seat)
        return situation(self.rules, move, values, wishes, roll.rerolls if roll else 0)

    def pool(self, state: State[Flow], seat: Seat) -> Pool:
        return self._fixed_pool or self.situation(state, seat).pool

    @cached_property
    def _fixed_pool(self) -> Pool | None:
        return None if self.move.pool_reads else situation(self.rules).pool

    def groups_in_hand(self, state: State[Flow], seat: Seat) -> tuple[Group, ...]:
        return self.situation(state, seat).pool.groups

    def roll_prompts(
        self, state: State[Flow], seat: Seat, urgency: Urgency = "open"
    ) -> Iterator[AnyPrompt]:
        """The next step of a seat's roll, which is the throw if it has none under way."""
        roll = state.rolls[seat]
        if roll is None:
            yield self.throw(state, seat, urgency)
            return
        now = self.situation(state, seat)
        if roll.rerolling:
            yield self._throw_again(state, seat, roll, now)
        elif not roll.stood and roll.keep is None and (offer := now.reroll_offer(roll.dice)):
            yield self._reroll(state, seat, roll, now, offer)
        elif roll.keep is None:
            yield self.keep(state, seat, roll, now)
        elif roll.placed is None:
            yield self._place(state, seat, roll, now)
        else:
            yield self._effect_choice(state, seat, roll, now)

    def throw(self, state: State[Flow], seat: Seat, urgency: Urgency = "open") -> Throw:
        return _throw(self, seat, urgency, self.pool(state, seat), self.shown_dice(state, seat)[1])

    def thrown(self, seat: Seat, pad: Pad[Flow], dice: Dice) -> None:
        pad.state = pad.state.with_roll(seat, Roll(dice))

    def keep(self, state: State[Flow], seat: Seat, roll: Roll, now: Situation) -> Keep:
        count, required = now.keep_count(len(roll.dice)), now.required_keeps(roll.dice)
        what = ("card", "cards") if self._are_cards(roll.dice) else ("die", "dice")
        verb = "Keep" if now.fresh.size or not roll.dice or now.move.bands else "Pick"
        return Keep(
            id="keep",
            seat=seat,
            text=f"{verb} {counted(count, *what)}",
            waiting=_waiting(now),
            decision=Decision("keep", now, roll.dice),
            pool=now.pool.showing(roll.dice),
            dice=roll.dice,
            count=count,
            keeps=now.listed_keeps(roll.dice),
            listed_only=0 < len(required) <= LONGEST_LIST,
            describe=partial(self._keep_option, state, seat, now, roll.dice),
            foresee=lambda option: self.foreseen(
                state, seat, roll, now.readings(roll.dice, *option.dice)
            ),
            then=partial(self.kept, seat),
        )

    def kept(self, seat: Seat, pad: Pad[Flow], keep: Dice) -> None:
        roll = replace(pad.state.rolls[seat] or Roll(keep), keep=keep)
        pad.state = pad.state.with_roll(seat, roll)
        now = self.situation(pad.state, seat)
        if keep not in (now.required_keeps(roll.dice) or [keep]):
            raise IllegalMoveError(f"The rules do not allow {spelled(keep)} here. Keep other dice.")
        if not now.move.slots:
            self._placed(pad, seat, roll, now.read(roll.dice, keep))

    def declining(self, seat: Seat) -> Form:
        """The way out of a roll that someone else has asked for."""
        return side_action(
            "decline", seat, "Decline to roll", lambda pad, _: self.declined(pad, seat)
        )

    def declined(self, pad: Pad[Flow], seat: Seat) -> None:
        self.left(pad, seat)
        pad.tell("declined", "{name} declines to roll.", seat)

    def describe(self, state: State[Flow], seat: Seat, reading: Reading) -> Option:
        """A keep as a list of options shows it."""
        return reading_option(reading)

    def foreseen(
        self, state: State[Flow], seat: Seat, roll: Roll, readings: Iterable[Reading]
    ) -> Iterator[Foreseen]:
        """Where scoring each of these would lead."""
        ways = ((reading, changes) for reading in readings for changes in reading.alternatives)
        for count, (reading, changes) in enumerate(ways):
            if count == _MOST_FORESEEN:
                raise LimitError("There are more ways than a preview follows.")
            yield self.prospect(state, seat, roll, reading, changes)

    def prospect(
        self, state: State[Flow], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> Foreseen:
        """A flow may add to a score, so this takes the very steps that score it."""
        pad = Pad(state, unheard=True)
        self.score(pad, seat, roll, reading, changes)
        return pad.state

    def tell_keep(self, pad: Pad[Flow], seat: Seat, reading: Reading, changes: Changes) -> None:
        state, only, result = pad.state, self.confidants(pad.state, seat), result_of(reading)
        band_text = reading.band.text if reading.band else ""
        if only is not None:
            wording = "{name} gets {result}. {story}"
            pad.tell("result", wording, seat, kind="keep", result=result, story=band_text)
            band_text = ""
        details = [result, self.describe(state, seat, reading).detail]
        if reading.placed:
            details.insert(0, arranging.placed_text(self.move.slots, reading.placed))
        if self.rules.shown_tracks and (state.is_tracked(seat) or self.felt(state, seat, changes)):
            details.append(self.happening(state, seat, changes))
        pad.tell(
            "kept",
            "{name} keeps {dice}: {details}. {story}"
            if self.move.keep
            else "{name} gets {details}. {story}",
            seat,
            kind="keep",
            dice=reading.keep,
            only=only,
            result=result,
            details=Series(tuple(details)),
            story=Series((band_text, *reading.texts), " "),
        )

    def _are_cards(self, dice: Dice) -> bool:
        return bool(dice) and all(die.colour in self.rules.card_groups for die in dice)

    def _keep_option(
        self, state: State[Flow], seat: Seat, now: Situation, dice: Dice, keep: Dice
    ) -> Option:
        if now.move.slots:
            return Option(spelled(keep), shown(keep), dice=(keep,))
        return self.describe(state, seat, now.read(dice, keep))

    def _reroll(
        self, state: State[Flow], seat: Seat, roll: Roll, now: Situation, offer: RerollOffer
    ) -> Reroll:
        assert now.move.reroll
        keeps, picks = now.listed_keeps(roll.dice), now.move.reroll.pick and bool(offer.free)

        def standing() -> Iterator[Reading]:
            return (reading for keep in keeps for reading in now.readings(roll.dice, keep))

        stand = Option("stand", "Stand", words=("no", "keep", "pass"))
        if len(keeps) == 1 and not now.move.slots:
            only = self.describe(state, seat, next(standing()))
            stand = replace(only, key=stand.key, label=stand.label, words=stand.words)

        def again(picked: Dice) -> Option:
            key = "reroll" if picked == offer.free else f"reroll {spelled(picked)}"
            label = "Reroll" if picked == offer.free else f"Reroll {shown(picked)}"
            pool = now.again().pool.less(without(roll.dice, picked))
            return Option(
                key, label if offer.most else "Reroll", f"roll {pool}", ("yes", "push", "again")
            )

        def picked_by(text: str) -> Dice:
            return arranging.read_reroll(text, offer, now.pool, picks=picks)

        def answered(pad: Pad[Flow], key: str) -> None:
            if key == stand.key:
                pad.state = pad.state.with_roll(seat, replace(roll, stood=True))
                return
            staying = without(roll.dice, picked_by(key))
            pad.state = pad.state.with_roll(
                seat, Roll(staying, rerolls=roll.rerolls + 1, rerolling=True)
            )
            wording = (
                "{name} rerolls, and {dice} stays."
                if len(staying) == 1
                else "{name} rerolls, and {dice} stay."
            )
            who, only = self.shown_dice(state, seat)
            pad.tell(
                "rerolled", wording if staying else "{name} rerolls.", who, dice=staying, only=only
            )

        def foresee(option: Option) -> Iterator[Foreseen]:
            if option is stand:
                return self.foreseen(state, seat, roll, standing())
            staying = without(roll.dice, picked_by(option.key))
            return sure_ending(now, staying) if self.move.is_one_roll else iter(())

        some = f"up to {offer.most}" if offer.most else "any"

        return Reroll(
            id="reroll",
            seat=seat,
            text=f"Reroll {some} of these dice, or stand" if picks else "Reroll, or stand",
            waiting=_waiting(now),
            decision=Decision("reroll", now, roll.dice),
            pool=now.pool,
            dice=roll.dice,
            free=offer.free,
            picks=picks,
            most=offer.most or 0,
            options=(again(offer.lowest), stand),
            read=lambda text: again(picked_by(text)),
            foresee=foresee,
            then=answered,
        )

    def _throw_again(self, state: State[Flow], seat: Seat, roll: Roll, now: Situation) -> Throw:
        def landed(pad: Pad[Flow], dice: Dice) -> None:
            pad.state = pad.state.with_roll(
                seat, Roll(ordered(roll.dice + dice), rerolls=roll.rerolls)
            )

        pool = now.pool.less(roll.dice)
        return Throw(
            id="roll",
            seat=seat,
            text=f"Roll {pool} again",
            label="Roll",
            waiting=_waiting(now),
            pool=pool,
            only=self.shown_dice(state, seat)[1],
            then=landed,
        )

    def _place(self, state: State[Flow], seat: Seat, roll: Roll, now: Situation) -> Place:
        keep, slots = roll.keep or (), now.move.slots

        def reading_of(text: str) -> Reading:
            placed = arranging.read_placed(text, slots, keep, now.pool.showing(keep))
            if not (reading := now.read(roll.dice, keep, placed)).alternatives:
                raise IllegalMoveError(
                    "The rules do not allow that here. Place the dice otherwise."
                )
            return reading

        def option(reading: Reading) -> Option:
            key = arranging.placed_text(slots, reading.placed)
            return replace(self.describe(state, seat, reading), key=key, label=key, dice=())

        few = islice(now.readings(roll.dice, keep), LONGEST_LIST)
        return Place(
            id="place",
            seat=seat,
            text=f"Put a die on {listed(slots)}",
            waiting=_waiting(now),
            follows_keep=True,
            decision=Decision("place", now, roll.dice, keep=keep),
            pool=now.pool,
            dice=keep,
            slots=slots,
            options=tuple(map(option, few)),
            read=lambda text: option(reading_of(text)),
            foresee=lambda picked: self.foreseen(state, seat, roll, [reading_of(picked.key)]),
            then=lambda pad, key: self._placed(pad, seat, roll, reading_of(key)),
        )

    def _placed(self, pad: Pad[Flow], seat: Seat, roll: Roll, reading: Reading) -> None:
        if len(reading.alternatives) == 1:
            self.score(pad, seat, roll, reading, reading.alternatives[0])
        else:
            pad.state = pad.state.with_roll(seat, replace(roll, placed=reading.placed))

    def _effect_choice(self, state: State[Flow], seat: Seat, roll: Roll, now: Situation) -> Choose:
        reading = now.read(roll.dice, roll.keep or (), roll.placed or ())
        options, by_key = reading_menu(self, state, seat, now, reading, self.cut_off(state, seat))
        what = "the roll" if now.move.groups else now.move.title
        return Choose(
            id="effect",
            seat=seat,
            text=f"Choose what {shown(reading.keep) or what} does",
            waiting=_waiting(now),
            follows_keep=bool(roll.dice),
            decision=Decision("effect", now, roll.dice, keep=roll.keep, placed=roll.placed),
            options=options,
            foresee=lambda one: [self.prospect(state, seat, roll, reading, by_key[one.key])],
            then=lambda pad, key: self.score(pad, seat, roll, reading, by_key[key]),
        )

    def score(
        self, pad: Pad[Flow], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> None:
        if not pad.unheard:
            self.tell_keep(pad, seat, reading, changes)
        pad.state = pad.state.with_roll(seat, None)
        self.change(pad, seat, changes)
        if reading.afterwards:
            self.change(pad, seat, reading.afterwards)
        self.scored(pad, seat, roll, reading)


@lru_cache(maxsize=512)
def _throw(game: Rolling[Any], seat: Seat, urgency: Urgency, pool: Pool, only: Audience) -> Throw:
    """Cached because every position offers one to each idle seat."""
    return Throw(
        id="roll",
        seat=seat,
        text=f"{pool.verb.title()} {pool}",
        label=pool.verb.title(),
        urgency=urgency,
        waiting=f"to {pool.verb}",
        pool=pool,
        only=only,
        then=partial(game.thrown, seat),
    )


def _waiting(now: Situation) -> str:
    """The same words all through a roll, since a question that is asked says something of it."""
    return "to keep" if now.move.keep else "to decide"


def result_of(reading: Reading) -> Result:
    band = reading.band.name if reading.band else None
    return Result(reading.total, reading.hits, band, reading.success)


@lru_cache(maxsize=512)
def reading_option(reading: Reading) -> Option:
    return Option(
        key=spelled(reading.keep),
        label=shown(reading.keep),
        detail=reading.meaning,
        dice=(reading.keep,),
        total=reading.total,
        hits=reading.hits,
        lean=reading.lean,
        band=reading.band.name if reading.band else None,
        success=reading.success,
    )
