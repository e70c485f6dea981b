"""Writing in the notebook. Anyone at the table may write on a shared page."""

from collections.abc import Iterator
from functools import partial
from random import Random

from msgspec.structs import replace

from splitdice import limits
from splitdice.engine.facts import Fact
from splitdice.engine.merging import merged
from splitdice.engine.prompts import Form, Text
from splitdice.engine.state import Seat
from splitdice.engine.tools.forms import Values, one_of, yes_or_no
from splitdice.errors import ClashError, IllegalMoveError, LimitError, UnreadableError
from splitdice.table.journal import Journal
from splitdice.table.notebook import (
    GONE,
    KINDS,
    Page,
    page_entry,
    pages,
    trace_of,
    traces,
    within_a_page,
)
from splitdice.table.tools.aside import Aside, aside
from splitdice.table.tools.revising import reword, tell_page_changed
from splitdice.text import as_seen, quoted

_UNSAID = "other"
_FIELDS = (
    Text(id="title", label="Page: a new name, or one to add to", limit=limits.NAME_LENGTH),
    replace(
        one_of("kind", "It is about", {key: one for key, (one, _) in KINDS.items()}),
        default=_UNSAID,
    ),
    Text(id="text", label="Text", limit=limits.NOTE_LENGTH),
    Text(id="page", label="The page to rewrite", default="", unasked=True),
    Text(id="was", label="Its text until now", default="", limit=limits.NOTE_LENGTH, unasked=True),
    Text(id="was-title", label="Its name until now", default="", unasked=True),
    Text(id="was-kind", label="Its kind until now", default="", unasked=True),
    Text(id="formerly", label="The trace of the name that it gives up", default="", unasked=True),
)
_UNLOGGED = {"was": "", "was-title": "", "was-kind": ""}


def page_tools(journal: Journal, seat: Seat, readers: str) -> Iterator[Form]:
    """`readers` says who can read a hidden one."""
    hidden = yes_or_no("hidden", "Hidden until revealed", f"If it is hidden: {readers}")
    yield aside(
        "write-page",
        seat,
        "Write in the notebook",
        partial(_write, journal, seat),
        *_FIELDS,
        replace(hidden, unasked=journal.is_lent),
        group="Journal",
        complete=partial(_in_full, journal, seat),
    )


def _in_full(journal: Journal, seat: Seat, form: Values, _: Random) -> Values:
    """The whole page as it is to stand, so that its earlier words can all be erased."""
    known, title, hidden = pages(journal, seat), form["title"], form["hidden"] == "yes"
    if not as_seen(title) or {*"[]|"} & {*title}:
        raise UnreadableError("A page needs a name that can be seen, with no [, ] or | in it.")
    if hidden and journal.is_lent:
        raise IllegalMoveError("Only its own player can hide a page in that seat.")
    if form["page"]:
        page = next((one for one in known if one.id == form["page"]), None)
        whole = _rewritten(page, form, known)
    elif page := _to_add_to(_namesakes(known, title), hidden):
        kind = page.kind if form["kind"] == _UNSAID else form["kind"]
        text = page.with_more(form["text"])
        whole = {"page": page.id, "title": page.title, "kind": kind, "text": text}
    elif sum(one.hidden == hidden for one in known) >= limits.PAGES:
        raise LimitError(f"The notebook can have {limits.PAGES} such pages. Remove one first.")
    else:
        whole = {}
    return form | {"formerly": ""} | whole | _UNLOGGED


def _namesakes(known: list[Page], title: str) -> list[Page]:
    return [page for page in known if as_seen(page.title) == as_seen(title)]


def _to_add_to(namesakes: list[Page], hidden: bool) -> Page | None:
    """What is meant for a hidden page never goes to a shared one, nor makes one."""
    alike = (page for page in namesakes if page.hidden == hidden)
    return next(alike, None) or next((page for page in namesakes if page.hidden), None)


def _rewritten(page: Page | None, form: Values, known: list[Page]) -> Values:
    """What the writer left as they found it stays as anyone else has changed it since."""
    if page is None:
        raise IllegalMoveError(GONE)
    title = page.title if form["title"] == form["was-title"] else form["title"]
    kind = page.kind if form["kind"] == form["was-kind"] else form["kind"]
    namesakes = _namesakes(known, title)
    if page not in namesakes and any(one.hidden == page.hidden for one in namesakes):
        raise IllegalMoveError(f"There is a page called {quoted(title)} already.")
    if (text := merged(form["was"] or page.text, page.text, form["text"])) is None:
        raise ClashError(
            "Someone else changed the same lines meanwhile. Yours was not saved.", page.text
        )
    formerly = "" if page in namesakes else trace_of(page.title)
    return {"title": title, "kind": kind, "text": within_a_page(title, text), "formerly": formerly}


def _write(journal: Journal, seat: Seat, pad: Aside, form: Values) -> None:
    words = {name: form[name] for name in ("title", "kind", "text")}
    if not form["page"]:
        only = (seat,) if form["hidden"] == "yes" else None
        wording, name = "{name} begins a page of the notebook: {title}.", pad.state.name(seat)
        pad.facts.append(Fact("table", "page", wording, words | {"name": name}, seat, only=only))
        return
    entry = page_entry(journal, seat, form["page"])
    formerly = " ".join(dict.fromkeys([*traces(entry), *form["formerly"].split()]))
    reword(journal, entry, pad, words | {"formerly": formerly})
    if entry.fact.seat != seat:
        tell_page_changed(pad, seat)
