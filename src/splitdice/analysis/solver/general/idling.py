"""Strategies that can be seen never to end a story, before any time goes into following them."""

from splitdice.analysis.solver.general.match import Match
from splitdice.errors import IllegalMoveError
from splitdice.text import listed

BETTER_MOVES = "Play for an aim instead, or name moves in the strategy, as in 'MOVE when TEST'."


def check_can_end(match: Match) -> None:
    """Refuse a strategy that never gets past a move which is always on offer, where only the
    moves after it bring an ending nearer."""
    playing = match.playing
    if match.aim or not playing.picks or match.others is not playing:
        return
    moves, called = [one.move for one in playing.cycle], {name for _, name in playing.calls}
    last = next((n for n, move in enumerate(moves) if move.test.fixed), len(moves))
    unmade = [move for move in moves[last + 1 :] if move.name not in called]
    changed = {t for m in moves if m not in unmade for t in m.tracks_changed}
    if unmade and not any(playing.rules.tracks[name].endings for name in changed):
        titles = listed((move.title for move in unmade), "or")
        raise IllegalMoveError(
            f"No story ends with the strategy {playing.strategy}: {moves[last].title} is always on "
            f"offer, so nobody makes {titles}. {BETTER_MOVES}"
        )
