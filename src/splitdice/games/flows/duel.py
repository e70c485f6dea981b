"""Skirmish: two fighters split, roll and keep in secret, and then trade wounds."""

from collections.abc import Iterator

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import LETTERS, Dice, spelled
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import Audience
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Option
from splitdice.engine.state import Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.games.rolling import Rolling
from splitdice.mechanics.reading import Reading, hits_among
from splitdice.mechanics.resolve import Wishes
from splitdice.rulebook.expressions.tree import ZERO, call, constant, kept
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Input, Move
from splitdice.rulebook.rules import Rules
from splitdice.text import counted

# The same words at every step, since a step that is skipped would say something of the dice.
_WAITING = "to choose in secret"


class Round(Struct, frozen=True):
    number: int = 1
    reds: BySeat[int] = BySeat()
    """Each fighter's split. Their dice and keep wait in `State.rolls` until both have kept."""


class Duel(Rolling[Round]):
    min_players = max_players = 2
    has_gm = False
    cannot_be_a_move = "it seats exactly two fighters, and has no GM"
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
        if not self.move.hit:
            yield "dice.hit", "The duel flow counts hits. Add a line such as hit = 4 under [dice]."
        for effect in self.move.effects if self.rules.format == 1 else ():
            key = "score" if effect.lean else "per_die, per_pip or per_hit"
            yield key, "The duel flow scores only wounds, from the hits. Remove this table."
        if self.rules.format > 1 and {group.name for group in self.move.groups} != {"red", "blue"}:
            yield (
                f"moves.{self.move.name}.dice",
                "Fighters split red and blue dice. Declare just those.",
            )

    def ignored(self, written: Move) -> Iterator[tuple[str, str]]:
        yield from super().ignored(written)
        size = self.rules.number("size")
        if sum(group.count.fixed or 0 for group in written.groups) != size:
            yield "dice", f"A fighter splits as many dice as the setting size, which is {size}."
        if self.rules.format == 1 and written.keep != constant((size + 1) // 2):
            yield "dice.keep", "In format 1 a fighter always keeps half of the dice, rounded up."
        for key in ("reroll", "slots", "effects"):
            if getattr(written, key):
                yield key, "Fighters only split, roll and keep."

    def adapted(self, written: Move) -> Move:
        """The file's own split is the one that is rolled away from a table."""
        size, red = self.rules.number("size"), named("input.red")
        usual = next((group.count for group in written.groups if group.name == "red"), ZERO)
        counts = {"blue": call("-", size, red), "red": red}
        kinds = {group.name: group for group in written.groups}
        groups = tuple(
            replace(
                kinds.get(name, written.groups[0]),
                name=name,
                count=count,
                colour=name,
                letter=LETTERS[name],
            )
            for name, count in counts.items()
        )
        split = Input("red", "Red dice", ZERO, constant(size), usual)
        if self.rules.format > 1:
            return replace(written, inputs=(split,), groups=groups)
        total = call("sum", kept("blue", "red"))
        return replace(
            written, inputs=(split,), groups=groups, keep=constant((size + 1) // 2), total=total
        )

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
            elif roll.keep is None:
                keep = self.keep(state, seat, roll, self.situation(state, seat))
                yield replace(keep, waiting=_WAITING, blind=True)

    def wishes(self, state: State[Round], seat: Seat) -> Wishes:
        return {"red": state.flow.reds.get(seat) or 0}

    def describe(self, state: State[Round], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        return replace(option, detail=self._hits_text(state, seat, reading.keep))

    def kept(self, seat: Seat, step: Step[Round], keep: Dice) -> None:
        roll = step.state.rolls[seat] or Roll(keep)
        step.state = state = step.state.with_roll(seat, replace(roll, keep=keep))
        rolls = {
            s: held for s in state.active if (held := state.rolls[s]) and held.keep is not None
        }
        if len(rolls) == 2:
            self._clash(step, rolls)
        else:
            step.tell(
                "kept-in-secret", "{name} keeps {dice}.", seat, kind="keep", dice=keep, only=(seat,)
            )
            step.tell("ready", "{name} is ready.", seat)

    def retired(self, step: Step[Round], seat: Seat) -> None:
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
            kept = f"{spelled(roll.keep)}: {self._hits_text(state, seat, roll.keep or ())}"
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
            stake=state.flow.number,
            blind=True,
            options=tuple(_split_option(key, red, size - red) for key, red in splits.items()),
            then=lambda step, key: self._chose(step, seat, splits[key]),
        )

    def _chose(self, step: Step[Round], seat: Seat, red: int) -> None:
        step.update(reds=step.state.flow.reds.put(seat, red))
        taken = self.pool(step.state, seat)
        step.tell("split", "{name} takes up {taken}.", seat, only=(seat,), taken=taken)

    def _hits(self, state: State[Round], seat: Seat, keep: Dice, colour: str) -> int:
        dice = tuple(die for die in keep if die.colour == colour)
        return hits_among(self.move, dice, self.situation(state, seat).known)

    def _hits_text(self, state: State[Round], seat: Seat, keep: Dice) -> str:
        red, blue = (self._hits(state, seat, keep, colour) for colour in ("red", "blue"))
        return f"{state.forces.red} {red}, {state.forces.blue} {blue}"

    def _clash(self, step: Step[Round], rolls: dict[Seat, Roll]) -> None:
        state = step.state
        step.tell("revealed", "Round {round} is revealed.", round=state.flow.number)
        for seat, roll in rolls.items():
            # Told without its dice, which the roller's tally of faces has counted once already.
            step.tell(
                "roll-shown",
                "{name} had rolled {faces}.",
                seat,
                kind="roll",
                faces=spelled(roll.dice),
            )
            keep = roll.keep or ()
            wording, hits = "{name} keeps {dice}: {hits}.", self._hits_text(state, seat, keep)
            step.tell("keep-shown", wording, seat, kind="keep", dice=keep, hits=hits)
        for (seat, own), (rival, other) in zip(rolls.items(), reversed(rolls.items()), strict=True):
            attack = self._hits(state, rival, other.keep or (), "red")
            wounds = max(0, attack - self._hits(state, seat, own.keep or (), "blue"))
            wording = "{name} takes {wounds}." if wounds else "{name} is untouched."
            step.tell("wounded", wording, seat, wounds=counted(wounds, "wound"))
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
