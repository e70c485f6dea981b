"""The slash commands that every table has. A game's own come from its side prompts."""

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from splitdice.cli.output import plain
from splitdice.cli.play import actions
from splitdice.cli.render import drawing
from splitdice.cli.render.dice_art import notation
from splitdice.engine.prompts import AnyPrompt, Form, Throw
from splitdice.engine.state import GM
from splitdice.errors import UnreadableError
from splitdice.reports.manual import manual_page
from splitdice.table.advising import advice_question
from splitdice.table.log import Advice, Join, Note, Undo
from splitdice.table.turns import main_prompt
from splitdice.table.typed import typed_seat
from splitdice.table.view import view_of
from splitdice.text import folded, whole_number

if TYPE_CHECKING:
    from splitdice.cli.play.sitting import Sitting


class Command(NamedTuple):
    arguments: str
    help: str
    run: "Callable[[Sitting, str], None]"


def _note(sitting: "Sitting", text: str) -> None:
    sitting.table.submit(Note(seat=sitting.narrator, text=text))


def _undo(sitting: "Sitting", _: str) -> None:
    undone = sitting.story.undoable(GM)
    sitting.table.submit(Undo(seat=GM))
    if undone and (prompt := main_prompt(sitting.story, undone[1].seat)):
        sitting.pinned = prompt.seat if prompt.id == undone[1].prompt else sitting.pinned


def _as(sitting: "Sitting", name: str) -> None:
    if not name:
        raise UnreadableError("Say who takes the keyboard: /as NAME, or /as GM.")
    sitting.pinned = typed_seat(sitting.story.state, name)


def _join(sitting: "Sitting", name: str) -> None:
    sitting.table.submit(Join(name=name))


def _status(sitting: "Sitting", _: str) -> None:
    sitting.screen.status(view_of(sitting.story, sitting.seat, lines=0), whole=True)


def _log(sitting: "Sitting", count: str) -> None:
    lines = whole_number(count or "20")
    if lines is None or lines < 1:
        raise UnreadableError("Say how many lines, as in /log 50.")
    sitting.screen.lines(view_of(sitting.story, sitting.seat, lines).journal)


def _rules(sitting: "Sitting", _: str) -> None:
    sitting.screen.show(*drawing.page(manual_page(sitting.story.game.rules)))


def _advise(sitting: "Sitting", aim: str) -> None:
    if folded(aim) in ("on", "off"):
        sitting.table.submit(Advice(allowed=folded(aim) == "on"))
        return
    rules, values, dice = advice_question(sitting.story, sitting.seat)

    from splitdice.analysis.solver import solo
    from splitdice.analysis.solver.advice import advice, worth_text
    from splitdice.analysis.solver.aims import aims_of

    found = advice(rules, values, dice, aim or None)
    state, seat = sitting.story.state, sitting.seat
    rows = [
        (
            notation(option.keep),
            plain(sitting.story.game.shifts(state, seat, option.effect)),
            plain(worth_text(found.measure, option.worth), "bold" if option.best else ""),
        )
        for option in found.options
    ]
    sitting.screen.show(plain(f"{found.text} {solo.left_out(rules)}"), drawing.aligned(rows))
    sitting.screen.say(f"Aims: {', '.join(aims_of(rules))}", "dim")


def _dice(sitting: "Sitting", colour: str) -> None:
    if folded(colour) not in ("blue", "green", "purple"):
        raise UnreadableError("Show the blue dice as blue, green or purple: /dice green.")
    sitting.screen.tint_blue(folded(colour))
    sitting.screen.say(f"Blue dice now look {folded(colour)}. They are still typed with a B.")


def _help(sitting: "Sitting", _: str) -> None:
    rows = [(f"/{name} {command.arguments}", command.help) for name, command in COMMANDS.items()]
    rows.append(("/cancel", "Leave a command half answered."))
    own = sitting.own_actions()
    for word, action in zip(actions.words(own), own, strict=True):
        if action.urgency == "side":
            fields = action.fields if isinstance(action, Form) else ()
            usage = " ".join([f"/{word}", *(field.id.upper() for field in fields[:3])])
            rows.append((usage + " ..." * (len(fields) > 3), f"{action.label or action.text}."))
    sitting.screen.show(
        drawing.aligned((plain(usage, "bold"), plain(text)) for usage, text in rows)
    )
    more = " The GM has more: /as GM, then /help." if sitting.story.game.secretive else ""
    sitting.screen.say(f"A command given alone asks for the rest.{more}", "dim")


def _quit(_sitting: "Sitting", _: str) -> None:
    raise EOFError


COMMANDS = {
    "note": Command("TEXT", "Narrate, in the name of whoever moved last.", _note),
    "undo": Command("", "Take back the last move. An undone keep has the same dice.", _undo),
    "as": Command("NAME", "Give the keyboard to a player, or to the GM.", _as),
    "join": Command("NAME", "Seat another player.", _join),
    "status": Command("", "Show every track and panel.", _status),
    "log": Command("[LINES]", "Show the latest of the story.", _log),
    "rules": Command("", "Show how this game is played.", _rules),
    "advise": Command("[AIM|on|off]", "Show what each keep is worth, or forbid that.", _advise),
    "dice": Command("COLOUR", "Show the blue dice as blue, green or purple.", _dice),
    "help": Command("", "Show this list.", _help),
    "quit": Command("", "Stop. Everything is saved already.", _quit),
}


def worth_a_hint(sitting: "Sitting", asked: AnyPrompt | None) -> list[str]:
    """The commands that this moment of this game adds to the usual ones."""
    position, own = sitting.story.position, sitting.own_actions()
    hints = [
        f"/{word}"
        for word, action in zip(actions.words(own), own, strict=True)
        if action is not asked
        and not (isinstance(action, Throw) and isinstance(asked, Form) and asked.leads_to_throw)
        and (action.urgency == "side" or action.seat == sitting.seat)
        and (action.seat != GM or any(action is prompt for prompt in position.prompts))
    ]
    retired = set(position.state.seats) - set(position.state.active)
    hints += [f"/{action.id}" for action in sitting.actions() if action.seat in retired]
    if position.game.secretive and position.game.has_gm and sitting.seat != GM:
        hints.append("/as GM")
    return list(dict.fromkeys(hints if asked else [*hints, "/undo", "/help", "/quit"]))
