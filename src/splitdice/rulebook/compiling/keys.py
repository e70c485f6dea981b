"""The keys of one move or step, read as expressions of the names that are known at each."""

from typing import NoReturn

from msgspec import Struct

from splitdice.rulebook.expressions.functions import Type
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import Expr, constant
from splitdice.rulebook.fitting import Fitter, schema_key
from splitdice.rulebook.format2 import Formula
from splitdice.rulebook.naming import MoveVocabulary
from splitdice.rulebook.schema import GameFile
from splitdice.text import folded, unknown


class Keys(Struct, frozen=True):
    file: GameFile
    fitter: Fitter
    home: str
    """What comes before each key in the file, such as `moves.strike.steps[2].`."""
    names: MoveVocabulary
    is_an_action: bool = False

    def number(self, text: Formula, key: str) -> Expr:
        return constant(text) if isinstance(text, int) else self.parsed(text, key, "number")

    def optional(self, text: Formula | None, key: str) -> Expr | None:
        return None if text is None else self.number(text, key)

    def bounded(self, text: Formula, key: str, most: int, least: int | None = None) -> Expr:
        expr = self.number(text, key)
        span = self.names.span(expr)
        if span.high > most:
            fix = f"Give what it reads a max, or write min({text}, {most})"
            fix = "Use less" if expr.fixed is not None else fix
            self.refuse(key, f"This can pass the limit of {most:,}. {fix}.")
        if least is not None and span.low < least:
            fix = f"Give what it reads a min, or write max({text}, {least})"
            fix = "Use more" if expr.fixed is not None else fix
            self.refuse(key, f"This can pass the limit of {least:,}. {fix}.")
        return expr

    def parsed(self, text: Formula, key: str, wanted: Type | None) -> Expr:
        origin = self.fitter.origin
        return parse_expression(text, self.names, wanted, origin=origin, key=self.home + key)

    def track(self, written: str, key: str) -> str:
        return self.find_track(written) or self.refuse(
            key, unknown("track", written, self.file.tracks)
        )

    def find_track(self, written: str) -> str | None:
        tracks, spellings = self.file.tracks, (folded, schema_key)
        return next((t for same in spellings for t in tracks if same(t) == same(written)), None)

    def hand(self, written: str, key: str) -> str:
        hands = self.names.hands
        found = (name for name in hands if schema_key(name) == schema_key(written))
        return next(found, None) or self.refuse(key, unknown("hand", written, hands))

    def refuse(self, key: str, problem: str) -> NoReturn:
        self.fitter.refuse(self.home + key, problem)


def is_a_name(word: str) -> bool:
    return word[0].isalpha() and schema_key(word).isidentifier()


NAME_FIX = "Start with a letter, and use only letters, digits and hyphens."
