"""What a player may be after."""

from typing import Literal

from msgspec import Struct

from splitdice.errors import IllegalMoveError, UnreadableError
from splitdice.rulebook.expressions.parser import parse_expression
from splitdice.rulebook.expressions.tree import Expr
from splitdice.rulebook.rules import Rules
from splitdice.rulebook.step_names import MoveNames
from splitdice.text import folded, unknown

_PLAIN = ("longest", "shortest", "successes")
_CONDITIONS = ("==", "!=", "<", "<=", ">", ">=", "in", "and", "or", "not")


class Aim(Struct, frozen=True):
    kind: Literal["longest", "shortest", "successes", "ending", "end"]
    ending: str = ""
    worth: Expr | None = None
    """For `end`: what a game is worth once it is over, as the first seat reads it."""
    written: str = ""

    def __str__(self) -> str:
        if self.worth:
            return f"end:{self.written}"
        return f"ending:{self.ending}" if self.ending else self.kind

    @property
    def text(self) -> str:
        """What is played for: `the longest story`."""
        if self.worth and self.measure == "chance":
            return f"an end where {self.written}"
        if self.worth:
            return f"the most of {self.written} at the end"
        if self.ending:
            return f"the ending {self.ending}"
        return "the most successes" if self.kind == "successes" else f"the {self.kind} story"

    @property
    def measure(self) -> str:
        """What its value counts."""
        if self.worth and self.worth.op in _CONDITIONS:
            return "chance"
        measures = {"ending": "chance", "successes": "successes", "end": "mean"}
        return measures.get(self.kind, "rolls")

    @property
    def sign(self) -> int:
        """What turns its value into one of which more is better, and back."""
        return -1 if self.kind == "shortest" else 1

    @property
    def each_roll(self) -> int:
        """What any roll is worth, where more is better."""
        return self.sign if self.measure == "rolls" else 0


def ending_names(rules: Rules) -> list[str]:
    """The endings that the tracks bring, each once."""
    return list(dict.fromkeys(name for track in rules.tracks.values() for _, name in track.endings))


def aims_of(rules: Rules) -> list[str]:
    """The aims that suit these rules, but for endings that come together."""
    plain = [aim for aim in _PLAIN if rules.can_succeed or aim != "successes"]
    own = [rules.aim] if rules.aim and folded(rules.aim).startswith("end:") else []
    return [*own, *plain, *(f"ending:{name}" for name in ending_names(rules))]


def own_aim(rules: Rules) -> Aim:
    """The aim that the rules name, or else the one that suits most games."""
    return parse_aim(rules.aim or ("successes" if rules.can_succeed else "longest"), rules)


def parse_aim(text: str, rules: Rules) -> Aim:
    kind, colon, wanted = text.partition(":")
    match folded(kind), colon:
        case "longest", "":
            return Aim("longest")
        case "shortest", "":
            return Aim("shortest")
        case "successes", "":
            if not rules.can_succeed:
                raise IllegalMoveError(
                    f"No band of {rules.title} is a success. Mark one with success = true, "
                    "or aim for longest or shortest."
                )
            return Aim("successes")
        case "ending", ":":
            names = {_ending(word.strip(), ending_names(rules)) for word in wanted.split("+")}
            return Aim("ending", "+".join(sorted(names, key=lambda name: (name.casefold(), name))))
        case "end", ":":
            known = MoveNames(rules.values, rules.tracks, rules.hands, rules.symbols).before()
            worth = parse_expression(wanted, known, key="aim")
            return Aim("end", worth=worth, written=" ".join(wanted.split()))
    raise UnreadableError(unknown("aim", text, [*aims_of(rules), "end:EXPR"]))


def _ending(word: str, known: list[str]) -> str:
    alike = [name for name in known if folded(name) == folded(word)]
    if not alike:
        raise UnreadableError(unknown("ending", word, known))
    return word if word in alike else alike[0]
