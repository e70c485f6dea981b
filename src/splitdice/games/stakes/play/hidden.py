"""Tags that only the GM knows of. One is revealed by the GM's word, or by counting on a roll."""

from collections.abc import Iterator, Sequence
from typing import Any

from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, PickMany, Text
from splitdice.engine.state import GM, State
from splitdice.errors import IllegalMoveError, LimitError
from splitdice.games.stakes.attempt import MOST_TAGS
from splitdice.games.stakes.play.state import Board, LastingTag
from splitdice.games.stakes.play.tags import add_tags, tag_options, tell_tags, typed_tags

UNTIL_REVEALED = "Only you can read them, until they are revealed."


def hidden_prompts(state: State[Board]) -> Iterator[Form]:
    typed = Text(id="tags", label="Tags, such as Ambush, Guard: Bribed", readers=UNTIL_REVEALED)
    yield side_action("hide", GM, "Add a hidden tag", _hide_typed, typed)
    if options := tag_options(state, state.flow.hidden):
        which = PickMany(id="tags", label="Tags", options=options, min=1, max=len(options))
        yield side_action("show", GM, "Reveal hidden tags", _reveal_picked, which)
        yield side_action("forget", GM, "Remove hidden tags", _forget_picked, which)


def hide(pad: Pad[Board], wanted: Sequence[LastingTag]) -> list[LastingTag]:
    """Add those that are not in play yet, and say which they were."""
    board = pad.state.flow
    known = {tag.key for tag in (*board.tags, *board.hidden)}
    new = list({tag.key: tag for tag in wanted if tag.key not in known}.values())
    if len(board.hidden) + len(new) > MOST_TAGS:
        raise LimitError(f"A table holds {MOST_TAGS} hidden tags. Remove some first.")
    pad.update(hidden=(*board.hidden, *new))
    for tag in new:
        tell_tags(pad, "tags-hidden", "Hidden on", tag.holder, [tag.name], (GM,))
    return new


def reveal(pad: Pad[Board], tag: LastingTag) -> None:
    if len(pad.state.flow.tags) >= MOST_TAGS:
        raise LimitError(f"A table holds {MOST_TAGS} tags. Remove some first.")
    pad.update(hidden=tuple(one for one in pad.state.flow.hidden if one != tag))
    add_tags(pad, tag.holder, [tag.name], GM, verb="Revealed on")


def forget(pad: Pad[Board], gone: Sequence[LastingTag]) -> None:
    pad.update(hidden=tuple(tag for tag in pad.state.flow.hidden if tag not in gone))
    for tag in gone:
        tell_tags(pad, "tags-removed", "Removed from", tag.holder, [tag.name], (GM,))


def _hide_typed(pad: Pad[Board], form: dict[str, str]) -> None:
    if not hide(pad, typed_tags(pad.state, GM, form["tags"])):
        raise IllegalMoveError("That is in play already.")


def _reveal_picked(pad: Pad[Board], form: dict[str, Any]) -> None:
    for tag in pad.state.flow.hidden:
        if tag.key in form["tags"]:
            reveal(pad, tag)


def _forget_picked(pad: Pad[Board], form: dict[str, Any]) -> None:
    forget(pad, [tag for tag in pad.state.flow.hidden if tag.key in form["tags"]])
