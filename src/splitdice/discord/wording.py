"""A seat's view as Discord's Markdown. It knows prompts and panels, and no game."""

from collections.abc import Iterable, Iterator

from splitdice.dice.die import shown as dice_text
from splitdice.discord.fitting import plain
from splitdice.engine.panels import Ladder, Meter, Notebook, Panel, Scales, Tags
from splitdice.reports.journal import in_brief
from splitdice.rulebook.sheets import entry_text
from splitdice.table.characters import CharacterView
from splitdice.table.journal import Line
from splitdice.table.previews import Preview
from splitdice.table.prompt_views import OptionView
from splitdice.table.view import View
from splitdice.text import counted


def line_text(line: Line) -> str:
    text = plain(line.text)
    if line.what == "chapter" and text:
        return f"## {text}"
    if line.kind == "note":
        text = f"**{plain(line.speaker)}:** {text}"
    elif line.kind == "ending":
        text = f"**{text}**"
    remarks = line.remarks
    return f"{text} *({', '.join(remarks)})*" if remarks else text


def option_text(shown: OptionView) -> str:
    """All that an option comes to, but for its label."""
    option = shown.option
    measure = option.total if option.hits is None else counted(option.hits, "hit")
    reading = " ".join(str(part) for part in (measure, option.band) if part is not None)
    previews = [*map(_preview_text, shown.worth_showing)]
    ways = " or ".join(previews + ["other ways"] * shown.more)
    return " · ".join(filter(None, (reading, option.detail, ways)))


def status_lines(view: View) -> Iterator[str]:
    """Where everyone stands, a line each."""
    for character in view.characters:
        parts = [
            *map(_brief, character.panels),
            *([f"ending: {character.ending_name}"] if character.ending else []),
        ]
        yield f"**{plain(character.name)}** {plain(' · '.join(parts))}".strip()
    yield from _panel_lines(view.panels)
    for roll in view.rolls:
        roller = next((one.name for one in view.characters if one.seat == roll.seat), "The GM")
        yield plain(f"{roller}'s dice: {dice_text(roll.dice)}")


def sheet_lines(character: CharacterView) -> Iterator[str]:
    played_by = f" ({plain(character.player)})" if character.player != character.name else ""
    yield f"**{plain(character.name)}**{played_by}"
    yield from _panel_lines(character.panels)
    for field in character.sheet:
        value = field.value
        shown = (
            ", ".join(entry_text(field.rule, e) for e in value)
            if isinstance(value, tuple)
            else value
        )
        yield f"**{plain(field.label)}:** {plain(str(shown))}"
    if character.ending:
        yield plain(f"Ending: {character.ending_name}. {character.ending_text}")


def _panel_lines(panels: Iterable[Panel]) -> Iterator[str]:
    for panel in panels:
        if isinstance(panel, Ladder):
            yield f"**{plain(panel.title)}**"
            yield from (plain(f"{pawn.name} {pawn.label} ({pawn.chance})") for pawn in panel.pawns)
        elif isinstance(panel, Notebook) and panel.rows:
            yield f"**{plain(panel.title)}**"
            yield from (plain(" · ".join(filter(None, row))) for row in panel.rows)
        else:
            yield plain(_brief(panel))


def _brief(panel: Panel) -> str:
    match panel:
        case Meter():
            stages = [stage.name for stage in panel.stages if stage.marked]
            top = "" if panel.max is None else f"/{panel.max}"
            return f"{panel.label} {panel.value}{top}" + "".join(
                f" ({name})" for name in stages[-1:]
            )
        case Scales():
            return f"{in_brief(panel)} {panel.caption}".strip()
        case Tags():
            tags = (f"{tag.name} ({tag.note})" if tag.note else tag.name for tag in panel.tags)
            return f"{panel.title}: {', '.join(tags) or 'none'}"
        case Notebook():
            return f"{panel.title}: {'; '.join(map(' '.join, panel.rows)) or panel.empty}"
    return in_brief(panel)


def _preview_text(preview: Preview) -> str:
    remark = preview.warning or preview.cheer
    return f"{preview.text} ({remark})" if remark else preview.text
