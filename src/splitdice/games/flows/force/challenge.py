"""The challenge: one form gathers Fortes, Techniques and spent dice into the move's inputs."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Panel
from splitdice.engine.prompts import AnyField, AnyPrompt, Form, Number, Option, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.tools.forms import Values
from splitdice.errors import IllegalMoveError
from splitdice.games.contests import Score, as_opposed, tell_winner
from splitdice.games.flows.force import targets
from splitdice.games.flows.force.earning import Earning, Temptations
from splitdice.games.flows.force.fortes import named
from splitdice.games.flows.force.making import Making, Stage
from splitdice.games.flows.force.saga import Saga
from splitdice.mechanics.margins import Threshold
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.resolve import Wishes, input_range
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.moves import Effect, Move
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import Changes
from splitdice.text import listed, quoted

_INPUTS = ("bonus", "target", "light", "dark", "plain")


class Demand(Struct, frozen=True):
    """A roll that someone else has called for: at a target, or against them."""

    target: int = targets.AVERAGE_TARGET
    rival: Seat | None = None
    to_beat: int | None = None


class Declared(Struct, frozen=True):
    bonuses: tuple[tuple[str, int], ...]
    """What is added to the total, each under its name."""
    target: int
    light: int
    dark: int
    plain: int
    flat: int
    """Light dice that are spent for +1 each, and not rolled."""


class Challenges(Temptations, frozen=True):
    demands: BySeat[Demand] = BySeat()
    declared: BySeat[Declared] = BySeat()
    making: BySeat[Stage] = BySeat()
    trained: BySeat[int] = BySeat()


class Challenge(Saga[Challenges]):
    solo_arc = True
    stands_open = True
    needs_tracks = ("light_dice", "dark_dice", "training")

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._earning, self._making = Earning(self), Making(self)

    def opening(self) -> Challenges:
        return Challenges()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        yield from self._earning.mistakes()
        if {one.name for one in self.move.inputs} != set(_INPUTS):
            problem = f"The challenge flow sets just the inputs {listed(_INPUTS)}. Declare those."
            yield f"moves.{self.move.name}.inputs", problem
        if targets.RANKS["good"] not in self.rules.sheet["fortes"].ranks.values():
            yield "sheet.fortes.ranks", "The challenge flow starts a Forte at +2. Add that rank."

    def prompts(self, state: State[Challenges]) -> Iterator[AnyPrompt]:
        flow = state.flow
        for seat in state.rollers:
            demand = flow.demands.get(seat)
            if state.keeper(seat) != GM:
                yield from self._earning.player_prompts(state, seat)
                yield from self._making.side_actions(state, seat)
            if state.rolls[seat]:
                yield from self.roll_prompts(state, seat)
            elif flow.declared.get(seat):
                yield self.throw(state, seat, "due")
                yield side_action("back", seat, "Change what applies", partial(_undeclare, seat))
            else:
                yield self._making.question(state, seat) or self._form(state, seat, demand)
            if demand and not state.rolls[seat]:
                yield self.declining(seat)
        if state.active:
            free = [s for s in state.active if self._is_free(state, s)]
            yield targets.aiming(state, free, _aimed)
            yield self._making.foe_form()
            yield from self._earning.gm_prompts(state)

    def wishes(self, state: State[Challenges], seat: Seat) -> Wishes:
        if not (declared := state.flow.declared.get(seat)):
            return {}
        dice = {"light": declared.light, "dark": declared.dark, "plain": declared.plain}
        return {"bonus": sum(n for _, n in declared.bonuses), "target": declared.target, **dice}

    def move_for(self, state: State[Challenges], seat: Seat) -> Move:
        move, flow = super().move_for(state, seat), state.flow
        if (declared := flow.declared.get(seat)) and declared.flat:
            move = _costing(move, declared.flat)
        demand = flow.demands.get(seat)
        if demand and demand.rival:
            level = None if demand.to_beat is None else Threshold(demand.to_beat)
            return as_opposed(move, level, "success", "failure")
        return move

    def throw(self, state: State[Challenges], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw, declared = super().throw(state, seat, urgency), state.flow.declared.get(seat)
        assert declared
        demand = state.flow.demands.get(seat) or Demand(declared.target)
        terms = [(name, f"{n:+}") for name, n in declared.bonuses]
        terms.append(("against", _against(state, demand)))
        shown = ", ".join(map(" ".join, terms))
        if not declared.bonuses:
            terms = [("no Forte,", shown)]
        return replace(throw, text=f"{throw.text}, {shown}", terms=tuple(terms))

    def scored(self, pad: Pad[Challenges], seat: Seat, roll: Roll, reading: Reading) -> None:
        flow, demand = pad.state.flow, pad.state.flow.demands.get(seat)
        pad.update(demands=flow.demands.drop(seat), declared=flow.declared.drop(seat))
        self._earning.rolled(pad, seat)
        if demand and demand.rival and demand.to_beat is None:
            answer = Demand(rival=seat, to_beat=reading.total)
            pad.update(demands=pad.state.flow.demands.put(demand.rival, answer))
        elif demand and demand.rival and demand.to_beat is not None:
            self._settle(pad, Score(seat, reading.total), Score(demand.rival, demand.to_beat))
        super().scored(pad, seat, roll, reading)

    def sheet(self, state: State[Challenges], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        yield from super().sheet(state, seat, viewer)
        yield from self._making.budget(state, seat)

    def arrived(self, pad: Pad[Challenges], seat: Seat) -> None:
        super().arrived(pad, seat)
        flow = pad.state.flow
        pad.update(making=flow.making.drop(seat), trained=flow.trained.drop(seat))
        self._earning.forget(pad, seat)

    def left(self, pad: Pad[Challenges], seat: Seat) -> None:
        flow, demand = pad.state.flow, pad.state.flow.demands.get(seat)
        both = (
            [seat, demand.rival] if demand and demand.rival and demand.to_beat is None else [seat]
        )
        for one in both:
            self.abandon_roll(pad, one)
        pad.update(demands=flow.demands.drop(*both), declared=flow.declared.drop(*both))

    def spent(self, state: State[Challenges], seat: Seat) -> Changes:
        spent, declared = super().spent(state, seat), state.flow.declared.get(seat)
        if declared and declared.flat:
            spent["light_dice"] = spent.get("light_dice", 0) + declared.flat
        return spent

    def retired(self, pad: Pad[Challenges], seat: Seat) -> None:
        self.left(pad, seat)

    def _is_free(self, state: State[Challenges], seat: Seat) -> bool:
        demand = state.flow.demands.get(seat)
        return not (state.rolls[seat] or (demand and demand.rival) or state.is_hidden(seat))

    def _form(self, state: State[Challenges], seat: Seat, demand: Demand | None) -> Form:
        sheet, known = self.sheet_of(state, seat), self.situation(state, seat).known
        most = {one.name: input_range(one, known)[1] for one in self.move.inputs}

        def spending(id: str, label: str, side: str) -> list[Number]:
            return [Number(id=id, label=label, default=0, max=most[side])] if most[side] else []

        rivals = (
            Option(f"against:{other}", f"Against {state.name(other)}")
            for other in state.rollers
            if other != seat and not state.is_hidden(seat) and self._is_free(state, other)
        )
        fields: tuple[AnyField, ...] = (
            *sheet.bonus_picker("applies", "What applies"),
            *spending("light", "Light dice", "light"),
            *spending("dark", "Dark dice", "dark"),
            *([] if demand else [targets.target_picker(*rivals)]),
            *sheet.dice_picker(),
            *spending("flat", "Light dice for +1 each, unrolled", "light"),
        )
        return Form(
            id="inputs",
            seat=seat,
            text=self.move.title + (f" against {_against(state, demand)}" if demand else ""),
            label="Roll",
            urgency="due" if demand else "open",
            waiting="to roll",
            stake=demand,
            deed="inputs",
            fields=fields,
            leads_to_throw=True,
            then=partial(self._declare, seat, demand, most["light"]),
        )

    def _declare(
        self, seat: Seat, demand: Demand | None, held: int, pad: Pad[Challenges], form: Values
    ) -> None:
        applies, dice_from = form.get("applies", []), form.get("dice_from", [])
        light, dark, flat = (form.get(key, 0) for key in ("light", "dark", "flat"))
        for key in set(applies) & set(dice_from):
            raise IllegalMoveError(f"{quoted(named(key))} gives +1 or a die. Pick one of them.")
        if light + flat > held:
            raise IllegalMoveError(f"That is {light + flat} light dice, and there are {held}.")
        worth = self.sheet_of(pad.state, seat).bonuses
        bonuses = [(named(key), worth[key]) for key in applies] + (
            [("the light", flat)] if flat else []
        )
        aim, _, rival = form.get("target", "").partition(":")
        if rival:
            demands = pad.state.flow.demands.put(seat, Demand(rival=int(rival)))
            pad.update(demands=demands.put(int(rival), Demand(rival=seat)))
            _undeclare(int(rival), pad)
            pad.tell("opposed", "{name} opposes {rival}.", seat, rival=pad.state.name(int(rival)))
        target = (demand or Demand()).target if demand or rival else targets.read_target(aim)
        declared = Declared(tuple(bonuses), target, light, dark, len(dice_from), flat)
        pad.update(declared=pad.state.flow.declared.put(seat, declared))

    def _settle(self, pad: Pad[Challenges], second: Score, first: Score) -> None:
        tell_winner(pad, first, second)
        # The second to keep had bands to read, and so has been scored in full.
        if second.measure > first.measure and (loser := first.seat) in pad.state.rollers:
            pad.tell("training", "{name} earns a training point.", loser)
            self.change(pad, loser, {"training": 1})
            self.check_endings(pad, loser)


def _against(state: State[Challenges], demand: Demand) -> str:
    if demand.rival is None:
        return targets.target_text(demand.target)
    return state.name(demand.rival) + (f"'s {demand.to_beat}" if demand.to_beat is not None else "")


def _undeclare(seat: Seat, pad: Pad[Challenges], _: object = None) -> None:
    pad.update(declared=pad.state.flow.declared.drop(seat))


def _aimed(pad: Pad[Challenges], form: Values) -> None:
    seat, target = int(form["who"]), targets.read_target(form["number"] or form["target"])
    pad.update(demands=pad.state.flow.demands.put(seat, Demand(target)))
    _undeclare(seat, pad)
    wording = "The GM sets {name} a challenge: {target}."
    pad.tell("target-set", wording, seat, target=targets.target_text(target))


@lru_cache(maxsize=64)
def _costing(move: Move, light_dice: int) -> Move:
    cost = Effect(((("light_dice", constant(-light_dice)),),))
    return replace(move, effects=(*move.effects, cost))
