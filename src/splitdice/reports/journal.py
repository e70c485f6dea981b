"""The story so far as Markdown, holding only what one seat may know."""

from itertools import groupby

from splitdice.engine.panels import Ladder, Meter, Notebook, Panel, Scales, Tags
from splitdice.engine.state import GM, Seat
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
from splitdice.table.story import Story
from splitdice.table.view import view_of


def journal_markdown(story: Story, viewer: Seat = GM) -> str:
    rules = story.game.rules
    opening: list[Block] = [Heading(rules.title, 1)]
    if rules.premise:
        opening.append(Paragraph(rules.premise))
    parts = [markdown(opening)]
    for day, lines in groupby(story.journal.lines(viewer), lambda line: line.at[:10]):
        parts.append(f"## {day}\n")
        for narrated, run in groupby(lines, lambda line: line.kind == "note"):
            parts.append(("\n\n" if narrated else "\n").join(map(_line_markdown, run)) + "\n")
    parts.append(markdown(_closing(story, viewer)))
    return "\n".join(parts)


def _line_markdown(line: Line) -> str:
    text = escaped(line.text)
    if line.kind == "ending":
        text = f"**{text}**"
    if line.undone:
        text = f"~~{text}~~"
    if remarks := line.remarks:
        text += f" *({', '.join(remarks)})*"
    return f"> **{escaped(line.speaker)}**: {text}" if line.kind == "note" else f"- {text}"


def _closing(story: Story, viewer: Seat) -> list[Block]:
    view = view_of(story, viewer, lines=0)
    blocks: list[Block] = [Heading("Where things stand")]
    if view.outcome:
        blocks.append(Paragraph(view.outcome))
    sheets = {one.name: "; ".join(map(_in_brief, one.panels)) for one in view.characters}
    rows = [
        (
            one.name,
            one.player,
            (not one.retired and sheets.get(one.name)) or _tracks(story, one),
            one.ending or "",
        )
        for one in standings(story.position, viewer)
    ]
    if cast := filled_grid(("character", "player", "standing", "ending"), rows):
        blocks.append(cast)
    lasting = [panel for panel in view.panels if isinstance(panel, Meter | Scales | Tags)]
    if lasting:
        blocks.append(Items(tuple(map(_in_brief, lasting))))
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


def _in_brief(panel: Panel) -> str:
    match panel:
        case Meter():
            return f"{panel.label} {panel.value}"
        case Scales():
            return f"{panel.title}: {panel.red_label} {panel.red}, {panel.blue_label} {panel.blue}"
        case Tags():
            return f"{panel.title}: {', '.join(tag.name for tag in panel.tags) or 'none'}"
        case Notebook():
            return f"{panel.title}: {', '.join(map(' '.join, panel.rows)) or 'none'}"
        case Ladder():
            return panel.title
