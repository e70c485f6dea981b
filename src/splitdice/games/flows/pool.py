"""Dice pool: hits against a target or an opponent, and tracks that are rolled for consequences."""

from collections.abc import Iterator
from functools import lru_cache, partial

from msgspec import Struct
from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import LETTERS, Dice
from splitdice.dice.pool import Group, Pool
from splitdice.engine.by_seat import BySeat
from splitdice.engine.housekeeping import seat_options, side_action
from splitdice.engine.prompts import AnyPrompt, Form, Number, Option, Pick, Throw, Urgency
from splitdice.engine.state import GM, Roll, Seat, State
from splitdice.engine.step import Step
from splitdice.games.contests import Contest, as_opposed
from splitdice.games.rolling import Rolling
from splitdice.mechanics.reading import Reading, hits_among
from splitdice.rulebook.expressions.tree import constant
from splitdice.rulebook.moves import Band, Move
from splitdice.text import counted


class Reckoning(Struct, frozen=True):
    """A consequence roll under way. A huge pool is thrown a handful at a time."""

    track: str
    dice_left: int
    hits: int = 0


class Conflicts(Struct, frozen=True):
    contests: BySeat[Contest] = BySeat()
    targets: BySeat[int] = BySeat()
    """Targets for one roll, in place of the bands'."""
    reckonings: BySeat[Reckoning] = BySeat()


class HitPool(Rolling[Conflicts]):
    allows_secrets = False

    def opening(self) -> Conflicts:
        return Conflicts()

    def mistakes(self) -> Iterator[tuple[str, str]]:
        yield from super().mistakes()
        if not self.move.hit:
            yield "dice.hit", "The pool flow counts hits. Add a line such as hit = 4 under [dice]."

    def prompts(self, state: State[Conflicts]) -> Iterator[AnyPrompt]:
        flow, active = state.flow, state.rollers
        idle = [seat for seat in (*active, GM) if self._is_idle(state, seat)]
        if GM not in idle:
            yield from self.roll_prompts(state, GM, "due")
        for seat in active:
            if reckoning := flow.reckonings.get(seat):
                yield self._consequence_throw(state, seat, reckoning)
            elif seat in idle:
                yield self.throw(state, seat)
                yield from self._side_actions(state, seat, idle)
            else:
                yield from self.roll_prompts(state, seat, "due")
        for seat, _ in flow.contests.items:
            if not state.rolls[seat]:
                yield side_action(
                    "decline", seat, "Decline the opposed roll", partial(self._backed_out, seat)
                )

    def throw(self, state: State[Conflicts], seat: Seat, urgency: Urgency = "open") -> Throw:
        throw = super().throw(state, seat, urgency)
        if contest := state.flow.contests.get(seat):
            text = f"{throw.text} against {_called(state, contest.opponent)}"
            if contest.to_beat is not None:
                text += f", who has {counted(contest.to_beat, 'hit')}"
            return replace(throw, text=text, stake=contest)
        usual = next((band.low and band.low.fixed for band in self.move.bands if band.success), 0)
        if (target := state.flow.targets.get(seat) or usual or 0) <= 0:
            return throw
        text, kept = (
            f"{throw.text} for {counted(target, 'hit')}",
            self.situation(state, seat).keep_count(throw.pool.size),
        )
        if target > kept:
            text += f". With {counted(kept, 'die', 'dice')} kept, that cannot succeed"
        return replace(throw, text=text, stake=target)

    def move_for(self, state: State[Conflicts], seat: Seat) -> Move:
        move = _without_effects(self.move) if seat == GM else self.move
        if contest := state.flow.contests.get(seat):
            return as_opposed(move, contest.to_beat, "win", "loss")
        target = state.flow.targets.get(seat)
        return _aiming_at(move, target) if target else move

    def scored(self, step: Step[Conflicts], seat: Seat, roll: Roll, reading: Reading) -> None:
        flow = step.state.flow
        step.update(targets=flow.targets.drop(seat), contests=flow.contests.drop(seat))
        if contest := flow.contests.get(seat):
            hits = reading.hits or 0
            if contest.to_beat is None:
                answer = Contest(seat, hits)
                step.update(contests=step.state.flow.contests.put(contest.opponent, answer))
            else:
                _tell_result(step, (hits, seat), (contest.to_beat, contest.opponent))
        self.check_endings(step, seat)

    def retired(self, step: Step[Conflicts], seat: Seat) -> None:
        self.left(step, seat)

    def left(self, step: Step[Conflicts], seat: Seat) -> None:
        flow = step.state.flow
        step.update(
            contests=flow.contests.drop(seat),
            targets=flow.targets.drop(seat),
            reckonings=flow.reckonings.drop(seat),
        )
        if (contest := flow.contests.get(seat)) and contest.to_beat is None:
            step.update(contests=flow.contests.drop(seat, contest.opponent))
            step.state = step.state.with_roll(contest.opponent, None)
            step.tell("contest-off", "The opposed roll is called off.", contest.opponent)

    def _backed_out(self, seat: Seat, step: Step[Conflicts], _: object) -> None:
        step.tell("declined", "{name} declines the opposed roll.", seat)
        self.left(step, seat)

    def _is_idle(self, state: State[Conflicts], seat: Seat) -> bool:
        flow = state.flow
        return not (state.rolls[seat] or flow.contests.get(seat) or flow.reckonings.get(seat))

    def _side_actions(
        self, state: State[Conflicts], seat: Seat, idle: list[Seat]
    ) -> Iterator[Form]:
        now = self.situation(state, seat)
        hits = Number(id="hits", label="Hits needed", min=1, max=now.keep_count(now.pool.size))
        aim = partial(_aimed, seat)
        yield side_action("target", seat, "Set this roll's target", aim, hits)

        others = [one for one in state.rollers if one != seat and not state.is_hidden(one)]
        everyone = [*seat_options(state, others), Option(str(GM), "The GM", words=("gm",))]
        rivals = tuple(
            option
            if int(option.key) in idle
            else replace(option, barred=f"{option.label} must finish a roll first.")
            for option in everyone
        )
        busy = "Every opponent is in the middle of a roll." * all(one.barred for one in rivals)
        yield side_action(
            "oppose",
            seat,
            "Make an opposed roll",
            partial(_opposed, seat),
            Pick(id="who", label="Against whom", options=rivals),
            barred="Reveal this character first." if state.is_hidden(seat) else busy,
        )

        pools = tuple(self._pool_option(state, seat, name) for name in self.rules.tracks)
        empty = all(option.barred for option in pools)
        yield side_action(
            "consequences",
            seat,
            "Roll a track for consequences",
            partial(self._reckon, seat),
            Pick(id="track", label="Which track", options=pools),
            barred=f"{state.name(seat)} has no points to roll for consequences." if empty else "",
        )

    def _pool_option(self, state: State[Conflicts], seat: Seat, track: str) -> Option:
        label, points = self.track_names(state, seat, track)[0], self.value(state, seat, track)
        barred = "" if points > 0 else f"{label} is empty, so there is nothing to roll."
        return Option(track, label, counted(points, "die", "dice"), barred=barred)

    def _reckon(self, seat: Seat, step: Step[Conflicts], form: dict[str, str]) -> None:
        state, track = step.state, form["track"]
        reckoning = Reckoning(track, self.value(state, seat, track))
        step.update(reckonings=state.flow.reckonings.put(seat, reckoning))
        label, _ = self.track_names(state, seat, track)
        step.tell("reckoning", "{name} faces the consequences of {track}.", seat, track=label)

    def _consequence_throw(
        self, state: State[Conflicts], seat: Seat, reckoning: Reckoning
    ) -> Throw:
        count, faces = min(reckoning.dice_left, limits.DICE), self.pool(state, seat).groups[0].faces
        colour = self.rules.tracks[reckoning.track].colour
        group = colour or "plain"
        pool = Pool((Group(group, count, faces, 0, colour or "", LETTERS[group]),))
        more = reckoning.dice_left - count
        return Throw(
            id="reckoning",
            seat=seat,
            text=f"Roll {pool} for consequences" + (f", with {more:,} to follow" if more else ""),
            label="Roll",
            waiting="to roll for consequences",
            stake=reckoning,
            pool=pool,
            then=partial(self._reckoned, seat, reckoning),
        )

    def _reckoned(
        self, seat: Seat, reckoning: Reckoning, step: Step[Conflicts], dice: Dice
    ) -> None:
        state, track = step.state, reckoning.track
        hits = reckoning.hits + hits_among(self.move, dice, self.situation(state, seat).known)
        if left := reckoning.dice_left - len(dice):
            step.update(reckonings=state.flow.reckonings.put(seat, Reckoning(track, left, hits)))
            return
        step.update(reckonings=state.flow.reckonings.drop(seat))
        label, _ = self.track_names(state, seat, track)
        suffered = counted(hits, "consequence") if hits else "no consequences"
        wording = "{name} suffers {suffered}, and {track} is emptied."
        step.tell("consequences", wording, seat, suffered=suffered, track=label)
        self.set_value(step, seat, track, max(0, self.rules.tracks[track].min or 0))
        self.check_endings(step, seat)


