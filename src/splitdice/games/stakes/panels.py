"""What the table and each character show."""

from collections.abc import Iterator

from splitdice.engine.panels import Notebook, Panel, Tag, Tags
from splitdice.engine.state import GM, State
from splitdice.games.stakes.attempt import effect_text
from splitdice.games.stakes.ladder import ladder
from splitdice.games.stakes.state import Board, Holder, placed_key
from splitdice.games.stakes.tags import holder_text, things
from splitdice.text import folded


def table_panels(state: State[Board], dice: int) -> Iterator[Panel]:
    board = state.flow
    for thing in things(board):
        title = holder_text(state, thing) + (" (NPC)" if folded(thing) in board.npcs else "")
        yield tags_panel(state, thing, title)
    if action := board.live:
        effects = [(outcome.name, effect_text(outcome)) for outcome in action.attempt.outcomes]
        if rows := tuple(row for row in effects if row[1]):
            yield Notebook("What the outcomes do", rows)
    if board.action and (board.live or board.action.total is not None):
        yield ladder(board.action.attempt, dice, total=board.action.total)
    elif state.active:
        yield Notebook("The stakes", (), empty="None yet. The GM sets them.")


def tags_panel(state: State[Board], holder: Holder, title: str) -> Tags:
    action = state.flow.live
    placed = {placed_key(one): one for one in action.attempt.placements} if action else {}
    shown = []
    for tag in state.flow.tags:
        if tag.holder == holder:
            notes = [] if tag.owner in (GM, holder) else [f"{state.name(tag.owner)}'s"]
            if placement := placed.get(tag.key):
                notes.append("helps" if placement.helps else "hinders")
            shown.append(Tag(tag.name, ", ".join(notes)))
    return Tags(title, tuple(shown))
