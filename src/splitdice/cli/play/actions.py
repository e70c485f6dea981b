"""The words that reach a game's own prompts and the table's tools: `/damage`, `/add-clock`."""

from collections.abc import Iterable

from splitdice.cli.play.hotseat import Hotseat
from splitdice.engine.prompts import AnyPrompt, Form, Throw
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError
from splitdice.text import as_seen, folded, listed, quoted

_MOST_HINTS = 8


def word_for(prompt: AnyPrompt) -> str:
    """A prompt's id without its move or its character."""
    return _full_word(prompt).rpartition(".")[2]


def called(prompts: Iterable[AnyPrompt], word: str) -> list[AnyPrompt]:
    """The prompts that go by `word`, alone or after their move, as in `rest.damage`."""
    return [one for one in prompts if folded(word) in (folded(_full_word(one)), word_for(one))]


def reachable(hotseat: Hotseat) -> list[AnyPrompt]:
    """The game's prompts that a command can reach: this seat's, the GM's, then other players'."""
    story, own = hotseat.story, hotseat.seat
    return [
        prompt
        for seat in dict.fromkeys([own, GM, *story.state.clockwise(own)])
        for prompt in story.position.offered(seat)
        if seat == own or prompt.urgency == "side" or (seat == GM and not prompt.character)
    ]


def own_actions(hotseat: Hotseat) -> list[AnyPrompt]:
    """Those that the screen may name."""
    actors = [hotseat.actor, hotseat.seat, *([] if hotseat.story.game.secretive else [GM])]
    return [action for action in reachable(hotseat) if action.actor in actors]


def tools(hotseat: Hotseat) -> list[Form]:
    """This seat's tools, and the GM's that it lacks. Where the GM's can work on anyone, and no
    seat has asked for the keyboard, they take the place of the seat's."""
    story = hotseat.story
    found = {tool.id: tool for tool in story.tools(hotseat.seat)}
    shared = hotseat.pinned is None and not story.game.secretive
    for tool in story.tools(GM):
        if tool.id not in found or (shared and tool.fields and tool.fields[0].id == "who"):
            found[tool.id] = tool
    return list(found.values())


def chosen(hotseat: Hotseat, matches: list[AnyPrompt], words: str) -> tuple[AnyPrompt, str]:
    """The one that is meant, and the words that are left for it. They may begin with its move."""
    word, actor = word_for(matches[0]), hotseat.actor
    nearest = min(matches, key=lambda one: (one.actor != actor, one.actor != hotseat.seat))
    if nearest.seat not in (hotseat.seat, GM) and len({one.actor for one in matches}) > 1:
        names = listed(dict.fromkeys(hotseat.name(match.actor) for match in matches), "or")
        raise IllegalMoveError(f"{quoted(word)} could be for {names}. Use /as NAME first.")
    matches = [match for match in matches if match.actor == nearest.actor]
    first, _, rest = words.partition(" ")
    for match in matches:
        names_of_move = (match.move, _full_word(match).rpartition(".")[0])
        if match.move and as_seen(first) in map(as_seen, names_of_move) and len(matches) > 1:
            return match, rest.strip()
    if len(matches) > 1:
        each = listed((f"/{word} {_full_word(one).rpartition('.')[0]}" for one in matches), "or")
        raise IllegalMoveError(f"Say which move it is for: {each}.")
    return nearest, words


def worth_a_hint(hotseat: Hotseat, asked: AnyPrompt | None) -> list[str]:
    """The commands that this moment of this game adds to the usual ones."""
    position = hotseat.story.position
    rolls_anyway = isinstance(asked, Form) and asked.leads_to_throw
    hints = [
        f"/{word_for(action)}"
        for action in own_actions(hotseat)
        if action is not asked
        and action.place != "menu"
        and (asked is None or asked.move in ("", action.move) or not action.move)
        and not (isinstance(action, Throw) and rolls_anyway)
        and (action.urgency == "side" or action.actor == hotseat.actor)
        and (action.seat != GM or any(action is prompt for prompt in position.prompts))
    ]
    retired = set(position.state.seats) - set(position.state.active)
    hints += [f"/{word_for(action)}" for action in reachable(hotseat) if action.actor in retired]
    if position.game.secretive and position.game.has_gm and hotseat.seat != GM:
        hints.append("/as GM")
    hints = list(dict.fromkeys(hints))
    if len(hints) > _MOST_HINTS:
        hints[_MOST_HINTS:] = ["/help"]
    return list(dict.fromkeys(hints if asked else [*hints, "/undo", "/help", "/quit"]))


def _full_word(prompt: AnyPrompt) -> str:
    return prompt.id.removesuffix(f"@{prompt.character}")
