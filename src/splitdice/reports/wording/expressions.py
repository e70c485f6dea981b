"""Expressions as a player would say them."""

from collections import Counter
from itertools import groupby

from splitdice import limits
from splitdice.reports.wording.names import Names, face_words
from splitdice.rulebook.expressions.functions import FUNCTIONS
from splitdice.rulebook.expressions.tree import ONE, ZERO, Expr
from splitdice.rulebook.moves import Move, Wording
from splitdice.text import counted, listed

KEPT = {
    "red-pair": "two red",
    "red-high": "one of each, red higher",
    "tie": "one of each, equal",
    "blue-high": "one of each, blue higher",
    "blue-pair": "two blue",
}
_COMPARED = {
    "==": "is",
    "!=": "is not",
    "<": "is below",
    "<=": "is at most",
    ">": "is above",
    ">=": "is at least",
}
_BEATS = {
    "==": "tie with",
    "!=": "do not tie with",
    "<": "lose to",
    "<=": "do not beat",
    ">": "beat",
    ">=": "beat or tie with",
}
_OPPOSITES = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_TESTS = {*_COMPARED, "and", "or", "not", "in"}
_LOOSE = {"+", "-", "if", "pick", "max", "min", "//", "%", "compare", "without"}
"""Operations whose words need brackets inside a longer phrase."""
_ANY = {(">", 0): True, (">=", 1): True, ("!=", 0): True, ("==", 0): False, ("<=", 0): False}
"""The comparisons that only ask whether there is any."""


