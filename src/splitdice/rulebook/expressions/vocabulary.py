"""The names that an expression may use at some point of a move, and how large each can be."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple, Self

from splitdice import limits
from splitdice.rulebook.expressions.functions import FUNCTIONS, Span, either
from splitdice.rulebook.expressions.tree import NO_DICE, Expr, constant, name
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.schema import SettingValue, Track
from splitdice.text import listed, nearest, quoted

_NO_NUMBER = Span(0, 0)


class UnknownNameError(Exception):
    """Why a name cannot be used, for the parser to place."""


class Meaning(NamedTuple):
    expr: Expr
    span: Span = _NO_NUMBER
    words: tuple[str, ...] = ()
    """All that it can be, if it is a word."""


def _is_afar(full_name: str) -> bool:
    """Such a name has a longer spelling too, which is learnt first and not listed."""
    return full_name.startswith(("step.", "their."))


class Vocabulary:
    """Names are learnt in the order that a move runs, so none can be used before it is known.

    A full name is a kind and a key, such as `track.red` or `dice.red`, or a word such as `total`.
    The kind of `roll.total` is `step`, and that of `other.hp` is `their`.
    """

    def __init__(self, settings: Mapping[str, SettingValue], tracks: Mapping[str, Track]) -> None:
        self._known: dict[str, Meaning] = {}
        self._coming: dict[str, str] = {}
        self._leaves: dict[Expr, Meaning] = {}
        self._spans: dict[Expr, Span] = {}
        """Those worked out since anything was last learnt."""
        self.spellings: dict[str, str] = {}
        """Each full name as the file spells it."""
        self.groups: dict[str, Span] = {}
        """The faces and the number of each group's dice."""
        self.symbols: tuple[str, ...] = ()
        self.most_kept = limits.DICE
        self.fewest_kept = limits.DICE
        for key, value in settings.items():
            self.learn(f"setting.{key}", Meaning(constant(value)))
        for key, track in tracks.items():
            low = -limits.TRACK_READING if track.min is None else track.min
            high = limits.TRACK_READING if track.max is None else track.max
            self.learn_number(f"track.{key}", Span(low, high))

    def copy(self) -> Self:
        """One that learns apart from this."""
        twin = object.__new__(type(self))
        for key, value in vars(self).items():
            setattr(twin, key, value.copy() if isinstance(value, dict) else value)
        return twin

    def learn(self, full_name: str, meaning: Meaning) -> None:
        key = schema_key(full_name)
        self._known[key], self.spellings[key] = meaning, full_name
        self.bound(meaning)

    def bound(self, meaning: Meaning) -> None:
        """Note how large something can be, whether or not it has a name."""
        self._leaves[meaning.expr] = meaning
        self._spans.clear()

    def learn_number(self, key: str, span: Span) -> None:
        self.learn(key, Meaning(name(key), span))

    def learn_word(self, key: str, words: Iterable[str]) -> None:
        self.learn(key, Meaning(name(key, "word"), words=tuple(words)))

    def forget(self, full_name: str, until: str) -> None:
        del self._known[full_name]
        self.expect([full_name], until)

    def expect(self, full_names: Iterable[str], when: str) -> None:
        """Note names that the move has, but that are known only `when`."""
        self._coming |= dict.fromkeys(map(schema_key, full_names), when)

    @property
    def meanings(self) -> Mapping[str, Meaning]:
        """By full name."""
        return self._known

    @property
    def names(self) -> list[str]:
        """Every name in scope, each in the shortest form that means it."""
        names = {meaning.expr: full for full, meaning in self._known.items() if _is_afar(full)}
        near = [full for full in self._known if not _is_afar(full)]
        return [self._shortest(full) for full in (*near, *names.values())]

    def meaning(self, written: str) -> Meaning:
        word = schema_key(written)
        word = f"setting.{word[1:]}" if word.startswith("$") else word
        if word in self._known:
            return self._known[word]
        if word in ("true", "false"):
            return Meaning(constant(int(word == "true")))
        known, coming = self._called(word, self._known), self._called(word, self._coming)
        for kind in ("track", "hand"):
            if {f"{kind}.{word}", f"dice.{word}"} <= {*known, *coming}:
                known = [f"{kind}.{word}", f"dice.{word}"]
        # A setting can always be told apart by its $, so it gives way to any other name.
        known = [full for full in known if not full.startswith("setting.")] or known
        if len(known) > 1:
            raise UnknownNameError(f"{quoted(written)} is ambiguous. Write {listed(known, 'or')}.")
        if known:
            return self._known[known[0]]
        if coming:
            when = self._coming[coming[0]]
            raise UnknownNameError(f"{quoted(written)} is not known yet here: it comes {when}.")
        if word == "none":
            return Meaning(NO_DICE)
        if later := self._coming.get(f"step.{word.removeprefix('other.').partition('.')[0]}"):
            raise UnknownNameError(f"{quoted(written)} is not known yet here: it comes {later}.")
        spellings = [*self.names, *(full.rpartition(".")[2] for full in self._coming)]
        close = nearest(written, [*self.names, *self._known] if "." in written else spellings)
        hint = f"Did you mean {quoted(close)}?" if close else self._on_offer()
        raise UnknownNameError(f"There is no name {quoted(written)}. {hint}")

    def words(self, expr: Expr) -> tuple[str, ...]:
        """All that a word can be. Empty for one in quotes."""
        if expr.op == "if":
            ways = expr.args[1:]
            return tuple(word for way in ways for word in self.words(way) or [way.value])
        return self._leaves[expr].words if expr.op == "name" else ()

    def span(self, expr: Expr) -> Span:
        return self._spans.get(expr) or self._spans.setdefault(expr, self._span(expr))

    def _span(self, expr: Expr) -> Span:
        if expr.type == "word" or expr == NO_DICE:
            return _NO_NUMBER
        if expr.op == "constant":
            return Span(int(expr.value), int(expr.value))
        if expr.op == "name" or (expr.op == "together" and expr in self._leaves):
            return self._leaves[expr].span
        if expr.op in ("kept", "left"):
            return self._dice_span(expr)
        return FUNCTIONS[expr.op].span(*map(self.span, expr.args))

    def _dice_span(self, expr: Expr) -> Span:
        spans = [self.groups[group] for group in expr.value if group in self.groups]
        low, high, *_ = either(*spans or [_NO_NUMBER])
        fewest, most = sum(span.fewest for span in spans), sum(span.most for span in spans)
        if expr.op == "left":
            return Span(low, high, 0, most)
        others = sum(span.most for span in self.groups.values()) - most
        return Span(
            low, high, max(0, min(fewest, self.fewest_kept - others)), min(most, self.most_kept)
        )

    @staticmethod
    def _called(word: str, full_names: Iterable[str]) -> list[str]:
        return [
            full
            for full in full_names
            if full.endswith(word)
            and word in (full, full.partition(".")[2])
            and not full.startswith("change.")
        ]

    def _shortest(self, full: str) -> str:
        kind, _, word = full.partition(".")
        if not word or kind == "change":
            return full
        rivals = {*self._called(word, self._known), *self._called(word, self._coming)} - {full}
        if kind == "setting":
            return f"${word}" if rivals else word
        return full if any(not rival.startswith("setting.") for rival in rivals) else word

    def _on_offer(self) -> str:
        names = self.names
        return f"Use {listed(names[:30], 'or')}." if names else "No name is known here."
