"""From the text of an expression to a checked `Expr`. Python's parser finds only its shape."""

import ast
import re
from collections.abc import Sequence
from typing import NoReturn

from splitdice import limits
from splitdice.errors import RulesError
from splitdice.rulebook.expressions.functions import FUNCTIONS, LEFT, Function, Type
from splitdice.rulebook.expressions.tree import Expr, call, constant, name
from splitdice.rulebook.expressions.vocabulary import UnknownNameError, Vocabulary
from splitdice.rulebook.fitting import schema_key
from splitdice.text import folded, listed, printable, quoted, unknown, whole_number

_AS_TYPED = str.maketrans("‘’“”\u2212\u2013×", "''\"\"--*")
_SPACE = re.compile(r"[^\S ]")
_LETTER = r"[^\x00-@[-^`{-\x7f]"
"""A to Z, the underscore, and all that is not ASCII."""
_TOKEN = re.compile(
    rf"""(?P<word>'[^']*'|"[^"]*")"""
    rf"|(?P<name>\$?{_LETTER}(?:\.?(?:{_LETTER}|[0-9]))*)"
    rf"|(?P<number>[0-9](?:[0-9.]|{_LETTER})*)"
    r"|(?P<mark>\*\*|//|[=!<>]=|[-+*%<>(), ])"
    r"|(?P<stray>&&|\|\||.)"
)
_KEYWORDS = ("and", "or", "not", "if", "else")
_BEFORE_IN = r"""(?i)['"] *(not +)?$"""
_STRAYS = {
    "/": "Write // to divide, which rounds down.",
    "=": "Write == to compare.",
    "!": "Write not.",
    "&": "Write and.",
    "|": "Write or.",
    "'": "Close the quotes.",
    '"': "Close the quotes.",
    "[": "Use round brackets, or pick(I, A, B) for a list.",
}
_OPERATORS: dict[type[ast.AST], str] = {
    ast.Add: "+",
    ast.Sub: "-",
    ast.Mult: "*",
    ast.FloorDiv: "//",
    ast.Mod: "%",
    ast.Eq: "==",
    ast.NotEq: "!=",
    ast.Lt: "<",
    ast.LtE: "<=",
    ast.Gt: ">",
    ast.GtE: ">=",
    ast.In: "in",
    ast.NotIn: "not in",
    ast.And: "and",
    ast.Or: "or",
    ast.Not: "not",
    ast.USub: "negative",
}
_OF_DICE = {"+": "together", "-": "without"}
_CALLED: dict[Type, str] = {"number": "a number", "dice": "dice", "word": "a word"}
_NAMED: dict[str, dict[str, Function]] = {}
for _op, _function in {**FUNCTIONS, "left": LEFT}.items():
    if _function.usage:
        _NAMED.setdefault(_function.name, {})[_op] = _function


class ExpressionError(RulesError):
    """A mistake at `start` to `stop` in the text of an expression."""

    def __init__(
        self,
        problem: str,
        start: int,
        stop: int,
        origin: str = "",
        key: str = "",
        names: Sequence[str] = (),
    ):
        super().__init__(problem, origin, key)
        self.start, self.stop = start, stop
        self.names = names
        """Those that are in scope there."""


def parse_expression(
    text: str | int,
    vocabulary: Vocabulary,
    wanted: Type | None = "number",
    *,
    origin: str = "",
    key: str = "",
) -> Expr:
    """
    >>> parse_expression("2 * $goal - 1", Vocabulary({"goal": 6}, {})).fixed
    11
    """
    return _Parser(str(text), vocabulary, origin, key).parse(wanted)


