"""A first rules file, from the answers to three questions."""

from pathlib import Path
from string import Template

from splitdice import limits
from splitdice.errors import UnreadableError
from splitdice.text import checked, folded
from splitdice.web.workshop.editing.toml_text import written
from splitdice.web.workshop.messages.edits import Idea

_RACE = """\
# Each force has a track. The first to reach its max brings the ending named by at_max.
[tracks.red]
max = "$$goal"
at_max = $red_ending

[tracks.blue]
max = "$$goal"
at_max = $blue_ending"""
_RACE_SCORE = """\
score.red-pair = { red = 2 }
score.red-high = { red = 1 }
score.tie = { red = 1, blue = 1 }
score.blue-high = { blue = 1 }
score.blue-pair = { blue = 2 }"""

_CANCEL = """\
# One track that runs both ways, so that points of one colour erase the other's.
[tracks.allegiance]
label = "Allegiance"
colour = "blue"
min = "-$$goal"
max = "$$goal"
at_min = $red_ending
at_max = $blue_ending"""
_CANCEL_SCORE = """\
score.red-pair = { allegiance = -2 }
score.red-high = { allegiance = -1 }
score.blue-high = { allegiance = 1 }
score.blue-pair = { allegiance = 2 }"""


def first_rules(idea: Idea) -> str:
    """Even-handed rules for the idea, whose `goal` has yet to be tuned."""
    red = checked(idea.red, "The red force's name", limits.NAME_LENGTH)
    blue = checked(idea.blue, "The blue force's name", limits.NAME_LENGTH)
    # A plus would read as two endings at once.
    red_ending, blue_ending = red.replace("+", "&"), blue.replace("+", "&")
    if not red or not blue or folded(red_ending) == folded(blue_ending):
        raise UnreadableError("Give the two forces two different names, such as Duty and Family.")
    words = {
        "title": f"{red} or {blue}"[: limits.NAME_LENGTH],
        "premise": f"{red} pulls one way and {blue} the other. Every roll asks which you feed.",
        "red": red,
        "blue": blue,
        "red_ending": red_ending,
        "blue_ending": blue_ending,
        "red_text": f"{red} has the last word.",
        "blue_text": f"{blue} has the last word.",
    }
    values = {name: written(text) for name, text in words.items()}
    tracks, score = (_RACE, _RACE_SCORE) if idea.contest == "race" else (_CANCEL, _CANCEL_SCORE)
    frame = Path(__file__).with_name("first_rules.txt").read_text("utf-8")
    return Template(frame).substitute(
        values, tracks=Template(tracks).substitute(values), score=score
    )
