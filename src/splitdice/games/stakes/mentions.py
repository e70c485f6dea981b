"""Tags as people write them, in a scene file or in a form."""

import re

from splitdice import limits
from splitdice.errors import UnreadableError
from splitdice.games.stakes.attempt import Mention
from splitdice.text import checked, folded, quoted

SCENE = "scene"
ROLLER = "roller"
EVERYONE = "everyone"
HOLDER_WORDS = (SCENE, ROLLER, EVERYONE)


def read_mention(text: str) -> Mention:
    """
    >>> read_mention("The boat: Leaking"), read_mention("The Scene: Dark").on
    (Mention(name='Leaking', on='The boat'), 'scene')
    """
    on, colon, name = text.partition(":") if ":" in text else ("", "", text)
    if not name.strip() or (colon and not on.strip()):
        raise UnreadableError(
            f'{quoted(text)} is not a tag. Write one like "Wounded" or "The boat: Leaking".'
        )
    return Mention(tag_name(name), holder_name(on))


def tag_name(text: str) -> str:
    return checked(text, "A tag", limits.NAME_LENGTH)


def holder_name(text: str) -> str:
    """What carries a tag: one of `HOLDER_WORDS` however it was spelled, or else a name."""
    word = folded(text).removeprefix("the ")
    return word if word in HOLDER_WORDS else checked(text, "A name", limits.NAME_LENGTH)


def entries(text: str, separators: str = ",;") -> list[str]:
    """The items of a typed list, of which `none` has none."""
    if folded(text) in ("none", "-"):
        return []
    return [part.strip() for part in re.split(f"[{separators}]", text) if part.strip()]
