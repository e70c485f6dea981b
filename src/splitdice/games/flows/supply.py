"""Force dice: supplies of light and dark dice to earn and spend, with Fortes and targets."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import Any, NamedTuple

from msgspec import Struct
from msgspec.structs import astuple, replace

from splitdice import limits
from splitdice.dice.die import Dice
from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import seat_picker, side_action
from splitdice.engine.prompts import (
    AnyPrompt,
    Choose,
    Form,
    Number,
    Option,
    Pick,
    Text,
    Throw,
    Urgency,
)
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.errors import UnreadableError
from splitdice.games.rolling import Rolling
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Wishes, input_range
from splitdice.rulebook.expressions.tree import ZERO, call, constant
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Effect, Input, Move
from splitdice.rulebook.naming import vocabulary_of
from splitdice.text import counted, folded, listed, quoted, whole_number

_RANKS = {"poor": -2, "average": 0, "good": 2, "expert": 4, "master": 6}
"""Each rank as a Forte's modifier. As a target it is that much above the Average one."""
_AVERAGE_TARGET = 7
_SIDES = {"blue": "light", "red": "dark"}
_FORTES = tuple(
    Option(rank, rank.title(), f"{bonus:+}", (f"{bonus:+}", str(bonus)))
    for rank, bonus in _RANKS.items()
)
_TARGETS = {rank: _AVERAGE_TARGET + bonus for rank, bonus in _RANKS.items()}
_TARGET = Text(
    id="target",
    label=f"Target: {', '.join(f'{rank.title()} {n}' for rank, n in _TARGETS.items())} or a number",
    limit=limits.NAME_LENGTH,
)


class Award(NamedTuple):
    track: str
    label: str
    reason: str


_AWARDS = {
    "heroics": Award("light_dice", "Give a light die for heroics", "a light die for heroics"),
    "misfortune": Award(
        "light_dice", "Give a light die for misfortune", "a light die for an interesting misfortune"
    ),
    "villainy": Award("dark_dice", "Give a dark die for villainy", "a dark die for villainy"),
    "impulse": Award("dark_dice", "Give a dark die for a rash act", "a dark die for a rash act"),
}
_DARK_WAYS = {
    "offer": "as the GM's offer",
    "villainy": "from villainy",
    "impulse": "from rash or aggressive acts",
    "asking": "for the asking",
}


class Attempt(Struct, frozen=True):
    """What has been settled about a character's next roll."""

    light: int = 0
    dark: int = 0
    """The dice to spend. They leave the supply when they are thrown."""
    forte: str = "average"
    target: int = _AVERAGE_TARGET
    asked: bool = False


class Supplies(Struct, frozen=True):
    attempts: BySeat[Attempt] = BySeat()
    offered: frozenset[Seat] = frozenset()
    """Who has a dark die held out to them."""


