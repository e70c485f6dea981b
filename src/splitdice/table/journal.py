"""The running journal, and the part of it that each seat may read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from msgspec import Struct, field
from msgspec.structs import replace

from splitdice.dice.die import Dice
from splitdice.dice.notation.rolled import Rolled
from splitdice.dice.pool import Pool
from splitdice.engine.facts import FactKind, Recalled, hears
from splitdice.engine.state import GM, Seat
from splitdice.table.markup import as_html
from splitdice.table.volumes import Entry, Tally, Volume, event_tag, writing_tag
from splitdice.text import as_seen

_SHELVES = dict.fromkeys(("note", "whisper", "hidden-note", "chapter", "free-roll"), "") | {
    what: f"{what}-" for what in ("oracle", "epilogue", "page")
}
"""The facts that their author may edit, remove or reveal. Logs name each by its shelf and place."""

_VOLUME_SIZE = 100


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
    html: str = ""
    """A note's Markdown, if it has any. It holds no HTML of the writer's, and no image."""
    writing: str = ""
    """What the tools that edit, remove and reveal a line call it, if `seat` may use them."""
    may: tuple[str, ...] = ()
    """Which of `edit`, `remove` and `reveal` its author may do. The GM may remove an open one."""
    source: str = ""
    """What its author wrote, to edit, where `text` says more."""
    edited: bool = False
    removed: bool = False
    page: str = ""
    """The title of the notebook's page that it stands for, whose text is its `source`."""
    spare: Dice = ()
    """Those of a free roll's `dice` that were rerolled or dropped."""
    recalled: Dice = ()
    """The dice of an earlier roll that its text spells out."""

    @property
    def remarks(self) -> list[str]:
        """What a reader should know about how the line came to be."""
        flags = {
            "typed in": self.typed,
            "answered by the GM": self.by_gm,
            "undone": self.undone,
            "secret": self.secret,
            "edited": self.edited,
            "removed": self.removed,
        }
        return [remark for remark, applies in flags.items() if applies]


class Ledger(Struct):
    """All that a journal holds."""

    volumes: list[Volume] = []
    lengths: Tally = field(default_factory=Tally)
    revisions: Tally = field(default_factory=Tally)
    private: Tally = field(default_factory=Tally)
    written: dict[tuple[Seat, str], int] = {}
    """How much each seat has on each shelf."""


