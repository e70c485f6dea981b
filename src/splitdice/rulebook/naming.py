"""What each part of a move adds to the names that later parts may use."""

from collections.abc import Iterable, Mapping
from typing import Literal, TypeAlias

from splitdice import limits
from splitdice.dice.leans import LEANS
from splitdice.rulebook.expressions.functions import Span, either
from splitdice.rulebook.expressions.tree import Expr, kept, name
from splitdice.rulebook.expressions.vocabulary import Meaning, Vocabulary
from splitdice.rulebook.moves import Band, DiceGroup, Input, Move
from splitdice.rulebook.schema import SettingValue, Track

Point: TypeAlias = Literal["before", "after"]
RESERVED = ("all", "total", "success", "band", "lean", "rerolls", "and", "or", "not", "if", "else")


class MoveVocabulary(Vocabulary):
    """Its methods are called in the order that a move runs."""

    def __init__(self, settings: Mapping[str, SettingValue], tracks: Mapping[str, Track]) -> None:
        super().__init__(settings, tracks)
        self.learn_number("rerolls", Span(0, 0))

    def expect_move(
        self,
        inputs: Iterable[str],
        groups: Iterable[str],
        slots: Iterable[str],
        lets: Iterable[str],
    ) -> None:
        self.expect((f"input.{one}" for one in inputs), "later among the inputs")
        self.expect(["all", *(f"dice.{one}" for one in groups)], "once the dice are kept")
        self.expect(["lean", *(f"slot.{one}" for one in slots)], "once the dice are kept")
        self.expect((f"let.{one}" for one in lets), "from a later let")
        self.expect(["total"], "after every let")
        self.expect(["band", "success"], "after the bands")

    def add_input(self, one: Input) -> None:
        ends = [name(f"track.{track}") for track in one.tracks] or [one.low, one.high]
        self.learn_number(f"input.{one.name}", either(*map(self.span, ends)))

    def add_rerolls(self, times: Expr) -> None:
        self.learn_number("rerolls", Span(0, max(0, self.span(times).high)))

    def group_span(self, group: DiceGroup) -> Span:
        count, throws = self.span(group.count), 1 + max(0, self.span(group.explode).high)
        own = [self.span(face) for face in group.faces] or [
            Span(1, max(1, self.span(group.sides).high))
        ]
        low, high, *_ = either(*own)
        return Span(
            min(low, low * throws), max(high, high * throws), max(0, count.low), max(0, count.high)
        )

    def add_dice(self, groups: Iterable[DiceGroup]) -> None:
        self.groups = {group.name: self.group_span(group) for group in groups}
        for group in self.groups:
            self.learn(f"dice.{group}", Meaning(kept(group)))
        self.learn("all", Meaning(kept(*self.groups)))

    def add_keep(self, keep: Expr | None, slots: Iterable[str]) -> None:
        if keep:
            self.fewest_kept, self.most_kept = (max(0, end) for end in self.span(keep)[:2])
        self.learn_word("lean", LEANS)
        faces = self.span(kept(*self.groups))
        for slot in slots:
            self.learn_number(f"slot.{slot}", Span(min(faces.low, 0), max(faces.high, 0)))

    def add_let(self, key: str, expr: Expr) -> None:
        named = expr if expr.op == "constant" else name(f"let.{key}", expr.type)
        self.learn(f"let.{key}", Meaning(named, self.span(expr), self.words(expr)))

    def add_total(self, total: Expr, hit: Expr | None) -> None:
        self.learn_number("total", self.span(total))
        if hit:
            self.learn_number("hits", Span(0, self.span(kept(*self.groups)).most))

    def add_bands(self, bands: Iterable[Band]) -> None:
        self.learn_word("band", (band.name for band in bands))
        self.learn_number("success", Span(0, 1))

    def add_changes(self, move: Move, tracks: Iterable[str]) -> None:
        for track in tracks:
            amounts = [n for e in move.effects for way in e.ways for t, n in way if t == track]
            most = min(sum(max(map(abs, self.span(n)[:2])) for n in amounts), limits.RESULT)
            self.learn_number(f"change.{track}", Span(-most, most))


def vocabulary_of(
    move: Move, settings: Mapping[str, SettingValue], tracks: Mapping[str, Track], point: Point
) -> MoveVocabulary:
    """The names for a question about a move: only tracks and settings `before` it, or everything
    `after` it, with each track's `change`."""
    names = MoveVocabulary(settings, tracks)
    groups = [group.name for group in move.groups]
    names.expect_move((), groups, move.slots, dict(move.lets))
    if point == "before":
        return names
    for one in move.inputs:
        names.add_input(one)
    if move.reroll:
        names.add_rerolls(move.reroll.times)
    names.add_dice(move.groups)
    names.add_keep(move.keep, move.slots)
    for key, expr in move.lets:
        names.add_let(key, expr)
    names.add_total(move.total, move.hit)
    names.add_bands(move.bands)
    names.add_changes(move, tracks)
    return names
