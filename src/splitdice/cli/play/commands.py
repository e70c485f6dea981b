"""The slash commands that every table has. A game's own come from its side prompts."""

from collections.abc import Callable, Iterable
from itertools import groupby
from typing import NamedTuple

from splitdice.cli.output import plain
from splitdice.cli.play import (
    actions,
    advising,
    notebook,
    questions,
    random_tables,
    rereading,
    sheets,
    tools,
)
from splitdice.cli.play.keyboard import RedirectedError
from splitdice.cli.play.sitting import Sitting
from splitdice.cli.render import drawing
from splitdice.engine.prompts import AnyPrompt, Form
from splitdice.engine.state import GM
from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.reports.manual import manual_page, move_page
from splitdice.table.log import Answer, Join, Note, Undo
from splitdice.table.typed import typed_seat
from splitdice.table.view import view_of
from splitdice.text import folded, unknown


class Command(NamedTuple):
    arguments: str
    help: str
    run: Callable[[Sitting, str], None]


def run(sitting: Sitting, word: str, words: str) -> None:
    """A game's own actions outrank the shortcuts and the tools."""
    hotseat = sitting.hotseat
    if word in COMMANDS:
        return COMMANDS[word].run(sitting, words)
    if matches := actions.called(actions.reachable(hotseat), word):
        sitting.act(matches, words)
    for barred in actions.called(sitting.story.position.prompts, word):
        if barred.barred and barred.seat in (hotseat.seat, GM):
            raise IllegalMoveError(barred.barred)
    if word in SHORTCUTS:
        return SHORTCUTS[word].run(sitting, words)
    if actions.called(actions.tools(hotseat), word):
        return tools.use(sitting, word, words)
    own = map(actions.word_for, [*actions.own_actions(hotseat), *actions.tools(hotseat)])
    problem = unknown("command", f"/{word}", (f"/{name}" for name in [*COMMANDS, *SHORTCUTS, *own]))
    raise IllegalMoveError(problem.partition(" Use /")[0] + " /help lists them.")


def _note(sitting: Sitting, text: str) -> None:
    seat = sitting.hotseat.narrator
    if len(sitting.story.state.seats) > 1:
        seat = questions.whose(sitting, "note", seat)
    sitting.send(Note(seat=seat, text=text or questions.paragraphs(sitting)))


def _undo(sitting: Sitting, _: str) -> None:
    if rereading.withdraw_note(sitting):
        return
    undone = sitting.story.last_move(GM)
    sitting.table.submit(Undo(seat=GM))
    if undone and isinstance(answer := undone.event, Answer):
        for prompt in sitting.story.position.offered(answer.seat):
            if prompt.urgency != "side" and prompt.id == answer.prompt:
                sitting.hotseat.pin(prompt.actor)


def _as(sitting: Sitting, words: str) -> None:
    """A command after the name is all that they do, and the keyboard then goes back."""
    if not words:
        raise UnreadableError("Say who takes the keyboard: /as NAME, or /as GM.")
    seat, rest = tools.leading({"GM": GM, "host": GM} | tools.characters(sitting), words)
    if seat is None or not (rest == "" or rest.startswith("/")):
        seat, rest = typed_seat(sitting.story.state, words.partition(" /")[0]), ""
    if not rest:
        return sitting.hotseat.pin(seat, named=True)
    word, _, rest = rest[1:].partition(" ")
    with sitting.hotseat.lent_to(seat):
        run(sitting, folded(word), rest.strip())


def _join(sitting: Sitting, name: str) -> None:
    sitting.table.submit(Join(name=name))


def _status(sitting: Sitting, _: str) -> None:
    sitting.screen.status(view_of(sitting.story, sitting.hotseat.viewer, lines=0), whole=True)


def _rules(sitting: Sitting, move: str) -> None:
    rules = sitting.story.game.rules
    page = list(move_page(rules, rules.move(move).name)) if move else manual_page(rules)
    sitting.screen.show(*drawing.page(page))


def _dice(sitting: Sitting, colour: str) -> None:
    if folded(colour) not in ("blue", "green", "purple"):
        raise UnreadableError("Show the blue dice as blue, green or purple: /dice green.")
    sitting.screen.tint_blue(folded(colour))
    sitting.screen.say(f"Blue dice now look {folded(colour)}. They are still typed with a B.")


def _help(sitting: Sitting, _: str) -> None:
    rows = [(f"/{name} {command.arguments}", command.help) for name, command in COMMANDS.items()]
    own = (one for one in actions.own_actions(sitting.hotseat) if one.urgency == "side")
    _show_usage(sitting, dict.fromkeys([*rows, *map(_usage, own)]))
    more = " The GM has more: /as GM, then /help." if sitting.story.game.secretive else ""
    sitting.screen.say(f"A command given alone asks for the rest.{more}", "dim")


def _tools(sitting: Sitting, every: str) -> None:
    if not every:
        taken = set(map(actions.word_for, actions.reachable(sitting.hotseat)))
        free = ((name, one) for name, one in SHORTCUTS.items() if name not in taken)
        _show_usage(sitting, ((f"/{name} {one.arguments}", one.help) for name, one in free))
        sitting.screen.say("/tools all lists every tool by its full name.", "dim")
        return
    listed = (tool for tool in actions.tools(sitting.hotseat) if tool.place != "direct")
    for group, members in groupby(
        sorted(listed, key=lambda tool: tool.group), lambda tool: tool.group
    ):
        sitting.screen.say(f"\n{group or 'Table'}", "underline")
        _show_usage(sitting, map(_usage, members))
    sitting.screen.say("\nA tool given alone asks for the rest. NAME=VALUE sets any field.", "dim")


