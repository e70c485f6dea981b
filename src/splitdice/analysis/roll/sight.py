"""What a question about a move can tell apart, worked out from the expressions that it reads."""

from collections.abc import Hashable, Iterable, Iterator, KeysView, Sequence
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeAlias

from splitdice.dice.die import Dice, without
from splitdice.dice.leans import lean_of
from splitdice.mechanics.resolve import Situation
from splitdice.rulebook.expressions.tree import Expr, call, constant, kept, name

Reads: TypeAlias = Iterable[Expr | str]
"""Expressions, or keys of the scope such as `total`, `success`, `band`, `lean` and `change.hp`."""

LEAN = name("lean", "word")
_HIGHEST_FACE = 10**18
_QUICK_TERMS = 30
_FORCES = ("red", "blue")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


class Sight:
    """The features of a keep that some questions depend on, in one situation.

    A feature is a function of dice whose other arguments are known, such as `count(red, 4, 6)`.
    Where nothing less will do, it is some dice themselves, or the lean.
    """

    def __init__(self, now: Situation, reads: Reads) -> None:
        self._now, self._lets = now, {f"let.{key}": expr for key, expr in now.move.lets}
        self._short: dict[str, Expr] = {}
        self._followed: set[str] = set()
        self._due: list[str] = []
        self.every = kept(*(group.name for group in now.move.groups))
        self.caps: dict[Expr, int | None] = {}
        """Each feature, and for a count that is only compared, the most worth telling apart."""
        self._sought: list[Expr] = []
        self._of_dice: dict[str, Expr] = {}
        """The lets that read nothing but dice."""
        for key, expr in self._lets.items():
            meant = self.settled(expr)
            if self._reads_only_dice(meant):
                self._of_dice[key] = meant
            if meant.op == "constant" or _is_plain_dice(meant) or _is_feature(meant):
                self._short[key] = meant
        for one in reads:
            self._seek(name(one) if isinstance(one, str) else one)
        # A list, since a chain of lets can be longer than Python recurses.
        while self._due:
            if (key := self._due.pop()) in self._of_dice:
                self._look_at(self._of_dice[key])
            else:
                for source in self._sources(key):
                    self._seek(source)

    @property
    def features(self) -> KeysView[Expr]:
        return self.caps.keys()

    @property
    def reads_rerolls(self) -> bool:
        return "rerolls" in self._followed

    @cached_property
    def reads_left(self) -> bool:
        return any("left" in feature.names for feature in self.features)

    def settled(self, expr: Expr) -> Expr:
        """The expression with what is known before the roll worked in, and its dice spelled out."""
        known = self._now.known
        self._followed.update(key for key in expr.names if key in known)
        meanings = [(key, constant(known[key])) for key in expr.names if key in known]
        meanings += [(key, self._short[key]) for key in expr.names if key in self._short]
        return _substituted(expr, frozenset(meanings)) if meanings else expr

    def look(self, keep: Dice, dice: Dice) -> Hashable:
        """Equal for keeps that the questions cannot tell apart."""
        lets, parts = self._telling
        left = without(dice, keep) if self.reads_left else ()
        scope: dict[str, object] = {"kept": keep, "left": left, "lean": lean_of(keep)}
        for key, expr in lets.items():
            scope[key] = expr.run(scope)
        return tuple([part.run(scope) for part in parts])

    def looks(self, rolls: Sequence[Dice]) -> Iterable[Hashable]:
        """The look of each roll, if it is kept whole."""
        lets, parts = self._telling
        columns: dict[str, Sequence[object]] = {"kept": rolls, "left": [()] * len(rolls)}
        columns["lean"] = list(map(lean_of, rolls)) if LEAN in parts else ()
        for key, expr in lets.items():
            columns[key] = list(islice(expr.over(columns), len(rolls)))
        return (
            zip(*[part.over(columns) for part in parts], strict=True) if parts else columns["left"]
        )

    @cached_property
    def _telling(self) -> tuple[dict[str, Expr], list[Expr]]:
        """The largest parts of the questions that read only dice, which tell fewer keeps apart
        than the features within them do, and the lets that they need."""

        def largest(expr: Expr) -> list[Expr]:
            if self._reads_only_dice(expr):
                return [expr] if expr.names else []
            return [part for arg in expr.args for part in largest(arg)]

        lets = {key: expr for key, expr in self._of_dice.items() if key in self._followed}
        parts = list({part: None for expr in self._sought for part in largest(expr)})
        if sum(expr.terms for expr in (*lets.values(), *parts)) > _QUICK_TERMS:
            return {}, list(self.features)
        return lets, [*parts, LEAN] if LEAN in self.features else parts

    def ranges(self, group: str) -> set[tuple[int, int]] | None:
        """The runs of faces that are counted in this group, or None if every face matters."""
        found = set()
        for feature in self.features:
            if feature == LEAN:
                if group in ("red", "blue"):
                    return None
            elif any(group in dice.value for dice in dice_in(feature)):
                if feature.op != "count":
                    return None
                if ends := [arg.value for arg in feature.args[1:]]:
                    found.add((ends[0], ends[-1]))
                    if any(part.op in ("highest", "lowest") for part in feature.parts()):
                        found.add((ends[0], _HIGHEST_FACE))
        return found

    def _reads_only_dice(self, expr: Expr) -> bool:
        return all(key in ("kept", "left") or key in self._of_dice for key in expr.names)

    def _seek(self, expr: Expr) -> None:
        self._sought.append(self.settled(expr))
        self._look_at(self._sought[-1])

    def _look_at(self, expr: Expr) -> None:
        for one, cap in _seen_in(expr):
            if one.op == "name":
                self._follow(one.value)
            else:
                earlier = self.caps.get(one, 0)
                self.caps[one] = None if cap is None or earlier is None else max(earlier, cap)

    def _follow(self, key: str) -> None:
        if key not in self._followed:
            self._followed.add(key)
            self._due.append(key)

    def _sources(self, key: str) -> Iterator[Expr]:
        """The expressions from which the resolver works out a name."""
        move = self._now.move
        kind, _, rest = key.partition(".")
        if kind == "let":
            yield self._lets[key]
        elif kind == "slot":
            yield self.every
            yield name("change.")
        elif key == "total":
            yield move.total
        elif key == "hits" and move.hit:
            yield call("count", self.every, move.hit, _HIGHEST_FACE)
        elif key == "lean":
            self._look_at_lean()
        elif key in ("band", "success") and (move.can_succeed or key == "band"):
            for band in move.bands:
                yield from filter(None, (band.low, band.high, band.test))
                if band.low or band.high:
                    yield name("hits" if move.hit else "total")
        elif kind == "change":
            for effect in move.effects:
                amounts = [n for way in effect.ways for track, n in way if track == rest]
                # Any choice of effects bears on how tied options share their chance.
                if amounts or len(effect.ways) > 1:
                    yield from (effect.test, *amounts, *([LEAN] if effect.lean else []))

    def _look_at_lean(self) -> None:
        now = self._now
        counts, size = now.pool.counts, now.pool.size
        if now.rerolls or (counts.get("red") and counts.get("blue")):
            if now.keep_count(size) == 2 or (now.rerolls and now.keep_count(size + 2) >= 2):
                self.caps[LEAN] = None
        elif now.keep_count(size) == 2 and any(0 < counts.get(c, 0) < size for c in _FORCES):
            self._seek(call("count", kept(*_FORCES)))


