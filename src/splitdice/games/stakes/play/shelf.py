"""Scenes at a table: the GM prepares and saves them in private, and loads one to play it."""

from collections.abc import Iterator

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.housekeeping import side_action
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import File, Form, Option, Pick, Text
from splitdice.engine.state import GM, Seat, State
from splitdice.errors import IllegalMoveError, LimitError, NotFoundError
from splitdice.games.stakes.attempt import MOST_TAGS, Attempt, Mention, Outcome
from splitdice.games.stakes.mentions import EVERYONE, ROLLER, SCENE, entries, read_mention
from splitdice.games.stakes.play import hidden, tags
from splitdice.games.stakes.play.state import Board, Holder, LastingTag, begin, placed_key, tag_key
from splitdice.games.stakes.scene_file import Scene, parse_scene, scene_text, shipped_scenes
from splitdice.games.stakes.typed import USUAL_NAMES, both_sides
from splitdice.text import folded, unknown

MOST_SCENES = 50
GOOD = Text(id="good", label="Good outcome", default=USUAL_NAMES["good"])
BAD = Text(
    id="bad",
    label="Bad outcomes: none, or a list such as Hurt, Traced 10-, Patrol (wandering)",
    default=USUAL_NAMES["bad"],
)
_UNOPENED = "Only you can read a prepared scene, until it opens."
_TITLE = Text(id="title", label="Title", limit=limits.NAME_LENGTH, readers=_UNOPENED)
_STORY = Text(id="text", label="What the players are told", default="", limit=limits.NOTE_LENGTH)
_ORIGIN = "The scene file"


def shelf_prompts(board: Board) -> Iterator[Form]:
    yield side_action(
        "draft",
        GM,
        "Prepare a scene",
        _draft,
        _TITLE,
        _STORY,
        GOOD,
        BAD,
        Text(id="tags", label="Tags, such as Dark, Guard: Alert", default=""),
        Text(id="hidden", label="Hidden tags", default="", readers=hidden.UNTIL_REVEALED),
        *([next_picker(board, "The good outcome leads to")] if board.shelf else []),
    )
    file = File(id="file", label="Scene", samples=shipped_scenes())
    yield side_action("prepare", GM, "Prepare a scene from a file", _prepare, file)
    if board.actions:
        title = replace(_TITLE, default=board.actions[-1].attempt.title or None)
        story = replace(_STORY, default=board.story if title.default == board.scene else "")
        yield side_action("save", GM, "Save this scene", _save, title, story)
    if board.shelf:
        which = Pick(id="title", label="Scene", options=tuple(Option(t, t) for t, _ in board.shelf))
        yield side_action("discard", GM, "Discard a prepared scene", _discard, which)


def next_picker(board: Board, label: str = "Leads to") -> Pick:
    options = Option("none", "No scene"), *(Option(f"to:{t}", t) for t, _ in board.shelf)
    return Pick(id="next", label=label, options=options, default="none")


def next_title(key: str) -> str:
    return key.partition(":")[2]


def load_scene(pad: Pad[Board], seat: Seat, source: str) -> None:
    """Put a scene's tags in play, and open its attempt."""
    board = pad.state.flow
    scene = _parsed(board, source)
    title = scene.attempt.title
    pad.tell("scene", "Scene: {title}. {story}", title=title, story=" ".join(scene.text.split()))
    if scene.dice:
        pad.tell("scene-dice", "It is written for the setting dice = {wanted}.", wanted=scene.dice)
    if board.scene not in ("", title):
        tags.remove_tags(pad, [tag for tag in board.tags if board.is_of_the_scene(tag)])
        hidden.forget(pad, [tag for tag in board.hidden if board.is_of_the_scene(tag)])
        pad.update(situation=())
    pad.update(scene=title, story=scene.text)
    tags.mark_npcs(pad, scene.npcs)

    def holder(on: Holder) -> Holder:
        return seat if on == ROLLER else tags.find_holder(pad.state, str(on))

    passing = (
        tag_key(one, tag.name)
        for tag in scene.situation
        for one in (pad.state.active if tag.on == EVERYONE else [holder(tag.on)])
    )
    pad.update(situation=tuple(sorted({*pad.state.flow.situation, *passing})))
    wanted = {tag_key(holder(tag.on), tag.name) for tag in scene.tags}
    if len(wanted | {tag.key for tag in pad.state.flow.tags}) > MOST_TAGS:
        raise LimitError(f"A table holds {MOST_TAGS} tags. Remove some to make room for the scene.")
    for on in dict.fromkeys(tag.on for tag in scene.tags):
        tags.add_tags(pad, holder(on), [tag.name for tag in scene.tags if tag.on == on], GM)
    hidden.hide(pad, [LastingTag(holder(tag.on), tag.name, GM) for tag in scene.hidden])
    placed = [replace(one, holder=holder(one.holder)) for one in scene.attempt.placements]
    once = tuple({placed_key(one): one for one in placed}.values())
    # The approach is the player's to pick, whatever the file says.
    begin(pad, seat, replace(scene.attempt, placements=once, approach="neutral"))


