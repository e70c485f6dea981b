"""The story so far as Markdown, holding only what one seat may know."""

from itertools import groupby

from splitdice.reports.document import Block, Grid, Heading, Paragraph, escaped, markdown
from splitdice.rules.panels import Notebook
from splitdice.rules.state import GM, Seat
from splitdice.table.characters import standings
from splitdice.table.journal import Line
from splitdice.table.story import Story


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
    if remarks := [*line.remarks, *["secret"] * line.secret]:
        text += f" *({', '.join(remarks)})*"
    return f"> **{escaped(line.speaker)}**: {text}" if line.kind == "note" else f"- {text}"


def _closing(story: Story, viewer: Seat) -> list[Block]:
    game, state = story.game, story.state
    blocks: list[Block] = [Heading("Where things stand")]
    if outcome := story.position.outcome:
        blocks.append(Paragraph(outcome))
    rows = tuple(
        (
            one.name,
            one.player,
            ", ".join(
                f"{game.track_names(state, GM, name)[0]} {value}"
                for name, value in one.tracks.items()
            ),
            one.ending or "",
        )
        for one in standings(story.position, viewer)
    )
    blocks.append(Grid(("character", "player", "tracks", "ending"), rows))
    for panel in () if story.position.seats_to_fill else game.panels(state, viewer):
        if isinstance(panel, Notebook) and panel.rows:
            columns = panel.columns or ("",) * len(panel.rows[0])
            blocks += [Heading(panel.title, 3), Grid(columns, panel.rows)]
    return blocks
