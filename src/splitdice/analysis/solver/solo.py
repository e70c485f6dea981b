"""Which stories can be solved, and what a solved one takes for granted."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from splitdice.analysis.roll.playing import Playing
from splitdice.analysis.solver.earning import Earnings, earnings_text, has_supplies
from splitdice.analysis.solver.general.match import is_made_alone
from splitdice.errors import IllegalMoveError
from splitdice.games.catalogue import game_for, part_of
from splitdice.rulebook.rules import Rules

if TYPE_CHECKING:
    from splitdice.analysis.solver.general.solution import Solution


def noted(solution: "Solution") -> str:
    match, notes = solution.match, [solution.match.note]
    notes.append(assumed(match.playing, match.earnings))
    if match.aim and solution.error > 1e-9 * abs(solution.value()) + 1e-12:
        notes.append(f"The value is right to within {solution.error:.1g}.")
    return " ".join(filter(None, notes))


def alone(rules: Rules) -> Rules:
    """The rules as the last player left plays them, if the game goes on until then."""
    if rules.players.min == 1 or rules.ends == "first":
        return rules
    return replace(rules, players=replace(rules.players, min=1))


def is_for_two(rules: Rules) -> bool:
    """Whether one player alone would not be playing the game as it was written."""
    return rules.turns or rules.ends == "first" or rules.players.min > 1


def solvable(playing: Playing, players: int = 1) -> bool:
    return not any(_unsolved(playing, players))


def check_solvable(playing: Playing, *, players: int = 1) -> None:
    """Refuse a story that is more than its moves, and say which command answers it."""
    if problem := next(_unsolved(playing, players), None):
        raise IllegalMoveError(problem)
    if players > 1 and any(one.move.has_flow or one.move.party for one in playing.cycle):
        raise IllegalMoveError(
            f"In {playing.rules.title} the GM has a part, so best play and arcs are for one player."
        )


def _unsolved(playing: Playing, players: int = 1) -> Iterator[str]:
    rules = playing.rules
    if players < (least := rules.players.min) and any(one.move.other for one in playing.cycle):
        yield (
            f"{rules.title} is for {least} players, who affect each other. Add --players {least}, "
            "or use simulate to estimate its stories."
        )
    for name in dict.fromkeys(one.move.name for one in playing.cycle):
        if not is_made_alone(rules, name):
            whose = rules.title if len(rules.moves) == 1 else f"The move {name}"
            yield f"{whose} {game_for(part_of(rules, name)).why_no_arc}."


def assumed(playing: Playing, earnings: Earnings) -> str:
    """What the story takes for granted, or leaves out of what happens at a table."""
    flowing = dict.fromkeys(one.move.name for one in playing.cycle if one.move.has_flow)
    games = (game_for(part_of(playing.rules, name)) for name in flowing)
    notes = [game.arc_leaves_out for game in games if game.arc_leaves_out]
    if earnings:
        notes.append(f"{earnings_text(playing, earnings)}.")
    elif any(map(has_supplies, playing.cycle)):
        notes.append("No more dice are earned.")
    return " ".join(notes)
