"""Try each answer, and play on for a round, many times over with the same luck for each."""

from collections.abc import Sequence
from math import inf, sqrt
from operator import sub
from random import Random
from statistics import fmean
from time import monotonic
from typing import NamedTuple

from splitdice.analysis.computer.answers import Reply, answers_to, needs_words, offhand
from splitdice.analysis.computer.goals import Judge
from splitdice.engine import machine
from splitdice.engine.facts import Fact
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Throw
from splitdice.errors import SplitdiceError
from splitdice.games.imagining import asking, imagined
from splitdice.rulebook.aims import Aim

_LONGEST_LINE = 40
_LAST_STAGE = 2
"""The field is halved until this many are left."""
_TRIES_AT_A_FORM = _MOVES_COMPARED = 4
_CALL = "choice of move"
_FEWEST_ROUNDS, _SURE = 12, 2.5
"""A lead is clear after so many rounds, if it is so many standard errors."""


class Tried(NamedTuple):
    reply: Reply | None
    """None to play on as things stand."""
    scores: list[float]

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    def lead_over(self, other: "Tried") -> float:
        """In the rounds that both were tried in."""
        return fmean(map(sub, self.scores, other.scores))

    def is_ahead_of(self, other: "Tried") -> bool:
        leads, mean = list(map(sub, self.scores, other.scores)), self.lead_over(other)
        return mean > _SURE * sqrt(sum((one - mean) ** 2 for one in leads)) / len(leads) + 1e-9


class Looking:
    """One decision. Whatever its seat cannot see is dealt afresh for each round of tries."""

    def __init__(self, position: Position, prompt: AnyPrompt, aim: Aim, chance: Random) -> None:
        self._position, self._prompt, self._chance = position, prompt, chance
        self._aim, self._judge = aim, Judge(position.game, aim, prompt.actor)
        rules = position.game.rules
        self._goes = max(2, len(position.state.active)) if rules.has_rivals else 1
        if prompt.deed == "character":
            # One round's luck says nothing of a whole character.
            self._goes = 0
        self._work = 0

    def ranked(
        self, replies: Sequence[Reply | None], work: int, until: float | None
    ) -> list[Tried]:
        """The replies that the game takes, best first, after at most about `work` imagined ones."""
        field, dropped = [Tried(reply, []) for reply in replies], list[Tried]()
        stages, began = max(1, (len(field) - 1).bit_length()), monotonic()
        seconds = inf if until is None else until - began
        for stage in range(1, stages + 1):
            while True:
                is_moot = self._round(field)
                field = sorted((one for one in field if one.scores), key=lambda one: -one.mean)
                taken = monotonic() - began
                if is_moot or len(field) < _LAST_STAGE or taken > seconds or _is_settled(field):
                    return field + dropped
                if self._work >= work * stage / stages or taken > seconds * stage / stages:
                    break
            left = max(_LAST_STAGE, (len(field) + 1) // 2)
            field, dropped = field[:left], field[left:] + dropped
        return field + dropped

    def _round(self, field: list[Tried]) -> bool:
        """Try each once. Whether luck had no part in it, so that no more need be tried."""
        prompt, seed = self._prompt, self._chance.getrandbits(32)
        world = imagined(self._position, prompt.actor, Random(seed))
        is_moot = world is self._position
        if asking(world, prompt.seat, prompt.id) is None:
            world = self._position
        waiting = {p.id for p in world.due if p.actor == prompt.actor}
        for one in field:
            self._work += 1
            before = self._work
            if (outcome := self._begun(world, one.reply, seed)) is None:
                continue
            after, facts = outcome
            fresh = (p for p in after.due if p.actor == prompt.actor and p.id not in waiting)
            if not any(map(needs_words, fresh)):
                is_own = one.reply is not None and one.reply.prompt == prompt.id
                goes = int(is_own and _ends_a_go(world, after, facts))
                one.scores.append(self._played_on(world, after, [*facts], goes, Random(seed)))
            is_moot &= self._work == before
        return is_moot

    def _begun(self, world: Position, reply: Reply | None, seed: int) -> machine.Aftermath | None:
        if reply is None:
            return machine.Aftermath(world, ())
        if (asked := asking(world, self._prompt.seat, reply.prompt)) is None:
            return None
        if isinstance(asked, Throw):
            return self._offhand(world, asked, Random(seed + 1))
        try:
            return machine.apply(world, asked, reply.value)
        except SplitdiceError:
            return None

    def _played_on(
        self, start: Position, at: Position, facts: list[Fact], goes: int, luck: Random
    ) -> float:
        for _ in range(_LONGEST_LINE):
            if goes >= self._goes or not (prompt := self._next(at, goes)):
                break
            answer = self._greedily if prompt.deed == _CALL else self._offhand
            if (outcome := answer(at, prompt, luck)) is None:
                break
            goes += _ends_a_go(at, *outcome)
            at = outcome.position
            facts += outcome.facts
        return self._judge.score(start.state, at.state, facts)

    def _next(self, at: Position, goes: int) -> AnyPrompt | None:
        """What play waits for, its own first, or else the go that it is free to begin."""
        actor, due = self._prompt.actor, at.due
        if due or goes:
            return next((p for p in due if p.actor == actor), due[0] if due else None)
        free = (p for p in at.prompts if p.actor == actor and p.urgency == "open" and not p.barred)
        return min(free, key=lambda p: isinstance(p, Throw), default=None)

    def _greedily(self, at: Position, prompt: AnyPrompt, luck: Random) -> machine.Aftermath | None:
        """A gain that is there for the taking, such as a pot to bank, is taken."""
        moves = answers_to(at.game.rules, prompt, luck)
        judge = Judge(at.game, self._aim, prompt.actor)
        some = luck.sample(moves, min(len(moves), _MOVES_COMPARED))
        outcomes = [machine.apply(at, prompt, move) for move in some]
        self._work += len(some)
        return max(outcomes, key=lambda one: judge.score(at.state, one.position.state, one.facts))

    def _offhand(self, at: Position, prompt: AnyPrompt, luck: Random) -> machine.Aftermath | None:
        for _ in range(_TRIES_AT_A_FORM):
            self._work += 1
            try:
                return machine.apply(at, prompt, offhand(at.game.rules, prompt, luck))
            except SplitdiceError:
                continue
        return None


def _is_settled(field: list[Tried]) -> bool:
    best, *rest = field
    return len(best.scores) >= _FEWEST_ROUNDS and all(
        one.scores == best.scores or best.is_ahead_of(one) for one in rest
    )


def _ends_a_go(before: Position, after: Position, facts: Sequence[Fact]) -> bool:
    if _is_busy(after):
        return False
    is_next = after.state.turn != before.state.turn or any(p.deed == _CALL for p in after.due)
    return _is_busy(before) or is_next or any(fact.kind == "keep" for fact in facts)


def _is_busy(position: Position) -> bool:
    return bool(position.state.moves or position.state.rolls.items)
