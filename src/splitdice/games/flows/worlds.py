"""Cosmic Balance: three players take turns at scenes, and each world goes to a verdict."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.facts import TELLS
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.panels import Notebook, Panel, Scales, Tag, Tags
from splitdice.engine.prompts import AnyPrompt, Choose, Form, Option, Text, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State, swapped
from splitdice.games.flows import scenes
from splitdice.games.rolling import Rolling
from splitdice.games.turns import rematches
from splitdice.mechanics.reading import Reading
from splitdice.mechanics.tracking import start_values
from splitdice.rulebook.expressions.tree import call, constant
from splitdice.rulebook.expressions.tree import name as named
from splitdice.rulebook.moves import Effect, Move
from splitdice.rulebook.schema import Changes
from splitdice.text import counted, listed

CHAMPION, CHAOS, LAW = 1, 2, 3
_TOKENS = {CHAOS: "chaos", LAW: "law"}
_SIDES = {"chaos": CHAOS, "law": LAW, "balance": CHAMPION}
_WINNING_LEAD = 2


class Multiverse(Struct, frozen=True):
    """The worlds that are settled. All the rest is the present world, and resets with it."""

    settled: tuple[tuple[str, str], ...] = ()
    """Each one's name and verdict."""
    world: str = ""
    champion: str = ""
    standings: tuple[str, ...] = scenes.OPENING
    turn: Seat = CHAMPION
    scene: str | None = None
    thieves: tuple[Seat, ...] = ()
    """Who has yet to be offered the narration of a failure."""


