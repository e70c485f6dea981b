"""A table's moves, run by the script that analysis runs too."""

from collections.abc import Container, Iterable, Iterator, Mapping
from functools import cached_property, partial, reduce
from itertools import islice
from typing import Any, TypeAlias

from msgspec import Struct
from msgspec.structs import replace

from splitdice.dice.die import Dice, ordered, without
from splitdice.dice.pool import Pool
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import Audience, Series
from splitdice.engine.hands import holding_of, knowers, set_hands
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Option
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.steps.holdings import Holding, sharing, start_holding
from splitdice.engine.steps.script import COUNTERPART, MOVER, Made, Pair, Script, Side
from splitdice.engine.steps.seating import counterparts
from splitdice.engine.steps.underway import Taken, Terms, Underway
from splitdice.games.contests import Contest
from splitdice.games.inputs import Answers, InputForm
from splitdice.games.rolling import Rolling
from splitdice.games.stepping import offers, telling
from splitdice.games.stepping.doing import Doing, involving, put_underway
from splitdice.games.stepping.secrecy import secrecy_of
from splitdice.games.stepping.wording import Words
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Resolution, Situation
from splitdice.mechanics.tracking import combined
from splitdice.rulebook.expressions.tree import Scope
from splitdice.rulebook.moves import OTHER, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes

Frozen: TypeAlias = tuple[tuple[str, Any], ...]


class Inputs(Struct, frozen=True):
    given: BySeat[Frozen] = BySeat()
    """The inputs that are set for the dice that are about to be thrown, by their slot."""
    last: BySeat[Frozen] = BySeat()
    """What each seat set last for a move of one roll, which stands until it sets them again."""
    asked: BySeat[Frozen] = BySeat()
    """Who has been asked to roll, with the inputs that are fixed for them."""
    fixed: BySeat[Frozen] = BySeat()
    """The inputs that an action of the GM's has set for a seat's next roll."""
    used: frozenset[tuple[Seat, str]] = frozenset()
    """The actions that each seat has taken, of those that it has once a roll."""
    contests: BySeat[Contest] = BySeat()
    round: int = 1
    """One more than the times that both sides have shown their dice."""


