"""Skirmish: two fighters split, roll and keep in secret, and then trade wounds."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import Dice, Pool, spelled
from splitdice.dice.keeps import offered_keeps, read_keep
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Keep, Option
from splitdice.engine.state import Roll, Seat, State
from splitdice.engine.step import Audience, Step
from splitdice.games.flows.by_seat import BySeat
from splitdice.games.split import SplitGame
from splitdice.rulebook.schema import Rules
from splitdice.text import counted

# The same words at every step, since a step that is skipped would say something of the dice.
_WAITING = "to choose in secret"


class Round(Struct, frozen=True):
    number: int = 1
    reds: BySeat[int] = BySeat()
    """Each fighter's split. Their dice and keep wait in `State.rolls` until both have kept."""


class Duel(SplitGame[Round]):
    min_players = max_players = 2
    has_gm = False
    allows_secrets = False
    needs_tracks = ("wounds",)
    needs_numbers = ("size",)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.secretive = True

    def opening(self) -> Round:
        return Round()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if not 1 <= self.rules.number("size") <= limits.DICE:
            yield "settings.size", f"A fighter splits 1 to {limits.DICE} dice. Use such a number."
        if not self.rules.dice.hit:
            yield "dice.hit", "The duel flow counts hits. Add a line such as hit = 4 under [dice]."
        for table in ("score", "per_die", "per_pip", "per_hit"):
            if getattr(self.rules, table):
                yield table, "The duel flow scores only wounds, from the hits. Remove this table."

    def confidants(self, state: State[Round], seat: Seat) -> Audience:
        """Not the host, who may be the other fighter."""
        return (seat,)

    def prompts(self, state: State[Round]) -> Iterator[AnyPrompt]:
        for seat in state.active if len(state.active) == 2 else ():
            roll = state.rolls[seat]
            if state.flow.reds.get(seat) is None:
                yield self._split(state, seat)
            elif roll is None:
                yield replace(self.throw(state, seat, "due"), waiting=_WAITING)
            elif not roll.keep:
                yield self.keep(state, seat, roll)

    def pool(self, state: State[Round], seat: Seat) -> Pool:
        red = state.flow.reds.get(seat) or 0
        return Pool(self.rules.number("size") - red, red, sides=self.rules.dice.sides)

    def keep(self, state: State[Round], seat: Seat, roll: Roll) -> Keep:
        count = (len(roll.dice) + 1) // 2
        return Keep(
            id="keep",
            seat=seat,
            text=f"Keep {counted(count, 'die', 'dice')}",
            waiting=_WAITING,
            blind=True,
            dice=roll.dice,
            count=count,
            keeps=offered_keeps(roll.dice, count, self.rules.dice.hit),
            describe=partial(self.describe, state, seat),
            then=partial(self.kept, seat),
        )

    def describe(self, state: State[Round], seat: Seat, keep: Dice) -> Option:
        return replace(super().describe(state, seat, keep), detail=self._hits_text(state, keep))

    def kept(self, seat: Seat, step: Step[Round], keep: Dice) -> None:
        roll = step.state.rolls[seat] or Roll(keep)
        step.state = state = step.state.with_roll(seat, replace(roll, keep=keep))
        rolls = {s: held for s in state.active if (held := state.rolls[s]) and held.keep}
        if len(rolls) == 2:
            self._clash(step, rolls)
        else:
            step.tell(f"{state.name(seat)} keeps {spelled(keep)}.", seat, "keep", keep, (seat,))
            step.tell(f"{state.name(seat)} is ready.", seat)

    def retire(self, step: Step[Round], seat: Seat, ending: str) -> None:
        super().retire(step, seat, ending)
        self._clear(step)

    def outcome(self, state: State[Round]) -> str | None:
        match state.active:
            case []:
                return "Both fighters fall."
            case [winner]:
                return f"{state.name(winner)} wins the skirmish."
        return None

    def sheet(self, state: State[Round], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        if (roll := state.rolls[seat]) and roll.keep:
            kept = f"{spelled(roll.keep)}: {self._hits_text(state, roll.keep)}"
            yield Notebook("Keep", (), empty=kept if viewer == seat else "made, and secret")

    def _split(self, state: State[Round], seat: Seat) -> Choose:
        size, forces = self.rules.number("size"), state.forces
        # With no red dice last, every other option's place in the list is its number of reds.
        splits = {f"{red}R{size - red}B": red for red in (*range(1, size + 1), 0)}
        return Choose(
            id="split",
            seat=seat,
            text=(
                f"Round {state.flow.number}. Split {counted(size, 'die', 'dice')} between "
                f"{forces.red} (red) and {forces.blue} (blue)"
            ),
            waiting=_WAITING,
            blind=True,
            options=tuple(_split_option(key, red, size - red) for key, red in splits.items()),
            then=lambda step, key: self._chose(step, seat, splits[key]),
        )

    def _chose(self, step: Step[Round], seat: Seat, red: int) -> None:
        step.update(reds=step.state.flow.reds.put(seat, red))
        told = f"{step.state.name(seat)} takes up {self.pool(step.state, seat)}."
        step.tell(told, seat, only=(seat,))

    def _hits_text(self, state: State[Round], keep: Dice) -> str:
        reading = read_keep(keep, self.rules.dice.hit)
        return f"{state.forces.red} {reading.red.hits}, {state.forces.blue} {reading.blue.hits}"

    def _clash(self, step: Step[Round], rolls: dict[Seat, Roll]) -> None:
        state = step.state
        step.tell(f"Round {state.flow.number} is revealed.")
        for seat, roll in rolls.items():
            name = state.name(seat)
            # Told without its dice, which the roller's tally of faces has counted once already.
            step.tell(f"{name} had rolled {spelled(roll.dice)}.", seat, "roll")
            told = f"{name} keeps {spelled(roll.keep)}: {self._hits_text(state, roll.keep)}."
            step.tell(told, seat, "keep", roll.keep)
        readings = [read_keep(roll.keep, self.rules.dice.hit) for roll in rolls.values()]
        for seat, own, other in zip(rolls, readings, reversed(readings), strict=True):
            wounds = max(0, other.red.hits - own.blue.hits)
            harm = f"takes {counted(wounds, 'wound')}" if wounds else "is untouched"
            step.tell(f"{state.name(seat)} {harm}.", seat)
            self.change(step, seat, {"wounds": wounds})
        step.update(number=state.flow.number + 1)
        self._clear(step)
        for seat in rolls:
            self.check_endings(step, seat)

    def _clear(self, step: Step[Round]) -> None:
        step.update(reds=BySeat())
        for seat in step.state.seats:
            step.state = step.state.with_roll(seat, None)


def _split_option(key: str, red: int, blue: int) -> Option:
    words = [f"{red}", f"{red} red", f"{blue} blue", f"{red}r", f"{blue}b"]
    words += [f"{blue}b{red}r", f"{blue} blue {red} red"]
    words += ["all red"] * (not blue) + ["all blue"] * (not red)
    return Option(key, f"{red} red, {blue} blue", words=tuple(words))
