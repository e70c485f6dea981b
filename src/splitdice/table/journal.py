"""The running journal, and the part of it that each seat may read."""

from collections.abc import Iterable

from msgspec import Struct

from splitdice.dice.die import Dice
from splitdice.dice.pool import Pool
from splitdice.engine.facts import Fact, FactKind, hears
from splitdice.engine.state import Seat


class Entry(Struct, gc=False):
    fact: Fact
    at: str
    speaker: str = ""
    typed: bool = False
    by_gm: bool = False
    undone: bool = False


class Line(Struct, frozen=True, omit_defaults=True):
    """An entry as one seat reads it. Numbers count that seat's lines, so gaps hint at nothing."""

    number: int
    kind: FactKind
    text: str
    at: str
    seat: Seat | None = None
    speaker: str = ""
    """Who wrote it, if it is narration."""
    dice: Dice = ()
    typed: bool = False
    by_gm: bool = False
    undone: bool = False
    secret: bool = False
    what: str = ""
    """Which fact it is, such as `epilogue` or `undone`. Its `text` may be worded anew."""

    @property
    def remarks(self) -> list[str]:
        """What a reader should know about how the line came to be."""
        flags = {
            "typed in": self.typed,
            "answered by the GM": self.by_gm,
            "undone": self.undone,
            "secret": self.secret,
        }
        return [remark for remark, applies in flags.items() if applies]


class Journal:
    def __init__(self) -> None:
        self._entries: list[Entry] = []
        self._has_secrets = False
        self._readable: dict[Seat, tuple[int, list[Entry]]] = {}

    def extend(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self._entries.append(entry)
            self._has_secrets |= entry.fact.only is not None

    def length(self, viewer: Seat) -> int:
        return len(self._for(viewer))

    def lines(self, viewer: Seat, start: int = 0, stop: int | None = None) -> list[Line]:
        """The viewer's lines numbered from `start` up to `stop`."""
        start = max(start, 0)
        return [_line(n, entry) for n, entry in enumerate(self._for(viewer)[start:stop], start)]

    def faces(self, viewer: Seat, sides: int) -> dict[str, list[int]]:
        """How often the table's own dice showed each face, by group.

        Typed dice are left out, and so are those that explode or have faces of their own. Dice
        with other than the table's usual `sides` go under their group and size, as in `oil d8`.
        """
        counts: dict[str, list[int]] = {}
        for entry in self._for(viewer):
            pool = entry.fact.fields.get("pool")
            for group in pool.groups if isinstance(pool, Pool) and not entry.typed else ():
                if group.die_name and group.count and not group.explode:
                    size = len(group.faces)
                    name = group.name if size == sides else f"{group.name} {group.die_name}"
                    tally = counts.setdefault(name, [0] * size)
                    for die in entry.fact.dice:
                        if die.colour == group.name:
                            tally[die.face - 1] += 1
        return counts

    def _for(self, viewer: Seat) -> list[Entry]:
        if not self._has_secrets:
            return self._entries
        sifted, readable = self._readable.get(viewer, (0, []))
        readable.extend(e for e in self._entries[sifted:] if hears(e.fact.only, viewer))
        self._readable[viewer] = len(self._entries), readable
        return readable


def _line(number: int, entry: Entry) -> Line:
    fact = entry.fact
    return Line(
        number,
        fact.kind,
        fact.text,
        entry.at,
        fact.seat,
        entry.speaker,
        fact.dice,
        entry.typed,
        entry.by_gm,
        entry.undone,
        fact.only is not None,
        fact.what,
    )