class Supply(Rolling[Supplies]):
    solo_arc = True
    allows_secrets = False
    needs_tracks = ("light_dice", "dark_dice")

    def opening(self) -> Supplies:
        return Supplies()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if self.rules.values.get("dark_dice") not in _DARK_WAYS:
            ways = listed(_DARK_WAYS, "or")
            yield "settings.dark_dice", f"The supply flow needs this setting to be {ways}."
        if {group.name for group in self.move.groups} != {"red", "blue"} or self.move.hit:
            yield "dice", "The supply flow totals red and blue dice. Remove plain and hit."

    def ignored(self, written: Move) -> Iterator[tuple[str, str]]:
        yield from super().ignored(written)
        if written.reroll:
            yield "reroll", "Dice that are spent are thrown once."

    def adapted(self, written: Move) -> Move:
        names = vocabulary_of(written, self.rules.values, self.rules.tracks, "after")
        room = (limits.DICE - sum(span.most for span in names.groups.values())) // 2
        spent = {colour: named(f"input.{side}") for colour, side in _SIDES.items()}
        inputs = [
            Input(
                side,
                f"{side.title()} dice",
                ZERO,
                call("min", named(f"track.{side}_dice"), room),
                ZERO,
                chosen=True,
            )
            for side in _SIDES.values()
        ]
        modifiers = map(constant, (min(_RANKS.values()), max(_RANKS.values()), 0))
        targets = map(constant, (1, limits.NUMBER, _AVERAGE_TARGET))
        (poor, master, average), (least, most, usual) = modifiers, targets
        inputs += [
            Input("forte", "Forte", poor, master, average),
            Input("target", "Target", least, most, usual),
        ]
        # The bands are written for Average against Average.
        shift = call("-", call("-", named("input.target"), _AVERAGE_TARGET), named("input.forte"))
        cost = tuple(
            (f"{side}_dice", call("negative", spent[colour])) for colour, side in _SIDES.items()
        )
        return replace(
            written,
            inputs=tuple(inputs),
            groups=tuple(
                replace(g, count=call("+", g.count, spent[g.name])) for g in written.groups
            ),
            bands=tuple(
                replace(
                    b,
                    low=b.low and call("+", b.low, shift),
                    high=b.high and call("+", b.high, shift),
                )
                for b in written.bands
            ),
            effects=(*written.effects, Effect((cost,))),
        )

    def prompts(self, state: State[Supplies]) -> Iterator[AnyPrompt]:
        active = state.active
        for seat in active:
            if seat in state.flow.offered:
                yield self._offer(seat)
            yield from self.roll_prompts(state, seat)
            yield from self._preparations(state, seat)
        if active:
            yield from self._gm_actions(state, active)

    @cached_property
    def _paid_for(self) -> Move:
        """The move without its last effect, the cost, which a table pays as the dice are thrown."""
        return replace(self.move, effects=self.move.effects[:-1])

    def move_for(self, state: State[Supplies], seat: Seat) -> Move:
        return self._paid_for

    def wishes(self, state: State[Supplies], seat: Seat) -> Wishes:
        light, dark, forte, target, _ = astuple(_attempt(state, seat))
        return {"light": light, "dark": dark, "forte": _RANKS[forte], "target": target}

    def throw(self, state: State[Supplies], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw, attempt = super().throw(state, seat, urgency), _attempt(state, seat)
        terms = f"{_forte_text(attempt.forte)} against {_target_text(attempt.target)}"
        return replace(throw, text=f"{throw.text}, {terms}", stake=(attempt.forte, attempt.target))

    def thrown(self, seat: Seat, step: Step[Supplies], dice: Dice) -> None:
        spent = self.situation(step.state, seat).inputs
        self.change(step, seat, {f"{side}_dice": -spent[side] for side in _SIDES.values()})
        super().thrown(seat, step, dice)

    def describe(self, state: State[Supplies], seat: Seat, reading: Reading) -> Option:
        option, attempt = super().describe(state, seat, reading), _attempt(state, seat)
        bonus = _RANKS[attempt.forte]
        if not bonus and attempt.target == _AVERAGE_TARGET:
            return option
        forte = f"{(option.total or 0) + bonus} with the Forte, " if bonus else ""
        details = f"{forte}against {attempt.target}", option.detail
        return replace(option, detail="; ".join(filter(None, details)))

    def scored(self, step: Step[Supplies], seat: Seat, roll: Roll, reading: Reading) -> None:
        step.update(attempts=step.state.flow.attempts.drop(seat))
        super().scored(step, seat, roll, reading)

    def arrived(self, step: Step[Supplies], seat: Seat) -> None:
        flow = step.state.flow
        step.update(attempts=flow.attempts.drop(seat), offered=flow.offered - {seat})

    def _not_the_way(self, way: str) -> str:
        chosen = str(self.rules.values["dark_dice"])
        return "" if way == chosen else f"At this table, dark dice come {_DARK_WAYS[chosen]}."

    def _preparations(self, state: State[Supplies], seat: Seat) -> Iterator[Form]:
        name = state.name(seat)
        late = "That is settled before the roll, and the dice are down." * bool(state.rolls[seat])
        known = self.situation(state, seat).known
        light, dark = (input_range(one, known)[1] for one in self.move.inputs[:2])
        yield side_action(
            "spend",
            seat,
            "Spend dice on this roll",
            partial(_spend, seat),
            Number(id="light", label=f"Light dice (you have {light})", default=0, max=light),
            Number(id="dark", label=f"Dark dice (you have {dark})", default=0, max=dark),
            barred=late or ("" if light or dark else f"{name} has no dice to spend."),
        )
        rank = Pick(id="rank", label="The Forte's rank", options=_FORTES)
        yield side_action("forte", seat, "Use a Forte", partial(_forte, seat), rank, barred=late)
        aim = partial(_aim, seat)
        yield side_action("target", seat, "Set this roll's target", aim, _TARGET, barred=late)
        again = "Asking gives only one dark die a roll." * _attempt(state, seat).asked
        barred = self._not_the_way("asking") or late or again
        yield side_action(
            "ask", seat, "Ask for a dark die", partial(self._ask, seat), barred=barred
        )

    def _gm_actions(self, state: State[Supplies], active: list[Seat]) -> Iterator[Form]:
        who = seat_picker(state, "To whom", active)
        for key, award in _AWARDS.items():
            barred = self._not_the_way(key) if key in _DARK_WAYS else ""
            then = partial(self._award, award)
            yield side_action(key, GM, award.label, then, who, barred=barred)
        barred = self._not_the_way("offer")
        yield side_action("offer", GM, "Offer a dark die", _hold_out, who, barred=barred)
        free = [seat for seat in active if not state.rolls[seat]]
        yield side_action(
            "target",
            GM,
            "Set a roll's target",
            lambda step, form: _aim(int(form["who"]), step, form),
            seat_picker(state, "For whom", free),
            _TARGET,
            barred="" if free else "A target is set before the roll, and the dice are down.",
        )

    def _gain(self, step: Step[Supplies], seat: Seat, track: str, wording: str) -> None:
        step.tell("die-gained", wording, seat, supply=track)
        self.change(step, seat, {track: 1})
        self.check_endings(step, seat)

    def _award(self, award: Award, step: Step[Supplies], form: dict[str, str]) -> None:
        self._gain(step, int(form["who"]), award.track, f"{{name}} earns {award.reason}.")

    def _ask(self, seat: Seat, step: Step[Supplies], _: object) -> None:
        _settle(step, seat, asked=True)
        self._gain(step, seat, "dark_dice", "{name} asks for a dark die, and it is given.")

    def _offer(self, seat: Seat) -> Choose:
        return Choose(
            id="temptation",
            seat=seat,
            text="The GM holds out a dark die",
            waiting="to answer an offer",
            options=(
                Option("accept", "Accept", "it is yours to spend, now or later", ("yes",)),
                Option("refuse", "Refuse", words=("no",)),
            ),
            then=partial(self._answered, seat),
        )

    def _answered(self, seat: Seat, step: Step[Supplies], answer: str) -> None:
        step.update(offered=step.state.flow.offered - {seat})
        if answer == "accept":
            self._gain(step, seat, "dark_dice", "{name} accepts the dark die.")
        else:
            step.tell("offer-refused", "{name} refuses the dark die.", seat)


def _attempt(state: State[Supplies], seat: Seat) -> Attempt:
    return state.flow.attempts.get(seat) or Attempt()


def _settle(step: Step[Supplies], seat: Seat, **terms: Any) -> None:
    attempt = replace(_attempt(step.state, seat), **terms)
    step.update(attempts=step.state.flow.attempts.put(seat, attempt))


def _forte_text(rank: str) -> str:
    return f"{rank.title()} ({_RANKS[rank]:+})" if _RANKS[rank] else rank.title()


def _target_text(target: int) -> str:
    ranks = (f"{rank.title()} ({target})" for rank, n in _TARGETS.items() if n == target)
    return next(ranks, str(target))


def _spend(seat: Seat, step: Step[Supplies], form: dict[str, int]) -> None:
    _settle(step, seat, **form)
    dice = [counted(n, f"{side} die", f"{side} dice") for side, n in form.items() if n]
    step.tell(
        "dice-spent", "{name} spends {spent} on this roll.", seat, spent=listed(dice) or "no dice"
    )


def _forte(seat: Seat, step: Step[Supplies], form: dict[str, str]) -> None:
    _settle(step, seat, forte=form["rank"])
    step.tell("forte-set", "{name}'s Forte is {forte}.", seat, forte=_forte_text(form["rank"]))


def _aim(seat: Seat, step: Step[Supplies], form: dict[str, str]) -> None:
    typed = form["target"]
    target = _TARGETS.get(folded(typed)) or whole_number(typed)
    if target is None or not 1 <= target <= limits.NUMBER:
        ranks = ", ".join(rank.title() for rank in _RANKS)
        numbers = f"a number from 1 to {limits.NUMBER:,}"
        raise UnreadableError(f"{quoted(typed)} is not a target. Give {ranks}, or {numbers}.")
    _settle(step, seat, target=target)
    step.tell("target-set", "{name}'s target is {target}.", seat, target=_target_text(target))


def _hold_out(step: Step[Supplies], form: dict[str, str]) -> None:
    seat = int(form["who"])
    step.update(offered=step.state.flow.offered | {seat})
    step.tell("die-offered", "The GM offers {whom} a dark die.", GM, whom=step.state.name(seat))