def check_names(state: State[Board], source: str) -> None:
    scene = _parsed(state.flow, source)
    added = (tag for one in scene.attempt.outcomes for tag in (*one.adds, *one.removes))
    tags.check_nobody_hidden(state, (*scene.npcs, *(tag.on for tag in (*scene.tags, *added))))


def open_upcoming(pad: Pad[Board]) -> None:
    """Move play to the scenes that outcomes have led to. Failing that, tell the GM why not."""
    board = pad.state.flow
    if board.follow_ups:
        return
    pad.update(upcoming=())
    for seat, title in board.upcoming:
        state, told = pad.state, len(pad.facts)
        source = next((text for name, text in board.shelf if folded(name) == folded(title)), None)
        if source is None:
            reason = "No prepared scene has that title."
        elif seat not in state.active or state.flow.is_attempting(seat):
            reason = f"{state.name(seat)} is not free to play it."
        else:
            try:
                if board.checks_names:
                    check_names(state, source)
                load_scene(pad, seat, source)
                continue
            except (LimitError, IllegalMoveError) as error:
                pad.state, reason = state, str(error)
                del pad.facts[told:]
        wording = "Play cannot move on to {title}. {reason}"
        pad.tell("scene-missed", wording, GM, only=(GM,), title=title, reason=reason)


def scene_in_play(state: State[Board], title: str, text: str) -> Scene:
    """The latest attempt as it stood before the roller's choices, with the tags round it."""
    board = state.flow
    action = board.actions[-1]

    def mention(holder: Holder, name: str) -> Mention:
        on = ROLLER if holder == action.seat else tags.holder_text(state, holder)
        return Mention(name, SCENE if holder == SCENE else on.replace(":", " "))

    placements = tuple(
        replace(one, holder=mention(one.holder, one.tag).on) for one in action.attempt.placements
    )
    attempt = Attempt(action.attempt.outcomes, placements, tone=action.attempt.tone, title=title)
    # A character's own tags go with the character, unless they count on this roll.
    shown = tuple(mention(t.holder, t.name) for t in board.tags if isinstance(t.holder, str))
    counting = {Mention(one.tag, str(one.holder)) for one in placements}
    unseen = (mention(tag.holder, tag.name) for tag in board.hidden)
    npcs = tuple(thing for thing in tags.things(board) if folded(thing) in board.npcs)
    secret = tuple(tag for tag in unseen if tag not in shown and tag not in counting)
    passing = filter(board.is_of_the_scene, (*board.tags, *board.hidden))
    carried = (mention(tag.holder, tag.name) for tag in passing if tag.holder != SCENE)
    situation = tuple(tag for tag in carried if tag in {*shown, *counting, *secret})
    return Scene(attempt, text, shown, npcs, secret, situation=situation)


def _parsed(board: Board, source: str) -> Scene:
    if "=" not in source and "\n" not in source:
        raise NotFoundError(unknown("scene", source, (*shipped_scenes(), *dict(board.shelf))))
    return parse_scene(source, _ORIGIN, board.tone)


def _shelve(pad: Pad[Board], source: str) -> None:
    """A scene takes the place of one with the same title."""
    board = pad.state.flow
    title = _parsed(board, source).attempt.title
    others = [one for one in board.shelf if folded(one[0]) != folded(title)]
    shelf = (*others, (title, source))
    if len(shelf) > MOST_SCENES or sum(len(text) for _, text in shelf) > limits.RULES_BYTES:
        most = f"{MOST_SCENES} prepared scenes, of {limits.RULES_BYTES // 1024} KB in all"
        raise LimitError(f"A table holds {most}. Discard one first.")
    pad.update(shelf=shelf)
    wording = "Prepared{}: {{title}}.".format("" if len(shelf) > len(board.shelf) else " afresh")
    pad.tell("scene-prepared", wording, GM, kind="table", only=(GM,), title=title)


def _prepare(pad: Pad[Board], form: dict[str, str]) -> None:
    _shelve(pad, form["file"])


def _draft(pad: Pad[Board], form: dict[str, str]) -> None:
    draft(pad, form, both_sides(form["good"], form["bad"]))


def draft(pad: Pad[Board], form: dict[str, str], typed: tuple[Outcome, ...]) -> None:
    title = next_title(form.get("next", ""))
    outcomes = tuple(replace(one, next=title) if one.side == "good" else one for one in typed)
    shown, unseen = (tuple(map(read_mention, entries(form[key]))) for key in ("tags", "hidden"))
    attempt = Attempt(outcomes, title=form["title"])
    _shelve(pad, scene_text(Scene(attempt, form["text"], shown, (), unseen)))


def _save(pad: Pad[Board], form: dict[str, str]) -> None:
    _shelve(pad, scene_text(scene_in_play(pad.state, form["title"], form["text"])))


def _discard(pad: Pad[Board], form: dict[str, str]) -> None:
    title = form["title"]
    pad.update(shelf=tuple(one for one in pad.state.flow.shelf if one[0] != title))
    pad.tell("scene-discarded", "Discarded: {title}.", GM, kind="table", only=(GM,), title=title)
