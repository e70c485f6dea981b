"""The story so far as Markdown, holding only what one seat may know."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, tzinfo
from itertools import groupby, pairwise
from zoneinfo import ZoneInfo

from msgspec.structs import replace

from splitdice.engine.labels import ending_name
from splitdice.engine.panels import Held, Ladder, Meter, Notebook, Panel, Scales, Tags
from splitdice.engine.state import GM, ONLOOKER, Seat
from splitdice.errors import UnreadableError
from splitdice.mechanics.tracking import track_label
from splitdice.reports.document import (
    Block,
    Grid,
    Heading,
    Items,
    Paragraph,
    escaped,
    filled_grid,
    markdown,
)
from splitdice.table.characters import Standing, standings
from splitdice.table.journal import Line
from splitdice.table.markup import PAGE_LINK
from splitdice.table.notebook import Page, pages
from splitdice.table.story import Story
from splitdice.table.view import view_of
from splitdice.table.volumes import Entry
from splitdice.text import printable, quoted

# A pair that the writer escaped is passed over. The rest could start HTML, an image, a link that
# is no web address, or a definition that would reach other notes.
_HARMFUL = re.compile(r"\\.|<(?=[^\s\d=])|!(?=\[)|\](?=:|\((?!https?://|mailto:))")
_STARTS_A_BLOCK = re.compile(r"[#>`~]|[-+*] |[0-9]+[.)] ")


def journal_markdown(
    story: Story, viewer: Seat = GM, *, story_only: bool = False, zone: tzinfo | None = UTC
) -> str:
    """Days are those of `zone`, or of this machine if it is None."""
    rules, name = story.game.rules, story.state.title
    opening: list[Block] = [Heading(name or rules.title, 1)]
    if premise := f"{rules.title}. {rules.premise}".strip() if name else rules.premise:
        opening.append(Paragraph(premise))
    lines = _story(story, viewer) if story_only else story.journal.sifted(viewer, _stands)
    notebook = pages(story.journal, viewer)
    if any(line.secret for line in lines) or _shows_secrets(story, viewer, notebook):
        whose = "the GM" if viewer == GM else story.state.name(viewer)
        opening.append(Paragraph(f"This copy holds secrets that {whose} knows."))
    if story_only:
        parts = [markdown(opening), *_cast(story, viewer), *_chapters(lines, zone, dated=False)]
        return "\n".join([*parts, *_notebook(notebook)])
    parts = [markdown(opening), *_chapters(lines, zone, dated=True), *_notebook(notebook)]
    return "\n".join([*parts, markdown(_closing(story, viewer))])


def time_zone(name: str) -> tzinfo:
    """A zone by its name, such as `Europe/Paris`, or its offset, such as `+05:30`.

    >>> time_zone("-03:30").utcoffset(None).total_seconds()
    -12600.0
    """
    try:
        if re.match("[-+]", name):
            return datetime.strptime(name, "%z").tzinfo or UTC
        return UTC if name.upper() == "UTC" else ZoneInfo(name)
    except (KeyError, ValueError, OSError):
        fix = "Write it like Europe/Paris or +05:30"
        raise UnreadableError(f"There is no time zone {quoted(name)}. {fix}.") from None


def day_of(line: Line, zone: tzinfo | None) -> str:
    try:
        return datetime.fromisoformat(line.at).astimezone(zone).date().isoformat()
    except (ValueError, OverflowError, OSError):
        return "Undated"


def _stands(entry: Entry) -> bool:
    return not entry.removed


def _shows_secrets(story: Story, viewer: Seat, notebook: list[Page]) -> bool:
    cast = standings(story.position, viewer)
    return any(page.hidden for page in notebook) or cast != standings(story.position, ONLOOKER)


def _story(story: Story, viewer: Seat) -> list[Line]:
    """A rename is told only of someone whom the reader has met, and how a line was made is not."""
    lines, met = [], set()
    for line in story.journal.search(viewer, story_only=True):
        if line.what != "renamed" or line.seat in met:
            met.add(line.seat)
            lines.append(replace(line, typed=False, by_gm=False, edited=False))
    return lines


def _cast(story: Story, viewer: Seat) -> Iterator[str]:
    if cast := standings(story.position, viewer):
        yield markdown([Heading("The cast")])
    for one in cast:
        played = f", played by {one.player}" if one.player not in ("GM", one.name) else ""
        yield f"**{escaped(one.name)}**{escaped(played)}\n"
        if description := one.sheet.get("description"):
            yield f"{_quotation(_harmless(str(description)).splitlines())}\n"


def _notebook(notebook: list[Page]) -> Iterator[str]:
    if notebook:
        yield markdown([Heading("The notebook")])
    for heading, some in groupby(notebook, lambda page: page.heading):
        yield markdown([Heading(heading, 3)])
        for page in some:
            yield f"**{escaped(page.title)}**{' *(secret)*' if page.hidden else ''}\n"
            yield f"{_quotation(_harmless(page.text).splitlines())}\n"


def _chapters(lines: list[Line], zone: tzinfo | None, *, dated: bool) -> Iterator[str]:
    """Days go under chapters if it is `dated`, and stand in for them where there are none."""
    level = 3 if any(line.what == "chapter" for line in lines) else 2
    today = None
    if level == 3 and not dated and lines[0].what != "chapter":
        yield markdown([Heading("Prologue")])
    for (day, part), run in groupby(lines, lambda line: (day_of(line, zone), _part(line))):
        if part == "chapter":
            yield from (markdown([Heading(line.text)]) for line in run)
            continue
        if day != today and (dated or level == 2):
            today = day
            yield f"{'#' * level} {day}\n"
        yield ("\n\n" if part == "note" else "\n").join(map(_line_markdown, run)) + "\n"


def _part(line: Line) -> str:
    return "chapter" if line.what == "chapter" else "note" if line.kind == "note" else "play"


def _line_markdown(line: Line) -> str:
    remarks = f" *({', '.join(line.remarks)})*" if line.remarks else ""
    if line.kind == "note":
        return _note_markdown(line, remarks)
    text = f"**{escaped(line.text)}**" if line.kind == "ending" else escaped(line.text)
    return f"- ~~{text}~~{remarks}" if line.undone else f"- {text}{remarks}"


def _note_markdown(line: Line, remarks: str) -> str:
    """A quotation, which ends whatever the writer's Markdown leaves open."""
    speaker = f"**{escaped(line.speaker)}**"
    if line.undone:
        return f"> {speaker}: ~~{escaped(line.text)}~~{remarks}"
    text = _harmless(line.text)
    if len(rows := text.splitlines()) == 1 and not _STARTS_A_BLOCK.match(text):
        return f"> {speaker}: {text}{remarks}"
    return _quotation([f"{speaker}{remarks}:", "", *rows])