class Running(Rolling[Inputs]):
    """`Rolling`'s seat is here a slot. One with no move under way is about to begin it."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        move = self.move
        self._cost = [e.ways[0] for e in move.effects if e.is_cost and move.is_one_roll]
        paid = replace(move, effects=move.effects[:-1]) if self._cost else move
        self.script = Script(rules, paid, watched=list(move.worded_expressions()))
        self._last_situation: tuple[State[Inputs], Seat, Situation] | None = None
        self._last_pair: tuple[object, Pair] | None = None
        self.secrecy = secrecy_of(rules, self.move)
        self.reveals = telling.REVEALS if set(self.secrecy) != {"open"} else ()

    @property
    def name(self) -> str:
        """The move's name at the table, where games that are used as moves may share their own."""
        return self.prefix.removesuffix(".") or self.move.name

    def opening(self) -> Inputs:
        return Inputs()

    def carried(self, flow: Inputs) -> Inputs:
        return Inputs() if self.move.is_one_roll else Inputs(flow.given, round=flow.round)

    def movers(self, state: State[Inputs]) -> Iterable[Seat]:
        return state.rollers

    def step_for(self, state: State[Inputs], doing: Doing, known: Scope) -> Move:
        """The step as a side's dice are read."""
        return doing.step

    def candidates(self, state: State[Inputs], seat: Seat) -> list[Seat | None]:
        """Each counterpart against whom the move is on offer. A move that has none has `None`."""
        found: list[Seat | None] = [None]
        if self.move.other and state.is_hidden(seat):
            found = []
        elif self.move.other == "picked":
            found = [one for one in state.rollers if one != seat and not state.is_hidden(one)]
        elif self.move.other:
            players = [one for one in state.seats if one in state.active]
            found = [*counterparts(self.move.other, state.keeper(seat), players, state.seats)]
        if self.move.test.fixed:
            return found or [GM]
        meant = (Underway(self.name, seat, other) for other in found or [GM])
        return [one.other for one in meant if self.script.is_offered(self.pair(state, one))]

    def about_to_begin(self, state: State[Inputs], seat: Seat, other: Seat | None) -> Underway:
        underway = Underway(self.name, seat, other)
        if self.move.is_one_roll:
            return underway
        hands = (self.rules.hands[name] for name in self._hands_used)
        holds = {
            (None if h.shared else one, h.name) for h in hands for one in (seat, other or seat)
        }
        pair, engages = self.pair(state, underway), any(s.by == "both" for s in self.script.steps)
        making = self.script.begin(pair)
        sides = () if self.script.has_ended(making) else self.script.sides(making, pair)
        return replace(
            underway, making=making, sides=sides, engages=engages, holds=frozenset(holds)
        )

    def doings(self, underway: Underway) -> Iterator[Doing]:
        return (
            Doing(underway, self.script.steps[underway.making.place], s) for s in underway.sides
        )

    def doing(self, state: State[Inputs], slot: Seat) -> Doing:
        for underway in involving(state, slot):
            for doing in self.doings(underway) if underway.move == self.name else ():
                if doing.slot == slot:
                    return doing
        other = self.candidates(state, slot)[0] if self.move.other else None
        return next(self.doings(self.about_to_begin(state, slot, other)))

    def pair(self, state: State[Inputs], underway: Underway) -> Pair:
        """The last one is remembered, since most of what a step does leaves all holdings alone."""
        held = state.players, state.cast, state.shared, state.hands
        basis, last = (underway.mover, underway.other, underway.stand_in, held), self._last_pair
        if not (last and last[0] == basis):
            self._last_pair = last = basis, self._pair(state, underway)
        return last[1]

    def _pair(self, state: State[Inputs], underway: Underway) -> Pair:
        mover = holding_of(self, state, underway.mover)
        if underway.other:
            plays = not state.character(underway.other).retired
            return Pair(mover, holding_of(self, state, underway.other), plays)
        stand_in = sharing(self.rules, underway.stand_in or self._start, mover)
        return Pair(mover, stand_in, playing=False)

    def form(self, state: State[Inputs], doing: Doing) -> InputForm:
        underway = doing.underway
        setting = partial(
            self.script.situation, underway.making, self.pair(state, underway), doing.side
        )
        return InputForm(self, state, doing.reader, setting, doing.step)

    def answers(self, state: State[Inputs], doing: Doing) -> Answers:
        flow, slot = state.flow, doing.slot
        set_now = flow.last.get(slot) if self.move.is_one_roll else flow.given.get(slot)
        return dict(set_now or ()) | self.fixed(state, doing)

    def fixed(self, state: State[Inputs], doing: Doing) -> dict[str, Any]:
        """The inputs that the GM has set."""
        flow, slot = state.flow, doing.slot
        both = (*(flow.fixed.get(slot) or ()), *(flow.asked.get(slot) or ()))
        return {} if doing.underway.making.place else dict(both)

    def terms(self, state: State[Inputs], doing: Doing, without: Container[str] = ()) -> Terms:
        """A side's inputs in words. A split of the dice speaks for itself."""
        step = doing.step
        if not step.inputs or (not self.move.is_one_roll and offers.splits_its_dice(step)):
            return ()
        return self.form(state, doing).terms(self.answers(state, doing), without)

    def situation(self, state: State[Inputs], seat: Seat) -> Situation:
        """The last one is remembered, since each option of a prompt asks for it."""
        last = self._last_situation
        if not (last and last[0] is state and last[1] == seat):
            self._last_situation = last = state, seat, self._situation(state, seat)
        return last[2]

    def _situation(self, state: State[Inputs], seat: Seat) -> Situation:
        doing, roll = self.doing(state, seat), state.rolls[seat]
        underway = doing.underway
        for side, known, _ in underway.known:
            if side == doing.side:
                pair, rerolls = self.pair(state, underway), roll.rerolls if roll else 0
                # New rules may read more of a step than was noted when its dice came down.
                live = (
                    {} if self.move.is_one_roll else self.script.scope(underway.making, pair, side)
                )
                read = live | dict(known, rerolls=rerolls)
                step = self.step_for(state, doing, read)
                return Situation(self.rules, step, pair[side].values, read)
        return self.form(state, doing).situation(self.answers(state, doing))

    def cut_off(self, state: State[Inputs], seat: Seat) -> Changes:
        doing = self.doing(state, seat)
        return dict(doing.underway.making.carried) if doing.side == MOVER else {}

    def describe(self, state: State[Inputs], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        if not self._has_meanings:
            return option
        doing, now = self.doing(state, seat), self.situation(state, seat)
        meaning = Words(self, state, doing, {**now.known, **reading.scope}).meaning()
        return replace(option, detail=str(Series((meaning, option.detail))))

    def pool(self, state: State[Inputs], seat: Seat) -> Pool:
        return (
            super().pool(state, seat)
            if self.move.is_one_roll
            else self.situation(state, seat).fresh
        )

    def shown_dice(self, state: State[Inputs], seat: Seat) -> tuple[Seat, Audience]:
        if self.move.is_one_roll:
            return super().shown_dice(state, seat)
        doing = self.doing(state, seat)
        # Dice that are divided for the mover stay the mover's.
        return doing.slot if doing.step.divides else doing.maker, self.audience(state, doing)

    def audience(self, state: State[Inputs], doing: Doing) -> Audience:
        """Who may see a side's dice and inputs while it makes them."""
        if state.is_hidden(doing.underway.mover):
            return (GM,)
        if doing.step.by == "both" and not state.is_hidden(doing.maker):
            return (state.keeper(doing.maker),)
        if self.secrecy[doing.underway.making.place] != "open":
            return knowers(self, state, doing.maker)
        return super().confidants(state, doing.reader)

    def thrown(self, seat: Seat, pad: Pad[Inputs], dice: Dice) -> None:
        state = pad.state
        doing, now = self.doing(state, seat), self.situation(state, seat)
        known = (
            *doing.underway.known,
            (doing.side, tuple(now.known.items()), self.terms(state, doing)),
        )
        underway = replace(doing.underway, known=known)
        dice = ordered(now.pool.lying + dice)
        for deck in (deck for deck in now.pool.decks if deck.is_renewed):
            pad.tell("renewed", "{hand} has too few, and goes back to its start.", hand=deck.label)
        if doing.step.draws:
            pair = self.script.thrown(self.pair(state, underway), doing.side, now, dice)
            underway = self._applied(pad, underway, pair)
        for cost in self._cost:
            self.change(pad, seat, reduce(combined, ({t: n.run(now.known)} for t, n in cost)))
        if state.flow.given.items:
            pad.update(given=state.flow.given.drop(seat))
        put_underway(pad, underway.mover, underway)
        super().thrown(seat, pad, dice)

    def score(
        self, pad: Pad[Inputs], seat: Seat, roll: Roll, reading: Reading, changes: Changes
    ) -> None:
        doing, now = self.doing(pad.state, seat), self.situation(pad.state, seat)
        if self.move.is_one_roll and not pad.unheard:
            self.tell_keep(pad, seat, reading, changes)
        pad.state = pad.state.with_roll(seat, None)
        underway = doing.underway
        terms: Terms = next((t for side, _, t in underway.known if side == doing.side), ())
        known, chosen = tuple(now.known.items()), tuple(changes.items())
        taken = Taken(doing.side, known, roll.dice, reading.keep, reading.placed, chosen, terms)
        sides = tuple(side for side in underway.sides if side != doing.side)
        underway = replace(underway, sides=sides, sealed=(*underway.sealed, taken))
        if sides:
            put_underway(pad, underway.mover, underway)
            if terms or roll.dice:
                telling.tell_sealed(pad, self._recalled(pad.state, underway, taken)[0])
        else:
            self._step_made(pad, underway, reading)

    def carry_on(self, pad: Pad[Inputs], underway: Underway) -> None:
        """Go on until someone must be asked or must throw, or else to the end of the move."""
        put_underway(pad, underway.mover, underway)
        if not underway.sides:
            self._end(pad, underway, None)
        for doing in self.doings(underway):
            self.unasked(pad, doing.slot)

    def unasked(self, pad: Pad[Inputs], slot: Seat) -> None:
        """Do all of a side's part that needs no answer."""
        state = pad.state
        doing, now = self.doing(state, slot), self.situation(state, slot)
        is_set = state.flow.given.get(slot) is not None
        if now.fresh.size or not (is_set or not self.form(state, doing).fields({})):
            return
        self.thrown(slot, pad, ())
        dice = now.pool.lying
        first, *others = islice(now.keeps(dice), 3)
        if not (others or now.reroll_offer(dice)):
            self.kept(slot, pad, first)
        elif others == [without(dice, first)]:
            pad.state = pad.state.with_roll(slot, Roll(dice, (first, *others)))

    def moved(self, pad: Pad[Inputs], seat: Seat, reading: Reading | None) -> None:
        """A seat's move has ended, and its endings have yet to be checked."""
        return

    def arrived(self, pad: Pad[Inputs], seat: Seat) -> None:
        self._reseat(pad)

    def corrected(self, pad: Pad[Inputs], seat: Seat) -> None:
        super().corrected(pad, seat)
        self._reseat(pad)

    def _reseat(self, pad: Pad[Inputs]) -> None:
        """Someone may have come between a mover and whoever was their neighbour."""
        for underway in self._own(pad.state):
            is_loose = underway.other == GM and self.move.other != "picked" and not underway.engages
            if is_loose or self.move.other == "neighbour":
                self._recast(pad, underway)

    def left(self, pad: Pad[Inputs], seat: Seat) -> None:
        """A move ends with its mover, or with the game. A counterpart's place is taken."""
        pad.update(given=pad.state.flow.given.drop(seat))
        for underway in self._own(pad.state):
            is_settled = self.is_settled(pad.state)
            if seat == underway.mover and self._is_left_to_the_other(underway) and not is_settled:
                self._clear(pad, self.doings(underway))
                self.carry_on(pad, replace(underway, known=()))
            elif seat == underway.mover or is_settled:
                self._clear(pad, self.doings(underway))
                put_underway(pad, underway.mover, None)
                self._check_endings(pad, underway.other)
            elif seat == underway.other:
                self._recast(pad, underway)

    def retired(self, pad: Pad[Inputs], seat: Seat) -> None:
        self.left(pad, seat)

    def _is_left_to_the_other(self, underway: Underway) -> bool:
        """Whether all that remains is a choice that the counterpart has earned."""
        now, *later = self.script.steps[underway.making.place :]
        asks = any(s.groups or s.inputs or any(len(e.ways) > 1 for e in s.effects) for s in later)
        return now.by == "other" and not (now.groups or asks)

    def _own(self, state: State[Inputs]) -> list[Underway]:
        return [underway for underway in state.moves if underway.move == self.name]

    def _clear(self, pad: Pad[Inputs], doings: Iterable[Doing]) -> None:
        for doing in doings:
            pad.state = pad.state.with_roll(doing.slot, None)
            pad.update(given=pad.state.flow.given.drop(doing.slot))

    @cached_property
    def _has_meanings(self) -> bool:
        return any(s.meaning or any(e.meaning for e in s.effects) for s in self.script.steps)

    @cached_property
    def _start(self) -> Holding:
        return start_holding(self.rules)

    @cached_property
    def _hands_used(self) -> set[str]:
        read = (key.removeprefix(OTHER) for e in self.move.expressions() for key in e.names)
        return {*self.move.hands_changed, *(key[5:] for key in read if key.startswith("hand."))}

    def _recast(self, pad: Pad[Inputs], underway: Underway) -> None:
        """Whoever is now the counterpart makes its part of the step afresh."""
        is_found = self.move.other != "picked" and not underway.engages
        other = next(iter(self.candidates(pad.state, underway.mover) if is_found else ()), GM)
        if other == underway.other:
            return
        self._clear(pad, (doing for doing in self.doings(underway) if doing.side == COUNTERPART))
        by, underway = self.script.steps[underway.making.place].by, replace(underway, other=other)
        if not is_found:
            pad.tell("stood-in", "The GM stands in against {name}.", underway.mover)
        if by == "other":
            pair = self.pair(pad.state, underway)
            making = self.script.onward(underway.making, pair)
            sides = () if self.script.has_ended(making) else self.script.sides(making, pair)
            self.carry_on(pad, replace(underway, making=making, sides=sides, known=()))
        elif by == "both":
            sides = (MOVER, COUNTERPART) if MOVER in underway.sides else (COUNTERPART,)
            known = tuple(one for one in underway.known if one[0] == MOVER)
            sealed = tuple(one for one in underway.sealed if one.side == MOVER)
            put_underway(
                pad, underway.mover, replace(underway, sides=sides, known=known, sealed=sealed)
            )
            self.unasked(pad, GM)
        else:
            put_underway(pad, underway.mover, underway)

    def _recalled(
        self, state: State[Inputs], underway: Underway, taken: Taken
    ) -> tuple[telling.Told, Made]:
        doing = Doing(underway, self.script.steps[underway.making.place], taken.side)
        values, changes = self.pair(state, underway)[taken.side].values, dict(taken.changes)
        known = dict(taken.known)
        now = Situation(self.rules, self.step_for(state, doing, known), values, known)
        reading = now.read(taken.dice, taken.keep, taken.placed)
        option = Resolution(reading, changes, values)
        scope = now.scope(taken.dice, option)
        made = self.script.made(underway.making, now, scope, option)
        was_thrown = bool(now.fresh.size or now.rerolls)
        return telling.Told(
            doing, taken.dice, was_thrown, reading, changes, taken.terms, scope
        ), made

    def _step_made(self, pad: Pad[Inputs], underway: Underway, reading: Reading) -> None:
        state, script = pad.state, self.script
        taken = sorted(underway.sealed, key=lambda one: one.side)
        parts = {one.side: self._recalled(state, underway, one) for one in taken}
        made, pair = {side: one for side, (_, one) in parts.items()}, self.pair(state, underway)
        told = sorted((one for one, _ in parts.values()), key=lambda one: one.doing.maker)
        if self.move.is_one_roll and not pad.unheard:
            telling.tell_own_lines(self, pad, told[0], "open")
        elif not pad.unheard:
            telling.tell_step(self, pad, told, self.secrecy[underway.making.place])
            self._tell_overflows(pad, underway, pair, made)
        if telling.is_a_reveal(told):
            pad.update(round=state.flow.round + 1)
        making, pair = script.after(underway.making, pair, made)
        sides = () if script.has_ended(making) else script.sides(making, pair)
        underway = replace(underway, making=making, sides=sides, known=(), sealed=())
        underway = self._applied(pad, underway, pair)
        if sides:
            self.carry_on(pad, underway)
        else:
            self._end(pad, underway, reading)

    def _tell_overflows(
        self, pad: Pad[Inputs], underway: Underway, pair: Pair, made: Mapping[Side, Made]
    ) -> None:
        for side, name, faces in self.script.refilled(pair, made):
            hand, seat = self.rules.hands[name], underway.other if side else underway.mover
            if len(faces) > hand.max:
                wording = "{hand} holds only {most}, and keeps the highest."
                pad.tell("overflowed", wording, seat or None, hand=hand.label, most=hand.max)

    def _applied(self, pad: Pad[Inputs], underway: Underway, pair: Pair) -> Underway:
        for seat, holding in (underway.mover, pair.mover), (underway.other or None, pair[1]):
            if seat is not None:
                self.set_values(pad, seat, holding.values)
                if holding.hands:
                    set_hands(self, pad, seat, holding.hands)
        return replace(underway, stand_in=pair.counterpart) if underway.other == GM else underway

    def _end(self, pad: Pad[Inputs], underway: Underway, reading: Reading | None) -> None:
        seat = underway.mover
        put_underway(pad, seat, None)
        if pad.state.keeper(seat) != GM:
            stays = self.script.goes_again(underway.making, self.pair(pad.state, underway))
            pad.state = replace(pad.state, turn=seat if stays else seat + 1)
        self.moved(pad, seat, reading)
        both = [seat, underway.other or GM]
        self._check_endings(pad, *sorted(both) if underway.engages else both)

    def _check_endings(self, pad: Pad[Inputs], *seats: Seat | None) -> None:
        for seat in filter(None, seats):
            self.check_endings(pad, seat)
