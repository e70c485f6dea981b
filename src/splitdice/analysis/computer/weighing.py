"""What each answer to a prompt is worth in the solved game, where that is quick to find."""

from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

from splitdice.analysis.computer.duels import counsel
from splitdice.analysis.computer.policies import POLICIES, Contest
from splitdice.analysis.solver.general.solution import UnreachedError, Weighed
from splitdice.analysis.solver.general.valuing import TIE
from splitdice.engine.game import Game
from splitdice.engine.machine import Position
from splitdice.engine.prompts import AnyPrompt, Value
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import LimitError, SplitdiceError
from splitdice.games.campaign import Campaign
from splitdice.games.flows.force.clash import Clash
from splitdice.games.stepping.locating import Asked, within
from splitdice.games.stepping.running import Running
from splitdice.rulebook.aims import Aim
from splitdice.rulebook.rules import Rules

_SHORT_STORY = 50


class Worth(NamedTuple):
    answer: Value
    worth: float
    """If it is solved, in the aim's own terms. Otherwise it only ranks the answers."""
    odds: float = 0
    """The chance that best play gives this answer."""
    label: str = ""


class Weighing(NamedTuple):
    whose: Seat
    worths: list[Worth]
    """The best first."""
    is_solved: bool = False
    is_solving: bool = False
    """Whether it looked ahead only because the solver is still at work."""
    duel: str = ""
    """What it takes for granted, if it is for winning a duel in place of the aim."""

    @property
    def is_mixed(self) -> bool:
        return sum(one.odds > 0 for one in self.worths) > 1

    @property
    def is_moot(self) -> bool:
        return all(are_level(one.worth, self.worths[0].worth) for one in self.worths)


def are_level(one: float, other: float) -> bool:
    return one == other or abs(one - other) <= TIE * min(abs(one), abs(other))


def solved(position: Position, prompt: AnyPrompt, aim: Aim, until: float | None) -> Weighing | None:
    """From the seat's own side or, if that gains nothing either way, against the mover."""
    if prompt.deed == "declaration":
        with suppress(SplitdiceError):
            return _declarations(position, prompt, until)
    rules, asked, found = position.game.rules, _asked(position, prompt), None
    secrets = [hand for hand in rules.hands.values() if hand.secret]
    hides = rules.has_rivals and (position.game.rolls_in_secret or secrets)
    if asked is None or hides or any(hand.shared for hand in secrets):
        return None
    for whose in dict.fromkeys(seat for seat in (prompt.actor, asked.mover) if seat != GM):
        if found is None or (found.is_moot and not found.is_mixed):
            with suppress(SplitdiceError):
                found = _solved_for(asked, whose, aim, until) or found
    return found


def _declarations(position: Position, prompt: AnyPrompt, until: float | None) -> Weighing:
    game, state = _part(position, prompt)
    assert isinstance(game, Clash)
    mix, is_solved, is_solving, note = counsel(game, state, prompt.actor, until)
    each = zip(mix.menu.stances, mix.worths.tolist(), mix.shares.tolist(), strict=True)
    worths = [Worth(stance.answers, worth, odds, str(stance)) for stance, worth, odds in each]
    worths.sort(key=lambda one: (-one.odds, -one.worth))
    return Weighing(prompt.actor, worths, is_solved, is_solving, note)


def _part(position: Position, prompt: AnyPrompt) -> tuple[Game[Any], State[Any]]:
    """The move that asks it, if any one does, and the state as that sees it."""
    game, state, _ = position
    if isinstance(game, Campaign):
        for name, part in game.parts.items():
            if prompt.id.startswith(part.prefix):
                return part, game.as_part(state, name)
    return game, state


def _asked(position: Position, prompt: AnyPrompt) -> Asked | None:
    game, state = _part(position, prompt)
    if isinstance(game, Campaign):
        are_steps = all(isinstance(part, Running) for part in game.parts.values())
        return Asked(position, prompt) if are_steps and prompt.deed == "choice of move" else None
    if not isinstance(game, Running) or prompt.deed == "pick":
        return None
    return within(position, prompt, game, state)


def _seats(asked: Asked, whose: Seat) -> list[Seat]:
    """Those who have a part in a character's game, in order of play from that one."""
    game, state, _ = asked.table
    if not (game.rules.ends == "first" or game.rules.reaches_others):
        return [whose]
    every = [seat for seat in state.known_to(GM) if state.is_tracked(seat)]
    return [whose, *sorted((s for s in every if s != whose), key=lambda seat: seat < whose)]


def _solved_for(asked: Asked, whose: Seat, aim: Aim, until: float | None) -> Weighing | None:
    game, seats = asked.table.game, _seats(asked, whose)
    if asked.mover not in seats or not _is_in_reach(game.rules, len(seats)):
        return None
    at = asked.among(seats)
    for policy in POLICIES.near(Contest(game, str(aim), len(seats)), at, until):
        try:
            found = _by_answer(asked, policy.options(at))
        except UnreachedError:
            continue
        except LimitError:
            # Weighing draws on a solution's budget of work, which many games may use up.
            POLICIES.forget(policy)
            break
        return Weighing(whose, found, is_solved=True) if found else None
    return None


def _by_answer(asked: Asked, options: list[Weighed]) -> list[Worth]:
    """An answer is worth the best of the options that it leaves open."""
    found: dict[str, Worth] = {}
    for one in options:
        if (answer := asked.answer_for(one.option)) is not None:
            known = found.get(repr(answer), Worth(answer, one.worth))
            found[repr(answer)] = known._replace(odds=known.odds + one.odds)
    return sorted(found.values(), key=lambda one: -one.odds)


def _is_in_reach(rules: Rules, players: int) -> bool:
    """Two who each play on to their own ending have the square of one's positions."""
    if players != 2:
        return players == 1
    spans = ((one.max or 0) - (one.min or 0) + 1 for one in rules.tracks.values())
    return rules.ends == "first" or prod(spans) <= _SHORT_STORY