def _quotation(rows: list[str]) -> str:
    broken = (f"{row}  " if row and after else row for row, after in pairwise([*rows, ""]))
    return "\n".join(f"> {row}" if row else ">" for row in broken)


def _harmless(text: str) -> str:
    unlinked = PAGE_LINK.sub(lambda link: link["shown"] or link["title"], printable(text))
    return _HARMFUL.sub(_defused, unlinked)


def _defused(found: re.Match[str]) -> str:
    return {"<": "&lt;", "!": "&#33;", "]": "&#93;"}.get(found[0], found[0])


def _closing(story: Story, viewer: Seat) -> list[Block]:
    view = view_of(story, viewer, lines=0)
    blocks: list[Block] = [Heading("Where things stand")]
    if view.outcome:
        blocks.append(Paragraph(view.outcome))
    sheets = {one.seat: "; ".join(map(in_brief, one.panels)) for one in view.characters}
    rows = [
        (
            one.name,
            one.player,
            (not one.retired and sheets.get(one.seat)) or _tracks(story, one),
            ending_name(one.ending or "", story.state.forces),
        )
        for one in standings(story.position, viewer)
    ]
    if cast := filled_grid(("character", "player", "standing", "ending"), rows):
        blocks.append(cast)
    lasting = [panel for panel in view.panels if isinstance(panel, Meter | Scales | Tags | Held)]
    if lasting:
        blocks.append(Items(tuple(map(in_brief, lasting))))
    for panel in view.panels:
        if isinstance(panel, Notebook) and panel.rows:
            columns = panel.columns or ("",) * len(panel.rows[0])
            blocks += [Heading(panel.title, 3), Grid(columns, panel.rows)]
    return blocks


def _tracks(story: Story, standing: Standing) -> str:
    rules, forces = story.game.rules, story.state.forces
    return "; ".join(
        f"{track_label(rules, name, forces)} {n}" for name, n in standing.tracks.items()
    )


def in_brief(panel: Panel) -> str:
    match panel:
        case Meter():
            return f"{panel.label} {panel.value}" + (f" of {panel.max}" if panel.clock else "")
        case Scales():
            return f"{panel.title}: {panel.red_label} {panel.red}, {panel.blue_label} {panel.blue}"
        case Tags():
            return f"{panel.title}: {', '.join(tag.name for tag in panel.tags) or 'none'}"
        case Held():
            return f"{panel.title}: {panel.text}"
        case Notebook():
            return f"{panel.title}: {', '.join(map(' '.join, panel.rows)) or 'none'}"
        case Ladder():
            return panel.title