class Phrases(Names):
    """The words for one step's expressions."""

    def at(self, step: Move) -> "Phrases":
        return Phrases(self.rules, self.move, self.move.steps.index(step))

    def value(self, expr: Expr) -> str:
        """A number, a word or some dice, such as `the highest dark die + Wits`."""
        if self.is_a_test(expr):
            return f"1 if {self.test(expr)}, or else 0"
        if earlier := self.earlier(expr):
            return earlier.placed(self.at(earlier.step).value(earlier.expr))
        match expr.op, expr.args:
            case "constant", _ if expr.type == "number":
                return face_words(expr.value)
            case "constant", _:
                return expr.value or ("no dice" if expr.type == "dice" else "nothing")
            case "name", _ if (one := self.input(expr.value)) and one.hidden:
                return self.term(one.default)
            case "name", _:
                return self.name(expr.value)
            case (("kept" | "left"), _):
                return f"the {self.dice(expr, self._is_one_die(expr))}" if expr.value else "no dice"
            case (("+" | "-" | "negative"), _):
                return self._sum(expr)
            case "*", (left, right) if ONE in (left, right):
                return self.term(left if right == ONE else right)
            case "*", (left, right):
                return f"{self.term(left)} × {self.term(right)}"
            case "//", (left, right):
                return f"{self.term(left)} ÷ {self.term(right)}, rounded down"
            case "%", (left, right):
                return f"the remainder of {self.term(left)} ÷ {self.term(right)}"
            case "if", (test, yes, no):
                return f"{self.term(yes)} if {self.test(test)}, or else {self.value(no)}"
            case "pick", (place, *values):
                return self._pick(place, values)
            case (("max" | "min"), _):
                return self._extreme(expr)
            case "abs", (number,):
                return f"{self.term(number)} without its sign"
        return self._of_dice(expr)

    def term(self, expr: Expr) -> str:
        """`value`, in brackets if it would run into the words round it."""
        # The minus of a negated sum is spread over its terms, so that is a sum too.
        loose = expr.op in _LOOSE or (expr.op == "negative" and len(terms_of(expr)) > 1)
        loose = loose or self.is_a_test(expr)
        return f"({self.value(expr)})" if loose else self.value(expr)

    def test(self, expr: Expr, *, holds: bool = True) -> str:
        """A condition as a clause, such as `the total is at least Difficulty`."""
        if expr.op == "not":
            return self.test(expr.args[0], holds=not holds)
        if expr.op in ("and", "or"):
            joiner = "and" if (expr.op == "and") == holds else "or"
            clauses = [(self.test(arg, holds=holds), arg.op in ("and", "or")) for arg in expr.args]
            told = (f"({text})" if nested else text for text, nested in clauses)
            return listed(dict.fromkeys(told), joiner)
        if flag := self._flag(expr, holds=holds):
            return flag
        if expr.op == "in":
            word, among = expr.args
            return self._picked(among, word, holds=holds) or (
                f"{self.term(word)} is {'' if holds else 'not '}among {self.term(among)}"
            )
        if expr.op not in _COMPARED:
            return self._compared("!=" if holds else "==", expr, ZERO)
        return self._compared(expr.op if holds else _OPPOSITES[expr.op], *expr.args)

    def wording(self, wording: Wording) -> str:
        """A designer's own words, or nothing if only a table could fill their blanks."""
        parts = []
        for part in wording:
            if isinstance(part, str):
                parts.append(part)
            elif isinstance(part.what, str):
                return ""
            elif part.noun and part.what.fixed is not None:
                parts.append(counted(part.what.fixed, *part.noun.split("/")[:2]))
            elif part.noun:
                return ""
            else:
                parts.append(self.term(part.what))
        return "".join(parts)

    def is_a_test(self, expr: Expr) -> bool:
        return expr.op in _TESTS or bool(self._flag(expr, holds=True))

    def _flag(self, expr: Expr, *, holds: bool) -> str:
        """A name that is only ever true or false, as a clause."""
        earlier = self.earlier(expr)
        match expr.op, (earlier.expr if earlier else expr).value:
            case "name", "success":
                subject = earlier.whose + earlier.step.title if earlier else "it"
                return f"{subject} {'succeeds' if holds else 'does not succeed'}"
            case "name", "other.playing":
                return f"there is {'another' if holds else 'no other'} player"
            case "name", _ if (one := self.input(expr.value)) and one.of_characters:
                return f"the character is {'' if holds else 'not '}picked"
        return ""

    def _picked(self, picks: Expr, word: Expr, *, holds: bool, alone: bool = False) -> str:
        """Whether an option or a track was picked, if that is what is asked."""
        earlier = self.earlier(picks)
        words, own = (self.at(earlier.step), earlier.expr) if earlier else (self, picks)
        one = words.input(own.value) if (own.op, word.op) == ("name", "constant") else None
        if one is None:
            return ""
        labels = {option.name: option.label for option in one.options}
        labels |= {track: words.track(track) for track in one.tracks}
        if word.value not in labels:
            return ""
        only = " alone" if alone and one.pick != ONE else ""
        told = f"“{labels[word.value]}”{only} is {'' if holds else 'not '}picked"
        told += f" for {one.label}" if len(words.step.inputs) > 1 else ""
        return f"{told} in {earlier.whose}{earlier.step.title}" if earlier else told

    def _sum(self, expr: Expr) -> str:
        """Like terms are gathered, since a flow may add to what the file says."""
        terms = {term: times for term, times in terms_of(expr).items() if times}
        words = ""
        for term, times in sorted(terms.items(), key=lambda pair: pair[1] < 0):
            size = self.term(term) if abs(times) == 1 else f"{abs(times)} × {self.term(term)}"
            size = str(abs(times)) if term == ONE else size
            sign = (" + " if times > 0 else " - ") if words else ("minus " if times < 0 else "")
            words += sign + size
        return words or "0"

    def _pick(self, place: Expr, values: list[Expr]) -> str:
        cases = []
        for value, run in groupby(enumerate(values, 1), lambda pair: pair[1]):
            first, *others = (at for at, _ in run)
            last = others[-1] if others else first
            at = f"{first} to {last}" if others else str(first)
            at = f"{first} or more" if last == len(values) else at
            cases.append(f"{at} gives {self.term(value)}")
        return f"read from {self.term(place)}: {', '.join(cases)}"

    def _extreme(self, expr: Expr) -> str:
        *others, limit = sorted(expr.args, key=lambda arg: arg.fixed is not None)
        if len(others) == 1 and limit.fixed is not None:
            bound = "at least" if expr.op == "max" else "at most"
            return f"{self.value(others[0])}, but {bound} {limit.fixed}"
        which = "greatest" if expr.op == "max" else "least"
        return f"the {which} of {listed(map(self.term, expr.args))}"

    def _of_dice(self, expr: Expr) -> str:
        dice, *rest = expr.args
        named = dice.op in ("kept", "left")
        is_rolled_alone = [bool(one.take or one.draw) for one in self.step.groups] == [False]
        match expr.op, [self.term(arg) for arg in rest]:
            case (("sum" | "highest face" | "lowest face"), []) if self._is_one_die(dice):
                return self.value(dice) if self.kept or not is_rolled_alone else "the face rolled"
            case "sum", []:
                return f"the sum of {self.term(dice)}"
            case (("highest face" | "lowest face"), []):
                which = self.dice(dice, one=True) if named else f"of {self.term(dice)}"
                return f"the {expr.op.split()[0]} {which}"
            case (("highest" | "lowest"), [count]):
                return f"the {expr.op} {count} of {self.term(dice)}"
            case "count", _:
                which = self.dice(dice) if named else f"dice in {self.term(dice)}"
                shown = f" that show {self._faces(rest)}" if rest else ""
                return f"the number of {which}{shown}"
            case "symbols", [symbol]:
                return f"the number of {symbol} symbols on {self.term(dice)}"
            case "showing", _:
                return f"those of {self.term(dice)} that show {self._faces(rest)}"
            case (("width" | "height"), place):
                which = f"matching set number {place[0]}" if place else "the best matching set"
                measure = "size" if expr.op == "width" else "face"
                return f"the {measure} of {which} (largest, then highest) among {self.term(dice)}"
            case "compare", [others]:
                higher = f"{self.term(dice)} beat {others}, highest against highest"
                return f"1 if {higher}, -1 if they lose, or else 0"
            case "groups", [least]:
                return f"the most groups of {least} or more that {self.term(dice)} can add up to"
            case "without", [others]:
                return f"{self.term(dice)} without {others}"
            case "alike", []:
                return f"the size of the largest matching set among {self.value(dice)}"
            case "together", [others]:
                return f"{self.term(dice)} and {others}"
        # A function that has no words of its own yet is shown as it is written.
        return f"{FUNCTIONS[expr.op].name}({', '.join(map(self.value, expr.args))})"

    def _faces(self, ends: list[Expr]) -> str:
        if ends[1:] and (ends[1].fixed or 0) >= limits.NUMBER:
            return f"{self.term(ends[0])} or more"
        return " to ".join(map(self.term, ends))

    def _compared(self, op: str, left: Expr, right: Expr) -> str:
        if left.type == "word" and (told := self._of_words(left, right, holds=op == "==")):
            return told
        any_ = None if right.fixed is None else _ANY.get((op, right.fixed))
        if any_ is not None and (told := self._whether_any(left, any_=any_)):
            return told
        if left.op == "compare" and right == ZERO:
            one, other = map(self.term, left.args)
            return f"{one} {_BEATS[op]} {other}, highest against highest"
        least = "at least " if op == ">=" else ""
        plainly = left.op == "count" and len(left.args) == 1 and left.args[0].op == "kept"
        if plainly and self.kept and op in ("==", ">=") and right.fixed is not None:
            dice = self.dice(left.args[0], one=right.fixed == 1).removeprefix(self.kept)
            return f"{self.maker} keep {least}{right.fixed} {dice}"
        if left.op == "alike" and op in ("==", ">=") and (right.fixed or 0) > 1:
            return f"{least}{right.fixed} of {self.value(left.args[0])} match"
        sides = (self.value(s) if s.op in ("+", "-") else self.term(s) for s in (left, right))
        return f" {_COMPARED[op]} ".join(sides)

    def _of_words(self, left: Expr, right: Expr, *, holds: bool) -> str:
        if (left.op, left.value) == ("name", "lean") and right.value in KEPT:
            return f"{self.maker} {'keep' if holds else 'do not keep'} {KEPT[right.value]}"
        if (left.op, left.value, right.value) == ("name", "band", ""):
            return "it is in no band" if holds else "it is in a band"
        return self._picked(left, right, holds=holds, alone=True)

    def _whether_any(self, number: Expr, *, any_: bool) -> str:
        some = "any" if any_ else "no"
        if (number.op, number.value) == ("name", "rerolls"):
            return f"{self.maker} have {'' if any_ else 'not '}rerolled"
        if number.op == "symbols":
            bearer, symbol = map(self.term, number.args)
            return f"there is {some} {symbol} on {bearer}"
        if number.op != "count":
            return ""
        dice, *faces = number.args
        if dice.op not in ("kept", "left"):
            there = "there is anything" if any_ else "there is nothing"
            return "" if faces else f"{there} in {self.term(dice)}"
        die = self.dice(dice, one=True)
        if faces:
            return f"{some} {die} shows {self._faces(faces)}"
        if self.kept and dice.op == "kept":
            return f"{self.maker} keep {some} {die.removeprefix(self.kept)}"
        return f"there is {some} {die}"

    def _is_one_die(self, dice: Expr) -> bool:
        if dice.op != "kept":
            return False
        groups = [group for group in self.step.groups if group.name in dice.value]
        if self.kept and self.step.keep == ONE and len(groups) == len(self.step.groups):
            return True
        return [(group.count, group.take) for group in groups] == [(ONE, None)]


def terms_of(expr: Expr, sign: int = 1) -> "Counter[Expr]":
    """What a sum adds up, and how many times each. A plain number is so many ones."""
    terms: Counter[Expr] = Counter()
    if expr.fixed is not None:
        terms[ONE] = sign * expr.fixed
    elif expr.op == "negative":
        terms.update(terms_of(expr.args[0], -sign))
    elif expr.op in ("+", "-"):
        if expr.args[0].fixed != 0:
            terms.update(terms_of(expr.args[0], sign))
        terms.update(terms_of(expr.args[1], -sign if expr.op == "-" else sign))
    else:
        terms[expr] = sign
    return terms
