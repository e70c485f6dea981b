"""The computer's answer to a prompt."""

from collections.abc import Sequence
from math import inf
from random import Random
from time import monotonic
from typing import NamedTuple

from splitdice.analysis.computer.answers import Reply, answers_to
from splitdice.analysis.computer.looking import Looking, Tried
from splitdice.analysis.computer.policies import StillSolvingError
from splitdice.analysis.computer.weighing import Weighing, Worth, solved
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Throw, Value
from splitdice.rulebook.aims import Aim

WORK, SECONDS = 1_500, 1.0
"""Looking ahead stops after so many imagined answers, or in a hurry after so long."""
EASY_WORK, _EASY_LAPSES = 30, 0.5
_FOR_ACTIONS, _FOR_SOLVING = 0.4, 0.3
"""Shares of the time that is left."""


class Thinking(NamedTuple):
    """One decision, in a position that holds nobody else's secrets."""

    position: Position
    prompt: AnyPrompt
    aim: Aim
    chance: Random
    until: float | None
    """With no time to keep, it waits for a game to be solved, and is the same on any machine."""

    def replies(self, actions: Sequence[AnyPrompt], *, easy: bool) -> list[Reply]:
        """The one that it would give first. A side action that is worth making comes before all."""
        lapses = easy and self.chance.random() < _EASY_LAPSES
        action = [] if lapses else self._action(actions, EASY_WORK if easy else WORK)
        if action or isinstance(self.prompt, Throw):
            return action
        found = self._looked(0 if lapses else EASY_WORK) if easy else self.weighed()
        answers: list[Value] = [one.answer for one in found.worths]
        if found.is_mixed:
            answers = self.chance.choices(answers, [one.odds for one in found.worths])
        if lapses:
            self.chance.shuffle(answers)
        return [Reply(self.prompt.id, one) for one in answers]

    def weighed(self) -> Weighing:
        try:
            known = solved(self.position, self.prompt, self.aim, self._share(_FOR_SOLVING))
        except StillSolvingError:
            return self._looked(WORK)._replace(is_solving=True)
        # Among equals only the solved pick is sure to get there, if there is anywhere to get to.
        is_live = known and (self.aim.worth or 0 < abs(known.worths[0].worth) < inf)
        if known and (is_live or known.is_mixed or not known.is_moot):
            return known
        return self._looked(WORK)

    def _action(self, actions: Sequence[AnyPrompt], work: int) -> list[Reply]:
        """It must be clearly better than going on without it."""
        if not actions:
            return []
        best, *rest = self._ranked([None, *self._replies_to(actions)], work, _FOR_ACTIONS)
        idle = next((one for one in rest if one.reply is None), None)
        return [best.reply] if best.reply and idle and best.is_ahead_of(idle) else []

    def _looked(self, work: int) -> Weighing:
        replies = self._replies_to([self.prompt])
        if self.prompt.blind:
            # Where only the story turns on it, it should not always take the first.
            self.chance.shuffle(replies)
        tried = self._ranked(replies, work, 1)
        worths = (Worth(o.reply.value, -abs(o.lead_over(tried[0]))) for o in tried if o.reply)
        return Weighing(self.prompt.actor, sorted(worths, key=lambda one: one.worth != 0))

    def _replies_to(self, prompts: Sequence[AnyPrompt]) -> list[Reply]:
        rules = self.position.game.rules
        return [Reply(p.id, one) for p in prompts for one in answers_to(rules, p, self.chance)]

    def _ranked(self, replies: Sequence[Reply | None], work: int, share: float) -> list[Tried]:
        looking = Looking(self.position, self.prompt, self.aim, self.chance)
        return looking.ranked(replies, work, self._share(share))

    def _share(self, share: float) -> float | None:
        return self.until and self.until - (1 - share) * (self.until - monotonic())


def deadline(*, hurried: bool) -> float | None:
    return monotonic() + SECONDS if hurried else None
