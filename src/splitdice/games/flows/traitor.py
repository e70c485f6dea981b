"""The Village: assaults, accusations, and a broken prisoner who plays on in secret."""

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from typing import Any

from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import Series, hears
from splitdice.engine.housekeeping import seat_options, seat_picker, side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Notebook, Panel, Tag, Tags
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Option, Pick, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.games.flows import treachery
from splitdice.games.flows.treachery import Plots
from splitdice.games.rolling import Rolling
from splitdice.mechanics import tracking
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.tracking import Values
from splitdice.rulebook.expressions.tree import call, constant
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Effect, Move
from splitdice.rulebook.naming import vocabulary_of
from splitdice.text import counted, listed

_MOST_HEARD = 50


class Captivity(Plots, frozen=True):
    assaults: BySeat[int] = BySeat()
    """The Village that each assaulted prisoner's next roll adds, unless it succeeds."""
    rolls_left: BySeat[int] = BySeat()
    """How long each traitor has before telling the secret."""
    accusations: BySeat[Seat] = BySeat()
    """Whom each accuser has named, until the GM rules on it."""
    have_accused: frozenset[Seat] = frozenset()
    heard: tuple[tuple[str, str, str], ...] = ()
    """The latest accusations that the GM has ruled on: by whom, of whom, and the ruling."""


