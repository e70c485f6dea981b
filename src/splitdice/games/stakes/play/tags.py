"""Lasting tags: who carries them, who owns them, and the side actions that change them."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from random import Random
from typing import Any

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.facts import Audience
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form, Option, Pick, PickMany, Text
from splitdice.engine.state import GM, ONLOOKER, Seat, State
from splitdice.errors import IllegalMoveError, LimitError, UnreadableError
from splitdice.games.stakes.attempt import MOST_TAGS
from splitdice.games.stakes.mentions import (
    EVERYONE,
    HOLDER_WORDS,
    ROLLER,
    SCENE,
    entries,
    holder_name,
    read_mention,
    tag_name,
)
from splitdice.games.stakes.play.state import (
    Board,
    Holder,
    LastingTag,
    holder_key,
    placed_key,
    tag_key,
    tell_moved_targets,
    update_attempt,
)
from splitdice.text import folded, quoted

_TAGS = Text(id="tags", label="Tags, with commas between")
_MENTIONS = Text(id="tags", label="Tags, such as Quick, Door: Locked")
_NAME = Text(id="name", label="Name", limit=limits.NAME_LENGTH)


def holder_text(state: State[Board], holder: Holder) -> str:
    if isinstance(holder, int):
        return state.name(holder)
    return "The scene" if holder == SCENE else holder


def tell_tags(
    pad: Pad[Board],
    what: str,
    verb: str,
    holder: Holder,
    names: Iterable[str],
    only: Audience = None,
) -> None:
    """A fact such as `Added to the boat: Leaking.`, which suits a plural name too."""
    whose = _mid_sentence(pad.state, holder)
    pad.tell(what, verb + " {holder}: {tags}.", only=only, holder=whose, tags=", ".join(names))


def _mid_sentence(state: State[Board], holder: Holder) -> str:
    whose = holder_text(state, holder)
    return f"t{whose[1:]}" if isinstance(holder, str) and whose.startswith("The ") else whose


def things(board: Board) -> list[str]:
    """All that carries a tag, besides the players' characters."""
    return list(dict.fromkeys(tag.holder for tag in board.tags if isinstance(tag.holder, str)))


def find_holder(state: State[Board], name: str) -> Holder:
    """The character or thing that goes by `name`, or else a new thing."""
    for seat in state.known_to(ONLOOKER):
        if folded(name) == folded(state.name(seat)):
            return seat
    return next((thing for thing in things(state.flow) if folded(thing) == folded(name)), name)


def typed_tags(state: State[Board], maker: Seat, text: str) -> list[LastingTag]:
    """A bare name is on its maker's own character, or on the scene if the GM made it."""
    mentions = [read_mention(part) for part in entries(text)]
    if not mentions:
        raise UnreadableError("Name at least one tag, such as Wounded.")
    if any(one.on in (ROLLER, EVERYONE) for one in mentions):
        raise UnreadableError("Say who carries the tag by name, as in Ann: Wounded.")
    return [
        LastingTag(find_holder(state, one.on) if one.on else maker or SCENE, one.name, maker)
        for one in mentions
    ]


def tag_options(state: State[Board], tags: Iterable[LastingTag]) -> tuple[Option, ...]:
    return tuple(_tag_option(tag, holder_text(state, tag.holder)) for tag in tags)


@lru_cache(maxsize=1024)
def _tag_option(tag: LastingTag, holder: str) -> Option:
    return Option(tag.key, f"{holder}: {tag.name}", words=(tag.name, f"{holder} {tag.name}"))


def add_tags(
    pad: Pad[Board], holder: Holder, names: Iterable[str], maker: Seat, verb: str = "Added to"
) -> list[str]:
    """Put tags on a holder, and say which were new. Any past the limit are left off."""
    board = pad.state.flow
    if isinstance(holder, int):
        owner = pad.state.keeper(holder)
    else:
        owner = GM if folded(holder) in board.npcs else maker
    tags = {tag.key: tag for tag in board.tags}
    added, spilled = [], []
    for name in names:
        if tag_key(holder, name) in tags:
            continue
        if len(tags) < MOST_TAGS:
            tags[tag_key(holder, name)] = LastingTag(holder, name, owner)
            added.append(name)
        else:
            spilled.append(name)
    pad.update(tags=tuple(tags.values()))
    if added:
        tell_tags(pad, "tags-added", verb, holder, added)
    if spilled:
        tell_tags(pad, "tags-spilled", f"Past the limit of {MOST_TAGS}, so not on", holder, spilled)
    return added


def remove_tags(pad: Pad[Board], gone: Sequence[LastingTag], *, told: bool = True) -> None:
    """Take tags out of play, and off each roll whose dice are not yet down."""
    board, keys = pad.state.flow, {tag.key for tag in gone}
    pad.update(tags=tuple(tag for tag in board.tags if tag.key not in keys))
    for holder in dict.fromkeys(tag.holder for tag in gone) if told else ():
        names = [tag.name for tag in gone if tag.holder == holder]
        tell_tags(pad, "tags-removed", "Removed from", holder, names)
    for action in board.live:
        if not pad.state.rolls[action.seat]:
            kept = (one for one in action.attempt.placements if placed_key(one) not in keys)
            update_attempt(pad, action.seat, placements=tuple(kept))
            tell_moved_targets(pad, action.seat, action.attempt)


def mark_npcs(pad: Pad[Board], names: Iterable[str]) -> None:
    """Make these holders NPCs, which hands any tags that they have to the GM."""
    board = pad.state.flow
    npcs = tuple(dict.fromkeys([*board.npcs, *map(folded, names)]))
    tags = (
        LastingTag(tag.holder, tag.name, GM)
        if isinstance(tag.holder, str) and folded(tag.holder) in npcs
        else tag
        for tag in board.tags
    )
    pad.update(npcs=npcs, tags=tuple(tags))


