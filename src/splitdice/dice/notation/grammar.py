"""The one grammar of dice notation. Every character is read, or the text is refused at its place.

formula    = [N ("x" | "#")] comparison ["adv" | "dis"] [comment]
comparison = sum [SIGN sum]
sum        = product {["adv" | "dis"] ("+" | "-") product}
product    = signed {("*" | "/" | "%") signed}
signed     = {"+" | "-"} (dice | N | FUNCTION list | list {modifier}) {"[" label "]"}
list       = "(" comparison {"," comparison} ")", or the same in braces
dice       = ([N] "d" SIDES | COLOURS ["d" SIDES] | N "dice" | N "k" N) {modifier}
"""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any, NoReturn

from msgspec.structs import replace

from splitdice import limits
from splitdice.dice.notation import budgets
from splitdice.dice.notation.tree import (
    Counting,
    Formula,
    Node,
    Operation,
    Selector,
    Several,
    Term,
    Trim,
    faces_of,
    operate,
    terms_in,
)
from splitdice.errors import LimitError, SplitdiceError, UnreadableError
from splitdice.text import counted, listed, quoted

_SIGN = "<=|>=|<>|==|≤|≥|[<>=]"
_SPELLINGS = {"==": "=", "!=": "<>", "≤": "<=", "≥": ">=", "×": "*", "x": "*", "÷": "/"}
_TARGET = rf"(?: ?(?P<sign>{_SIGN}) ?(?=-?\d)|(?=\d))(?P<number>-?\d+)"
_SIDES = r"(?:\d+|%|f(?:\.\d)?|\()"
_COLOURED = r"(\d+) ?(blue|red|b|r)(?: ?(?:dice|die))?(?!(?!k[hl]?\b)[a-z]+\b(?![<>=]))"
_COLOURS = rf"{_COLOURED}(?: ?(?:[,+]|,? ?and)? ?{_COLOURED})*"
_FUNCTION = r"(floor|ceil|round|abs|min|max) ?(?=\()"
# Each with the marks that it starts with, since compiling a pattern costs more than a small roll.
_MODIFIERS = {
    "bound": ("m", r"(?P<word>min?|max?) ?(?P<number>-?\d+)"),
    "count": (
        "c <>=≤≥",
        rf"(?:(?P<word>cs){_TARGET}| ?(?P<bare>{_SIGN}) ?(?P<against>-?\d+))",
    ),
    "failure": ("df", rf"d?f{_TARGET}"),
    "sift": ("kdp", rf"(?P<word>[kdp](?={_SIGN})|p){_TARGET}"),
    "trim": ("kdp", r"(?P<word>[kdp][hl]|k|d(?=\d))(?: ?(?P<number>\d+))?"),
    "reroll": ("r", rf"(?P<word>r[ro]?)(?:{_TARGET})?"),
    "explode": ("!ex", rf"(?P<word>!!?p?|e|xo|x(?! ?[(\d]))(?:{_TARGET})?"),
    "sort": ("s", "(?P<word>s[ad]?)"),
}
_ADVANTAGE = r" (?:with )?(?:adv(?:antage)?|(dis)(?:adv(?:antage)?)?)"
_STAGES = {
    "reroll": "rerolls",
    "explode": "explosions",
    "bound": "least and greatest faces",
    "sift": "keeping",
    "trim": "keeping",
    "count": "counting",
}
_SPACED_MODIFIER = (
    rf" (?=[!]|(?:k|[kdp][hl]|mi|ma|min|max) ?\d|(?:r[ro]?|e|f|cs)(?:\d|{_SIGN})|[kd][hl]\b)"
)
_NO_COMMENT = (
    r"(?<!\w)\d*d[\d%]|[-+*/] ?\d|\b(?:adv|dis|disadv|reroll\w*|explod\w*)\b|with (?:dis)?advantage"
    r"|\b(?:keep|drop) (?:the )?(?:high|low|best|worst|\d)|^(?:plus|minus|times) \d|^[a-z]{1,2}\d"
)
_HOW = "Write dice like 2d6+1, 4d6kh3 or 2B2R, and put # before a comment."
_DASHES = dict.fromkeys("\u2212\u2013\u2010\u2011", "-")