@lru_cache(maxsize=2048)
def _substituted(expr: Expr, meanings: frozenset[tuple[str, Expr]]) -> Expr:
    meant = dict(meanings)
    return expr.rewritten(lambda leaf: meant.get(leaf.value, leaf) if leaf.op == "name" else leaf)


@lru_cache(maxsize=2048)
def _seen_in(expr: Expr) -> tuple[tuple[Expr, int | None], ...]:
    """Its names and its features, each count with any cap."""

    def within(part: Expr, cap: int | None) -> Iterator[tuple[Expr, int | None]]:
        if part.op in ("name", "kept", "left") or _is_feature(part):
            yield part, cap if part.op == "count" else None
            return
        cap = 1 if part.op in ("and", "or", "not") else None
        if part.op in _COMPARISONS:
            cap = next((arg.fixed + 1 for arg in part.args if arg.fixed is not None), None)
        for arg in part.args:
            yield from within(arg, cap)

    return tuple(dict.fromkeys(within(expr, None)))


def _is_feature(expr: Expr) -> bool:
    return (
        expr.type == "number"
        and any(arg.type == "dice" for arg in expr.args)
        and all(arg.op == "constant" or _is_plain_dice(arg) for arg in expr.args)
    )


def _is_plain_dice(expr: Expr) -> bool:
    """Whether it is groups of dice, or so many of the highest or lowest of them."""
    if expr.op in ("together", "highest", "lowest") and expr.terms < 50:
        return all(arg.op == "constant" or _is_plain_dice(arg) for arg in expr.args)
    return expr.op in ("kept", "left")


def dice_in(expr: Expr) -> Iterator[Expr]:
    return (part for part in expr.parts() if part.op in ("kept", "left"))
