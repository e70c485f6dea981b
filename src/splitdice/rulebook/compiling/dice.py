"""A step's groups of dice."""

from collections.abc import Mapping

from splitdice import limits
from splitdice.dice.die import LETTERS
from splitdice.dice.faces import Face
from splitdice.rulebook.compiling.faces import compile_face
from splitdice.rulebook.compiling.keys import Keys
from splitdice.rulebook.expressions.tree import Expr, constant
from splitdice.rulebook.fitting import schema_key
from splitdice.rulebook.format2 import GroupRule, RerollRule
from splitdice.rulebook.moves import DiceGroup
from splitdice.text import folded, unknown


def compile_groups(keys: Keys, written: Mapping[str, GroupRule]) -> tuple[DiceGroup, ...]:
    rules = {_group_name(name): rule for name, rule in written.items()}
    letters = _letters(keys, rules)
    groups = tuple(_group(keys, name, rule, letters[name]) for name, rule in rules.items())
    if (most := sum(keys.names.group_span(group).most for group in groups)) > limits.DICE:
        keys.refuse("dice", f"That can be {most} dice a roll, and the limit is {limits.DICE}.")
    return groups


def compile_holds(
    keys: Keys, reroll: RerollRule, groups: tuple[DiceGroup, ...]
) -> tuple[tuple[str, tuple[Expr, ...]], ...]:
    spelling = {schema_key(group.name): group.name for group in groups}
    holds = []
    for name, faces in reroll.hold.items():
        key = f"reroll.hold.{name}"
        if schema_key(name) not in spelling:
            keys.refuse(key, unknown("group of dice", name, spelling.values()))
        holds.append((spelling[schema_key(name)], tuple(keys.number(f, key) for f in faces)))
    return tuple(holds)


def _letters(keys: Keys, rules: Mapping[str, GroupRule]) -> dict[str, str]:
    """Each group's mark, which is empty if its first letter would not tell it from another."""
    given = {name: rule.letter or LETTERS.get(name) for name, rule in rules.items()}
    taken = [folded(letter) for letter in given.values() if letter]
    for name, rule in rules.items():
        if rule.letter and not (rule.letter.isalpha() and len(rule.letter) <= 2):
            keys.refuse(f"dice.{name}.letter", "Write one or two letters.")
        if rule.letter and taken.count(folded(rule.letter)) > 1:
            keys.refuse(f"dice.{name}.letter", "Another group has this letter. Pick another.")
        if name in ("red", "blue") and folded(rule.letter or name[0]) != name[0]:
            keys.refuse(f"dice.{name}.letter", f"The {name} dice are always {LETTERS[name]}.")
        for force in ("red", "blue"):
            if name != force and force in rules and folded(name) == force[0]:
                keys.refuse(f"dice.{name}", f"That is how {force} dice are typed. Rename it.")
    taken += [folded(name[0]) for name, letter in given.items() if letter is None]
    initials = {name: name[0].upper() for name in given if taken.count(folded(name[0])) == 1}
    return {
        name: initials.get(name, "") if letter is None else letter for name, letter in given.items()
    }


def _group(keys: Keys, name: str, rule: GroupRule, letter: str) -> DiceGroup:
    key = f"dice.{name}"
    if rule.faces and rule.sides is not None:
        keys.refuse(key, "Give it sides or faces, not both.")
    if rule.draw and (rule.faces or rule.sides is not None or rule.explode):
        keys.refuse(
            key, "What is drawn has the faces of its hand. Remove sides, faces and explode."
        )
    if len(rule.faces) > limits.SIDES:
        keys.refuse(f"{key}.faces", f"A die has at most {limits.SIDES} faces.")
    sides = keys.bounded(6 if rule.sides is None else rule.sides, f"{key}.sides", limits.SIDES)
    if keys.names.span(sides).high < 1:
        keys.refuse(f"{key}.sides", "A die needs at least one side.")
    faces = tuple(
        constant(compile_face(face, f"{keys.home}{key}.faces[{n}]", keys.fitter))
        if isinstance(face, dict)
        else keys.bounded(face, f"{key}.faces[{n}]", limits.NUMBER, -limits.NUMBER)
        for n, face in enumerate(rule.faces, 1)
    )
    if rule.explode and any(isinstance(face.value, Face) for face in faces):
        fix = "Roll the further dice in a later step"
        keys.refuse(f"{key}.explode", f"Labels and symbols cannot be added up as one face. {fix}.")
    count = int(rule.take is None) if rule.count is None else rule.count
    return DiceGroup(
        name,
        keys.bounded(count, f"{key}.count", limits.DICE),
        sides,
        faces,
        keys.bounded(rule.explode, f"{key}.explode", limits.EXPLOSIONS),
        rule.colour or (name if name in ("red", "blue") else ""),
        letter,
        take=None if rule.take is None else keys.parsed(rule.take, f"{key}.take", "dice"),
        draw=keys.hand(rule.draw, f"{key}.draw") if rule.draw else "",
    )


def _group_name(written: str) -> str:
    return folded(written) if folded(written) in LETTERS else written