@lru_cache(maxsize=256)
def read_formula(text: str, sides: int = 6) -> Formula:
    """What `text` says to roll. Dice that give no size, as in `2B2R`, have `sides`.

    >>> formula = read_formula("6x 4d6dl1 for my fighter")
    >>> formula.text, formula.repeats, formula.comment, formula.terms[0].counting.ranks(4)
    ('6x 4d6dl1', 6, 'for my fighter', range(1, 4))
    """
    if len(text) > limits.LINE_LENGTH:
        raise LimitError(f"Dice are written in at most {limits.LINE_LENGTH} characters.")
    return _Reader(" ".join(text.split()), sides).formula()


def is_notation(text: str) -> bool:
    """Whether `text` is meant as dice, and not as the name of a game or a file."""
    plain = _plainly(text)
    start = plain.lstrip("-+({ ")
    if plain.endswith(".toml") or re.match(r"[\w.-]+[/\\](?!d[\d%])[a-z_.]", plain):
        return False
    return start[:1].isdecimal() or bool(re.match(rf"d ?[\d%(]|df\b|{_FUNCTION}", start))


def dice_within(prose: str) -> Iterator[tuple[int, int, Formula]]:
    """The dice in a sentence, each with where it starts and stops.

    >>> [formula.text for *_, formula in dice_within("1d4 + 1 pilgrims (d6 mules), 2d6x10 gp.")]
    ['1d4 + 1', 'd6', '2d6x10']
    """
    one = r"\d*d[\d%][\w!<>=%]*"
    run = rf"(?<![\w.]){one}(?:(?:[-+*/×]| [-+*/×x] )(?:{one}|\d+\b))*"
    for found in re.finditer(run, _plainly(prose)):
        with suppress(SplitdiceError):
            yield *found.span(), read_formula(prose[found.start() : found.end()])


def _plainly(text: str) -> str:
    """Lower case and of usual width, a character for a character. `²` is not made a digit."""

    def plain(mark: str) -> str:
        is_wide = unicodedata.east_asian_width(mark) == "F"
        usual = (unicodedata.normalize("NFKC", mark) if is_wide else mark).lower()
        return _DASHES.get(usual, usual) if len(usual) == 1 else mark

    return "".join(map(plain, text))