def _usage(action: AnyPrompt) -> tuple[str, str]:
    fields = [f for f in action.fields if not f.unasked] if isinstance(action, Form) else []
    usage = " ".join([f"/{actions.word_for(action)}", *(field.id.upper() for field in fields[:3])])
    move = f"{action.move}: " if action.move else ""
    return usage + (" ..." if len(fields) > 3 else ""), f"{move}{action.label or action.text}."


def _show_usage(sitting: Sitting, rows: Iterable[tuple[str, str]]) -> None:
    sitting.screen.show(drawing.aligned((plain(use, "bold"), plain(text)) for use, text in rows))


def _cancel(_sitting: Sitting, _: str) -> None:
    raise RedirectedError


def _quit(_sitting: Sitting, _: str) -> None:
    raise EOFError


def _tool(word: str) -> Callable[[Sitting, str], None]:
    return lambda sitting, words: tools.use(sitting, word, words)


COMMANDS = {
    "note": Command("TEXT", "Narrate. Alone, it takes several lines.", _note),
    "undo": Command("", "Take back the last move, or a note just written.", _undo),
    "as": Command("NAME [/COMMAND]", "Give the keyboard to a character, or to the GM.", _as),
    "join": Command("NAME", "Seat another player.", _join),
    "rename": Command("WHO NAME", "Rename a player, a character, or the table.", tools.rename),
    "roll": Command("[secret] DICE [WHY]", "Roll any dice, such as 2d6+1.", tools.roll),
    "status": Command("", "Show every track and panel.", _status),
    "log": Command("[LINES]", "Show the latest of the story.", rereading.log),
    "rules": Command("[MOVE]", "Show how this game is played.", _rules),
    "advise": Command(
        "[AIM|stop|on|off]",
        "Show what each choice is worth from now on. Off forbids it.",
        advising.advise,
    ),
    "dice": Command("COLOUR", "Show the blue dice as blue, green or purple.", _dice),
    "tools": Command("[all]", "List the commands for sheets, clocks, whispers and more.", _tools),
    "help": Command("", "Show this list.", _help),
    "cancel": Command("", "Leave a command half answered.", _cancel),
    "quit": Command("", "Stop. Everything is saved already.", _quit),
}
SHORTCUTS = {
    "sheet": Command("[WHO] [FIELD TEXT]", "Show a sheet, or add to it.", sheets.sheet),
    "export": Command(
        "WHO FILE [secrets]",
        "Save a character (.json to carry, .html to print) or a scene.",
        sheets.export,
    ),
    "import": Command(
        "FILE|NAME", "Bring in a saved or a ready character.", _tool("import-character")
    ),
    "cast": Command(
        "NAME [hidden] [tracks]", "Add a character for the GM. /as NAME plays it.", tools.cast
    ),
    "ask": Command("[MOVE] WHO [INPUT=N]", "Ask a player for a move.", _tool("ask-move")),
    "oppose": Command(
        "[MOVE] WHO RIVAL", "Roll one character against another.", _tool("oppose-move")
    ),
    "clock": Command(
        "NAME [N|+N] [hidden]", "Start a clock of N segments, or move one.", tools.clock
    ),
    "whisper": Command("WHO TEXT", "Whisper to the GM, or as the GM to a player.", tools.whisper),
    "hidden-note": Command("TEXT", "Write a note that stays hidden.", _tool("hidden-note")),
    "secrets": Command("", "Show what only this seat knows.", rereading.secrets),
    "reveal": Command("[WORDS]", "Reveal a hidden line, character or clock.", rereading.reveal),
    "oracle": Command(
        "QUESTION [ODDS]", "Yes or no, if certain, likely, even, unlikely or slim.", _tool("oracle")
    ),
    "random": Command(
        "[TABLE] [secret|open] [faces=N]", "Roll on a random table.", random_tables.roll
    ),
    "tables": Command("[WORDS]", "Show random tables, with their odds.", random_tables.show),
    "add-tables": Command(
        "[FILE]", "Add random tables from a file, or paste one.", random_tables.add
    ),
    "chapter": Command("TITLE", "Begin a chapter.", _tool("chapter")),
    "page": Command("NAME [hidden]", "Write or rewrite a page of the notebook.", notebook.write),
    "notebook": Command("[NAME]", "List the notebook's pages, or read one.", notebook.read),
    "story": Command("[LINES]", "Show the story without its bookkeeping.", rereading.story),
    "find": Command("WORDS", "Search the journal.", rereading.find),
    "edit": Command("[WORDS]", "Reword a note.", rereading.edit),
    "erase": Command("[WORDS]", "Remove a note.", rereading.erase),
    "set": Command("SETTING VALUE", "Change a setting.", _tool("change-setting")),
    "add-move": Command("GAME", "Add a built-in game as a move.", _tool("add-move")),
    "load-rules": Command(
        "FILE", "Play on under another version of the rules.", _tool("load-rules")
    ),
}