class _Parser:
    def __init__(self, text: str, vocabulary: Vocabulary, origin: str, key: str) -> None:
        self._text = _SPACE.sub(" ", text.strip()).translate(_AS_TYPED)
        self._vocabulary, self._origin, self._key = vocabulary, origin, key

    def parse(self, wanted: Type | None) -> Expr:
        text, longest = self._text, limits.EXPRESSION_LENGTH
        if len(text) > longest:
            self._refuse(longest, len(text), f"An expression has at most {longest} characters.")
        try:
            tree = ast.parse(_TOKEN.sub(self._masked, text), mode="eval").body
        except SyntaxError as error:
            place = max(0, min((error.offset or len(text)) - 1, len(text) - 1))
            self._refuse(place, place + 1, self._syntax_problem())
        except (RecursionError, MemoryError):
            self._refuse(0, len(text), "It is nested too deeply. Name a part of it with let.")
        return self._typed(tree, wanted, 0) if wanted else self._expr(tree, 0)

    def _masked(self, token: re.Match[str]) -> str:
        """Names and words as ASCII of the same length, so Python's own words are names too."""
        text = token[0]
        if token["stray"]:
            fix = _STRAYS.get(text[0], "Remove it.")
            self._refuse(*token.span(), f"{quoted(text)} has no meaning here. {fix}")
        if token["number"]:
            if text != str(whole_number(text)):
                self._refuse(*token.span(), _number_problem(text))
        elif token["word"]:
            return f"'{'x' * (len(text) - 2)}'"
        elif token["name"]:
            # Anywhere but after a word in quotes, `in` is free to be a track's name.
            is_in = text.lower() == "in" and re.search(_BEFORE_IN, self._text[: token.start()])
            return text.lower() if is_in or text.lower() in _KEYWORDS else "x" * len(text)
        return text

    def _syntax_problem(self) -> str:
        if not self._text:
            return "The expression is empty. Write a number or a name."
        if self._text.count("(") != self._text.count(")"):
            return "The brackets do not match. Close each one that is opened."
        if len(re.findall(r"\bif\b", self._text)) > len(re.findall(r"\belse\b", self._text)):
            return "An if needs an else. Write A if TEST else B."
        return "Something is missing or out of place. Join numbers and names with operators."

    def _typed(self, node: ast.expr, wanted: Type, depth: int) -> Expr:
        expr = self._expr(node, depth)
        if expr.type != wanted:
            written, problem = self._source(node), f"{_CALLED[wanted].capitalize()} is due here"
            fix = {
                "dice": f"Write sum({written}), max({written}) or count({written}).",
                "word": "Compare it with a word in quotes.",
                "number": "Name a group of dice.",
            }[expr.type]
            self._refuse_at(node, f"{problem}, but {written} is {_CALLED[expr.type]}. {fix}")
        return expr

    def _expr(self, node: ast.expr, depth: int) -> Expr:
        expr = self._built(node, depth + 1)
        if expr.terms > limits.EXPRESSION_LENGTH:
            self._refuse_at(node, "It has too many parts. Name some of them with let.")
        span = self._vocabulary.span(expr)
        if max(-span.low, span.high) > limits.RESULT:
            problem = (
                "This can pass the limit of 10^18. Give its tracks and inputs a min and a max."
            )
            self._refuse_at(node, problem)
        if span.most > limits.DICE * limits.GROUPS:
            self._refuse_at(node, "This puts too many dice together. Count each group once.")
        return expr

    def _built(self, node: ast.expr, depth: int) -> Expr:
        if depth > limits.EXPRESSION_DEPTH:
            problem = (
                f"It is nested more than {limits.EXPRESSION_DEPTH} deep. Name a part with let."
            )
            self._refuse_at(node, problem)
        match node:
            case ast.Constant(value=int() as number):
                return constant(number)
            case ast.Constant(value=str()):
                return constant(self._source(node)[1:-1])
            case ast.Name():
                try:
                    return self._vocabulary.meaning(self._source(node)).expr
                except UnknownNameError as error:
                    self._refuse_at(node, str(error))
            case ast.UnaryOp(op=ast.UAdd()):
                return self._typed(node.operand, "number", depth)
            case ast.UnaryOp():
                return call(_OPERATORS[type(node.op)], self._typed(node.operand, "number", depth))
            case ast.BoolOp():
                tests = [self._typed(value, "number", depth) for value in node.values]
                return call(_OPERATORS[type(node.op)], *tests)
            case ast.BinOp() if type(node.op) in _OPERATORS:
                return self._arithmetic(node, depth)
            case ast.Compare():
                return self._comparisons(node, depth)
            case ast.IfExp():
                test, yes = self._typed(node.test, "number", depth), self._expr(node.body, depth)
                return call("if", test, yes, self._typed(node.orelse, yes.type, depth))
            case ast.Call(func=ast.Name(), keywords=[]):
                return self._call(node, depth)
        self._refuse_at(node, "An expression cannot hold this. Use + - * // %, or a function.")

    def _arithmetic(self, node: ast.BinOp, depth: int) -> Expr:
        op = _OPERATORS[type(node.op)]
        if op in _OF_DICE:
            left, right = self._expr(node.left, depth), self._expr(node.right, depth)
            if left.type == right.type != "word":
                return call(_OF_DICE[op] if left.type == "dice" else op, left, right)
        left, right = (self._typed(side, "number", depth) for side in (node.left, node.right))
        if op in ("//", "%") and (right.fixed or 0) <= 0:
            self._refuse_at(node.right, f"After {op}, write a number or a setting above 0.")
        return call(op, left, right)

    def _comparisons(self, node: ast.Compare, depth: int) -> Expr:
        nodes = [node.left, *node.comparators]
        sides, tests = [self._expr(one, depth) for one in nodes], []
        for place, op in enumerate(_OPERATORS[type(op)] for op in node.ops):
            left, right = sides[place : place + 2]
            if left.type == right.type == "word" and op in ("==", "!=", "in", "not in"):
                left = self._respelled(nodes[place], left, right)
                right = self._respelled(nodes[place + 1], right, left)
            elif "word" in (left.type, right.type):
                fix = "by == or != with a word in quotes, or write 'word' in NAME"
                self._refuse_at(node, f"Compare a band, a lean or a pick of options {fix}.")
            elif "dice" in (left.type, right.type):
                self._typed(nodes[place + (right.type == "dice")], "number", depth)
            test = call(op.removeprefix("not "), left, right)
            tests.append(call("not", test) if op == "not in" else test)
        return call("and", *tests) if len(tests) > 1 else tests[0]

    def _respelled(self, node: ast.expr, word: Expr, other: Expr) -> Expr:
        """A word in quotes, as the band or lean that it is compared with spells it."""
        if word.op != "constant":
            return word
        if other.op == "constant":
            return constant(schema_key(word.value))
        known = self._vocabulary.words(other)
        alike = [one for one in known if schema_key(one) == schema_key(word.value)]
        if not alike:
            kind = other.value if other.value in ("band", "lean") else "word"
            self._refuse_at(node, unknown(kind, word.value, dict.fromkeys(known)))
        return word if word.value in alike else constant(alike[0])

    def _call(self, node: ast.Call, depth: int) -> Expr:
        called = folded(self._source(node.func))
        if not (fitting := _NAMED.get(called)):
            self._refuse_at(node.func, unknown("function", called, _NAMED))
        args = [self._expr(arg, depth) for arg in node.args]
        types = "".join(arg.type[0].upper() for arg in args)
        op = next((op for op, one in fitting.items() if one.accepts(types)), None)
        if op is None:
            usage = listed((one.usage for one in fitting.values()), "or")
            dice = ", where D is a group of dice" if "(D" in usage else " with numbers"
            self._refuse_at(node, f"Write {usage}{dice}.")
        if op == "left":
            return self._left(node.args[0], args[0])
        if op == "symbols":
            args[1] = self._symbol(node.args[1], args[1])
        if op == "groups" and self._vocabulary.span(args[0]).most > limits.GROUPED_DICE:
            most = limits.GROUPED_DICE
            self._refuse_at(node, f"It arranges at most {most} dice. Use highest(D, {most}).")
        return call(op, *args)

    def _left(self, node: ast.expr, dice: Expr) -> Expr:
        if dice.op == "kept":
            return Expr("left", (), dice.value, "dice")
        if dice.op == "together":
            return call(dice.op, *(self._left(node, part) for part in dice.args))
        if dice.op != "name" or ".kept." not in dice.value:
            self._refuse_at(node, "left takes the names of groups, such as left(all).")
        return name(dice.value.replace(".kept.", ".left.", 1), "dice")

    def _symbol(self, node: ast.expr, word: Expr) -> Expr:
        known = self._vocabulary.symbols
        if word.op != "constant":
            return word
        if schema_key(word.value) not in known:
            self._refuse_at(node, unknown("symbol", word.value, known))
        return constant(schema_key(word.value))

    def _source(self, node: ast.expr) -> str:
        return self._text[node.col_offset : node.end_col_offset]

    def _refuse_at(self, node: ast.expr, problem: str) -> NoReturn:
        self._refuse(node.col_offset, node.end_col_offset or len(self._text), problem)

    def _refuse(self, start: int, stop: int, problem: str) -> NoReturn:
        place = f"At character {start + 1} of {quoted(self._text)}: {printable(problem)}"
        raise ExpressionError(
            place, start, stop, self._origin, self._key, self._vocabulary.names
        ) from None


def _number_problem(text: str) -> str:
    if re.fullmatch("[0-9]+d.*", text.lower()):
        return f"{quoted(text)} is dice notation. Declare the dice as a group, and use its name."
    if text.isdecimal():
        return "Write the number without a leading 0." if text[0] == "0" else "It is too large."
    return f"{quoted(text)} is not a whole number."
