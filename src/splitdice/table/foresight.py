"""A story one event ahead of itself, so that views can be made while that event is being stored."""

from copy import copy

from msgspec.structs import replace

from splitdice.table.history import History
from splitdice.table.journal import Journal, Tally
from splitdice.table.story import Change, Story


def foreseen(story: Story, change: Change, lines: int) -> Story | None:
    """A copy of `story` that has adopted `change`, good for views of that many `lines`.

    None if adopting it would alter what the two would share, or if seats read different lines.
    """
    if change.afterwards or story.journal.has_secrets:
        return None
    memory, ledger, ahead = story.memory, story.journal.ledger(None, lines), copy(story)
    history = History(memory.history.moves.copy(), _copied(memory.history.known))
    ahead.memory = replace(memory, moves_made=memory.moves_made.copy(), history=history, keys={})
    ahead.journal = Journal(
        replace(ledger, lengths=_copied(ledger.lengths), written=ledger.written.copy())
    )
    ahead.adopt(change)
    return ahead


def _copied(tally: Tally) -> Tally:
    return Tally(tally.public, tally.secret.copy())
