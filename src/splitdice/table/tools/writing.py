"""Whispers, hidden notes and chapters, and second thoughts about what one has written."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.machine import Position
from splitdice.engine.prompts import Form, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, one_of, whom
from splitdice.errors import IllegalMoveError
from splitdice.table.journal import Entry, Journal, powers
from splitdice.table.tools.aside import Aside, aside
from splitdice.text import checked

_TEXT = Text(id="text", label="Text", limit=limits.NOTE_LENGTH)
_WRITING = Text(id="writing", label="Which line", limit=limits.NAME_LENGTH)


def writing_tools(position: Position, journal: Journal, seat: Seat) -> Iterator[Form]:
    game, state, _ = position
    listed = partial(aside, group="Journal")
    if game.has_gm and state.seats:
        to = (
            whom(state, state.seats, "to", "To")
            if seat == GM
            else one_of("to", "To", {str(GM): "The GM"})
        )
        yield listed("whisper", seat, "Whisper", partial(_whisper, seat), to, _TEXT)
    yield listed("hidden-note", seat, "Write a note that stays hidden", partial(_hide, seat), _TEXT)
    title = Text(id="text", label="Title")
    yield listed("chapter", seat, "Begin a chapter", partial(_chapter, seat), title)
    direct = partial(aside, group="Journal", place="direct")
    yield direct(
        "edit-line", seat, "Edit a line of yours", partial(_edit, journal, seat), _WRITING, _TEXT
    )
    yield direct(
        "remove-line", seat, "Remove a line of yours", partial(_remove, journal, seat), _WRITING
    )
    yield direct(
        "reveal-line", seat, "Reveal a line of yours", partial(_reveal, journal, seat), _WRITING
    )


def _whisper(seat: Seat, step: Aside, form: Values) -> None:
    hearer = int(form["to"])
    to = "the GM" if hearer == GM else step.state.name(hearer)
    step.tell(
        "whisper",
        "(To {to}) {text}",
        seat,
        kind="note",
        only=(seat, hearer),
        to=to,
        text=form["text"],
    )


def _hide(seat: Seat, step: Aside, form: Values) -> None:
    step.tell("hidden-note", "{text}", seat, kind="note", only=(seat,), text=form["text"])


def _chapter(seat: Seat, step: Aside, form: Values) -> None:
    step.tell("chapter", "{text}", seat, text=form["text"])


def _edit(journal: Journal, seat: Seat, step: Aside, form: Values) -> None:
    entry = _own(journal, seat, form, "edit")
    is_title = entry.fact.what == "chapter"
    text = checked(form["text"], "A title", limits.LINE_LENGTH) if is_title else form["text"]
    fact = replace(entry.fact, fields={**entry.fact.fields, "text": text})
    step.afterwards = partial(journal.revise, entry, fact=fact, edited=True)


def _remove(journal: Journal, seat: Seat, step: Aside, form: Values) -> None:
    step.afterwards = partial(journal.revise, _own(journal, seat, form, "remove"), removed=True)


def _reveal(journal: Journal, seat: Seat, step: Aside, form: Values) -> None:
    """It is told anew, since a line put among the old ones would renumber them."""
    entry = _own(journal, seat, form, "reveal")
    fields = {key: value for key, value in entry.fact.fields.items() if key != "pool"}
    typed = " (typed in)" * entry.typed
    wording = f"Revealed: {entry.fact.wording}{typed}" if entry.fact.dice else entry.fact.wording
    what = "note" if entry.fact.kind == "note" else entry.fact.what
    step.facts.append(replace(entry.fact, what=what, wording=wording, fields=fields, only=None))
    step.afterwards = partial(journal.revise, entry, revealed=True)


def _own(journal: Journal, seat: Seat, form: Values, power: str) -> Entry:
    entry = journal.written(seat, form["writing"])
    if entry is None or power not in powers(entry):
        raise IllegalMoveError(f"That is no line of yours that you can {power}.")
    return entry
