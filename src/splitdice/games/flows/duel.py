"""Skirmish: two fighters split, roll and keep in secret, and then trade wounds."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import LETTERS, Dice, spelled
from splitdice.engine.by_seat import BySeat
from splitdice.engine.facts import Audience
from splitdice.engine.housekeeping import side_action
from splitdice.engine.panels import Notebook, Panel
from splitdice.engine.prompts import AnyPrompt, Choose, Option
from splitdice.engine.state import Seat, State
from splitdice.engine.step import Step
from splitdice.games.flows import rounds
from splitdice.games.rolling import Rolling
from splitdice.mechanics.reading import Reading, hits_among
from splitdice.mechanics.resolve import Wishes
from splitdice.mechanics.tracking import start_values
from splitdice.rulebook.expressions.tree import ZERO, call, constant, kept
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Input, Move
from splitdice.rulebook.rules import Rules
from splitdice.text import counted


class Round(Struct, frozen=True):
    number: int = 1
    reds: BySeat[int] = BySeat()
    """Each fighter's split. Their dice and keep wait in `State.rolls` until both have kept."""
    quiet: int = 0
    """Rounds in a row with no wound."""
    yielded: Seat | None = None


class Duel(Rolling[Round]):
    min_players = max_players = 2
    has_gm = False
    cannot_be_a_move = "it seats exactly two fighters, and has no GM"
    allows_secrets = False
    needs_tracks = ("wounds",)
    needs_numbers = ("size",)
    reveals = rounds.REVEALS

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self.secretive = True

    def opening(self) -> Round:
        return Round()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if not 1 <= self.rules.number("size") <= limits.DICE:
            yield "settings.size", f"A fighter splits 1 to {limits.DICE} dice. Use such a number."
        if not isinstance(self.rules.values.get("weary", 0), int):
            yield "settings.weary", "The duel flow counts rounds with this. Make it a number."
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
        if self.outcome(state):
            for seat in state.seats:
                yield side_action("rematch", seat, "Fight again", partial(self._rematch, seat))
            return
        for seat in state.active:
            if state.flow.reds.get(seat) is None:
                yield self._split(state, seat)
            else:
                yield from rounds.secret_roll(self, state, seat)
            yield rounds.yielding(seat, self._yielded)

    def wishes(self, state: State[Round], seat: Seat) -> Wishes:
        return {"red": state.flow.reds.get(seat) or 0}

    def describe(self, state: State[Round], seat: Seat, reading: Reading) -> Option:
        option = super().describe(state, seat, reading)
        return replace(option, detail=self._hits_text(state, seat, reading.keep))

    def kept(self, seat: Seat, step: Step[Round], keep: Dice) -> None:
        rounds.hold_keep(step, seat, keep)
        keeps = {one: roll.keep for one, roll in step.state.rolls.items if roll.keep is not None}
        if len(keeps) == 2:
            self._clash(step, keeps)
        else:
            rounds.tell_ready(self, step, seat, keep)

    def retired(self, step: Step[Round], seat: Seat) -> None:
        self._clear(step)

    def arrived(self, step: Step[Round], seat: Seat) -> None:
        step.update(yielded=None, quiet=0)

    def outcome(self, state: State[Round]) -> str | None:
        match [seat for seat in state.active if seat != state.flow.yielded]:
            case []:
                return "Both fighters fall."
            case [winner]:
                return f"{state.name(winner)} wins the skirmish."
        return None

    def sheet(self, state: State[Round], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        if (roll := state.rolls[seat]) and roll.keep:
            shown = f"{spelled(roll.keep)}: {self._hits_text(state, seat, roll.keep)}"
            yield Notebook("Keep", (), empty=shown if viewer == seat else "made, and secret")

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
            waiting=rounds.WAITING,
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

    def _clash(self, step: Step[Round], keeps: dict[Seat, Dice]) -> None:
        state, weary = step.state, self.rules.values.get("weary", 0)
        hits = {seat: self._hits_text(state, seat, keep) for seat, keep in keeps.items()}
        rounds.reveal(step, state.flow.number, dict(hits))
        quiet = state.flow.quiet + 1
        for seat, rival in zip(keeps, reversed(keeps), strict=True):
            attack = self._hits(state, rival, keeps[rival], "red")
            wounds = max(0, attack - self._hits(state, seat, keeps[seat], "blue"))
            wording = "{name} takes {wounds}." if wounds else "{name} is untouched."
            step.tell("wounded", wording, seat, wounds=counted(wounds, "wound"))
            self.change(step, seat, {"wounds": wounds})
            quiet *= not wounds
        if weary and quiet == weary:
            wording = "After {rounds} without a wound, both tire, and take one."
            step.tell("weary", wording, rounds=counted(quiet, "round"))
            for seat in keeps:
                self.change(step, seat, {"wounds": 1})
            quiet = 0
        step.update(number=state.flow.number + 1, quiet=quiet if weary else 0)
        self._clear(step)
        for seat in keeps:
            self.check_endings(step, seat)

    def _yielded(self, step: Step[Round], seat: Seat) -> None:
        step.update(yielded=seat)
        self._clear(step)

    def _rematch(self, seat: Seat, step: Step[Round], _: object) -> None:
        start = start_values(self.rules)
        step.state = replace(step.state, flow=Round())
        for one in step.state.seats:
            step.state = step.state.with_character(
                one, tracks=start, peaks=start, ending=None, retired=False
            )
        step.tell("rematch", "{name} calls for a rematch, and both begin unwounded.", seat)

    def _clear(self, step: Step[Round]) -> None:
        step.update(reds=BySeat())
        for seat in step.state.seats:
            step.state = step.state.with_roll(seat, None)


def _split_option(key: str, red: int, blue: int) -> Option:
    words = [f"{red}", f"{red} red", f"{blue} blue", f"{red}r", f"{blue}b"]
    words += [f"{blue}b{red}r", f"{blue} blue {red} red"]
    words += ["all red"] * (not blue) + ["all blue"] * (not red)
    return Option(key, f"{red} red, {blue} blue", words=tuple(words))
