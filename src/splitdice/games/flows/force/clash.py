"""Duels between any two characters with Fortes, any number of them at once."""

from collections.abc import Iterable, Iterator
from functools import partial

from msgspec.structs import replace

from splitdice.dice.die import Dice, ordered
from splitdice.engine.facts import Audience, Recalled, Series
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Number, Option, PickMany
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.tools.forms import Values
from splitdice.errors import IllegalMoveError
from splitdice.games.flows.force import duellists
from splitdice.games.flows.force.duellists import Blow, Declaration, Duellist, Duels, update
from splitdice.games.flows.force.fortes import named, write
from splitdice.games.flows.force.saga import BEATEN, Saga
from splitdice.games.inputs import InputForm
from splitdice.games.turns import yielding
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Wishes
from splitdice.mechanics.tracking import ending_at
from splitdice.rulebook.moves import Move
from splitdice.rulebook.schema import Changes
from splitdice.text import counted, quoted

_FROM_TECHNIQUES = "plain"
_MOST_KEPT = 8
# The same words at every step, since a step that is skipped would say something of the dice.
_WAITING = "to choose in secret"


class Clash(Saga[Duels]):
    """The move says what is rolled, kept and scored. The flow adds attack, defence and damage."""

    reveals = ("revealed",)

    def opening(self) -> Duels:
        return Duels()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if "damage" not in self.rules.sheet:
            yield "sheet.damage", "The clash flow needs this list, with ranked = true. Add it."
        if not 1 <= self.dice <= _MOST_KEPT:
            problem = (
                f"A duellist splits a fixed keep of 1 to {_MOST_KEPT} dice. Write that number."
            )
            yield f"moves.{self.move.name}.keep", problem
        if self.rules.values.get("mending", "duel") not in ("duel", "rest"):
            yield "settings.mending", "The clash flow needs this setting to be duel or rest."

    def ignored(self, written: Move) -> Iterator[tuple[str, str]]:
        for key in ("reroll", "slots", "bands", "hit"):
            if getattr(written, key):
                yield key, "Duellists only declare, roll, keep and place."
        if any(len(effect.ways) > 1 for effect in written.effects):
            yield "effects", "Both sides are scored at once, so neither can choose an effect."

    def prompts(self, state: State[Duels]) -> Iterator[AnyPrompt]:
        duels = state.flow
        free = [s for s in state.rollers if not duels.sides.get(s) and not state.is_hidden(s)]
        for seat in free:
            if rivals := [other for other in free if other != seat]:
                yield Choose(
                    id="rival",
                    seat=seat,
                    text="Whom do you duel?",
                    label="Duel",
                    urgency="open",
                    blind=True,
                    options=seat_options(state, rivals),
                    then=partial(_begin, seat),
                )
        for seat, side in duels.sides.items:
            if side.owed:
                yield self._damage(state, seat, side)
            elif not duels.side(side.rival).owed:
                yield from self._round(state, seat, side)
                yield yielding(state, seat, side.rival, partial(self.left, seat=seat))
        if hurt := seat_options(
            state, [s for s in free if self.sheet_of(state, s).entries("damage")]
        ):
            keys = tuple(option.key for option in hurt)
            who = PickMany(id="who", label="Who", options=hurt, min=1, max=len(hurt), default=keys)
            yield side_action("mend", GM, "Let lost ranks come back", self._rested, who)

    def hides(self, state: State[Duels]) -> bool:
        return bool(state.flow.sides.items)

    def engaged(self, state: State[Duels]) -> Iterable[Seat]:
        return (seat for seat, _ in state.flow.sides.items)

    def is_sealed(self, state: State[Duels], seat: Seat) -> bool:
        return bool(state.flow.sides.get(seat))

    def confidants(self, state: State[Duels], seat: Seat) -> Audience:
        """The GM knows a duellist's dice, unless the GM plays the other side."""
        if not (side := state.flow.sides.get(seat)):
            return super().confidants(state, seat)
        return tuple({state.keeper(seat), *([GM] if state.keeper(side.rival) != GM else [])})

    def panels(self, state: State[Duels], viewer: Seat) -> Iterator[Panel]:
        for seat, side in state.flow.sides.items:
            if seat < side.rival:
                rows = tuple(
                    (state.name(one), self._left(state, one)) for one in (seat, side.rival)
                )
                yield Notebook(
                    f"{state.name(seat)} and {state.name(side.rival)}, round {side.round}", rows
                )

    def wishes(self, state: State[Duels], seat: Seat) -> Wishes:
        side = state.flow.sides.get(seat)
        declared = side and side.declared and side.last
        return InputForm(self, state, seat).wishes(dict(declared.inputs)) if declared else {}

    def describe(self, state: State[Duels], seat: Seat, reading: Reading) -> Option:
        """With the highest dice on attack, though they may yet be placed otherwise."""
        declared, changes = state.flow.side(seat).last, reading.alternatives[0]
        assert declared
        highest = duellists.placings(reading.keep, declared.attack)[0]
        blow = duellists.blow(self.sheet_of(state, seat), declared, reading.keep, highest)
        detail = Series((blow, self.happening(state, seat, changes) if changes else ""))
        return replace(super().describe(state, seat, reading), detail=str(detail))

    def kept(self, seat: Seat, pad: Pad[Duels], keep: Dice) -> None:
        """A keep waits on the table, unscored, until the other side has one too."""
        roll = pad.state.rolls[seat] or Roll(keep)
        pad.state = pad.state.with_roll(seat, replace(roll, keep=keep))

    def left(self, pad: Pad[Duels], seat: Seat) -> None:
        """Both attacks have landed, so damage that is still owed counts first."""
        if not (side := pad.state.flow.sides.get(seat)):
            return
        for one in (seat, side.rival):
            duellists.take_owed(self.rules, pad, one)
        is_mutual = self.is_at_an_ending(pad.state, side.rival)
        self._close_round(pad, seat, leaving=(seat, side.rival) if is_mutual else (seat,))

    def is_at_an_ending(self, state: State[Duels], seat: Seat) -> bool:
        return state.is_tracked(seat) and bool(ending_at(self.rules, self.values(state, seat)))

    def retired(self, pad: Pad[Duels], seat: Seat) -> None:
        self.left(pad, seat)

    @property
    def dice(self) -> int:
        """How many are kept, to be split."""
        return (self.move.keep and self.move.keep.fixed) or 0

    def _left(self, state: State[Duels], seat: Seat) -> str:
        sheet = self.sheet_of(state, seat)
        ranks = counted(sum(sheet.heights.values()), "rank")
        return f"{counted(sheet.squad, 'minion') if sheet.squad else ranks} left"

    def _round(self, state: State[Duels], seat: Seat, side: Duellist) -> Iterator[AnyPrompt]:
        roll = state.rolls[seat]
        if not (side.declared and side.last):
            yield self.declaration(state, seat)
        elif roll is None:
            yield replace(self.throw(state, seat, "due"), waiting=_WAITING)
        elif roll.keep is None:
            # A preview would have to know the other side's dice, and advice weighs a move alone.
            keep = self.keep(state, seat, roll, self.situation(state, seat))
            yield replace(keep, waiting=_WAITING, blind=True, decision=None)
        elif side.attacking is None:
            yield self._placing(state, seat, side.last, roll.keep)

    def _placing(
        self, state: State[Duels], seat: Seat, declared: Declaration, keep: Dice
    ) -> Choose:
        ways, options = {}, []
        for dice in duellists.placings(keep, declared.attack):
            faces = " ".join(str(die.face) for die in dice)
            blow = duellists.blow(self.sheet_of(state, seat), declared, keep, dice)
            ways[key := f"attack {faces}".strip()] = dice
            options.append(
                Option(key, key.capitalize(), str(blow), (faces,), (ordered(dice),), blow.attack)
            )
        return Choose(
            id="place",
            seat=seat,
            text="Which dice attack? The rest defend",
            waiting=_WAITING,
            blind=True,
            follows_keep=True,
            options=tuple(options),
            then=lambda pad, key: self._attacking(pad, seat, ways[key]),
        )

    def declaration(self, state: State[Duels], seat: Seat) -> Form:
        sheet, side = self.sheet_of(state, seat), state.flow.side(seat)
        last = side.last or duellists.usual_declaration(sheet, self.dice)
        # Fortes stay where they were put, but nothing is spent twice unasked.
        inputs = InputForm(self, state, seat).fields({})
        has_plain = any(one.name == _FROM_TECHNIQUES for one in self.move.inputs)
        return Form(
            id="declare",
            seat=seat,
            text=f"Round {side.round} against {state.name(side.rival)}. Declare in secret",
            label="Roll",
            waiting=_WAITING,
            stake=(side.rival, side.round),
            deed="declaration",
            fields=(
                Number(
                    id="attack",
                    label="Dice that attack",
                    default=last.attack,
                    max=self.dice,
                ),
                *sheet.bonus_picker("attack_with", "Attack with", last.attack_with),
                *sheet.bonus_picker("defend_with", "Defend with", last.defend_with),
                *(sheet.dice_picker(last.dice_from) if has_plain else ()),
                *(field for field in inputs if field.id != _FROM_TECHNIQUES),
            ),
            leads_to_throw=True,
            then=partial(self._declared, seat),
        )

    def _declared(self, seat: Seat, pad: Pad[Duels], form: Values) -> None:
        attack, defend, dice = (
            tuple(form.get(key, ())) for key in ("attack_with", "defend_with", "dice_from")
        )
        used = (*attack, *defend, *dice)
        for key in (key for key in used if used.count(key) > 1):
            raise IllegalMoveError(
                f"{quoted(named(key))} counts once a round. Take it off one side."
            )
        given = form | {_FROM_TECHNIQUES: len(dice)}
        inputs = {
            one.name: tuple(value) if isinstance(value := given[one.name], list) else value
            for one in self.move.inputs
            if one.name in given
        }
        InputForm(self, pad.state, seat).check(inputs)
        declared = Declaration(form["attack"], attack, defend, dice, tuple(inputs.items()))
        update(pad, seat, last=declared, declared=True)
        wording, only = (
            "{name} declares {attack} to attack and {defence} to defend.",
            self.confidants(pad.state, seat),
        )
        pad.tell(
            "declared",
            wording,
            seat,
            only=only,
            attack=declared.attack,
            defence=self.dice - declared.attack,
        )

    def _attacking(self, pad: Pad[Duels], seat: Seat, attacking: Dice) -> None:
        update(pad, seat, attacking=attacking)
        state = pad.state
        rival = state.flow.side(seat).rival
        if state.flow.side(rival).attacking is None:
            keep, only = self._dice_of(state, seat)[1], self.confidants(state, seat)
            wording = "{name} keeps {dice}."
            pad.tell("kept-in-secret", wording, seat, kind="keep", dice=keep, only=only)
            pad.tell("ready", "{name} is ready.", seat)
            return
        pad.tell("revealed", "Round {round} is revealed.", round=state.flow.side(seat).round)
        blows, changes = {}, {}
        for one in sorted((seat, rival)):
            blows[one], changes[one] = self._reveal(pad, one)
        for one in blows:
            pad.state = pad.state.with_roll(one, None)
            self.change(pad, one, changes[one])
            update(pad, one, declared=False, attacking=None)
            duellists.strike(
                self.rules, pad, one, blows[state.flow.side(one).rival].against(blows[one])
            )
        self._close_round(pad, seat)
        for one in blows:
            self.check_endings(pad, one)

    def _reveal(self, pad: Pad[Duels], seat: Seat) -> tuple[Blow, Changes]:
        """Show a side's dice, and what its keep comes to."""
        state, side = pad.state, pad.state.flow.side(seat)
        assert side.last
        dice, keep = self._dice_of(state, seat)
        blow = duellists.blow(self.sheet_of(state, seat), side.last, keep, side.attacking or ())
        reading = self.situation(state, seat).read(dice, keep)
        changes = reading.alternatives[0]
        told = self.happening(state, seat, changes) if changes else ""
        pad.tell(
            "roll-shown", "{name} had rolled {faces}.", seat, kind="roll", faces=Recalled(dice)
        )
        wording, details = "{name} keeps {dice}: {details}.", Series((blow, told, *reading.texts))
        pad.tell("keep-shown", wording, seat, kind="keep", dice=keep, details=details)
        return blow, changes

    def _dice_of(self, state: State[Duels], seat: Seat) -> tuple[Dice, Dice]:
        roll = state.rolls[seat]
        assert roll
        return roll.dice, roll.keep or ()

    def _damage(self, state: State[Duels], seat: Seat, side: Duellist) -> Choose:
        def taken(pad: Pad[Duels], key: str) -> None:
            duellists.take_damage(self.rules, seat, pad, key)
            self._close_round(pad, seat)

        # A sheet that was edited meanwhile may have no rank left.
        options = tuple(duellists.damage_options(self.rules, state, seat))
        return Choose(
            id="damage",
            seat=seat,
            text=f"{side.owed} damage to take. Which Forte loses a rank?",
            waiting="to take damage",
            stake=side.owed,
            deed="damage",
            blind=True,
            at_once=True,
            options=options or (Option("out", "Out"),),
            then=taken if options else lambda pad, _: self._end(pad, seat, side.rival),
        )

    def _close_round(self, pad: Pad[Duels], seat: Seat, leaving: tuple[Seat, ...] = ()) -> None:
        duels = pad.state.flow
        both = {one: duels.side(one) for one in (seat, duels.side(seat).rival)}
        if any(side.owed for side in both.values()):
            return
        standing = [one for one, side in both.items() if not side.out]
        if len(standing) == len(both):
            standing = [one for one in both if one not in leaving]
        if len(standing) < len(both):
            self._end(pad, seat, next(iter(standing), None))
            for squad in (one for one, side in both.items() if side.routed):
                self.rout(pad, squad)
        elif not any(self.is_at_an_ending(pad.state, one) for one in both):
            for one, side in both.items():
                update(pad, one, round=side.round + 1)

    def rout(self, pad: Pad[Duels], squad: Seat) -> None:
        self.retire(pad, squad, BEATEN)

    def _end(self, pad: Pad[Duels], seat: Seat, winner: Seat | None) -> None:
        side = pad.state.flow.side(seat)
        both = sorted((seat, side.rival))
        for one in both:
            self.abandon_roll(pad, one)
        pad.update(sides=pad.state.flow.sides.drop(*both))
        wording = (
            "Both are out in round {rounds}."
            if winner is None
            else "{name} wins the duel in round {rounds}."
        )
        pad.tell("duel-ended", wording, winner, rounds=side.round)
        for one in both:
            if self.rules.values.get("mending", "duel") == "duel":
                self._mend(pad, one)

    def _rested(self, pad: Pad[Duels], form: Values) -> None:
        for key in form["who"]:
            self._mend(pad, int(key))

    def _mend(self, pad: Pad[Duels], seat: Seat) -> None:
        if self.sheet_of(pad.state, seat).entries("damage"):
            write(self.rules, pad, seat, "damage", ())
            pad.tell("mended", "{name}'s ranks come back.", seat)


def _begin(seat: Seat, pad: Pad[Duels], key: str) -> None:
    rival = int(key)
    pad.update(sides=pad.state.flow.sides.put(seat, Duellist(rival)).put(rival, Duellist(seat)))
    pad.tell("duel-begun", "{name} duels {rival}.", seat, rival=pad.state.name(rival))
