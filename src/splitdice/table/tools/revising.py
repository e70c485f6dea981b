"""Second thoughts about a line of the journal: to edit, remove or reveal it."""

from collections.abc import Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.prompts import Form, Number, Text
from splitdice.engine.state import GM, Seat
from splitdice.engine.tools.forms import Values, yes_or_no
from splitdice.errors import IllegalMoveError
from splitdice.table.journal import Journal, powers
from splitdice.table.log import WORDS
from splitdice.table.notebook import page_entry, titled
from splitdice.table.tools.aside import Aside, aside
from splitdice.table.volumes import Entry
from splitdice.text import checked

_TEXT = Text(id="text", label="Text", limit=limits.NOTE_LENGTH)
_WRITING = Text(id="writing", label="Which line", limit=limits.NAME_LENGTH)
_PART = replace(_TEXT, label="What to reveal, if not all of it", default="", unasked=True)
_TITLE = Text(id="title", label="Title", default="", unasked=True)
_ONTO = Text(id="onto", label="The shared page that it joins", default="", unasked=True)
_AUTHOR = Number(id="author", label="Whose line, if another's", default=-1, min=-1, unasked=True)
_ORIGINAL = replace(yes_or_no("original", "The secret that it reveals, too"), unasked=True)


def revising_tools(journal: Journal, seat: Seat) -> Iterator[Form]:
    direct = partial(aside, group="Journal", place="direct")
    edit, remove, reveal = (partial(then, journal, seat) for then in (_edit, _remove, _reveal))
    fields, whole = (_WRITING, _TEXT, _TITLE, _ORIGINAL), partial(_with_its_title, journal, seat)
    yield direct("edit-line", seat, "Edit a line of yours", edit, *fields, complete=whole)
    which = _WRITING, _AUTHOR, _ORIGINAL
    yield direct("remove-line", seat, "Remove a line", remove, *which, complete=_with_the_original)
    what, told = (_WRITING, _PART, _TITLE, _ONTO), partial(_as_revealed, journal, seat)
    yield direct("reveal-line", seat, "Reveal a line of yours", reveal, *what, complete=told)


def _with_the_original(form: Values, _: Random) -> Values:
    return form | {"original": "yes"}


def _with_its_title(journal: Journal, seat: Seat, form: Values, chance: Random) -> Values:
    """A page's title would otherwise be erased with its old text."""
    title = _own(journal, seat, form, "edit").fact.fields.get("title", "")
    return _with_the_original(form, chance) | {"title": title}


def _as_revealed(journal: Journal, seat: Seat, form: Values, _: Random) -> Values:
    """Words are logged once, so that there is one place to erase them from."""
    entry = _own(journal, seat, form, "reveal")
    fields = entry.fact.fields
    part = "" if form["text"] == fields.get("text") else form["text"]
    is_whole_page = entry.fact.what == "page" and not part
    for page in titled(journal, seat, str(fields["title"])) if is_whole_page else ():
        if not page.hidden:
            text = page.with_more(str(fields["text"]))
            return form | {"text": text, "title": page.title, "onto": page.id}
    return form | {"text": part, "title": "", "onto": ""}


def _edit(journal: Journal, seat: Seat, pad: Aside, form: Values) -> None:
    entry, text = _own(journal, seat, form, "edit"), form["text"]
    if entry.fact.kind != "note" and entry.fact.what != "page":
        text = checked(text, "That line", limits.LINE_LENGTH)
    words = {entry.words: text} | ({"title": form["title"]} if form["title"] else {})
    reword(journal, entry, pad, words, original=form["original"] == "yes")


def _remove(journal: Journal, seat: Seat, pad: Aside, form: Values) -> None:
    author = seat if form["author"] == _AUTHOR.default else form["author"]
    if author != seat and seat != GM:
        raise IllegalMoveError("Only the GM can remove a line of someone else's.")
    entry = _own(journal, author, form, "remove", in_the_open=author != seat)
    reword(journal, entry, pad, None, original=form["original"] == "yes")


def reword(
    journal: Journal, entry: Entry, pad: Aside, words: Values | None, *, original: bool = True
) -> None:
    """Give a line other words, or remove it. The old ones are erased, unless a line still has them.

    A line that reveals a secret takes that `original` with it. The other way round would leak.
    """
    twins = journal.twins(entry)
    along = twins if original and entry.is_copy else []
    if along == twins:
        pad.erases += (entry.event,)
    earlier = pad.afterwards

    def revise() -> None:
        if earlier:
            earlier()
        for one in (entry, *along):
            old = one.fact.fields
            fields = {**old, **(words or {name: "" for name in WORDS if name in old})}
            marks = {"edited": True} if words else {"removed": True}
            journal.revise(one, fact=replace(one.fact, fields=fields), event=pad.number, **marks)

    pad.afterwards = revise


def tell_page_changed(pad: Aside, seat: Seat) -> None:
    pad.tell("page-changed", "{name} writes on a page of the notebook.", seat, kind="table")


def _reveal(journal: Journal, seat: Seat, pad: Aside, form: Values) -> None:
    """It is told anew, since a line put among the old ones would renumber them.

    What `text` leaves out stays hidden, and can be revealed later. A page that has a shared
    one's name is moved `onto` that one.
    """
    entry = _own(journal, seat, form, "reveal")
    if form["onto"]:
        words = {name: form[name] for name in ("title", "text")}
        reword(journal, page_entry(journal, seat, form["onto"]), pad, words)
        reword(journal, entry, pad, None)
        return tell_page_changed(pad, seat)
    # What a page was called while it was hidden stays a secret.
    fields = {key: one for key, one in entry.fact.fields.items() if key not in ("pool", "formerly")}
    if not form["text"]:
        pad.copies = entry.event
        pad.afterwards = partial(journal.revise, entry, revealed=True)
    elif entry.fact.what == "page":
        raise IllegalMoveError("A page is revealed whole. Save it as you want it read, first.")
    elif entry.words:
        fields[entry.words] = form["text"]
    else:
        raise IllegalMoveError("A roll is revealed as it fell. Leave the text out.")
    typed, is_roll = " (typed in)" if entry.typed else "", entry.fact.kind == "roll"
    wording = f"Revealed: {entry.fact.wording}{typed}" if is_roll else entry.fact.wording
    what = "note" if entry.fact.kind == "note" else entry.fact.what
    pad.facts.append(replace(entry.fact, what=what, wording=wording, fields=fields, only=None))


def _own(
    journal: Journal, author: Seat, form: Values, power: str, *, in_the_open: bool = False
) -> Entry:
    entry = journal.written(author, form["writing"])
    if entry is None or power not in powers(entry) or (in_the_open and entry.fact.only):
        whose = "open line of theirs" if in_the_open else "line of yours"
        raise IllegalMoveError(f"That is no {whose} that you can {power}.")
    return entry