class Journal:
    def __init__(self, ledger: Ledger | None = None) -> None:
        self._ledger = ledger or Ledger()
        self.is_lent = False

    def lent(self) -> "Journal":
        """The same journal as the GM reads it from a player's seat: with nothing private in it."""
        journal = copy(self)
        journal.is_lent = True
        return journal

    @property
    def has_secrets(self) -> bool:
        return bool(self._ledger.lengths.secret)

    def holds_secrets(self, seat: Seat) -> bool:
        return bool(self._ledger.lengths.secret.get(seat))

    def holds_private(self, seat: Seat) -> bool:
        return bool(self._ledger.private.of(seat))

    def extend(self, entries: Iterable[Entry]) -> None:
        ledger = self._ledger
        for entry in entries:
            fact = entry.fact
            if fact.what in _SHELVES and fact.seat is not None:
                shelf = fact.seat, _SHELVES[fact.what] + ("open" if fact.only is None else "secret")
                count = ledger.written[shelf] = ledger.written.get(shelf, 0) + 1
                entry.writing = f"{shelf[1]}-{count}"
            if entry.is_private:
                ledger.private.add(fact.only)
            if not ledger.volumes or ledger.volumes[-1].size == _VOLUME_SIZE:
                ledger.volumes.append(Volume())
            entry.volume = len(ledger.volumes) - 1
            ledger.volumes[-1].add(entry)
            ledger.lengths.add(fact.only)

    def continued(self) -> "Journal":
        """One that goes on from here without changing this one. Only its new lines can be read."""
        old = self._ledger
        counts = old.lengths.copy(), old.revisions, old.private.copy(), old.written.copy()
        return Journal(Ledger([], *counts))

    def revise(self, entry: Entry, **changes: object) -> None:
        """Change an entry that has been read already."""
        for name, value in changes.items():
            setattr(entry, name, value)
        self._ledger.volumes[entry.volume].binding = None
        self._ledger.revisions.add(entry.fact.only)

    def length(self, viewer: Seat) -> int:
        return self._count(self._ledger, viewer)

    def revision(self, viewer: Seat) -> int:
        return self._ledger.revisions.of(viewer)

    def lines(self, viewer: Seat, start: int = 0, stop: int | None = None) -> list[Line]:
        """The viewer's lines numbered from `start` up to `stop`."""
        lines: list[Line] = []
        for numbers, volume in self._volumes(viewer):
            if numbers.stop <= start:
                break
            if stop is None or numbers.start < stop:
                first, entries = max(start, numbers.start), self._read(volume, viewer)
                last = numbers.stop if stop is None else min(stop, numbers.stop)
                lines[:0] = [
                    _line(n, entries[n - numbers.start], viewer) for n in range(first, last)
                ]
        return lines

    def latest(self, viewer: Seat, count: int, known: Sequence[Line] = ()) -> tuple[Line, ...]:
        """The viewer's last lines. `known` is an earlier answer, from since the last revision."""
        start = known[-1].number + 1 if known else 0
        return (*known, *self.lines(viewer, max(start, self.length(viewer) - count)))[-count:]

    def search(self, viewer: Seat, words: str = "", *, story_only: bool = False) -> list[Line]:
        return [*self.search_back(viewer, words, story_only=story_only)][::-1]

    def search_back(
        self,
        viewer: Seat,
        words: str = "",
        *,
        story_only: bool = False,
        what: str = "",
        before: int | None = None,
    ) -> Iterator[Line]:
        """The viewer's lines that hold all of `words`, in their text or their speaker's name.

        The newest comes first. The story ends with the notebook, so a search of it finds pages too.
        """
        wanted = as_seen(words).split()
        for number, entry in self._back(viewer, what, wanted, before):
            if not story_only or entry.is_story or (wanted and entry.is_page):
                line = _line(number, entry, viewer)
                text = as_seen(f"{line.speaker} {line.text} {line.source}") if wanted else ""
                if all(word in text for word in wanted):
                    yield line

    def entries(self, viewer: Seat, what: str = "") -> Sequence[Entry]:
        """All that the viewer may read, or those that tell of `what`."""
        return [entry for _, entry in self._back(viewer, what)][::-1]

    def sifted(self, viewer: Seat, wanted: Callable[[Entry], bool]) -> list[Line]:
        return [_line(n, one, viewer) for n, one in enumerate(self.entries(viewer)) if wanted(one)]

    def written(self, author: Seat, writing: str) -> Entry | None:
        for entry in self._writings(writing_tag(author, writing)):
            if entry.writing == writing and entry.fact.seat == author:
                return None if self.is_lent and entry.is_private else entry
        return None

    def twins(self, entry: Entry) -> list[Entry]:
        """The other lines that show its very words."""
        if not (entry.revealed or entry.is_copy):
            return []
        standing = (one for one in self._writings(event_tag(entry.event)) if not one.removed)
        return [one for one in standing if one.event == entry.event and one is not entry]

    def private_words(self) -> dict[int, Seat]:
        """The events whose words only their author may read, with that author."""
        if not self._ledger.private.secret:
            return {}
        standing = [one for one in self._writings() if not one.removed][::-1]
        shown = {one.event for one in standing if not one.is_private}
        private = (one for one in standing if one.words and one.event not in shown)
        return {one.event: one.fact.seat or GM for one in private}

    def faces(self, viewer: Seat) -> dict[str, list[int]]:
        """How often the table's own dice showed each face, by group and size, as in `oil d8`.

        Typed dice are left out, and so are those that explode or have faces of their own. A group
        that was only ever of one size goes by its name alone.
        """
        counts: dict[str, dict[str, list[int]]] = {}
        for entry in self.entries(viewer):
            pool = entry.fact.fields.get("pool")
            for group in pool.groups if isinstance(pool, Pool) and not entry.typed else ():
                if group.die_name and group.count and not group.explode:
                    sizes = counts.setdefault(group.name, {})
                    tally = sizes.setdefault(group.die_name, [0] * len(group.faces))
                    for die in entry.fact.dice:
                        if die.colour == group.name:
                            tally[die.face - 1] += 1
        return {
            f"{name} {size}" if len(sizes) > 1 else name: tally
            for name, sizes in counts.items()
            for size, tally in sizes.items()
        }

    def ledger(self, held: Iterable[Entry]) -> Ledger:
        """What a snapshot keeps. Entries that are `held` elsewhere too must stay the same objects,
        so their volumes are left open, as is the last."""
        volumes = self._ledger.volumes
        left_open = {len(volumes) - 1, *(entry.volume for entry in held)}
        kept = [one if n in left_open else one.closed() for n, one in enumerate(volumes)]
        return replace(self._ledger, volumes=kept)

    def _count(self, holder: Ledger | Volume, viewer: Seat) -> int:
        return holder.lengths.of(viewer) - (holder.private.of(viewer) if self.is_lent else 0)

    def _volumes(self, viewer: Seat) -> Iterator[tuple[range, Volume]]:
        """Each with the numbers of the viewer's lines in it, the newest first."""
        stop = self.length(viewer)
        for volume in reversed(self._ledger.volumes):
            if count := self._count(volume, viewer):
                yield range(stop - count, stop), volume
                stop -= count

    def _read(self, volume: Volume, viewer: Seat) -> list[Entry]:
        if volume.lengths.public == volume.size:
            return volume.entries
        heard = (entry for entry in volume.entries if hears(entry.fact.only, viewer))
        return [entry for entry in heard if not (self.is_lent and entry.is_private)]

    def _back(
        self, viewer: Seat, what: str, words: Sequence[str] = (), before: int | None = None
    ) -> Iterator[tuple[int, Entry]]:
        """The viewer's entries by number, the newest first, of those that may hold `words`."""
        stop = self.length(viewer) if before is None else before
        for numbers, volume in self._volumes(viewer):
            if numbers.start < stop and (likely := {*map(id, volume.likely(what, words))}):
                entries = self._read(volume, viewer)
                for number, entry in zip(numbers[::-1], entries[::-1], strict=True):
                    if id(entry) in likely and number < stop and what in ("", entry.fact.what):
                        yield number, entry

    def _writings(self, tag: str = "") -> Iterator[Entry]:
        """Every seat's, the newest first, from the volumes that may hold `tag`."""
        for volume in reversed(self._ledger.volumes):
            yield from (entry for entry in reversed(volume.likely(tag)) if entry.writing)