def _called(state: State[Conflicts], seat: Seat) -> str:
    return "the GM" if seat == GM else state.name(seat)


def _aimed(seat: Seat, step: Step[Conflicts], form: dict[str, int]) -> None:
    step.update(targets=step.state.flow.targets.put(seat, form["hits"]))
    step.tell(
        "target-set",
        "{name}'s next roll needs {target}.",
        seat,
        target=counted(form["hits"], "hit"),
    )


def _opposed(seat: Seat, step: Step[Conflicts], form: dict[str, str]) -> None:
    state, opponent = step.state, int(form["who"])
    contests = state.flow.contests.put(seat, Contest(opponent)).put(opponent, Contest(seat))
    step.update(contests=contests)
    wording = "{name} makes an opposed roll against {opponent}."
    step.tell("contest", wording, seat, opponent=_called(state, opponent))


def _tell_result(step: Step[Conflicts], *sides: tuple[int, Seat]) -> None:
    (fewer, loser), (more, winner) = sorted(sides)
    other, hits = _called(step.state, loser), counted(more, "hit")
    if more == fewer:
        wording = "{name} draws with {other}, at {hits} each."
        step.tell("contest-drawn", wording, name=step.state.name(winner), other=other, hits=hits)
    else:
        wording = "{name} beats {other} by {hits} to {fewer}."
        step.tell("contest-won", wording, winner, other=other, hits=hits, fewer=fewer)


@lru_cache(maxsize=64)
def _without_effects(move: Move) -> Move:
    """The GM has no tracks."""
    return replace(move, effects=())


@lru_cache(maxsize=256)
def _aiming_at(move: Move, hits: int) -> Move:
    return replace(move, bands=(Band("success", constant(hits), success=True), Band("failure")))
