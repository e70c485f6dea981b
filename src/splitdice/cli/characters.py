"""A character as a file: to carry to another table, or to print."""

from pathlib import Path

from splitdice.engine.state import Seat
from splitdice.engine.tools.character_files import character_text
from splitdice.errors import UnreadableError
from splitdice.reports.character import character_page
from splitdice.table.story import Story


def character_document(story: Story, seat: Seat, viewer: Seat, path: Path) -> str:
    """What the file's name asks for, with only what `viewer` may know."""
    if path.suffix.lower() in (".html", ".htm"):
        return character_page(story, seat, viewer)
    if path.suffix.lower() == ".json":
        return character_text(story.game, story.state, seat, viewer)
    raise UnreadableError("End the file's name in .json to carry it, or in .html to print it.")
