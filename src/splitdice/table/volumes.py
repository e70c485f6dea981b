"""A journal's entries, in volumes. An old volume stays packed until a line of it is wanted."""

import zlib
from collections.abc import Sequence

from msgspec import Struct, field

from splitdice.engine.facts import Audience, Fact
from splitdice.engine.state import GM, Seat
from splitdice.table.log import WORDS
from splitdice.table.packing import packed, unpacked
from splitdice.text import as_seen

_BOOKKEEPING = frozenset(
    {"rolled", "rerolled", "called", "asked", "declined", "opposed", "looked-over", "owned-up"}
    | {"clock-started", "clock-set", "clock-removed", "clock-revealed"}
    | {"traded", "targets-moved", "scene-dice", "scene-missed", "follow-ups-skipped", "effect-set"}
)


class Entry(Struct, gc=False):
    fact: Fact
    at: str
    speaker: str = ""
    typed: bool = False
    by_gm: bool = False
    undone: bool = False
    writing: str = ""
    edited: bool = False
    removed: bool = False
    revealed: bool = False
    is_copy: bool = False
    """Whether it tells in the open, word for word, what a `revealed` entry told in secret."""
    event: int = -1
    """The number of the event that holds its words."""
    volume: int = 0
    """The number of the volume that holds it."""

    @property
    def words(self) -> str:
        """The name of the field that its author wrote, if there is one."""
        written = (name for name in WORDS if name in self.fact.fields)
        return "" if self.fact.kind == "roll" else next(written, "")

    @property
    def is_private(self) -> bool:
        """Whether a player wrote it for no eyes but their own, not even the GM's."""
        author = self.fact.seat
        return bool(self.writing) and author != GM and self.fact.only == (author,)

    @property
    def is_page(self) -> bool:
        """Whether it is a page that stands in the notebook."""
        return self.fact.what == "page" and not (self.removed or self.revealed)

    @property
    def is_story(self) -> bool:
        """Whether it belongs in the story without its bookkeeping, and is not told there twice."""
        fact = self.fact
        if self.undone or self.removed or self.revealed or fact.what in _BOOKKEEPING:
            return False
        if fact.only is not None and (fact.dice or fact.kind == "roll" or fact.what == "entered"):
            # It is preparation, or else everyone was told what came of it.
            return False
        if fact.what == "free-roll":
            return fact.fields.get("comment") != ""
        return fact.kind != "table" or fact.what in ("renamed", "brought-in")

    @property
    def tags(self) -> tuple[str, ...]:
        """What it is looked up by."""
        if not self.writing:
            return (self.fact.what,)
        return self.fact.what, writing_tag(self.fact.seat, self.writing), event_tag(self.event)

    @property
    def searched(self) -> str:
        """All that any seat's search could find in it, on one line."""
        return as_seen(f"{self.speaker} {self.fact.text} {self.fact.fields.get(self.words, '')}")


def writing_tag(author: Seat | None, writing: str) -> str:
    return f"{author}:{writing}"


def event_tag(event: int) -> str:
    return f"#{event}"


class Tally(Struct):
    """How many things each seat knows of, counted so that no seat's count shows another's."""

    public: int = 0
    secret: dict[Seat, int] = {}

    def add(self, audience: Audience, count: int = 1) -> None:
        self.public += count * (audience is None)
        for seat in set(audience or ()):
            self.secret[seat] = self.secret.get(seat, 0) + count

    def of(self, viewer: Seat) -> int:
        return self.public + self.secret.get(viewer, 0)

    def copy(self) -> "Tally":
        return Tally(self.public, self.secret.copy())


class Binding(Struct, frozen=True):
    """A volume packed, with enough beside it to tell whether it is worth unpacking."""

    entries: bytes
    searched: bytes
    tags: frozenset[str]

    @classmethod
    def of(cls, entries: list[Entry]) -> "Binding":
        searched = "\n".join(entry.searched for entry in entries).encode()
        tags = frozenset(tag for entry in entries for tag in entry.tags)
        return cls(zlib.compress(packed(entries)), zlib.compress(searched), tags)

    def places_of(self, words: Sequence[str]) -> list[int]:
        text = zlib.decompress(self.searched).decode()
        lines = [*enumerate(text.split("\n"))] if all(word in text for word in words) else []
        for word in words:
            lines = [line for line in lines if word in line[1]]
        return [place for place, _ in lines]


class Volume(Struct):
    opened: list[Entry] | None = field(default_factory=list)
    binding: Binding | None = None
    """It has this, or is `opened`, or both."""
    lengths: Tally = field(default_factory=Tally)
    private: Tally = field(default_factory=Tally)
    size: int = 0

    @property
    def entries(self) -> list[Entry]:
        if self.opened is None:
            assert self.binding
            entries = unpacked(zlib.decompress(self.binding.entries))
            # Another thread may have opened it meanwhile, and be about to revise an entry.
            self.opened = self.opened or entries
        return self.opened

    def add(self, entry: Entry) -> None:
        self.entries.append(entry)
        self.size += 1
        self.lengths.add(entry.fact.only)
        if entry.is_private:
            self.private.add(entry.fact.only)

    def likely(self, tag: str = "", words: Sequence[str] = ()) -> list[Entry]:
        """Its entries, less some that are sure to lack `tag` or one of `words`."""
        if self.binding and tag and tag not in self.binding.tags:
            return []
        if self.binding and words:
            return [self.entries[place] for place in self.binding.places_of(words)]
        return self.entries

    def closed(self) -> "Volume":
        """A copy that holds only its binding, which is made once unless an entry is revised."""
        self.binding = self.binding or Binding.of(self.entries)
        return Volume(None, self.binding, self.lengths, self.private, self.size)