class _Reader:
    def __init__(self, text: str, sides: int) -> None:
        self._text, self._plain, self._sides = text, _plainly(text), sides
        self._at = self._depth = self._terms = 0
        self._is_rounded = False
        """Whether a function will round what is being read, so that division is exact."""
        self._keep: int | None = None
        self._alone = ""
        """Dice that no others may join."""
        self._notes: dict[str, None] = {}

    def formula(self) -> Formula:
        repeats = self._take(r"(\d+)(?:x| ?#) ?(?=[\dd({])")
        times = int(repeats[1]) if repeats else 1
        if not 1 <= times <= budgets.REPEATS:
            self._refuse(f"A roll is made 1 to {budgets.REPEATS} times.", 0, LimitError)
        root = self._with_advantage(self._comparison(), " |$")
        text = self._text[: self._at].strip()
        size = sum(term.size for term in terms_in(root))
        if size > limits.DICE:
            raise LimitError(f"That is {size:,} dice, and a roll has at most {limits.DICE}.")
        if size * times > budgets.THROWS:
            raise LimitError(f"That is {size * times:,} dice in all, of {budgets.THROWS} at most.")
        return Formula(
            text=text,
            root=root,
            repeats=times,
            keep=self._keep,
            comment=self._comment(),
            notes=tuple(self._notes),
        )

    def _with_advantage(self, root: Node, before: str) -> Node:
        start = self._at
        found = self._take(f"{_ADVANTAGE}(?={before})", " ")
        if not found:
            return root
        terms = list(terms_in(root))
        term = next((one for one in terms if one.die == "d20"), terms[0] if terms else None)
        if term is None or term.size != 1 or term.counting.trims or term.is_coloured:
            self._refuse("That takes one die, as in d20+5 adv. Or write 3d6kh2.", start)
        counting = replace(term.counting, trims=(Trim(True, not found[1], 1),))
        twice = replace(term, counts=(("", 2),), counting=counting, compounds=True)

        def swapped(node: Node) -> Node:
            if isinstance(node, Several | Operation):
                return replace(node, parts=tuple(map(swapped, node.parts)))
            return twice if node is term else node

        return swapped(root)

    def _comment(self) -> str:
        if self._at < len(self._text) and not self._take(" ?(?:#|//) ?"):
            if not self._take(r"[,:]? (?=(?u:[^\W\d])|[\"'“‘])"):
                self._refuse(_HOW)
            if found := re.search(_NO_COMMENT, self._plain[self._at :]):
                self._refuse(f"That looks like more of the roll. {_HOW}", self._at + found.start())
        return self._text[self._at :]

    def _comparison(self) -> Node:
        start, left = self._at, self._sum()
        if not (found := self._take(f" ?(!=|{_SIGN}) ?")):
            return left
        sign, right = _SPELLINGS.get(found[1], found[1]), self._sum()
        self._note(start, "compares the total, and gives 1 if that holds or else 0")
        return self._operation(sign, left, right)

    def _sum(self) -> Node:
        node = self._product()
        while True:
            node = self._with_advantage(node, f" ?(?:[-+)]|{_SIGN})")
            if not (found := self._take(" ?([-+]) ?")):
                return node
            node = self._operation(found[1], node, self._product())

    def _product(self) -> Node:
        node = self._signed()
        while found := self._take(r" ?(//(?= ?(?:[-\d(]|d\d))|/(?!/)|[*%×÷]|x(?= ?[\d(])) ?"):
            op = _SPELLINGS.get(found[1], found[1])
            if op == "/" and not self._is_rounded:
                op, self._notes["Each division rounds down."] = "//", None
            node = self._operation(op, node, self._signed())
        return node

    def _signed(self) -> Node:
        signs, start = self._take("[-+ ]+", "-+ "), self._at
        node = self._operand()
        while self._take(r" ?\[[^][]*\]"):
            if isinstance(node, Term):
                node = replace(node, text=self._text[start : self._at])
        return self._operation("-", 0, node) if signs and signs[0].count("-") % 2 else node

    def _operand(self) -> Node:
        start = self._at
        if found := self._take(_FUNCTION, "fcram"):
            return self._function(found[1], start)
        if self._sees(".", "({"):
            return self._bracketed()
        if self._sees(r"\d+ ?[br]") and (found := self._take(_COLOURS)):
            return self._coloured(found[0], start)
        if not self._sees(r"\d"):
            if not self._sees(f"d ?{_SIDES}"):
                self._refuse(f"Dice or a number are due here. {_HOW}")
            return self._dice(start, (("", 1),), self._die())
        number = self._number()
        if self._sees(rf"d ?{_SIDES}| d ?[\d%]| df\b"):
            return self._dice(start, (("", number),), self._die())
        if self._sees(r" ?k[hl]? ?\d|k[hl]?\b") or self._take(r" ?(?:dice|die)\b"):
            self._alone = self._plain[start : self._at]
            return self._sizeless(start, (("", number),), 6 if self._alone.isdigit() else None)
        return number

    def _function(self, name: str, start: int) -> Node:
        was_rounded = self._is_rounded
        self._is_rounded |= name in ("floor", "ceil", "round")
        node, *others = self._list()
        self._is_rounded = was_rounded
        if bool(others) != (name in ("min", "max")):
            self._refuse(f"{name} takes {'one number' if others else 'two or more'}.", start)
        for other in others:
            node = self._operation(name, node, other)
        return node if others else self._operation(name, node)

    def _list(self) -> list[Node]:
        start, close = self._at, ")" if self._sees(r"\(") else "}"
        self._at, self._depth = self._at + 1, self._depth + 1
        if self._depth > limits.EXPRESSION_DEPTH:
            self._refuse(f"Brackets go {limits.EXPRESSION_DEPTH} deep at most.", start, LimitError)
        parts = [self._comparison()]
        while self._take(" ?, ?"):
            parts.append(self._comparison())
        if not self._take(rf" ?\{close}"):
            self._refuse(f"A {close} is due here.")
        self._depth -= 1
        return parts

    def _bracketed(self) -> Node:
        start, in_braces = self._at, self._sees("{")
        first, *others = self._list()
        if others:
            return Several((first, *others), self._modifiers(None).get("counting", Counting()))
        if self._sees(f"d{_SIDES}") and not in_braces:
            return self._dice(start, (("", self._fixed(first, start)),), self._die())
        # Braces round one term pass their modifiers to its dice, as in {5d6!!}>=8.
        if in_braces and isinstance(first, Term) and first.counting == Counting():
            return self._modified(first, start)
        return first

    def _coloured(self, words: str, start: int) -> Term:
        counts = {"blue": 0, "red": 0}
        for count, colour in re.findall(_COLOURED, words):
            counts["blue" if colour[0] == "b" else "red"] += int(count)
        if self._take(r",? ?(?=d ?\d)"):
            return self._dice(start, tuple(counts.items()), self._die())
        return self._sizeless(start, tuple(counts.items()))

    def _sizeless(
        self, start: int, counts: tuple[tuple[str, int], ...], sides: int | None = None
    ) -> Term:
        if self._plain[:start].strip("( "):
            fix = "Give a size, as in 5d6 or 2Rd6, or put # before a comment."
            self._refuse(f"A number within a sum is never dice. {fix}", start)
        return self._dice(start, counts, f"d{sides or self._sides}")

    def _die(self) -> str:
        self._take(" ?d ?")
        start = self._at
        if self._take(r"%|00\b", "%0"):
            return "d100"
        if self._take(r"f(?:\.2)?", "f"):
            return "df"
        sides = self._fixed(self._bracketed(), start) if self._sees(".", "(") else self._number()
        if not 1 <= sides <= budgets.SIDES:
            self._refuse(f"Dice have 1 to {budgets.SIDES:,} sides.", start, LimitError)
        return f"d{sides}"

    def _dice(self, start: int, counts: tuple[tuple[str, int], ...], die: str) -> Term:
        if self._terms and (self._alone or self._keep):
            self._refuse("The dice before these need a size, and kh for their keep.", start)
        if self._terms == limits.GROUPS:
            self._refuse(f"A roll has at most {limits.GROUPS} kinds of dice.", start, LimitError)
        term = Term(place=self._terms, text="", counts=counts, die=die, faces=faces_of(die))
        self._terms += 1
        return self._modified(term, start)

    def _modified(self, term: Term, start: int) -> Term:
        term = replace(term, **self._modifiers(term))
        term = replace(term, text=self._text[start : self._at])
        if not term.exploding or term.compounds:
            size = term.size
            for keeps, _, dice in term.counting.trims:
                if not (size := dice if keeps and dice <= size else size - dice) >= 1:
                    wish = f"{'keeps' if keeps else 'drops'} {dice:,}"
                    self._refuse(f"That {wish}. Keep from one die to all of them.", start)
        if term.rerolled >= set(term.faces) and not term.rerolls_once:
            self._refuse("Every face is rerolled, so it would never end.", start)
        lasting = set(term.faces) - (set() if term.rerolls_once else term.rerolled)
        if term.exploding >= lasting and not term.explodes_once:
            self._refuse("Every face explodes, so it would never end.", start)
        target = term.counting.success if term.size > 1 and not term.exploding else None
        if target and not any(target.fits(term.bounded(face)) for face in term.faces):
            total = f"({term.size}{term.die}){target.sign}{target.number}"
            self._refuse(f"No one die can do that. Bracket a total, as in {total}.", start)
        return term

    def _modifiers(self, term: Term | None) -> dict[str, Any]:
        """The fields that they set. With no term, they may only keep and count."""
        first, fields = self._at, dict[str, Any](counting=Counting())
        kinds: list[str] = []
        while modifier := self._next_modifier(term, kinds):
            kind, found = modifier
            if term is None and kind not in ("trim", "sift", "count", "failure"):
                self._refuse("That is for dice, so put it inside the brackets.", found.start())
            if kind in kinds and kind not in ("trim", "reroll", "bound"):
                self._refuse("These dice have one of those already.", found.start())
            if {"trim", "sift"} <= {kind, *kinds}:
                self._refuse("Keep by rank or by face, but not both.", found.start())
            kinds.append(kind)
            if term and kind in ("bound", "reroll", "explode", "sort"):
                fields |= self._for_each_die(kind, found, term, fields)
            else:
                fields["counting"] = self._counting(kind, found, term, fields["counting"])
        written = list(dict.fromkeys(_STAGES[kind] for kind in kinds if kind in _STAGES))
        done = sorted(written, key=list(_STAGES.values()).index)
        if written != done or len({"reroll", "explode", "bound"}.intersection(kinds)) > 1:
            self._note(first, f"is taken for every die in this order: {listed(done)}")
        if len(fields["counting"].trims) > 1:
            self._note(first, "takes each keep or drop from what the one before it left")
        return fields

    def _next_modifier(
        self, term: Term | None, earlier: list[str]
    ) -> tuple[str, re.Match[str]] | None:
        if term and (found := self._sees(r"x(\d+)", "x")) and int(found[1]) in term.faces:
            self._refuse(f"Write *{found[1]} to multiply, or !{found[1]} to explode.")
        start, is_one_die = self._at, term and term.size == 1 and "explode" not in earlier
        # These compare totals, and count nothing: 2d6>3d4, and d20+d4>=15.
        after = r"(?!\d|d?f)" if is_one_die else r"d[\d%]"
        if self._sees(rf" ?(?:{_SIGN}) ?-?\d+{after}", " <>=≤≥"):
            return None
        self._take(_SPACED_MODIFIER, " ")
        for kind, (marks, pattern) in _MODIFIERS.items():
            if found := self._take(pattern, marks):
                return kind, found
        self._at = start
        return None

    def _for_each_die(
        self, kind: str, found: re.Match[str], term: Term, so_far: dict[str, Any]
    ) -> dict[str, Any]:
        word, start = found["word"], found.start()
        if kind == "sort":
            return {"sorting": -1 if word == "sd" else 1}
        if kind == "bound":
            field = "least" if word.startswith("mi") else "most"
            if field in so_far:
                self._refuse("These dice have one of those already.", start)
            return {field: self._within_limit(found["number"], start)}
        usual = Selector("=", min(term.faces) if kind == "reroll" else max(term.faces))
        target = self._target(found["sign"], found["number"], start) if found["number"] else usual
        if not (faces := frozenset(filter(target.fits, term.faces))):
            counting = f" To count successes, write {{{term.size}{term.die}{word}}}>=8."
            self._refuse(f"A {term.die} has no such face.{counting if '!' in word else ''}", start)
        if kind == "explode":
            if found["sign"] not in (None, "="):
                self._note(start, "says which faces explode, and counts no successes")
            return {
                "exploding": faces,
                "explodes_once": word == "xo",
                "compounds": "!!" in word,
                "penetrates": "p" in word,
            }
        if so_far.get("rerolls_once", word == "ro") != (word == "ro"):
            self._refuse("Reroll once or until it passes, but not both.", start)
        if word == "r":
            self._note(start, "rerolls until the die passes, where ro would reroll once")
        if word == "ro" and "rerolled" in so_far:
            self._note(start, "adds to the faces that are rerolled, and no die is rerolled twice")
        return {"rerolled": faces.union(so_far.get("rerolled", ())), "rerolls_once": word == "ro"}

    def _counting(
        self, kind: str, found: re.Match[str], term: Term | None, so_far: Counting
    ) -> Counting:
        parts, start = found.groupdict(), found.start()
        if kind == "trim":
            return replace(so_far, trims=(*so_far.trims, self._trim(found, term)))
        sign, number = parts["sign"] or parts.get("bare"), parts["number"] or parts["against"]
        target = self._target(sign, number, start)
        if kind == "sift":
            return replace(so_far, **{"only" if parts["word"] == "k" else "never": target})
        if kind == "failure":
            if not so_far.success:
                self._refuse("Say what succeeds first, as in 8d10>=7f1.", start)
            return replace(so_far, failure=target)
        self._note(start, "counts each die that does so as a success")
        return replace(so_far, success=target)

    def _trim(self, found: re.Match[str], term: Term | None) -> Trim:
        word, start = found["word"], found.start()
        if not found["number"] and self._sees(r"-\d"):
            if word == "k":
                self._refuse("Say how many to keep, as in kh1-1 for the highest less 1.", start)
            self._note(start, "is for one die, and what follows is taken from the total")
        dice = self._within_limit(found["number"] or "1", start)
        is_mixed = term is not None and all(count for _, count in term.counts) and term.is_coloured
        if word == "k" and term and not term.place and (term.is_coloured or self._alone):
            self._keep = dice
        elif is_mixed:
            self._refuse(
                f"The player picks among colours, so write k{dice}, and no more dice.", start
            )
        elif word in ("k", "d"):
            deed = "keeps the highest" if word == "k" else "drops the lowest"
            self._note(start, f"{deed} {counted(dice, 'die', 'dice')}")
        return Trim(word[0] == "k", word in ("k", "kh", "dh", "ph"), dice)

    def _target(self, sign: str | None, number: str, start: int) -> Selector:
        sign = _SPELLINGS.get(sign or "=", sign or "=")
        if sign in ("<", ">"):
            self._note(start, f"leaves out {number} itself, where {sign}={number} would take it in")
        return Selector(sign, self._within_limit(number, start))

    def _operation(self, op: str, *parts: Node) -> Node:
        numbers = [part for part in parts if not isinstance(part, Term | Several | Operation)]
        return operate(op, *numbers) if len(numbers) == len(parts) else Operation(op, parts)

    def _fixed(self, node: Node, start: int) -> int:
        if not isinstance(node, int) or node < 0:
            self._refuse("A count or size of dice is a fixed number. Roll this part first.", start)
        return node

    def _number(self) -> int:
        start = self._at
        if self._sees(r"\d+\.\d"):
            self._refuse("Use whole numbers, such as *3/2 for half as much again.")
        digits = self._take(r"\d+") or self._refuse(f"A number is due here. {_HOW}")
        return self._within_limit(digits[0], start)

    def _within_limit(self, digits: str, start: int) -> int:
        if abs(int(digits)) > limits.NUMBER:
            self._refuse(f"A number can be {limits.NUMBER:,} at most.", start, LimitError)
        return int(digits)

    def _sees(self, pattern: str, marks: str = "") -> re.Match[str] | None:
        """No pattern is empty. It is not even compiled unless one of any `marks` is next."""
        mark = self._plain[self._at : self._at + 1]
        if not mark or (marks and mark not in marks):
            return None
        return re.compile(pattern, re.ASCII).match(self._plain, self._at)

    def _take(self, pattern: str, marks: str = "") -> re.Match[str] | None:
        if found := self._sees(pattern, marks):
            self._at = found.end()
        return found

    def _note(self, start: int, meaning: str) -> None:
        self._notes[f"{quoted(self._text[start : self._at].strip())} {meaning}."] = None

    def _refuse(
        self, why: str, at: int | None = None, kind: type[SplitdiceError] = UnreadableError
    ) -> NoReturn:
        rest = self._text[self._at if at is None else at :].lstrip()
        place = f"{quoted(rest)} (character {len(self._text) - len(rest) + 1})"
        problem = f"cannot be read at {place}" if rest else "stops too soon"
        raise kind(f"{quoted(self._text)} {problem}. {why}")