class Worlds(Rolling[Multiverse]):
    min_players = max_players = 3
    has_gm = False
    why_no_arc = "has players who affect each other. Use simulate to estimate its stories"
    cannot_be_a_move = "it seats exactly three players, who take turns"
    replaceable = False
    allows_secrets = False
    needs_tracks = ("failures",)
    draws_tracks = ("chaos", "law")
    needs_shared = ("chaos", "law")
    needs_numbers = ("worlds",)

    def opening(self) -> Multiverse:
        return Multiverse()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if (worlds := self.rules.number("worlds")) % 2 == 0:
            yield "settings.worlds", f"The number of worlds must be odd. Use {worlds + 1}, say."
        if self.rules.tracks["failures"].max is None:
            yield "tracks.failures.max", "This key is missing. Say how many failures end a world."
        for name, track in self.rules.tracks.items():
            if track.at_min or track.at_max:
                yield f"tracks.{name}", "Worlds end here, not characters. Remove its ending."

    def adapted(self, written: Move) -> Move:
        failure = ((("failures", constant(1)),),)
        counts = Effect(failure, call("not", named("success")), afterwards=True)
        return replace(written, effects=(*written.effects, counts))

    def prompts(self, state: State[Multiverse]) -> Iterator[AnyPrompt]:
        flow = state.flow
        if self._is_over(state):
            yield from rematches(self, state)
            return
        if flow.thieves:
            yield self._steal(state, flow.thieves[0])
        elif flow.scene is None:
            yield self._scene_choice(state, flow.turn)
        else:
            yield from self.roll_prompts(state, flow.turn, "due")
            if state.rolls[flow.turn] is None:
                goal = Text(id="goal", label="What do you want from this scene?")
                yield side_action("goal", flow.turn, "Write down your goal", _goal_stated, goal)
        for seat in state.seats:
            if seat not in flow.thieves[:1]:
                yield side_action("steal", seat, "Steal", None, barred=self._no_steal(state, seat))
        yield self._naming(state)

    def throw(self, state: State[Multiverse], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        return replace(throw, text=f"State your goal, then roll {throw.pool}")

    def scored(self, pad: Pad[Multiverse], seat: Seat, roll: Roll, reading: Reading) -> None:
        state = pad.state
        if reading.success:
            self._move_on(pad, scenes.SCENES[state.flow.scene or ""])
            self._narrate(pad, seat)
            return
        count, most = self.value(pad.state, seat, "failures"), self.rules.tracks["failures"].max
        wording = "That is failure {count} of {most} for {name}."
        pad.tell("failure-counted", wording, seat, count=count, most=most)
        self._offer_to(pad, tuple(state.clockwise(seat))[:-1])

    def arrived(self, pad: Pad[Multiverse], seat: Seat) -> None:
        pad.tell("role", "{name} plays {role}.", seat, kind="table", role=_role(pad.state, seat))

    def corrected(self, pad: Pad[Multiverse], seat: Seat) -> None:
        """A scene under way is played out first."""
        if pad.state.flow.scene is None and not self._is_over(pad.state):
            self._check_world(pad)

    def verdict(self, state: State[Multiverse]) -> str | None:
        if not self._is_over(state):
            return None
        if (side := _winning_side(state)) == "balance":
            return "The multiverse stays in balance."
        return f"{_verdict_name(state, side)} takes the multiverse."

    def outcome(self, state: State[Multiverse]) -> str | None:
        if not self._is_over(state):
            return None
        tally = Counter(verdict for _, verdict in state.flow.settled)
        score = listed(f"{_verdict_name(state, verdict)} {tally[verdict]}" for verdict in _SIDES)
        winner = _SIDES[_winning_side(state)]
        wins = f"{state.name(winner)} wins, as {_role(state, winner)}."
        return f"{self.verdict(state)} {wins} Worlds: {score}."

    def panels(self, state: State[Multiverse], viewer: Seat) -> Iterator[Panel]:
        flow, forces = state.flow, state.forces
        if not self._is_over(state):
            chaos, law = (self.value(state, GM, track) for track in ("chaos", "law"))
            verdict = self._leader(state)
            lead = (
                "in balance" if verdict == "balance" else f"{_verdict_name(state, verdict)} leads"
            )
            title = f"World {len(flow.settled) + 1} of {self.rules.number('worlds')}"
            title += f": {flow.world}" if flow.world else ""
            yield Scales(title, forces.red, chaos, forces.blue, law, lead)
            now = dict(zip(scenes.THREADS, flow.standings, strict=True))
            for title, threads in (("Figures", scenes.FIGURES), ("Quests", scenes.RELICS)):
                tags = (Tag(name.title(), scenes.worded(now[name], forces)) for name in threads)
                yield Tags(title, tuple(tags))
        if flow.settled:
            rows = tuple((world, _verdict_name(state, verdict)) for world, verdict in flow.settled)
            yield Notebook("The multiverse", rows, ("World", "Verdict"))

    def sheet(self, state: State[Multiverse], seat: Seat, viewer: Seat) -> Iterator[Panel]:
        name = state.flow.champion if seat == CHAMPION else ""
        yield Tags("Plays", (Tag(_role(state, seat), name),))

    def _is_over(self, state: State[Multiverse]) -> bool:
        return len(state.flow.settled) >= self.rules.number("worlds")

    def _naming(self, state: State[Multiverse]) -> Form:
        flow, limit = state.flow, limits.NAME_LENGTH
        world = Text(id="world", label="This world's name", default=flow.world, limit=limit)
        hero = Text(id="champion", label="Its Champion's name", default=flow.champion, limit=limit)
        return side_action("name", CHAMPION, "Name the world and its Champion", _named, world, hero)

    def _scene_choice(self, state: State[Multiverse], seat: Seat) -> Choose:
        return Choose(
            id="scene",
            seat=seat,
            text=f"Pick a scene, as {_role(state, seat)}",
            waiting="to pick a scene",
            blind=True,
            options=scenes.scene_options(state.flow.standings, state.forces),
            then=partial(_scene_picked, seat),
        )

    def _move_on(self, pad: Pad[Multiverse], scene: scenes.Scene) -> None:
        if scene.leaves:
            index = scenes.THREADS.index(scene.thread)
            pad.update(standings=swapped(pad.state.flow.standings, index, scene.leaves))
            standing = scenes.thread_text(scene.thread, scene.leaves, pad.state.forces)
            pad.tell("thread-moved", "{standing}.", thread=scene.thread, standing=standing)

    def _price(self, state: State[Multiverse], thief: Seat) -> Changes:
        if thief == CHAMPION:
            return {_TOKENS[LAW if state.flow.turn == CHAOS else CHAOS]: 1}
        return {_TOKENS[thief]: -1}

    def _cannot_pay(self, state: State[Multiverse], thief: Seat) -> str:
        if thief == CHAMPION or self.value(state, GM, _TOKENS[thief]) > 0:
            return ""
        return f"{_role(state, thief)} has no token in the Balance to pay for a steal."

    def _no_steal(self, state: State[Multiverse], seat: Seat) -> str:
        flow = state.flow
        if reason := self._cannot_pay(state, seat):
            return reason
        if not flow.thieves:
            return "There is no failure to steal."
        if seat == flow.turn:
            return "Only another player's failure can be stolen."
        return f"The steal goes clockwise, and is now {state.name(flow.thieves[0])}'s to take."

    def _steal(self, state: State[Multiverse], thief: Seat) -> Choose:
        price = self.shifts(state, thief, self._price(state, thief))
        barred = self._cannot_pay(state, thief)
        return Choose(
            id="steal",
            seat=thief,
            text=f"Steal the narration of {state.name(state.flow.turn)}'s failure?",
            waiting="to steal or pass",
            stake=state.flow.turn,
            # Passing on a last failure clears the Balance, which would read as the price of it.
            blind=True,
            options=(
                Option("steal", "Steal", f"{price} in the Balance", ("yes",), barred=barred),
                Option("pass", "Pass", words=("no",)),
            ),
            then=partial(self._answered, thief),
        )

    def _answered(self, thief: Seat, pad: Pad[Multiverse], answer: str) -> None:
        state = pad.state
        if answer == "pass":
            reason = self._cannot_pay(state, thief)
            wording = "{reason}" if reason else "{name} does not steal."
            pad.tell("not-stolen", wording, thief, reason=reason)
            self._offer_to(pad, state.flow.thieves[1:])
            return
        price = self._price(state, thief)
        wording = "{name} steals the narration: {price}."
        pad.tell("stolen", wording, thief, price=self.shifts(state, thief, price))
        self.change(pad, thief, price)
        self._narrate(pad, thief)

    def _offer_to(self, pad: Pad[Multiverse], thieves: tuple[Seat, ...]) -> None:
        pad.update(thieves=thieves)
        if not thieves:
            self._narrate(pad, pad.state.flow.turn)

    def _narrate(self, pad: Pad[Multiverse], narrator: Seat) -> None:
        state = pad.state
        wording = TELLS + " the result, and how it serves the side that gained."
        pad.tell("narrator", wording, narrator)
        pad.update(scene=None, thieves=(), turn=next(state.clockwise(state.flow.turn)))
        self._check_world(pad)

    def _leader(self, state: State[Multiverse]) -> str:
        lead = self.value(state, GM, "chaos") - self.value(state, GM, "law")
        return "balance" if abs(lead) < _WINNING_LEAD else "chaos" if lead > 0 else "law"

    def _check_world(self, pad: Pad[Multiverse]) -> None:
        state, flow, tracks = pad.state, pad.state.flow, self.rules.tracks
        if all(self.value(state, s, "failures") != tracks["failures"].max for s in state.seats):
            return
        verdict, world = self._leader(state), flow.world or f"World {len(flow.settled) + 1}"
        fewer, more = sorted(self.value(state, GM, track) for track in ("chaos", "law"))
        fate = "stays in balance" if verdict == "balance" else "falls to {winner}"
        story = self.rules.endings.get(verdict, "")
        pad.tell(
            "world-ended",
            "{world} "
            + fate
            + ", at {more} to {fewer}. "
            + ("{story} " if story else "")
            + f"{TELLS} its fate.",
            _SIDES[verdict],
            kind="ending",
            world=world,
            winner=_verdict_name(state, verdict),
            more=counted(more, "token"),
            fewer=fewer,
            story=story,
        )
        pad.state = replace(state, flow=Multiverse((*flow.settled, (world, verdict))))
        if outcome := self.outcome(pad.state):
            pad.tell("outcome", "{outcome}", kind="ending", outcome=outcome)
            return
        start = start_values(self.rules)
        for seat in state.seats:
            pad.state = pad.state.with_character(seat, tracks=start, peaks=start)
        pad.state = replace(pad.state, shared=start)
        wording = "World {number} begins, with a new Champion and a new Balance."
        pad.tell("world-begun", wording, number=len(flow.settled) + 2)


def _role(state: State[Multiverse], seat: Seat) -> str:
    return {CHAMPION: "the Champion", CHAOS: state.forces.red, LAW: state.forces.blue}[seat]


def _winning_side(state: State[Multiverse]) -> str:
    tally = Counter(verdict for _, verdict in state.flow.settled)
    leaders = [verdict for verdict in tally if tally[verdict] == max(tally.values())]
    return leaders[0] if len(leaders) == 1 else "balance"


def _verdict_name(state: State[Multiverse], verdict: str) -> str:
    return "Balance" if verdict == "balance" else _role(state, _SIDES[verdict])


def _scene_picked(seat: Seat, pad: Pad[Multiverse], key: str) -> None:
    pad.update(scene=key)
    label = scenes.worded(scenes.SCENES[key].label, pad.state.forces)
    pad.tell("scene-set", "{name} sets the scene: {scene}.", seat, scene=label)


def _goal_stated(pad: Pad[Multiverse], form: dict[str, str]) -> None:
    seat = pad.state.flow.turn
    pad.tell("goal", "{name}'s goal: {goal}", seat, goal=form["goal"])


def _named(pad: Pad[Multiverse], form: dict[str, str]) -> None:
    pad.update(**form)
    world, champion = (form[key] or "still unnamed" for key in ("world", "champion"))
    wording = "This world is {world}, and its Champion is {champion}."
    pad.tell("world-named", wording, CHAMPION, world=world, champion=champion)