class Traitor(Rolling[Captivity]):
    solo_arc = True
    arc_leaves_out = "This leaves out assaults to come, and stops when the prisoner breaks."
    cannot_be_a_move = "its secrets and its traitor govern every roll at the table"
    irrevocable = ("undermined",)
    needs_tracks = ("pressure", "village")
    needs_numbers = ("confess_after",)

    def opening(self) -> Captivity:
        return Captivity()

    def prompts(self, state: State[Captivity]) -> Iterator[AnyPrompt]:
        for accuser, accused in state.flow.accusations.items[:1]:
            yield self._hearing(state, accuser, accused)
        active = state.active
        for seat in active:
            if self.rules.values.get("treachery") == "rules":
                yield from treachery.prompts(state, seat)
            yield from self.roll_prompts(state, seat)
            yield self._accusation(state, seat, [other for other in active if other != seat])
        yield self._assault(state, active)

    def throw(self, state: State[Captivity], seat: Seat, urgency: Urgency = "open") -> Throw:
        # An assault's roll is never `due`: all would see that, and so know of a marked stage.
        throw = super().throw(state, seat, urgency)
        if state.flow.assaults.get(seat):
            return replace(throw, text=f"You are under assault. {throw.text}", stake="assault")
        return throw

    def move_for(self, state: State[Captivity], seat: Seat) -> Move:
        move = self.undermined if treachery.is_undermined(state, seat) else self.move
        if state.character(seat).ending:
            return _frozen(move)
        stake = state.flow.assaults.get(seat)
        return _under_assault(move, stake) if stake else move

    @cached_property
    def undermined(self) -> Move:
        names = vocabulary_of(self.move, self.rules.values, self.rules.tracks, "after")
        return treachery.lowered(self.move, names.span(self.move.total).low)

    def describe(self, state: State[Captivity], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        if not treachery.is_undermined(state, seat):
            return option
        why = f"undermined, so up to {treachery.LOWER} lower"
        return replace(option, detail=str(Series((why, option.detail))))

    def kept(self, seat: Seat, pad: Pad[Captivity], keep: Dice) -> None:
        treachery.spring(pad, seat)
        super().kept(seat, pad, keep)

    def set_values(self, pad: Pad[Captivity], seat: Seat, values: Values) -> None:
        before = self._marked_stages(pad.state, seat) if seat != GM else None
        super().set_values(pad, seat, values)
        stages = len(self.rules.tracks["pressure"].stages.at)
        if before is not None and before < stages == self._marked_stages(pad.state, seat):
            treachery.threaten(pad, seat)

    def scored(self, pad: Pad[Captivity], seat: Seat, roll: Roll, reading: Reading) -> None:
        treachery.settle(pad, seat, reading)
        flow = pad.state.flow
        pad.update(assaults=flow.assaults.drop(seat))
        if (left := flow.rolls_left.get(seat)) is not None:
            self._count_down(pad, seat, left - 1)
            return
        if flow.assaults.get(seat):
            if reading.success:
                self._confide(pad, seat, "assault-withstood", "{name} withstands the assault.")
            else:
                harm = self.shifts(pad.state, seat, reading.afterwards)
                self._confide(
                    pad, seat, "assault-told", "The assault tells on {name}: {harm}.", harm=harm
                )
        self.check_endings(pad, seat)

    def check_endings(self, pad: Pad[Captivity], seat: Seat) -> None:
        """An ending on the tracks does not retire a prisoner. It turns them, in secret."""
        state = pad.state
        ending = tracking.ending_at(self.rules, self.values(state, seat))
        if seat not in state.active or ending == state.character(seat).ending:
            return
        pad.state = state.with_character(seat, ending=ending)
        if ending is None:
            pad.update(rolls_left=state.flow.rolls_left.drop(seat))
            self._confide(pad, seat, "unbroken", "{name} is no longer a traitor.")
            return
        wording, story = "{name} is {ending}. {story}", tracking.ending_text(self.rules, ending)
        self._confide(pad, seat, "broken", wording, kind="ending", ending=ending, story=story)
        self._count_down(pad, seat, self.rules.number("confess_after"))

    def corrected(self, pad: Pad[Captivity], seat: Seat) -> None:
        self.check_endings(pad, seat)

    def arrived(self, pad: Pad[Captivity], seat: Seat) -> None:
        if seat in pad.state.flow.have_accused:
            pad.tell("may-accuse", "{name} is a new prisoner, and may accuse once.", seat)
        pad.update(have_accused=pad.state.flow.have_accused - {seat})

    def left(self, pad: Pad[Captivity], seat: Seat) -> None:
        """Accusations of a prisoner who is gone lapse, and their accusers may try again."""
        treachery.forget(pad, seat)
        flow = pad.state.flow
        lapsed = [accuser for accuser, accused in flow.accusations.items if accused == seat]
        pad.update(
            assaults=flow.assaults.drop(seat),
            rolls_left=flow.rolls_left.drop(seat),
            accusations=flow.accusations.drop(seat, *lapsed),
            have_accused=flow.have_accused.difference(lapsed),
        )

    def panels(self, state: State[Captivity], viewer: Seat) -> Iterator[Panel]:
        flow = state.flow
        pending = [(state.name(by), state.name(of), "waiting") for by, of in flow.accusations.items]
        if rows := (*flow.heard, *pending):
            yield Notebook("Accusations", rows, ("By", "Of", "Ruling"))
            free = listed(state.name(s) for s in state.active if s not in flow.have_accused)
            yield Notebook("May still accuse", ((free or "Nobody",),))

    def sheet(self, state: State[Captivity], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        flow = state.flow
        tags = []
        if flow.assaults.get(seat):
            tags.append(Tag("Under assault", self._stake_text(state, seat)))
        if left := flow.rolls_left.get(seat):
            tags.append(Tag("Traitor", f"tells the secret after {counted(left, 'more roll')}"))
        if favours := flow.favours.get(seat):
            tags.append(Tag(counted(favours, "favour")))
        if loved := flow.loved.get(seat):
            yield Tags("Loves", (Tag(loved),))
        if tags and hears(self.confidants(state, seat), viewer):
            yield Tags("In secret", tuple(tags))

    def _confide(
        self, pad: Pad[Captivity], seat: Seat, what: str, wording: str, **fields: Any
    ) -> None:
        pad.tell(what, wording, seat, only=self.confidants(pad.state, seat), **fields)

    def _count_down(self, pad: Pad[Captivity], seat: Seat, left: int) -> None:
        if left:
            pad.update(rolls_left=pad.state.flow.rolls_left.put(seat, left))
        else:
            self._reveal(pad, seat, "confessed")

    def _reveal(self, pad: Pad[Captivity], seat: Seat, ending: str) -> None:
        state = pad.state
        tracks = ", ".join(
            f"{self.track_names(state, seat, name)[0]} {self.value(state, seat, name)}"
            for name, track in self.rules.tracks.items()
            if not track.shared
        )
        traitor = bool(state.character(seat).ending)
        wording = "{name} " + ("was a traitor" if traitor else "had never broken") + ": {tracks}."
        pad.tell("unmasked", wording, seat, traitor=traitor, tracks=tracks)
        if traitor and self.rules.values.get("treachery") == "rules":
            treachery.tell_favours(pad, seat)
        self.retire(pad, seat, ending)
        self.left(pad, seat)

    def _marked_stages(self, state: State[Captivity], seat: Seat) -> int:
        peak = state.character(seat).peaks[list(self.rules.tracks).index("pressure")]
        return sum(peak >= at for at in self.rules.tracks["pressure"].stages.at)

    def _stake_text(self, state: State[Captivity], seat: Seat) -> str:
        if state.character(seat).ending:
            return "only for show, since a traitor's tracks are frozen"
        stake = state.flow.assaults.get(seat) or self._marked_stages(state, seat)
        return f"{self.shifts(state, seat, {'village': stake})} unless the roll succeeds"

    def _assault(self, state: State[Captivity], active: list[Seat]) -> Form:
        options = []
        for seat, option in zip(active, seat_options(state, active), strict=True):
            if not self._marked_stages(state, seat):
                options.append(replace(option, barred=f"{option.label} has no marked stage."))
            elif state.flow.assaults.get(seat):
                options.append(replace(option, barred=f"{option.label} is already under assault."))
            elif state.rolls[seat]:
                options.append(replace(option, barred=f"{option.label} must finish a roll first."))
            else:
                options.append(replace(option, detail=self._stake_text(state, seat)))
        reasons = [option.barred for option in options]
        return side_action(
            "assault",
            GM,
            "Assault a prisoner",
            self._assaulted,
            Pick(id="who", label="Whom", options=tuple(options)),
            barred=" ".join(["Nobody can be assaulted now.", *reasons]) if all(reasons) else "",
        )

    def _assaulted(self, pad: Pad[Captivity], form: dict[str, str]) -> None:
        state, seat = pad.state, int(form["who"])
        pad.update(assaults=state.flow.assaults.put(seat, self._marked_stages(state, seat)))
        wording = "The captors assault {name}: {stake}."
        self._confide(pad, seat, "assaulted", wording, stake=self._stake_text(state, seat))

    def _accusation(self, state: State[Captivity], seat: Seat, others: list[Seat]) -> Form:
        barred = "" if others else "There is no other prisoner to accuse."
        if seat in state.flow.have_accused:
            barred = f"{state.name(seat)} has already accused someone, and may do so only once."
        return side_action(
            "accuse",
            seat,
            "Accuse a prisoner, once a game",
            partial(self._accused, seat),
            seat_picker(state, "Whom", others),
            barred=barred,
        )

    def _accused(self, seat: Seat, pad: Pad[Captivity], form: dict[str, str]) -> None:
        state, accused = pad.state, int(form["who"])
        pad.update(
            accusations=state.flow.accusations.put(seat, accused),
            have_accused=state.flow.have_accused | {seat},
        )
        wording = "{name} accuses {accused} of being a traitor."
        pad.tell("accused", wording, seat, accused=state.name(accused))

    def _hearing(self, state: State[Captivity], accuser: Seat, accused: Seat) -> Choose:
        name = state.name(accused)
        truth = "who is a traitor" if state.character(accused).ending else "who has not broken"
        return Choose(
            id="hearing",
            seat=GM,
            text=f"{state.name(accuser)} accuses {name}, {truth}",
            waiting="to rule on an accusation",
            stake=(accuser, accused, state.character(accused).ending),
            options=(
                Option("uphold", "Uphold", f"{name} is exposed and retires, with tracks revealed"),
                Option("dismiss", "Dismiss", f"{name} plays on, and nothing is revealed"),
            ),
            then=partial(self._ruled, accuser, accused),
        )

    def _ruled(self, accuser: Seat, accused: Seat, pad: Pad[Captivity], ruling: str) -> None:
        state = pad.state
        heard = (
            state.name(accuser),
            state.name(accused),
            "upheld" if ruling == "uphold" else "dismissed",
        )
        pad.update(
            accusations=state.flow.accusations.drop(accuser),
            heard=(*state.flow.heard, heard)[-_MOST_HEARD:],
        )
        verb = "upholds" if ruling == "uphold" else "dismisses"
        pad.tell(
            "hearing",
            "The GM " + verb + " {accuser}'s accusation of {accused}.",
            GM,
            ruling=ruling,
            accuser=state.name(accuser),
            accused=state.name(accused),
        )
        if ruling == "uphold":
            self._reveal(pad, accused, "exposed")


@lru_cache(maxsize=64)
def _frozen(move: Move) -> Move:
    return replace(move, effects=())


@lru_cache(maxsize=256)
def _under_assault(move: Move, stake: int) -> Move:
    harm = ((("village", constant(stake)),),)
    assault = Effect(harm, call("not", named("success")), afterwards=True)
    return replace(move, effects=(*move.effects, assault))