def _line(number: int, entry: Entry, viewer: Seat) -> Line:
    fact, secret = entry.fact, entry.fact.only is not None
    text = "" if entry.removed else fact.text
    line = Line(
        number,
        fact.kind,
        text,
        entry.at,
        fact.seat,
        entry.speaker,
        fact.dice,
        entry.typed,
        entry.by_gm,
        entry.undone,
        secret,
        fact.what,
        recalled=faces.dice if isinstance(faces := fact.fields.get("faces"), Recalled) else (),
    )
    if fact.kind != "note" and not entry.writing:
        return line
    # The name of a secret writing counts its author's secrets, so only the author gets it.
    may = powers(entry) if not secret or viewer == fact.seat else ()
    html = as_html(text) if fact.kind == "note" else ""
    writing = entry.writing if may else ""
    source = str(fact.fields[entry.words]) if "edit" in may else ""
    return replace(
        line,
        html=html,
        writing=writing,
        may=may,
        source="" if source == text else source,
        edited=entry.edited,
        removed=entry.removed,
        spare=rolled.spare if isinstance(rolled := fact.fields.get("rolled"), Rolled) else (),
        page=str(fact.fields["title"]) if fact.what == "page" else "",
    )


def powers(entry: Entry) -> tuple[str, ...]:
    """What its author may still do to an entry. Dice, once rolled, stay as they fell."""
    if not entry.writing or entry.removed:
        return ()
    revisable = ("edit", "remove") if entry.words else ()
    hidden = entry.fact.only is not None and not entry.revealed
    return (*revisable, "reveal") if hidden else revisable
