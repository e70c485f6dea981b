"""Free rolls of the first edition, whose notation read `d66`, `5` and `d20+2r` otherwise.

The log holds only rolls that were accepted, so nothing here checks them again.
"""

import re
from collections import Counter
from functools import partial
from string import ascii_lowercase
from typing import Any, NamedTuple

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.die import LETTERS
from splitdice.dice.pool import Group, Pool, numbered
from splitdice.dice.typed import read_roll
from splitdice.engine.pad import Pad
from splitdice.engine.prompts import Form
from splitdice.engine.state import GM, Seat
from splitdice.errors import UnreadableError
from splitdice.text import folded, quoted

_COLOURED = r"([0-9]{1,9}) ?(blue|red|b|r)(?: ?(?:dice|die))?"
_PART = re.compile(
    rf" ?(?P<sign>[-+])? ?(?:"
    rf"(?P<colours>{_COLOURED}(?: ?(?:[,+]|,? ?and)? ?{_COLOURED})*)(?:,? ?d ?(?P<size>[0-9]+))?"
    r"|(?P<count>[0-9]{1,9})? ?d ?(?P<sides>[0-9]+|f|%)"
    r"|(?P<bare>[0-9]{1,9})(?= ?k| ?dice| ?die)(?: ?dice| ?die)?"
    r"|(?P<number>[0-9]{1,9})"
    r")(?P<keep> ?k(?P<end>[hl])? ?(?P<kept>[0-9]{1,9})?)?"
)


class _Dice(NamedTuple):
    sign: int
    counts: dict[str, int]
    faces: tuple[int, ...]
    kept: slice


def first_free_roll(form: Form, *, has_gm: bool) -> Form:
    """The tool as it was."""
    fields = (replace(f, limit=limits.NOTE_LENGTH) if f.id == "faces" else f for f in form.fields)
    audience = (form.seat, GM) if has_gm else (form.seat,)
    return replace(form, fields=tuple(fields), then=partial(_tell, form.seat, audience))


def _tell(seat: Seat, audience: tuple[Seat, ...], pad: Pad[Any], form: dict[str, Any]) -> None:
    terms, total = _read(form["dice"])
    groups = _groups(terms)
    pool = Pool(tuple(group for own in groups for group in own))
    dice = read_roll(form["faces"], pool)
    for term, own in zip(terms, groups, strict=True):
        names = {group.name for group in own}
        total += term.sign * sum(sorted(face for name, face in dice if name in names)[term.kept])
    reason = " for {comment}" if form["comment"] else ""
    pad.tell(
        "free-roll",
        f"{{name}} rolls {{notation}}{reason}: {{total}} ({{dice}}).",
        seat,
        kind="roll",
        dice=dice,
        only=audience if form["secret"] == "yes" else None,
        notation=form["dice"],
        comment=form["comment"],
        total=total,
        pool=pool,
    )


def _read(text: str) -> tuple[list[_Dice], int]:
    plain = re.sub("[\u2212\u2013]", "-", folded(text))
    terms, bonus = list[_Dice](), 0
    for part in _PART.finditer(f"{plain} dice" if plain.isdecimal() else plain):
        sign, kept = -1 if part["sign"] == "-" else 1, int(part["kept"] or 1)
        if part["number"]:
            bonus += sign * int(part["number"])
            continue
        counts = {"": int(part["count"] or part["bare"] or 1)}
        if part["colours"]:
            counts = {"blue": 0, "red": 0}
            for count, colour in re.findall(_COLOURED, part["colours"]):
                counts["blue" if colour[0] == "b" else "red"] += int(count)
        sides = (part["sides"] or part["size"] or "6").replace("%", "100")
        faces = (-1, 0, 1) if sides == "f" else numbered(min(int(sides), limits.SIDES))
        ranks = slice(kept) if part["end"] == "l" else slice(-kept if part["keep"] else 0, None)
        terms.append(_Dice(sign, counts, faces, ranks))
    if not 1 <= len(terms) <= limits.GROUPS or any(not term.faces for term in terms):
        raise UnreadableError(f"{quoted(text)} was never a roll.")
    return terms, bonus


def _groups(terms: list[_Dice]) -> list[list[Group]]:
    is_mixed, seen = sum("" in term.counts for term in terms) > 1, Counter[str]()

    def group(colour: str, count: int, faces: tuple[int, ...]) -> Group:
        size = "df" if faces[0] < 0 else f"d{len(faces)}"
        name = colour or (size if is_mixed else "plain")
        seen[name] += 1
        name += ascii_lowercase[seen[name] - 1] if seen[name] > 1 else ""
        return Group(name, count, faces, colour=colour, letter=LETTERS.get(name, ""))

    return [[group(*some, term.faces) for some in term.counts.items()] for term in terms]
