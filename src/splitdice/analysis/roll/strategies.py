"""Strategies: how a player who is not a person ranks the options of any move."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from typing import NamedTuple

from splitdice import limits
from splitdice.dice.leans import LEANS
from splitdice.errors import LimitError, UnreadableError
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import Expr, call, kept, name
from splitdice.rulebook.expressions.vocabulary import UnknownNameError, Vocabulary
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.moves import Move
from splitdice.text import folded, quoted, unknown

_WORDS = {
    "total": "the highest total",
    "success": "any success",
    "red": "as red as can be",
    "blue": "as blue as can be",
    "hits": "the most hits",
    "random": "at random",
}
_MEASURE = re.compile(r"\b(most|least)\s*:", re.IGNORECASE)
_WHEN = re.compile(r"\bwhen\b", re.IGNORECASE)
_COMMA, _SEMICOLON = re.compile(","), re.compile(";")
_QUOTED = re.compile(r"""'[^']*'|"[^"]*"|‘[^’]*’|“[^”]*”""")


class Clause(NamedTuple):
    preferences: tuple[str, ...]
    when: str = ""
    move: str = ""
    """The move that it makes, if it names one."""

    @property
    def named(self) -> tuple[str, ...]:
        """One that names only a move goes by the total."""
        return self.preferences or ("total",)

    @property
    def deciding(self) -> tuple[str, ...]:
        """The preferences that rank options: `random` leaves nothing to those after it."""
        return self.named[: (*self.named, "random").index("random")]


class Strategy(NamedTuple):
    """A strategy as it is written. The first clause that holds is used, or else `total`."""

    clauses: tuple[Clause, ...] = (Clause(("total",)),)

    def __str__(self) -> str:
        return "; ".join(
            ",".join(filter(None, (move, *preferences))) + (f" when {when}" if when else "")
            for preferences, when, move in self.clauses
        )

    @property
    def text(self) -> str:
        """The strategy in words: `the highest total, then as blue as can be`."""
        return "; otherwise ".join(map(_in_words, self.clauses))


def _in_words(clause: Clause) -> str:
    words = [_WORDS.get(one) or f"the {one.replace(':', ' ', 1)}" for one in clause.preferences]
    wishes = ", then ".join([f"the move {clause.move}", *words] if clause.move else words)
    return f"{wishes} when {clause.when}" if clause.when else wishes


class Preference(NamedTuple):
    """One preference, made for a move. It likes best the options with the most of `measure`."""

    word: str
    measure: Expr


def parse_strategy(text: str, moves: Iterable[str] = ()) -> Strategy:
    """A clause may name one of `moves`, and is passed over while that is not on offer.

    >>> print(parse_strategy("Success, least: max(sum(all), 4) when hp < 3;blue"))
    success,least:max(sum(all), 4) when hp < 3; blue
    """
    if len(text) > limits.NOTE_LENGTH:
        raise LimitError(f"A strategy has at most {limits.NOTE_LENGTH:,} characters.")
    clauses: list[Clause] = []
    named = {schema_key(move): move for move in moves if schema_key(move) not in _WORDS}
    for written in filter(str.strip, _split(text, _SEMICOLON)):
        if clauses and not (clauses[-1].when or clauses[-1].move):
            raise UnreadableError(
                f"{quoted(written.strip())} would never be used, since the clause before it "
                "always holds. Give that one a when, as in red when track.red < 5; blue."
            )
        listing, *tests = _split(written, _WHEN)
        if len(tests) > 1 or not all(map(str.strip, tests)):
            raise UnreadableError("Write one test after when, as in red when track.red < 5.")
        words = dict.fromkeys(_preferences(listing, named))
        if len(called := [named[word] for word in words if word in named]) > 1:
            raise UnreadableError(f"A clause names one move. Put a semicolon before {called[1]}.")
        preferences = tuple(word for word in words if word not in named)
        clauses.append(Clause(preferences, " ".join("".join(tests).split()), *called))
    if not clauses or not all(clause.preferences or clause.move for clause in clauses):
        raise UnreadableError("The strategy is empty. List preferences, such as success,blue.")
    return Strategy(tuple(clauses))


def preference_for(word: str, move: Move, known: Callable[[], Vocabulary]) -> Preference:
    """What one word of a clause measures in this move. Most need no names to be `known`."""
    if word in ("red", "blue"):
        return Preference(word, _loyalty(word, move))
    if word in _WORDS and (word != "hits" or move.hit):
        return Preference(word, name(word))
    names = known()
    if word == "hits":
        try:
            names.meaning(word)
        except UnknownNameError:
            raise UnreadableError(
                "This roll does not count hits. Prefer total or success."
            ) from None
        return Preference(word, parse_expression(word, names))
    end, _, text = word.partition(":")
    measure = parse_expression(text, names, key="the strategy")
    return Preference(word, measure if end == "most" else call("negative", measure))


def lean_points() -> Expr:
    """From -2 for a red pair to 2 for a blue pair, and 0 for a keep with no lean."""
    lean = name("lean", "word")
    parts = (call("*", n - 2, call("==", lean, one)) for n, one in enumerate(LEANS) if n != 2)
    return reduce(lambda one, other: call("+", one, other), parts)


def _loyalty(colour: str, move: Move) -> Expr:
    """Two kept dice go by the lean table, and any other keep by its dice of that colour."""
    own = call("count", kept(colour))
    if move.hit or (move.keep and move.keep.fixed not in (None, 2)):
        return own
    points = lean_points() if colour == "blue" else call("negative", lean_points())
    lead = call("-", own, call("count", kept("red" if colour == "blue" else "blue")))
    is_pair = call("==", call("count", kept(*(group.name for group in move.groups))), 2)
    return call("if", call("!=", name("lean", "word"), ""), points, call("if", is_pair, lead, own))


def _preferences(listing: str, moves: Mapping[str, str]) -> Iterator[str]:
    for part in _split(listing, _COMMA):
        words, *measure = _MEASURE.split(part, maxsplit=1)
        for word in folded(words).split():
            if word not in _WORDS and schema_key(word) not in moves:
                others = moves.values() if len(moves) > 1 else ()
                known = [*_WORDS, "most:EXPR", "least:EXPR", *others]
                raise UnreadableError(unknown("strategy", word, known))
            yield schema_key(word)
        if measure:
            yield f"{measure[0].lower()}:{' '.join(measure[1].split())}"


def _split(text: str, mark: re.Pattern[str]) -> list[str]:
    """The text cut at each mark that is outside brackets and quotes."""
    if not mark.search(text):
        return [text]
    bare = _QUOTED.sub(lambda found: "_" * len(found[0]), text)
    parts, start = [], 0
    for found in mark.finditer(bare):
        if bare.count("(", 0, found.start()) <= bare.count(")", 0, found.start()):
            parts.append(text[start : found.start()])
            start = found.end()
    return [*parts, text[start:]]


def split_list(text: str) -> list[str]:
    """
    >>> split_list("a=max(1, 2), b=3")
    ['a=max(1, 2)', 'b=3']
    """
    return [part.strip() for part in _split(text, _COMMA) if part.strip()]
