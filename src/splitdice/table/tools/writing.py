"""What a seat may write beside its notes: whispers, hidden notes, chapters and pages."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Form, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, one_of, whom
from splitdice.table.journal import Journal
from splitdice.table.tools.aside import Aside, aside
from splitdice.table.tools.pages import page_tools
from splitdice.table.tools.revising import revising_tools

_TEXT = Text(id="text", label="Text", limit=limits.NOTE_LENGTH)
_OWN_EYES = "Only you can read it at the table. Whoever runs the server could, in its files."


def writing_tools(position: Position, journal: Journal, seat: Seat) -> Iterator[Form]:
    game, state, _ = position
    listed = partial(aside, group="Journal")
    if game.has_gm and state.seats:
        to = (
            whom(state, state.seats, "to", "To")
            if seat == GM
            else one_of("to", "To", {str(GM): "The GM"})
        )
        hearer = "the player that it goes to" if seat == GM else "the GM"
        told = replace(_TEXT, readers=f"Only you and {hearer} can read it.")
        yield listed("whisper", seat, "Whisper", partial(_whisper, seat), to, told)
    kept = replace(_TEXT, readers=_OWN_EYES)
    if not journal.is_lent:
        hide = partial(_hide, seat)
        yield listed("hidden-note", seat, "Write a note that stays hidden", hide, kept)
    title = Text(id="text", label="Title")
    yield listed("chapter", seat, "Begin a chapter", partial(_chapter, seat), title)
    yield from page_tools(journal, seat, _OWN_EYES)
    yield from revising_tools(journal, seat)


def _whisper(seat: Seat, pad: Aside, form: Values) -> None:
    hearer = int(form["to"])
    to = "the GM" if hearer == GM else pad.state.name(hearer)
    pad.tell(
        "whisper",
        "(To {to}) {text}",
        seat,
        kind="note",
        only=(seat, hearer),
        to=to,
        text=form["text"],
    )


def _hide(seat: Seat, pad: Aside, form: Values) -> None:
    pad.tell("hidden-note", "{text}", seat, kind="note", only=(seat,), text=form["text"])


def _chapter(seat: Seat, pad: Aside, form: Values) -> None:
    pad.tell("chapter", "{text}", seat, text=form["text"])
