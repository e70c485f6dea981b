"""What each step of a move adds to the names that later steps may use."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial, reduce

from splitdice import limits
from splitdice.rulebook.expressions.functions import Span, either
from splitdice.rulebook.expressions.tree import NO_DICE, Expr, call, name
from splitdice.rulebook.expressions.vocabulary import Meaning
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.format2 import Maker
from splitdice.rulebook.moves import OTHER, Hand, Move
from splitdice.rulebook.naming import MoveVocabulary, Picker, renamed
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.schema import SettingValue, Track

_OF_THE_FILE = ("track", "hand", "setting", "step", "their")
KINDS = (*_OF_THE_FILE, "input", "dice", "slot", "let", "change", "other")
"""What may come before a dot, beside the name of a step."""
_RESULTS = ("total", "band", "success", "lean")
"""What a whole move takes from one of its steps."""


class MoveNames:
    """The names of a whole move, which grow a step at a time."""

    def __init__(
        self,
        settings: Mapping[str, SettingValue],
        tracks: Mapping[str, Track],
        hands: Mapping[str, Hand],
        symbols: tuple[str, ...],
    ) -> None:
        self._tracks, self._of_the_file = tracks, MoveVocabulary(settings, tracks)
        self._of_the_file.add_hands(hands, symbols)
        self._of_the_file.add_counterpart()
        self._made: list[tuple[Move, MoveVocabulary]] = []
        self._whole: MoveVocabulary | None = None
        self._coming: list[str] = []

    @classmethod
    def of(cls, rules: Rules, move: Move, steps: int | None = None) -> "MoveNames":
        """Those of a compiled move, once so many of its steps are made, or else all."""
        names = cls(rules.values, rules.tracks, rules.hands, rules.symbols)
        names.expect_steps(step.name for step in move.steps)
        for step in move.every_step[:steps]:
            names.add_step(step, names.within(step), is_whole=not move.steps)
        return names

    @property
    def faces(self) -> list[Span]:
        """Those of every group so far."""
        return [span for _, names in self._made for span in names.groups.values()]

    def expect_steps(self, names: Iterable[str]) -> None:
        self._coming = [f"step.{one}" for one in names]

    def add_step(self, step: Move, own: MoveVocabulary, *, is_whole: bool = False) -> None:
        self._made.append((step, own))
        self._whole = own if is_whole else None
        self._coming = [one for one in self._coming if one != f"step.{step.name}"]

    def before(self, by: Maker = "self") -> MoveVocabulary:
        """What the next step knows as it begins."""
        names = self.apart()
        names.expect(self._coming, "once that step has been made")
        for step, own in self._made:
            if step.name and own is not self._whole:
                _add_earlier(names, step, own)
                names.pickers |= _pickers(step, by)
        return names

    def apart(self) -> MoveVocabulary:
        """What one of the move's actions knows, which is nothing of its steps."""
        return self._of_the_file.copy()

    def within(self, step: Move) -> MoveVocabulary:
        """What the next step, already compiled, knows by its end. It may use its own name."""
        names = self.before(step.by)
        names.add_compiled(step, "after")
        for full, meaning in list(names.meanings.items()) if self._coming and step.name else ():
            kind, _, word = full.partition(".")
            for spelling in () if kind in _OF_THE_FILE else (full, word or full):
                names.learn(f"step.{step.name}.{spelling}", meaning)
        return names

    def after(self) -> MoveVocabulary:
        """What is known when the move has ended, from the mover's side."""
        names, each = self._whole or self.before(), [own.meanings for _, own in self._made]
        for key in () if self._whole else _RESULTS:
            span = either(Span(0, 0), *(own[key].span for own in each))
            words = tuple(dict.fromkeys(word for own in each for word in own[key].words))
            names.learn(key, Meaning(each[0][key].expr, span, words))
        sizes = (m.span.high for own in each for key, m in own.items() if key.startswith("change."))
        most = min(sum(sizes), limits.RESULT)
        for key, track in self._tracks.items():
            own = Meaning(name(f"change.{key}"), Span(-most, most))
            theirs = own if track.shared else Meaning(name(f"change.{OTHER}{key}"), own.span)
            names.learn(f"change.{key}", own)
            names.learn(f"change.{OTHER}{key}", theirs)
        return names


def _add_earlier(names: MoveVocabulary, step: Move, own: MoveVocabulary) -> None:
    found = dict(_as_earlier(step, own))
    words = {full: full.partition(".")[2] for full in found if not full.startswith("change.")}
    meanings_of = Counter(words.values())
    for kind, prefix in (("their.other", OTHER if step.by == "both" else ""), ("step", "")):
        for part, group in ((part, group) for part in ("kept", "left") for group in own.groups):
            dice = name(f"{prefix}step.{step.name}.{part}.{group}", "dice")
            names.bound(
                Meaning(dice, own.span(Expr(part, (), (group,), "dice"))._replace(fewest=0))
            )
        for full, meaning in found.items():
            read = renamed(meaning, prefix) if prefix else meaning
            names.learn(f"{kind}.{step.name}.{full}", read)
            if (word := words.get(full)) and meanings_of[word] == 1:
                names.learn(f"{kind}.{step.name}.{word}", read)


def _as_earlier(step: Move, own: MoveVocabulary) -> Iterator[tuple[str, Meaning]]:
    """A step's own names. If it was skipped they read as 0, or as no dice."""
    for full, (expr, _, _) in own.meanings.items():
        if full.partition(".")[0] in _OF_THE_FILE:
            continue
        if expr.op == "kept":
            groups = [name(f"step.{step.name}.kept.{group}", "dice") for group in expr.value]
            later = reduce(partial(call, "together"), groups or [NO_DICE])
        else:
            later = name(f"step.{step.name}.{own.spellings[full]}", expr.type)
        is_fixed_word = (expr.op, expr.type) == ("constant", "word")
        words = (expr.value,) if is_fixed_word else own.words(expr)
        yield full, Meaning(later, either(own.span(expr), Span(0, 0)), words)


def _pickers(step: Move, reader: Maker) -> dict[str, Picker]:
    """A step by both cannot change a track that only one side picked."""
    if reader == "both" and step.by != "both":
        return {}
    is_theirs = step.by != "both" and (step.by == "other") != (reader == "other")
    return {
        schema_key(f"{step.name}.{one.name}"): Picker(
            name(f"step.{step.name}.picked.{one.name}", "word"), one.tracks, is_theirs
        )
        for one in step.inputs
        if one.tracks
    }