def tag_prompts(state: State[Board]) -> Iterator[Form]:
    board = state.flow
    holders: list[Holder] = [*state.active, *dict.fromkeys([SCENE, *things(board)])]
    options = tuple(_holder_option(state, holder) for holder in holders)
    naming = partial(_naming_action, state)
    for seat in (GM, *(seat for seat in state.seats if seat in state.active)):
        on = Pick(id="on", label="On", options=options, default=holder_key(seat or SCENE))
        yield side_action("tag", seat, "Add a tag", partial(_tag, seat, holders), on, _TAGS)
        yield naming("thing", seat, "Add a thing", partial(_thing, seat, False), _NAME, _TAGS)
        yield naming("make", seat, "Make a tag by name", partial(_make, seat), _MENTIONS)
        if own := [tag for tag in board.tags if seat in (GM, tag.owner)]:
            which = Pick(id="tag", label="Tag", options=tag_options(state, own))
            yield side_action("untag", seat, "Remove a tag", _untag, which)
    yield naming("npc", GM, "Add an NPC", partial(_thing, GM, True), _NAME, _TAGS)
    scene = [SCENE] if any(map(board.is_of_the_scene, board.tags)) else []
    if left_over := tuple(
        _holder_option(state, one) for one in dict.fromkeys([*things(board), *scene])
    ):
        which_ones = PickMany(
            id="holders",
            label="Clear the tags of",
            options=left_over,
            min=1,
            max=len(left_over),
            default=tuple(option.key for option in left_over),
        )
        yield side_action("clear", GM, "Clear the scene", _clear, which_ones)


def _naming_action(
    state: State[Board], id: str, seat: Seat, label: str, then: Any, *fields: Text
) -> Form:
    """One that names what carries a tag. Only the GM's is checked, as a refusal would tell."""
    form = side_action(id, seat, label, then, *fields)
    return replace(form, complete=partial(_naming_nobody_hidden, state)) if seat == GM else form


def _naming_nobody_hidden(state: State[Board], form: dict[str, str], _: Random) -> dict[str, str]:
    named = (
        [form["name"]] if "name" in form else [read_mention(t).on for t in entries(form["tags"])]
    )
    check_nobody_hidden(state, named)
    return form


def check_nobody_hidden(state: State[Board], names: Iterable[str]) -> None:
    """Refuse names that would stand in the open, if a hidden character has one."""
    unseen = {folded(state.name(one)) for one in state.extras if state.is_hidden(one)}
    for name in names:
        if folded(name) in unseen and isinstance(find_holder(state, name), str):
            raise IllegalMoveError(
                f"{quoted(name)} is hidden, and everyone would see that name. "
                "Add a hidden tag, or reveal the character first."
            )


def _holder_option(state: State[Board], holder: Holder) -> Option:
    word = state.player(holder).name if isinstance(holder, int) else holder
    words = (word, folded(word).removeprefix("the "))
    return Option(holder_key(holder), holder_text(state, holder), words=words)


def _tag(seat: Seat, holders: list[Holder], pad: Pad[Board], form: dict[str, str]) -> None:
    holder = next(holder for holder in holders if holder_key(holder) == form["on"])
    _add_typed(pad, holder, form["tags"], seat)


def _make(seat: Seat, pad: Pad[Board], form: dict[str, str]) -> None:
    for tag in typed_tags(pad.state, seat, form["tags"]):
        holder = tag.holder if isinstance(tag.holder, int) else find_holder(pad.state, tag.holder)
        _add_named(pad, holder, [tag.name], seat)


def _thing(seat: Seat, npc: bool, pad: Pad[Board], form: dict[str, str]) -> None:
    holder = find_holder(pad.state, holder_name(form["name"]))
    if isinstance(holder, int) or holder in HOLDER_WORDS:
        raise IllegalMoveError(f"{quoted(form['name'])} is taken. Pick another name.")
    if ":" in holder:
        raise UnreadableError("A colon parts a name from its tag. Write the name without one.")
    if npc:
        mark_npcs(pad, [holder])
    _add_typed(pad, holder, form["tags"], seat)


def _add_typed(pad: Pad[Board], holder: Holder, text: str, maker: Seat) -> None:
    names = [tag_name(name) for name in entries(text)]
    if not names:
        raise UnreadableError("Name at least one tag, such as Wounded.")
    _add_named(pad, holder, names, maker)


def _add_named(pad: Pad[Board], holder: Holder, names: list[str], maker: Seat) -> None:
    if len(pad.state.flow.tags) + len(names) > MOST_TAGS:
        raise LimitError(f"A table holds {MOST_TAGS} tags. Remove some first.")
    if not add_tags(pad, holder, names, maker):
        raise IllegalMoveError(
            f"Already on {_mid_sentence(pad.state, holder)}: {', '.join(names)}."
        )


def _untag(pad: Pad[Board], form: dict[str, str]) -> None:
    remove_tags(pad, [tag for tag in pad.state.flow.tags if tag.key == form["tag"]])


def _clear(pad: Pad[Board], form: dict[str, Any]) -> None:
    board = pad.state.flow
    ends = holder_key(SCENE) in form["holders"]
    gone = (
        tag
        for tag in board.tags
        if holder_key(tag.holder) in form["holders"] or (ends and board.is_of_the_scene(tag))
    )
    remove_tags(pad, list(gone))
    pad.update(npcs=tuple(npc for npc in board.npcs if holder_key(npc) not in form["holders"]))
